"""Builds and tests a mutant in a copy of the tree, where Ninja compiles what the edit touches."""
import fcntl
import itertools
import math
import re
import resource
import shutil
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lib.children import capture, output_of
from lib.ending import Failure
from lib.mutation.mutants import Mutant
from lib.terminal import show_progress

# The presets of the CMakePresets.json beside this file.
QUICK, THOROUGH = "quick", "thorough"
PASSED, KILLED, UNVIABLE = "passed", "killed", "unviable"
MOST_MEGABYTES = 2000
# An error in the source, or an instruction that the target lacks; not a full disk or a crash.
REFUSAL = re.compile(r":\d+:\d+: (fatal )?error: |error in backend: Cannot select")


@dataclass(frozen=True)
class Stage:
    """Some tests of props/unit/PROGRAM_test.cpp, which stop at their first failure."""

    program: str
    tests: str = "*"
    files: str = ""  # A pattern for the beginning of the paths whose mutants must pass it.

    @property
    def source(self) -> str:
        return f"props/unit/{self.program}_test.cpp"


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compile_errors(copy: Path, stage: Stage) -> str:
    """Builds the stage's program. Returns why the compiler refused the source, if it did."""
    status, output, errors = capture(
        ["ninja", "-C", copy / ".build", "-j1", stage.program], last_signal=signal.SIGTERM
    )
    if status != 0 and not REFUSAL.search(output):
        raise Failure(f"the build failed:\n{(output + errors)[-2000:]}")
    return output[-2000:] if status != 0 else ""


class Build:
    """Copies of the unmutated `tree`, one for each job, built by `preset`."""

    def __init__(self, tree: Path, preset: str) -> None:
        self.tree, self.preset = tree, preset
        self.limits: dict[Stage, int] = {}

    def prepare(self, stage: Stage) -> None:
        """Shows that the unmutated solver passes `stage`, and times it."""
        if stage not in self.limits:
            with self.free_copy() as copy:
                self.limits[stage] = self.time_limit(copy, stage)

    @contextmanager
    def free_copy(self) -> Iterator[Path]:
        """A configured copy of the tree that no other job is using. It is made if there is none."""
        for number in itertools.count():
            copy = self.tree.with_name(f"{self.preset}-{number}")
            with copy.with_suffix(".lock").open("w") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    continue
                if not copy.exists():
                    shutil.copytree(self.tree, copy)
                    output_of(["cmake", "--preset", self.preset], cwd=copy)
                yield copy
                return

    def run(self, copy: Path, stage: Stage, seconds: int) -> tuple[int | None, str, str]:
        """The limit is on CPU time, so that a busy machine kills no mutant."""
        # A sanitizer reserves terabytes, so it must watch the memory itself.
        memory = [f"--data={MOST_MEGABYTES << 20}"] if self.preset == QUICK else []
        return capture(
            [
                "prlimit", f"--cpu={seconds}", "--core=0", *memory, copy / ".build" / stage.program,
                "--gtest_fail_fast", "--gtest_break_on_failure", f"--gtest_filter={stage.tests}",
            ],
            cwd=copy,
            env={"ASAN_OPTIONS": f"hard_rss_limit_mb={MOST_MEGABYTES}:symbolize=0:detect_leaks=0"},
        )

    def time_limit(self, copy: Path, stage: Stage) -> int:
        show_progress(f"{self.preset} build: {stage.source}")
        if errors := compile_errors(copy, stage):
            raise Failure(f"{stage.source} does not build even without a mutant:\n{errors}")
        before = seconds_of_children()
        status, output, errors = self.run(copy, stage, 600)
        if status != 0 or "[       OK ]" not in output:
            raise Failure(
                f"{stage.source} does not pass even without a mutant:\n{(output + errors)[-2000:]}"
            )
        return math.ceil(2 + 4 * (seconds_of_children() - before))

    def verdict(self, copy: Path, stage: Stage) -> str:
        if compile_errors(copy, stage):
            return UNVIABLE
        return PASSED if self.run(copy, stage, self.limits[stage])[0] == 0 else KILLED

    def verdicts(self, mutant: Mutant, stages: Sequence[Stage]) -> dict[Stage, str]:
        """Those of the prepared `stages`, up to the first that the mutant does not pass."""
        verdicts = {}
        with self.free_copy() as copy:
            try:
                (copy / mutant.file).write_text(mutant.text())
                for stage in stages:
                    verdicts[stage] = self.verdict(copy, stage)
                    if verdicts[stage] != PASSED:
                        break
            finally:
                (copy / mutant.file).write_text(mutant.source)
        return verdicts
