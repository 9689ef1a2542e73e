// Runs the command of --build.
#pragma once

#include "fuzz/load/library.hpp"
#include "fuzz/os/process.hpp"

namespace ruins::os {

struct Toolchain {
    /// Code that is instrumented needs the compiler whose runtime it will be given.
    enum Compiler { kUsers, kGcc, kClang };

    Compiler compiler;
    Words flags;
};

/// Leaves engine.so in `scratch`, whose include/ holds our header. Throws with the command's output
/// if it fails.
void run_build_command(const EngineSource& source, const Toolchain& toolchain,
                       const fs::path& scratch, const Stop& stop);

}  // namespace ruins::os
