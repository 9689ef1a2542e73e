// Brings RapidCheck's games to the list of laws, with one test for each law.
#include "fuzz/laws/laws.hpp"

#include <gtest/gtest.h>

#include <set>

#include "fuzz/games/generator.hpp"
#include "fuzz/games/legality.hpp"
#include "props/support/arbitrary.hpp"
#include "reference/dfs_board.hpp"

namespace ruins::props {
namespace {

class LawTest : public testing::Test {
  public:
    explicit LawTest(const fuzzing::Law& law) : law_(law) {}

    void TestBody() override {
        for_all(playable_games(), [&](const Game& game) {
            if (const auto broken = breach(law_, game, engines())) RC_FAIL("broken: " + *broken);
        });
    }

  private:
    fuzzing::Law law_;
};

[[maybe_unused]] const bool kRegistered = [] {
    for (const fuzzing::Law& law : fuzzing::laws())
        testing::RegisterTest("Law", law.name, nullptr, nullptr, __FILE__, __LINE__,
                              [&law]() -> testing::Test* { return new LawTest(law); });
    return true;
}();

/// Not in the list, as it is about the generator and holds for no other games.
TEST(Law, EveryGeneratedGameIsLegal) {
    for_all(legal_games(), [](const Game& game) {
        RC_ASSERT(harness::is_legal(game));
        RC_ASSERT(reference::find_relics(game.board).empty());
    });
}

/// The simd engine, with results that depend on all that no law lets them depend on.
harness::Engine lawless_engine() {
    const auto play = [](const harness::GameBatch& batch, const harness::Results& results) {
        engine_named("simd").play(batch, results);
        for (std::size_t i = 0; i < batch.games.size(); ++i) {
            const Game& game = batch.games[i];
            results.outcomes[i].scores[0] +=
                game.turn_limit + game.wall_size + game.board[0][0] + game.wall.back() + i;
        }
        for (harness::Trace& trace : results.traces)
            for (harness::Step& step : trace) step.board = {};
    };
    return {"lawless", "", play, {.plays_packed = true}};
}

TEST(Canary, EveryLawOfEnginesCatchesALawlessOneAndNamesIt) {
    const std::vector<Game> games = harness::Generator(1, "uniform").first(10);
    const harness::Engines both{engine_named("simd"), lawless_engine()};
    for (const fuzzing::Law& law : fuzzing::laws()) {
        if (!std::holds_alternative<fuzzing::Law::OfEngine>(law.holds)) continue;
        std::set<std::string> breaches;
        for (const Game& game : games)
            if (const auto broken = breach(law, game, both)) breaches.insert(*broken);
        EXPECT_EQ(breaches, std::set{law.name + std::string(", for the engine lawless")});
    }
}

}  // namespace
}  // namespace ruins::props
