#pragma once

#include <ruins/game.hpp>

#include "fuzz/check/solution.hpp"

namespace ruins::check {

enum class Verdict {
    kAgrees,
    kWrongAnswer,
    kWrongFormat,
    kCrash,
    kTimeout,
    kMemoryLimit,
    kOutputLimit,
    kCompileError,
    kMissingFile,
    kNondeterministic,
};

std::string_view name_of(Verdict verdict);

/// One run of a solution on one game.
struct Attempt {
    Game game;
    Outcome answer;
    Run run;
    Verdict verdict = Verdict::kAgrees;

    bool failed() const { return verdict != Verdict::kAgrees; }
    /// Whether the program ended well, so that its output is all that it had to say.
    bool answered() const { return run.exit.succeeded(); }
    bool hit_limit() const {
        using enum Exit::Cause;
        return run.exit.cause == kTime || run.exit.cause == kMemory || run.exit.cause == kOutput;
    }
    /// Whether it ended as a right program can on a machine in trouble.
    bool is_doubtful() const {
        return verdict == Verdict::kTimeout || run.signal.starts_with("SIGKILL");
    }
    bool behaved_like(const Attempt& other) const {
        return verdict == other.verdict && (!answered() || run.output == other.run.output);
    }
};

using Attempts = std::vector<Attempt>;

/// A run that Ctrl-C cut short counts as no failure.
Verdict judge_run(const Run& run, const Outcome& answer);

/// The line in which a program complains of a file that is not there.
std::optional<std::string> missing_file_complaint(std::string_view errors);

}  // namespace ruins::check
