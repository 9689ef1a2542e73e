#include "fuzz/compare/bulk.hpp"

#include "fuzz/games/bulk_games.hpp"

namespace ruins::harness {
namespace {

constexpr std::size_t kChunkGames = 2048;

/// The reference then has about a tenth of the time. The first games all go to it, so that a short
/// run has a sample too.
constexpr int kGamesPerSample = 4096;
constexpr std::uint64_t kFirstSampled = 32;

Engines those_in_bulk(Engines engines) {
    std::erase_if(engines, [](const Engine& engine) { return !engine.can.plays_in_bulk; });
    return engines;
}

class BulkChecker : public Checker {
  public:
    BulkChecker(const BulkFeed& feed, const Engines& engines, const InstructionSet& set)
        : feed_(feed),
          source_(feed.seed),
          outcomes_(those_in_bulk(engines)),
          steps_(engines, set) {}

    bool load(std::uint64_t chunk) override {
        first_ = chunk * kChunkGames;
        games_.resize(feed_.share.size_from(first_, kChunkGames));
        for (std::size_t i = 0; i < games_.size(); ++i)
            games_[i] = source_(feed_.share.index_of(first_ + i));
        return games_.size() == kChunkGames;
    }

    Agreement compare() override {
        const auto mismatch = outcomes_.run({games_, source_.walls()});
        Agreement result;
        for (std::size_t i = 0; i < games_.size() && !result.finding; ++i) {
            ++result.tally.games;
            result.tally.turns += outcomes_.outcome(i).turns;
            const bool differs = mismatch && mismatch->game == i;
            if (differs || is_sampled(i))
                look_closely(i, differs ? mismatch : std::nullopt, result);
        }
        return result;
    }

    std::vector<Comparison::Effort> efforts() const override {
        std::vector<Comparison::Effort> all = steps_.efforts();
        for (std::size_t i = 0; i < outcomes_.engines().size(); ++i)
            all[place_in_line_up(i)] = outcomes_.efforts()[i];
        return all;
    }

  private:
    bool is_sampled(std::size_t i) const {
        const std::uint64_t index = feed_.share.index_of(first_ + i);
        return index < kFirstSampled || Random(~feed_.seed, index).one_in(kGamesPerSample);
    }

    std::size_t place_in_line_up(std::size_t engine) const {
        const Engines& all = steps_.engines();
        return std::ranges::find(all, outcomes_.engines()[engine].name, &Engine::name) -
               all.begin();
    }

    /// Has the reference judge game `i`, alone and as it was played in bulk.
    void look_closely(std::size_t i, const std::optional<Disagreement>& mismatch,
                      Agreement& result) {
        const Game game = source_.unpacked(games_[i]);
        const bool all_plays = mismatch || first_ == 0;
        const Agreement alone = compare_steps(
            steps_, {&game, 1},
            all_plays ? Comparison::Play::kWatchedAndNot : Comparison::Play::kWatched);
        result.tally.turns_against_reference += alone.tally.turns;
        result.tally.census += alone.tally.census;
        result.finding = alone.finding;

        const Playthrough expected{steps_.outcome(0), steps_.trace(0)};
        const bool first_is_wrong = outcomes_.outcome(i) != expected.outcome;
        if (!result.finding && (first_is_wrong || mismatch)) {
            const Outcome& got = first_is_wrong ? outcomes_.outcome(i) : mismatch->got.outcome;
            const std::size_t engine = place_in_line_up(first_is_wrong ? 0 : mismatch->engine);
            result.finding = {0, {}, numbers_in(game), {i, engine, expected, {got, {}}, true}};
            for (const auto& company : games_)
                result.finding->games.push_back(source_.unpacked(company));
        }
        if (result.finding) result.finding->number = first_ + i;
    }

    BulkFeed feed_;
    BulkGames source_;
    Comparison outcomes_;
    Comparison steps_;
    std::vector<detail::PackedGame> games_;
    std::uint64_t first_ = 0;
};

}  // namespace

Engines bulk_line_up(const Engines& all, std::string_view plant) {
    Engines engines = those_in_bulk(all);
    engines.insert(engines.begin(), all.front());
    return line_up(engines, all.front().name, plant);
}

std::unique_ptr<Checker> bulk_checker(const BulkFeed& feed, const Engines& engines,
                                      const InstructionSet& set) {
    return std::make_unique<BulkChecker>(feed, engines, set);
}

}  // namespace ruins::harness
