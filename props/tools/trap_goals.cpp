#include "props/tools/trap_goals.hpp"

#include <ruins/solver.hpp>

#include "fuzz/subject/engines.hpp"

namespace ruins::props {
namespace {

constexpr std::size_t kFirstEntry = harness::kLegalSituations;

Goals first_goals(std::size_t count) { return ~(~Goals() << count); }

}  // namespace

Goals all_goals() { return first_goals(kFirstEntry + reference::catalogue().size()); }

Goals situations_reached(const Game& game) {
    const auto [outcome, trace] = playthrough_of(game, *harness::fastest_engine());
    return Goals(harness::situations_in(game, outcome, trace).to_string()) &
           first_goals(kFirstEntry);
}

Goals goals_met(const Game& game, const Goals& wanted) {
    Goals goals = situations_reached(game) & wanted;
    const std::string answer = to_text(play(game));
    std::size_t goal = kFirstEntry;
    for (const reference::Mistake& mistake : reference::catalogue()) {
        if (!wanted[goal++]) continue;
        const Outcome outcome = outcome_of(game, *harness::planted(mistake));
        const bool is_about_the_end = mistake.rules().faults.wall_pieces_unreachable > 0;
        goals[goal - 1] = to_text(outcome) != answer &&
                          (outcome.ending != Ending::kWallExhausted || is_about_the_end);
    }
    return goals;
}

std::string describe(const Goals& goals) {
    std::string text;
    for (std::size_t goal = 0; goal < goals.size(); ++goal) {
        if (!goals[goal]) continue;
        text += goal < kFirstEntry ? harness::situation_name(static_cast<int>(goal))
                                   : std::string(reference::catalogue()[goal - kFirstEntry].name);
        text += "; ";
    }
    return text;
}

}  // namespace ruins::props
