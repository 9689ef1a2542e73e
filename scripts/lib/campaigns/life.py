"""A finding's life, as a pure function of what happens to it.

- A finding is open when it first fails. `ack` makes it known, and `unack` open again.
- It is fixed when all its inputs pass, unless that proves nothing: see `doubt_about`.
- A fixed finding that fails is back again. It is open, and its reason and commits are forgotten.
- An acknowledgement does not cover a failure that nobody had seen when it was given. It holds on to
  the copies of the outside engines that had last failed: see acknowledgements.py.
- In a merge, each campaign's sightings count once. Only a sighting that is new here brings a fixed
  finding back, and a fix is taken over only from a campaign that knew of every sighting and input.
  Of two acknowledgements, or their withdrawals, the later stands. Merging twice changes nothing.
"""
from dataclasses import dataclass, field, replace
from typing import Literal

Status = Literal["open", "known", "fixed"]
COMMIT_FIELDS = ("first_bad_commit", "fixed_in", "passes_on", "bisection", "doubt")


@dataclass(frozen=True)
class Life:
    first_seen: str
    status: Status = "open"
    why: str | None = None
    # When it was last acknowledged, or that was withdrawn.
    judged: float = 0
    kept: list[str] = field(default_factory=list)
    returns: int = 0  # How often it has come back.
    # For each campaign, by its id.
    sightings: dict[str, int] = field(default_factory=dict)
    # The last commit on which it failed, and those that ran before it came, the latest first.
    fails_on: str = ""
    clean_commits: list[str] = field(default_factory=list)
    fails_since: float = 0  # When it first failed on that commit.
    first_bad_commit: str | None = None
    fixed_in: str | None = None
    passes_on: str | None = None
    # What a bisection, and what the last replay, could not tell.
    bisection: str | None = None
    doubt: str | None = None


@dataclass(frozen=True)
class Failed:
    campaign: str
    commit: str
    earlier_commits: list[str]
    time: float
    is_first_look: bool = False
    kept: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Passed:
    """No input failed in a replay. `obstacle` says why one of them could not have."""

    commit: str
    obstacle: str = ""
    is_older_commit: bool = False
    # Of what is tested: the plant, the outside engine, or else our own.
    is_same_code: bool = False
    is_planted: bool = False
    was_never_shown: bool = False


@dataclass(frozen=True)
class Judged:
    """`why` is None for `unack`."""

    why: str | None
    time: float


@dataclass(frozen=True)
class Merged:
    other: Life
    other_has_all_inputs: bool


Event = Failed | Passed | Judged | Merged


def after(life: Life, event: Event) -> Life:
    if isinstance(event, Judged):
        status: Status = "known" if event.why else "open"
        return replace(life, status=status, why=event.why, judged=event.time)
    if isinstance(event, Failed):
        life = failing(life, event.commit, event.earlier_commits, event.time)
        life = after(life, Judged(None, event.time)) if event.is_first_look else life
        count = life.sightings.get(event.campaign, 0) + 1
        kept = life.kept if life.status == "known" and life.kept else event.kept or life.kept
        return replace(life, sightings={**life.sightings, event.campaign: count}, kept=kept)
    if isinstance(event, Merged):
        return merged(life, event)
    if life.status == "fixed":
        return life
    if doubt := doubt_about(life, event):
        return replace(life, doubt=doubt)
    # Leaving out a plant stands for a fix in this commit. Bisection finds other fixes.
    fixed_in = event.commit if event.is_planted else None
    return replace(fixed(life), passes_on=event.commit, fixed_in=fixed_in)


def failing(life: Life, commit: str, clean_commits: list[str], time: float) -> Life:
    if life.status == "fixed":
        returns = life.returns + 1
        life = Life(life.first_seen, judged=time, returns=returns, sightings=life.sightings)
    clean_commits = life.clean_commits if life.fails_on else clean_commits
    since = life.fails_since if commit == life.fails_on else time
    return replace(
        life, fails_on=commit, fails_since=since, clean_commits=clean_commits, doubt=None
    )


def fixed(life: Life) -> Life:
    return replace(life, status="fixed", doubt=None, bisection=None)


def doubt_about(life: Life, passed: Passed) -> str:
    if passed.obstacle:
        return passed.obstacle
    if passed.was_never_shown:
        return "No replay has shown it, so none can show that it is fixed."
    if passed.is_same_code:
        return "It passed this time, but on the same code, so it fails only now and then."
    if passed.is_older_commit:
        return f"It passes here, but failed on {life.fails_on}, which may be later."
    return ""


def merged(life: Life, event: Merged) -> Life:
    other = event.other
    counts = {
        campaign: max(life.sightings.get(campaign, 0), other.sightings.get(campaign, 0))
        for campaign in life.sightings | other.sightings
    }
    if other.returns > life.returns and life.status != "fixed":
        # There it was fixed and came back, so what we know is of the earlier bug.
        life = failing(fixed(life), other.fails_on, other.clean_commits, life.judged)
    if other.status != "fixed" and counts != life.sightings:
        life = failing(life, other.fails_on, other.clean_commits, life.judged)
        life = life if life.status == "known" else replace(life, kept=other.kept or life.kept)
    elif other.status == "fixed" != life.status:
        life = fixed(life) if counts == other.sightings and event.other_has_all_inputs else life
    if (life.status == "fixed") == (other.status == "fixed"):
        fields = COMMIT_FIELDS if other.returns >= life.returns else ()
        life = replace(life, **{k: getattr(life, k) or getattr(other, k) for k in fields})
        if life.status != "fixed" and other.judged > life.judged:
            life = replace(after(life, Judged(other.why, other.judged)), kept=other.kept)
    since, returns = max(life.fails_since, other.fails_since), max(life.returns, other.returns)
    return replace(life, sightings=counts, fails_since=since, returns=returns)
