#pragma once

#include <functional>

#include "fuzz/subject/subject.hpp"

namespace ruins::harness {

/// What may fail on the contest's judge though it passes here. It changes no verdict.
struct Warning {
    enum class Kind {
        kSanitizer,     ///< The detail is its report.
        kNotSanitized,  ///< The detail is the cause.
        kOtherAnswerSanitized,
        kJavaPackage,
        kJavaClass,
        kSecondFile,  ///< The detail is a header, module or class from outside the file.
        kMicrosoftName,
        kReadsInputFile,
        kNeedsOptimiser,  ///< The detail is the linker's complaint without it.
        kException,       ///< The detail is the standard error of a right run.
        kStalled,         ///< The detail is the number of runs.
    };

    Kind kind;
    std::string detail{};
};

/// Some checks end a run that may have done no harm, and so hide whatever comes after: those of a
/// missing `return`, and of the standard library's indexes.
enum class Checks { kAll, kWithoutReturns, kWithoutFatalOnes };
inline constexpr std::array kFewerAndFewerChecks{Checks::kAll, Checks::kWithoutReturns,
                                                 Checks::kWithoutFatalOnes};

/// Somebody's solution, and what was learnt in building it.
struct Submission {
    std::shared_ptr<Subject> subject{};
    /// What the compiler said, if it refused. Then there is no subject.
    std::optional<std::string> compile_error{};
    /// Builds the same program under ASan and UBSan, or throws. Only C and C++ have it.
    std::function<std::shared_ptr<Subject>(Checks)> sanitized{};
    /// The same program, on a stack of 1 GiB.
    std::function<std::shared_ptr<Subject>()> with_large_stack{};
    /// Whether a run costs so little that there is no need to be sparing.
    bool runs_are_cheap = false;
    std::vector<Warning> warnings{};
    /// The words of a user's command, or of a script in it, that name files which it will not find.
    std::vector<std::string> absent_arguments{};
};

}  // namespace ruins::harness
