// Plays the same games on several engines, and compares every step with the first engine's.
#pragma once

#include <map>
#include <optional>

#include "fuzz/subject/external.hpp"

namespace ruins::harness {

struct Disagreement {
    std::size_t game;    ///< Its place among the games compared.
    std::size_t engine;  ///< Its place in the line-up. The oracle's is 0.
    Playthrough expected;
    Playthrough got;
    /// Whether it shows only when the engine plays unobserved, which leaves no steps to compare.
    bool unobserved = false;

    /// These three are for an external engine. After a fault, `got` is empty.
    std::optional<Entry> entry{};
    std::optional<Fault> fault{};
    /// What its process had played, through this game or the call that held it.
    EarlierGames neighbours{};

    bool is_timeout() const { return fault && fault->kind == Fault::Kind::kTimeout; }
    bool exhausts_wall() const { return got.outcome.ending == Ending::kWallExhausted; }
    bool changes_output() const {
        return !std::ranges::equal(expected.outcome.turn_scores(), got.outcome.turn_scores());
    }
};

/// Under the place of their game.
using Disagreements = std::multimap<std::size_t, Disagreement>;

/// The oracle, then every other engine (our naive ones only beside a naive oracle), then the plant.
Engines line_up(const Engines& all, std::string_view oracle, std::string_view plant = "");

class Comparison {
  public:
    /// Games are packed by the code for `set`. With an external engine, no other thread may be
    /// running.
    explicit Comparison(Engines engines, InstructionSet set = detail::best_instruction_set());

    /// An engine that reports no steps is other machine code, so it is worth a comparison too.
    enum class Play { kWatched, kWatchedAndNot };

    /// By game, and there by engine. Engines that go wrong alike share a bug, so the first of them
    /// stands for all.
    Disagreements run_all(std::span<const Game> games, Play play = Play::kWatchedAndNot);

    /// The first of those.
    std::optional<Disagreement> run(std::span<const Game> games, Play play = Play::kWatchedAndNot);
    std::optional<Disagreement> run(const Game& game) { return run({&game, 1}); }

    /// With external engines that have played nothing else. With `short_limit`, a timeout proves
    /// nothing.
    std::optional<Disagreement> run_afresh(std::span<const Game> games, bool short_limit);

    /// Outcomes alone. Only external engines need the games in their plain form.
    Disagreements run_outcomes(const GameBatch& batch);

    const std::vector<Engine>& engines() const { return engines_; }

    /// The oracle's view of a game of the last run.
    const Outcome& outcome(std::size_t game) const { return expected_.outcomes[game]; }
    const Trace& trace(std::size_t game) const { return expected_.traces[game]; }

    /// What unobserved play has taken each engine, and for how many turns, over all runs.
    struct Effort {
        Seconds time{};
        std::uint64_t turns = 0;
        std::uint64_t games = 0;  ///< Those that an external engine answered, observed or not.

        void operator+=(const Effort& more) {
            time += more.time;
            turns += more.turns;
            games += more.games;
        }
        double turns_per_second() const {
            return turns == 0 ? 0 : static_cast<double>(turns) / time.count();
        }
    };
    const std::vector<Effort>& efforts() const { return efforts_; }

  private:
    struct Buffers {
        std::vector<Outcome> outcomes;
        std::vector<Trace> traces;

        Results cleared(std::size_t games, bool observed);
    };

    void play_on(std::size_t engine, const GameBatch& batch, const Results& results);
    void compare(std::size_t engine, const GameBatch& batch, bool observed, Disagreements& found);
    void compare_external(std::size_t engine, std::span<const Game> games, Play play,
                          Disagreements& found);
    /// False after a timeout.
    bool compare_entry(std::size_t engine, Entry entry, std::span<const Game> games,
                       std::span<const Game* const> given, Disagreements& found);
    bool external_is_right(std::size_t answer, std::size_t game, bool observed);
    void count_effort(std::size_t engine, Entry entry, const Progress& progress);

    std::vector<Engine> engines_;
    InstructionSet set_;
    std::vector<Effort> efforts_;
    std::map<std::pair<std::size_t, Entry>, std::unique_ptr<Subject>> subjects_;
    detail::PackedGames packed_;
    Buffers expected_;
    Buffers got_;
};

}  // namespace ruins::harness
