"""The list of mutants that no test can kill, because they change no result."""
import tomllib
from dataclasses import dataclass
from pathlib import Path

from lib.ending import Failure
from lib.mutation.mutants import Mutant

FILE = "props/equivalent_mutants.toml"


@dataclass(frozen=True)
class Equivalent:
    file: str
    line: str
    reason: str
    becomes: list[str] | None = None  # None stands for all of the line's that no test kills.

    def covers(self, mutant: Mutant) -> bool:
        if mutant.file != self.file:
            return False
        old, new = mutant.change()
        return old == self.line and (self.becomes is None or new in self.becomes)


def read_equivalents(root: Path) -> list[Equivalent]:
    try:
        tables = tomllib.loads((root / FILE).read_text())
        entries = [Equivalent(file, **entry) for file in tables for entry in tables[file]]
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise Failure(f"{FILE} is damaged: {error}. See docs/mutation.md.") from error
    for entry in entries:
        if not entry.reason.strip():
            raise Failure(f"{FILE} gives no reason for: {entry.line}")
    return entries
