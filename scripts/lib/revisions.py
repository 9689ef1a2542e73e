"""Builds other commits, one after another in one place, so that each builds only what changed."""
import os
import signal
from collections.abc import Sequence
from pathlib import Path

from lib.children import ROOT, git, output_of
from lib.ending import Failure
from lib.terminal import note

UNBUILDABLE = 125


def commit_of(revision: str) -> str:
    try:
        return git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    except Failure as error:
        raise Failure(f"{revision} is not a revision.") from error


def build_copy(
    commit: str, source: Path, preset: str, targets: Sequence[str], timeout: float | None = None
) -> Path:
    """Puts the files of `commit` in `source`, and returns the preset's build directory there."""
    note(f"Building {commit[:10]}.")
    source.mkdir(parents=True, exist_ok=True)
    environment = {**os.environ, "GIT_INDEX_FILE": f"{source}.index"}
    # Today's compiler may warn of what an earlier one let pass.
    environment.pop("RUINS_WARNINGS_AS_ERRORS", None)
    for step in (
        ["git", "-C", str(ROOT), f"--work-tree={source}", "read-tree", "--reset", "-u", commit],
        ["cmake", "--preset", preset, "-DCMAKE_COMPILE_WARNING_AS_ERROR=OFF"],
        ["ninja", "-C", f".build/{preset}", *targets],
    ):
        output_of(
            step, UNBUILDABLE, timeout=timeout, cwd=source, env=environment,
            last_signal=signal.SIGTERM,
        )
    return source / ".build" / preset
