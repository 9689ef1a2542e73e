# A project whose only engine builds in an instant. scratch_checkout.py gives it commits and bugs.
cmake_minimum_required(VERSION 3.25)
project(small NONE)
add_custom_command(
  OUTPUT bin/small.so
  DEPENDS solver/small.c wrapper.py
  COMMAND ${CMAKE_COMMAND} -E make_directory bin
  COMMAND cc -O1 -shared -fPIC -I../../include -o bin/small.so ../../solver/small.c
  COMMAND ${CMAKE_COMMAND} -E copy ../../wrapper.py bin/ruins)
add_custom_target(ruins DEPENDS bin/small.so)
