"""Finds the commit that brought a bug, and the one that fixed it, with `git bisect run`."""
import math
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from lib import revisions
from lib.campaigns.bisection_step import FAILS, PASSES
from lib.campaigns.findings import Finding
from lib.campaigns.store import Store
from lib.children import ROOT, call, outside_environment
from lib.ending import Failure
from lib.project import PROJECT
from lib.revisions import DIRTY, ask_git, commit_of, current_commit, git, is_before, without_changes
from lib.terminal import note

TIMED_OUT = 124


class Bisector:
    def __init__(self, store: Store, seconds: float, wanted: list[Finding]) -> None:
        self.worktree = PROJECT.worktree("bisection")
        revisions.reserve(self.worktree)
        self.deadline = time.monotonic() + seconds
        # The next run clears work/.
        verdicts = tempfile.mkdtemp(dir=store.work)
        self.step = [sys.executable, "-Bm", "lib.campaigns.bisection_step", verdicts]
        self.step += [str(finding.directory) for finding in wanted]

    def call(self, *words: str | Path) -> int:
        """`timeout` ends the builds too, and also when we die."""
        left = max(0.001, self.deadline - time.monotonic())
        environment = {**outside_environment(), "PYTHONPATH": str(ROOT / "scripts")}
        environment["RUINS_ROOT"] = str(PROJECT.root)
        limited = ["timeout", str(left), *words]
        status = call(limited, cwd=self.worktree, env=environment, stdout=subprocess.DEVNULL)
        if status == TIMED_OUT:
            raise Failure("its --bisect-time ran out.")
        return status

    def test(self, commit: str, finding: Finding) -> int:
        revisions.check_out(self.worktree, commit_of(without_changes(commit)))
        return self.call(*self.step, f"--finding={finding.id}")

    def first_change(self, finding: Finding, old: str, new: str, to: int) -> str:
        """The commit after `old` from which a replay gives the verdict `to`, as `new` did."""
        verdict, former = self.test(new, finding), FAILS if to == PASSES else PASSES
        if verdict == former and new.endswith(DIRTY):
            return new
        if verdict != to:
            raise Failure(f"a fresh build of {new} does not give what the campaign saw.")
        if self.test(old, finding) != former:
            raise Failure(f"a fresh build of {old} does not {'pass' if to == FAILS else 'fail'}.")
        old, new = without_changes(old), without_changes(new)
        step = [*self.step, f"--finding={finding.id}", *[f"--fix-after={old}"] * (to == PASSES)]
        for flags in ((), ("--first-parent",)):
            commit = self.search(step, old, new, *flags)
            # Git takes all before `old` to pass. A branch from there may have an earlier bug.
            if to == PASSES or self.test(f"{commit}^", finding) != FAILS:
                return commit
        raise Failure(f"it also fails on a branch that began before {old}.")

    def search(self, step: list[str], old: str, new: str, *flags: str) -> str:
        git("bisect", "start", *flags, new, old, "--", at=self.worktree)
        self.call(*revisions.GIT, "bisect", "run", *step)
        left = [*flags, "--reverse", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*"]
        suspects = [commit[:12] for commit in git("rev-list", *left, at=self.worktree).split()]
        git("bisect", "reset", at=self.worktree)
        if len(suspects) > 1:
            raise Failure(f"it is one of {', '.join(suspects)}: only the last can be tested.")
        return suspects[0]

    def find_cause(self, finding: Finding, goods: list[str]) -> None:
        """A run may have been clean by luck, so `goods` are tried in turn."""
        good = next((commit for commit in goods if self.test(commit, finding) == PASSES), None)
        if not good:
            tried = ", ".join(goods)
            raise Failure(f"it fails or cannot be built on {tried}. Name a commit with --good.")
        commit = self.first_change(finding, good, finding.life.fails_on, FAILS)
        finding.life = replace(finding.life, first_bad_commit=commit, bisection=None)
        finding.save()
        note(f"{finding.summary}: the first bad commit is {commit}.")

    def find_fix(self, finding: Finding, passes_on: str) -> None:
        commit = self.first_change(finding, finding.life.fails_on, passes_on, PASSES)
        finding.life = replace(finding.life, fixed_in=commit, bisection=None)
        finding.save()
        note(f"{finding.summary}: fixed in {commit}.")


def clean_commits(finding: Finding) -> list[str]:
    """Those that may pass. First come those of earlier runs, and then, if the project is quick to
    build, others from further and further back."""
    fails_on = finding.life.fails_on
    commits = [each for each in finding.life.clean_commits if is_before(each, fails_on)]
    if not PROJECT.is_quick_to_build:
        return commits
    listing = ["rev-list", "--first-parent", "--abbrev-commit", "--abbrev=12"]
    line = (ask_git(*listing, without_changes(fails_on), "--") or "").split()
    line = line if fails_on.endswith(DIRTY) else line[1:]
    further = [line[2**n - 1] for n in range(len(line).bit_length())]
    return list(dict.fromkeys([*commits, *further, *line[-1:]]))


def fix_to_find(finding: Finding) -> str | None:
    """A commit on which it passes, if the one that fixed it is still to be named. A fix that was
    not committed then may be in this commit."""
    life, passes_on = finding.life, finding.life.passes_on
    if not finding.is_fixed or not passes_on or not (life.fixed_in or DIRTY).endswith(DIRTY):
        return None
    if passes_on.endswith(DIRTY) and is_before(passes_on, commit := current_commit()):
        passes_on = commit
    return passes_on if passes_on != life.fixed_in and is_before(life.fails_on, passes_on) else None


def is_due(finding: Finding) -> bool:
    if finding.life.bisection or not finding.cases[0].is_in_the_commits:
        return False
    if finding.is_fixed:
        return bool(fix_to_find(finding))
    return not finding.life.first_bad_commit and bool(clean_commits(finding))


def bisect_news(store: Store, seconds: float) -> None:
    """What cannot be told is noted in the finding, and left to the command `bisect`."""
    if not (wanted := list(filter(is_due, store.findings()))):
        return
    try:
        bisector = Bisector(store, seconds, wanted)
    except (Failure, OSError) as error:
        return note(f"No bisection: {error}")
    for finding in wanted:
        try:
            if passes_on := fix_to_find(finding):
                bisector.find_fix(finding, passes_on)
            else:
                bisector.find_cause(finding, clean_commits(finding))
        except Failure as error:
            finding.life = replace(finding.life, bisection=f"Bisection cannot tell: {error}")
            finding.save()


def bisect(store: Store, finding: Finding, good: str | None) -> None:
    if not finding.cases[0].is_in_the_commits:
        raise Failure(f"this finding is of a plant or an engine that {PROJECT.root} does not hold.")
    goods = [commit_of(good)[:12]] if good else clean_commits(finding)
    if good and not is_before(goods[0], finding.life.fails_on):
        raise Failure(f"{good} does not come before {finding.life.fails_on}, where it failed.")
    bisector = Bisector(store, math.inf, [finding])
    if passes_on := fix_to_find(finding):
        bisector.find_fix(finding, passes_on)
    if not goods:
        raise Failure("no earlier commit has run clean. Name one that passes with --good.")
    bisector.find_cause(finding, goods)
