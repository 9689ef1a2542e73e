"""campaign.json: the work done, and the runs that did it."""
from dataclasses import astuple, dataclass, field, replace
from operator import add, attrgetter, sub
from typing import Literal

RunState = Literal["new", "running", "interrupted", "error", "finished"]
MOST_SAMPLES = 2000
MOST_CLEAN_COMMITS = 5


@dataclass(frozen=True)
class Work:
    executions: int = 0
    turns: int = 0
    turns_against_reference: int = 0
    seconds: float = 0
    # Of `ruins agree`: the games that failed, and those that every engine answered.
    failing_games: int = 0
    answered_games: int = 0
    new_features: int = 0

    def __add__(self, other: "Work") -> "Work":
        return Work(*map(add, astuple(self), astuple(other)))

    def __sub__(self, other: "Work") -> "Work":
        return Work(*map(sub, astuple(self), astuple(other)))


@dataclass
class Sample:
    """One slice, for the plots."""

    worker: str
    speed: float
    features: int = 0
    memory: float = 0
    at: float = 0


@dataclass
class Ledger:
    """The work of one directory. Merging keeps ledgers apart, so that nothing counts twice."""

    seconds: float
    workers: dict[str, Work]
    samples: list[Sample]


@dataclass
class Branches:
    covered: int
    count: int
    missed_lines: list[int]


@dataclass
class Standing:
    """What a run did is how this changed while it ran. `fixed` has every finding's id."""

    workers: dict[str, Work]
    fixed: dict[str, bool]
    corpus: int
    branches: int


@dataclass
class DeadShard:
    shard: int
    reason: str


@dataclass
class Run:
    state: RunState = "new"
    began: str | None = None
    commit: str | None = None
    vectors: str | None = None
    slurm_job: str | None = None
    mixed_commits: bool = False
    error: str | None = None
    # Of a merge: the error of this campaign's own last run, which stays until it runs again.
    earlier_error: str | None = None
    dead_shards: list[DeadShard] = field(default_factory=list)
    stalls: int = 0
    # For each worker, the inputs that it has tried since its last slice with a new feature.
    quiet: dict[str, int] = field(default_factory=dict)
    # Only the last run has this. The fields after it follow from it.
    before: Standing | None = None
    workers: dict[str, Work] = field(default_factory=dict)
    new: list[str] = field(default_factory=list)
    fixed: list[str] = field(default_factory=list)
    unfixed: int = 0
    corpus: int | None = None
    corpus_gained: int | None = None
    branches: int | None = None
    branches_gained: int | None = None

    @property
    def work(self) -> Work:
        return sum(self.workers.values(), Work())

    def measure(self, now: Standing) -> None:
        if not (before := self.before):
            return
        work = {name: done - before.workers.get(name, Work()) for name, done in now.workers.items()}
        self.workers = {name: done for name, done in work.items() if done != Work()}
        self.new = [key for key, fixed in now.fixed.items() if fixed < before.fixed.get(key, True)]
        self.fixed = [key for key, fixed in now.fixed.items() if fixed > before.fixed.get(key, 0)]
        self.unfixed = sum(not fixed for fixed in now.fixed.values())
        self.corpus, self.corpus_gained = now.corpus, now.corpus - before.corpus
        self.branches, self.branches_gained = now.branches, now.branches - before.branches


@dataclass
class State:
    id: str
    ledgers: dict[str, Ledger]
    last_run: Run
    home: str = ""
    runs: list[Run] = field(default_factory=list)
    # That of a run older than those in `runs`.
    first_commit: str | None = None
    branches: dict[str, Branches] = field(default_factory=dict)
    # For each fuzzer, the files that were left when its corpus was last minimised.
    minimised: dict[str, int] = field(default_factory=dict)
    # The outside engines and instruction sets whose coverage the corpus has.
    guided_by: list[str] = field(default_factory=list)

    def add(self, work: Work, sample: Sample) -> None:
        """Counts one slice."""
        ledger, worker = self.ledgers.setdefault(self.id, Ledger(0, {}, [])), sample.worker
        ledger.workers[worker] = ledger.workers.get(worker, Work()) + work
        ledger.seconds += work.seconds
        ledger.samples.append(replace(sample, at=round(ledger.seconds, 1)))
        if len(ledger.samples) > MOST_SAMPLES:
            by_worker = sorted(ledger.samples, key=attrgetter("worker"))
            ledger.samples = sorted(by_worker[::2], key=attrgetter("at"))
        quiet = self.last_run.quiet
        quiet[worker] = 0 if work.new_features else quiet.get(worker, 0) + work.executions

    def totals(self) -> dict[str, Work]:
        totals: dict[str, Work] = {}
        for ledger in self.ledgers.values():
            for worker, work in ledger.workers.items():
                totals[worker] = totals.get(worker, Work()) + work
        return totals

    def earlier_commits(self) -> list[str]:
        """The latest first."""
        commits = [*(run.commit for run in reversed(self.runs)), self.first_commit]
        return [commit for commit in dict.fromkeys(commits) if commit][:MOST_CLEAN_COMMITS]
