"""Gets the user's engines ready to be measured."""
import os
import tempfile
from pathlib import Path

from lib.children import capture, output_of
from lib.ending import FOUND_SOMETHING, Failure
from lib.engines import Engine
from lib.project import PROJECT, scratch


def require_right(engine: Engine, builds: Path, status: int, is_old: bool) -> None:
    """The benchmarks run an engine unguarded, and the speed of a wrong one is no result."""
    words = ["agree", "--oracle", "scalar", "--seed", "1", "--no-sanitize", *engine.flags]
    words += [f"--out={builds / 'found'}"] if is_old else []
    environment = {**os.environ, "RUINS_BUILDS": str(builds)}
    result, output, errors = capture([PROJECT.ruins, *words], env=environment)
    if result == FOUND_SOMETHING and is_old:
        raise Failure(f"{engine.name} plays some games wrongly there.", status)
    if result != 0:
        ending = FOUND_SOMETHING if result == FOUND_SOMETHING else status
        raise Failure(f"nothing was measured.\n{(output + errors).strip()}", ending)


def libraries(
    engines: dict[str, Engine], status: int, is_old: bool = False
) -> dict[str, list[Path]]:
    """For "speed" and for "counting", under these names. They lose their debug information, which
    Valgrind cannot read from every compiler, and which a moved comment changes."""
    builds, made = Path(tempfile.mkdtemp(dir=scratch())), dict[str, list[Path]]()
    for purpose in ("speed", "counting"):
        for name, engine in engines.items():
            library = engine.compile(purpose, builds, status)
            if purpose == "speed":
                require_right(engine, builds, status, is_old)
            bare = builds / f"bare-{purpose}" / f"{name}.so"
            bare.parent.mkdir(exist_ok=True)
            output_of(["objcopy", "--strip-debug", "-R", ".note.gnu.build-id", library, bare])
            made.setdefault(purpose, []).append(bare)
    return made
