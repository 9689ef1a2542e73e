// All that the judge knows of somebody's program. Processes and compilers stand behind this.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/base/stop.hpp"

namespace ruins::judge {

struct Limits {
    Seconds time;
    std::uint64_t memory;            ///< Resident bytes, of all its processes together.
    std::uint64_t output = 1 << 20;  ///< On standard output. Standard error may take 32 times more.
};

struct Exit {
    enum class Cause { kReturned, kSignal, kTime, kMemory, kOutput, kInterrupt, kNotStarted };

    Cause cause = Cause::kReturned;
    int code = 0;  ///< The exit status, the signal, or errno if it did not start.
    Seconds time{};
    bool read_input = false;  ///< Whether it took anything from standard input.

    bool succeeded() const { return cause == Cause::kReturned && code == 0; }
};

struct Run {
    Exit exit;
    std::string output;
    std::string errors;          ///< Its start and its end, if it is long.
    std::string written_file{};  ///< If it printed nothing, a file that it wrote instead.
    std::string signal{};        ///< The name of the one that killed it.
};

class Solution {
  public:
    virtual ~Solution() = default;

    /// Runs it from its start. Calls for different jobs, numbered from 0, may overlap.
    virtual Run run(int job, std::string_view input, const Limits& limits) = 0;
};

/// A solution, and what was learnt in building it.
struct Submission {
    std::unique_ptr<Solution> solution{};
    /// What the compiler said, if it refused. Then there is nothing to run.
    std::optional<std::string> compile_error{};
    /// The same program under ASan and UBSan, if asked for and if it is C or C++.
    std::unique_ptr<Solution> sanitized{};
    /// A file other than its input that it is built to read, and may fail on without a word.
    std::optional<std::string> other_file{};
    /// The words of a user's command that look like files, but are none.
    std::vector<std::string> absent_arguments{};
    /// What the user calls the source.
    std::string file_name{};
};

}  // namespace ruins::judge
