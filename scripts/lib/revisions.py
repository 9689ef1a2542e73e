"""Asks git about commits, and checks them out in one worktree, so each builds what changed."""
import functools
import os
import shutil
from pathlib import Path

from lib.children import Words, output_of, outside_environment
from lib.ending import Failure
from lib.files import lock
from lib.project import PROJECT

DIRTY = "-dirty"
# `git status` would lock the index, and a kill would leave the checkout locked.
GIT: Words = ["git", "--no-optional-locks", "-c", f"core.hooksPath={os.devnull}"]


def git(*arguments: str | Path, at: Path = PROJECT.root) -> str:
    return output_of([*GIT, "-C", at, *arguments], env=outside_environment()).strip()


def ask_git(*arguments: str | Path, at: Path = PROJECT.root) -> str | None:
    """None if it says no, or if there is no git or no repository."""
    try:
        return git(*arguments, at=at)
    except Failure:
        return None


def find_commit(revision: str, at: Path = PROJECT.root) -> str | None:
    return ask_git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}", at=at)


def is_shallow(at: Path = PROJECT.root) -> bool:
    return ask_git("rev-parse", "--is-shallow-repository", at=at) == "true"


def commit_of(revision: str) -> str:
    if not (commit := find_commit(revision)):
        raise Failure(f"{revision} is not a revision.")
    return commit


def current_commit() -> str:
    changes = ask_git("status", "--porcelain", "--untracked-files=no")
    commit = ask_git("rev-parse", "--short=12", "HEAD")
    return commit + DIRTY * bool(changes) if commit and changes is not None else "unknown"


def is_exact(commit: str) -> bool:
    """Whether this result of `current_commit` says what every file holds."""
    return commit != "unknown" and not commit.endswith(DIRTY)


def without_changes(commit: str) -> str:
    return commit.removesuffix(DIRTY)


def is_before(old: str, new: str) -> bool:
    """Uncommitted changes count as a commit after their own."""
    commits = map(without_changes, (old, new))
    return old != new and ask_git("merge-base", "--is-ancestor", *commits) is not None


@functools.cache
def subject_of(commit: str) -> str | None:
    """None if this repository does not have the commit."""
    return ask_git("log", "-1", "--format=%s", "--end-of-options", commit, "--")


@functools.cache
def reserve(worktree: Path) -> None:
    """It is ours until the script ends, as are the programs in it. It gets a new clone's .git each
    time, so a kill leaves no lock in it, and nothing in the project's own repository."""
    worktree.mkdir(parents=True, exist_ok=True)
    lock(Path(f"{worktree}.lock"), f"another run is using {worktree}. Wait until it has ended.")
    shutil.rmtree(worktree / ".git", ignore_errors=True)
    (worktree / ".git").unlink(missing_ok=True)
    git("clone", "--shared", "--bare", ".", worktree / ".git")
    git("config", "--file", worktree / ".git/config", "core.bare", "false")


def check_out(worktree: Path, commit: str) -> None:
    reserve(worktree)
    if not (worktree / ".git/index").exists():
        # Otherwise every file would be written anew, and then compiled.
        git("reset", commit, "--", at=worktree)
    git("checkout", "--force", "--detach", commit, at=worktree)
    git("clean", "--force", "-d", "--exclude=/.build", at=worktree)
    update_submodules(worktree)


def update_submodules(worktree: Path) -> None:
    if (worktree / ".gitmodules").exists():
        git("submodule", "update", "--init", "--recursive", "--force", at=worktree)
