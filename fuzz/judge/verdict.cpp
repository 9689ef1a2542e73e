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

std::vector<SanitizerReport> sanitizer_reports(std::string_view errors,
                                               const std::string& file_name) {
    std::vector<SanitizerReport> reports;
    for (std::string& line : split(errors, "\n")) {
        if (!line_with(line, {": runtime error: ", "SUMMARY: AddressSanitizer"})) continue;
        const std::size_t copy = line.find("/solution.c");
        const std::size_t colon = line.find(':', copy);
        if (colon == std::string::npos) {
            reports.push_back({line.substr(0, line.find("0x")), line});
            continue;
        }
        const std::string line_number =
            line.substr(colon + 1, line.find_first_of(": ", colon + 1) - colon - 1);
        const std::size_t path = line.rfind(' ', copy) + 1;
        reports.push_back({line_number, line.replace(path, colon - path, file_name)});
    }
    return reports;
}

Verdict judge_run(const system::Run& run, const Outcome& answer) {
    using Cause = system::Exit::Cause;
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
