#include "fuzz/compare/checker.hpp"

#include <tuple>

#include "fuzz/games/legality.hpp"

namespace ruins::harness {

Checker::Checker(const AgreementPlan& plan)
    : plan_(plan), steps_(for_another_job(plan.subjects), plan.instruction_set, plan.limits) {}

inline Situations Checker::reached_by(const Game& game, std::uint64_t number,
                                      std::size_t place) const {
    return number < plan_.games_in_census()
               ? situations_in(game, steps_.outcome(place), steps_.trace(place))
               : Situations();
}

Agreement Checker::compare_steps(std::span<const Game> games, std::uint64_t first,
                                 Comparison::Play play) {
    struct Counted {
        int turns;
        bool fails;
        Situations reached;
    };
    // One game that begins with a relic would keep a whole round of others off the quiet circuit.
    std::array<std::vector<std::size_t>, 2> rounds;
    for (std::size_t i = 0; i < games.size(); ++i)
        rounds[begins_with_relic(games[i]) ? 1 : 0].push_back(i);

    Agreement result;
    Tally& tally = result.tally;
    std::vector<Finding>& findings = result.findings;
    std::vector<Counted> counted(games.size());
    for (const auto& numbers : rounds) {
        if (numbers.empty()) continue;
        const std::vector<Game> copies = copies_unless_all(games, numbers);
        const std::span<const Game> round = copies.empty() ? games : copies;
        const Disagreements all = steps_.run_all(round, play);
        std::set<Signature> seen = reported_;
        for (const auto& [i, found] : all) {
            if (!seen.insert(steps_.signature_of(found)).second) continue;
            findings.push_back(steps_.finding_for(found, round));
            findings.back().origin.game = first + numbers[i];
            if (!plan_.keep_going) break;
        }
        for (std::size_t i = 0; i < round.size(); ++i)
            counted[numbers[i]] = {steps_.outcome(i).turns, all.contains(i),
                                   reached_by(round[i], first + numbers[i], i)};
    }

    result.processor_time = steps_.take_time_apart();
    tally.games = games.size();
    std::ranges::sort(findings, {},
                      [](const Finding& one) { return std::tie(one.origin.game, one.signature); });
    if (!plan_.keep_going && !findings.empty()) {
        findings.erase(findings.begin() + 1, findings.end());
        tally.games = findings.front().origin.game - first + 1;
    }
    for (const Finding& finding : findings) reported_.insert(finding.signature);
    for (const auto& [turns, fails, reached] : std::span(counted).first(tally.games)) {
        tally.turns += turns;
        tally.failing_games += fails ? 1 : 0;
        count_in(tally.census, reached);
    }
    const auto is_reference = [](const auto& one) { return one->id.name == "reference"; };
    if (std::ranges::any_of(steps_.subjects(), is_reference)) {
        tally.games_against_reference = tally.games;
        tally.turns_against_reference = tally.turns;
    }
    return result;
}

}  // namespace ruins::harness
