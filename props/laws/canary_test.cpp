// The tester is tested: each catalogue entry must be caught within the budgets that CI uses.
#include <gtest/gtest.h>

#include "fuzz/compare/agreement.hpp"
#include "props/support/arbitrary.hpp"

namespace ruins::props {
namespace {

/// Whether RapidCheck's games show the last of `engines` to disagree. Any other failure is no
/// catch.
bool properties_catch_last(const harness::Engines& engines) {
    rc::detail::TestParams parameters = rc::detail::configuration().testParams;
    parameters.disableShrinking = true;
    harness::Comparison comparison(engines);
    std::optional<harness::Disagreement> found;
    rc::detail::checkTestable(
        [&] {
            found = comparison.run(*playable_games());
            return !found;
        },
        rc::detail::TestMetadata(), parameters);
    return found && found->engine == engines.size() - 1;
}

TEST(Canary, ThePropertiesCatchEveryEntry) {
    for (const reference::Mistake& mistake : reference::catalogue())
        EXPECT_TRUE(properties_catch_last({harness::reference_engine(), harness::planted(mistake)}))
            << mistake.name;
}

TEST(Canary, AnExceptionOrAnotherEnginesFailureIsNoCatch) {
    const harness::Engine right = engine_named("scalar");
    const harness::Engine wrong = harness::planted(reference::catalogue().front());
    const harness::Engine throwing{
        "throwing", "", [](const auto&, const auto&) { throw std::runtime_error("out of order"); }};
    EXPECT_FALSE(properties_catch_last({right, throwing}));
    EXPECT_FALSE(properties_catch_last({right, wrong, right}));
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
                        .first_finding();
        ASSERT_TRUE(finding) << mistake.name;
        EXPECT_EQ(engines[finding->disagreement.engine].name, mistake.name);
        EXPECT_TRUE(harness::is_legal(finding->games.front())) << mistake.name;
        EXPECT_TRUE(harness::Comparison(engines).run(finding->games)) << mistake.name;
    }
}

TEST(Canary, AShrunkFindingStillShowsWhatTheMistakePrints) {
    const auto engines = harness::line_up(props::engines(), "scalar", "tie-row-first");
    const auto finding =
        harness::run_agreement({engines, generated_feed(harness::Generator(1), 50)})
            .first_finding();
    ASSERT_TRUE(finding);
    EXPECT_FALSE(finding->disagreement.exhausts_wall());
}

}  // namespace
}  // namespace ruins::props
