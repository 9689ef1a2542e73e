#include "fuzz/check/verdict.hpp"

#include "fuzz/base/text.hpp"
#include "fuzz/check/output_forms.hpp"
#include "fuzz/subject/complaints.hpp"

namespace ruins::check {
namespace {

Verdict by_ending(const Played& run, const Outcome& answer) {
    using enum harness::Fault::Kind;
    if (std::ranges::any_of(run.reports, &harness::SanitizerReport::is_stray_access))
        return Verdict::kMemoryError;
    if (run.fault) {
        const auto kind = run.fault->kind;
        if (kind == kTimeout) return Verdict::kTimeout;
        if (kind == kOutput) return Verdict::kOutputLimit;
        const bool was_refused =
            line_with(run.errors, {"std::bad_alloc", "MemoryError"}).has_value();
        return kind == kMemory || was_refused ? Verdict::kMemoryLimit : Verdict::kCrash;
    }
    if (run.answered == 0) return Verdict::kAgrees;
    if (without_trailing_space(run.output) == line_of(answer)) return Verdict::kAgrees;
    return split(run.output) == words_of(answer) ? Verdict::kWrongFormat : Verdict::kWrongAnswer;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
    constexpr std::array kNames{"agrees",       "wrong-answer",     "wrong-format", "crash",
                                "timeout",      "memory-limit",     "output-limit", "compile-error",
                                "missing-file", "nondeterministic", "memory-error", "incomplete"};
    return kNames[static_cast<int>(verdict)];
}

const harness::SanitizerReport* Attempt::stray_access() const {
    const auto found =
        std::ranges::find_if(run.reports, &harness::SanitizerReport::is_stray_access);
    return found == run.reports.end() ? nullptr : &*found;
}

std::optional<int> Attempt::line() const {
    return stray_access() != nullptr && stray_access()->line > 0 ? stray_access()->line
                                                                 : run.line();
}

Verdict judge_run(const Played& run, const Outcome& answer) {
    const Verdict verdict = by_ending(run, answer);
    // Many solutions look for a file of their author's, and do well without it.
    if (verdict == Verdict::kAgrees || verdict == Verdict::kWrongFormat || run.read_input)
        return verdict;
    return !run.other_file.empty() || missing_file_complaint(run.errors) ? Verdict::kMissingFile
                                                                         : verdict;
}

std::optional<int> first_wrong_turn(const Attempt& attempt) {
    const Printed printed(attempt.run.output);
    const Words expected = words_of(attempt.answer);
    if (attempt.verdict != Verdict::kWrongAnswer ||
        has_other_text(printed, attempt.game.turn_limit))
        return std::nullopt;
    return 1 + (std::ranges::mismatch(expected, printed.words).in1 - expected.begin());
}

std::optional<harness::Finding> finding_of(const Attempt& attempt) {
    if (!attempt.failed()) return std::nullopt;
    const Played& run = attempt.run;
    std::string fault = run.fault ? run.fault->what : "";
    if (attempt.stray_access())
        fault = "is stopped by a sanitizer: " + attempt.stray_access()->what;
    return harness::Finding{{"", std::string(name_of(attempt.verdict))},
                            {.test = "check"},
                            to_text(attempt.game),
                            {.expected = {line_of(attempt.answer)},
                             .got = {abridged(without_trailing_space(run.output))},
                             .turn = first_wrong_turn(attempt).value_or(0),
                             .fault = fault,
                             .errors = abridged(run.errors),
                             .line = attempt.line().value_or(0),
                             .hit_limit = run.hit_limit()}};
}

}  // namespace ruins::check
