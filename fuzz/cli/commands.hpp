// What each command is asked to do. main.cpp fills these in, and each `run` returns the status.
#pragma once

#include <random>

#include "fuzz/base/errors.hpp"
#include "fuzz/compare/agreement.hpp"
#include "fuzz/load/external_engines.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/os/terminal.hpp"
#include "fuzz/report/language.hpp"

namespace ruins::cli {

using Files = std::vector<std::string>;
using Engines = std::vector<os::EngineSource>;

/// Short enough to type, and to survive any JSON reader.
inline std::uint64_t fresh_seed() { return std::random_device()(); }

/// What agree, laws and check have in common.
struct Search {
    std::optional<std::uint64_t> games;
    std::optional<Seconds> time;
    std::uint64_t seed = fresh_seed();
    int jobs = os::available_cores();
    std::string out;
    std::string keep;
    bool json = false;
};

struct Agree {
    Search search;
    harness::Share share{};  ///< Its count is `search.games`.
    std::string profile{harness::kMix};
    bool playable = false;
    bool bulk = false;
    bool keep_going = false;
    bool sanitize = true;
    std::vector<std::string> known;
    std::string oracle;
    std::string plant;
    Engines with;
    Limits limits;
    Files files;

    /// Whether the user's engines meet our fastest, and the reference only on a sample.
    bool is_quick() const {
        return !with.empty() && oracle.empty() && plant.empty() && files.empty() && !bulk;
    }
    bool has_default_time() const { return is_quick() && !search.games && !search.time; }
};

struct Laws {
    Search search;
    bool sanitize = true;
    Engines with;
    Limits limits;
    std::string junit;
};

struct Check {
    Search search;
    Limits limits{.memory = 512 << 20};
    std::optional<bool> sanitize;
    std::vector<std::string> flags;
    std::string interpreter;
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
    Engines with;
    Files files;
};

struct Compile {
    std::string purpose = "speed";
    Engines built;  ///< Without it, the first of `paths` is the source.
    Files paths;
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

ExitStatus run(const Agree& options, Stop& stop);
ExitStatus run(const Laws& options, Stop& stop);
ExitStatus run(const Check& options, Stop& stop);
ExitStatus run(const ReplayFindings& options, Stop& stop);
ExitStatus run(const Solve& options, const Stop& stop);
ExitStatus run(const Validate& options, const Stop& stop);
ExitStatus run(const Gen& options, Stop& stop);
ExitStatus run(const Trace& options, const Stop& stop);
ExitStatus run(const List& options, const Stop& stop);

inline ExitStatus run(const Compile& options, Stop& stop) {
    if (options.built.size() + options.paths.size() != 2)
        throw std::invalid_argument("give a source or --build, and then the library. See --help.");
    os::stop_on_signals(stop);
    os::compile_engine(
        options.built.empty() ? os::EngineSource{options.paths.front()} : options.built.front(),
        options.purpose, options.paths.back(), stop);
    return kNothingWrong;
}

[[noreturn]] void become_script(const std::string& name, const std::vector<std::string>& arguments);

}  // namespace ruins::cli
