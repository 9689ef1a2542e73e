// Games as <ruins/engine.h> wants them. The buffer is plain memory, so it can be shared with a
// library's process. Nothing that is read back from it is trusted.
#pragma once

#include <ruins/engine.h>

#include <functional>

#include "fuzz/subject/subject.hpp"

namespace ruins::harness {

/// The functions of <ruins/engine.h> that play.
enum class Entry { kSteps, kMany, kOne };

const char* name_of(Entry entry);
Entry entry_named(std::string_view name);

/// Null where a library does not have one.
struct LibraryFunctions {
    decltype(&ruins_play_steps) steps;
    decltype(&ruins_play_many) many;
    decltype(&ruins_play) one;
    bool takes_illegal_games;

    std::vector<Entry> entries() const;
    Entry fastest() const { return many ? Entry::kMany : Entry::kOne; }
    Traits traits_of(Entry entry) const;
};

/// A write to a board or a wall, or any access outside one.
struct StrayAccess {
    bool happened = false;
    bool is_write = false;
    int index = 0;
};

/// Numbered places that hold boards and walls for a library, and notice a stray access.
class Inputs {
  public:
    virtual ~Inputs() = default;

    /// A place can guard only the end or only the start of what it holds.
    virtual const Piece* copy(std::size_t place, std::span<const Piece> pieces, bool guard_end) = 0;
    virtual StrayAccess take_stray_access(std::size_t place) = 0;
};

/// It must begin as all zeros, and is too large for the stack.
class CallBuffer {
  public:
    /// No more than a chunk of a file, so that a saved call is replayed as one.
    static constexpr std::size_t kGames = 1024;

    void lay_out(std::span<const Game> games, Entry entry);

    /// The one function that runs the library's code. A second pass over the same games guards the
    /// `other_side` of their inputs.
    void call(const LibraryFunctions& functions, Entry entry, Inputs& inputs,
              bool other_side = false);

    /// The games that the library has returned from. It may be read during the call.
    const std::atomic<std::size_t>& finished() const { return finished_; }

    /// The answers to `games`, which were laid out, up to the first that is missing or out of
    /// range.
    Played read(std::span<const Game> games, Entry entry, const Results& results) const;

  private:
    /// Scores lie between two fences. Any change to those is a write out of bounds.
    static constexpr int kFence = 16;
    static constexpr int kRoom = 144;  // For the scores and the second fence.
    static constexpr int kMostSteps = kMaxTurns + kMaxWall / 3 + 1;

    struct Slot {
        Game game;
        std::array<int, kFence + kRoom> scores;
        StrayAccess in_board, in_wall;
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
    std::array<int, kFence + kGames + kFence> turns_;
    std::array<Slot, kGames> slots_;
    std::array<Steps, kGames> steps_;
};

/// Plays any number of games, a bufferful at a time. `call` has the buffer's call made, and returns
/// the fault if it did not end.
Played play_in(CallBuffer& buffer, Entry entry, std::span<const Game> games, const Results& results,
               const std::function<std::optional<Fault>(std::span<const Game>)>& call);

}  // namespace ruins::harness
