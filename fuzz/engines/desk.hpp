// Games as <ruins/engine.h> wants them. A guest works at a desk, which is plain memory and so can
// be shared with its process. Nothing that is read back from it is trusted.
#pragma once

#include <ruins/engine.h>

#include "fuzz/engines/guest.hpp"

namespace ruins::harness {

/// Null where a guest does not have one.
struct GuestFunctions {
    decltype(&ruins_play_steps) steps;
    decltype(&ruins_play_many) many;
    decltype(&ruins_play) one;
    bool takes_illegal_games;

    std::vector<Entry> entries() const;
};

/// It must begin as all zeros, and is too large for the stack.
class Desk {
  public:
    /// No more than a chunk of a file, so that a saved call is replayed as one.
    static constexpr std::size_t kGames = 1024;

    void lay_out(std::span<const Game* const> games, Entry entry);

    /// The one function that runs the guest's code.
    void call(const GuestFunctions& functions, Entry entry);

    /// The games that the guest has returned from. It may be read during the call.
    std::size_t finished() const { return finished_; }

    /// The answers to `games`, which were laid out, up to the first that is missing or out of
    /// range.
    Progress read(std::span<const Game* const> games, Entry entry, const Results& results) const;

  private:
    /// Scores lie between two fences. Any change to those is a write out of bounds.
    static constexpr int kFence = 16;
    static constexpr int kRoom = 144;  // For the scores and the second fence.
    static constexpr int kMostSteps = kMaxTurns + kMaxWall / 3 + 1;

    struct Sheet {
        Game game;
        std::array<int, kFence + kRoom> scores;
    };
    struct Steps {
        int count;
        std::array<Step, kMostSteps> told;
    };

    static void tell(const ruins_step* step);
    std::optional<Fault> fault_in(std::size_t i, const Game& game, Outcome& outcome) const;

    std::size_t count_;
    std::atomic<std::size_t> finished_;
    Seconds time_;
    std::array<int, kGames> turns_;
    std::array<Sheet, kGames> sheets_;
    std::array<Steps, kGames> steps_;
};

/// Plays any number of games, a deskful at a time. `attend` has the desk's call made, and returns
/// the fault if it did not end.
Progress play_at(Desk& desk, Entry entry, std::span<const Game* const> games,
                 const Results& results,
                 const std::function<std::optional<Fault>(std::span<const Game* const>)>& attend);

}  // namespace ruins::harness
