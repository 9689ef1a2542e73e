#!/bin/sh
# For `ruins COMMAND --build ./build.sh`. CMake takes the compiler and its flags from the environment.
set -e
cmake -S . -B "$OUT.build"
cmake --build "$OUT.build" --target mine
cp "$OUT.build/mine.so" "$OUT"
