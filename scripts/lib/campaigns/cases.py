"""A case is one failing input, in the form of the finding.json that our programs write."""
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from lib.engines import Engine, are_committed
from lib.files import Json, digest, write_json, write_whole

FORMAT = 2
# The kind of a failure that no replay has named yet. Its `where` says what is known of it.
UNEXAMINED = "unexamined"
# Where a replay puts the input for a program.
INPUT_FILE = "input.txt"


@dataclass(frozen=True)
class Signature:
    subject: str
    kind: str
    where: str = ""


@dataclass(frozen=True)
class Conditions:
    test: str
    subject: str = ""
    function: str = ""
    files: list[str] = field(default_factory=list)
    plant: str = ""
    oracle: str = "reference"
    law: str = ""
    instruction_set: str = ""
    time: float = 2
    memory: int = 4 << 30
    sanitized: bool = False
    program: str = ""
    arguments: list[str] = field(default_factory=list)
    directory: str = ""
    build: str = ""

    @property
    def is_in_a_fuzzer(self) -> bool:
        return self.sanitized and bool(self.program)

    @property
    def engines(self) -> list[Engine]:
        built = [Engine(Path(self.directory), self.build)] if self.build else []
        return [*(Engine(Path(file)) for file in self.files), *built]

    @property
    def engine_names(self) -> list[str]:
        return [engine.name for engine in self.engines]

    def having(self, engines: Sequence[Engine]) -> "Conditions":
        built = [(str(engine.path), engine.build) for engine in engines if engine.build]
        directory, build = built[0] if built else ("", "")
        files = [str(engine.path) for engine in engines if not engine.build]
        return replace(self, files=files, directory=directory, build=build)

    def with_engines(self, engines: Iterable[Engine]) -> "Conditions":
        """With those of `engines` that are named like its own."""
        return self.having([engine for engine in engines if engine.name in self.engine_names])


@dataclass(frozen=True)
class Side:
    output: str = ""
    step: str = ""
    board: str = ""
    taken: int = 0


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """The part that a campaign uses, or draws on a page. A replay gives the rest again."""

    expected: Side = Side()
    got: Side = Side()
    game: int = 0
    turn: int = 0
    wave: int = 0
    legal: bool = True
    fault: str = ""
    errors: str = ""
    file: str = ""
    line: int = 0
    mistakes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Origin:
    seed: int = 0
    commit: str = ""


@dataclass(frozen=True)
class Case:
    signature: Signature
    conditions: Conditions
    input: str = ""
    input_hex: str = ""
    evidence: Evidence = field(default_factory=Evidence)
    origin: Origin = Origin()
    # A replay tries it many times if it has not failed every time.
    failed: int = 1
    tried: int = 1
    # The rest is the campaign's own, and our programs ignore it.
    found_by: str = ""
    detail: str = ""
    boards: str = ""
    # Of the generator, of our code and of each outside engine, when it last failed.
    digests: dict[str, str] = field(default_factory=dict)
    has_passed: bool = False
    # The digest of an acknowledged copy of its engine that failed it in the same way.
    shared_with: str = ""

    @property
    def content(self) -> bytes:
        return bytes.fromhex(self.input_hex) or self.input.encode()

    @property
    def file_name(self) -> str:
        return f"{digest(self.content)[:12]}.in"

    @property
    def is_named(self) -> bool:
        return self.signature.kind != UNEXAMINED

    @property
    def was_never_shown(self) -> bool:
        return not self.is_named and not self.failed

    @property
    def has_only_a_seed(self) -> bool:
        return bool(self.conditions.program) and INPUT_FILE not in self.conditions.arguments

    @property
    def is_planted(self) -> bool:
        plant = self.conditions.plant
        return bool(plant) and (bool(self.conditions.program) or self.signature.subject == plant)

    @property
    def is_in_the_commits(self) -> bool:
        """Whether what fails is the project's own code."""
        return not self.is_planted and are_committed(self.conditions.engines)

    @property
    def symptom(self) -> str | None:
        """As `ruins agree` names it."""
        is_agree = self.conditions.test == "compare" and self.is_named
        return f"{self.signature.subject}:{self.signature.kind}" if is_agree else None

    def with_content(self, content: bytes) -> "Case":
        if content.isascii():
            return replace(self, input=content.decode(), input_hex="")
        return replace(self, input="", input_hex=content.hex())

    def with_engines(self, engines: Iterable[Engine]) -> "Case":
        return replace(self, conditions=self.conditions.with_engines(engines))

    def labelled(self, what_is_known: str) -> "Case":
        return replace(self, signature=Signature(self.signature.subject, UNEXAMINED, what_is_known))

    def found_like(self, other: "Case") -> "Case":
        """For what a program wrote, whose subject may be the copy that shares the failure."""
        case = replace(self, origin=other.origin, found_by=other.found_by, digests=other.digests)
        named, own = self.signature.subject, self.conditions.subject
        if self.conditions.test != "compare" or named == own:
            return case
        return replace(case, signature=replace(self.signature, subject=own), shared_with=named)

    def as_json(self) -> Json:
        value = {"format": FORMAT, **asdict(self)}
        del value["input" if self.input_hex else "input_hex"]
        return value

    def save_beside_input(self, path: Path) -> None:
        """The input comes last, so whoever lists inputs finds their records."""
        write_json(path.with_suffix(".json"), self.as_json())
        write_whole(path, self.content)
