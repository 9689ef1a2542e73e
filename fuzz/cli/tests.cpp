#include "fuzz/cli/tests.hpp"

#include "fuzz/base/errors.hpp"
#include "fuzz/check/sanitizers.hpp"
#include "fuzz/compare/comparison.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/laws/laws.hpp"
#include "fuzz/load/external_engines.hpp"
#include "fuzz/load/repository.hpp"
#include "fuzz/load/solution.hpp"

namespace ruins::cli {
namespace {

using harness::Conditions;

LoadedTest load_check(const Conditions& conditions, const Stop& stop) {
    if (conditions.files.empty() && conditions.arguments.empty())
        throw std::runtime_error("it names no solution");
    // A command that misses its script would seem to crash.
    for (const std::string& file : conditions.files) os::open_to_read(file);
    const auto directory = std::make_shared<os::WatchedDirectory>(stop);
    const os::BuildOptions options{conditions.limits.memory, conditions.flags, conditions.directory,
                                   conditions.interpreter};
    const harness::Submission solution =
        !conditions.arguments.empty()
            ? os::program_from_command(conditions.arguments, conditions.directory, stop)
            : os::build_program(conditions.files.front(), directory->path(), options, stop);
    if (solution.compile_error)
        throw std::runtime_error("it does not compile:\n" + *solution.compile_error);
    const harness::Test test = conditions.sanitized && solution.sanitized
                                   ? check::sanitized_test(solution, conditions, stop)
                                   : check::check_test(solution, conditions, stop);
    return {[test, directory](std::string_view input, Wait wait) { return test(input, wait); },
            solution.subject};
}

LoadedTest load_engine_test(const harness::Finding& finding, const Stop& stop) {
    const Conditions& conditions = finding.conditions;
    const auto& set = os::instruction_set_named(conditions.instruction_set);
    const harness::Subjects all =
        line_up(os::with_external_engines(harness::engines_for(set), engines_in(conditions), stop),
                "reference", conditions.plant);
    if (conditions.test == "compare") {
        auto subject = subject_of(conditions, all);
        if (conditions.sanitized)
            subject = subject_of(conditions, os::sanitized_builds_of({subject}, stop));
        const harness::Subjects pair{line_up(all, conditions.oracle).front(), subject};
        return {comparison_test(pair, set, locating(conditions.limits), finding.signature),
                subject};
    }
    const auto laws = harness::laws();
    const auto law = std::ranges::find(laws, conditions.law, &harness::Law::name);
    if (law == laws.end())
        throw std::runtime_error("there is no law called '" + conditions.law + "'");
    if (std::holds_alternative<harness::Law::OfGame>(law->holds)) return {law_test(*law, {}, set)};
    const auto subject = subject_of(conditions, all);
    const harness::Test of_law = law_test(*law, {subject}, set, locating(conditions.limits));
    if (!conditions.has_users_code()) return {of_law, subject};
    // An engine that gives no score, or always the same, keeps most laws.
    const harness::Test of_answers =
        harness::comparison_test({all.front(), subject}, set, locating(conditions.limits));
    const auto test = [=](std::string_view input, Wait wait) {
        const auto breach = of_law(input, wait);
        return breach ? breach : of_answers(input, wait);
    };
    return {test, subject};
}

}  // namespace

std::vector<os::EngineSource> engines_in(const Conditions& conditions) {
    std::vector<os::EngineSource> engines;
    engines.reserve(conditions.files.size() + 1);
    for (const std::string& file : conditions.files) engines.push_back({file});
    if (conditions.build.empty()) return engines;
    engines.push_back({conditions.directory, conditions.build});
    engines.back().path = os::repository_standing_for(conditions.directory);
    return engines;
}

LoadedTest load_test(const harness::Finding& finding, const Stop& stop) {
    const Conditions& conditions = finding.conditions;
    if (!conditions.program.empty()) return {own_program_test(conditions, stop)};
    const std::vector<Game> games = harness::games_of(finding.input);
    if (games.empty()) throw std::runtime_error("its input is not games in the contest's layout");
    if (conditions.test == "check" && !harness::is_legal(games.front()))
        throw std::runtime_error("its game is not legal, so a solution need not handle it");
    if (conditions.test == "check") return load_check(conditions, stop);
    if (conditions.test != "compare" && conditions.test != "law")
        throw std::runtime_error("there is no test called '" + conditions.test + "'");

    LoadedTest loaded = load_engine_test(finding, stop);
    // A game that it is never given could only pass.
    if (loaded.subject && !loaded.subject->traits.takes_illegal_games &&
        !harness::is_legal(games[std::min(finding.evidence.game, games.size() - 1)]))
        throw std::runtime_error("its game is not legal, and the engine takes only legal ones");
    return loaded;
}

}  // namespace ruins::cli
