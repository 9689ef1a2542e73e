"""The findings of a campaign: one directory for each bug."""
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from lib.campaigns.store import Store, digest, files_in, now
from lib.ending import Failure
from lib.files import Json, read_json, write_json, write_whole

MOST_CASES = 4


def how_to_mend(directory: Path) -> str:
    return f"Restore it, or move {directory} away to go on without this finding."


@dataclass
class Finding:
    """`record["cases"]` lists its inputs, smallest first: a bug is fixed when all of them pass."""

    directory: Path
    record: Json

    @property
    def is_open(self) -> bool:
        return bool(self.record["status"] == "open")

    def content(self, case: Json) -> bytes:
        """A changed input would pass its replay, and so mark the bug as fixed."""
        path = self.path(case)
        if not path.is_file() or not digest(content := path.read_bytes()).startswith(path.stem):
            raise Failure(f"{path} is missing or has changed. {how_to_mend(self.directory)}")
        return content

    def path(self, case: Json) -> Path:
        return self.directory / Path(case["file"]).name

    def save(self) -> None:
        write_json(self.directory / "finding.json", self.record)

    def add_case(self, case: Json, content: bytes) -> None:
        case = {**case, "file": f"{digest(content)[:12]}.in", "bytes": len(content)}
        cases = self.record["cases"]
        if any(old["file"] == case["file"] for old in cases):
            return
        # A bug that comes back is shown by its new input: the old ones pass.
        if not self.is_open:
            cases.insert(0, case)
        elif len(cases) < MOST_CASES:
            cases.append(case)
            cases.sort(key=lambda kept: kept["bytes"])
        else:
            return
        write_whole(self.path(case), content)


def load_all(store: Store) -> list[Finding]:
    """Open ones first."""
    keys = ["id", "summary", "status", "sightings", "cases"]
    found = [
        Finding(directory, read_json(path, keys, how_to_mend(directory)))
        for directory in files_in(store.directory / "findings")
        for path in directory.glob("finding.json")
    ]
    return sorted(found, key=lambda finding: not finding.is_open)


def find(store: Store, key: str) -> Finding:
    """The finding with this key, or a new one that exists once it is saved."""
    name = f"{re.sub('[^a-z0-9]+', '-', key.lower())[:40].strip('-')}-{digest(key.encode())[:6]}"
    directory = store.directory / "findings" / name
    for finding in load_all(store):
        if finding.directory == directory or finding.record["summary"] == key:
            return finding
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir(parents=True)
    record = {"format": 1, "id": name, "summary": key, "status": "open", "first_seen": now()}
    return Finding(directory, {**record, "sightings": {}, "cases": []})


def keep(store: Store, key: str, case: Json, content: bytes) -> Finding:
    finding = find(store, key)
    finding.add_case(case, content)
    sightings = finding.record["sightings"]
    sightings[store.state["id"]] = sightings.get(store.state["id"], 0) + 1
    finding.record.update(status="open", fixed_in=None)
    finding.save()
    return finding


def absorb(store: Store, other: Finding) -> None:
    """Doing this twice changes nothing. Only a sighting that is new here reopens a fixed bug."""
    finding = find(store, other.record["summary"])
    if not finding.record["cases"]:
        finding.record.update({**other.record, "cases": [], "sightings": {}})
    for case in other.record["cases"]:
        finding.add_case(case, other.content(case))
    sightings = finding.record["sightings"]
    for source, count in other.record["sightings"].items():
        if count > sightings.get(source, 0) and other.is_open:
            finding.record.update(status="open", fixed_in=None)
        sightings[source] = max(count, sightings.get(source, 0))
    finding.save()
