"""The kinds of evidence, which are never added up, and what a run of each rules out."""
import math

from lib.files import Json

NAMES = {
    "against_reference": "against the reference",
    "between_engines": "between engines",
    "bulk": "bulk",
}
# Only these draw their games independently. A fuzzer's inputs come from each other.
GENERATED_BY = {"against_reference": "agree-reference", "between_engines": "agree", "bulk": "bulk"}
CONFIDENCE = 0.95


def turns_by_evidence(workers: dict[str, Json]) -> dict[str, int]:
    turns = dict.fromkeys(NAMES, 0)
    for worker, work in workers.items():
        judged = work.get("turns_against_reference", 0)
        turns["against_reference"] += judged
        turns["bulk" if worker == "bulk" else "between_engines"] += work.get("turns", 0) - judged
    return turns


def excluded_rate(games: int) -> float:
    """At this rate of failure, so many games would all pass only one time in twenty."""
    return -math.expm1(math.log(1 - CONFIDENCE) / games)


def rules_out(workers: dict[str, Json]) -> dict[str, Json]:
    """Nothing is ruled out where no game was played, or where any failed."""
    found = {}
    for kind, worker in GENERATED_BY.items():
        work = workers.get(worker, {})
        games, failing = work.get("executions", 0), work.get("failing_games", 0)
        rate = excluded_rate(games) if games and not failing else None
        found[kind] = {"games": games, "failing_games": failing, "excluded_rate": rate}
    return found
