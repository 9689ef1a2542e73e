"""The processes that hunt: a libFuzzer target or `ruins agree`, each for one slice of time."""
import json
import math
import os
import re
import secrets
import shutil
import signal
import time
from pathlib import Path

from lib.campaigns.settings import AGREE_ORACLES, LONGEST_INPUT, Settings, agree_flags
from lib.campaigns.store import WITH_REFERENCE, Store, digest, files_in
from lib.children import start
from lib.ending import Failure
from lib.files import Json, read_json, write_json, write_whole

# For a hung fuzzer to say where it is, before it is killed.
LAST_WORDS_SECONDS = 20


def last_number(pattern: str, log: str) -> int:
    return int((re.findall(pattern, log, re.M) or [0])[-1])


def log_in(directory: Path) -> str:
    """Its beginning and its end."""
    with (directory / "log").open("rb") as file:
        head = file.read(1 << 16)
        file.seek(max(len(head), file.seek(0, os.SEEK_END) - (1 << 18)))
        return (head + file.read()).decode(errors="replace")


class Slice:
    """One worker process, with a directory of its own under work/."""

    def __init__(
        self, store: Store, settings: Settings, origin: Json, known_symptoms: list[str]
    ) -> None:
        """`origin` has the worker, its seconds, and what a finding records of the run."""
        self.worker, seconds = origin["worker"], origin["seconds"]
        self.known_symptoms = known_symptoms
        self.began = time.monotonic()
        self.patience = seconds + settings.patience
        self.asked_to_stop = False
        seed = 1 + secrets.randbelow(2**31 - 1)
        self.directory = store.work / f"{self.worker}-{seed}"
        new, found = self.directory / "new", self.directory / "found"
        new.mkdir(parents=True)
        found.mkdir()
        if self.is_agree:
            words = settings.ruins(
                "agree", "--json", "--jobs", "1", *agree_flags(self.worker), "--seed", str(seed),
                "--time", f"{seconds:.3f}s", *settings.plant_flags(), *settings.engine_flags(),
                "--out", found, "--keep-going", *(f"--known={each}" for each in known_symptoms),
            )
        else:
            words = [
                *settings.fuzzer(self.worker), f"-seed={seed}", f"-max_len={LONGEST_INPUT}",
                f"-max_total_time={math.ceil(seconds)}", "-print_final_stats=1", "-print_funcs=0",
                "-reload=0", f"-artifact_prefix={found}/", str(new), str(store.corpus(self.worker)),
            ]
        self.origin = {**origin, "format": 1, "seed": seed, "plant": settings.plant}
        self.origin["with"] = list(map(str, settings.engines))
        write_json(self.directory / "origin.json", self.origin)
        environment = settings.environment(
            RUINS_FINDINGS=str(found), TMPDIR=str(self.directory),
            RUINS_WITH=settings.loaded_by(self.worker),
        )
        # In a fuzzer, only somebody's engine prints to standard output.
        result = self.directory / "result" if self.is_agree else Path(os.devnull)
        with (self.directory / "log").open("wb") as log, result.open("wb") as output:
            self.process = start(
                words, stdout=output, stderr=log, process_group=0, env=environment,
                cwd=self.directory,
            )

    @property
    def is_agree(self) -> bool:
        return self.worker in AGREE_ORACLES

    def stop(self) -> None:
        """libFuzzer takes SIGUSR1 as a request to leave between two inputs, with its statistics."""
        self.asked_to_stop = True
        self.process.send_signal(signal.SIGTERM if self.is_agree else signal.SIGUSR1)

    def waited(self, seconds: float) -> None:
        """Only time that we saw pass makes it overdue, and not time that the machine slept.
        libFuzzer's own limit misses a hang in the mutator. SIGABRT gets its stack and its input."""
        self.patience -= seconds
        if self.patience < -LAST_WORDS_SECONDS:
            self.process.kill()
        elif self.patience < 0 and not self.origin.get("overdue"):
            self.origin["overdue"] = True
            write_json(self.directory / "origin.json", self.origin)
            self.process.send_signal(signal.SIGKILL if self.is_agree else signal.SIGABRT)

    def result(self) -> Json:
        """What `ruins agree` printed."""
        text = (self.directory / "result").read_bytes() if self.is_agree else b""
        return dict(json.loads(text)) if text.endswith(b"\n") else {}

    def progress(self) -> tuple[Json, Json]:
        """The work done so far, and a sample for the plots."""
        work: Json = {"seconds": time.monotonic() - self.began}
        sample: Json = {}
        if self.is_agree:
            result = self.result()
            died = (self.process.returncode or 0) < 0 and not self.asked_to_stop
            work.update(
                {key: result.get(key, 0) for key in ("turns", "turns_against_reference")},
                executions=result.get("games", 0), failing_games=result.get("failing_games", +died),
            )
        else:
            log = log_in(self.directory)
            turns = last_number(r"^stat::turns_compared: (\d+)", log)
            features = last_number(r" ft: (\d+)", log)
            work.update(
                executions=last_number(r"(?:^#|executed_units: )(\d+)\s", log), turns=turns,
                turns_against_reference=turns if self.worker in WITH_REFERENCE else 0,
                new_features=features - (last_number(r"INITED .* ft: (\d+)", log) or features),
            )
            sample = {"features": features, "memory": last_number(r"peak_rss_mb: +(\d+)", log)}
        return work, {**sample, "speed": round(work["executions"] / work["seconds"], 1)}

    def take_known(self) -> list[str]:
        """The known symptoms that it met again. Their games need no examining, and are removed."""
        met = []
        for finding in self.result().get("findings", []):
            file = Path(finding["counterexample"]["file"])
            if finding["symptom"] in self.known_symptoms:
                met.append(finding["symptom"])
                file.unlink()
            elif finding["verdict"] == "timeout":
                # As libFuzzer names it, so that it is no finding unless it happens again.
                file.rename(file.with_name(f"timeout-{file.name}"))
        return met

    def explain_exit(self) -> None:
        """A worker that fails must leave a finding, or else the campaign cannot claim anything."""
        status, found = self.process.returncode, self.directory / "found"
        if status == 0 or self.asked_to_stop:
            return
        if self.is_agree and status == 1 and files_in(found):
            return
        if not self.is_agree and any(not p.name.startswith("slow-unit") for p in files_in(found)):
            return
        if status < 0 and (self.is_agree or self.origin.get("overdue")):
            # It has no input to leave, but its seed gives the same games again.
            write_whole(found / "run", f"seed {self.origin['seed']}\n")
            return
        raise Failure(
            f"the {self.worker} worker ended with status {status} and no finding:\n"
            f"{log_in(self.directory)[-1500:]}"
        )


def case_of(path: Path, origin: Json, directory: Path) -> Json:
    """How the failing input `path` came about."""
    overdue = origin.get("overdue") or path.name.startswith("timeout")
    case = {**origin, "whole_run": path.name == "run", "overdue": overdue}
    if vectors := "".join(re.findall("^disagreement_(.*)_", path.name)):
        return {**case, "vectors": vectors, "disagreement": True, "overdue": False}
    if origin["worker"] in AGREE_ORACLES:
        return {"vectors": "", **case}
    log = log_in(directory)
    # libFuzzer then saves the input from before the mutation, which passes.
    if " in fuzzer::MutationDispatcher::" in log:
        return {**case, "vectors": "", "whole_run": True, "overdue": False, "log": log[-3000:]}
    return {**case, "vectors": ""}


def harvest(store: Store, directory: Path) -> None:
    """Keeps what a slice found and removes the rest, also after a kill. libFuzzer names a file by
    the digest of its content, which tells whole files from cut ones."""
    origin_file = directory / "origin.json"
    if origin_file.is_file():
        origin = read_json(origin_file, ["worker"], f"Remove {directory} to go on without it.")
        for path in files_in(directory / "new"):
            if digest(path.read_bytes()) == path.name:
                path.replace(store.corpus(origin["worker"]) / path.name)
        for path in files_in(directory / "found"):
            if path.name.startswith("slow-unit"):
                continue
            name = f"{directory.name}-{path.stem}"
            write_json(store.incoming / f"{name}.json", case_of(path, origin, directory))
            path.replace(store.incoming / f"{name}.in")
    if directory.is_dir():
        shutil.rmtree(directory)
    else:
        directory.unlink()
