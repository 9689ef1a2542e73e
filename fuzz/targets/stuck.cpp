#include "fuzz/targets/stuck.hpp"

#include <climits>
#include <fstream>
#include <iomanip>
#include <thread>

void ruins::fuzzing::count_stuck_time(const std::string& file) {
    using Clock = std::chrono::system_clock;
    static constexpr std::chrono::milliseconds kTick(100);
    std::thread([out = std::ofstream(file), before = Clock::now()]() mutable {
        for (;; std::this_thread::sleep_for(kTick)) {
            const auto now = Clock::now();
            // libFuzzer's limit is a second or more.
            if (now - before > 9 * kTick) stuck_milliseconds = INT_MIN;
            before = now;
            out.seekp(0) << std::setw(11) << stuck_milliseconds.fetch_add(kTick.count())
                         << std::flush;
        }
    }).detach();
}
