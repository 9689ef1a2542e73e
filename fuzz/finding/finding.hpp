// A finding is a failure, with all that it takes to see it again. Every kind of test makes them.
#pragma once

#include <ruins/detail/step.hpp>

#include <functional>

#include "fuzz/subject/subject.hpp"

namespace ruins::harness {

/// Findings with one signature are taken for one bug.
struct Signature {
    std::string subject;
    std::string kind;     ///< Such as `tie`, `crash`, `law` or `wrong-answer`.
    std::string where{};  ///< The law, the promise, or the top of a crash's stack.

    /// As `--known` takes it: `simd:tie`.
    std::string symptom() const { return subject + ':' + kind; }

    auto operator<=>(const Signature&) const = default;
};

/// What was tested, and how. These alone say how to build the Test again.
struct Conditions {
    std::string test = "compare";  ///< Or `law`, `check`, or `run` for a program of ours.
    std::string subject{};
    std::string function{};
    std::vector<std::string> files{};  ///< The user's engines, solution or script.
    std::string plant{};
    std::string oracle = "reference";
    std::string law{};
    std::string instruction_set{};  ///< Empty if any will do.
    Limits limits{};
    bool sanitized = false;
    /// What `check` was told about building the solution.
    std::vector<std::string> flags{};
    std::string interpreter{};
    /// The program of ours that must run the test, such as a fuzz target.
    std::string program{};
    /// For that program. Without one: the command that `check` was given.
    std::vector<std::string> arguments{};
    /// Where `build` runs, or where `check` was run if the command or the flags may need that.
    std::string directory{};
    std::string build{};  ///< The command that builds one more engine, which is named after that.

    bool has_users_code() const { return !files.empty() || !build.empty(); }
};

Conditions conditions_for(const Subject& subject, const InstructionSet& set, const Limits& limits);

/// The one of `subjects` that `conditions` name. Throws if there is none.
std::shared_ptr<Subject> subject_of(const Conditions& conditions, const Subjects& subjects);

/// One side of a difference.
struct Side {
    std::string output{};
    std::string step{};   ///< In words, what it did at the first step that differs.
    std::string board{};  ///< After that step: 25 digits, row by row. Empty if there is no step.
    detail::Cells taken = 0;
};

struct Evidence {
    Side expected{};
    Side got{};
    std::size_t game = 0;  ///< Which of the input's games failed.
    int turn = 0;          ///< From 1; 0 if it is not known.
    int wave = 0;          ///< From 1; 0 for the move, and if no step differs.
    std::string fault{};   ///< What the subject did in place of answering.
    std::string errors{};
    int line = 0;  ///< In the user's `file`; 0 if it is not known.
    std::string file{};
    bool legal = true;
    bool ran_off_wall = false;
    bool hit_limit = false;
    bool needs_history = false;  ///< Whether the other games came before it, and not beside it.
    std::vector<std::string> mistakes{};  ///< The entries of the catalogue that play like it.
    /// If games are played together: how many came before the failing call. It is not saved.
    std::size_t before_call = 0;

    void take(const Fault& shown) {
        fault = shown.what;
        line = shown.lines.empty() ? 0 : shown.lines.front();
        file = shown.file;
        hit_limit = shown.is_limit();
    }

    /// Whether a user would see it without looking at the steps.
    bool shows_in_answer() const { return !fault.empty() || got.output != expected.output; }
};

struct Origin {
    std::uint64_t seed = 0;
    std::string commit{};    ///< A campaign fills it in.
    std::uint64_t game = 0;  ///< The number of the game in its run.
    bool stored = false;     ///< Whether that counts the stored games.
    int numbers = 0;         ///< The size of that game before it was minimised.
};

struct Finding {
    Signature signature;
    Conditions conditions;
    /// Contest text: the failing game, with any others that it needs. For the reader, any bytes.
    std::string input;
    Evidence evidence{};
    Origin origin{};
    /// How many times it failed when its input was tried again. None, if that never happened.
    int failed = 0;
    int tried = 0;
    bool cut_short = false;  ///< Whether a clock or a signal ended its minimising.

    bool is_flaky() const { return failed < tried; }
};

/// Gives `input` to a subject that has seen nothing else, and returns what went wrong.
using Test = std::function<std::optional<Finding>(std::string_view input, Wait)>;

enum class Replay { kFails, kPasses, kFailsOtherwise, kCannotRunHere };

struct Replayed {
    Replay result = Replay::kPasses;
    int failed = 0;  ///< The runs that gave the same signature.
    int tried = 0;
    /// The finding as it is now, or else the other failure.
    std::optional<Finding> shown{};
    std::string reason{};  ///< Why it cannot run here.
};

/// Gives the finding's input to `test`, `runs` times and with the full limits. It makes do with one
/// run that reaches a limit, as each of those is slow. Runs that `stop` cuts short do not count.
Replayed replay(const Finding& finding, const Test& test, int runs, const Stop& stop = {});

/// None unless `text` is games in the contest's layout, and nothing else.
std::vector<Game> games_of(std::string_view text);
std::string text_of(std::span<const Game> games);

/// The answer as the judge wants it, without its newline.
std::string line_of(const Outcome& outcome);

/// The kind in the signature of an engine's fault.
const char* kind_of(const Fault& fault);

/// The whole of a finding.json.
std::string to_json_text(const Finding& finding);

/// Throws unless `text` is a finding.json.
Finding finding_from(std::string_view text);

}  // namespace ruins::harness
