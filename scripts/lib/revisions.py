"""Builds other commits, one after another in one worktree, so that each builds what changed."""
import functools
import os
import shutil
import signal
from collections.abc import Sequence
from pathlib import Path

from lib.children import capture, output_of
from lib.ending import Failure
from lib.files import lock
from lib.project import PROJECT, git, has

UNBUILDABLE = 125
DIRTY = "-dirty"


def commit_of(revision: str) -> str:
    try:
        return git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    except Failure as error:
        raise Failure(f"{revision} is not a revision.") from error


def current_commit() -> str:
    try:
        # `git describe --dirty` locks the index, and a kill would leave the checkout locked.
        changes = git("--no-optional-locks", "status", "--porcelain", "--untracked-files=no")
        return git("rev-parse", "--short=12", "HEAD").strip() + DIRTY * bool(changes)
    except Failure:
        return "unknown"


def is_exact(commit: str) -> bool:
    """Whether this result of `current_commit` says what every file holds."""
    return commit != "unknown" and not commit.endswith(DIRTY)


def without_changes(commit: str) -> str:
    return commit.removesuffix(DIRTY)


def is_before(old: str, new: str) -> bool:
    """Uncommitted changes count as a commit after their own."""
    commits = map(without_changes, (old, new))
    ancestry = git_words(PROJECT.root, "merge-base", "--is-ancestor", *commits)
    return old != new and capture(ancestry)[0] == 0


@functools.cache
def subject_of(commit: str) -> str:
    """To follow its id. Empty if this repository does not have the commit."""
    words = git_words(PROJECT.root, "log", "-1", "--format=%s", "--end-of-options", commit, "--")
    subject = capture(words)[1].strip() if has("git") else ""
    return f" ({subject})" if subject else ""


def environment() -> dict[str, str]:
    """Git's variables, which a hook sets, would turn commands on the user's own checkout. And
    today's compiler may warn of what an earlier one let pass."""
    unwanted = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "RUINS_WARNINGS_AS_ERRORS")
    return {name: value for name, value in os.environ.items() if name not in unwanted}


def git_words(directory: Path, *arguments: str | Path) -> list[str | Path]:
    return ["git", "-C", directory, "-c", f"core.hooksPath={os.devnull}", *arguments]


def git_in(directory: Path, *arguments: str | Path) -> str:
    return output_of(git_words(directory, *arguments), env=environment()).strip()


def git_directory_of(worktree: Path) -> Path | None:
    """None unless it is whole and ours: in a copied checkout it still belongs to the original."""
    try:
        directory = Path(git_in(worktree, "rev-parse", "--absolute-git-dir"))
        owner = directory / (directory / "gitdir").read_text().strip()
        return directory if owner.samefile(worktree / ".git") else None
    except (Failure, OSError):
        return None


@functools.cache
def reserve(worktree: Path) -> None:
    """Makes or mends `worktree`. It is ours until the script ends, as are the programs in it."""
    worktree.parent.mkdir(parents=True, exist_ok=True)
    lock(Path(f"{worktree}.lock"), f"another run is using {worktree}. Wait until it has ended.")
    if not PROJECT.is_ours:
        # Unlike a worktree of git's, this leaves nothing in their repository if we are killed.
        git_in(PROJECT.root, "clone", "--shared", "--no-checkout", ".", worktree)
    elif directory := git_directory_of(worktree):
        # Git's own locks outlive a kill.
        for stale in directory.rglob("*.lock"):
            stale.unlink()
    else:
        shutil.rmtree(worktree, ignore_errors=True)
        # Git may remember one that was deleted, or half made. That takes --force twice.
        flags = "--force", "--force", "--detach", "--no-checkout"
        git_in(PROJECT.root, "worktree", "add", *flags, worktree)


def check_out(worktree: Path, commit: str) -> None:
    reserve(worktree)
    git_in(worktree, "checkout", "--force", "--detach", commit)
    git_in(worktree, "clean", "--force", "-d", "--exclude=/.build")
    update_submodules(worktree)


def update_submodules(worktree: Path) -> None:
    if (worktree / ".gitmodules").exists():
        git_in(worktree, "submodule", "update", "--init", "--recursive", "--force")


def build(source: Path, preset: str, targets: Sequence[str], timeout: float | None = None) -> Path:
    """Returns the preset's build directory."""
    for step in (["cmake", "--preset", preset], ["ninja", "-C", f".build/{preset}", *targets]):
        output_of(
            step, UNBUILDABLE, timeout=timeout, cwd=source, env=environment(),
            last_signal=signal.SIGTERM,
        )
    return source / ".build" / preset
