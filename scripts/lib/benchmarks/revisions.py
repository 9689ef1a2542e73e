"""Builds the benchmarks of other revisions."""
from pathlib import Path

from lib.children import ROOT
from lib.revisions import UNBUILDABLE, build_copy, commit_of

UNMEASURABLE = UNBUILDABLE
PROGRAMS = ("ruins-bench", "ruins-bench-once")


def build_revision(revision: str) -> Path:
    return build_copy(commit_of(revision), ROOT / ".build" / "revision", "release", PROGRAMS)
