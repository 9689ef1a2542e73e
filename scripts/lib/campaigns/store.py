"""A campaign directory. Every file in it appears whole or not at all."""
import fcntl
import hashlib
import os
import re
import shutil
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from lib.children import ROOT, git
from lib.ending import Failure
from lib.files import Json, read_json, write_json, write_whole

TARGETS = ("games", "batches", "reader", "shrinker")
EXACT_GAME = re.compile(rb"[0-9]+ [0-9]+\n(?:[1-7 ]{9}\n){5}[1-7 ]*\n")
WORK = ("executions", "turns", "turns_against_reference", "seconds")
# The workers whose every turn the reference plays too.
WITH_REFERENCE = ("games", "agree-reference")
MOST_SAMPLES = 2000
FEWEST_FREE_BYTES = 16 << 20


def digest(content: bytes) -> str:
    """The name that libFuzzer gives to a file with this content."""
    return hashlib.sha1(content, usedforsecurity=False).hexdigest()


def files_in(directory: Path) -> list[Path]:
    """Without drafts, whose names begin with a dot."""
    return sorted(directory.glob("[!.]*"))


def origin_of(incoming: Path) -> Json:
    """Which worker left this input, and how it was run."""
    advice = f"Move {incoming} away to go on without it."
    return read_json(incoming.with_suffix(".json"), ["worker", "plant"], advice)


def current_commit() -> str:
    try:
        # `git describe --dirty` locks the index, and a kill would leave the checkout locked.
        changes = git("--no-optional-locks", "status", "--porcelain", "--untracked-files=no")
        return git("rev-parse", "--short=12", "HEAD").strip() + "-dirty" * bool(changes)
    except Failure:
        return "unknown"


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Store:
    def __init__(self, directory: Path) -> None:
        self.directory = directory.resolve()
        self.state_file = self.directory / "campaign.json"
        self.work = self.directory / "work"
        self.incoming = self.directory / "incoming"
        self.libraries = self.directory / "engines"
        self.state: Json = {}

    def load(self) -> "Store":
        if not self.state_file.exists():
            raise Failure(f"{self.directory} is not a campaign directory.")
        self.state = read_json(self.state_file, ["id", "ledgers", "last_run"])
        # Earlier releases did not keep this count, but it follows from the worker.
        for ledger in self.state["ledgers"].values():
            for worker, work in ledger["workers"].items():
                work.setdefault(WORK[2], work["turns"] if worker in WITH_REFERENCE else 0)
        return self

    @contextmanager
    def locked(self) -> Iterator["Store"]:
        """Opens the campaign for changes, and starts it if the directory is new or empty."""
        self.directory.mkdir(parents=True, exist_ok=True)
        if not self.state_file.exists() and any(
            path.name != "lock" for path in files_in(self.directory)
        ):
            raise Failure(f"{self.directory} holds other files. Give a new or empty directory.")
        with (self.directory / "lock").open("a+") as lock:
            try:
                fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError) as error:
                raise Failure(f"{self.directory} is in use by another run.") from error
            if not self.state_file.exists():
                self.state = {"format": 1, "id": "", "ledgers": {}, "last_run": {}}
            else:
                self.load()
            # A copy counts its work in a ledger of its own, so that a merge adds up both.
            if self.state.get("home") != str(self.directory):
                self.state.update(id=uuid.uuid4().hex, home=str(self.directory))
                self.save()
            for directory in (self.work, self.incoming, *map(self.corpus, TARGETS)):
                directory.mkdir(parents=True, exist_ok=True)
            yield self

    def in_use(self) -> bool:
        """Whether another process holds the lock. Taking it to find out could refuse a run."""
        try:
            with (self.directory / "lock").open("rb") as lock:
                os.lockf(lock.fileno(), os.F_TEST, 0)
        except (BlockingIOError, PermissionError):
            return True
        except FileNotFoundError:
            pass
        return False

    def save(self) -> None:
        write_json(self.state_file, self.state)

    def require_room(self) -> None:
        if shutil.disk_usage(self.directory).free < FEWEST_FREE_BYTES:
            raise Failure(f"the disk that holds {self.directory} is full.")

    def corpus(self, target: str) -> Path:
        return self.directory / "corpus" / target

    def corpus_sizes(self) -> dict[str, int]:
        return {target: len(files_in(self.corpus(target))) for target in TARGETS}

    def unexamined(self) -> list[Path]:
        return sorted(self.incoming.glob("[!.]*.in"))

    def add_to_corpus(self, target: str, content: bytes) -> None:
        path = self.corpus(target) / digest(content)
        if not path.exists():
            # The draft lies elsewhere, as libFuzzer would read it, and a kill would leave it there.
            write_whole(self.work / path.name, content)
            (self.work / path.name).replace(path)

    def seed_corpus(self) -> None:
        """On every run, as the last one may have known fewer of the committed files."""
        committed = ROOT / "corpus"
        for target in TARGETS:
            for path in [*committed.glob("*/*.in"), *files_in(committed / "fuzz" / target)]:
                self.add_to_corpus(target, path.read_bytes())

    def record(self, worker: str, work: Json, sample: Json) -> None:
        """Adds a slice of work to this directory's own ledger, which merging keeps apart."""
        ledger = self.state["ledgers"].setdefault(
            self.state["id"], {"seconds": 0, "workers": {}, "samples": []}
        )
        totals = ledger["workers"].setdefault(worker, dict.fromkeys(WORK, 0))
        for key, amount in work.items():
            totals[key] = totals.get(key, 0) + amount
        ledger["seconds"] += work["seconds"]
        ledger["samples"].append({"at": round(ledger["seconds"], 1), "worker": worker, **sample})
        if len(ledger["samples"]) > MOST_SAMPLES:
            by_worker = sorted(ledger["samples"], key=lambda sample: str(sample["worker"]))
            ledger["samples"] = sorted(by_worker[::2], key=lambda sample: float(sample["at"]))
        self.save()

    def totals(self) -> dict[str, Json]:
        totals: dict[str, Any] = defaultdict(Counter)
        for ledger in self.state["ledgers"].values():
            for worker, work in ledger["workers"].items():
                totals[worker].update(work)
        return totals
