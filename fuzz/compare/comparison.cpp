#include "fuzz/compare/comparison.hpp"

#include <cstring>

#include "fuzz/base/errors.hpp"
#include "fuzz/games/legality.hpp"

namespace ruins::harness {
namespace {

// NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
constexpr auto kNoEnding = static_cast<Ending>(0xFF);

bool same_steps(const Trace& a, const Trace& b) {
    static_assert(std::has_unique_object_representations_v<Step>);
    return a.size() == b.size() &&
           (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(Step)) == 0);
}

}  // namespace

Subjects line_up(const Subjects& all, std::string_view oracle, std::string_view plant) {
    Subjects chosen{engine_named(all, oracle)};
    const Traits first = chosen.front()->traits;
    if (!first.tells_steps || !first.tells_ending)
        throw std::invalid_argument(
            "the oracle must be one of our engines. See `ruins list engines`.");
    for (const auto& subject : all)
        if (subject->id.name != oracle && (first.is_naive || !subject->traits.is_naive))
            chosen.push_back(subject);
    if (!plant.empty())
        chosen.push_back(planted(find_named(reference::catalogue(), plant, "mistake")));
    return chosen;
}

std::vector<Game> copies_unless_all(std::span<const Game> games,
                                    std::span<const std::size_t> places) {
    std::vector<Game> copies;
    if (places.size() < games.size())
        for (const std::size_t place : places) copies.push_back(games[place]);
    return copies;
}

Comparison::Comparison(Subjects subjects, InstructionSet set, const Limits& limits)
    : subjects_(std::move(subjects)),
      set_(std::move(set)),
      limits_(limits),
      efforts_(subjects_.size()) {}

Results Comparison::Buffers::cleared(std::size_t games, bool watched) {
    outcomes.resize(std::max(games, outcomes.size()));
    traces.resize(outcomes.size());
    for (std::size_t i = 0; i < games; ++i) {
        // What the last subject wrote must not pass for the next one's answer.
        Outcome& outcome = outcomes[i];
        // A length that is known beforehand takes no call.
        std::fill_n(outcome.scores.begin(), kMaxLegalTurns, 0);
        if (outcome.turns > kMaxLegalTurns) outcome.scores.fill(0);
        outcome.turns = 0;
        outcome.ending = kNoEnding;
    }
    const auto recorded = std::span(traces).first(watched ? games : 0);
    for (Trace& trace : recorded) {
        // Growing a trace to this length would take seven allocations.
        constexpr std::size_t kUsualSteps = 64;
        trace.clear();
        trace.reserve(kUsualSteps);
    }
    return {std::span(outcomes).first(games), recorded};
}

Disagreements Comparison::run_all(std::span<const Game> games, Play play) {
    packed_.assign(games, set_);
    const GameBatch batch{games, packed_.view()};
    Disagreements found;
    const bool watched =
        play != Play::kAsNeeded || any_has(&Traits::tells_steps, SubjectSpan(subjects_).subspan(1));
    efforts_[0].games += play_on(0, batch, expected_.cleared(games.size(), watched)).answered;
    for (std::size_t subject = 0; subject < subjects_.size(); ++subject) {
        const Traits& traits = subjects_[subject]->traits;
        if (subject > 0)
            efforts_[subject].games += compare(subject, batch, traits.tells_steps, found);
        if (play == Play::kWatchedAndNot && traits.tells_steps && traits.plays_unwatched)
            compare(subject, batch, false, found);
    }
    mark_acknowledged(games, found);
    return found;
}

Disagreements Comparison::run_outcomes(const GameBatch& batch) {
    Disagreements found;
    efforts_[0].games += play_on(0, batch, expected_.cleared(batch.size(), false)).answered;
    for (std::size_t subject = 1; subject < subjects_.size(); ++subject)
        efforts_[subject].games += compare(subject, batch, false, found);
    mark_acknowledged(batch.games, found);
    return found;
}

void Comparison::mark_acknowledged(std::span<const Game> games, Disagreements& found) const {
    for (std::size_t place = 0; place < subjects_.size(); ++place)
        for (const auto& build : subjects_[place]->acknowledged) {
            const auto is_unmarked = [place](const auto& one) {
                return one.second.subject == place && !one.second.shared_with;
            };
            if (std::ranges::none_of(found, is_unmarked)) break;
            // It plays all the games, as a failure may need those before it.
            Comparison then({fastest_engine(set_), build}, set_, limits_);
            for (const auto& [game, old] : then.run_all(games))
                for (auto [now, end] = found.equal_range(game); now != end; ++now)
                    if (is_unmarked(*now) && std::strcmp(kind_of(now->second), kind_of(old)) == 0)
                        now->second.shared_with = build.get();
        }
}

void Comparison::restart() {
    for (const auto& subject : subjects_) {
        subject->restart();
        for (const auto& build : subject->acknowledged) build->restart();
    }
}

std::optional<Finding> Comparison::test(std::span<const Game> games, Wait wait,
                                        const Signature& sought) {
    const auto play = [&](std::span<const Game> call) -> std::optional<Finding> {
        wait_ = wait;
        const Disagreements found = run_all(call);
        wait_ = Wait::kFull;
        for (const auto& [game, one] : found)
            if (signature_of(one) == sought) return finding_for(one, call);
        return found.empty() ? std::nullopt
                             : std::optional(finding_for(found.begin()->second, call));
    };
    restart();
    if (auto finding = play(games)) return finding;
    if (games.size() < 2 || !any_has(&Traits::plays_together, subjects_)) return std::nullopt;
    // A failure may need a small call before a large one, or a large one before a small one.
    for (const std::size_t cut : {std::size_t{1}, games.size() - 1}) {
        restart();
        for (const auto call : {games.first(cut), games.subspan(cut)})
            if (auto finding = play(call)) return finding;
    }
    return std::nullopt;
}

Signature Comparison::signature_of(const Disagreement& found) const {
    const Subject& subject = found.shared_with ? *found.shared_with : *subjects_[found.subject];
    return {subject.id.name, kind_of(found)};
}

Finding Comparison::finding_for(const Disagreement& found, std::span<const Game> games) const {
    const Subject& subject = *subjects_[found.subject];
    Finding finding{signature_of(found), conditions_for(subject, set_, limits_), "",
                    evidence_of(found, subject.traits)};
    finding.conditions.oracle = subjects_.front()->id.name;
    finding.evidence.legal = keeps_promises(games[found.game], found.expected.outcome);
    finding.evidence.game = found.history ? found.earlier : found.game;
    if (!found.history) return finding.input = text_of(games), finding;
    finding.evidence.needs_history = !subject.traits.plays_together;
    if (subject.traits.plays_together) finding.evidence.before_call = found.before_call;
    const std::size_t needed =
        subject.traits.plays_together ? found.history_size : found.earlier + 1;
    finding.input = text_of(found.history->first(needed));
    return finding;
}

Played Comparison::play_on(std::size_t subject, const GameBatch& batch, const Results& results) {
    Played played =
        subjects_[subject]->play(batch, results, short_limit_.applied_to(limits_, wait_));
    if (subject > 0 && !played.hit_limit()) short_limit_.note(played.time);
    time_apart_ += played.time_apart;
    Effort effort{played.time};
    for (Outcome& outcome : results.outcomes.first(played.answered)) {
        // A count out of range must show as a difference, and not send us past the scores.
        if (outcome.turns < 0 || outcome.turns > kMaxTurns) outcome = {.ending = kNoEnding};
        effort.turns += outcome.turns;
    }
    if (results.traces.empty() && !played.fault) efforts_[subject] += effort;
    return played;
}

std::size_t Comparison::compare(std::size_t subject, GameBatch batch, bool watched,
                                Disagreements& found) {
    const Subject& player = *subjects_[subject];
    std::vector<Game> legal;
    std::vector<std::size_t> places;
    if (!player.traits.takes_illegal_games) {
        for (std::size_t i = 0; i < batch.size(); ++i)
            if (keeps_promises(batch.games[i], expected_.outcomes[i])) places.push_back(i);
        legal = copies_unless_all(batch.games, places);
        if (places.size() < batch.size()) batch = {legal};
    }
    // Each fault costs a new process, so a common one is not met again and again.
    const int most_faults = player.traits.plays_together ? 1 : 16;
    std::size_t answered = 0;
    for (int faults = 0; batch.size() > 0 && faults < most_faults; ++faults) {
        const Played played = play_on(subject, batch, got_.cleared(batch.size(), watched));
        const auto game_at = [&, first = answered + faults](std::size_t at) {
            return places.empty() ? first + at : places[first + at];
        };
        for (std::size_t at = 0; at < played.answered; ++at)
            if (!is_right(player, at, game_at(at), watched))
                add(blame(subject, played, at, game_at(at), watched), found);
        answered += played.answered;
        if (!played.fault) break;
        add(blame(subject, played, played.answered, game_at(played.answered), watched), found);
        if (played.hit_limit()) break;
        batch = {batch.games.subspan(played.answered + 1)};
    }
    return answered;
}

Disagreement Comparison::blame(std::size_t subject, const Played& played, std::size_t answer,
                               std::size_t game, bool watched) const {
    Disagreement found{game, subject, {outcome(game), trace(game)}, {}, watched};
    if (answer == played.answered) {
        found.fault = played.fault;
        found.errors = played.errors;
    } else {
        found.got = {got_.outcomes[answer], watched ? got_.traces[answer] : Trace()};
    }
    found.history = played.history;
    found.history_size = played.history ? played.history->size() : 0;
    found.earlier = played.earlier + answer;
    found.before_call = played.earlier;
    return found;
}

inline bool Comparison::is_right(const Subject& subject, std::size_t answer, std::size_t game,
                                 bool watched) const {
    const Outcome& got = got_.outcomes[answer];
    return (got.ending == outcome(game).ending || !subject.traits.tells_ending) &&
           std::ranges::equal(got.turn_scores(), outcome(game).turn_scores()) &&
           (!watched || same_steps(got_.traces[answer], trace(game)));
}

void Comparison::add(Disagreement disagreement, Disagreements& found) const {
    const Subject::Identity& own = subjects_[disagreement.subject]->id;
    const auto is_the_same_bug = [&](const auto& earlier) {
        const Disagreement& other = earlier.second;
        const Subject::Identity& theirs = subjects_[other.subject]->id;
        return theirs.name == own.name ||
               (theirs.file == own.file && other.got.outcome == disagreement.got.outcome &&
                (!disagreement.watched || other.got.trace == disagreement.got.trace));
    };
    const auto [first, last] = found.equal_range(disagreement.game);
    if (std::none_of(first, last, is_the_same_bug))
        found.emplace(disagreement.game, std::move(disagreement));
}

Test comparison_test(const Subjects& subjects, const InstructionSet& set, const Limits& limits,
                     const Signature& sought) {
    // A naive oracle would take minutes over the longest list of games.
    constexpr std::size_t kMostForNaiveOracle = 2048;
    Subjects quicker = subjects;
    quicker.front() = fastest_engine(set);
    const auto usual = std::make_shared<Comparison>(subjects, set, limits);
    const auto quick = std::make_shared<Comparison>(quicker, set, limits);
    return [=, oracle = subjects.front()](std::string_view input, Wait wait) {
        const std::vector<Game> games = games_of(input);
        const bool is_long = oracle->traits.is_naive && games.size() > kMostForNaiveOracle;
        std::optional<Finding> finding = (is_long ? quick : usual)->test(games, wait, sought);
        if (finding) finding->conditions.oracle = oracle->id.name;
        return finding;
    };
}

}  // namespace ruins::harness
