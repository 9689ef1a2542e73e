"""Compares the working tree with a revision."""
from pathlib import Path

from lib.benchmarks.gate import conclude
from lib.benchmarks.measure import UNMEASURABLE, Build, job_of
from lib.benchmarks.timing import TIME_TOLERANCE, Verdict, judge, side_by_side
from lib.ending import FOUND_SOMETHING, NOTHING_WRONG
from lib.terminal import note

MARKS = {
    Verdict.SLOWER: "regression",
    Verdict.MORE_INSTRUCTIONS: "regression",
    Verdict.UNKNOWN: "could not tell",
}


def compare(old: Build, new: Build, rounds: int, markdown: Path | None) -> int:
    engines = {job_of(engine): engine for engine in old.engines("with-packing")}
    was, now = old.counts(list(engines)), new.counts(list(engines))
    changes = {job: now[job].instructions / was[job].instructions - 1 for job in engines}
    rows = [["engine", "time", "99.9% interval", "instructions", ""]]
    for job, time in side_by_side(old, new, changes, rounds).items():
        if was[job].signature != now[job].signature:
            note(f"{job}: the workload or its answers differ, so this is only a rough guide.")
        mark = MARKS.get(judge(changes[job], time, TIME_TOLERANCE), "")
        figures = [f"{time.change:+.1%}", time.interval(), f"{changes[job]:+.1%}"]
        rows.append([engines[job], *figures, mark])
    marks = {row[-1] for row in rows}
    status, ending = NOTHING_WRONG, "No regression."
    if MARKS[Verdict.SLOWER] in marks:
        status, ending = FOUND_SOMETHING, "Regression."
    elif MARKS[Verdict.UNKNOWN] in marks:
        status, ending = UNMEASURABLE, "Could not tell: the times vary too much. Try more --rounds."
    conclude(rows, [ending], markdown)
    return status
