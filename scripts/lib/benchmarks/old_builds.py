"""Gets back the build that a baseline's entry was saved from, and times today's beside it."""
import base64
import lzma
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from lib.benchmarks.baseline import Entry, SavedLibrary
from lib.benchmarks.measure import Build, build_revision, cpu_name
from lib.benchmarks.timing import TOLERANCE, Time, side_by_side
from lib.benchmarks.user_engines import Library
from lib.ending import Failure
from lib.engines import libraries_loaded_by
from lib.files import digest
from lib.revisions import ask_git, commit_of, find_commit, is_exact, is_shallow

# What decides the speed of our fast engines, and the jobs that run little else.
SOLVER = ("solver", "CMakeLists.txt", "CMakePresets.json")
SOLVER_JOBS = r"turns/(?!reference/|dfs/).*|(play|pack|parse)/.*|pipeline/solve"


class NeverKept(Failure):
    """The baseline leads to no old build, as when an earlier release saved it."""


def needs_of(library: Path) -> list[str]:
    return sorted(digest(Path(file).read_bytes()) for file in libraries_loaded_by(library))


def saved_libraries(build: Build) -> dict[str, SavedLibrary]:
    built = [name for name, engine in build.sources.items() if engine.build]
    saved = {}
    for library in build.externals:
        contents = dict.fromkeys(file.read_bytes() for file in (library.counting, library.speed))
        portable, *native = (base64.b64encode(lzma.compress(each)).decode() for each in contents)
        saved[library.name] = SavedLibrary(
            cpu_name(), needs_of(library.speed), portable, next(iter(native), None),
            has_build=library.name in built,
        )
    return saved


def time_library(build: Build, entry: Entry, changes: dict[str, float]) -> dict[str, Time] | None:
    """None if it is the very same library."""
    [library] = build.externals
    if not (saved := entry.libraries.get(library.name)):
        raise NeverKept("the baseline holds no copy of the old library.")
    # A build for one CPU may not run on another, or not at its best.
    if saved.native and saved.cpu == cpu_name():
        text, new = saved.native, library.speed
    else:
        text, new = saved.portable, library.counting if saved.native else library.speed
    try:
        content = lzma.decompress(base64.b64decode(text))
    except (ValueError, lzma.LZMAError) as error:
        raise Failure("the baseline's copy of the old library is damaged.") from error
    if not set(saved.needs) <= set(needs := needs_of(new)):
        raise Failure("a library that the old one loads has changed, and the baseline has no copy.")
    if content == new.read_bytes() and needs == saved.needs:
        return None
    with tempfile.TemporaryDirectory() as scratch:
        old = Path(scratch, new.name)
        old.write_bytes(content)
        before, after = (replace(build, externals=[Library(each, each)]) for each in (old, new))
        return side_by_side(before, after, changes)


def commit_behind(entry: Entry, path: Path) -> str:
    """An entry is often saved with changes that are then committed with it."""
    if ask_git("status", "--porcelain", "--ignored", path.resolve()) == "":
        commit = ask_git("log", "-1", "--format=%H", "--", path.resolve())
        # The oldest commit of a shallow clone seems to add every file.
        if is_shallow() and not find_commit(f"{commit}^"):
            raise NeverKept("this clone is too shallow to hold the baseline's commit.")
        if commit:
            return commit
    if entry.commit and is_exact(entry.commit):
        return commit_of(entry.commit)
    raise NeverKept("no commit is known to hold the code that the baseline was saved from.")


def time_commit(
    build: Build, entry: Entry, commit: str, changes: dict[str, float]
) -> dict[str, Time]:
    """Builds nothing while the counts and the solver are as they were."""
    moved = [job for job, change in changes.items() if abs(change) > TOLERANCE]
    is_changed = ask_git("diff", "--quiet", commit, "--", *SOLVER) is None
    jobs = [job for job in changes if job in moved or is_changed and re.fullmatch(SOLVER_JOBS, job)]
    if not jobs:
        return {}
    old = build_revision(commit, build)
    for job, count in old.counts(moved).items():
        if abs(count.instructions / entry.counts[job].instructions - 1) > TOLERANCE:
            raise Failure(f"{commit[:10]} does not give the baseline's count for {job}.")
    return side_by_side(old, build, {job: changes[job] for job in jobs})
