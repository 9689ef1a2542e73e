"""The code under test: the user's, in their repository, or ours, in this checkout."""
import os
import shlex
import shutil
import signal
import sys
from pathlib import Path

from lib.children import ROOT, Words, call_script, capture, output_of, outside_environment
from lib.ending import Failure
from lib.files import digest, scratch
from lib.terminal import note
from lib.tools import has, note_if_missing

TARGETS = ("games", "batches", "reader", "shrinker")
ENGINE_FUZZER = "fuzz-engine"


class Project:
    """The user's. It is tested with the programs of the installed package."""

    # Those with engines that need no --with or --build.
    engine_folders: tuple[str, ...] = ()
    example_engine = " --build ./build.sh"
    is_quick_to_build = True
    # A campaign's workers, with their shares of its time. The unusual ones mostly run our code.
    shares = {"agree": 4, "games": 4, "agree-reference": 1, "bulk": 4}
    usual_workers = ["agree", "games"]
    # With none, an engine meets only our fastest, which takes the least time from it.
    agree_flags: list[str] = []
    # Plants that misbehave in a fuzzer's process. `ruins` does not know them.
    faults: tuple[str, ...] = ()
    # `--keep` reads the committed corpus too, and takes only games.
    commits_only_games = True
    # Whether a replay line in the terminal holds its input, as one in a report does.
    shows_whole_replays = False
    # The commits whose speed is measured, in the words of `git rev-list`.
    history_flags, history_paths = ["--first-parent"], list[str]()
    chart = Path("ruins.history.html")
    can_race = False

    def __init__(self, root: Path, ruins: Path, clang: str) -> None:
        """`root` is that of its git repository, if it has one. `clang` is empty without any."""
        self.root, self.ruins, self.clang, self.corpus = root, ruins, clang, root / "corpus"
        self.fuzzed = [target for target in TARGETS if target in self.shares]

    def llvm(self, tool: str = "") -> str:
        """The one that belongs to its clang, or else their package."""
        return f"llvm-{tool}".rstrip("-") + self.clang.removeprefix("clang")

    def command(self, name: str) -> str:
        """As the user would type it."""
        found = shutil.which("ruins")
        is_on_path = found and self.ruins.samefile(found)
        return f"{'ruins' if is_on_path else shlex.quote(str(self.ruins))} {name}"

    def words(self, name: str) -> Words:
        """The same, for any directory and any PATH."""
        return [self.ruins, name]

    def replay_line(self, source: str, text: str = "", fuzzer: str = "") -> str:
        """For a shell. `text` is a finding.json for standard input, and `fuzzer` what plays it."""
        pipe = f"printf %s {shlex.quote(text)} | " if text else ""
        return f"{pipe}{self.command('replay')} {shlex.quote(source)}"

    def figures(self, kind: str) -> Path:
        """The file of its "baseline" or its "history"."""
        return self.root / f"ruins.{kind}.json"

    def folder_for_figures(self, library: Path) -> Path:
        """A library lies in a build directory, which nobody commits."""
        return self.root

    def worktree(self, purpose: str) -> Path:
        """Where other commits are checked out. Its name is that of the engine."""
        if not (folder := scratch() / purpose).exists():
            folder.mkdir()
            # A build may need the folders beside the repository.
            for beside in set(self.root.parent.glob("*")) - {self.root}:
                (folder / beside.name).symlink_to(beside)
        return folder / self.root.name

    def at(self, worktree: Path) -> "Project":
        """With the programs that test the commit in `worktree`."""
        return self

    def install(self, *groups: str) -> None:
        """Those of scripts/setup. We install nothing on a user's machine."""

    def build(self, preset: str, *targets: str) -> None:
        """The package's programs are built already."""

    def digest_of(self, patterns: tuple[str, ...]) -> str:
        """It changes with those of our sources."""
        return digest(self.ruins.read_bytes())

    def fuzzer(self, target: str, builds: Path, preset: str = "fuzz") -> Path:
        """`builds` is the folder that `link_fuzzer` was given."""
        return builds / ENGINE_FUZZER

    def link_fuzzer(self, builds: Path) -> None:
        status, _, errors = capture([self.ruins, "link-fuzzer", builds])
        # `check_tools` has said so if there is no clang.
        if status != 0 and self.clang:
            note(f"There is no fuzzer, sanitizer or coverage. {errors.removeprefix('ruins: ')}")

    def check_tools(self) -> None:
        """Before a campaign, as some are first needed when the night is over."""
        loss, packages = "there is no fuzzer, sanitizer or coverage", "clang libclang-rt-dev llvm"
        note_if_missing(self.clang or "clang", loss, packages)
        if self.clang:
            note_if_missing(self.llvm("symbolizer"), "a fuzzer's crash has no stack", self.llvm())
            for tool in ("profdata", "cov"):
                note_if_missing(self.llvm(tool), "no coverage is measured", self.llvm())
        for module in ("jinja2", "pygal"):
            note_if_missing(module, "the report has no page")


class Checkout(Project):
    """Ours. Each commit is tested with its own programs."""

    engine_folders = ("solver/", "reference/")
    example_engine = ""
    is_quick_to_build = False
    shares = {
        "games": 4, "bulk": 8, "agree": 2, "batches": 2, "reader": 1, "agree-reference": 1,
        "shrinker": 1,
    }
    usual_workers = list(shares)
    agree_flags = ["--playable", "--oracle", "scalar"]
    faults = ("crash", "hang", "hog")
    commits_only_games = False
    shows_whole_replays = True
    history_flags, history_paths = [], ["solver", "reference", "fuzz", "bench/*pp", "CMake*"]
    chart = ROOT / ".build/baseline.html"
    can_race = True

    def __init__(self, root: Path) -> None:
        super().__init__(root, root / ".build/release/bin/ruins", "clang-19")

    def command(self, name: str) -> str:
        return "scripts/run replay" if name == "replay" else f"scripts/{name}"

    def words(self, name: str) -> Words:
        return [sys.executable, "-B", self.root / "scripts" / name]

    def replay_line(self, source: str, text: str = "", fuzzer: str = "") -> str:
        """It builds and tests the checkout that it is pasted in, or else this one."""
        line = super().replay_line(source, text)
        if fuzzer and fuzzer != ENGINE_FUZZER:
            line = f"scripts/build fuzz {shlex.quote(fuzzer)} && {line}"
        return f"(test -x scripts/run || cd {shlex.quote(str(self.root))}; {line})"

    def figures(self, kind: str) -> Path:
        return self.root / "bench" / f"{kind}.json"

    def folder_for_figures(self, library: Path) -> Path:
        return library.parent

    def worktree(self, purpose: str) -> Path:
        """It stays, so that the next build is quick."""
        return self.root / ".build" / purpose

    def at(self, worktree: Path) -> Project:
        return Checkout(worktree)

    def install(self, *groups: str) -> None:
        call_script("setup", *groups)

    def build(self, preset: str, *targets: str) -> None:
        if self.root == ROOT:
            return call_script("build", preset, *targets)
        for step in (["cmake", "--preset", preset], ["ninja", "-C", f".build/{preset}", *targets]):
            output_of(step, cwd=self.root, env=outside_environment(), last_signal=signal.SIGTERM)

    def digest_of(self, patterns: tuple[str, ...]) -> str:
        paths = (path for pattern in patterns for path in sorted(self.root.glob(pattern)))
        return digest(b"".join(path.read_bytes() for path in paths if path.is_file()))

    def fuzzer(self, target: str, builds: Path, preset: str = "fuzz") -> Path:
        return self.root / ".build" / preset / "bin" / f"fuzz-{target}"

    def link_fuzzer(self, builds: Path) -> None:
        """`build` has made ours."""

    def check_tools(self) -> None:
        tools = map(self.llvm, ("symbolizer", "profdata", "cov"))
        if missing := [tool for tool in tools if not has(tool)]:
            raise Failure(f"this machine lacks {', '.join(missing)}. Run `scripts/setup fuzz`.")
        fuzzers = [self.fuzzer(t, Path(), p) for p in ("fuzz", "coverage") for t in TARGETS]
        for program in (self.ruins, *fuzzers):
            environment = {**os.environ, "LLVM_PROFILE_FILE": os.devnull}
            output_of([program, "--version"], timeout=600, env=environment)


def repository_here() -> Path | None:
    folders = Path.cwd(), *Path.cwd().parents
    return next((folder for folder in folders if (folder / ".git").exists()), None)


def current() -> Project:
    """`ruins campaign` and `ruins bench` set these variables. A step of a bisection is in a
    worktree, so it is told the root."""
    if not (ruins := os.environ.get("RUINS_INSTALLED")):
        return Checkout(ROOT)
    root = Path(os.environ.get("RUINS_ROOT") or repository_here() or Path.cwd())
    return Project(root, Path(ruins), os.environ.get("RUINS_CLANG", ""))


PROJECT = current()
