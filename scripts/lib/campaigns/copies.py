"""Copies of outside engines. A copy is named DIGEST/PATH, and lies in a campaign's kept/."""
import functools
import os
import re
from pathlib import Path

from lib.children import ROOT, capture
from lib.engines import Engine, is_library, libraries_loaded_by
from lib.files import digest, write_whole


def needed_by(file: Path) -> list[str]:
    """Its headers or shared libraries, without the system's."""
    if is_library(file):
        return libraries_loaded_by(file)
    language = "c" if file.suffix == ".c" else "c++"
    words = ["gcc", "-MM", "-MG", "-march=native", "-iquote", f"{file.parent}", "-x", language]
    words += ["-isystem", f"{ROOT}/solver/include", "-include", "ruins/engine.h"]
    rule = capture([*words, file])[1].replace("$$", "$")
    return [re.sub(r"\\([ #])", r"\1", word) for word in re.findall(r" (/(?:\\ |\S)+)", rule)]


@functools.cache
def parts_of(file: Path) -> dict[Path, bytes]:
    """Read once, so that a later edit is not taken for what this run tested."""
    paths = (Path(os.path.normpath(path)) for path in (str(file), *needed_by(file)))
    return {path: path.read_bytes() for path in paths if path.is_file()}


def digest_of(file: Path) -> str:
    return digest("".join(map(digest, parts_of(file).values())).encode())[:12]


def digest_in(copy: str) -> str:
    return Path(copy).parts[0]


def make(file: Path, kept: Path) -> str:
    """A copy of a library would still load the originals of those that it needs."""
    paths = [file] if is_library(file) else list(parts_of(file))
    top, folder = os.path.commonpath([path.parent for path in paths]), Path(digest_of(file))
    for path in paths:
        write_whole(kept / folder / path.relative_to(top), parts_of(file)[path])
    return str(folder / file.relative_to(top))


def make_of_builds(library: Path, kept: Path, name: str) -> str:
    """Of an engine with a build command, from BUILDS/speed/FILE. Its other build goes along."""
    folder = Path(digest_of(library), name)
    for purpose in ("speed", "fuzzing"):
        built = library.parents[1] / purpose / library.name
        copy = kept / folder / purpose / f"{name}.so"
        # The sanitized build can change alone, and an acknowledgement may rest on the earlier one.
        if built.exists() and (purpose == "speed" or not copy.exists()):
            write_whole(copy, built.read_bytes())
    return str(folder / "speed" / f"{name}.so")


def engine_in(copy: str, kept: Path) -> Engine:
    """If it had a build command, its path holds its builds, and no other can be made."""
    path = kept / copy
    is_built = Path(copy).parts[1:-1] == (path.stem, "speed") and path.suffix == ".so"
    return Engine(path.parents[1], "false") if is_built else Engine(path)


def is_unchanged(copy: str, kept: Path) -> bool:
    """Also in what it needs from elsewhere, which could bring a later bug into it."""
    return (kept / copy).is_file() and digest_of(kept / copy) == digest_in(copy)
