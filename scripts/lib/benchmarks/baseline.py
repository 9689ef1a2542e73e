"""The baseline file, with an entry for each compiler and instruction set."""
from dataclasses import dataclass, field
from pathlib import Path

from lib import records
from lib.benchmarks.measure import Count, job_of
from lib.children import ROOT

PATH = ROOT / "bench" / "baseline.json"
FORMAT = 2


@dataclass
class EngineFigures:
    turns_per_second: int
    ratio: float  # To the first engine's speed.
    instructions_per_turn: float | None
    ratio_with_packing: float | None = None  # Only of an engine that plays packed games.


@dataclass
class SavedLibrary:
    """A user's engine, to time later builds beside. Each library is in xz, then in base 64."""

    cpu: str
    needs: list[str]  # A hash of each library that it loads, other than the system's.
    portable: str
    native: str | None = None  # Built for `cpu`, where that gives another library.
    has_build: bool = False  # Whether it is named after its repository, and not after a file.


@dataclass
class Entry:
    cpu: str
    flags: str
    target: str  # The one that was timed.
    engines: dict[str, EngineFigures]
    signature: str | None = None  # Of the answers that each engine of packed games gives.
    # These two are by job. A rate is in turns a second.
    rates: dict[str, int] = field(default_factory=dict)
    counts: dict[str, Count] = field(default_factory=dict)
    # What was measured: our own commit, and the user's engines by name.
    commit: str | None = None
    libraries: dict[str, SavedLibrary] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """In format 1, an entry may have only its engines' figures, and nothing by job."""
        for name, engine in self.engines.items():
            self.rates.setdefault(job_of(name), engine.turns_per_second)
            if engine.instructions_per_turn is not None:
                signature = self.signature if engine.ratio_with_packing else None
                self.counts.setdefault(job_of(name), Count(engine.instructions_per_turn, signature))

    @property
    def has_ratios(self) -> bool:
        return "reference" in self.engines


@dataclass
class Baseline:
    toolchains: dict[str, Entry]


def parse(kind: type[records.Record], text: str | bytes, source: object) -> records.Record:
    """A baseline or a history."""
    return records.parse(kind, text, FORMAT, source, also=1)


def load(path: Path) -> Baseline:
    return parse(Baseline, path.read_bytes(), path) if path.exists() else Baseline({})
