// The bulk comparison: only the outcomes of the quickest engines, on games that are made packed.
// A seeded sample of the games goes through the step comparison with the whole line-up.
#include "fuzz/compare/checker.hpp"
#include "fuzz/games/bulk_games.hpp"

namespace ruins::harness {
namespace {

constexpr std::size_t kBulkChunkGames = 2048;

/// The reference then has about a tenth of the time. The first games all go to it, so that a short
/// run has a sample too.
constexpr int kGamesPerSample = 4096;
constexpr std::uint64_t kFirstSampled = 32;

/// Of the failing games of a chunk, so many are sorted by signature.
constexpr std::size_t kMostSieved = 32;

/// Adds them to `chosen`.
Subjects those_with(bool Traits::* trait, const Subjects& all, Subjects chosen = {}) {
    for (const auto& subject : all)
        if (subject->traits.*trait) chosen.push_back(subject);
    return chosen;
}

class BulkChecker : public Checker {
  public:
    using Checker::Checker;

    bool load(std::uint64_t chunk) override {
        first_ = chunk * kBulkChunkGames;
        games_.resize(feed_.share.size_from(first_, kBulkChunkGames));
        for (std::size_t i = 0; i < games_.size(); ++i)
            games_[i] = source_(feed_.share.index_of(first_ + i));
        const auto plays_packed = [](const auto& subject) { return subject->traits.plays_packed; };
        if (!std::ranges::all_of(outcomes_.subjects(), plays_packed)) unpack();
        return games_.size() == kBulkChunkGames;
    }

    Agreement compare() override {
        const Disagreements mismatches =
            outcomes_.run_outcomes({plain_, {games_, source_.walls()}});
        const std::set<std::size_t> novel = novel_among(mismatches);
        Agreement result{.processor_time = outcomes_.take_time_apart()};
        for (std::size_t i = 0; i < games_.size(); ++i) {
            ++result.tally.games;
            result.tally.turns += outcomes_.outcome(i).turns;
            const bool is_judged = is_sampled(i) || novel.contains(i);
            if (!(is_judged ? look_closely(i, mismatches, result) : mismatches.contains(i)))
                continue;
            ++result.tally.failing_games;
            if (!plan_.keep_going) break;
        }
        return result;
    }

    std::vector<Effort> efforts() const override {
        std::vector<Effort> all = steps_.efforts();
        for (std::size_t i = 0; i < outcomes_.subjects().size(); ++i) {
            Effort& effort = all[place_in_line_up(i)];
            effort = {.stored_games = effort.stored_games};
            effort += outcomes_.efforts()[i];
        }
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

    std::size_t place_in_line_up(std::size_t subject) const {
        const Subjects& all = steps_.subjects();
        return std::ranges::find(all, outcomes_.subjects()[subject]) - all.begin();
    }

    /// The reference is too slow for every failure of a common bug, so the quick engines' steps
    /// pick out the games that fail in a way not met before.
    std::set<std::size_t> novel_among(const Disagreements& mismatches) {
        if (mismatches.empty()) return {};
        if (!plan_.keep_going) return {mismatches.begin()->first};
        std::vector<std::size_t> places;
        std::vector<Game> games;
        std::set<std::size_t> novel;
        for (const auto& [i, mismatch] : mismatches) {
            if (!outcomes_.subjects()[mismatch.subject]->traits.plays_packed) {
                if (sieved_.insert(outcomes_.signature_of(mismatch)).second) novel.insert(i);
            } else if (places.size() < kMostSieved) {
                places.push_back(i);
                games.push_back(source_.unpacked(games_[i]));
            }
        }
        const Disagreements watched = sieve_.run_all(games, Comparison::Play::kWatched);
        for (const auto& [i, found] : watched)
            if (sieved_.insert(sieve_.signature_of(found)).second) novel.insert(places[i]);
        for (std::size_t i = 0; i < places.size(); ++i)
            if (!watched.contains(i) && sieved_.insert({"", "outcome"}).second)
                novel.insert(places[i]);
        return novel;
    }

    /// Has the reference judge game `i`, alone and as it was played in bulk. True if it fails.
    bool look_closely(std::size_t i, const Disagreements& mismatches, Agreement& result) {
        using enum Comparison::Play;
        const Game game = source_.unpacked(games_[i]);
        const bool has_mismatch = mismatches.contains(i);
        Agreement alone = compare_steps({&game, 1}, first_ + i,
                                        has_mismatch || first_ == 0 ? kWatchedAndNot : kWatched);
        const bool fails_alone = alone.tally.failing_games > 0;
        const bool first_is_wrong = outcomes_.outcome(i) != steps_.outcome(0);
        const auto add_unless_seen_alone = [&](Disagreement found) {
            found.subject = place_in_line_up(found.subject);
            const std::string& name = steps_.subjects()[found.subject]->id.name;
            if (fails_alone && std::ranges::count(reported_, name, &Signature::subject) > 0) return;
            if (!plan_.keep_going && !alone.findings.empty()) return;
            found.expected = {steps_.outcome(0), steps_.trace(0)};
            unpack();
            alone.findings.push_back(steps_.finding_for(found, plain_));
            alone.findings.back().origin.game = first_ + i;
        };
        if (first_is_wrong && !fails_alone)
            add_unless_seen_alone({i, 0, {}, {outcomes_.outcome(i), {}}, false});
        for (auto [each, end] = mismatches.equal_range(i); each != end && !first_is_wrong; ++each)
            add_unless_seen_alone(each->second);
        // The bulk comparison counts every game for itself.
        alone.tally.games = alone.tally.turns = alone.tally.failing_games = 0;
        result += std::move(alone);
        return fails_alone || first_is_wrong || has_mismatch;
    }

    const BulkFeed feed_ = std::get<BulkFeed>(plan_.feed);
    const InstructionSet& set_ = plan_.instruction_set;
    BulkGames source_{feed_.seed};
    Comparison outcomes_{those_with(&Traits::plays_in_bulk, steps_.subjects()), set_, plan_.limits};
    Comparison sieve_{those_with(&Traits::plays_packed, steps_.subjects(),
                                 {engine_named(engines_for(set_), "scalar")}),
                      set_};
    std::set<Signature> sieved_;
    std::vector<detail::PackedGame> games_;
    std::vector<Game> plain_;  // The same, when they are needed.
    std::uint64_t first_ = 0;
};

}  // namespace

Subjects bulk_line_up(const Subjects& all, std::string_view plant) {
    Subjects chosen{all.front()};
    const Subjects in_bulk = those_with(&Traits::plays_in_bulk, all);
    // An engine's other functions still meet the sample.
    for (const auto& subject : all)
        if (std::ranges::any_of(in_bulk,
                                [&](auto& one) { return one->id.name == subject->id.name; }))
            chosen.push_back(subject);
    return line_up(chosen, all.front()->id.name, plant);
}

std::unique_ptr<Checker> bulk_checker(const AgreementPlan& plan) {
    return std::make_unique<BulkChecker>(plan);
}

}  // namespace ruins::harness
