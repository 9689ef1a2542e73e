// Does the user's engine agree with ours on every step of a game, and does it keep the laws?
// Only that engine is instrumented. This target is installed as a library, for their clang to link.
#include "fuzz/games/built_in.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/os/files.hpp"
#include "fuzz/targets/support.hpp"

namespace ruins::fuzzing {
namespace {

const harness::Subjects& their_engines() {
    static const harness::Subjects engines = users_engines();
    return engines;
}

harness::Comparison& comparison() {
    static harness::Comparison kept = [] {
        harness::Subjects subjects = their_engines();
        subjects.insert(subjects.begin(),
                        engine_named(harness::engines_for(detail::best_instruction_set()), "simd"));
        return harness::Comparison(subjects);
    }();
    return kept;
}

/// If the engine then ends this process, these games show why, and the input may not.
void note_games(std::span<const Game> games) {
    static const std::string file = os::setting("RUINS_PLAYED");
    if (!file.empty()) os::replace_file(file, harness::text_of(games));
}

void try_law(const harness::Law& law, std::vector<Game> played, std::string_view input) {
    const Game game = played.front();
    const auto see = [&](std::span<const Game> games) {
        played.insert(played.end(), games.begin(), games.end());
        note_games(played);
    };
    auto broken =
        breach(law, game, their_engines(), detail::best_instruction_set(), {}, nullptr, see);
    // An engine that is wrong on a game that a law plays has one bug, and not one for each law.
    if (!broken || !is_wanted(broken->signature) || report_disagreements(comparison(), played))
        return;
    broken->input = input;  // It picks the law.
    report(*broken);
}

}  // namespace

/// An engine may remember the game before.
const std::size_t kMostGames = 2;

void test_input(std::string_view input) {
    std::vector<Game> games = leading_games(input);
    if (!any_has(&harness::Traits::takes_illegal_games, their_engines()))
        games = harness::made_legal(games);
    if (games.empty()) return;
    note_games(games);
    const bool agrees = !report_disagreements(comparison(), games);
    note_played(comparison(), games);
    // A law plays several games, so only some inputs get one.
    const auto laws = harness::laws();
    const std::size_t pick = random_from(input).bits() % (4 * laws.size());
    if (agrees && pick < laws.size() && gets_full_test(input) &&
        std::holds_alternative<harness::Law::OfEngine>(laws[pick].holds))
        try_law(laws[pick], games, input);
}

}  // namespace ruins::fuzzing
