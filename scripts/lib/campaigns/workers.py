"""The processes that hunt: a libFuzzer target or `ruins agree`, each for one slice of time."""
import json
import math
import os
import re
import secrets
import shutil
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from lib.campaigns.store import WITH_REFERENCE, WORK, Store, digest, files_in
from lib.children import programs, start
from lib.ending import Failure
from lib.files import Json, read_json, write_json, write_whole

# For each worker that is `ruins agree`: the oracle that replays its findings.
AGREE_ORACLES = {"bulk": "reference", "agree": "scalar", "agree-reference": "reference"}
# These plants misbehave in a fuzz target's process. `ruins` does not know them.
SABOTAGE = ("crash", "hang", "hog")
LONGEST_INPUT = 4096


@dataclass
class Settings:
    plant: str = ""
    timeout: float = 30
    memory: int = 2048
    features: bool = True

    def plant_flags(self) -> list[str]:
        return ["--plant", self.plant] if self.plant and self.plant not in SABOTAGE else []

    def fuzzer(self, target: str) -> list[str]:
        limits = [f"-timeout={math.ceil(self.timeout)}", f"-rss_limit_mb={self.memory}"]
        return [str(programs("fuzz") / f"fuzz-{target}"), *limits]

    def environment(self, **more: str) -> dict[str, str]:
        return {
            **{name: value for name, value in os.environ.items() if not name.startswith("RUINS_")},
            "RUINS_PLANT": self.plant,
            "RUINS_FEATURES": "on" if self.features else "off",
            "ASAN_OPTIONS": "handle_abort=1:quarantine_size_mb=64",
            "UBSAN_OPTIONS": "print_stacktrace=1",
            "ASAN_SYMBOLIZER_PATH": shutil.which("llvm-symbolizer-19") or "",
            **more,
        }


def agree_flags(worker: str) -> list[str]:
    return ["--bulk"] if worker == "bulk" else ["--playable", "--oracle", AGREE_ORACLES[worker]]


def last_number(pattern: str, log: str) -> int:
    return int((re.findall(pattern, log, re.M) or [0])[-1])


class Slice:
    """One worker process, with a directory of its own under work/."""

    def __init__(
        self, store: Store, settings: Settings, worker: str, seconds: float, commit: str
    ) -> None:
        self.worker = worker
        self.began = time.monotonic()
        self.overdue_at = self.began + seconds + 2 * settings.timeout + 30
        self.asked_to_stop = False
        seed = 1 + secrets.randbelow(2**31 - 1)
        self.directory = store.work / f"{worker}-{seed}"
        new, found = self.directory / "new", self.directory / "found"
        new.mkdir(parents=True)
        found.mkdir()
        if worker in AGREE_ORACLES:
            words = [
                str(programs("release") / "ruins"), "agree", "--json", "--jobs", "1",
                *agree_flags(worker), "--seed", str(seed), "--time", f"{seconds:.3f}s",
                *settings.plant_flags(), "--out", str(found),
            ]
        else:
            words = [
                *settings.fuzzer(worker), f"-seed={seed}", f"-max_total_time={math.ceil(seconds)}",
                f"-max_len={LONGEST_INPUT}", "-print_final_stats=1", "-print_funcs=0", "-reload=0",
                f"-artifact_prefix={found}/", str(new), str(store.corpus(worker)),
            ]
        self.origin: Json = {"worker": worker, "seed": seed, "commit": commit, "seconds": seconds}
        self.origin.update(format=1, plant=settings.plant)
        write_json(self.directory / "origin.json", self.origin)
        environment = settings.environment(RUINS_FINDINGS=str(found), TMPDIR=str(self.directory))
        with (self.directory / "log").open("wb") as log:
            self.process = start(words, stdout=log, stderr=log, process_group=0, env=environment)

    def stop(self) -> None:
        """libFuzzer takes SIGUSR1 as a request to leave between two inputs, with its statistics."""
        self.asked_to_stop = True
        self.process.send_signal(signal.SIGTERM if self.worker in AGREE_ORACLES else signal.SIGUSR1)

    def log(self) -> str:
        with (self.directory / "log").open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - (1 << 16)))
            return file.read().decode(errors="replace")

    def progress(self) -> tuple[Json, Json]:
        """The work done so far, and a sample for the plots."""
        log, seconds = self.log(), time.monotonic() - self.began
        if self.worker in AGREE_ORACLES:
            result = json.loads((re.findall(r"^\{.*\}$", log, re.M) or ["{}"])[-1])
            executions, turns, sample = result.get("games", 0), result.get("turns", 0), {}
            against_reference = result.get("turns_against_reference", 0)
        else:
            executions = last_number(r"(?:^#|executed_units: )(\d+)\s", log)
            turns = last_number(r"^stat::turns_compared: (\d+)", log)
            against_reference = turns if self.worker in WITH_REFERENCE else 0
            sample = {
                "features": last_number(r" ft: (\d+)", log),
                "memory": last_number(r"peak_rss_mb: +(\d+)", log),
            }
        return (
            dict(zip(WORK, (executions, turns, against_reference, seconds))),
            {**sample, "speed": round(executions / seconds, 1)},
        )

    def explain_exit(self) -> None:
        """A worker that fails must leave a finding, or else the campaign cannot claim anything."""
        status = self.process.returncode
        if status == 0 or self.asked_to_stop or files_in(self.directory / "found"):
            return
        if self.worker in AGREE_ORACLES and status < 0:
            # It has no input to leave, but its seed gives the same games again.
            write_whole(self.directory / "found" / "run", f"seed {self.origin['seed']}\n")
            return
        raise Failure(
            f"the {self.worker} worker ended with status {status} and no finding:\n"
            f"{self.log()[-1500:]}"
        )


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
            vectors = "".join(re.findall("^disagreement_(.*)_", path.name))
            case = {**origin, "vectors": vectors, "whole_run": path.name == "run"}
            write_json(store.incoming / f"{name}.json", case)
            path.replace(store.incoming / f"{name}.in")
    if directory.is_dir():
        shutil.rmtree(directory)
    else:
        directory.unlink()
