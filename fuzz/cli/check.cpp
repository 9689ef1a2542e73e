#include <fmt/ranges.h>

#include "fuzz/cli/saving.hpp"
#include "fuzz/games/built_in.hpp"
#include "fuzz/games/legality.hpp"
#include "fuzz/load/game_files.hpp"
#include "fuzz/load/solution.hpp"
#include "fuzz/report/check_report.hpp"
#include "fuzz/report/json.hpp"

namespace ruins::cli {
namespace {

/// Accepted solutions differ from each other on illegal games, so those can accuse nobody.
std::vector<Game> legal_games_in(const Files& files) {
    constexpr std::size_t kMostGames = 100'000;
    std::vector<Game> games;
    harness::GameStream stream(os::game_files(files), os::open_games);
    for (Game game; stream.next(game); games.push_back(game)) {
        const auto broken = harness::broken_promises(game, harness::outcome_of(game));
        if (!broken.empty())
            throw InputError(
                fmt::format("{}: this game is not legal: {}. A solution need not handle it.",
                            stream.place(0), fmt::join(broken, "; ")));
        if (games.size() == kMostGames)
            throw InputError(fmt::format("{}: check takes at most {} games. Split the file.",
                                         stream.place(0), with_commas(kMostGames)));
    }
    return games;
}

check::CheckPlan plan_for(const Check& options, const std::vector<Game>& kept) {
    const Search& search = options.search;
    // A wrong name is refused now, and not after the compiler has run.
    if (options.profile) harness::Generator(search.seed, *options.profile).first(0);
    return {.seed = search.seed,
            .games = search.games,
            .time = search.time,
            .profile = options.profile,
            .kept_games = harness::made_legal(kept),
            .own_games = legal_games_in(options.inputs),
            .limits = options.limits,
            .jobs = search.jobs,
            .sanitize = options.sanitize};
}

os::BuildOptions build_options_for(const Check& options) {
    const auto has = [&](std::string_view tool) {
        return std::ranges::count(options.solutions, tool, os::compiler_for) > 0;
    };
    if (!options.flags.empty() && !has("gcc") && !has("g++"))
        throw std::invalid_argument("--flags is for C and C++ files, and none is given.");
    if (!options.interpreter.empty() && !has("python3"))
        throw std::invalid_argument("--interpreter is for Python files, and none is given.");
    return {options.limits.memory, options.flags,
            options.flags.empty() ? "" : os::fs::current_path(), options.interpreter};
}

check::CheckPlan with_progress(check::CheckPlan plan, const Check& options,
                               const std::string& solution) {
    plan.on_progress = [&](std::uint64_t games) {
        os::show_progress(options.say("{} games passed", "게임 {}개 통과", with_commas(games)));
    };
    plan.on_failure = [&](std::uint64_t number, check::Verdict verdict) {
        os::note(options.say("{}: game {} failed ({}). Looking for the cause...",
                             "{}: {}번째 게임에서 실패했습니다({}). 원인을 찾는 중...", solution,
                             number, name_of(verdict)));
    };
    return plan;
}

harness::Conditions conditions_of(const Check& options, const harness::Subject& subject) {
    harness::Conditions conditions = conditions_for(subject, {}, options.limits);
    conditions.test = "check";
    conditions.arguments = options.command;
    conditions.flags = options.flags;
    conditions.interpreter = os::find_program(options.interpreter).value_or("");
    if (!options.command.empty() || !options.flags.empty())
        conditions.directory = os::fs::current_path();
    std::error_code no_path;
    for (const std::string& word : options.command)
        if (word != os::kInputFile && os::fs::is_regular_file(word, no_path))
            conditions.files.push_back(os::fs::absolute(word));
    return conditions;
}

check::CheckResult check_and_report(const Check& options, const check::CheckPlan& plan,
                                    const std::string& solution, const check::Submission& program,
                                    FindingSaver& saver, const Stop& stop) {
    if (options.sanitize == true && !program.sanitized && !program.compile_error)
        os::note("ruins: note: --sanitize applies only to C and C++ source files.");
    check::CheckResult result = check::check(program, with_progress(plan, options, solution), stop);
    report::Page page = report::check_page(solution, result, plan, options.say);
    const bool passed = result.verdict == check::Verdict::kAgrees;
    if (!options.search.json) os::print(report::to_terminal(page, passed, os::output_has_colour()));

    const std::string next = report::next_step(result, plan, options.say);
    page.paragraphs.push_back(next);
    report::Saved saved;
    if (result.counterexample) {
        harness::Finding finding = result.finding(conditions_of(options, *program.subject));
        finding.origin = {.seed = plan.seed,
                          .game = result.games - 1,
                          .stored = result.games <= plan.kept_games.size()};
        saved = saver.save(finding, page, options.say);
    }
    os::print(options.search.json
                  ? report::to_json(solution, result, plan.seed, saved)
                  : fmt::format("{}\n  {}\n", where_saved(saved, options.say), next));
    saver.throw_if_unsaved();
    return result;
}

}  // namespace

ExitStatus run(const Check& options, Stop& stop) {
    if (options.solutions.empty() == options.command.empty())
        throw std::invalid_argument(
            "give solution files, or else a command after `--`. See --help.");
    const os::BuildOptions build = build_options_for(options);
    for (const std::string& file : options.solutions) os::require_buildable(file, build);
    FindingSaver saver(options.search);
    const check::CheckPlan plan = plan_for(options, all_in(saver.kept_files()));
    os::stop_on_signals(stop);
    const auto print_text = [&](const std::string& text) {
        if (!options.search.json) os::print(text);
    };
    print_text(fmt::format("seed {}\n", options.search.seed));

    std::vector<report::SummaryRow> rows;
    const auto check = [&](const std::string& solution, const check::Submission& program) {
        print_text("\n");
        rows.push_back({solution, check_and_report(options, plan, solution, program, saver, stop)});
    };
    if (!options.command.empty())
        check(fmt::format("{}", fmt::join(options.command, " ")),
              os::program_from_command(options.command, os::fs::current_path(), stop));
    bool skipped_some = false;
    for (const std::string& file : options.solutions) {
        try {
            const os::WatchedDirectory directory(stop);
            const check::Submission program =
                os::build_program(file, directory.path(), build, stop);
            if (stop.requested()) break;
            check(file, program);
        } catch (const std::runtime_error& trouble) {
            // What keeps one solution from being judged may not touch the next.
            os::note(fmt::format("ruins: {}: {}", file, trouble.what()));
            skipped_some = true;
        }
    }
    if (rows.size() > 1) print_text('\n' + report::summary_table(rows, options.say));
    const auto count = [&](check::Verdict verdict) {
        return std::ranges::count(rows, verdict, [](auto& row) { return row.result.verdict; });
    };
    if (skipped_some || count(check::Verdict::kIncomplete) > 0) return kCouldNotDoTheJob;
    return count(check::Verdict::kAgrees) == std::ssize(rows) ? kNothingWrong : kFoundSomething;
}

}  // namespace ruins::cli
