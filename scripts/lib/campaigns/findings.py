"""The findings of a campaign: one directory for each bug."""
import re
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from lib.campaigns.store import Store, digest, files_in, now
from lib.ending import Failure
from lib.files import Json, read_json, write_json, write_whole

MOST_CASES = 4
STATUSES = ("open", "known", "fixed")
# What is known of one spell of a bug, from its coming to its fix.
SPELL = ("first_bad_commit", "bisection", "fixed_in", "passes_on", "doubt")


def how_to_mend(directory: Path) -> str:
    return f"Restore it, or move {directory} away to go on without this finding."


def rank(case: Json) -> tuple[bool, bool, int]:
    """Lower is better: a legal game, then an answer that differs, then a small input."""
    return not case.get("legal"), case.get("expected") == case.get("got"), case["bytes"]


@dataclass
class Finding:
    """`record["cases"]` lists its inputs, the clearest first. It is fixed when all of them pass."""

    directory: Path
    record: Json

    @property
    def is_fixed(self) -> bool:
        return bool(self.record["status"] == "fixed")

    @property
    def case(self) -> Json:
        return dict(self.record["cases"][0])

    @property
    def fails_on(self) -> str:
        """The last commit on which it was seen."""
        return str(self.record.get("fails_on", self.case["commit"]))

    @property
    def is_planted(self) -> bool:
        plant, symptom = self.case["plant"], self.case.get("symptom")
        return bool(plant) and (not symptom or symptom.startswith(f"{plant}:"))

    @property
    def is_in_our_code(self) -> bool:
        return not self.is_planted and not self.case.get("with")

    @property
    def has_enough_cases(self) -> bool:
        """Those of earlier releases do not count, as they may all be illegal games."""
        cases = self.record["cases"]
        return not self.is_fixed and sum("legal" in case for case in cases) >= MOST_CASES

    @property
    def is_settled(self) -> bool:
        """A known one takes no more inputs: that of a later bug would inherit its excuse."""
        return self.has_enough_cases or self.record["status"] == "known"

    @property
    def held_corpus(self) -> Path:
        """Corpus files that it makes fail, set aside until it is fixed."""
        return self.directory / "corpus"

    def hold(self, content: bytes) -> None:
        self.held_corpus.mkdir(exist_ok=True)
        write_whole(self.held_corpus / digest(content), content)

    def content(self, case: Json) -> bytes:
        """A changed input would pass its replay, and so mark the bug as fixed."""
        path = self.path(case)
        if not path.is_file() or not digest(content := path.read_bytes()).startswith(path.stem):
            raise Failure(f"{path} is missing or has changed. {how_to_mend(self.directory)}")
        return content

    def path(self, case: Json) -> Path:
        return self.directory / Path(case["file"]).name

    def page(self, case: Json) -> Path:
        return self.path(case).with_suffix(".html")

    def save(self) -> None:
        write_json(self.directory / "finding.json", self.record)

    def add_case(self, case: Json, content: bytes) -> None:
        case = {**case, "file": f"{digest(content)[:12]}.in", "bytes": len(content)}
        cases = self.record["cases"]
        if self.has_enough_cases or any(old["file"] == case["file"] for old in cases):
            return
        write_whole(self.path(case), content)
        # A bug that comes back is shown by its new input: the old ones pass.
        is_best = not cases or self.is_fixed or rank(case) < rank(cases[0])
        cases.insert(0 if is_best else len(cases), case)

    def acknowledge(self, why: str | None) -> None:
        """None takes it back. The time lets a merge tell which word was the last."""
        self.record.update(status="known" if why else "open", why=why, judged=time.time())

    def seen_on(self, commit: str, clean_commits: list[str]) -> None:
        """`clean_commits` are those of earlier runs, the latest first."""
        if self.is_fixed:
            self.record.update(dict.fromkeys(SPELL), clean_commits=clean_commits)
            self.acknowledge(None)
        self.record.setdefault("clean_commits", clean_commits)
        self.record.update(fails_on=commit, doubt=None)

    def count_sighting(self, store: Store) -> None:
        sightings = self.record["sightings"]
        sightings[store.state["id"]] = sightings.get(store.state["id"], 0) + 1


def load_all(store: Store) -> list[Finding]:
    """Open ones first, and fixed ones last."""
    keys = ["id", "summary", "status", "sightings", "cases"]
    found = [
        Finding(directory, read_json(path, keys, how_to_mend(directory)))
        for directory in files_in(store.directory / "findings")
        for path in directory.glob("finding.json")
    ]
    return sorted(found, key=lambda finding: STATUSES.index(finding.record["status"]))


def named(store: Store, name: str) -> Finding:
    everything = {finding.record["id"]: finding for finding in load_all(store)}
    if name not in everything:
        listing = "".join(f"\n  {each}" for each in everything) or " none."
        raise Failure(f"there is no finding '{name}'. This campaign has:{listing}")
    return everything[name]


def settled_symptoms(store: Store) -> list[str]:
    """Those that are not worth shrinking again."""
    settled = (finding.case for finding in load_all(store) if finding.is_settled)
    return [case["symptom"] for case in settled if "symptom" in case]


def find(store: Store, key: str, known_as: str = "") -> Finding:
    """The finding with this key or id, or a new one that exists once it is saved."""
    name = f"{re.sub('[^a-z0-9]+', '-', key.lower())[:40].strip('-')}-{digest(key.encode())[:6]}"
    everything = {finding.directory.name: finding for finding in load_all(store)}
    for finding in everything.values():
        if finding.record["summary"] == key:
            return finding
    if known_as in everything:
        return everything[known_as]
    # A finding keeps its id when a replay gives it a better summary.
    while name in everything:
        name += "-again"
    directory = store.directory / "findings" / name
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    record = {"format": 1, "id": name, "summary": key, "status": "open", "first_seen": now()}
    return Finding(directory, {**record, "sightings": {}, "cases": []})


def saw_the_fix(other: Finding, finding: Finding) -> bool:
    """Whether `other` passed on all the inputs of `finding`, after all of its sightings."""
    theirs, ours = other.record["sightings"], finding.record["sightings"]
    return (
        other.is_fixed
        and all(count <= theirs.get(key, 0) for key, count in ours.items())
        and all(other.path(case).exists() for case in finding.record["cases"])
    )


def absorb(store: Store, other: Finding) -> None:
    """Doing this twice changes nothing. Only a sighting that is new here reopens a fixed bug."""
    finding = find(store, other.record["summary"], other.directory.name)
    record, sightings = finding.record, other.record["sightings"]
    if not record["cases"]:
        record.update({**other.record, "cases": [], "sightings": {}})
    is_news = any(count > record["sightings"].get(key, 0) for key, count in sightings.items())
    if is_news and not other.is_fixed:
        if finding.is_fixed:
            finding.add_case(other.case, other.content(other.case))
        finding.seen_on(other.fails_on, other.record.get("clean_commits", []))
    elif not finding.is_fixed and saw_the_fix(other, finding):
        record.update(status="fixed", doubt=None, bisection=None)
    for path in files_in(other.held_corpus):
        finding.hold(path.read_bytes())
    # Into a fixed finding each goes to the front, so the best goes last.
    for case in other.record["cases"][:: -1 if finding.is_fixed else 1]:
        finding.add_case(case, other.content(case))
        if other.page(case).exists() and finding.path(case).exists():
            write_whole(finding.page(case), other.page(case).read_bytes())
    for key, count in sightings.items():
        record["sightings"][key] = max(count, record["sightings"].get(key, 0))
    if finding.is_fixed == other.is_fixed:
        record.update({key: record.get(key) or other.record.get(key) for key in SPELL})
        if not finding.is_fixed and other.record.get("judged", 0) > record.get("judged", 0):
            record.update({key: other.record[key] for key in ("status", "why", "judged")})
    finding.save()
