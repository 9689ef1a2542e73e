"""Measures commit after commit, and keeps the figures."""
import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from lib import records
from lib.benchmarks import baseline
from lib.benchmarks.measure import Build, build_revision, job_of
from lib.benchmarks.timing import TOLERANCE, Time, side_by_side
from lib.ending import Failure
from lib.project import PROJECT
from lib.revisions import ask_git, git
from lib.terminal import note
from lib.tools import has

SET_APART = "as built before"


@dataclass
class History:
    # Instructions, by toolchain, commit and job.
    toolchains: dict[str, dict[str, dict[str, float]]]
    # Of the user's engines, by commit and job: how the time differs from the commit before, or None
    # if the two could not be timed. A first commit has no jobs here.
    times: dict[str, dict[str, Time | None]] = field(default_factory=dict)
    # By commit, how many just before it could not be measured. Its changes may be theirs.
    skipped: dict[str, int] = field(default_factory=dict)

    def has(self, commit: str) -> bool:
        return commit in self.times or any(commit in each for each in self.toolchains.values())

    def jobs_of(self, commit: str) -> set[str]:
        by_commit: list[Mapping[str, Iterable[str]]] = [*self.toolchains.values(), self.times]
        return {job for each in by_commit for job in each.get(commit, ())}

    def engine_names(self) -> set[str]:
        commits = set(self.times).union(*self.toolchains.values())
        return {job.split("/")[1] for commit in commits for job in self.jobs_of(commit)}


def load(path: Path) -> History:
    return baseline.parse(History, path.read_bytes(), path) if path.exists() else History({})


class Recorder:
    """Takes commits in order, and times the user's engines beside those of the one before."""

    def __init__(self, here: Build, history: History, previous: str | None) -> None:
        self.here, self.history, self.previous = here, history, previous
        self.builds: dict[str, Build] = {}

    def has(self, commit: str) -> bool:
        """The compiler of the user's engine is not known until that is built."""
        names = self.history.toolchains if self.here.sources else [self.here.toolchain()]
        is_counted = any(commit in self.history.toolchains.get(name, {}) for name in names)
        return is_counted or (commit in self.history.times and not self.here.can_count)

    def is_complete(self, commit: str) -> bool:
        """It may have been measured for other engines, or only as the parent of another."""
        jobs, past = set(map(job_of, self.here.sources)), self.history
        counted = {job for each in past.toolchains.values() for job in each.get(commit, {})}
        timed = {job for job, time in past.times.get(commit, {}).items() if time}
        lacks_count = self.here.can_count and not jobs <= counted
        lacks_time = self.previous and has("scipy") and not jobs <= timed
        return self.has(commit) and not lacks_count and not lacks_time

    def counted(self, commit: str) -> Build:
        if commit not in self.builds:
            build = build_revision(commit, self.here)
            for part in build.parts() if build.can_count else ():
                counts = {job: n.instructions for job, n in part.counts(part.gated()).items()}
                self.store(part.toolchain(), commit, counts)
            self.builds[commit] = build
        return self.builds[commit]

    def store(self, toolchain: str, commit: str, counts: dict[str, float]) -> None:
        known = self.history.toolchains.setdefault(toolchain, {})
        before = known.get(commit, {})
        if any(abs(counts[job] / before[job] - 1) > TOLERANCE for job in before.keys() & counts):
            note(f"{commit[:10]} is now built in another way, so the earlier counts are set apart.")
            earlier = {each: known.pop(each) for each in list(known) if each not in self.builds}
            name = f"{toolchain}, {SET_APART} ({len(self.history.toolchains)})"
            self.history.toolchains[name] = earlier
        known[commit] = known.get(commit, {}) | counts

    def count_the_last_again(self) -> None:
        """That shows whether the build has changed, before a count of the new one is stored."""
        jobs = set(map(job_of, self.here.sources))
        series = (each for name, each in self.history.toolchains.items() if SET_APART not in name)
        counted = [commit for each in series for commit in each if jobs & each[commit].keys()]
        if counted:
            with contextlib.suppress(Failure):
                self.counted(counted[-1])

    def record(self, commit: str, is_stale: bool) -> None:
        if self.here.sources and not self.builds:
            self.count_the_last_again()
        new = self.counted(commit)
        if not new.sources or not has("scipy"):
            return
        jobs = list(map(job_of, new.external_names())) if self.previous else []
        kept = {} if is_stale else self.history.times.get(commit, {})
        self.history.times[commit] = dict.fromkeys(jobs) | kept
        old = self.counted(self.previous or commit)
        if old.has_same_libraries(new):
            times = dict.fromkeys(jobs, Time(0, 0, 0))
        else:
            times = side_by_side(old, new, old.changes_to(new, jobs))
        for job, time in times.items():
            self.history.times[commit][job] = time
            count = f", {new.count(job).instructions:,.0f} instructions" if new.can_count else ""
            note(f"  {job}: time {time.change:+z.0%} ({time.interval()}){count}")


def measure(here: Build, revisions: str, path: Path) -> list[str]:
    """Returns the commits of `revisions`. Each that lacks a figure is measured, and saved."""
    flags = ["--reverse", *PROJECT.history_flags, "--end-of-options"]
    if not (commits := git("rev-list", *flags, revisions, "--", *PROJECT.history_paths).split()):
        raise Failure(f"{revisions} holds no commit to measure.")
    recorder = Recorder(here, load(path), ask_git("rev-parse", "--verify", f"{commits[0]}^"))
    past, skipped = recorder.history, 0
    for commit in commits:
        try:
            # Its time is beside that of the last measured commit, which may now be a later one.
            is_stale = commit != commits[0] and past.skipped.get(commit, 0) != skipped
            if is_stale or not recorder.is_complete(commit):
                recorder.record(commit, is_stale)
        except Failure as error:
            if commit == commits[-1] and not any(map(recorder.has, commits)):
                raise Failure(f"no commit could be measured. In the last, {error}") from error
            reason = str(error).strip().splitlines()[0 if here.sources else -1]
            what = "timed beside the one before" if recorder.has(commit) else "measured"
            note(f"{commit[:10]} cannot be {what}: {reason}")
        if commit in recorder.builds:
            if skipped or commit in past.skipped:
                past.skipped[commit] = skipped
            records.write(path, past, baseline.FORMAT)
        skipped = 0 if recorder.has(commit) else skipped + 1
        if recorder.has(commit) or not recorder.previous:
            recorder.previous = commit
    return commits
