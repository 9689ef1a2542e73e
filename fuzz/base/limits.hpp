// What one game may take. The watchdog holds every process to these.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "fuzz/base/stop.hpp"

namespace ruins {

struct Limits {
    /// Processor time. Four times as long asleep is too much as well, so that a sleeper ends too.
    Seconds time{2};
    /// Resident bytes, of all its processes together.
    std::uint64_t memory = std::uint64_t{4} << 30;
    /// Asks for the line of a crash or a hang. The output may then hold more than its own.
    bool locate = false;
};

/// A search tries hundreds of games, and cannot wait out each one that hangs. A timeout after a
/// short wait proves nothing.
enum class Wait { kFull, kShort };

/// Learns from finished runs when one is very likely to go on for ever.
class ShortLimit {
  public:
    void note(Seconds finished_in) {
        slowest_ = std::max(slowest_.value_or(Seconds()), finished_in);
    }

    Limits applied_to(Limits limits, Wait wait) const {
        // A game of ten turns may follow games of one.
        const Seconds enough = slowest_ ? Seconds(0.15) + 8 * *slowest_ : Seconds(0.4);
        if (wait == Wait::kShort) limits.time = std::min(limits.time, enough);
        return limits;
    }

  private:
    std::optional<Seconds> slowest_;
};

}  // namespace ruins
