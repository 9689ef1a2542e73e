#include "props/support/arbitrary.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "fuzz/games/generator.hpp"
#include "fuzz/games/shrinker.hpp"
#include "fuzz/load/external_engines.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/os/files.hpp"
#include "fuzz/os/terminal.hpp"
#include "fuzz/report/agree_report.hpp"

namespace ruins::props {
namespace {

using os::setting;

rc::Gen<Game> games_of_all_profiles(bool playable) {
    const auto make = [playable](std::uint64_t seed) {
        const auto profiles = harness::profiles();
        const int profile = Random(seed).below(static_cast<int>(profiles.size()));
        return harness::Generator(seed, profiles[profile].name, playable)(1);
    };
    const auto seeds =
        rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
    return rc::gen::shrink(rc::gen::map(seeds, make), [](const Game& game) {
        return rc::seq::fromContainer(harness::smaller_games(game));
    });
}

std::string save_and_say_how_to_replay(const Game& game, std::uint64_t seed) {
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    const std::string file = os::FindingsDirectory("").free_stem("counterexample", {".in"}) + ".in";
    os::write_new_file(file, to_text(game));
    std::string settings;
    for (const char* const variable : {"RUINS_PLANT", "RUINS_WITH"})
        if (!setting(variable).empty())
            settings += fmt::format("{}={} ", variable, shell_word(setting(variable)));
    return fmt::format(
        "Saved as {}. To replay it:\n{}RUINS_GAME={} RC_PARAMS=seed={} {} --gtest_filter={}.{}\n",
        printable(file), settings, shell_word(file), seed, shell_word(os::own_program()),
        test.test_suite_name(), test.name());
}

using Law = std::function<void(const Game&)>;

/// The game to show in place of a failing one, and what it lacks.
using Clarify = std::function<std::pair<Game, std::string>(const Game&)>;

rc::detail::TestResult check_one(const Game& game, const Law& law) {
    rc::detail::TestParams once = rc::detail::configuration().testParams;
    once.maxSuccess = 1;
    return rc::detail::checkTestable([&] { law(*rc::gen::just(game)); }, rc::detail::TestMetadata(),
                                     once);
}

void check(const rc::Gen<Game>& games, const Law& law, const Clarify& clarify) {
    const std::string file = setting("RUINS_GAME");
    const rc::Gen<Game> source =
        file.empty() ? games : rc::gen::just(parse(os::read_file(file, 1 << 16)));
    // RapidCheck keeps a shrink only if it fails, so the last game to fail is the smallest.
    std::optional<Game> last_failure;
    auto result = rc::detail::checkTestable([&] {
        const Game game = *source;
        try {
            law(game);
        } catch (...) {
            last_failure = game;
            throw;
        }
    });
    if (result.is<rc::detail::SuccessResult>()) return;
    std::pair shown(last_failure.value_or(Game()), std::string());
    if (last_failure && file.empty()) {
        shown = clarify(*last_failure);
        if (to_text(shown.first) != to_text(*last_failure)) result = check_one(shown.first, law);
    }
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    ADD_FAILURE() << message.str() << '\n'
                  << shown.second
                  << save_and_say_how_to_replay(shown.first,
                                                rc::detail::configuration().testParams.seed);
}

}  // namespace

const harness::Engines& engines() {
    static const Stop stop;
    static const harness::Engines all = [] {
        harness::Engines list = harness::engines_for(os::chosen_instruction_set());
        os::add_externals(list, os::externals_in_environment(), stop);
        return list;
    }();
    return all;
}

const harness::Engine& engine_named(std::string_view name) {
    return harness::engine_named(engines(), name);
}

rc::Gen<Game> legal_games() { return games_of_all_profiles(false); }

rc::Gen<Game> playable_games() { return games_of_all_profiles(true); }

rc::Gen<int> between(int lowest, int highest) {
    return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
}

void for_all(const rc::Gen<Game>& games, const Law& law) {
    const auto fails = [&](const Game& game) {
        return check_one(game, law).is<rc::detail::FailureResult>();
    };
    check(games, law, [&](const Game& game) {
        const auto legal = harness::is_legal(game) ? game : harness::legal_stand_in(game, fails);
        return std::pair(legal ? harness::shrink(*legal, fails) : game,
                         report::caveat(legal.has_value()));
    });
}

void expect_agreement(const rc::Gen<Game>& games, const harness::Engines& line_up) {
    const harness::InstructionSet& set = os::chosen_instruction_set();
    harness::Comparison comparison(line_up, set);
    bool is_shrinking = false;
    const auto law = [&](const Game& game) {
        const auto found = comparison.run_afresh({&game, 1}, is_shrinking);
        is_shrinking |= found.has_value();
        if (found) RC_FAIL(report::describe(*found, line_up));
    };
    check(games, law, [&](const Game& game) {
        const auto found = comparison.run_afresh({&game, 1}, false);
        const auto best = found ? clearest_example(game, *found, line_up, set) : std::nullopt;
        if (!best) return std::pair(game, std::string());
        return std::pair(best->game, report::caveat(harness::is_legal(best->game),
                                                    best->disagreement.fault ||
                                                        best->disagreement.changes_output()));
    });
}

}  // namespace ruins::props
