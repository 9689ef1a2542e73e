#pragma once

#include "fuzz/finding/finding.hpp"
#include "fuzz/subject/submission.hpp"

namespace ruins::check {

using harness::Played;
using harness::Submission;
using harness::Warning;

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
    kMemoryError,
    kIncomplete,
};

std::string_view name_of(Verdict verdict);

/// One run of a solution on one game.
struct Attempt {
    Game game;
    Outcome answer;
    Played run;
    Verdict verdict = Verdict::kAgrees;

    bool failed() const { return verdict != Verdict::kAgrees; }
    /// Whether the program ended well, so that its output is all that it had to say.
    bool answered() const { return run.answered == 1; }
    bool was_interrupted() const { return !answered() && !run.fault; }
    bool hit_limit() const { return run.hit_limit(); }
    /// Whether it ended as a right program can on a machine in trouble.
    bool is_doubtful() const {
        return verdict == Verdict::kTimeout ||
               (run.fault && run.fault->signal.starts_with("SIGKILL"));
    }
    /// The sanitizer's report that makes it a memory error, if there is one.
    const harness::SanitizerReport* stray_access() const;
    std::optional<int> line() const;
    bool behaved_like(const Attempt& other) const {
        return verdict == other.verdict && (!answered() || run.output == other.run.output);
    }
};

using Attempts = std::vector<Attempt>;

inline void append(Attempts& attempts, const Attempts& more) {
    attempts.insert(attempts.end(), more.begin(), more.end());
}

/// A run that Ctrl-C cut short counts as no failure.
Verdict judge_run(const Played& run, const Outcome& answer);

/// From 1. Nothing unless the output is a list of numbers that differs from the answer.
std::optional<int> first_wrong_turn(const Attempt& attempt);

/// Nothing unless it failed. Only the caller can fill in the subject and the conditions.
std::optional<harness::Finding> finding_of(const Attempt& attempt);

}  // namespace ruins::check
