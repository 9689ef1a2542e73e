"""Compares the working tree with a revision."""
import math
import statistics
from dataclasses import dataclass
from pathlib import Path

from lib.benchmarks.gate import TOLERANCE, conclude
from lib.benchmarks.measure import Build, job_of
from lib.ending import FOUND_SOMETHING, NOTHING_WRONG
from lib.terminal import note, show_progress

# Where code happens to lie in memory moves its time by about this much.
TIME_TOLERANCE = 0.03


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


def compare(old: Build, new: Build, rounds: int, markdown: Path | None) -> int:
    engines = old.engines("with-packing")
    names = [job_of(engine) for engine in engines]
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
        was, now = old.counts([name])[name], new.counts([name])[name]
        if was.signature != now.signature:
            note(f"{engine}: the workload or its answers differ, so this is only a rough guide.")
        change = estimate(now.instructions / was.instructions - 1, ratios[name])
        interval = f"{change.time_low:+.1%} to {change.time_high:+.1%}"
        mark = "regression" * change.is_regression()
        rows.append([engine, f"{change.time:+.1%}", interval, f"{change.instructions:+.1%}", mark])
    regressed = any(row[-1] for row in rows)
    conclude(rows, ["Regression." if regressed else "No regression."], markdown)
    return FOUND_SOMETHING if regressed else NOTHING_WRONG
