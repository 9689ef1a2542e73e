#pragma once

#include <functional>

namespace ruins {

/// Runs `work(job)` on `jobs` threads and waits for all, calling `tick` ten times a second. If one
/// throws, `cancel` is called so that the others stop, and the exception is thrown on from here.
void run_workers(
    int jobs, const std::function<void(int job)>& work, const std::function<void()>& cancel,
    const std::function<void()>& tick = [] {});

}  // namespace ruins
