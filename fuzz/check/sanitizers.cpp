#include "fuzz/check/sanitizers.hpp"

#include <fmt/format.h>

#include <map>

#include "fuzz/base/text.hpp"
#include "fuzz/check/output_forms.hpp"
#include "fuzz/check/program_runner.hpp"
#include "fuzz/games/generator.hpp"

namespace ruins::check {
namespace {

/// What a report that begins with `line` is about. Empty for any other line.
std::string subject_of(const std::string& line) {
    for (const std::string_view sign : {"runtime error: ", "Assertion '"})
        if (const std::size_t at = line.find(sign); at != std::string::npos) return line.substr(at);
    const std::size_t at = line.find("ERROR: AddressSanitizer: ");
    // An abort is reported only for the sake of the stack of a failed assertion.
    if (at == std::string::npos || line.find("ABRT") != std::string::npos) return "";
    return "AddressSanitizer: " + split(line.substr(at) + " ?")[2];
}

/// Every other generated game has a dead turn, where most such slips are made.
std::vector<Game> games_for(const CheckPlan& plan, const std::optional<Attempt>& failure) {
    constexpr std::uint64_t kPlannedGames = 40;
    std::vector<Game> games;
    if (failure) games.push_back(failure->game);
    for (std::uint64_t number = 0; number < kPlannedGames; ++number) {
        if (const auto game = planned_game(plan, number)) games.push_back(*game);
        if (plan.own_games.empty() && !plan.profile && number < kPlannedGames / 2)
            games.push_back(harness::Generator(plan.seed, "dead-turns")(number));
    }
    return games;
}

std::vector<Warning> run_pass(const Submission& submission, const CheckPlan& plan,
                              const std::optional<Attempt>& failure, const Stop& stop) {
    // A report takes a hundred times as long as a run.
    constexpr int kMostRunsWithReports = 8;
    constexpr std::size_t kMostWarnings = 5;
    ProgramRunner runner(submission.sanitized(), {5 * plan.limits.time, 8 * plan.limits.memory},
                         plan.jobs, stop);
    runner.allow(plan.search_time / 6);
    const std::vector<Game> games = games_for(plan, failure);
    std::map<int, std::string> by_line;
    int runs_with_reports = 0;
    std::size_t answers = 0;
    std::string complaint;
    const auto source = [&](std::uint64_t number) {
        return number < games.size() && !runner.time_is_up() ? std::optional(games[number])
                                                             : std::nullopt;
    };
    runner.attempt_many(source, [&](const Attempt& attempt) {
        const auto reports = sanitizer_reports(attempt.run.errors, submission.subject->id.name);
        for (const auto& [line, text] : reports)
            if (by_line.size() < kMostWarnings) by_line.emplace(line, text);
        runs_with_reports += static_cast<int>(!reports.empty());
        answers += static_cast<int>(attempt.answered());
        complaint = line_with(attempt.run.errors, {"Sanitizer", "ASan"}).value_or(complaint);
        return runs_with_reports < kMostRunsWithReports && !attempt.hit_limit();
    });
    std::vector<Warning> warnings;
    warnings.reserve(by_line.size());
    for (const auto& [line, text] : by_line) warnings.push_back({Warning::Kind::kSanitizer, text});
    if (warnings.empty() && !failure && 2 * answers < games.size())
        throw std::runtime_error(
            complaint.empty() ? fmt::format("it finished {} of {} games", answers, games.size())
                              : complaint);
    return warnings;
}

}  // namespace

std::vector<SanitizerReport> sanitizer_reports(std::string_view errors,
                                               const std::string& file_name) {
    std::vector<SanitizerReport> reports;
    std::string subject;
    // A slip inside the standard library has the user's line further down its stack.
    for (const std::string& line : split(errors, "\n")) {
        if (std::string next = subject_of(line); !next.empty()) subject = std::move(next);
        const std::vector<int> lines = numbers_after(file_name + ':', line);
        if (subject.empty() || lines.empty()) continue;
        reports.push_back({lines[0], fmt::format("{}:{}: {}", file_name, lines[0], subject)});
        subject.clear();
    }
    return reports;
}

std::vector<Warning> sanitizer_warnings(const Submission& submission, const CheckPlan& plan,
                                        const std::optional<Attempt>& failure, const Stop& stop) {
    try {
        return run_pass(submission, plan, failure, stop);
    } catch (const std::runtime_error& error) {
        if (stop.requested()) return {};
        return {{Warning::Kind::kNotSanitized, error.what()}};
    }
}

}  // namespace ruins::check
