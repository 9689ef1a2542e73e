"""Takes mutants through the stages of tests, and remembers each verdict for the next run."""
import contextlib
import hashlib
import multiprocessing
import re
import shutil
import signal
import sys
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import partial
from multiprocessing.pool import Pool
from pathlib import Path

from lib.children import ROOT, call_script
from lib.ending import STOP_SIGNALS
from lib.mutation.builds import KILLED, PASSED, THOROUGH, UNVIABLE, Stage, verdicts_of
from lib.mutation.mutants import Mutant
from lib.terminal import show_progress

JOURNAL = ROOT / ".build/mutation/journal"
BUILD_FILE = Path(__file__).with_name("CMakeLists.txt")
LIBRARIES = ("ruins_hot", "ruins_cold", "ruins_reference")

# Most mutants fail this at once, and an endless loop meets its short time limit.
FEW_GAMES = Stage("engines", "Engines.AllPlayAFewGames", r"solver/(?!text\.|play\.)")
# Unoptimised, these take seconds, so they run only for the files that they are about.
EACH_GATE_BOARD = Stage("engines", "Engines.BatchPlaysEachGateBoardAlone", "solver/circuit/")
MANY_GAMES = Stage("library", "Library.*OfMany*:Library.HoldsBack*", r"solver/play\.")
# And this would take minutes.
LEFT_OUT = "Library.PlaysAnyNumberOfGames"

COMMON_STAGES = (
    FEW_GAMES,
    replace(FEW_GAMES, tests=f"-{FEW_GAMES.tests}:{EACH_GATE_BOARD.tests}"),
    Stage("library", f"-{MANY_GAMES.tests}:{LEFT_OUT}", "solver/(?!circuit/)"),
    Stage("solver_parts"),
    MANY_GAMES,
)
QUICK_STAGES = (*COMMON_STAGES, EACH_GATE_BOARD)
ALL_STAGES = (*QUICK_STAGES, *(replace(stage, build=THOROUGH) for stage in COMMON_STAGES))


def copy_tree(tree: Path) -> None:
    """With the reference and the harness already compiled, so that no mutant changes them."""
    call_script("build", "release", *LIBRARIES)
    for folder in ("solver", "reference", "fuzz", "props", "corpus/gates"):
        shutil.copytree(ROOT / folder, tree / folder)
    shutil.copy(BUILD_FILE, tree)
    for library in LIBRARIES:
        for archive in ROOT.glob(f".build/release/*/lib{library}.a"):
            shutil.copy(archive, tree)


def digest_of(paths: Iterable[Path]) -> bytes:
    contents = [path.read_bytes() for path in sorted(paths) if path.is_file()]
    return hashlib.sha256(repr(contents).encode()).digest()


def leave_signals_to_parent() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)


@contextlib.contextmanager
def workers(jobs: int) -> Iterator[Pool]:
    """A signal waits until a new worker has its own handlers. Ours could lose it there, and then
    the pool would never end."""
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    with multiprocessing.get_context("fork").Pool(jobs, leave_signals_to_parent) as pool:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        yield pool


def try_mutant(tree: Path, task: tuple[Mutant, list[Stage]]) -> tuple[Mutant, dict[Stage, str]]:
    # An orderly exit waits for Ninja, which would otherwise write to a copy as it is deleted.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        return task[0], verdicts_of(tree, *task)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


class Journal:
    """A verdict stands as long as the solver and the stage's own tests do. So after a new test,
    only the survivors run again."""

    def __init__(self, tree: Path, listed: Container[Mutant]) -> None:
        self.listed = listed
        folders = ("solver", "reference", "props/support", "corpus/gates")
        shared = [path for folder in folders for path in (tree / folder).rglob("*")]
        shared.append(tree / BUILD_FILE.name)
        self.digests = {stage: digest_of([*shared, tree / stage.source]) for stage in ALL_STAGES}
        JOURNAL.parent.mkdir(parents=True, exist_ok=True)
        JOURNAL.touch()
        entry = rf"^(\w+) ({PASSED}|{KILLED}|{UNVIABLE})$"
        self.known = dict(re.findall(entry, JOURNAL.read_text(errors="replace"), re.M))

    def key(self, mutant: Mutant, stage: Stage) -> str:
        return hashlib.sha256(repr((mutant, stage, self.digests[stage])).encode()).hexdigest()[:32]

    def add(self, mutant: Mutant, verdicts: dict[Stage, str]) -> None:
        found = {self.key(mutant, stage): verdict for stage, verdict in verdicts.items()}
        self.known.update(found)
        with JOURNAL.open("a") as file:
            file.writelines(f"{key} {verdict}\n" for key, verdict in found.items())

    def verdicts(self, mutant: Mutant) -> dict[Stage, str | None]:
        """Of each stage that it must pass. One listed as equivalent meets only the quick build."""
        return {
            stage: self.known.get(self.key(mutant, stage))
            for stage in (QUICK_STAGES if mutant in self.listed else ALL_STAGES)
            if re.match(stage.files, mutant.file)
        }

    def fate(self, mutant: Mutant) -> str | None:
        """None while stages remain."""
        return min(self.verdicts(mutant).values(), key=[UNVIABLE, KILLED, None, PASSED].index)

    def stages_left(self, mutant: Mutant) -> list[Stage]:
        return [stage for stage, verdict in self.verdicts(mutant).items() if not verdict]


def find_fates(
    tree: Path, candidates: list[Mutant], listed: Container[Mutant], wanted: int, jobs: int
) -> dict[Mutant, str | None]:
    """Goes through `candidates` until `wanted` of them have compiled."""
    journal = Journal(tree, listed)
    fates: dict[Mutant, str | None] = {}
    with workers(jobs) as pool:
        while drawn := candidates[len(fates): wanted + Counter(fates.values())[UNVIABLE]]:
            fates |= {mutant: journal.fate(mutant) for mutant in drawn}
            # Ninja also compiles what the previous mutant touched, so a file's mutants go together.
            drawn.sort(key=lambda mutant: mutant.file)
            tasks = [(mutant, journal.stages_left(mutant)) for mutant in drawn if not fates[mutant]]
            for mutant, verdicts in pool.imap_unordered(partial(try_mutant, tree), tasks):
                journal.add(mutant, verdicts)
                fates[mutant] = journal.fate(mutant)
                tally = Counter(fates.values())
                show_progress(
                    f"{len(fates) - tally[None]} of {len(fates)} mutants, "
                    f"{tally[KILLED]} killed, {tally[PASSED]} not"
                )
    show_progress("")
    return fates
