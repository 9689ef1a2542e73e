// The tester is tested: each catalogue entry must be caught within the budgets that CI uses.
#include <gtest/gtest.h>

#include "fuzz/compare/agreement.hpp"
#include "props/support/arbitrary.hpp"

namespace ruins::props {
namespace {

/// Whether RapidCheck's games show the last of `engines` to disagree. Any other failure is no
/// catch.
bool properties_catch_last(const harness::Subjects& engines) {
    rc::detail::TestParams parameters = rc::detail::configuration().testParams;
    parameters.disableShrinking = true;
    harness::Comparison comparison(engines);
    std::optional<harness::Finding> found;
    rc::detail::checkTestable(
        [&] {
            found = comparison.test(std::array{*playable_games()});
            return !found;
        },
        rc::detail::TestMetadata(), parameters);
    return found && found->signature.subject == engines.back()->id.name;
}

TEST(Canary, ThePropertiesCatchEveryEntry) {
    for (const reference::Mistake& mistake : reference::catalogue())
        EXPECT_TRUE(properties_catch_last({harness::reference_engine(), harness::planted(mistake)}))
            << mistake.name;
}

TEST(Canary, AnExceptionOrAnotherEnginesFailureIsNoCatch) {
    const auto right = engine_named("scalar");
    const auto wrong = harness::planted(reference::catalogue().front());
    const auto throwing = harness::make_engine(
        {"throwing"}, [](const auto&, const auto&) { throw std::runtime_error("out of order"); });
    EXPECT_FALSE(properties_catch_last({right, throwing}));
    EXPECT_FALSE(properties_catch_last({right, wrong, right}));
}

TEST(Canary, AgreeCatchesAndShrinksEveryEntry) {
    for (const reference::Mistake& mistake : reference::catalogue()) {
        const auto engines = harness::line_up(props::engines(), "scalar", mistake.name);
        // Most entries fall within a few games, and a short run spares the slow player the rest.
        std::vector<harness::Finding> findings;
        for (const std::uint64_t games : {std::uint64_t{50}, harness::kDefaultGames})
            if (findings.empty())
                findings = harness::run_agreement(
                               {engines, generated_feed(harness::Generator(1), {games})})
                               .findings;
        ASSERT_FALSE(findings.empty()) << mistake.name;
        const Game game = parse(findings[0].input);
        EXPECT_EQ(findings[0].signature.subject, mistake.name);
        EXPECT_TRUE(harness::is_legal(game)) << mistake.name;
        EXPECT_TRUE(harness::Comparison(engines).test({&game, 1})) << mistake.name;
    }
}

TEST(Canary, AShrunkFindingStillShowsWhatTheMistakePrints) {
    const auto engines = harness::line_up(props::engines(), "scalar", "tie-row-first");
    const auto agreement =
        harness::run_agreement({engines, generated_feed(harness::Generator(1), {50})});
    EXPECT_FALSE(agreement.findings.at(0).evidence.ran_off_wall);
}

}  // namespace
}  // namespace ruins::props
