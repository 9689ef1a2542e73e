"""The findings of a campaign: one directory for each bug, with a few inputs that show it."""
import re
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import get_args

from lib.campaigns import migration
from lib.campaigns.cases import UNEXAMINED, Case, Signature
from lib.campaigns.life import Event, Life, Merged, Status, after
from lib.ending import Failure
from lib.files import digest, files_in, write_json, write_whole

MOST_CASES = 4
SUMMARIES = {
    "crash": "{subject} crashes", "timeout": "{subject} hangs",
    "memory": "{subject} runs out of memory", "overrun": "{subject} writes past its scores",
    "range": "{subject} answers out of range", "law": "{subject} breaks a law",
    "promise": "{subject} breaks a promise",
}


def summary_of(signature: Signature) -> str:
    if signature.kind == UNEXAMINED:
        return signature.where
    words = SUMMARIES.get(signature.kind, "{subject} disagrees with the oracle ({kind})")
    return words.format(**asdict(signature)) + (f": {signature.where}" if signature.where else "")


def rank(case: Case) -> tuple[bool, bool, bool, int]:
    """Lower is clearer: one that fails today, a legal game, another answer, a small input."""
    same_answer = case.evidence.expected.output == case.evidence.got.output
    return case.has_passed, not case.evidence.legal, same_answer, len(case.content)


@dataclass
class Record:
    life: Life
    other_cases: list[Case]


@dataclass(frozen=True, kw_only=True)
class Stored(Case):
    """finding.json is the clearest case, which `ruins replay` takes, with one more key."""

    campaign: Record


@dataclass
class Finding:
    directory: Path
    life: Life
    # The clearest comes first.
    cases: list[Case]

    @property
    def id(self) -> str:
        return self.directory.name

    @property
    def summary(self) -> str:
        return summary_of(self.cases[0].signature)

    @property
    def is_fixed(self) -> bool:
        return self.life.status == "fixed"

    @property
    def is_known(self) -> bool:
        return self.life.status == "known"

    @property
    def is_new(self) -> bool:
        """Whether a failure with its signature would be news."""
        return self.is_fixed or not self.cases

    @property
    def is_settled(self) -> bool:
        """A known one takes no more inputs: that of a later bug would inherit its excuse."""
        failing = sum(not case.has_passed for case in self.cases)
        return self.is_known or (not self.is_fixed and failing >= MOST_CASES)

    @property
    def file(self) -> Path:
        return self.directory / self.cases[0].file_name

    @property
    def page(self) -> Path:
        return self.file.with_suffix(".html")

    def has(self, signature: Signature) -> bool:
        return any(case.signature == signature for case in self.cases)

    def note(self, event: Event) -> None:
        self.life = after(self.life, event)

    def add(self, case: Case) -> None:
        write_whole(self.directory / case.file_name, case.content)
        key = case.signature, case.content
        others = [old for old in self.cases if (old.signature, old.content) != key]
        self.cases = sorted([*others, case], key=rank)

    def held(self) -> list[Path]:
        """Corpus files that it makes fail, set aside until it is fixed."""
        return files_in(self.directory / "corpus")

    def hold(self, content: bytes) -> None:
        write_whole(self.directory / "corpus" / digest(content), content)

    def save(self) -> None:
        record = asdict(Record(self.life, self.cases[1:]))
        write_json(self.directory / "finding.json", {**self.cases[0].as_json(), "campaign": record})


def load(path: Path) -> Finding:
    advice = f"Restore it, or move {path.parent} away to go on without this finding."
    record = migration.read(Stored, path, advice).campaign
    cases = [migration.read(Case, path), *record.other_cases]
    # A changed input would pass its replay, and so mark the bug as fixed.
    for case in cases:
        file = path.with_name(case.file_name)
        if not file.is_file() or file.read_bytes() != case.content:
            raise Failure(f"{file} is missing or has changed. {advice}")
    return Finding(path.parent, record.life, cases)


def load_all(folder: Path) -> list[Finding]:
    """Open ones first, and fixed ones last."""
    found = map(load, sorted(folder.glob("[!.]*/finding.json")))
    return sorted(found, key=lambda finding: get_args(Status).index(finding.life.status))


def find(
    folder: Path, signature: Signature, fits: Callable[[Finding], bool], life: Life, name: str = ""
) -> Finding:
    """One with this signature that fits, or a new one with this life that exists once it is saved.
    A known one comes first, as it fits only what its acknowledgement covers."""
    for finding in sorted(load_all(folder), key=lambda finding: not finding.is_known):
        if finding.has(signature) and fits(finding):
            return finding
    summary = summary_of(signature)
    words = re.sub("[^a-z0-9]+", "-", summary.lower())[:40].strip("-")
    name = name or f"{words}-{digest(summary.encode())[:6]}"
    while (folder / name / "finding.json").exists():
        name += "-again"
    return Finding(folder / name, life, [])


def absorb(folder: Path, other: Finding, fits: Callable[[Finding], bool]) -> None:
    """A finding of the same id is the same one, unless replays have told the two apart."""
    path, theirs = folder / other.id / "finding.json", other.cases[0]
    finding = load(path) if path.exists() else None
    if not finding or not fits(finding) or (
        theirs.is_named and finding.cases[0].is_named and not finding.has(theirs.signature)
    ):
        finding = find(folder, theirs.signature, fits, other.life, other.id)
    inputs, was_new = {case.content for case in finding.cases}, finding.is_new
    is_outdated = other.life.returns > finding.life.returns
    finding.note(Merged(other.life, inputs <= {case.content for case in other.cases}))
    takes_all = not inputs or is_outdated or (was_new and not finding.is_fixed)
    for case in other.cases:
        if takes_all or (case.content not in inputs and len(finding.cases) < MOST_CASES):
            finding.add(case)
    for held in other.held():
        finding.hold(held.read_bytes())
    if other.page.exists() and other.page.name == finding.page.name:
        write_whole(finding.page, other.page.read_bytes())
    finding.save()
