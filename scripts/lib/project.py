"""The code under test: ours, in this checkout, or the user's, in their repository."""
import atexit
import functools
import importlib.util
import os
import shlex
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from lib.children import ROOT, output_of, programs
from lib.terminal import note

DEBIAN_PACKAGES = {"scipy": "python3-scipy", "jinja2": "python3-jinja2", "pygal": "python3-pygal"}


@dataclass(frozen=True)
class Project:
    is_ours: bool
    root: Path  # Of its git repository, if it has one.
    ruins: Path
    clang: str  # Empty if there is none.

    @property
    def corpus(self) -> Path:
        return self.root / "corpus"

    def command(self, name: str) -> str:
        """As the user would type it."""
        if self.is_ours:
            return f"scripts/{name}"
        found = shutil.which("ruins")
        is_on_path = found and self.ruins.samefile(found)
        return f"{'ruins' if is_on_path else shlex.quote(str(self.ruins))} {name}"

    def llvm(self, tool: str) -> str:
        """The one that belongs to its clang."""
        return tool + self.clang.removeprefix("clang")

    def worktree(self, purpose: str) -> Path:
        """Ours stays, so that the next build is quick. The user's has the name of their engine."""
        return ROOT / ".build" / purpose if self.is_ours else scratch() / purpose / self.root.name


@functools.cache
def scratch() -> Path:
    """A folder that lasts until the script ends."""
    folder = Path(tempfile.mkdtemp(prefix="ruins-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def repository_here() -> Path | None:
    folders = Path.cwd(), *Path.cwd().parents
    return next((folder for folder in folders if (folder / ".git").exists()), None)


def current() -> Project:
    """`ruins campaign` and `ruins bench` set these variables. A step of a bisection is in a
    worktree, so it is told the root."""
    if not (ruins := os.environ.get("RUINS_INSTALLED")):
        return Project(True, ROOT, programs("release") / "ruins", "clang-19")
    root = Path(os.environ.get("RUINS_ROOT") or repository_here() or Path.cwd())
    return Project(False, root, Path(ruins), os.environ.get("RUINS_CLANG", ""))


PROJECT = current()


def git(*arguments: str) -> str:
    return output_of(["git", "-C", PROJECT.root, *arguments])


def has(name: str) -> bool:
    """A Python module that we use, or else a program."""
    return bool(importlib.util.find_spec(name) if name in DEBIAN_PACKAGES else shutil.which(name))


def note_if_missing(name: str, loss: str, package: str = "") -> None:
    if not has(name):
        package = package or DEBIAN_PACKAGES.get(name, name)
        note(f"{name} is not installed, so {loss}. On Debian: apt install {package}")
