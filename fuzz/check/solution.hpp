// All that the judge knows of somebody's program. Processes and compilers stand behind this.
#pragma once

#include <algorithm>
#include <charconv>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/base/stop.hpp"

namespace ruins::check {

struct Limits {
    Seconds time;                    ///< Wall time, less what it spent waiting for a core.
    std::uint64_t memory;            ///< Resident bytes, of all its processes together.
    std::uint64_t output = 1 << 20;  ///< On standard output. Standard error may take 32 times more.
    /// Asks for Run::lines. Such a run overlaps no other, and its output may hold more than its
    /// own.
    bool locate = false;
    bool may_share = false;  ///< Whether Run::resident may be true.
};

struct Exit {
    enum class Cause { kReturned, kSignal, kTime, kMemory, kOutput, kInterrupt, kNotStarted };

    Cause cause = Cause::kReturned;
    int code = 0;  ///< The exit status, the signal, or errno if it did not start.
    Seconds time{};
    bool read_input = false;    ///< Whether it took anything from standard input or input.txt.
    bool read_by_name = false;  ///< Whether it did so from input.txt alone.

    bool succeeded() const { return cause == Cause::kReturned && code == 0; }
};

struct Run {
    Exit exit;
    std::string output;
    std::string errors;          ///< Its start and its end, if it is long.
    std::string written_file{};  ///< If it printed nothing, a file that it wrote instead.
    std::string other_file{};    ///< One besides its input that it was seen to open for reading.
    std::string signal{};        ///< The name of the one that killed it.
    /// Of the user's file: where it crashed or was going round, then the calls that led there.
    std::vector<int> lines{};
    /// Whether it was one of many in a process that is kept running, which only stands in for a
    /// process of its own. Such a run has no `errors`.
    bool resident = false;

    std::optional<int> line() const {
        return lines.empty() ? std::nullopt : std::optional(lines.front());
    }
};

/// The first line of a run's `text` that holds any of `signs`.
inline std::optional<std::string> line_with(std::string_view text,
                                            std::initializer_list<std::string_view> signs) {
    std::size_t first = std::string::npos;
    for (const std::string_view sign : signs) first = std::min(first, text.find(sign));
    if (first == std::string::npos) return std::nullopt;
    const std::size_t start = text.rfind('\n', first) + 1;
    return std::string(text.substr(start, text.find('\n', first) - start));
}

/// The number after each `mark` in `text`, such as the line after a file's name.
inline std::vector<int> numbers_after(std::string_view mark, std::string_view text) {
    std::vector<int> numbers;
    for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos;) {
        at += mark.size();
        int number = 0;
        std::from_chars(text.data() + at, text.data() + text.size(), number);
        if (number > 0) numbers.push_back(number);
    }
    return numbers;
}

class Solution {
  public:
    virtual ~Solution() = default;

    /// Runs it from its start. Calls for different jobs, numbered from 0, may overlap. Throws if
    /// the fault is the machine's.
    virtual Run run(int job, std::string_view input, const Limits& limits) = 0;
};

/// What may fail on the contest's judge though it passes here. It changes no verdict.
struct Warning {
    enum class Kind {
        kSanitizer,     ///< The subject is its report.
        kNotSanitized,  ///< The subject is the cause.
        kJavaPackage,
        kJavaClass,
        kSecondFile,  ///< The subject is a module or class from outside the file.
        kMicrosoftName,
        kReadsInputFile,
        kStalled,  ///< The subject is the number of runs.
    };

    Kind kind;
    std::string subject{};
};

/// A solution, and what was learnt in building it.
struct Submission {
    std::unique_ptr<Solution> solution{};
    /// What the compiler said, if it refused. Then there is nothing to run.
    std::optional<std::string> compile_error{};
    /// For C and C++, builds the same program under ASan and UBSan, or throws.
    std::function<std::unique_ptr<Solution>()> sanitized{};
    /// Whether a run costs so little that there is no need to be sparing.
    bool starts_quickly = false;
    std::vector<Warning> warnings{};
    /// The words of a user's command that look like files, but are none.
    std::vector<std::string> absent_arguments{};
    /// What the user calls the source, and so what the runs' errors call it.
    std::string file_name{};
};

}  // namespace ruins::check
