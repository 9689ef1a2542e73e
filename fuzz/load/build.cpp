#include "fuzz/load/build.hpp"

#include "fuzz/base/text.hpp"
#include "fuzz/load/ending.hpp"
#include "fuzz/os/environment.hpp"
#include "fuzz/reader/decoder.hpp"

namespace ruins::os {
namespace {

void note_opened_file(Played& run, const fs::path& file) {
    const bool is_input = file.lexically_normal() == kInputFile;
    const bool is_device =
        file.string().starts_with("/dev/") || file.string().starts_with("/proc/");
    // Some file systems keep no time of access, which is how the watchdog tells.
    if (is_input && !run.read_input) run.read_input = run.read_by_name = true;
    if (!is_input && !is_device && run.other_file.empty()) run.other_file = file;
}

}  // namespace

Command in_utf8(Command command) {
    command.environment.emplace_back("LC_ALL", "C.UTF-8");
    return command;
}

Command preloading(const fs::path& library, Command command) {
    const fs::path path = installed_file(library);
    if (!fs::exists(path)) return command;
    const auto prepend = [&](const char* variable, const std::string& entry) {
        std::string others = setting(variable);
        for (const auto& [name, value] : command.environment)
            if (name == variable) others = value;
        command.environment.emplace_back(variable, entry + (others.empty() ? "" : ':' + others));
    };
    // By its bare name, as LD_PRELOAD cannot hold a space.
    prepend("LD_LIBRARY_PATH", path.parent_path());
    prepend("LD_PRELOAD", path.filename());
    return command;
}

Command with_large_stack(Command command) {
    command.environment.emplace_back("JDK_JAVA_OPTIONS", "-Xss1g");
    return preloading("large_stack.so", std::move(command));
}

std::string Build::save(const std::string& name, std::string_view text) const {
    write_new_file(directory / name, text);
    return directory / name;
}

Run Build::run_tool(const Words& words) const {
    const Limits generous{std::chrono::minutes(2), std::uint64_t{4} << 30};
    const Command command{
        .words = words, .environment = {{"TMPDIR", directory}}, .directory = options.directory};
    Run run = Process(in_utf8(command), stop).run("", generous);
    require_sound_machine(run.exit, words.front(), kUsualAddressSpace);
    return run;
}

Submission Build::refused(const Run& run, const std::string& copy) const {
    const std::string words = run.errors + run.output;
    const bool blames_source =
        line_with(words, {copy, "undefined reference", "relocation truncated"}) &&
        !line_with(words, {"internal compiler error"});
    if (!blames_source && !stop.requested())
        throw std::runtime_error(fmt::format(
            "{} failed without finding fault with the source: {}", tool,
            words.empty() ? "it was stopped" : replaced(words.substr(0, 500), "\n", " ")));
    return {.compile_error = replaced(words, copy, file.filename().string())};
}

Program Build::program(Command command, const std::string& copy,
                       const std::function<void(Played&)>& locate) const {
    const auto review = [=, name = file.filename().string()](Played& run, const Limits& limits) {
        if (limits.locate && run.fault && locate) locate(run);
        for (const std::string& note : take_lines(run.errors, kNote))
            if (note.starts_with("open ")) note_opened_file(run, note.substr(5));
        run.errors = replaced(run.errors, copy, name);
    };
    return {{.name = file.filename(), .file = fs::absolute(file)},
            in_utf8(std::move(command)),
            options.memory,
            review};
}

std::string read_source(const fs::path& file) {
    constexpr std::size_t kLargestSource = 4 << 20;
    const std::string source = read_file(file, kLargestSource + 1);
    if (source.size() > kLargestSource)
        throw std::invalid_argument(file.string() + " is over 4 MiB, too large for a solution.");
    try {
        return harness::to_utf8(source);
    } catch (const std::invalid_argument& refusal) {
        throw std::invalid_argument(file.string() + ": " + refusal.what());
    }
}

Words take_lines(std::string& text, std::string_view start) {
    Words taken;
    for (std::size_t at = 0; (at = text.find(start, at)) != std::string::npos;) {
        const std::size_t length = std::min(text.find('\n', at), text.size()) - at;
        taken.push_back(text.substr(at + start.size(), length - start.size()));
        text.erase(at, length + 1);
    }
    return taken;
}

std::vector<Stack> stacks_in(std::string_view text, std::string_view heading,
                             std::string_view mark) {
    std::vector<Stack> stacks;
    for (std::size_t at = text.find(heading); at != std::string::npos;) {
        const std::size_t next = text.find(heading, at + 1);
        const std::string_view part = text.substr(at, next - at);
        // A frame caught between two lines would make the stack look shallower than it is.
        const bool has_gap = part.find(std::string(mark) + '?') != std::string::npos;
        stacks.push_back(has_gap ? Stack{} : numbers_after(mark, part));
        at = next;
    }
    return stacks;
}

Stack lines_in(std::vector<Stack> stacks) {
    // The program may have been killed halfway through the last.
    if (stacks.size() > 1) stacks.pop_back();
    std::erase(stacks, Stack{});
    if (stacks.empty()) return {};
    const Stack& first = stacks.front();
    auto deepest = first.rend() - 1;
    for (const Stack& stack : stacks) {
        const auto shared =
            std::mismatch(first.rbegin(), first.rend(), stack.rbegin(), stack.rend() - 1);
        deepest = std::min(deepest, shared.first);
    }
    return {deepest.base() - 1, first.end()};
}

}  // namespace ruins::os
