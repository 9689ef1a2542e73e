#include "fuzz/check/verdict.hpp"

#include "fuzz/check/output_text.hpp"

namespace ruins::check {
namespace {

Verdict by_ending(const Run& run, const Outcome& answer) {
    using Cause = Exit::Cause;
    switch (run.exit.cause) {
        case Cause::kInterrupt: return Verdict::kAgrees;
        case Cause::kTime: return Verdict::kTimeout;
        case Cause::kMemory: return Verdict::kMemoryLimit;
        case Cause::kOutput: return Verdict::kOutputLimit;
        default: break;
    }
    if (!run.exit.succeeded())
        return line_with(run.errors, {"std::bad_alloc", "MemoryError"}) ? Verdict::kMemoryLimit
                                                                        : Verdict::kCrash;
    if (without_trailing_space(run.output) == line_of(answer)) return Verdict::kAgrees;
    return split(run.output) == words_of(answer) ? Verdict::kWrongFormat : Verdict::kWrongAnswer;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
    constexpr std::array kNames{"agrees",       "wrong-answer",    "wrong-format", "crash",
                                "timeout",      "memory-limit",    "output-limit", "compile-error",
                                "missing-file", "nondeterministic"};
    return kNames[static_cast<int>(verdict)];
}

std::optional<std::string> missing_file_complaint(std::string_view errors) {
    return line_with(errors, {"FileNotFoundError", "FileNotFoundException", "NoSuchFileException",
                              "No such file or directory", "ENOENT"});
}

Verdict judge_run(const Run& run, const Outcome& answer) {
    const Verdict verdict = by_ending(run, answer);
    // Many solutions look for a file of their author's, and do well without it.
    if (verdict == Verdict::kAgrees || verdict == Verdict::kWrongFormat || run.exit.read_input)
        return verdict;
    return !run.other_file.empty() || missing_file_complaint(run.errors) ? Verdict::kMissingFile
                                                                         : verdict;
}

}  // namespace ruins::check
