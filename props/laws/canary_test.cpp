// The tester is tested: each catalogue entry must be caught within the budgets that CI uses.
#include <gtest/gtest.h>

#include "fuzz/compare/agreement.hpp"
#include "props/support/arbitrary.hpp"

namespace ruins::props {
namespace {

TEST(Canary, ThePropertiesCatchEveryEntry) {
    rc::detail::TestParams parameters = rc::detail::configuration().testParams;
    parameters.disableShrinking = true;
    for (const reference::Mistake& mistake : reference::catalogue()) {
        const auto law = engines_agree(mistake.name);
        const auto result = rc::detail::checkTestable([&] { law(*playable_games()); },
                                                      rc::detail::TestMetadata(), parameters);
        EXPECT_TRUE(result.is<rc::detail::FailureResult>()) << mistake.name;
    }
}

TEST(Canary, AgreeCatchesAndShrinksEveryEntry) {
    for (const reference::Mistake& mistake : reference::catalogue()) {
        const auto engines = harness::line_up(props::engines(), "scalar", mistake.name);
        // Most entries fall within a few games, and a short run spares the slow player the rest.
        std::optional<harness::Finding> finding;
        for (const std::uint64_t games : {std::uint64_t{50}, harness::kDefaultGames})
            if (!finding)
                finding =
                    harness::run_agreement({engines, generated_feed(harness::Generator(1), games)})
                        .finding;
        ASSERT_TRUE(finding) << mistake.name;
        EXPECT_EQ(engines[finding->disagreement.engine].name, mistake.name);
        EXPECT_TRUE(harness::is_legal(finding->games.front())) << mistake.name;
        EXPECT_TRUE(harness::Comparison(engines).run(finding->games)) << mistake.name;
    }
}

TEST(Canary, AShrunkFindingStillShowsWhatTheMistakePrints) {
    const auto engines = harness::line_up(props::engines(), "scalar", "tie-row-first");
    const auto finding =
        harness::run_agreement({engines, generated_feed(harness::Generator(1), 50)}).finding;
    ASSERT_TRUE(finding);
    EXPECT_FALSE(finding->disagreement.exhausts_wall());
}

}  // namespace
}  // namespace ruins::props
