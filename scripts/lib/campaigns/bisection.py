"""Finds the commit that brought a bug, and the one that fixed it, in a copy of the checkout."""
import fcntl
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager

from lib.campaigns import findings
from lib.campaigns.findings import Finding
from lib.campaigns.replays import Replayer
from lib.campaigns.settings import AGREE_ORACLES, Settings
from lib.campaigns.store import Store
from lib.children import ROOT, capture, git
from lib.ending import Failure
from lib.revisions import UNBUILDABLE, build_copy, commit_of
from lib.terminal import note

COPY = ROOT / ".build" / "bisection"
DIRTY = "-dirty"


def is_before(old: str, new: str) -> bool:
    """Uncommitted changes count as a commit after their own."""
    ancestry = ["git", "-C", str(ROOT), "merge-base", "--is-ancestor"]
    bare = [commit.removesuffix(DIRTY) for commit in (old, new)]
    return old != new and capture([*ancestry, *bare])[0] == 0


def clean_commits(finding: Finding) -> list[str]:
    bad = finding.fails_on
    return [commit for commit in finding.record.get("clean_commits", []) if is_before(commit, bad)]


class Bisector:
    def __init__(self, store: Store, seconds: float, wanted: list[Finding]) -> None:
        self.store, self.wanted = store, wanted
        self.deadline = time.monotonic() + seconds
        self.verdicts: dict[tuple[str, str], bool | None] = {}

    def fails_on(self, commit: str, finding: Finding) -> bool | None:
        """None if the commit does not build, or a replay cannot tell."""
        if (commit, finding.record["id"]) not in self.verdicts:
            worker = finding.case["worker"]
            built = self.build(commit, "release", "ruins") and (
                worker in AGREE_ORACLES or self.build(commit, "fuzz", f"fuzz-{worker}")
            )
            # One bug may have several symptoms, and a replay costs less than a build.
            for each in (each for each in self.wanted if each.case["worker"] == worker):
                self.verdicts[commit, each.record["id"]] = self.replay(each) if built else None
        return self.verdicts[commit, finding.record["id"]]

    def build(self, commit: str, preset: str, target: str) -> bool:
        left = self.deadline - time.monotonic()
        try:
            if left > 0:
                build_copy(commit, COPY, preset, [target], left)
                return True
        except Failure as error:
            if error.status != UNBUILDABLE:
                raise
            if time.monotonic() < self.deadline:
                note(f"{commit[:10]} does not build: {str(error).splitlines()[-1]}")
                return False
        raise Failure("the time for bisection ran out.")

    def replay(self, finding: Finding) -> bool | None:
        replayer = Replayer(self.store.work, Settings(root=COPY))
        # Inputs that pass since an earlier fix would lead to the earlier bug's commit.
        cases = [case for case in finding.record["cases"] if not case.get("passes")]
        try:
            verdicts = [replayer.judge(finding, case) for case in cases or finding.record["cases"]]
        except Failure:
            return None
        if any(verdict.symptom for verdict in verdicts):
            return True
        return None if all(verdict.doubt for verdict in verdicts) else False

    def first_change(self, finding: Finding, old: str, new: str, to_failing: bool) -> str:
        """The commit after `old` from which the replay gives what it gave on `new`."""
        newest, olds = commit_of(new.removesuffix(DIRTY)), [commit_of(old.removesuffix(DIRTY))]
        fails = self.fails_on(newest, finding)
        if fails == (not to_failing) and new.endswith(DIRTY):
            return new
        if fails != to_failing:
            raise Failure(f"a fresh build of {new} does not give what the campaign saw.")
        if self.fails_on(olds[0], finding) != (not to_failing):
            raise Failure(f"a fresh build of {old} does not {'pass' if to_failing else 'fail'}.")
        # A branch that began before the bug passes, and has fixed nothing.
        listed = ["rev-list", "--bisect-all", *([] if to_failing else ["--ancestry-path"])]
        while True:
            listing = git(*listed, newest, "--not", *olds).splitlines()
            between = [line.split()[0] for line in listing if not line.startswith(newest)]
            if not between:
                return newest[:12]
            verdicts = ((commit, self.fails_on(commit, finding)) for commit in between)
            commit, fails = next((pair for pair in verdicts if pair[1] is not None), ("", None))
            if fails is None:
                suspects = ", ".join(commit[:12] for commit in [*between, newest])
                raise Failure(f"it is one of {suspects}: only the last can be tested.")
            if fails == to_failing:
                newest = commit
            else:
                olds.append(commit)

    def find_cause(self, finding: Finding, goods: list[str]) -> None:
        """A run may have been clean by luck, so `goods` are tried in turn."""
        bare = (commit_of(commit.removesuffix(DIRTY)) for commit in goods)
        good = next((commit for commit in bare if self.fails_on(commit, finding) is False), None)
        if not good:
            raise Failure(
                f"it is not seen to pass on {', '.join(goods)}. Name an older commit with --good."
            )
        commit = self.first_change(finding, good, finding.fails_on, True)
        finding.record.update(first_bad_commit=commit, bisection=None)
        note(f"{finding.record['summary']}: the first bad commit is {commit}.")

    def find_fix(self, finding: Finding, passes_on: str) -> None:
        commit = self.first_change(finding, finding.fails_on, passes_on, False)
        finding.record.update(fixed_in=commit, bisection=None)
        note(f"{finding.record['summary']}: fixed in {commit}.")


@contextmanager
def bisector(store: Store, seconds: float, wanted: list[Finding]) -> Iterator[Bisector]:
    COPY.parent.mkdir(exist_ok=True)
    with COPY.with_suffix(".lock").open("a") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError) as error:
            raise Failure(f"another bisection is using {COPY}.") from error
        # Git's lock on the copy's index outlives a kill.
        COPY.with_suffix(".index.lock").unlink(missing_ok=True)
        yield Bisector(store, seconds, wanted)


def fix_to_find(finding: Finding, commit: str) -> str | None:
    """A commit on which it passes, if the one that fixed it is still to be named. A fix that was
    not committed then may be in `commit`."""
    record = finding.record
    passes_on, fixed_in = record.get("passes_on"), record.get("fixed_in") or DIRTY
    if not finding.is_fixed or not passes_on or not fixed_in.endswith(DIRTY):
        return None
    if passes_on.endswith(DIRTY) and is_before(passes_on, commit):
        passes_on = commit
    is_due = passes_on != record.get("fixed_in") and is_before(finding.fails_on, passes_on)
    return passes_on if is_due else None


def bisect_news(store: Store, commit: str, seconds: float) -> None:
    """What cannot be told is noted in the finding, and left to `scripts/campaign bisect`."""
    def needs_cause(finding: Finding) -> bool:
        is_due = not finding.is_fixed and not finding.record.get("first_bad_commit")
        return is_due and bool(clean_commits(finding))

    wanted = [
        finding
        for finding in findings.load_all(store)
        if finding.is_in_our_code and not finding.record.get("bisection")
        and (needs_cause(finding) or fix_to_find(finding, commit))
    ]
    if not wanted:
        return
    try:
        with bisector(store, seconds, wanted) as search:
            for finding in wanted:
                try:
                    if passes_on := fix_to_find(finding, commit):
                        search.find_fix(finding, passes_on)
                    else:
                        search.find_cause(finding, clean_commits(finding))
                except Failure as error:
                    finding.record["bisection"] = f"Bisection cannot tell: {error}"
                finding.save()
    except (Failure, OSError) as error:
        note(f"No bisection: {error}")


def bisect(store: Store, finding: Finding, commit: str, good: str | None) -> None:
    if not finding.is_in_our_code:
        raise Failure("this finding is of a plant or an engine from outside, which no commit has.")
    goods = [commit_of(good)[:12]] if good else clean_commits(finding)
    if good and not is_before(goods[0], finding.fails_on):
        raise Failure(f"{good} does not come before {finding.fails_on}, where it failed.")
    with bisector(store, math.inf, [finding]) as search:
        if passes_on := fix_to_find(finding, commit):
            search.find_fix(finding, passes_on)
            finding.save()
        if not goods:
            raise Failure("no earlier commit has run clean. Name one that passes with --good.")
        search.find_cause(finding, goods)
        finding.save()
