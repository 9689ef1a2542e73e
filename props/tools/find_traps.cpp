// Finds a few small legal games that between them reach every situation and expose every catalogue
// entry in the printed answer. The search has a fixed seed, so it always finds the same ones.
//
//     ruins-find-traps DIRECTORY
#include <fmt/format.h>
#include <ruins/solver.hpp>

#include "fuzz/games/generator.hpp"
#include "fuzz/games/shrinker.hpp"
#include "fuzz/os/files.hpp"
#include "fuzz/os/terminal.hpp"
#include "fuzz/subject/engines.hpp"
#include "props/tools/trap_goals.hpp"

namespace {

using namespace ruins;
using props::Goals;

constexpr std::uint64_t kSeed = 1;
constexpr int kGamesPerProfile = 8'000;
constexpr int kKeptPerSituation = 20;

struct Candidate {
    Game game;
    Goals goals;
};

/// The fast engines sift many games for their situations. Only a few of each situation, the smaller
/// the better, go on to meet the slow mistaken players.
std::vector<Candidate> gather_candidates() {
    std::array<std::vector<Game>, harness::kLegalSituations> kept;
    for (const harness::Profile& profile : harness::profiles()) {
        for (Game& game : harness::Generator(kSeed, profile.name).first(kGamesPerProfile)) {
            const Goals goals = props::situations_reached(game);
            // Some wall to spare, so that a mistaken player prints an answer and does not run off.
            if (!goals[harness::kWallUsedUp])
                game.wall_size = std::min(game.wall_size, harness::pieces_used(play(game)) + 15);
            for (std::size_t situation = 0; situation < kept.size(); ++situation) {
                std::vector<Game>& games = kept[situation];
                if (!goals[situation]) continue;
                if (games.size() < kKeptPerSituation)
                    games.push_back(game);
                else if (Game& largest = *std::ranges::max_element(
                             std::span(games).first(kKeptPerSituation / 2), harness::is_smaller);
                         harness::is_smaller(game, largest))
                    largest = game;
            }
        }
    }
    std::vector<Candidate> candidates;
    for (const auto& games : kept)
        for (const Game& game : games) candidates.push_back({game, props::goals_met(game)});
    return candidates;
}

/// Greedy set cover. Each trap is then shrunk as far as it still meets the goals it was picked for.
std::vector<Game> cover(const std::vector<Candidate>& candidates) {
    std::vector<Game> traps;
    for (Goals open = props::all_goals(); open.any();) {
        const Candidate& best = *std::ranges::max_element(candidates, {}, [&](const Candidate& c) {
            return std::pair((c.goals & open).count(), -c.game.wall_size);
        });
        const Goals wanted = best.goals & open;
        if (wanted.none()) throw std::runtime_error("no game meets " + props::describe(open));
        const auto meets = [&](const Game& game) {
            return props::goals_met(game, wanted) == wanted;
        };
        traps.push_back(harness::shrink(best.game, meets, harness::Polish::kNone));
        open &= ~props::goals_met(traps.back());
    }
    std::ranges::sort(traps, harness::is_smaller);
    return traps;
}

}  // namespace

int main(int count, char** arguments) try {
    if (count != 2) throw std::invalid_argument("usage: ruins-find-traps DIRECTORY");
    os::prepare_directory(arguments[1]);
    int number = 0;
    for (const Game& trap : cover(gather_candidates())) {
        const std::string stem = fmt::format("{}/{:02}", arguments[1], ++number);
        os::write_new_file(stem + ".in", to_text(trap));
        os::write_new_file(stem + ".ans", to_text(harness::outcome_of(trap)));
    }
    os::print(fmt::format("{} traps\n", number));
} catch (const std::exception& error) {
    os::note(error.what());
    return 2;
}
