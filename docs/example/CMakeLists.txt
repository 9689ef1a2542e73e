cmake_minimum_required(VERSION 3.25)
project(mine LANGUAGES C)

add_library(rules STATIC src/moves.c src/relics.c)

find_package(ruins REQUIRED COMPONENTS engine)
enable_testing()
ruins_add_engine(mine SOURCES src/play.c ARGUMENTS --oracle scalar --games 10000)
target_link_libraries(mine PRIVATE rules)
