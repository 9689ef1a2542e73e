// A subject is whatever is given games, and answers them or fails: one of our engines, a function
// of somebody's library, or somebody's program.
#pragma once

#include <memory>
#include <string>

#include "fuzz/base/limits.hpp"
#include "solver/bitboard/packing.hpp"

namespace ruins::harness {

using detail::InstructionSet;
using detail::Results;
using detail::Step;
using detail::Trace;

/// The same games in each form that some subject needs.
struct GameBatch {
    std::span<const Game> games;
    detail::Packed packed{};
    /// If not empty, a subject that reads text gets this in place of the one game's own.
    std::string_view text{};

    std::size_t size() const { return std::max(games.size(), packed.games.size()); }
};

struct Traits {
    bool plays_packed = false;    ///< It needs the packed form of the games, and no other.
    bool is_naive = false;        ///< It is too slow for millions of games.
    bool plays_in_bulk = false;   ///< It takes part in the bulk comparison.
    bool tells_steps = true;      ///< It fills traces.
    bool plays_unwatched = true;  ///< Without traces, it runs code that needs a test of its own.
    bool tells_ending = true;     ///< It says how a game ended, and not only the scores.
    bool takes_illegal_games = true;
    bool plays_together = false;  ///< The later games of a call may change an earlier answer.
    bool prints = false;          ///< How it writes its answer counts too: see Played::output.
};

inline constexpr Traits kProgramTraits{
    .tells_steps = false, .tells_ending = false, .takes_illegal_games = false, .prints = true};

/// What a subject did in place of answering.
struct Fault {
    /// An overrun is an access outside the arguments, or a write to an input. Range is a count or a
    /// score that no game gives.
    enum class Kind { kCrash, kTimeout, kMemory, kOutput, kOverrun, kRange };

    Kind kind;
    std::string what{};    ///< To follow the subject's name: "calls exit(3)".
    std::string signal{};  ///< The name of the one that killed it.
    int status = 0;
    /// Of the user's file: where it crashed or was looping, then the calls that led there.
    std::vector<int> lines{};
    std::string file{};  ///< Which file that is, where there may be several.

    bool is_limit() const {
        return kind == Kind::kTimeout || kind == Kind::kMemory || kind == Kind::kOutput;
    }
};

struct SanitizerReport {
    std::string what;
    int line = 0;                  ///< In the user's file; 0 if it is not known.
    bool is_stray_access = false;  ///< Whether it shows a read or a write outside an object.
};

/// The games that one process has been given. There can be 100,000, so unused wall takes no room.
class History {
  public:
    void add(const Game& game) {
        openings_.push_back({game.turn_limit, game.wall_size, game.board});
        walls_.insert(walls_.end(), game.wall.begin(), game.wall.begin() + game.wall_size);
    }

    std::vector<Game> first(std::size_t count) const {
        std::vector<Game> games;
        auto wall = walls_.begin();
        for (const auto& [turn_limit, wall_size, board] : std::span(openings_).first(count)) {
            games.push_back({turn_limit, wall_size, board});
            std::copy_n(wall, wall_size, games.back().wall.begin());
            wall += wall_size;
        }
        return games;
    }

    std::size_t size() const { return openings_.size(); }

  private:
    struct Opening {
        int turn_limit;
        int wall_size;
        Board board;
    };

    std::vector<Opening> openings_;
    std::vector<Piece> walls_;
};

/// How a call of Subject::play went.
struct Played {
    /// If these are not all the games, the next has the fault, or else Ctrl-C was pressed.
    std::size_t answered = 0;
    std::optional<Fault> fault{};
    Seconds time{};
    Seconds time_apart{};  ///< The processor time that a library's own process took to play.

    /// If it may remember games: all that it has been given, of which `earlier` before this call.
    std::shared_ptr<const History> history{};
    std::size_t earlier = 0;

    /// What a process did on the last game that it was given.
    std::string output{};
    std::string errors{};  ///< Its start and its end, if it is long.
    std::vector<SanitizerReport> reports{};
    std::uint64_t memory = 0;    ///< No less than its peak, if that is known.
    bool read_input = true;      ///< Whether it took anything from standard input or input.txt.
    bool read_by_name = false;   ///< Whether it did so from input.txt alone.
    std::string written_file{};  ///< If it printed nothing, a file that it wrote instead.
    std::string other_file{};    ///< One besides its input that it was seen to open for reading.
    /// Whether a reused process only stood in for a new one. There are then no `errors`.
    bool reused = false;

    bool hit_limit() const { return fault && fault->is_limit(); }
    std::optional<int> line() const {
        return fault && !fault->lines.empty() ? std::optional(fault->lines.front()) : std::nullopt;
    }
};

class Subject {
  public:
    /// With what it takes to find the subject again.
    struct Identity {
        std::string name;
        std::string summary{};
        std::string file{};      ///< That it was built or loaded from.
        std::string build{};     ///< The command that builds it, if `file` is a folder.
        std::string function{};  ///< Of a library. All of a library's subjects have one name.
        std::string plant{};     ///< The mistake that it makes on purpose.
        bool sanitized = false;
    };

    Subject(Identity identity, Traits given) : id(std::move(identity)), traits(given) {}
    virtual ~Subject() = default;

    /// Plays in order, up to the first fault. Throws if the fault is the machine's.
    virtual Played play(const GameBatch& batch, const Results& results, const Limits& limits) = 0;

    /// The next game is played as if it were the first.
    virtual void restart() {}

    /// A copy that can play at the same time. It may fork, so no other thread may be running.
    virtual std::shared_ptr<Subject> for_another_job() const = 0;

    const Identity id;
    const Traits traits;
    /// The same function in earlier builds, whose failures a campaign has acknowledged.
    std::vector<std::shared_ptr<Subject>> acknowledged;
};

using Subjects = std::vector<std::shared_ptr<Subject>>;

using SubjectSpan = std::span<const std::shared_ptr<Subject>>;

inline bool any_has(bool Traits::* trait, SubjectSpan subjects) {
    return std::ranges::any_of(subjects, [&](const auto& one) { return one->traits.*trait; });
}

inline Subjects for_another_job(Subjects subjects) {
    for (auto& subject : subjects) {
        Subjects acknowledged = for_another_job(subject->acknowledged);
        subject = subject->for_another_job();
        subject->acknowledged = std::move(acknowledged);
    }
    return subjects;
}

}  // namespace ruins::harness
