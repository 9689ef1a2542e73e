// Builds Python.
#include <sstream>

#include "fuzz/load/build.hpp"

namespace ruins::os {
namespace {

/// Compiles the copy once for all runs. It prints the interpreter, which gets us past a version
/// manager's shim, then its flags, and each import from outside the standard library.
constexpr const char* kCompiler = R"python(
import ast, marshal, os, re, sys
os.environ["PYTHON_COLORS"] = "0"
sys.tracebacklimit = 0
copy = sys.argv[1]
lines = open(copy, encoding="utf-8-sig").read().split("\n")
# The copy is in UTF-8, whatever it declares.
lines[:2] = [re.sub(r"^(\s*#.*)coding", r"\1Coding", line) for line in lines[:2]]
source = "\n".join(lines)
with open(copy, "w", encoding="utf-8") as file:
    file.write(source)
code = compile(source, copy, "exec")
with open(copy + "c", "wb") as file:
    marshal.dump(code, file)
imports = set()
for node in ast.walk(ast.parse(source)):
    if isinstance(node, ast.Import):
        imports.update(alias.name.split(".")[0] for alias in node.names)
    if isinstance(node, ast.ImportFrom) and node.module:
        imports.add(node.module.split(".")[0])
others = sorted(imports.difference(getattr(sys, "stdlib_module_names", imports)))
# `site` can take as long as the rest of the start, and only finds other packages.
flags = "-B" if others or sys.version_info < (3, 10) else "-BS"
print(sys.executable, flags, *others, sep="\n")
)python";

/// Runs the compiled copy as if it lay beside input.txt. The user's folder is searched for modules
/// last, so that a queue.py there hides nothing.
constexpr const char* kLauncher = R"python(
def prepare():
    import builtins, faulthandler, marshal, posix, sys
    _, copy, folder, name = sys.argv
    sys.argv = [posix.getcwd() + "/" + name]
    sys.path.append(folder)
    faulthandler.enable(all_threads=False)
    faulthandler.register(3, all_threads=False)
    real_open = open

    def noting_open(file, mode="r", *more, **named):
        # To print a traceback, Python reads the sources through this module.
        is_pythons = sys._getframe(1).f_globals.get("__name__") == "tokenize"
        if "r" in mode and not isinstance(file, int) and not is_pythons:
            posix.write(2, f"\036open {file}\n".encode(errors="replace"))
        return real_open(file, mode, *more, **named)

    builtins.open = noting_open
    builtins.exit = builtins.quit = lambda code=None: sys.exit(code)
    del globals()["prepare"]
    globals()["__file__"] = sys.argv[0]
    with real_open(copy + "c", "rb") as file:
        return marshal.loads(file.read())

exec(prepare())
)python";

Stack python_lines(const Played& run, const std::string& copy) {
    const std::string mark = copy + "\", line ";
    Stack sampled = lines_in(stacks_in(run.errors, "(most recent call first)", mark));
    const auto tracebacks = stacks_in(run.errors, "(most recent call last)", mark);
    if (!sampled.empty() || tracebacks.empty()) return sampled;
    return {tracebacks.back().rbegin(), tracebacks.back().rend()};
}

/// Its frames would only puzzle the reader of a traceback. From Python 3.13, they quote their code.
std::string without_launcher(const std::string& errors) {
    std::istringstream lines(errors);
    std::string kept;
    bool is_ours = false;
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("    ")) is_ours = line.starts_with("  File \"<string>\", line ");
        if (!is_ours) kept += lines.eof() ? line : line + '\n';
    }
    return kept;
}

}  // namespace

Submission build_python(const Build& build) {
    const std::string copy = build.save("solution.py", build.source);
    const Run run = build.run_tool({build.tool, "-S", "-c", kCompiler, copy});
    if (run.output.empty() && run.errors.empty() && !build.stop.requested())
        throw std::runtime_error(build.tool + " does not answer as Python does");
    if (!run.exit.succeeded()) return build.refused(run, copy);
    std::istringstream lines(run.output);
    std::string interpreter;
    std::string flags;
    std::getline(std::getline(lines, interpreter), flags);
    const Command command{{interpreter, flags, "-c", kLauncher, copy,
                           fs::absolute(build.file).parent_path(), build.file.filename()},
                          {{"PYTHON_COLORS", "0"}}};
    Program program = build.program(
        command, copy, [=](Played& ended) { ended.fault->lines = python_lines(ended, copy); });
    program.review = [review = program.review](Played& ended, const Limits& limits) {
        review(ended, limits);
        ended.errors = without_launcher(ended.errors);
    };
    Submission submission = submission_of(program, build.stop);
    for (std::string module; std::getline(lines, module);)
        submission.warnings.push_back({Warning::Kind::kSecondFile, module});
    return submission;
}

}  // namespace ruins::os
