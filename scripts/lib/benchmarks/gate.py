"""Holds a build to the baseline: by its instruction counts, and by its time once it changes."""
from dataclasses import dataclass, field
from pathlib import Path

from lib.benchmarks import baseline, old_builds
from lib.benchmarks.baseline import Entry
from lib.benchmarks.measure import Build, Count, build_revision, job_of
from lib.benchmarks.timing import TOLERANCE, Time, Verdict, judge
from lib.ending import COULD_NOT_DO_THE_JOB, FOUND_SOMETHING, NOTHING_WRONG, Failure
from lib.revisions import commit_of
from lib.terminal import markdown_table, note, printable, table

NOT_COVERED = 77
# It is slow to time, and being quicker is not its job.
REFERENCE = "turns/reference/"


@dataclass
class Change:
    job: str
    before: Count
    now: Count
    time: Time | None = None
    is_same_code: bool = False
    is_counted: bool = True  # If not, `now` repeats `before`.

    def instructions(self) -> float:
        """Threads that wait for each other can move the count of the same code."""
        return 0 if self.is_same_code else self.now.instructions / self.before.instructions - 1

    def verdict(self) -> Verdict:
        has_evidence = self.is_counted or self.time or self.is_same_code
        return judge(self.instructions(), self.time) if has_evidence else Verdict.UNKNOWN


def growth(job: str, before: Count, now: Count) -> str:
    """With the functions that account for most of it, if the earlier count tells."""
    added = {name: cost - before.functions.get(name, 0) for name, cost in now.functions.items()}
    largest = sorted(added, key=added.__getitem__, reverse=True)[:3]
    named = ", ".join(f"`{name}` (+{added[name]:.1f})" for name in largest if added[name] > 0)
    line = f"{job} needs {now.instructions / before.instructions - 1:.1%} more instructions."
    return f"{line} What grew: {named}." if before.functions and named else line


@dataclass
class Comparison:
    changes: list[Change] = field(default_factory=list)
    obstacles: list[Failure] = field(default_factory=list)  # To timing an old build.

    def add(self, build: Build, entry: Entry, path: Path, commit: str | None = None) -> None:
        """`build` has one of the user's engines at most."""
        jobs = [job for job in build.gated() if job in entry.counts]
        counts = build.counts(jobs) if build.can_count else entry.counts
        changes = [
            Change(job, entry.counts[job], counts[job], is_counted=build.can_count) for job in jobs
        ]
        self.changes += changes
        moves = {each.job: each.instructions() for each in changes}
        moves = {job: move for job, move in moves.items() if not job.startswith(REFERENCE)}
        try:
            if build.externals:
                times = old_builds.time_library(build, entry, moves)
            else:
                commit = commit or old_builds.commit_behind(entry, path)
                times = old_builds.time_commit(build, entry, commit, moves)
        except Failure as error:
            self.obstacles.append(error)
            return
        for change in changes:
            change.time, change.is_same_code = (times or {}).get(change.job), times is None

    def timing_failed(self) -> bool:
        return any(not isinstance(each, old_builds.NeverKept) for each in self.obstacles)

    def rows(self) -> list[list[str]]:
        rows = [["instructions for each turn, game or byte", "before", "now", "change", "time"]]
        for each in self.changes:
            before, now = (f"{count.instructions:,.1f}" for count in (each.before, each.now))
            time = f"{it.change:+z.1%} ({it.interval()})" if (it := each.time) else "not timed"
            time = "same code" if each.is_same_code else time
            move = f"{each.instructions():+z.1%}"
            moved = [now, move] if each.is_counted else ["not counted", ""]
            rows.append([each.job, before, *moved, time])
        return rows

    def outcome(self, save: str | None) -> tuple[int, list[str]]:
        """A status, and its reasons. `save` is the command that saves the baseline, if any."""
        problems, doubts, gains, remarks = [], [], [], []
        for each in self.changes:
            job, verdict, move = each.job, each.verdict(), each.instructions()
            fewer = f"{job} needs {-move:.1%} fewer instructions"
            if each.before.signature not in (None, each.now.signature):
                problems.append(f"{job} gives other answers, or the workload has changed.")
            if each.time and verdict is Verdict.SLOWER:
                factor = 1 + each.time.change
                problems.append(f"{job} is slower: it takes {factor:.2f} times as long.")
            if move > TOLERANCE and verdict is not Verdict.FASTER:
                problems.append(growth(job, each.before, each.now))
            elif each.time and verdict is Verdict.FASTER:
                gains.append(f"{job} takes {-each.time.change:.1%} less time.")
            elif verdict is Verdict.UNKNOWN and each.is_counted and job.startswith(REFERENCE):
                problems.append(f"{fewer}, and every ratio rests on it.")
            elif verdict is Verdict.UNKNOWN and each.time:
                doubts.append(f"Could not tell whether {job} is slower: its times vary too much.")
            elif verdict is Verdict.UNKNOWN and not each.is_counted:
                doubts.append(f"{job} was neither counted nor timed.")
            elif verdict is Verdict.UNKNOWN:
                doubts.append(f"{fewer}, but was not timed, so it may be faster or slower.")
            elif verdict is Verdict.STEADY and move < -TOLERANCE:
                remarks.append(f"{fewer}, but is not clearly faster.")
        untimed = [f"Could not tell whether the time changed: {each}" for each in self.obstacles]
        if problems or doubts or self.timing_failed():
            status = FOUND_SOMETHING if problems else COULD_NOT_DO_THE_JOB
            return status, (problems or doubts) + untimed
        if gains and save:
            return FOUND_SOMETHING, [*gains, *untimed, f"Keep the gain with `{save}`."]
        return NOTHING_WRONG, gains + remarks + untimed


def conclude(rows: list[list[str]], lines: list[str], markdown: Path | None) -> None:
    print(printable("\n".join([table(rows), *lines])))
    if markdown:
        with markdown.open("a") as file:
            print(markdown_table(rows), *(f"- {line}" for line in lines), "", sep="\n", file=file)


def require_figures(build: Build, entry: Entry, path: Path, save: str) -> None:
    if not build.externals and entry.flags != build.flags():
        note(f"The flags were '{entry.flags}' and are now '{build.flags()}'. Comparing anyway.")
    needed = build.gated() if build.externals else [*map(job_of, build.engines("with-packing"))]
    if missing := [job for job in needed if job not in entry.counts]:
        raise Failure(f"{path} has no figure for {missing[0]}. Add it with `{save}`.")
    gated = build.gated()
    if not build.externals and (lost := [job for job in entry.counts if job not in gated]):
        raise Failure(f"{path} has a figure for {lost[0]}, but there is no such job.")
    if unknown := ", ".join(job for job in gated if job not in entry.counts):
        note(f"There is no earlier figure for {unknown}.")


def check(build: Build, path: Path, save: str, fallback: str | None, markdown: Path | None) -> int:
    if not path.exists() and not fallback:
        raise Failure(f"{path} is missing. Make it with `{save}`.")
    saved, comparison, entry = baseline.load(path), Comparison(), None
    for part in build.parts():
        gap = f"the baseline does not cover {part.toolchain()}"
        if entry := saved.toolchains.get(part.toolchain()):
            require_figures(part, entry, path, save)
            comparison.add(part, entry, path)
        elif fallback and build.can_count:
            note(f"As {gap}, {fallback} is measured instead.")
            other = build_revision(fallback, build)
            measured = Entry(cpu="", flags="", target="", engines={})
            measured.counts = other.counts(other.gated())
            measured.libraries = old_builds.saved_libraries(other)
            comparison.add(part, measured, path, commit_of(fallback))
        else:
            raise Failure(f"{gap}, so nothing was checked. Add it with `{save}`.", NOT_COVERED)
    status, lines = comparison.outcome(save if entry else None)
    if comparison.obstacles and status != FOUND_SOMETHING:
        anyway = " --anyway" * (status != NOTHING_WRONG)
        lines.append(f"To time later changes beside this build, run `{save}{anyway}`.")
    elif status == NOTHING_WRONG:
        lines.append(f"No regression on {build.toolchain()}.")
    conclude(comparison.rows(), lines, markdown)
    return status


def require_no_slowdown(build: Build, path: Path, save: str) -> None:
    """Before a baseline is replaced. More instructions alone do not stand in its way."""
    saved, comparison = baseline.load(path), Comparison()
    for part in build.parts():
        entry = saved.toolchains.get(part.toolchain())
        if entry and any(job in entry.counts for job in part.gated()):
            comparison.add(part, entry, path)
    if comparison.changes:
        note("\n".join([table(comparison.rows()), *comparison.outcome(None)[1], ""]))
    verdicts = {each.verdict() for each in comparison.changes if not each.job.startswith(REFERENCE)}
    if verdicts & {Verdict.SLOWER, Verdict.UNKNOWN} or comparison.timing_failed():
        status = FOUND_SOMETHING if Verdict.SLOWER in verdicts else COULD_NOT_DO_THE_JOB
        raise Failure(f"nothing was saved. To accept this build, run `{save} --anyway`.", status)
