#include <fmt/ranges.h>

#include "fuzz/cli/commands.hpp"
#include "fuzz/linux/program.hpp"
#include "fuzz/linux/terminal.hpp"
#include "fuzz/report/check_report.hpp"
#include "fuzz/report/json.hpp"

namespace ruins::cli {
namespace {

using report::say;

judge::CheckPlan plan_for(const Check& options, const std::string& solution) {
    const Search& search = options.search;
    judge::CheckPlan plan{
        .seed = search.seed, .limits = {options.timeout, options.memory()}, .jobs = search.jobs};
    if (search.games)
        plan.games = *search.games;
    else
        plan.time = search.time.value_or(std::chrono::seconds(10));
    plan.on_progress = [&](std::uint64_t games) {
        os::show_progress(
            say(options.language, "{} games passed", "게임 {}개 통과", with_commas(games)));
    };
    plan.on_failure = [&](std::uint64_t number, judge::Verdict verdict) {
        os::note(say(options.language, "{}: game {} failed ({}). Looking for the cause...",
                     "{}: {}번째 게임에서 실패했습니다({}). 원인을 찾는 중...", solution, number,
                     name_of(verdict)));
    };
    return plan;
}

report::Saved save(os::FindingsDirectory& findings, const judge::Attempt& attempt,
                   const report::Page& page, report::Language language) {
    const std::string stem = findings.free_stem("counterexample", {".in", ".ans", ".html"});
    os::write_new_file(stem + ".in", to_text(attempt.game));
    os::write_new_file(stem + ".ans", to_text(attempt.answer));
    os::write_new_file(stem + ".html", report::to_html(page, language));
    return {.file = stem + ".in", .page = stem + ".html"};
}

judge::CheckResult check_and_report(const Check& options, const std::string& solution,
                                    const judge::Submission& program,
                                    os::FindingsDirectory& findings, const Stop& stop) {
    if (options.sanitize && !program.sanitized && !program.compile_error)
        os::note("ruins: note: --sanitize applies only to C and C++ source files.");
    const judge::CheckPlan plan = plan_for(options, solution);
    judge::CheckResult result = judge::check(program, plan, stop);
    report::Page page = report::check_page(solution, result, plan, options.language);
    const bool passed = result.verdict == judge::Verdict::kAgrees;
    if (passed && result.interrupted)
        page.title = printable(solution) + say(options.language, ": interrupted", ": 중단됨");
    if (!options.search.json) os::print(report::to_terminal(page, passed, os::output_has_colour()));

    report::Saved saved;
    if (!page.plays.empty()) saved = save(findings, *result.counterexample, page, options.language);
    if (options.search.json)
        os::print(report::to_json(solution, result, plan.seed, saved));
    else if (!saved.file.empty())
        os::print(say(options.language, "\n  Saved: {}\n  Step through it: {}\n",
                      "\n  반례 파일: {}\n  단계별로 보기: {}\n", printable(saved.file),
                      printable(saved.page)));
    return result;
}

}  // namespace

ExitStatus run(const Check& options, const Context& context) {
    if (options.solutions.empty() == options.command.empty())
        throw std::invalid_argument(
            "give solution files, or else a command after `--`. See --help.");
    std::ranges::for_each(options.solutions, os::require_buildable);
    os::FindingsDirectory findings(options.search.out);
    os::stop_on_signals(context.stop);
    const os::BuildOptions build{options.memory(), options.sanitize, options.search.jobs,
                                 context.stop};
    const auto print_text = [&](const std::string& text) {
        if (!options.search.json) os::print(text);
    };
    print_text(fmt::format("seed {}\n", options.search.seed));

    std::vector<report::SummaryRow> rows;
    const auto check = [&](const std::string& solution, const judge::Submission& program) {
        print_text("\n");
        rows.push_back(
            {solution, check_and_report(options, solution, program, findings, context.stop)});
    };
    if (!options.command.empty())
        check(fmt::format("{}", fmt::join(options.command, " ")),
              os::program_from_command(options.command, build));
    for (const std::string& file : options.solutions) {
        const os::TemporaryDirectory directory;
        const judge::Submission program = os::build_program(file, directory.path(), build);
        if (context.stop.requested()) break;
        check(file, program);
    }
    if (rows.size() > 1) print_text('\n' + report::summary_table(rows, options.language));
    const auto passed = [](const auto& row) {
        return row.result.verdict == judge::Verdict::kAgrees;
    };
    return std::ranges::all_of(rows, passed) ? kNothingWrong : kFoundSomething;
}

}  // namespace ruins::cli
