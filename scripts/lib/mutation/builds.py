"""Builds and tests a mutant in a copy of the tree, where Ninja compiles what the edit touches."""
import functools
import itertools
import math
import os
import re
import resource
import shutil
import signal
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lib.children import capture, output_of
from lib.ending import Failure
from lib.mutation.mutants import Mutant
from lib.terminal import show_progress

# The build types of the CMakeLists.txt beside this file.
QUICK, THOROUGH = "quick", "thorough"
PASSED, KILLED, UNVIABLE = "passed", "killed", "unviable"
MOST_MEGABYTES = 2000
# An error in the source, or an instruction that the target lacks; not a full disk or a crash.
REFUSAL = re.compile(r":\d+:\d+: (fatal )?error: |error in backend: Cannot select")
# What the quick build precompiles. Nearly every file reads these, so for their own mutants it is
# cheaper to compile the solver as one file. A header that is missing here only costs time.
COMMON_HEADER = re.compile(
    r"solver/types/|.*/(geometry|rotations|deposit|packing|engines|best_move|instruction_set)\.hpp"
)


@dataclass(frozen=True)
class Stage:
    """Some tests of props/unit/PROGRAM_test.cpp, which stop at their first failure."""

    program: str
    tests: str = "*"
    files: str = ""  # A pattern for the beginning of the paths whose mutants must pass it.
    build: str = QUICK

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


def run(copy: Path, stage: Stage, seconds: int) -> tuple[int | None, str, str]:
    """The limit is on CPU time, so that a busy machine kills no mutant."""
    # A sanitizer reserves terabytes, so it must watch the memory itself.
    memory = [f"--data={MOST_MEGABYTES << 20}"] if stage.build == QUICK else []
    return capture(
        [
            "prlimit", f"--cpu={seconds}", "--core=0", *memory, copy / ".build" / stage.program,
            "--gtest_fail_fast", "--gtest_break_on_failure", f"--gtest_filter={stage.tests}",
        ],
        cwd=copy,
        env={"ASAN_OPTIONS": f"hard_rss_limit_mb={MOST_MEGABYTES}:symbolize=0:detect_leaks=0"},
    )


@functools.cache
def own_copy(tree: Path, build: str, unity: bool) -> Path:
    """This process's configured copy of the unmutated `tree`."""
    copy = tree.with_name(f"{build}-{unity}-{os.getpid()}")
    shutil.copytree(tree, copy)
    options = [f"-DCMAKE_BUILD_TYPE={build}", f"-DCMAKE_UNITY_BUILD={unity}"]
    output_of(["cmake", "-G", "Ninja", "-B", ".build", *options], cwd=copy)
    return copy


@functools.cache
def time_limit(copy: Path, stage: Stage) -> int:
    """Shows that the unmutated solver passes `stage`, and times it."""
    show_progress(f"{stage.build} build: {stage.source}")
    if errors := compile_errors(copy, stage):
        raise Failure(f"{stage.source} does not build even without a mutant:\n{errors}")
    before = seconds_of_children()
    status, output, errors = run(copy, stage, 600)
    if status != 0 or "[       OK ]" not in output:
        raise Failure(
            f"{stage.source} does not pass even without a mutant:\n{(output + errors)[-2000:]}"
        )
    return math.ceil(2 + 4 * (seconds_of_children() - before))


def verdicts_of(tree: Path, mutant: Mutant, stages: Sequence[Stage]) -> dict[Stage, str]:
    """Those of `stages`, up to the first that the mutant does not pass."""
    verdicts: dict[Stage, str] = {}
    for build, its_stages in itertools.groupby(stages, lambda stage: stage.build):
        copy = own_copy(tree, build, build == QUICK and bool(COMMON_HEADER.match(mutant.file)))
        limits = {stage: time_limit(copy, stage) for stage in its_stages}
        (copy / mutant.file).write_text(mutant.text())
        try:
            for stage, seconds in limits.items():
                if compile_errors(copy, stage):
                    return verdicts | {stage: UNVIABLE}
                if run(copy, stage, seconds)[0] != 0:
                    return verdicts | {stage: KILLED}
                verdicts[stage] = PASSED
        finally:
            (copy / mutant.file).write_text(mutant.source)
    return verdicts
