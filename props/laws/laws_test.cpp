// Brings RapidCheck's games to the list of laws, with one test for each law.
#include "fuzz/laws/laws.hpp"

#include <gtest/gtest.h>

#include <set>

#include "fuzz/games/generator.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/load/external_engines.hpp"
#include "props/support/arbitrary.hpp"
#include "reference/dfs_board.hpp"

namespace ruins::props {
namespace {

class LawTest : public testing::Test {
  public:
    explicit LawTest(const harness::Law& law) : law_(law) {}

    void TestBody() override {
        harness::LawCases cases;
        expect_no_finding(law_test(law_, engines(), os::chosen_instruction_set(), {}, &cases));
        for (const auto& [name, own] : cases)
            EXPECT_TRUE(own.tried > 0 || engine_named(name)->traits.is_naive) << name;
    }

  private:
    harness::Law law_;
};

[[maybe_unused]] const bool kRegistered = [] {
    for (const harness::Law& law : harness::laws())
        testing::RegisterTest("Law", law.name, nullptr, nullptr, __FILE__, __LINE__,
                              [&law]() -> testing::Test* { return new LawTest(law); });
    return true;
}();

/// Not in the list, as it is about the generator and holds for no other games.
TEST(Law, EveryGeneratedGameIsLegal) {
    EXPECT_TRUE(rc::check([] {
        const Game game = *legal_games();
        RC_ASSERT(harness::is_legal(game));
        RC_ASSERT(reference::find_relics(game.board).empty());
    }));
}

/// The simd engine, with results that depend on all that no law lets them depend on.
std::shared_ptr<harness::Subject> lawless_engine() {
    const auto spoil = [](const harness::GameBatch& batch, const harness::Results& results) {
        for (std::size_t i = 0; i < batch.games.size(); ++i) {
            const Game& game = batch.games[i];
            results.outcomes[i].scores[0] +=
                game.turn_limit + game.wall_size + game.board[0][0] + game.wall.back() + i;
        }
        for (harness::Trace& trace : results.traces)
            for (harness::Step& step : trace) step.board = {};
    };
    return spoilt(engine_named("simd"), spoil, "lawless");
}

TEST(Canary, EveryLawOfEnginesTriesOursAndNotOneThatNeverScores) {
    const auto idle = harness::make_engine({"idle"}, [](const auto&, const harness::Results& to) {
        std::ranges::fill(to.outcomes, Outcome());
    });
    for (const harness::Law& law : harness::laws()) {
        if (!std::holds_alternative<harness::Law::OfEngine>(law.holds)) continue;
        harness::LawCases cases;
        for (const Game& game : harness::Generator(1, "uniform").first(10))
            breach(law, game, {engine_named("batch"), idle}, os::chosen_instruction_set(), {},
                   &cases);
        EXPECT_EQ(cases["batch"].tried, 10) << law.name;
        EXPECT_EQ(cases["idle"].tried, 0) << law.name;
    }
}

TEST(Canary, EveryLawOfEnginesCatchesALawlessOneAndNamesIt) {
    const std::vector<Game> games = harness::Generator(1, "uniform").first(10);
    const harness::Subjects both{engine_named("simd"), lawless_engine()};
    for (const harness::Law& law : harness::laws()) {
        if (!std::holds_alternative<harness::Law::OfEngine>(law.holds)) continue;
        std::set<harness::Signature> breaches;
        for (const Game& game : games)
            if (const auto broken = breach(law, game, both, os::chosen_instruction_set()))
                breaches.insert(broken->signature);
        EXPECT_EQ(breaches, (std::set<harness::Signature>{{"lawless", "law", law.name}}));
    }
}

}  // namespace
}  // namespace ruins::props
