"""Times two builds side by side, and decides what a change in time and instructions means."""
import math
import statistics
from dataclasses import dataclass
from enum import Enum, auto

from lib.benchmarks.measure import Build
from lib.ending import Failure
from lib.terminal import show_progress
from lib.tools import has

TOLERANCE = 0.02  # Of instructions.
# Where code happens to lie in memory moves its time by about this much.
TIME_TOLERANCE = 0.03
# Where the count stands still, the gate has only the clock to go by, and asks for more.
TIME_TOLERANCE_ALONE = 0.10
# An interval that reaches this far rules out too little to pass a job.
TOO_WIDE = 0.25


@dataclass
class Time:
    """A change in time and its 99.9% interval, as fractions: 0.05 is 5% more."""

    change: float
    low: float
    high: float

    def interval(self) -> str:
        return f"{self.low:+z.1%} to {self.high:+z.1%}"


class Verdict(Enum):
    SLOWER = auto()
    MORE_INSTRUCTIONS = auto()
    FASTER = auto()
    STEADY = auto()
    UNKNOWN = auto()


def estimate(ratios: list[float]) -> Time:
    """Each ratio is the new build's time over the old one's, in one round."""
    from scipy.stats import t  # type: ignore[import]

    logs = [math.log(ratio) for ratio in ratios]
    mean = statistics.fmean(logs)
    margin = t.ppf(0.9995, len(logs) - 1) * statistics.stdev(logs) / math.sqrt(len(logs))
    return Time(*(math.expm1(mean + side * margin) for side in (0, -1, 1)))


def judge(instructions: float, time: Time | None, alone: float = TIME_TOLERANCE_ALONE) -> Verdict:
    """`instructions` is their change, as a fraction. Only a time can show a gain."""
    has_moved = abs(instructions) > TOLERANCE
    if time and time.low > (TIME_TOLERANCE if has_moved else alone):
        return Verdict.SLOWER
    if time and time.high < (0 if has_moved else -alone):
        return Verdict.FASTER
    if instructions > TOLERANCE:
        return Verdict.MORE_INSTRUCTIONS
    is_in_doubt = time.high > TOO_WIDE if time else has_moved
    return Verdict.UNKNOWN if is_in_doubt else Verdict.STEADY


def is_settled(instructions: float, time: Time) -> bool:
    """Whether more rounds are unlikely to change the verdict."""
    is_clear = judge(instructions, time) in (Verdict.SLOWER, Verdict.FASTER)
    reach = TIME_TOLERANCE_ALONE * (1 if abs(instructions) > TOLERANCE else 2)
    return is_clear or -reach < time.low and time.high < reach


def side_by_side(
    old: Build, new: Build, instructions: dict[str, float], rounds: int = 8
) -> dict[str, Time]:
    """Times each job of `instructions` for `rounds`, and up to eight times as many while it is in
    doubt. One job that is slower ends it for all."""
    if not has("scipy"):
        raise Failure("SciPy is not installed.")
    looks = [rounds * factor for factor in (1, 2, 4, 8)]
    ratios: dict[str, list[float]] = {job: [] for job in instructions}
    times: dict[str, Time] = {}
    jobs = list(instructions)
    for number in range(1, looks[-1] + 1):
        show_progress(f"timing both builds, round {number}")
        for job in jobs:
            # Taking turns to go first cancels any steady drift of the machine.
            step = 1 if number % 2 else -1
            before, after = [build.time([job], 0.03)[job] for build in (old, new)[::step]][::step]
            ratios[job].append(before / after)
        if number in looks:
            times |= {job: estimate(ratios[job]) for job in jobs}
            if any(judge(instructions[job], times[job]) is Verdict.SLOWER for job in jobs):
                break
            jobs = [job for job in jobs if not is_settled(instructions[job], times[job])]
    show_progress("")
    return times
