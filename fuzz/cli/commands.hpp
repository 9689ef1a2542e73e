// What each command is asked to do. main.cpp fills these in, and each `run` returns the status.
#pragma once

#include <optional>
#include <random>
#include <vector>

#include "fuzz/base/errors.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/load/external_engines.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/report/language.hpp"

namespace ruins::cli {

using Files = std::vector<std::string>;

/// Short enough to type, and to survive any JSON reader.
inline std::uint64_t fresh_seed() { return std::random_device()(); }

/// What main builds for every command.
struct Context {
    harness::InstructionSet instruction_set;
    harness::Subjects engines;
    Stop& stop;
};

/// What agree and check have in common.
struct Search {
    std::optional<std::uint64_t> games;
    std::optional<Seconds> time;
    std::uint64_t seed = fresh_seed();
    int jobs = os::available_cores();
    std::string out;
    bool json = false;
};

struct Shard {
    std::uint64_t index = 0;
    std::uint64_t count = 1;
};

struct Agree {
    Search search;
    Shard shard;
    std::string profile{harness::kMix};
    bool playable = false;
    bool bulk = false;
    bool keep_going = false;
    std::vector<std::string> known;
    std::string oracle = "reference";
    std::string plant;
    Files with;
    Limits limits;
    Files files;
};

struct Check {
    Search search;
    Limits limits{.memory = 512 << 20};
    bool sanitize = false;
    std::optional<std::string> profile;
    Files inputs;
    report::Translator say{};
    Files solutions;
    std::vector<std::string> command;
};

struct ReplayFindings {
    bool json = false;
    bool minimise = false;
    Files paths;
};

struct Solve {
    std::string engine;
    Files with;
    Files files;
};

struct Compile {
    std::string purpose = "speed";
    std::string file;
    std::string output;
};

struct Validate {
    Files files;
};

struct Gen {
    std::uint64_t seed = fresh_seed();
    std::uint64_t count = 1;
    std::string profile{harness::kMix};
    std::string out;
};

struct Trace {
    std::string html;
    report::Translator say{};
    std::string file = "-";
};

struct List {
    std::string what;
};

ExitStatus run(const Agree& options, const Context& context);
ExitStatus run(const Check& options, const Context& context);
ExitStatus run(const ReplayFindings& options, const Context& context);
ExitStatus run(const Solve& options, const Context& context);
ExitStatus run(const Validate& options, const Context& context);
ExitStatus run(const Gen& options, const Context& context);
ExitStatus run(const Trace& options, const Context& context);
ExitStatus run(const List& options, const Context& context);

inline ExitStatus run(const Compile& options, const Context& context) {
    os::stop_on_signals(context.stop);
    os::compile_engine(options.file, options.purpose, options.output, context.stop);
    return kNothingWrong;
}

}  // namespace ruins::cli
