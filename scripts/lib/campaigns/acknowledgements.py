"""What an acknowledgement covers. Two bugs can have one signature, so for an outside engine it
covers only the inputs that the copy kept with it fails in the same way."""
import functools
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from lib.campaigns import copies
from lib.campaigns.cases import Case
from lib.campaigns.findings import Finding
from lib.campaigns.replays import replay
from lib.campaigns.settings import Settings
from lib.children import capture
from lib.terminal import note


@functools.cache
def library_of(settings: Settings, copy: str) -> Path | None:
    """None if it could tell nothing about this run's engine."""
    name, digest = Path(copy).stem, copies.digest_in(copy)
    if settings.digests.get(name, digest) == digest:
        return None
    library = settings.libraries / "acknowledged" / name / f"{digest}.so"
    library.parent.mkdir(parents=True, exist_ok=True)
    words = settings.ruins("compile", settings.kept / copy, library)
    if copies.is_unchanged(copy, settings.kept) and capture(words)[0] == 0:
        return library
    note(f"{settings.kept / copy} no longer works as it did, so it excuses no input.")
    return None


def libraries(settings: Settings, findings: Iterable[Finding]) -> list[Path]:
    """A worker names a failure after the first of these that shares it. So a frequent known bug
    neither takes the place of a new one, nor is the new one shrunk into it."""
    known = (copy for each in findings if each.is_known for copy in each.life.kept)
    return list(filter(None, (library_of(settings, copy) for copy in dict.fromkeys(known))))


def covers(settings: Settings, known: Finding, case: Case, is_final: bool = True) -> bool:
    """The final answer takes many tries, as the known bug may be flaky."""
    kept = known.life.kept
    if not kept or not case.is_named or case.has_only_a_seed:
        return True
    if all(copies.digest_in(c) in (case.shared_with, *case.digests.values()) for c in kept):
        return True
    if not all(copies.is_unchanged(copy, settings.kept) for copy in kept):
        return False
    own = case.conditions.with_engines(copies.engine_in(copy, settings.kept) for copy in kept)
    # The copy may lack a function that was added later.
    for function in dict.fromkeys([own.function, "ruins_play"]):
        then = replace(case, conditions=replace(own, function=function))
        then = replace(then, failed=0, tried=int(is_final))
        answer = replay(settings, then, builds=own.directory)
        if answer.result != "cannot-run-here":
            break
    # The known bug may show in another of the games that a new one needs.
    shown = answer.finding if answer.result == "fails" else None
    return shown is not None and shown.evidence.game == case.evidence.game


def covers_all(settings: Settings, known: Finding, other: Finding) -> bool:
    saved = {case.content for case in known.cases if not case.has_passed}
    cases = [case for case in other.cases if not case.has_passed and case.content not in saved]
    if other.life.kept and not known.life.kept:
        return not cases
    return all(covers(settings, known, case) for case in cases)
