"""Builds other revisions, one after another in one place, so that each builds only what changed."""
import os
import signal
from pathlib import Path

from lib.children import ROOT, git, output_of
from lib.ending import Failure
from lib.terminal import note

UNMEASURABLE = 125
PROGRAMS = ("ruins-bench", "ruins-bench-once")


def build_revision(revision: str) -> Path:
    try:
        commit = git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
    except Failure as error:
        raise Failure(f"{revision} is not a revision.") from error
    note(f"Building {commit[:10]}.")
    source = ROOT / ".build" / "revision"
    source.mkdir(parents=True, exist_ok=True)
    environment = {**os.environ, "GIT_INDEX_FILE": f"{source}.index"}
    # Today's compiler may warn of what an earlier one let pass.
    environment.pop("RUINS_WARNINGS_AS_ERRORS", None)
    for step in (
        ["git", "-C", str(ROOT), f"--work-tree={source}", "read-tree", "--reset", "-u", commit],
        ["cmake", "--preset", "release", "-DCMAKE_COMPILE_WARNING_AS_ERROR=OFF"],
        ["ninja", "-C", ".build/release", *PROGRAMS],
    ):
        output_of(step, UNMEASURABLE, cwd=source, env=environment, last_signal=signal.SIGTERM)
    return source / ".build" / "release"
