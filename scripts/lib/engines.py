"""The user's engines, as --with and --build name them."""
import argparse
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lib.children import capture
from lib.ending import Failure
from lib.project import PROJECT, repository_here
from lib.revisions import ask_git


@dataclass(frozen=True)
class Engine:
    path: Path  # A source, a library, or the repository in which `build` runs.
    build: str = ""

    @property
    def name(self) -> str:
        return self.path.name if self.build else self.path.stem

    @property
    def identity(self) -> Path | str:
        """A file may move. An unrelated repository may have the same name, and the same command."""
        return self.path if self.build else self.name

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
            def moved(path: re.Match[str]) -> str:
                """A full path would lead to today's file. One that git does not track has to."""
                is_local = os.path.exists(path[0]) and not is_tracked(path[0])
                return path[0] if is_local else f"{worktree}{path[1]}"

            start = rf"(?:(?<=-[IL])|(?<![\w./}}-])){re.escape(str(self.path))}"
            return Engine(worktree, re.sub(start + r"(/[\w./-]*|(?![\w.-]))", moved, self.build))
        return Engine(worktree / self.path.relative_to(PROJECT.root))

    def compile(self, purpose: str, builds: Path) -> Path:
        """Returns BUILDS/PURPOSE/NAME.so, where `ruins` finds it again through RUINS_BUILDS."""
        library = builds / purpose / f"{self.name}.so"
        library.parent.mkdir(parents=True, exist_ok=True)
        source = self.flags if self.build else [str(self.path)]
        environment = {**os.environ, "RUINS_BUILDS": str(builds)}
        status, _, errors = capture(
            [PROJECT.ruins, "compile", "--for", purpose, *source, library], env=environment
        )
        if status != 0:
            raise Failure(errors.removeprefix("ruins: "))
        if self.build and self.is_in_repository and self.path != PROJECT.root:
            self.require_own_sources(library)
        return library

    def require_own_sources(self, library: Path) -> None:
        """Of an older commit. Debug information names the sources, and where they were compiled."""
        made, root = library.read_bytes(), bytes(PROJECT.root)
        # The temporary clone's path may end in that of the repository.
        today = re.findall(rb"(?<![\w./-])" + re.escape(root) + rb"(?:/[^\0]*)?(?=\0)", made)
        sources = {path for path in today if re.search(rb"\.c(?:c|pp|xx)?$", path)}
        is_built_there = root in today and bytes(self.path) not in made
        if is_built_there or any(is_tracked(os.fsdecode(source)) for source in sources):
            raise Failure(f"its build goes to {PROJECT.root}, and so builds today's files.")


def is_tracked(path: str) -> bool:
    return bool(ask_git("ls-files", "--", path))


def are_committed(engines: Sequence[Engine]) -> bool:
    """Whether the project's commits hold them. No engines stand for those that it has anyway."""
    if PROJECT.engine_folders:
        return not engines
    return bool(engines) and all(engine.is_in_repository for engine in engines)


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


def given(arguments: argparse.Namespace, are_needed: bool) -> tuple[Engine, ...]:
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
    if are_needed and not engines and not PROJECT.engine_folders:
        raise Failure("name your engine with --with or --build.")
    return tuple(engines)
