"""Checkouts with commits of their own, in which the simd engine can be given bugs."""
import os
import shlex
import shutil
import signal
import subprocess

from support import HERE, ROOT


class Checkout:
    def __init__(self, case, name):
        self.case, self.path = case, case.home / name

    def git(self, *words):
        author = ["-c", "user.name=Tester", "-c", "user.email=tester@example.org"]
        return self.case.call("git", "-C", self.path, *author, *words).stdout.strip()

    def commit(self, message):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "--short=12", "HEAD")

    def script(self, name, *words, **options):
        return self.case.call(self.path / "scripts" / name, *words, **options)

    def change(self, file, old, new):
        text = (self.path / file).read_text()
        self.case.assertEqual(text.count(old), 1, old)
        (self.path / file).write_text(text.replace(old, new))

    def replay_regressions(self, status):
        program = self.path / ".build/release/bin/fuzz-games"
        self.case.call(program, self.path / "corpus/regressions", status=-signal.SIGABRT * status)

    def set_bug(self, name, present):
        right, wrong = self.BUGS[name]
        self.change(self.FILE, *((right, wrong) if present else (wrong, right)))


class Clone(Checkout):
    """The real thing, which takes many minutes to build."""

    FILE = "solver/engines/simd.cpp"
    BUGS = {
        "relics": ("trials.holes[rank]}", "trials.holes[rank] & ~Cells{board[0] % 16 == 3}}"),
        "rotation": ("{boards[0][rank],", "{boards[0][rank] | Cells{board[1] % 256 == 77},"),
    }
    NIGHT = ("--time", "40s")

    def __init__(self, case, name):
        super().__init__(case, name)
        case.call("git", "clone", "--quiet", ROOT, self.path)

    def build(self):
        """`campaign run` does."""

    def replay_corpus(self, status):
        self.script("test", "--label-regex", "replay", status=status)
        self.replay_regressions(status)


class Relinked(Checkout):
    """Its build only links this checkout's objects again, with bugs.cpp wrapped around some."""

    FILE = "bugs.cpp"
    BUGS = {
        name: (f"k{name.title()} = false", f"k{name.title()} = true")
        for name in ("relics", "rotation", "narrow", "stuck")
    }
    NIGHT = ("--time", "1s", "--no-build", "--empty", "--only", "agree", "--only", "bulk")

    def __init__(self, case, name):
        super().__init__(case, name)
        shutil.copytree(ROOT / "scripts", self.path / "scripts")
        for file in (ROOT / "CMakePresets.json", ROOT / ".gitignore", HERE / self.FILE):
            shutil.copy(file, self.path)
        (self.path / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.25)\nproject(relinked NONE)\n"
            "add_custom_command(OUTPUT bugs.o DEPENDS bugs.cpp VERBATIM COMMAND\n"
            f'  c++ -std=c++20 -fPIC "-I{ROOT}" "-I{ROOT}/solver/types" -c ../../bugs.cpp)\n'
            + self.target("ruins")
            + self.target("fuzz-games")
        )
        (self.path / ".build").mkdir()
        for preset in ("fuzz", "coverage"):
            shutil.copytree(
                ROOT / ".build" / preset / "bin", self.path / ".build" / preset / "bin",
                copy_function=os.symlink,
            )
        self.git("init", "--quiet")
        self.commit("Begin")

    def link_words(self, preset, program):
        """Without its output."""
        build = ["ninja", "-C", ROOT / ".build" / preset, "-t", "commands", "-s", f"bin/{program}"]
        words = shlex.split(subprocess.check_output(build, text=True))[2:-2]
        del words[words.index("-o"):words.index("-o") + 2]
        wrapped = (self.path / self.FILE).read_text().split('"__wrap_')[1:]
        return words + ["-Wl,--wrap=" + rest.partition('"')[0] for rest in wrapped]

    def target(self, program):
        first, *words = (f'"{word}"' for word in self.link_words("release", program))
        output = f'"${{CMAKE_BINARY_DIR}}/bin/{program}"'
        return (
            "file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/bin)\n"
            f"add_custom_target({program} DEPENDS {output})\n"
            f"add_custom_command(OUTPUT {output} DEPENDS bugs.o VERBATIM\n"
            f'  WORKING_DIRECTORY "{ROOT}/.build/release"\n'
            f'  COMMAND {first} "${{CMAKE_BINARY_DIR}}/bugs.o" {" ".join(words)} -o {output})\n'
        )

    def build(self):
        self.script("build", "release", "ruins")

    def link_fuzzer(self):
        fuzzer = self.path / ".build/fuzz/bin/fuzz-games"
        fuzzer.unlink()
        first, *words = self.link_words("fuzz", "fuzz-games")
        bugs = self.path / ".build/release/bugs.o"
        self.case.call(first, bugs, *words, "-o", fuzzer, cwd=ROOT / ".build/fuzz")

    def replay_corpus(self, status):
        self.script("build", "release", "fuzz-games")
        self.replay_regressions(status)
