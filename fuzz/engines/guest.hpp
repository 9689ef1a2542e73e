// A guest is somebody else's engine. It may crash, hang, or remember one game in the next.
#pragma once

#include <memory>
#include <optional>

#include "fuzz/base/stop.hpp"
#include "fuzz/engines/engines.hpp"

namespace ruins::harness {

/// The functions of <ruins/engine.h> that play.
enum class Entry { kSteps, kMany, kOne };

const char* name_of(Entry entry);

/// What a guest did in the place of answering.
struct Fault {
    /// An overrun is a write outside the scores. Out of range is a count or a score.
    enum class Kind { kCrash, kTimeout, kOverrun, kOutOfRange };

    Kind kind;
    std::string what;      ///< To follow the engine's name: "is killed by SIGSEGV".
    std::string errors{};  ///< What it wrote to standard error.
};

/// How far a call of Seat::play got.
struct Progress {
    /// If these are not all the games, the next has the fault, or else Ctrl-C was pressed.
    std::size_t answered = 0;
    std::optional<Fault> fault{};
    Seconds time{};  ///< Inside the guest's function.
};

/// Games, made when asked for, as there can be 100 MB of them. Empty if none were kept.
using Recollection = std::function<std::vector<Game>()>;

/// One running copy of a guest, which plays through one of its entries.
class Seat {
  public:
    virtual ~Seat() = default;

    /// Plays in order, up to the first fault. Traces are filled for Entry::kSteps alone.
    virtual Progress play(std::span<const Game* const> games, const Results& results) = 0;

    /// The next game is the first that the copy sees. With `hasty`, a timeout proves nothing.
    virtual void restart(bool /*hasty*/) {}

    /// All that the copy has played, up to and with the first `count` games of the last call.
    virtual Recollection games_through(std::size_t /*count*/) const { return {}; }
};

struct Guest {
    std::string file;
    std::vector<Entry> entries;  ///< Those that it has, in the enumeration's order.
    bool takes_illegal_games;
    /// May fork, so no other thread may be running.
    std::function<std::unique_ptr<Seat>(Entry)> seat;

    Entry fastest_entry() const {
        return entries.front() == Entry::kSteps && entries.size() > 1 ? entries[1] : entries[0];
    }
};

/// Its `play` gives each batch to a fresh copy of the guest, whether the games are legal or not.
/// It throws on a fault.
Engine as_engine(const std::string& name, Guest guest);

/// The same engine, playing through `entry` alone.
Engine through(const Engine& guest, Entry entry);

inline bool is_guest(const Engine& engine) { return engine.guest != nullptr; }

std::vector<const Game*> addresses_of(std::span<const Game> games);

}  // namespace ruins::harness
