// What this process is given from outside.
#pragma once

#include <string>

#include "fuzz/base/limits.hpp"

namespace ruins::os {

/// The value of an environment variable; empty if it is not set.
std::string setting(const char* variable);

/// The path of the running program.
std::string own_program();

/// A path in lib/ruins, which is installed with the program.
std::string installed_file(const std::string& name);

/// The command that replays `finding` with the `ruins` beside the running program.
std::string replay_command(const std::string& finding);

/// The cores that this process may use.
int available_cores();

/// From now on SIGINT, SIGTERM and SIGHUP only set `stop`, which must last as long as the process.
void stop_on_signals(Stop& stop);

}  // namespace ruins::os
