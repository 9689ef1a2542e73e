#include "fuzz/compare/bulk.hpp"

#include <set>

#include "fuzz/games/bulk_games.hpp"

namespace ruins::harness {
namespace {

constexpr std::size_t kChunkGames = 2048;

/// The reference then has about a tenth of the time. The first games all go to it, so that a short
/// run has a sample too.
constexpr int kGamesPerSample = 4096;
constexpr std::uint64_t kFirstSampled = 32;

/// Of the failing games of a chunk, so many are sorted by symptom.
constexpr std::size_t kMostSieved = 32;

Engines those_in_bulk(Engines engines) {
    std::erase_if(engines, [](const Engine& engine) { return !engine.can.plays_in_bulk; });
    return engines;
}

Engines at_their_fastest(Engines engines) {
    for (Engine& engine : engines)
        if (engine.external) engine = through(engine, engine.external->fastest_entry());
    return engines;
}

Engines behind_scalar(Engines engines, const InstructionSet& set) {
    std::erase_if(engines, is_external);
    engines.insert(engines.begin(), engine_named(engines_for(set), "scalar"));
    return engines;
}

class BulkChecker : public Checker {
  public:
    BulkChecker(const BulkFeed& feed, const Engines& engines, const InstructionSet& set,
                AtFinding at_finding)
        : feed_(feed),
          at_finding_(at_finding),
          source_(feed.seed),
          outcomes_(at_their_fastest(those_in_bulk(engines))),
          sieve_(behind_scalar(those_in_bulk(engines), set), set),
          steps_(engines, set) {}

    bool load(std::uint64_t chunk) override {
        first_ = chunk * kChunkGames;
        games_.resize(feed_.share.size_from(first_, kChunkGames));
        for (std::size_t i = 0; i < games_.size(); ++i)
            games_[i] = source_(feed_.share.index_of(first_ + i));
        if (std::ranges::any_of(outcomes_.engines(), is_external)) unpack();
        return games_.size() == kChunkGames;
    }

    Agreement compare() override {
        const Disagreements mismatches =
            outcomes_.run_outcomes({plain_, {games_, source_.walls()}});
        const std::set<std::size_t> novel = novel_among(mismatches);
        Agreement result;
        for (std::size_t i = 0; i < games_.size(); ++i) {
            ++result.tally.games;
            result.tally.turns += outcomes_.outcome(i).turns;
            const auto found = mismatches.find(i);
            const Disagreement* mismatch = found == mismatches.end() ? nullptr : &found->second;
            const bool is_judged = is_sampled(i) || novel.contains(i);
            if (!(is_judged ? look_closely(i, mismatch, result) : mismatch != nullptr)) continue;
            ++result.tally.failing_games;
            if (at_finding_ == AtFinding::kStop) break;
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
    void unpack() {
        plain_.resize(games_.size());
        for (std::size_t i = 0; i < games_.size(); ++i) plain_[i] = source_.unpacked(games_[i]);
    }

    bool is_sampled(std::size_t i) const {
        const std::uint64_t index = feed_.share.index_of(first_ + i);
        return index < kFirstSampled || Random(~feed_.seed, index).one_in(kGamesPerSample);
    }

    std::size_t place_in_line_up(std::size_t engine) const {
        const Engines& all = steps_.engines();
        return std::ranges::find(all, outcomes_.engines()[engine].name, &Engine::name) -
               all.begin();
    }

    /// The reference is too slow for every failure of a common bug, so the quick engines' steps
    /// pick out the games that fail in a way not met before.
    std::set<std::size_t> novel_among(const Disagreements& mismatches) {
        if (mismatches.empty()) return {};
        if (at_finding_ == AtFinding::kStop) return {mismatches.begin()->first};
        std::vector<std::size_t> places;
        std::vector<Game> games;
        std::set<std::size_t> novel;
        for (const auto& [i, mismatch] : mismatches) {
            if (mismatch.entry && sieved_.insert(symptom_of(mismatch, outcomes_.engines())).second)
                novel.insert(i);
            if (mismatch.entry || places.size() == kMostSieved) continue;
            places.push_back(i);
            games.push_back(source_.unpacked(games_[i]));
        }
        const Disagreements watched = sieve_.run_all(games, Comparison::Play::kWatched);
        for (const auto& [i, found] : watched)
            if (sieved_.insert(symptom_of(found, sieve_.engines())).second) novel.insert(places[i]);
        for (std::size_t i = 0; i < places.size(); ++i)
            if (!watched.contains(i) && sieved_.insert("unwatched").second) novel.insert(places[i]);
        return novel;
    }

    /// Has the reference judge game `i`, alone and as it was played in bulk. True if it fails.
    bool look_closely(std::size_t i, const Disagreement* mismatch, Agreement& result) {
        const Game game = source_.unpacked(games_[i]);
        const bool all_plays = mismatch != nullptr || first_ == 0;
        Agreement alone = compare_steps(
            steps_, {&game, 1},
            all_plays ? Comparison::Play::kWatchedAndNot : Comparison::Play::kWatched, at_finding_);
        ++result.tally.games_against_reference;
        result.tally.turns_against_reference += alone.tally.turns;
        result.tally.census += alone.tally.census;

        const Playthrough expected{steps_.outcome(0), steps_.trace(0)};
        const bool first_is_wrong = outcomes_.outcome(i) != expected.outcome;
        if (alone.findings.empty() && (first_is_wrong || mismatch)) {
            Disagreement found = first_is_wrong
                                     ? Disagreement{i, 0, {}, {outcomes_.outcome(i), {}}, true}
                                     : *mismatch;
            found.engine = place_in_line_up(found.engine);
            found.expected = expected;
            unpack();
            alone.add(finding_of(0, plain_, found, steps_.engines()));
        }
        for (Finding& finding : alone.findings) {
            finding.number = first_ + i;
            result.add(finding);
        }
        return !alone.findings.empty();
    }

    BulkFeed feed_;
    AtFinding at_finding_;
    BulkGames source_;
    Comparison outcomes_;
    Comparison sieve_;
    std::set<std::string> sieved_;
    Comparison steps_;
    std::vector<detail::PackedGame> games_;
    std::vector<Game> plain_;  // The same, when they are needed.
    std::uint64_t first_ = 0;
};

}  // namespace

Engines bulk_line_up(const Engines& all, std::string_view plant) {
    Engines engines = those_in_bulk(all);
    engines.insert(engines.begin(), all.front());
    return line_up(engines, all.front().name, plant);
}

std::unique_ptr<Checker> bulk_checker(const BulkFeed& feed, const Engines& engines,
                                      const InstructionSet& set, AtFinding at_finding) {
    return std::make_unique<BulkChecker>(feed, engines, set, at_finding);
}

}  // namespace ruins::harness
