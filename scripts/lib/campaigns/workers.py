"""The processes that search: a libFuzzer target or `ruins agree`, each for one slice of time."""
import os
import secrets
import shutil
import signal
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from lib import records
from lib.campaigns import acknowledgements
from lib.campaigns.cases import FORMAT, UNEXAMINED, Case, Origin, Signature
from lib.campaigns.settings import AGREE_FLAGS, Settings, from_seed, search_flags
from lib.campaigns.state import Sample, Work
from lib.campaigns.store import Store
from lib.children import start
from lib.ending import Failure
from lib.files import digest, files_in, tail_of, write_json

# For a hung fuzzer to save its input, before it is killed.
GRACE_SECONDS = 20
BYTES_OF_A_FEATURE = 4
FUZZER_FLAGS = (
    "-reload=0", "-print_funcs=0", "-artifact_prefix=artifacts/", "-features_dir=features", "new",
)


@dataclass
class Counts:
    """What `ruins agree` prints, or a fuzzer keeps in counts.json."""

    games: int = 0
    executions: int = 0
    turns: int = 0
    turns_against_reference: int = 0
    failing_games: int = 0
    near_repeats: int = 0
    games_answered: dict[str, int] = field(default_factory=dict)
    peak_megabytes: float = 0


class Slice:
    """One worker process, with a directory of its own under work/."""

    def __init__(
        self, store: Store, settings: Settings, worker: str, seconds: float, commit: str,
        first_games: Path | None = None,
    ) -> None:
        self.worker, self.is_agree = worker, worker in AGREE_FLAGS
        findings = store.findings()
        acknowledged = acknowledgements.libraries(settings, findings)
        self.began, self.asked_to_stop = time.monotonic(), False
        self.time_left = seconds + settings.overtime
        seed = 1 + secrets.randbelow(2**31 - 1)
        self.directory = store.work / f"{worker}-{seed}"
        for name in ("new", "found", "artifacts", "features"):
            (self.directory / name).mkdir(parents=True)
        found, conditions = self.directory / "found", settings.conditions(worker)
        flags = search_flags(worker, seed, seconds, conditions)
        if self.is_agree:
            settled = [case for each in findings if each.is_settled for case in each.cases]
            flags += {f"--known={case.symptom}" for case in settled if case.symptom}
            flags += {f"--known={a.stem}:{c.signature.kind}" for a in acknowledged for c in settled}
            flags += [f"--with={settings.library(each, 'speed')}" for each in settings.engines]
            flags += [f"--plant={conditions.plant}"] if conditions.plant else []
            if first_games:
                # A copy, as it adds to that folder.
                copy = self.directory / "corpus"
                shutil.copytree(first_games, copy, ignore_dangling_symlinks=True)
                flags += [f"--keep={copy.name}"]
            words = settings.ruins(*flags, "--json", "--out", found)
            # It leaves no input when it dies, but its seed gives the same games again.
            conditions = from_seed(conditions, worker, seed, seconds)
            # It ends an outside engine's hang by itself, and then plays that game several times.
            self.time_left += 10 * settings.overtime * bool(settings.engines)
        else:
            words = [*settings.fuzzer(worker), *flags, *FUZZER_FLAGS, str(store.corpus(worker))]
        self.old_features = self.mark_features(store.corpus(worker))
        # What the death of the process would be, but for the input.
        self.origin = Case(
            Signature(conditions.program, UNEXAMINED), conditions, origin=Origin(seed, commit),
            found_by=worker, digests=settings.digests,
        )
        write_json(self.directory / "origin.json", self.origin.as_json())
        self.counts_file = found / "counts.json"
        environment = settings.environment(
            worker, acknowledged=acknowledged, RUINS_FINDINGS=str(found), TMPDIR="."
        )
        # In a fuzzer, only somebody's engine prints to standard output.
        output = self.counts_file if self.is_agree else Path(os.devnull)
        with (self.directory / "log").open("wb") as log, output.open("wb") as out:
            self.process = start(
                words, stdout=out, stderr=log, process_group=0, env=environment, cwd=self.directory
            )

    def mark_features(self, corpus: Path) -> set[int]:
        """libFuzzer lists the features that each input adds in a file named after the input, and
        renames it when it shrinks the input. So the old inputs' lists are known by their inodes."""
        files = [self.directory / "features" / path.name for path in files_in(corpus)]
        for file in files:
            file.touch()
        return {file.stat().st_ino for file in files}

    def stop(self) -> None:
        """libFuzzer takes SIGUSR1 as a request to leave between two inputs."""
        self.asked_to_stop = True
        self.process.send_signal(signal.SIGTERM if self.is_agree else signal.SIGUSR1)

    def waited(self, seconds: float) -> None:
        """Only time that we saw pass makes it overdue, and not time asleep or stopped.
        libFuzzer's own limit misses a hang in the mutator. SIGABRT makes it save its input."""
        stopped_or_ended = os.WSTOPPED | os.WEXITED | os.WNOHANG | os.WNOWAIT
        if os.waitid(os.P_PID, self.process.pid, stopped_or_ended):
            return
        self.time_left -= seconds
        if self.time_left < -GRACE_SECONDS:
            self.process.kill()
        elif self.time_left < 0 <= self.time_left + seconds:
            # A fuzzer may only be slow to play its corpus: see `was_stuck`.
            late = self.origin.labelled("hang" if self.is_agree else "timeout")
            write_json(self.directory / "origin.json", late.as_json())
            self.process.send_signal(signal.SIGKILL if self.is_agree else signal.SIGABRT)

    def counts(self) -> Counts:
        text = self.counts_file.read_bytes() if self.counts_file.exists() else b""
        return records.parse(Counts, text, 1, self.counts_file) if text else Counts()

    def result(self) -> tuple[Work, Sample]:
        """A worker that fails must leave a finding, or else the campaign cannot claim anything."""
        status = 0 if self.asked_to_stop else self.process.returncode
        if status < 0 and (self.is_agree or self.time_left < 0) and not artifacts(self.directory):
            (self.directory / "artifacts" / "crash").touch()
        has_findings = self.is_agree and status == 1 and any(self.directory.rglob("finding.json"))
        if status != 0 and not has_findings and not artifacts(self.directory):
            raise Failure(
                f"the {self.worker} worker ended with status {status} and no finding:\n"
                + tail_of(self.directory / "log")
            )
        counts, seconds = self.counts(), time.monotonic() - self.began
        files = [path.stat() for path in files_in(self.directory / "features")]
        features = sum(file.st_size for file in files) // BYTES_OF_A_FEATURE
        new = sum(file.st_size for file in files if file.st_ino not in self.old_features)
        executions = counts.games + counts.executions
        answered = min([counts.games, *counts.games_answered.values()])
        work = Work(
            executions, counts.turns, counts.turns_against_reference, seconds,
            failing_games=counts.failing_games + (self.is_agree and status < 0),
            answered_games=max(0, answered - counts.near_repeats),
            new_features=new // BYTES_OF_A_FEATURE,
        )
        speed = round(executions / seconds, 1)
        return work, Sample(self.worker, speed, features, counts.peak_megabytes)


def artifacts(directory: Path) -> list[Path]:
    """The inputs on which libFuzzer died. It names each after the cause, such as timeout-1f2e."""
    return [path for path in files_in(directory / "artifacts") if "slow-unit" not in path.name]


def was_stuck(directory: Path, limit: float) -> bool:
    """Whether a fuzzer really spent its time on one input, and was not stopped or asleep."""
    file = directory / "found" / "stuck"
    return file.exists() and int(file.read_text() or 0) / 1000 >= limit / 2


def cases_left(directory: Path, origin: Case) -> Iterator[tuple[str, Case]]:
    """Each with a name of its own."""
    for path in artifacts(directory):
        cause = origin.signature.where or path.name.partition("-")[0]
        if cause == "timeout" and was_stuck(directory, origin.conditions.time):
            cause = "hang"
        case = replace(origin.labelled(cause), detail=tail_of(directory / "log"))
        yield path.name, case.with_content(path.read_bytes())
    for path in directory.glob("found/**/finding.json"):
        case, own = records.read(Case, path, FORMAT), origin.conditions
        # The worker knew the engines as compiled libraries, and a fuzzer did not know its limits.
        conditions = case.conditions.with_engines(own.engines)
        if own.sanitized:
            conditions = replace(conditions, time=own.time, memory=own.memory)
        yield path.parent.name, replace(case.found_like(origin), conditions=conditions)


def harvest(store: Store, directory: Path) -> None:
    """Keeps what a slice found and removes the rest, also after a kill."""
    if (directory / "origin.json").is_file():
        advice = f"Remove {directory} to go on without it."
        origin = records.read(Case, directory / "origin.json", FORMAT, advice)
        # libFuzzer names a file by its content's digest, which tells whole files from cut ones.
        for path in files_in(directory / "new"):
            if digest(path.read_bytes()) == path.name:
                path.replace(store.corpus(origin.found_by) / path.name)
        for name, case in cases_left(directory, origin):
            case.save_beside_input(store.incoming / f"{directory.name}-{name}.in")
        # First, so that a kill cannot leave what looks like a whole slice.
        (directory / "origin.json").unlink()
    if directory.is_dir():
        shutil.rmtree(directory)
    else:
        directory.unlink()
