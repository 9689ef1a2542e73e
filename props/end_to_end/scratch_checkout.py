"""Checkouts with commits of their own, in which an engine can be given bugs."""
import os
import shutil
import signal

from campaign_support import ONE_SLICE
from support import HERE, ROOT, RUINS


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

    def set_bug(self, name, present):
        right, wrong = self.BUGS[name]
        self.change(self.FILE, *((right, wrong) if present else (wrong, right)))


class Clone(Checkout):
    """The real thing, which takes many minutes to build."""

    FILE, ENGINE = "solver/engines/simd.cpp", "simd"
    BUGS = {
        "relics": ("trials.holes[slot]}", "trials.holes[slot] & ~Cells{board[0] % 16 == 3}}"),
        "rotation": ("{boards[0][slot],", "{boards[0][slot] | Cells{board[1] % 256 == 77},"),
    }
    # With a job for each worker, all of them run on any machine.
    NIGHT = ("--time", "20s", "--jobs", 7)

    def __init__(self, case, name):
        super().__init__(case, name)
        case.call("git", "clone", "--quiet", ROOT, self.path)

    def build(self):
        """`campaign run` does."""

    def replay_corpus(self, status):
        self.script("test", "--label-regex", "replay", status=status)
        program = self.path / ".build/release/bin/fuzz-games"
        self.case.call(program, self.path / "corpus/regressions", status=-signal.SIGABRT * status)


class Small(Checkout):
    """small_project/, with this checkout's scripts and programs."""

    FILE, ENGINE = "solver/small.c", "small"
    BUGS = {name: (f"{name}_bug = 0", f"{name}_bug = 1") for name in ("relics", "rotation")}
    NIGHT = ("--time", ONE_SLICE, "--no-build", "--empty", "--only", "agree", "--jobs", 1)

    def __init__(self, case, name):
        super().__init__(case, name)
        shutil.copytree(HERE / "small_project", self.path)
        shutil.copytree(ROOT / "scripts", self.path / "scripts")
        for file in ("CMakePresets.json", ".gitignore", "docs/example/mine.c"):
            shutil.copy(ROOT / file, self.path)
        (self.path / "include/ruins").mkdir(parents=True)
        shutil.copy(next(ROOT.glob("[!.]*/**/ruins/engine.h")), self.path / "include/ruins")
        for preset in ("fuzz", "coverage"):
            shutil.copytree(
                ROOT / ".build" / preset / "bin", self.path / ".build" / preset / "bin",
                copy_function=os.symlink,
            )
        case.environment["REAL_RUINS"] = str(RUINS)
        self.git("init", "--quiet")
        self.commit("Begin")
        case.call("cmake", "--preset", "release", cwd=self.path)

    def build(self):
        self.case.call("ninja", "-C", self.path / ".build/release", "ruins")

    def replay_corpus(self, status):
        self.build()
        games = self.path.glob("corpus/regressions/*.in")
        self.case.call(self.path / ".build/release/bin/ruins", "agree", *games, status=status)
