"""Gets the user's engines ready to be measured."""
from pathlib import Path

from lib.benchmarks import baseline
from lib.children import capture, output_of, programs
from lib.ending import COULD_NOT_DO_THE_JOB, FOUND_SOMETHING, Failure

RUINS = programs("release") / "ruins"


def baseline_path(files: list[Path], given: Path | None) -> Path:
    if not files:
        return given or baseline.PATH
    if given and given.resolve() == baseline.PATH:
        raise Failure(f"{given} is the baseline of ruins itself. Name a file of your own.")
    return given or files[0].with_suffix(".baseline.json")


def require_right(files: list[Path]) -> None:
    """The benchmarks run an engine unguarded, and the speed of a wrong one is no result."""
    flags = [f"--with={file}" for file in files]
    status, output, errors = capture([RUINS, "agree", "--oracle", "scalar", "--seed", "1", *flags])
    if status != 0:
        ending = FOUND_SOMETHING if status == FOUND_SOMETHING else COULD_NOT_DO_THE_JOB
        raise Failure(f"nothing was measured.\n{(output + errors).strip()}", ending)


def libraries(files: list[Path], scratch: Path) -> dict[str, list[Path]]:
    if not files:
        return {}
    require_right(files)
    made: dict[str, list[Path]] = {}
    for purpose in ("speed", "counting"):
        (scratch / purpose).mkdir()
        made[purpose] = [scratch / purpose / f"{file.stem}.so" for file in files]
        for file, library in zip(files, made[purpose]):
            output_of([RUINS, "compile", "--for", purpose, file.absolute(), library])
    return made
