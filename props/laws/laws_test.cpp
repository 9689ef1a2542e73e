// Brings RapidCheck's games to the list of laws, with one test for each law.
#include "fuzz/laws/laws.hpp"

#include <gtest/gtest.h>

#include <set>

#include "fuzz/base/text.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/load/external_engines.hpp"
#include "props/support/arbitrary.hpp"
#include "reference/dfs_board.hpp"

namespace ruins::props {
namespace {

constexpr const char* kNotAboutEngines = "This law is about ruins itself, and tries no engine.";

bool is_for_users_engines() { return !os::engine_files_in_environment().empty(); }

class LawTest : public testing::Test {
  public:
    explicit LawTest(const harness::Law& law) : law_(law) {}

    void TestBody() override {
        harness::Subjects subjects = engines();
        if (is_for_users_engines())
            std::erase_if(subjects, [](const auto& one) { return one->id.file.empty(); });
        if (is_for_users_engines() && std::holds_alternative<harness::Law::OfGame>(law_.holds))
            GTEST_SKIP() << kNotAboutEngines;
        harness::LawCases cases;
        expect_no_finding(law_test(law_, subjects, os::chosen_instruction_set(), {}, &cases));
        std::string untried;
        for (const auto& [name, own] : cases) {
            std::cout << printable(name) << ": " << own.tried << " cases\n";
            if (own.tried > 0 || engine_named(name)->traits.is_naive) continue;
            const auto commonest = std::ranges::max_element(
                own.left_out, {}, [](const auto& reason) { return reason.second; });
            if (commonest != own.left_out.end())
                untried +=
                    fmt::format("No case tried {}, as {}.\n", printable(name), commonest->first);
        }
        if (!untried.empty() && !HasFailure()) GTEST_SKIP() << untried;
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
    if (is_for_users_engines()) GTEST_SKIP() << kNotAboutEngines;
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
