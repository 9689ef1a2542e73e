"""A campaign directory. Every file in it appears whole or not at all."""
import os
import shutil
import time
import uuid
from itertools import product
from pathlib import Path

from lib import records
from lib.campaigns import copies, findings, migration
from lib.campaigns.cases import FORMAT, Case
from lib.campaigns.findings import Finding
from lib.campaigns.settings import Settings
from lib.campaigns.state import Run, Standing, State
from lib.children import ROOT
from lib.ending import Failure
from lib.files import digest, files_in, lock, write_whole
from lib.project import PROJECT, TARGETS

FEWEST_FREE_BYTES = 16 << 20
MOST_RUNS = 400


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Store:
    def __init__(self, directory: Path) -> None:
        self.directory = directory.resolve()
        self.state_file = self.directory / "campaign.json"
        self.work = self.directory / "work"
        self.incoming = self.directory / "incoming"
        self.libraries = self.directory / "engines"
        self.kept = self.directory / "kept"
        self.state = State("", {}, Run())

    def load(self) -> "Store":
        if not self.state_file.exists():
            raise Failure(f"{self.directory} is not a campaign directory.")
        self.state = migration.read(State, self.state_file)
        return self

    def open_for_changes(self) -> None:
        """Until the script ends. It starts a campaign if the directory is new or empty."""
        self.directory.mkdir(parents=True, exist_ok=True)
        is_empty = all(path.name == "lock" for path in files_in(self.directory))
        if not is_empty and not self.state_file.exists():
            raise Failure(f"{self.directory} holds other files. Give a new or empty directory.")
        lock(self.directory / "lock", f"{self.directory} is in use by another run.")
        if self.state_file.exists():
            self.load()
            migration.migrate(self.directory)
        elif not (self.directory / ".gitignore").exists():
            # In a repository, it is then neither committed nor copied for each build.
            write_whole(self.directory / ".gitignore", "*\n")
        # A copy counts its work in a ledger of its own, so that a merge adds up both.
        if self.state.home != str(self.directory):
            self.state.id, self.state.home = uuid.uuid4().hex, str(self.directory)
            self.save()
        for directory in (self.work, self.incoming, *map(self.corpus, TARGETS)):
            directory.mkdir(parents=True, exist_ok=True)

    def in_use(self) -> bool:
        """Whether another process holds the lock. Taking it to find out could refuse a run."""
        try:
            with (self.directory / "lock").open("rb") as file:
                os.lockf(file.fileno(), os.F_TEST, 0)
        except OSError as error:
            return isinstance(error, (BlockingIOError, PermissionError))
        return False

    def save(self) -> None:
        records.write(self.state_file, self.state, FORMAT)

    def require_room(self) -> None:
        if shutil.disk_usage(self.directory).free < FEWEST_FREE_BYTES:
            raise Failure(f"the disk that holds {self.directory} is full.")

    def findings(self) -> list[Finding]:
        return findings.load_all(self.directory / "findings")

    def keep_engines(self, settings: Settings) -> list[str]:
        """Copies them, and removes the copies that no finding needs."""
        needed = {copies.digest_in(copy) for each in self.findings() for copy in each.life.kept}
        for folder in files_in(self.kept):
            if folder.name not in needed:
                shutil.rmtree(folder)
        return [
            copies.make_of_builds(settings.file_of(it), self.kept, it.name) if it.build
            else copies.make(it.path, self.kept)
            for it in settings.engines
        ]

    def unexamined(self) -> dict[Path, Case]:
        advice = "Move it and its input away to go on without them."
        return {
            path: migration.read(Case, path.with_suffix(".json"), advice)
            for path in sorted(self.incoming.glob("[!.]*.in"))
        }

    def corpus(self, target: str) -> Path:
        return self.directory / "corpus" / target

    def corpus_sizes(self) -> dict[str, int]:
        return {target: len(files_in(self.corpus(target))) for target in TARGETS}

    def add_to_corpus(self, target: str, content: bytes) -> None:
        path = self.corpus(target) / digest(content)
        if not path.exists():
            # The draft lies elsewhere, as libFuzzer would read it, and a kill would leave it there.
            write_whole(self.work / path.name, content)
            (self.work / path.name).replace(path)

    def seed_corpus(self, own: Path) -> None:
        """On every run, as the last one may have known fewer of the committed files."""
        for committed, target in product({ROOT / "corpus", own}, PROJECT.fuzzed):
            for path in [*committed.glob("**/*.in"), *files_in(committed / "fuzz" / target)]:
                self.add_to_corpus(target, path.read_bytes())

    def standing(self) -> Standing:
        return Standing(
            self.state.totals(), {finding.id: finding.is_fixed for finding in self.findings()},
            sum(self.corpus_sizes().values()),
            sum(file.covered for file in self.state.branches.values()),
        )

    def begin_run(self, commit: str) -> Run:
        """The last run joins the earlier ones, if it did any work."""
        last, standing = self.state.last_run, self.standing()
        last.measure(standing)
        last.before = None
        if last.workers:
            self.state.runs = [*self.state.runs, last][-MOST_RUNS:]
        self.state.last_run = Run("running", now(), commit, quiet=dict(last.quiet), before=standing)
        return self.state.last_run
