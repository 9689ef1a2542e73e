cmake_minimum_required(VERSION 3.25)
project(mine LANGUAGES C)

find_package(ruins REQUIRED COMPONENTS engine)
enable_testing()
ruins_add_engine(mine SOURCES mine.c ARGUMENTS --oracle scalar --games 10000)
