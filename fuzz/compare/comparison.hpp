// Plays the same games on several subjects, and compares every step with the first one's.
#pragma once

#include <map>
#include <utility>

#include "fuzz/finding/finding.hpp"
#include "fuzz/subject/engines.hpp"

namespace ruins::harness {

/// One game on which a subject differs from the oracle. A common bug makes one for every game. So
/// it is cheap, and only some become a Finding.
struct Disagreement {
    std::size_t game;     ///< Its place among the games compared.
    std::size_t subject;  ///< Its place in the line-up. The oracle's is 0.
    Playthrough expected;
    Playthrough got;  ///< Empty after a fault.
    bool watched;     ///< Whether there are steps to compare.
    std::optional<Fault> fault{};
    std::string errors{};
    /// If the subject remembers: its games, how many it had after the call, before this game, and
    /// before the call.
    std::shared_ptr<const History> history{};
    std::size_t history_size = 0;
    std::size_t earlier = 0;
    std::size_t before_call = 0;
    /// The acknowledged build that fails this game in the same way, if there is one.
    const Subject* shared_with = nullptr;
};

/// The games at these places, or none if `games` can serve as it is.
std::vector<Game> copies_unless_all(std::span<const Game> games,
                                    std::span<const std::size_t> places);

/// The kind of the fault, or of the first step that differs: `move` (one that takes fewer pieces,
/// or none), `tie`, `rotation`, `relics`, `refill` or `stop`. It is `outcome` if no step differs.
const char* kind_of(const Disagreement& found);

Evidence evidence_of(const Disagreement& found, const Traits& traits);

/// Under the place of their game.
using Disagreements = std::multimap<std::size_t, Disagreement>;

/// The oracle, then every other subject (naive ones only beside a naive oracle), then the plant.
Subjects line_up(const Subjects& all, std::string_view oracle, std::string_view plant = "");

/// What a subject has done over all the runs of a comparison.
struct Effort {
    Seconds time{};  ///< Of unwatched play, as are the turns.
    std::uint64_t turns = 0;
    std::uint64_t games = 0;         ///< Those that it answered, watched or not.
    std::uint64_t stored_games = 0;  ///< Answered before those.

    void operator+=(const Effort& more) {
        time += more.time;
        turns += more.turns;
        games += more.games;
        stored_games += more.stored_games;
    }
    double turns_per_second() const {
        return turns == 0 ? 0 : static_cast<double>(turns) / time.count();
    }
};

class Comparison {
  public:
    /// Games are packed by the code for `set`.
    explicit Comparison(Subjects subjects, InstructionSet set = detail::best_instruction_set(),
                        const Limits& limits = {});

    /// Our engines are compiled with and without the recording of steps, and both need a test.
    /// With kAsNeeded, the oracle records none unless another subject does.
    enum class Play { kWatched, kWatchedAndNot, kAsNeeded };

    /// By game, and there by subject. Those that are built together and go wrong alike share a bug,
    /// so the first of them stands for all.
    Disagreements run_all(std::span<const Game> games, Play play = Play::kWatchedAndNot);

    /// Outcomes alone.
    Disagreements run_outcomes(const GameBatch& batch);

    /// The subjects forget all earlier games.
    void restart();

    /// The first disagreement of subjects that have played nothing else. One with the signature
    /// `sought` comes before all others, so that another bug does not hide it.
    std::optional<Finding> test(std::span<const Game> games, Wait wait = Wait::kFull,
                                const Signature& sought = {});

    /// `found` is from a run on `games`.
    Finding finding_for(const Disagreement& found, std::span<const Game> games) const;
    Signature signature_of(const Disagreement& found) const;

    const Subjects& subjects() const { return subjects_; }
    const std::vector<Effort>& efforts() const { return efforts_; }
    /// Sets the games so far apart, and forgets their time.
    void count_as_stored() {
        for (Effort& effort : efforts_) effort = {.stored_games = effort.games};
    }

    /// The sum of Played::time_apart since the last call.
    Seconds take_time_apart() { return std::exchange(time_apart_, {}); }

    /// The oracle's view of a game of the last run.
    const Outcome& outcome(std::size_t game) const { return expected_.outcomes[game]; }
    const Trace& trace(std::size_t game) const { return expected_.traces[game]; }

  private:
    struct Buffers {
        std::vector<Outcome> outcomes;
        std::vector<Trace> traces;

        Results cleared(std::size_t games, bool watched);
    };

    Played play_on(std::size_t subject, const GameBatch& batch, const Results& results);
    /// Returns how many games it answered.
    std::size_t compare(std::size_t subject, GameBatch batch, bool watched, Disagreements& found);
    Disagreement blame(std::size_t subject, const Played& played, std::size_t answer,
                       std::size_t game, bool watched) const;
    bool is_right(const Subject& subject, std::size_t answer, std::size_t game, bool watched) const;
    void add(Disagreement disagreement, Disagreements& found) const;
    void mark_acknowledged(std::span<const Game> games, Disagreements& found) const;

    Subjects subjects_;
    InstructionSet set_;
    Limits limits_;
    ShortLimit short_limit_;
    Wait wait_ = Wait::kFull;
    std::vector<Effort> efforts_;
    Seconds time_apart_{};
    detail::PackedGames packed_;
    Buffers expected_;
    Buffers got_;
};

/// Compares the games of an input on `subjects`, of which the first is the oracle.
Test comparison_test(const Subjects& subjects, const InstructionSet& set, const Limits& limits = {},
                     const Signature& sought = {});

}  // namespace ruins::harness
