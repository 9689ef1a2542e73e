// An external engine is somebody else's engine. It may crash, hang, or remember one game in the
// next.
#pragma once

#include <memory>
#include <optional>

#include "fuzz/base/stop.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins::harness {

/// The functions of <ruins/engine.h> that play.
enum class Entry { kSteps, kMany, kOne };

const char* name_of(Entry entry);

/// What an external engine did in the place of answering.
struct Fault {
    /// An overrun is a write outside the scores. Out of range is a count or a score.
    enum class Kind { kCrash, kTimeout, kOverrun, kOutOfRange };

    Kind kind;
    std::string what;      ///< To follow the engine's name: "is killed by SIGSEGV".
    std::string errors{};  ///< What it wrote to standard error.
};

/// How far a call of Subject::play got.
struct Progress {
    /// If these are not all the games, the next has the fault, or else Ctrl-C was pressed.
    std::size_t answered = 0;
    std::optional<Fault> fault{};
    Seconds time{};  ///< Inside the external engine's function.
};

/// Games, made when asked for, as there can be 100 MB of them. Empty if none were kept.
using EarlierGames = std::function<std::vector<Game>()>;

/// One running copy of an external engine, which plays through one of its entries.
class Subject {
  public:
    virtual ~Subject() = default;

    /// Plays in order, up to the first fault. Traces are filled for Entry::kSteps alone.
    virtual Progress play(std::span<const Game* const> games, const Results& results) = 0;

    /// The next game is the first that the copy sees. With `short_limit`, a timeout proves nothing.
    virtual void restart(bool /*short_limit*/) {}

    /// All that the copy has played, up to and with the first `count` games of the last call.
    virtual EarlierGames games_through(std::size_t /*count*/) const { return {}; }
};

struct External {
    std::string file;
    std::vector<Entry> entries;  ///< Those that it has, in the enumeration's order.
    bool takes_illegal_games;
    /// May fork, so no other thread may be running.
    std::function<std::unique_ptr<Subject>(Entry)> subject;

    Entry fastest_entry() const {
        return entries.front() == Entry::kSteps && entries.size() > 1 ? entries[1] : entries[0];
    }
};

/// Its `play` gives each batch to a fresh copy of the external engine, whether the games are legal
/// or not. It throws on a fault.
Engine as_engine(const std::string& name, External external);

/// The same engine, playing through `entry` alone.
Engine through(const Engine& external, Entry entry);

inline bool is_external(const Engine& engine) { return engine.external != nullptr; }

std::vector<const Game*> addresses_of(std::span<const Game> games);

}  // namespace ruins::harness
