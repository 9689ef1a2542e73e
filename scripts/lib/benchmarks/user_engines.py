"""Gets the user's engines ready to be measured."""
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from lib.children import capture, output_of
from lib.ending import COULD_NOT_DO_THE_JOB, FOUND_SOMETHING, Failure
from lib.engines import Engine
from lib.files import scratch
from lib.project import PROJECT


@dataclass(frozen=True)
class Library:
    """An engine as it is compiled for each purpose. The files are named after it."""

    speed: Path
    counting: Path

    @property
    def name(self) -> str:
        return self.speed.stem


def require_right(engine: Engine, builds: Path, is_old: bool) -> None:
    """The benchmarks run an engine unguarded, and the speed of a wrong one is no result."""
    words = ["agree", "--oracle", "scalar", "--seed", "1", "--no-sanitize", *engine.flags]
    words += [f"--out={builds / 'found'}"] if is_old else []
    environment = {**os.environ, "RUINS_BUILDS": str(builds)}
    status, output, errors = capture([PROJECT.ruins, *words], env=environment)
    if status == FOUND_SOMETHING and is_old:
        raise Failure(f"{engine.name} plays some games wrongly there.")
    if status != 0:
        ending = FOUND_SOMETHING if status == FOUND_SOMETHING else COULD_NOT_DO_THE_JOB
        raise Failure(f"nothing was measured.\n{(output + errors).strip()}", ending)


def stripped(library: Path, name: str) -> Path:
    """Valgrind cannot read every compiler's debug information, and a moved comment changes it."""
    bare = Path(tempfile.mkdtemp(dir=scratch()), f"{name}.so")
    if library.is_symlink() and b"ORIGIN" in library.read_bytes():
        bare.symlink_to(library.resolve())  # A copy would not find the libraries beside it.
    else:
        output_of(["objcopy", "--strip-debug", "-R", ".note.gnu.build-id", library, bare])
    return bare


def library_of(name: str, engine: Engine, is_old: bool = False) -> Library:
    builds = Path(tempfile.mkdtemp(dir=scratch()))
    speed = engine.compile("speed", builds)
    require_right(engine, builds, is_old)
    return Library(stripped(speed, name), stripped(engine.compile("counting", builds), name))
