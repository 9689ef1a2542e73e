"""Turns a campaign of format 1 into format 2. No other code knows format 1.

Each file says its own format, and becomes format 2 by itself: in memory for whoever only reads, and
on disk in one step. So a migration that is killed leaves a campaign that opens as before.
"""
import json
import re
from dataclasses import asdict, replace
from pathlib import Path

from lib import records
from lib.campaigns import copies
from lib.campaigns.cases import (
    FORMAT, UNEXAMINED, Case, Conditions, Evidence, Origin, Side, Signature,
)
from lib.campaigns.life import Life
from lib.campaigns.settings import AGREE_FLAGS, GENERATOR, Settings, from_seed
from lib.ending import Failure
from lib.engines import Engine
from lib.files import Json, digest, files_in, write_json


def read(kind: type[records.Record], path: Path, advice: str = "") -> records.Record:
    if value := upgraded(path, advice):
        return records.from_json(kind, value, path, advice)
    return records.read(kind, path, FORMAT, advice)


def migrate(directory: Path) -> None:
    """campaign.json comes last, so it stays in format 1 until all is done."""
    if not upgraded(directory / "campaign.json"):
        return
    keep_engines(directory, directory / "kept")
    for origin in directory.glob("work/*/origin.json"):
        if upgraded(origin):
            move_to_incoming(origin.parent, directory / "incoming")
    left = [path.with_suffix(".json") for path in directory.glob("incoming/[!.]*.in")]
    origins, found = directory.glob("work/*/origin.json"), directory.glob("findings/*/finding.json")
    for path in [*origins, *left, *found, directory / "campaign.json"]:
        if value := upgraded(path, f"Restore it, or move it out of {directory}."):
            write_json(path, value)


def last_engines(directory: Path) -> list[Path]:
    """The libraries that its last run tested. A link's target may have been built again since."""
    libraries = filter(Path.is_file, files_in(directory / "engines" / "speed"))
    return [each for each in libraries if each.stat().st_mtime <= each.lstat().st_mtime]


def keep_engines(directory: Path, kept: Path) -> None:
    """Format 1 kept no copy with an acknowledgement, so these stand in for it."""
    for library in last_engines(directory) if upgraded(directory / "campaign.json") else ():
        copies.make(library, kept)


def move_to_incoming(work: Path, incoming: Path) -> None:
    """What a killed run's worker had found."""
    origin = json.loads((work / "origin.json").read_bytes())
    for path in files_in(work / "found"):
        if not path.name.startswith("slow-unit"):
            old = {**origin, "whole_run": path.name == "run"}
            old["overdue"] = old.get("overdue") or path.name.startswith("timeout")
            name = f"{work.name}-{path.stem}.in"
            case_of(old, path.read_bytes()).save_beside_input(incoming / name)
        path.unlink()


def upgraded(path: Path, advice: str = "") -> Json | None:
    """None unless the file is whole and in format 1."""
    try:
        old = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    if not isinstance(old, dict) or old.get("format") != 1:
        return None
    try:
        if path.name == "campaign.json":
            return state_of(old)
        if path.name == "finding.json":
            return finding_of(old, path.parent)
        content = b"" if path.name == "origin.json" else path.with_suffix(".in").read_bytes()
        return case_of(old, content).as_json()
    except (LookupError, TypeError, AttributeError, ValueError, OSError) as error:
        raise Failure(f"{path} is damaged: {error!r}. {advice}") from error


def state_of(old: Json) -> Json:
    # The first release did not keep this count, but it follows from the worker.
    for ledger in old["ledgers"].values():
        for worker, work in ledger["workers"].items():
            with_reference = worker in ("games", "agree-reference")
            work.setdefault("turns_against_reference", work["turns"] * with_reference)
    last_run = {**old["last_run"], "dead_shards": old["last_run"].get("dead_shards") or []}
    # It kept no figures of its last run either, but that commit is a start for bisection.
    return {"first_commit": last_run.get("commit"), **old, "last_run": last_run, "format": FORMAT}


def case_of(old: Json, content: bytes) -> Case:
    """As a failure that is still to be named, by giving it to its worker's program again."""
    worker, engines = old["worker"], tuple(Engine(Path(file)) for file in old.get("with", []))
    limits = {key: old[key] for key in ("timeout", "memory") if key in old}
    conditions = Settings(old["plant"], engines=engines, **limits).conditions(worker)
    if conditions.is_in_a_fuzzer:
        conditions = replace(conditions, program=f"fuzz-{worker}")  # Whoever's project this is.
    vectors = old.get("vectors", "")
    conditions = replace(conditions, instruction_set="" if vectors == "all" else vectors)
    if old.get("whole_run"):
        conditions = from_seed(conditions, worker, old["seed"], old["seconds"])
    expected, got = (Side(old.get(key) or "") for key in ("expected", "got"))
    turn, wave = old.get("step", (0, 0))
    legal = old.get("legal", True)
    evidence = Evidence(expected=expected, got=got, turn=turn, wave=wave, legal=legal)
    return Case(
        Signature(conditions.program, UNEXAMINED, "timeout" if old.get("overdue") else ""),
        conditions, evidence=evidence,
        origin=Origin(old["seed"], old["commit"]), found_by=old.get("found_by", worker),
        detail=old.get("detail", ""), boards=old.get("boards") or "",
        digests={GENERATOR: old.get("generator", "")}, has_passed=old.get("passes", False),
    ).with_content(content)


def case_in_finding(old: Json, summary: str, symptom: str, directory: Path) -> Case:
    """Only a symptom of `ruins agree` is a signature. Other findings keep their summaries until
    a replay of their own inputs names them."""
    case = case_of(old, (directory / Path(old["file"]).name).read_bytes())
    if not digest(case.content).startswith(Path(old["file"]).stem):
        raise ValueError(f"{old['file']} has changed")
    own = case.conditions
    engine, _, kind = symptom.rpartition(":")
    signature = Signature(engine, kind)
    if not symptom:
        engine = "".join(re.findall("^(.*) disagrees with the oracle", summary))
        signature = Signature(engine or own.program, UNEXAMINED, summary)
    if engine and old["worker"] in AGREE_FLAGS and not old["whole_run"]:
        # `ruins agree` ran with its own default limits, whatever the campaign's were.
        own = Conditions(
            "compare", engine, files=own.files, instruction_set=own.instruction_set,
            plant=own.plant, oracle="scalar" if old["worker"] == "agree" else "reference",
        )
    shown = int("did not happen again" not in summary or old.get("examined_later", False))
    return replace(case, signature=signature, conditions=own, failed=shown, tried=shown)


def finding_of(old: Json, directory: Path) -> Json:
    symptom = next((case["symptom"] for case in old["cases"] if "symptom" in case), "")
    cases = [case_in_finding(case, old["summary"], symptom, directory) for case in old["cases"]]
    # A crash was one finding whichever fuzzer met it, and these two play the same engines.
    twin = {"fuzz-games": "fuzz-batches", "fuzz-batches": "fuzz-games"}
    first = cases[0].conditions
    if old["status"] == "known" and first.program in twin and not first.files:
        cases.append(replace(cases[0], conditions=replace(first, program=twin[first.program])))
    life = records.from_json(Life, {"fails_on": cases[0].origin.commit, **old}, directory)
    # Only a symptom shows without the sanitizers.
    library = directory.parents[1] / "engines" / "speed" / f"{symptom.rpartition(':')[0]}.so"
    if library in last_engines(directory.parents[1]):
        life = replace(life, kept=[f"{copies.digest_of(library)}/{library.name}"])
    elif library.is_file() and life.status == "known":
        # It has changed since it was tested, and nothing is left to say how.
        life = replace(life, status="open", why=None)
    record = {"life": asdict(life), "other_cases": list(map(asdict, cases[1:]))}
    return {**cases[0].as_json(), "campaign": record}
