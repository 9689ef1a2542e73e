// Which git repository a build command runs in.
#pragma once

#include "fuzz/os/files.hpp"

namespace ruins::os {

/// The root of the git repository that the current directory is in. Throws if there is none.
fs::path repository_root();

/// For a finding of the repository `original`: the one that we are in, if that is a clone of it or
/// the original is gone, as on another machine. Otherwise the original.
fs::path repository_standing_for(const fs::path& original);

}  // namespace ruins::os
