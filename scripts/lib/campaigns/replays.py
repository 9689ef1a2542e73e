"""Asks `ruins replay` whether a case still fails."""
import json
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from lib import records
from lib.campaigns.cases import Case
from lib.campaigns.findings import Finding
from lib.campaigns.settings import GENERATOR, SANITIZED, Settings
from lib.children import capture
from lib.files import write_json
from lib.project import PROJECT

NOT_HERE = "It cannot be replayed here"
LONGEST_PASTED_INPUT = 1000


@dataclass
class Answer:
    result: Literal["fails", "passes", "fails-otherwise", "cannot-run-here"]
    reason: str = ""
    tried: int = 0
    finding: Case | None = None
    detail: str = ""
    boards: str = ""


@dataclass
class Verdict:
    """A case shows its `failure`, or passes unless there is an `obstacle` to telling."""

    failure: Case | None = None
    obstacle: str = ""
    other_failure: Case | None = None


def replay(
    settings: Settings, case: Case, *flags: str, acknowledged: Iterable[Path] = (),
    builds: str = "",
) -> Answer:
    """`builds` holds those of an engine with a build command, if they are not this run's."""
    # Only a hang in one of our own engines keeps a replay from ending by itself.
    limit = 300 + 30 * case.conditions.time
    with tempfile.TemporaryDirectory() as scratch:
        write_json(file := Path(scratch, "finding.json"), case.as_json())
        words = settings.ruins("replay", "--json", *flags, file)
        environment = settings.environment(acknowledged=acknowledged, TMPDIR=scratch)
        environment["RUINS_BUILDS"] = builds or environment["RUINS_BUILDS"]
        status, output, errors = capture(words, limit, env=environment)
    if status not in (0, 1, 2) or not output:
        ending = "did not end" if status is None else f"ended with status {status}"
        return Answer("cannot-run-here", f"`ruins replay` {ending}. {errors[-500:]}".strip())
    answer = records.parse(Answer, output, 1, "the output of `ruins replay`")
    if shown := answer.finding:
        answer.finding = replace(shown.found_like(case), detail=answer.detail, boards=answer.boards)
    return answer


def variants(settings: Settings, case: Case) -> list[Case]:
    """With this run's engines and without a plant that it lacks, and then once on each other
    instruction set. The limits stay, as wider ones could pass a hang that is still there."""
    own = case.conditions.with_engines(settings.engines)
    own = replace(own, plant=own.plant if own.plant == settings.plant else "")
    blamed = f"{case.signature.subject if case.is_named else case.signature.where} "
    is_theirs = any(blamed.startswith(f"{name} ") for name in own.engine_names)
    if is_theirs and own.is_in_a_fuzzer:
        # A checkout and the package give outside engines to different fuzzers.
        own = replace(own, program=settings.conditions("games").program)
    # A fuzzer plays all the sets unless it is given one. A whole run takes too long for all.
    sets = [] if case.has_only_a_seed else [""] if own.is_in_a_fuzzer else settings.instruction_sets
    # They are forms of our own engines.
    sets = [] if is_theirs else sets
    others = (replace(own, instruction_set=name) for name in sets if name != own.instruction_set)
    return [replace(case, conditions=own), *(replace(case, conditions=c, tried=0) for c in others)]


def may_hide(other: Case, case: Case) -> bool:
    """Whether the bug of `case` could still be there, behind the other failure of its input."""
    own, theirs = ((each.evidence.turn, each.evidence.wave) for each in (case, other))
    return case.signature.kind == "outcome" or not case.evidence.turn or theirs <= own


def judge(settings: Settings, case: Case) -> Verdict:
    """A case passes only if it could have failed."""
    have = [engine.identity for engine in settings.engines]
    if missing := [engine for engine in case.conditions.engines if engine.identity not in have]:
        needs = (
            f"--build in {it.path}, or in a clone with its history" if it.build
            else f"--with {it.path}" for it in missing
        )
        return Verdict(obstacle=f"{NOT_HERE}: it needs {' and '.join(needs)}.")
    verdict, plant = Verdict(), case.conditions.plant
    if case.signature.subject == plant != settings.plant:
        return verdict
    for variant in variants(settings, case):
        answer = replay(settings, variant)
        if answer.result == "fails" or (answer.finding and not case.is_named):
            return Verdict(answer.finding)
        if answer.result == "cannot-run-here":
            verdict.obstacle = f"{NOT_HERE}: {answer.reason}"
        elif answer.finding:
            verdict.other_failure = answer.finding
            if may_hide(answer.finding, case):
                verdict.obstacle = "Its input now fails in another way, which may hide it."
    if case.conditions.is_in_a_fuzzer and case.conditions.build and case.digests.get(SANITIZED):
        if (built := settings.built_engine) and not settings.sanitized_digest(built):
            verdict.obstacle = f"{NOT_HERE}: this build has no sanitizers."
    if case.has_only_a_seed and case.digests.get(GENERATOR) != settings.digests[GENERATOR]:
        seed = case.origin.seed
        verdict.obstacle = f"{NOT_HERE}: it has only the seed {seed}, and the generator changed."
    return verdict


def command_line(finding: Finding, with_input: bool = True) -> str:
    """With its input, if that is short, it also works where the campaign's directory is missing."""
    case = finding.cases[0]
    fuzzer = case.conditions.program if case.conditions.is_in_a_fuzzer else ""
    if not with_input or len(case.content) > LONGEST_PASTED_INPUT:
        return PROJECT.replay_line(str(finding.directory), fuzzer=fuzzer)
    whole = case.as_json()
    whole["conditions"] = {key: value for key, value in whole["conditions"].items() if value}
    keys = ("format", "signature", "conditions", "input", "input_hex", "failed", "tried")
    text = json.dumps({key: whole[key] for key in keys if key in whole}, separators=(",", ":"))
    return PROJECT.replay_line("/dev/stdin", text, fuzzer)
