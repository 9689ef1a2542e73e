"""Takes mutants through the stages of tests, and remembers each verdict for the next run."""
import hashlib
import multiprocessing
import re
import shutil
import signal
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from lib.children import ROOT, call_script
from lib.mutation.builds import KILLED, PASSED, UNVIABLE, Build, Stage
from lib.mutation.mutants import Mutant
from lib.terminal import show_progress

JOURNAL = ROOT / ".build/mutation/journal"
BUILD_FILES = sorted(Path(__file__).parent.glob("CMake*"))

# Unoptimised, these take seconds, so they run only for the files that they are about.
EACH_GATE_BOARD = Stage("engines", "Engines.BatchPlaysEachGateBoardAlone", "solver/circuit/")
MANY_GAMES = Stage("library", "Library.*OfMany*:Library.HoldsBack*", r"solver/play\.")
# And this would take minutes.
LEFT_OUT = "Library.PlaysAnyNumberOfGames"

THOROUGH_STAGES = (
    Stage("engines", f"-{EACH_GATE_BOARD.tests}", r"solver/(?!text\.|play\.)"),
    Stage("library", f"-{MANY_GAMES.tests}:{LEFT_OUT}", "solver/(?!circuit/)"),
    Stage("solver_parts"),
    MANY_GAMES,
)
QUICK_STAGES = (*THOROUGH_STAGES, EACH_GATE_BOARD)


def copy_tree(tree: Path) -> None:
    """With the reference and the harness already compiled, so that no mutant changes them."""
    call_script("build", "release", "ruins_hot", "ruins_cold", "ruins_reference")
    for folder in ("solver", "reference", "fuzz", "props", "corpus/gates"):
        shutil.copytree(ROOT / folder, tree / folder)
    for file in BUILD_FILES:
        shutil.copy(file, tree)
    for library in ("reference/libruins_reference", "fuzz/libruins_hot", "fuzz/libruins_cold"):
        shutil.copy(ROOT / f".build/release/{library}.a", tree)


def digest_of(paths: Iterable[Path]) -> bytes:
    contents = [path.read_bytes() for path in sorted(paths) if path.is_file()]
    return hashlib.sha256(repr(contents).encode()).digest()


def leave_signals_to_parent() -> None:
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def try_mutant(build: Build, task: tuple[Mutant, list[Stage]]) -> tuple[Mutant, dict[Stage, str]]:
    # An orderly exit waits for Ninja, which would otherwise write to a copy as it is deleted.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        return task[0], build.verdicts(*task)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


class Trials:
    """A verdict stands as long as the solver and the stage's own tests do. So after a new test,
    only the survivors run again."""

    def __init__(self, tree: Path, preset: str, stages: Sequence[Stage], jobs: int) -> None:
        self.preset, self.stages, self.jobs = preset, stages, jobs
        self.build = Build(tree, preset)
        shared = [
            path
            for folder in ("solver", "reference", "props/support", "corpus/gates")
            for path in (tree / folder).rglob("*")
        ]
        shared += [tree / file.name for file in BUILD_FILES]
        self.digests = {stage: digest_of([*shared, tree / stage.source]) for stage in stages}
        JOURNAL.parent.mkdir(parents=True, exist_ok=True)
        JOURNAL.touch()
        entries = (line.split() for line in JOURNAL.read_text(errors="replace").splitlines())
        self.known = {
            entry[0]: entry[1] for entry in entries if entry[1:] in ([PASSED], [KILLED], [UNVIABLE])
        }

    def key(self, mutant: Mutant, stage: Stage) -> str:
        parts = (mutant, self.preset, stage, self.digests[stage])
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]

    def verdicts(self, mutant: Mutant) -> dict[Stage, str | None]:
        stages = [stage for stage in self.stages if re.match(stage.files, mutant.file)]
        return {stage: self.known.get(self.key(mutant, stage)) for stage in stages}

    def verdict(self, mutant: Mutant) -> str | None:
        """None while stages remain."""
        return min(self.verdicts(mutant).values(), key=[UNVIABLE, KILLED, None, PASSED].index)

    def stages_left(self, mutant: Mutant) -> list[Stage]:
        return [stage for stage, verdict in self.verdicts(mutant).items() if not verdict]

    def decide(self, mutants: Sequence[Mutant]) -> None:
        tasks = [(m, self.stages_left(m)) for m in mutants if not self.verdict(m)]
        if not tasks:
            return
        # Ninja must also compile what the previous mutant touched, so a file's mutants go together.
        tasks.sort(key=lambda task: task[0].file)
        for _, stages in tasks:
            for stage in stages:
                self.build.prepare(stage)
        with multiprocessing.get_context("fork").Pool(self.jobs, leave_signals_to_parent) as pool:
            self.show(mutants)
            for mutant, verdicts in pool.imap_unordered(partial(try_mutant, self.build), tasks):
                found = {self.key(mutant, stage): verdict for stage, verdict in verdicts.items()}
                self.known.update(found)
                with JOURNAL.open("a") as journal:
                    journal.writelines(f"{key} {verdict}\n" for key, verdict in found.items())
                self.show(mutants)

    def show(self, mutants: Sequence[Mutant]) -> None:
        verdicts = [self.verdict(mutant) for mutant in mutants]
        show_progress(
            f"{self.preset} build: {len(mutants) - verdicts.count(None)} of {len(mutants)} "
            f"mutants, {verdicts.count(KILLED)} killed, {verdicts.count(PASSED)} not"
        )
