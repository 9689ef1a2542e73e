// What ends work early: a clock, a request from outside, or the limits of one game.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <optional>

namespace ruins {

using Seconds = std::chrono::duration<double>;

class Stopwatch {
  public:
    Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

  private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Of this process, with all its threads.
inline Seconds processor_time() {
    return Seconds(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
}

/// Unlike std::stop_source, it may be set from a signal handler.
struct Stop {
    std::atomic<int> signal = 0;

    bool requested() const { return signal != 0; }
};

/// What one game may take. The watchdog holds every process to these.
struct Limits {
    /// Processor time. Four times as long asleep is too much as well, so that a sleeper ends too.
    Seconds time{2};
    /// Resident bytes, of all its processes together.
    std::uint64_t memory = std::uint64_t{4} << 30;
    /// Asks for the line of a crash or a hang. The output may then hold more than its own.
    bool locate = false;
};

inline Limits locating(const Limits& limits) { return {limits.time, limits.memory, true}; }

/// Sanitized code is slower and larger, through no fault of its own.
inline Limits with_room_for_sanitizers(const Limits& limits) {
    return {10 * limits.time, 8 * limits.memory};
}

/// A search tries hundreds of games, and cannot wait out each one that hangs. A timeout after a
/// short wait proves nothing.
enum class Wait { kFull, kShort };

/// Learns from finished runs when one is very likely to go on for ever.
class ShortLimit {
  public:
    void note(Seconds finished_in) {
        slowest_ = std::max(slowest_.value_or(Seconds()), finished_in);
    }

    Limits applied_to(const Limits& limits, Wait wait) const {
        // A game of ten turns may follow games of one.
        const Seconds enough = slowest_ ? Seconds(0.15) + 8 * *slowest_ : Seconds(0.4);
        return wait == Wait::kShort ? Limits{std::min(limits.time, enough), limits.memory} : limits;
    }

  private:
    std::optional<Seconds> slowest_;
};

}  // namespace ruins
