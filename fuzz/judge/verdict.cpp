#include "fuzz/judge/verdict.hpp"

#include "fuzz/judge/output_text.hpp"

namespace ruins::judge {
namespace {

std::optional<std::string> line_with(std::string_view text,
                                     std::initializer_list<std::string_view> signs) {
    for (const std::string& line : split(text, "\n"))
        for (const std::string_view sign : signs)
            if (line.find(sign) != std::string::npos) return line;
    return std::nullopt;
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
    using Cause = Exit::Cause;
    switch (run.exit.cause) {
        case Cause::kInterrupt: return Verdict::kAgrees;
        case Cause::kTime: return Verdict::kTimeout;
        case Cause::kMemory: return Verdict::kMemoryLimit;
        case Cause::kOutput: return Verdict::kOutputLimit;
        default: break;
    }
    if (!run.exit.succeeded()) {
        if (line_with(run.errors, {"std::bad_alloc", "MemoryError"})) return Verdict::kMemoryLimit;
        return missing_file_complaint(run.errors) ? Verdict::kMissingFile : Verdict::kCrash;
    }
    if (without_trailing_space(run.output) == line_of(answer)) return Verdict::kAgrees;
    if (split(run.output) == words_of(answer)) return Verdict::kWrongFormat;
    const bool lacks_input = !run.exit.read_input && missing_file_complaint(run.errors);
    return lacks_input ? Verdict::kMissingFile : Verdict::kWrongAnswer;
}

}  // namespace ruins::judge
