// The command line. CLI11 is slow to compile, so no other source file includes it.
#include <CLI/CLI.hpp>

#include "fuzz/cli/commands.hpp"
#include "fuzz/cli/validators.hpp"
#include "fuzz/load/repository.hpp"

namespace ruins::cli {
namespace {

/// A flag takes one word each time that it is given. A bare argument has no `type`.
CLI::Option* add_option(CLI::App& app, const std::string& name, const std::string& type,
                        auto& target, const std::string& help) {
    CLI::Option* const option = app.add_option(name, target, help)->type_name(type);
    return type.empty() ? option : option->allow_extra_args(false);
}

/// An option whose text passes `validator`, and is then read as a `Value` and put in `target`.
template <class Value, class Target>
CLI::Option* add_value(CLI::App& app, const std::string& name, const std::string& type,
                       Target& target, const CLI::Validator& validator, const std::string& help) {
    const auto store = [&target](const Value& value) { target = Target(value); };
    return app.add_option_function<Value>(name, store, help)->transform(validator)->type_name(type);
}

CLI::Option* add_seed(CLI::App& app, std::uint64_t& seed) {
    return add_value<std::uint64_t>(app, "--seed", "S", seed, whole_number(0),
                                    "The same seed gives the same games (default: a fresh one)");
}

CLI::Option* add_shard(CLI::App& app, harness::Share& share) {
    const auto store = [&share](const std::pair<std::uint64_t, std::uint64_t>& given) {
        const auto [index, count] = given;
        if (count == 0 || index > count)
            throw CLI::ValidationError("--shard", "I goes from 0 to N - 1, or from 1 to N");
        share.shard = index % count;
        share.shards = count;
    };
    return app
        .add_option_function<std::pair<std::uint64_t, std::uint64_t>>(
            "--shard", store, "Play only every Nth game, from game I on")
        ->delimiter('/')
        ->transform(whole_number(0, UINT32_MAX))
        ->type_name("I/N");
}

CLI::Option* add_profile(CLI::App& app, auto& profile) {
    return add_option(app, "--profile", "P", profile,
                      "The kind of games; see `ruins list profiles` (default: mix)");
}

CLI::Option* add_files(
    CLI::App& app, Files& files,
    const std::string& help = "Files of games, or folders of them (default: standard input)") {
    return add_option(app, "FILE", "", files, help);
}

void add_build(CLI::App& app, Engines& engines) {
    // For ruins_add_engine, whose project need not be a repository.
    auto* const folder = app.add_option("--build-in")->group("");
    const auto add = [&engines, folder](const std::string& command) {
        if (command.empty()) throw CLI::ValidationError("--build", "the command is empty");
        engines.push_back(
            {*folder ? os::fs::path(folder->as<std::string>()) : os::repository_root(), command});
    };
    app.add_option_function<std::string>(
           "--build", add, "Add this repository's engine: a shell command that leaves it at $OUT")
        ->type_name("COMMAND");
}

void add_with(CLI::App& app, Engines& engines) {
    const auto add = [&engines](const Files& files) {
        for (const std::string& file : files) engines.push_back({file});
    };
    app.add_option_function<Files>("--with", add,
                                   "Add your engine: a C or C++ source, or a shared library")
        ->check(a_path())
        ->type_name("FILE")
        ->allow_extra_args(false);
    add_build(app, engines);
}

void add_language(CLI::App& app, report::Translator& say) {
    const auto store = [&say](const std::string& locale) {
        const bool korean = locale.substr(0, locale.find_first_of("_.-@")) == "ko";
        say.into_korean = korean;
    };
    for (const char* const variable : {"LANG", "LC_MESSAGES", "LC_ALL"})
        if (!os::setting(variable).empty()) store(os::setting(variable));
    app.add_option_function<std::string>("--lang", store,
                                         "The language of findings (default: the locale's)")
        ->check(CLI::IsMember({"en", "ko"}).description(""))
        ->type_name("en|ko");
}

void add_search(CLI::App& app, Search& search) {
    add_seed(app, search.seed);
    add_value<int>(app, "--jobs", "J", search.jobs, whole_number(1, 1024),
                   "Work in parallel (default: all cores)");
    add_value<std::string>(app, "--out", "DIR", search.out, a_path(),
                           "Where findings go (default: under $XDG_STATE_HOME/ruins)");
    add_value<std::string>(app, "--keep", "DIR", search.keep, a_path(),
                           "Play this folder's games first, and add each new counterexample to it");
    app.add_flag("--json", search.json, "Print the result as one line of JSON");
}

void add_length(CLI::App& app, Search& search) {
    auto* games = add_value<std::uint64_t>(app, "--games", "N", search.games, whole_number(1),
                                           "Play this many games");
    add_value<double>(app, "--time", "T", search.time, in_seconds(),
                      "Play for this long: 10s, 5m, 8h")
        ->excludes(games);
}

void add_limits(CLI::App& app, Limits& limits) {
    add_value<double>(app, "--timeout", "T", limits.time, in_seconds(),
                      "Processor time for your code to play one game (default: 2s)");
    const auto store = [&limits](double mebibytes) {
        limits.memory = static_cast<std::uint64_t>(mebibytes * (1 << 20));
    };
    app.add_option_function<double>(
           "--memory", store,
           fmt::format("Memory for your code (default: {}M)", limits.memory >> 20))
        ->transform(in_mebibytes())
        ->type_name("SIZE");
}

constexpr const char* kNoSanitize = "Leave out the pass of your source under ASan and UBSan";

void describe(CLI::App& app, Agree& agree) {
    app.description("Compare every step of every engine, and print their speeds");
    add_length(app, agree.search);
    add_search(app, agree.search);
    auto* shard = add_shard(app, agree.share);
    auto* profile = add_profile(app, agree.profile);
    auto* playable = app.add_flag("--playable", agree.playable, "Mix in games that are not legal");
    auto* oracle =
        add_option(app, "--oracle", "ENGINE", agree.oracle,
                   "The engine to trust on every game; a bitboard one leaves out the naive ones");
    auto* bulk = app.add_flag("--bulk", agree.bulk,
                              "Compare only the outcomes of packed games, many times faster")
                     ->excludes(profile, playable, oracle);
    add_option(app, "--plant", "MISTAKE", agree.plant,
               "Add an engine with this mistake; see `ruins list mistakes`");
    add_with(app, agree.with);
    add_limits(app, agree.limits);
    app.add_flag_callback("--no-sanitize", [&agree] { agree.sanitize = false; }, kNoSanitize);
    app.add_flag("--keep-going", agree.keep_going,
                 "Go on after a finding, and show one for each symptom");
    add_option(app, "--known", "SYMPTOM", agree.known,
               "Do not shrink a finding with this symptom, such as simd:tie");
    add_files(app, agree.files, "Play these games, not generated ones")
        ->excludes(shard, profile, playable, bulk);
    app.footer(
        "Examples:\n  ruins agree                            5,000 games\n"
        "  ruins agree --time 1m --oracle scalar  millions of games\n"
        "  ruins agree --with mine.c              your own engine, for 5 seconds\n"
        "  ruins agree --plant tie-row-first      see what a finding looks like");
}

void describe(CLI::App& app, Laws& laws) {
    app.description("Test your engine in CI: its answers, the laws, and the sanitizers");
    add_with(app, laws.with);
    add_value<std::uint64_t>(app, "--games", "N", laws.search.games, whole_number(1, UINT32_MAX),
                             "For each law (default: 200). The comparison gets 25 times as many");
    add_value<std::string>(app, "--junit", "FILE", laws.junit, a_path(),
                           "Write the results as JUnit");
    add_search(app, laws.search);
    add_limits(app, laws.limits);
    app.add_flag_callback("--no-sanitize", [&laws] { laws.sanitize = false; }, kNoSanitize);
    app.footer(
        "Examples:\n  ruins laws --with mine.c --junit laws.xml\n"
        "  ruins laws --build 'make && cp libmine.so \"$OUT\"' --keep corpus");
}

void describe(CLI::App& app, Check& check) {
    app.description("Test a solution, shrink its failure and name its mistake");
    add_length(app, check.search);
    add_search(app, check.search);
    add_limits(app, check.limits);
    auto* profile = add_profile(app, check.profile);
    add_option(app, "--input", "FILE", check.inputs, "Play this file's games, and no others")
        ->excludes(profile);
    auto* sanitize = app.add_flag_callback(
        "--sanitize", [&check] { check.sanitize = true; },
        "Run C and C++ under ASan and UBSan even when the cause is known");
    app.add_flag_callback(
           "--no-sanitize", [&check] { check.sanitize = false; }, kNoSanitize)
        ->excludes(sanitize);
    const auto add_flags = [&check](const std::string& words) {
        for (std::string& word : CLI::detail::split_up(words))
            check.flags.push_back(CLI::detail::remove_quotes(word));  // Newer CLI11 leaves them.
    };
    app.add_option_function<std::string>("--flags", add_flags,
                                         "Add these to the C or C++ compiler's")
        ->trigger_on_parse()
        ->type_name("WORDS");
    add_value<std::string>(app, "--interpreter", "PATH", check.interpreter, a_path(),
                           "Run Python with this, such as pypy3");
    add_language(app, check.say);
    add_option(app, "SOLUTION", "", check.solutions, "Files in C, C++, Python or Java");
    app.footer(
        "Examples:\n  ruins check solution.py                for 10 seconds or more\n"
        "  ruins check --input test.in a.cpp      on your own game\n"
        "  ruins check --lang ko a.cpp Main.java  several, with findings in Korean\n"
        "  ruins check -- node solution.js        any command\n\n"
        "This is no security sandbox: check only code that you would run anyway.");
}

void describe(CLI::App& app, ReplayFindings& replay) {
    app.description("Run saved findings again, each under its own conditions");
    app.add_flag("--json", replay.json, "Print a line of JSON for each");
    app.add_flag("--minimise", replay.minimise, "Also make each failure as simple as it can be");
    add_option(app, "FINDING", "", replay.paths, "A finding.json, or a folder that holds some")
        ->required();
    app.footer(
        "Examples:\n  ruins replay found/finding.json\n  ruins replay nights/findings\n\n"
        "A finding names code to build and run. Replay only findings that you trust.");
}

void describe(CLI::App& app, Solve& solve) {
    app.description("Print the answer to each game");
    add_option(app, "--engine", "E", solve.engine,
               "See `ruins list engines` (default: yours, or the fastest)");
    add_with(app, solve.with);
    add_files(app, solve.files);
    app.footer(
        "Examples:\n  ruins solve input.txt\n  ruins gen --count 3 | ruins solve --engine "
        "reference");
}

void describe(CLI::App& app, Compile& compile) {
    app.description("Build your engine as a shared library, as --with does");
    add_option(app, "--for", "PURPOSE", compile.purpose,
               "speed (the default), counting, sanitizing, fuzzing or coverage");
    add_build(app, compile.built);
    add_option(app, "FILE", "", compile.paths,
               "A C or C++ source unless there is --build, and then where the library goes")
        ->required();
    app.footer("Example:\n  ruins compile mine.cpp mine.so");
}

void describe(CLI::App& app, Validate& validate) {
    app.description("Say whether each game keeps the statement's promises");
    add_files(app, validate.files);
    app.footer("Example:\n  ruins validate input.txt");
}

void describe(CLI::App& app, Gen& gen) {
    app.description("Make legal games");
    add_seed(app, gen.seed);
    add_value<std::uint64_t>(app, "--count", "N", gen.count, whole_number(1),
                             "How many (default: 1)");
    add_profile(app, gen.profile);
    add_value<std::string>(app, "--out", "DIR", gen.out, a_path(), "Write .in and .ans files here");
    app.footer(
        "Examples:\n  ruins gen --seed 7 --profile tiny\n  ruins gen --count 100 --out cases");
}

void describe(CLI::App& app, Trace& trace) {
    app.description("Draw a game turn by turn");
    add_value<std::string>(app, "--html", "FILE", trace.html, a_path(),
                           "Write a page to step through instead; - for standard output");
    add_language(app, trace.say);
    add_option(app, "FILE", "", trace.file,
               "Games, a folder of them, or a finding.json (default: standard input)");
    app.footer("Examples:\n  ruins trace input.txt\n  ruins trace --html game.html input.txt");
}

void describe(CLI::App& app, List& list) {
    app.description("List names, one a line");
    add_option(app, "WHAT", "", list.what,
               "engines, profiles, mistakes, output-mistakes or targets")
        ->required();
    app.footer("Example:\n  ruins list mistakes");
}

int parse_and_run(std::vector<std::string> arguments, Stop& stop) {
    const std::string first = arguments.empty() ? "" : arguments.front();
    const os::Words rest(arguments.begin() + (arguments.empty() ? 0 : 1), arguments.end());
    if (first == "campaign" || first == "bench") become_script(first, rest);
    // These two are for our own use.
    if (first == os::kServeCommand) return os::serve_sanitized_library(rest), kNothingWrong;
    if (first == "link-fuzzer") return os::link_engine_fuzzer(rest.at(0), stop), kNothingWrong;
    CLI::App app("Solver and stress tester for the contest problem Ancient Ruin Exploration.",
                 "ruins");
    app.set_version_flag("--version", "ruins " RUINS_VERSION);
    app.require_subcommand(0, 1);
    app.footer(
        "`ruins COMMAND --help` has examples.\n"
        "Exit status: 0 nothing wrong, 1 found something, 2 could not do the job.");

    std::function<ExitStatus()> chosen;
    const auto add = [&]<class Options>(const std::string& name, const Options& defaults) {
        auto options = std::make_shared<Options>(defaults);
        CLI::App& command = *app.add_subcommand(name);
        describe(command, *options);
        command.callback(
            [&, options] { chosen = [&stop, options] { return run(*options, stop); }; });
        return options;
    };
    add("agree", Agree());
    add("laws", Laws());
    app.add_subcommand("campaign", "Fuzz your engine for hours, and find the commit of each bug");
    app.add_subcommand("bench", "Measure your engine, and track its speed from commit to commit");
    const auto check = add("check", Check());
    add("replay", ReplayFindings());
    add("solve", Solve());
    add("compile", Compile());
    add("trace", Trace());
    add("gen", Gen());
    add("validate", Validate());
    add("list", List());

    // CLI11 would take what follows `--` for more solutions.
    const auto dashes = std::ranges::find(arguments, "--");
    if (dashes != arguments.end() && first == "check") {
        check->command.assign(dashes + 1, arguments.end());
        arguments.erase(dashes, arguments.end());
    }
    try {
        std::ranges::reverse(arguments);
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        os::print(text.str());
        return kNothingWrong;
    } catch (const CLI::ParseError& error) {
        throw std::invalid_argument(std::string(error.what()) + ". See --help.");
    }
    if (!chosen) throw std::invalid_argument("name a command. See `ruins --help`.");
    const ExitStatus status = chosen();
    return stop.requested() ? 128 + stop.signal : status;
}

}  // namespace
}  // namespace ruins::cli

int main(int count, char** arguments) {
    static ruins::Stop stop;  // A signal may come after main has returned.
    try {
        return ruins::cli::parse_and_run({arguments + 1, arguments + count}, stop);
    } catch (const ruins::InputError& error) {
        ruins::os::note(error.what());
    } catch (const ruins::LongError& error) {
        std::istringstream lines(std::string("ruins: ") + error.what());
        for (std::string line; std::getline(lines, line);) ruins::os::note(line);
    } catch (const std::exception& error) {
        ruins::os::note(std::string("ruins: ") + error.what());
    }
    return stop.requested() ? 128 + stop.signal : ruins::kCouldNotDoTheJob;
}
