// What each command is asked to do. main.cpp fills these in, and each `run` returns the status.
#pragma once

#include <optional>
#include <vector>

#include "fuzz/base/errors.hpp"
#include "fuzz/base/workers.hpp"
#include "fuzz/games/generator.hpp"
#include "fuzz/report/language.hpp"

namespace ruins::cli {

using system::ExitStatus;
using Files = std::vector<std::string>;

/// What agree and check have in common.
struct Search {
    std::optional<std::uint64_t> games;
    std::optional<system::Seconds> time;
    std::uint64_t seed = harness::fresh_seed();
    int jobs = system::available_cores();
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
    std::string oracle = "reference";
    std::string plant;
    Files files;
};

struct Check {
    Search search;
    system::Seconds timeout{2};
    std::uint64_t memory = 512 << 20;
    bool sanitize = false;
    report::Language language{};
    Files solutions;
    std::vector<std::string> command;
};

struct Solve {
    std::string engine;
    Files files;
};

struct Validate {
    Files files;
};

struct Gen {
    std::uint64_t seed = harness::fresh_seed();
    std::uint64_t count = 1;
    std::string profile{harness::kMix};
    std::string out;
};

struct Trace {
    std::string html;
    report::Language language{};
    std::string file = "-";
};

struct List {
    std::string what;
};

ExitStatus run(const Agree& options);
ExitStatus run(const Check& options);
ExitStatus run(const Solve& options);
ExitStatus run(const Validate& options);
ExitStatus run(const Gen& options);
ExitStatus run(const Trace& options);
ExitStatus run(const List& options);

}  // namespace ruins::cli
