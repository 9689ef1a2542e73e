#include "props/support/arbitrary.hpp"

#include <gtest/gtest.h>

#include "fuzz/finding/minimise.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/load/external_engines.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/os/terminal.hpp"
#include "fuzz/report/finding_report.hpp"

namespace ruins::props {
namespace {

/// RapidCheck only draws them: shrinking is the minimiser's job.
rc::Gen<Game> games_of_all_profiles(bool playable) {
    const auto make = [playable](std::uint64_t seed) {
        const auto profiles = harness::profiles();
        const int profile = Random(seed).below(static_cast<int>(profiles.size()));
        return harness::Generator(seed, profiles[profile].name, playable)(1);
    };
    return rc::gen::map(
        rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>())),
        make);
}

std::string save_and_describe(const harness::Finding& finding) {
    os::FindingsDirectory directory("");
    const std::string file = directory.free_stem("counterexample", {".in"}) + ".in";
    os::write_new_file(file, finding.input);
    return fmt::format("{}{}\nSaved as {}. To replay it:\n  {}\n", report::headline(finding),
                       report::describe(finding), printable(file),
                       os::replay_command(directory.save_finding(to_json_text(finding))));
}

}  // namespace

const harness::Subjects& engines() {
    static const harness::Subjects all = harness::engines_for(os::chosen_instruction_set());
    return all;
}

std::shared_ptr<harness::Subject> engine_named(std::string_view name) {
    return harness::engine_named(engines(), name);
}

std::shared_ptr<harness::Subject> spoilt(const std::shared_ptr<harness::Subject>& engine,
                                         const harness::PlayFunction& spoil,
                                         const std::string& name) {
    const auto play = [=](const harness::GameBatch& batch, const harness::Results& results) {
        engine->play(batch, results, {});
        spoil(batch, results);
    };
    return harness::make_engine({name.empty() ? engine->id.name : name}, play, engine->traits);
}

rc::Gen<Game> legal_games() { return games_of_all_profiles(false); }

rc::Gen<Game> playable_games() { return games_of_all_profiles(true); }

void expect_no_finding(const harness::Test& test) {
    const std::string file = os::setting("RUINS_GAME");
    const rc::Gen<Game> games =
        file.empty() ? playable_games() : rc::gen::just(parse(os::read_file(file, 1 << 16)));
    std::optional<harness::Finding> finding;
    const auto result = rc::detail::checkTestable([&] {
        finding = test(to_text(*games), Wait::kFull);
        return !finding;
    });
    if (result.is<rc::detail::SuccessResult>()) return;
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    if (finding) finding->origin.seed = rc::detail::configuration().testParams.seed;
    ADD_FAILURE() << (finding ? save_and_describe(minimise_and_replay(*finding, test))
                              : message.str());
}

}  // namespace ruins::props
