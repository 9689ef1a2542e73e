"""Compares the working tree with a revision."""
import math
import shutil
import signal
import statistics
from dataclasses import dataclass
from pathlib import Path

from lib.benchmarks.baseline import TOLERANCE
from lib.benchmarks.measure import Build, benchmark_name
from lib.children import ROOT, git, output_of
from lib.ending import FOUND_SOMETHING, NOTHING_WRONG, Failure
from lib.terminal import note, show_progress, table

UNMEASURABLE = 125
# Where code happens to lie in memory moves its time by about this much.
TIME_TOLERANCE = 0.03
REVISIONS_KEPT = 4
PROGRAMS = ("ruins-bench", "ruins-bench-once")


@dataclass
class Change:
    """Fractions: 0.05 is 5% more."""

    instructions: float
    time: float
    time_low: float
    time_high: float

    def is_regression(self) -> bool:
        more_work = self.instructions > TOLERANCE and self.time_high > 0
        return more_work or self.time_low > TIME_TOLERANCE


def estimate(instructions: float, time_ratios: list[float]) -> Change:
    from scipy.stats import t  # type: ignore[import]

    logs = [math.log(ratio) for ratio in time_ratios]
    mean = statistics.fmean(logs)
    margin = t.ppf(0.9995, len(logs) - 1) * statistics.stdev(logs) / math.sqrt(len(logs))
    return Change(instructions, *(math.expm1(mean + side * margin) for side in (0, -1, 1)))


def build_revision(revision: str) -> Path:
    """Builds under .build/revisions, where the last few stay for a bisection to use again."""
    try:
        commit = git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    except Failure as error:
        raise Failure(f"{revision} is not a revision.") from error
    home = ROOT / ".build" / "revisions"
    source, done = home / commit, home / commit / ".built"
    if not done.exists():
        note(f"Building {commit[:10]}.")
        shutil.rmtree(source, ignore_errors=True)
        source.mkdir(parents=True)
        git("archive", "--output", str(source / ".tar"), commit)
        for step in (
            ["tar", "-xf", ".tar"],
            ["cmake", "--preset", "release", "-DCMAKE_COMPILE_WARNING_AS_ERROR=OFF"],
            ["ninja", "-C", ".build/release", *PROGRAMS],
        ):
            output_of(step, UNMEASURABLE, cwd=source, last_signal=signal.SIGTERM)
        done.touch()
    source.touch()
    for old in sorted(home.iterdir(), key=lambda path: path.stat().st_mtime)[:-REVISIONS_KEPT]:
        shutil.rmtree(old)
    return source / ".build" / "release"


def compare(old: Build, new: Build, rounds: int) -> int:
    engines = old.engines("with-packing")
    names = [benchmark_name(engine) for engine in engines]
    ratios: dict[str, list[float]] = {name: [] for name in names}
    for number in range(rounds):
        show_progress(f"timing, round {number + 1} of {rounds}")
        # Taking turns to go first cancels any steady drift of the machine.
        if number % 2 == 0:
            before, after = old.time(names, 0.03), new.time(names, 0.03)
        else:
            after, before = new.time(names, 0.03), old.time(names, 0.03)
        for name in names:
            ratios[name].append(before[name] / after[name])

    rows = [["engine", "time", "99.9% interval", "instructions", ""]]
    for engine, name in zip(engines, names):
        show_progress(f"counting the instructions of {engine}")
        was, now = old.count(engine), new.count(engine)
        if was.signature != now.signature:
            note(f"{engine}: the workload or its answers differ, so this is only a rough guide.")
        change = estimate(now.per_turn / was.per_turn - 1, ratios[name])
        interval = f"{change.time_low:+.1%} to {change.time_high:+.1%}"
        mark = "regression" * change.is_regression()
        rows.append([engine, f"{change.time:+.1%}", interval, f"{change.instructions:+.1%}", mark])
    show_progress("")
    regressed = any(row[-1] for row in rows)
    print(table(rows), "Regression." if regressed else "No regression.", sep="\n")
    return FOUND_SOMETHING if regressed else NOTHING_WRONG
