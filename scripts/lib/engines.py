"""The user's engines, as --with and --build name them."""
import argparse
import os
import re
from dataclasses import dataclass
from pathlib import Path

from lib.children import Words, capture
from lib.ending import COULD_NOT_DO_THE_JOB, Failure
from lib.project import PROJECT, repository_here


@dataclass(frozen=True)
class Engine:
    path: Path  # A source, a library, or the repository in which `build` runs.
    build: str = ""

    @property
    def name(self) -> str:
        return self.path.name if self.build else self.path.stem

    @property
    def flags(self) -> list[str]:
        """For `ruins`, from any directory."""
        if self.build:
            return [f"--build-in={self.path}", f"--build={self.build}"]
        return [f"--with={self.path}"]

    @property
    def is_in_repository(self) -> bool:
        return self.name == PROJECT.root.name if self.build else PROJECT.root in self.path.parents

    def in_worktree(self, worktree: Path) -> "Engine":
        if self.build:
            return Engine(worktree, self.build)
        return Engine(worktree / self.path.relative_to(PROJECT.root))

    def compile(self, purpose: str, builds: Path, status: int = COULD_NOT_DO_THE_JOB) -> Path:
        """Returns BUILDS/PURPOSE/NAME.so, where `ruins` finds it again through RUINS_BUILDS."""
        library = builds / purpose / f"{self.name}.so"
        library.parent.mkdir(parents=True, exist_ok=True)
        words: Words = [PROJECT.ruins, "compile", "--for", purpose]
        source = self.flags if self.build else [str(self.path)]
        environment = {**os.environ, "RUINS_BUILDS": str(builds)}
        result, _, errors = capture([*words, *source, library], env=environment)
        if result != 0:
            raise Failure(errors.removeprefix("ruins: "), status)
        return library


def is_library(file: Path) -> bool:
    return file.read_bytes().startswith(b"\x7fELF")


def libraries_loaded_by(library: Path) -> list[str]:
    """Without the system's."""
    listing = capture(["ldd", library.resolve()])[1]
    return re.findall(r"^\t(?:.* => )?(/(?!(?:usr/)?lib(?:64)?/).*) \(0x", listing, re.M)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--with", dest="files", action="append", default=[], metavar="FILE",
        help="your engine: a C or C++ source, or a shared library",
    )
    parser.add_argument(
        "--build", metavar="COMMAND",
        help="this repository's engine: a shell command that leaves it at $OUT",
    )


def given(arguments: argparse.Namespace) -> tuple[Engine, ...]:
    files = dict.fromkeys(Path(os.path.abspath(file)) for file in getattr(arguments, "files", []))
    if missing := [file for file in files if not file.is_file()]:
        raise Failure(f"{missing[0]} is not a file.")
    engines = list(map(Engine, files))
    if (build := getattr(arguments, "build", None)) is not None:
        if not build or not (root := repository_here()):
            raise Failure("--build takes a command, and works inside a git repository.")
        engines.append(Engine(root, build))
    names = [engine.name for engine in engines]
    if twice := [name for name in names if names.count(name) > 1]:
        raise Failure(f"two engines would be named {twice[0]}. Rename one of the files.")
    if not engines and not PROJECT.is_ours and arguments.command in arguments.need_engine:
        raise Failure("name your engine with --with or --build.")
    return tuple(engines)
