"""The kinds of evidence, which are never added up, and what a run of each rules out."""
import math
from dataclasses import dataclass

from lib.campaigns.state import Run, Work

NAMES = {
    "against_reference": "against the reference",
    "between_engines": "between engines",
    "bulk": "bulk",
}
GENERATED_BY = {"against_reference": "agree-reference", "between_engines": "agree", "bulk": "bulk"}
CONFIDENCE = 0.95


@dataclass
class Conclusion:
    games: int
    failing_games: int
    answered_games: int  # Without those that nearly repeat an earlier one.
    # At this rate of failure, the answered games would all pass only one time in twenty.
    excluded_rate: float | None


def turns_by_evidence(workers: dict[str, Work]) -> dict[str, int]:
    turns = dict.fromkeys(NAMES, 0)
    for worker, work in workers.items():
        judged = work.turns_against_reference
        turns["against_reference"] += judged
        turns["bulk" if worker == "bulk" else "between_engines"] += work.turns - judged
    return turns


def rules_out(run: Run, kind: str) -> Conclusion:
    """A rate needs independent games of one commit. Bulk games share one stream of pieces."""
    work = Work() if run.mixed_commits else run.workers.get(GENERATED_BY[kind], Work())
    has_rate = kind != "bulk" and work.answered_games and not work.failing_games
    rate = -math.expm1(math.log(1 - CONFIDENCE) / work.answered_games) if has_rate else None
    return Conclusion(work.executions, work.failing_games, work.answered_games, rate)
