// libFuzzer takes a pause of its process or its machine for a hang. This tells the two apart.
#pragma once

#include <atomic>
#include <string>

namespace ruins::fuzzing {

/// Each input sets it to zero. It is below zero after a pause.
inline std::atomic<int> stuck_milliseconds;

/// Starts a thread that counts them, and keeps `file` up to date.
void count_stuck_time(const std::string& file);

}  // namespace ruins::fuzzing
