"""The programs and Python modules that a machine may lack."""
import importlib.util
import shutil

from lib.terminal import note

DEBIAN_PACKAGES = {"scipy": "python3-scipy", "jinja2": "python3-jinja2", "pygal": "python3-pygal"}


def has(name: str) -> bool:
    """A Python module that we use, or else a program."""
    return bool(importlib.util.find_spec(name) if name in DEBIAN_PACKAGES else shutil.which(name))


def note_if_missing(name: str, loss: str, package: str = "") -> None:
    if not has(name):
        package = package or DEBIAN_PACKAGES.get(name, name)
        note(f"{name} is not installed, so {loss}. On Debian: apt install {package}")
