"""Compares the working tree with a revision."""
from pathlib import Path

from lib.benchmarks.gate import conclude, growth
from lib.benchmarks.measure import Build, job_of
from lib.benchmarks.timing import TIME_TOLERANCE, TOLERANCE, Time, Verdict, judge, side_by_side
from lib.ending import CANNOT_TELL, FOUND_SOMETHING, NOTHING_WRONG
from lib.terminal import note
from lib.tools import has

MARKS = {
    Verdict.SLOWER: "regression",
    Verdict.MORE_INSTRUCTIONS: "regression",
    Verdict.UNKNOWN: "could not tell",
}


def compare(old: Build, new: Build, rounds: int, markdown: Path | None) -> int:
    jobs = old.gated() if old.externals else list(map(job_of, old.engines("with-packing")))
    changes = old.changes_to(new, jobs)
    if new.externals and old.has_same_libraries(new):
        times = dict.fromkeys(jobs, Time(0, 0, 0))
    else:
        times = side_by_side(old, new, changes, rounds) if has("scipy") else {}
    rows, lines = [["job", "time", "99.9% interval", "instructions", ""]], []
    for job in jobs:
        time, move = times.get(job), changes[job]
        verdict = judge(move, time, TIME_TOLERANCE)
        if not time and verdict is Verdict.STEADY:
            verdict = Verdict.UNKNOWN
        figures = [f"{time.change:+z.1%}", time.interval()] if time else ["not timed", ""]
        figures += [f"{move:+z.1%}" if new.can_count else "not counted"]
        rows.append([job, *figures, MARKS.get(verdict, "")])
        if new.can_count and old.count(job).signature != new.count(job).signature:
            note(f"{job}: the workload or its answers differ, so this is only a rough guide.")
        if move > TOLERANCE:
            lines.append(growth(job, old.count(job), new.count(job)))
    marks = {row[-1] for row in rows}
    status, ending = NOTHING_WRONG, "No regression."
    if MARKS[Verdict.SLOWER] in marks:
        status, ending = FOUND_SOMETHING, "Regression."
    elif MARKS[Verdict.UNKNOWN] in marks:
        status, ending = CANNOT_TELL, "Could not tell: the times vary too much. Try more --rounds."
        ending = ending if times else "Could not tell, as nothing was timed."
    conclude(rows, [*lines, ending], markdown)
    return status
