// Builds and runs Java.
#include <fmt/format.h>

#include <mutex>

#include "fuzz/base/text.hpp"
#include "fuzz/load/build.hpp"
#include "fuzz/load/ending.hpp"
#include "reused_jvm_text.hpp"

namespace ruins::os {
namespace {

constexpr const char* kCopy = "ruins-solution.java";
constexpr std::array kQuickStart{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"};

/// To start a JVM takes far longer than to play a game, so one is kept running. One serves all
/// jobs, as each would have to warm up.
class ReusedJvm {
  public:
    /// `command` runs ReusedJvm.java.
    ReusedJvm(const Command& command, const Stop& stop) : process_(command, stop) {}

    /// Nothing for a game that a JVM of its own might end otherwise.
    std::optional<Played> play(std::string_view input, const Limits& limits) {
        constexpr std::uint64_t kMemory = 128 << 20;
        constexpr int kGamesInALife = 2000;
        constexpr Seconds kLongestThatGains{0.4};
        const std::scoped_lock lock(mutex_);
        if (limits.memory < kMemory || in_vain_ > 3 + played_ / 4) return std::nullopt;
        if (!process_.is_running()) process_.run("", {Seconds(10), kMemory});
        // The start of a JVM might take a slow game over the limit, so it gets only half here.
        auto played = process_.is_running() ? ask(input, {limits.time / 2, kMemory}) : std::nullopt;
        if (!played || played->time > kLongestThatGains)
            ++in_vain_;
        else if (++played_ % kGamesInALife == 0)
            process_.end();
        return played;
    }

  private:
    std::optional<Played> ask(std::string_view input, const Limits& limits) {
        const Stopwatch stopwatch;
        // Whether it played, its exit status, and whether it read the game.
        const std::string reply = process_.ask(input, limits).reply;
        if (reply.empty() || reply[0] == 0) return std::nullopt;
        Played played{.time = stopwatch.elapsed(), .reused = true};
        const int status = static_cast<unsigned char>(reply.at(1));
        if (status != 0) played.fault = fault_in({Exit::Cause::kReturned, status}, limits);
        played.answered = status == 0 ? 1 : 0;
        played.read_input = reply.at(2) != 0;
        played.output = read_file(process_.scratch() / "output", SIZE_MAX);
        return played;
    }

    Process process_;
    std::mutex mutex_;
    int played_ = 0;
    int in_vain_ = 0;
};

/// Copies the Java files beside the solution to `folder`, in UTF-8 like the solution.
void copy_neighbours(const Build& build, const fs::path& folder) {
    const fs::path own = fs::absolute(build.file);
    fs::create_directories(folder);
    for (const auto& entry : fs::directory_iterator(own.parent_path())) {
        if (entry.path().extension() != ".java" || entry.path() == own) continue;
        try {
            write_new_file(folder / entry.path().filename(), read_source(entry));
        } catch (const std::exception&) {
            continue;  // If the solution needs this one, javac says so.
        }
    }
}

void find_java_lines(Played& run) {
    const std::string mark = fmt::format("({}:", kCopy);
    const Stack sampled = lines_in(stacks_in(run.output, "Full thread dump", mark));
    const auto traces = stacks_in(run.errors, "Exception in thread", mark);
    run.fault->lines = !sampled.empty() || traces.empty() ? sampled : traces.back();
}

std::vector<Warning> warnings_about(const JavaProgram& java) {
    std::vector<Warning> warnings;
    if (!java.package.empty()) warnings.push_back({Warning::Kind::kJavaPackage, java.package});
    if (java.main_class != "Main")
        warnings.push_back({Warning::Kind::kJavaClass, java.main_class});
    else if (!java.public_class.empty() && java.public_class != "Main")
        warnings.push_back({Warning::Kind::kJavaClass, java.public_class});
    return warnings;
}

Words launcher(const Build& build) {
    // The runtime beside the compiler is sure to understand its classes.
    const std::string beside = fs::canonical(build.tool).replace_filename("java");
    const auto runtime = find_program(fs::exists(beside) ? beside : "java");
    Words words{runtime.value_or(beside)};
    words.insert(words.end(), kQuickStart.begin(), kQuickStart.end());
    // The JVM's own warnings would go to standard output. Java 8 does not know -Xlog.
    words = joined(
        words, {"-XX:+IgnoreUnrecognizedVMOptions", "-Xlog:disable", "-Xlog:all=warning:stderr"});
    // A small young generation leaves the whole limit to one array, and keeps garbage from
    // counting.
    return joined(words, {"-Xmn8m", "-Xms24m", "-cp", build.directory});
}

}  // namespace

JavaProgram prepare_java(const std::string& source) {
    const std::vector<std::string_view> tokens = tokens_of(source);
    JavaProgram program{source};
    std::string_view type;
    bool public_type_is_next = false;
    std::vector<std::string_view> with_main;
    int depth = 0;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        const std::string_view token = tokens[i];
        depth += static_cast<int>(token == "{") - static_cast<int>(token == "}");
        if (depth == 1 && token == "void" && tokens[i + 1] == "main") with_main.push_back(type);
        if (depth != 0) continue;
        if (token == "public") {
            program.source.replace(token.data() - source.data(), token.size(), token.size(), ' ');
            public_type_is_next = true;
        } else if (token == "class" || token == "enum" || token == "interface" ||
                   token == "record") {
            type = tokens[i + 1];
            // Of several, one that the judge would refuse.
            if (std::exchange(public_type_is_next, false) &&
                (type != "Main" || program.public_class.empty()))
                program.public_class = type;
        } else if (token == "package") {
            while (++i < tokens.size() && tokens[i] != ";") program.package += tokens[i];
        }
    }
    const auto claim = [&](std::string_view name) {
        return std::pair(name == "Main", name == program.public_class);
    };
    program.main_class = with_main.empty() ? "Main" : std::ranges::max(with_main, {}, claim);
    return program;
}

Submission build_java(const Build& build) {
    const JavaProgram java = prepare_java(build.source);
    const std::string copy = build.save(kCopy, java.source);
    // Joining strings the old way spares each run the start of java.lang.invoke.
    Words compiler{build.tool, "-XDstringConcat=inline", "-J-Xshare:auto"};
    for (const std::string option : kQuickStart) compiler.push_back("-J" + option);
    compiler =
        joined(compiler, {"-proc:none", "-encoding", "UTF-8", "-nowarn", "-d", build.directory,
                          copy, build.save("ruins-reused-jvm.java", kReusedJvmSource)});
    std::vector<Warning> warnings = warnings_about(java);
    // Alone at first, as on the judge: a Queue.java beside it would hide the library's.
    if (Run alone = build.run_tool(compiler); !alone.exit.succeeded()) {
        // JDK 25 would make up a class, and name it after our copy.
        alone.errors = replaced(alone.errors, "bad file name: ruins-solution",
                                "this must be inside class Main");
        const std::string package = replaced(java.package, ".", "/");
        const fs::path sources = build.directory / "other-sources";
        copy_neighbours(build, sources / package);
        if (!build.run_tool(joined(compiler, {"-sourcepath", sources})).exit.succeeded())
            return build.refused(alone, copy);
        for (const auto& entry : fs::directory_iterator(sources / package)) {
            const std::string name = entry.path().stem();
            if (name != java.main_class &&
                fs::exists(build.directory / package / (name + ".class")))
                warnings.push_back({Warning::Kind::kSecondFile, name + ".java"});
        }
    }
    const Words jvm = launcher(build);
    const std::string heap = fmt::format("-Xmx{}m", (build.options.memory >> 20) + 16);
    const std::string main = (java.package.empty() ? "" : java.package + '.') + java.main_class;
    // A JVM that cannot start would look like a solution that crashes.
    const Run trial = build.run_tool(joined(jvm, {heap, "ruins.reused.MainFinder", main}));
    if (!trial.exit.succeeded() && !build.stop.requested())
        throw std::runtime_error("java does not start here: " + trial.output + trial.errors);
    if (trial.output.ends_with("false"))
        throw std::runtime_error(fmt::format(
            "it needs a class {} with `public static void main(String[] args)`.", java.main_class));

    Program program = build.program({joined(jvm, {heap, main})}, kCopy, find_java_lines);
    const Words stays{"-Xmx48m", "-XX:+ExitOnOutOfMemoryError", "ruins.reused.ReusedJvm", main};
    const auto reused = std::make_shared<ReusedJvm>(
        in_utf8({.words = joined(jvm, stays), .stays = true}), build.stop);
    program.reuse = std::bind_front(&ReusedJvm::play, reused);
    Submission submission = submission_of(program, build.stop);
    submission.warnings = warnings;
    return submission;
}

}  // namespace ruins::os
