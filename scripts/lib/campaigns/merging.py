"""Joins campaigns. The others are only read."""
from lib.campaigns import corpus, coverage, findings, runs
from lib.campaigns.settings import Settings
from lib.campaigns.store import TARGETS, Store, current_commit, files_in, origin_of
from lib.campaigns.triage import Triage
from lib.ending import Failure
from lib.files import Json, write_whole
from lib.terminal import note


def absorb(store: Store, other: Store) -> None:
    for source, ledger in other.state["ledgers"].items():
        if ledger["seconds"] >= store.state["ledgers"].get(source, {"seconds": 0})["seconds"]:
            store.state["ledgers"][source] = ledger
    for target in TARGETS:
        for path in files_in(other.corpus(target)):
            store.add_to_corpus(target, path.read_bytes())
    for finding in findings.load_all(other):
        findings.absorb(store, finding)
    for path in other.unexamined():
        origin_of(path)
        for part in (path.with_suffix(".json"), path):
            write_whole(store.incoming / part.name, part.read_bytes())
    store.save()


def absorb_shards(store: Store, count: int, job: str) -> list[Json]:
    """Takes whatever each shard of a Slurm job saved, and returns those that did not finish."""
    dead = []
    for number in range(count):
        try:
            shard = Store(store.directory / "shards" / str(number)).load()
            absorb(store, shard)
            last_run = shard.state["last_run"]
            if last_run.get("slurm_job") != job:
                raise Failure("it never started.")
            if last_run["state"] != "finished":
                raise Failure(
                    last_run["error"] or f"it was {last_run['state'].replace('running', 'killed')}."
                )
        except Failure as error:
            dead.append({"shard": number, "reason": str(error)})
    return dead


def merge(store: Store, settings: Settings, others: list[Store], shards: int, job: str) -> None:
    runs.begin(store, commit=current_commit(), mixed_commits=bool(others))
    for other in others:
        absorb(store, other)
    dead = absorb_shards(store, shards, job)
    errors = [
        f"{other.directory}: {error}"
        for other in others
        if (error := other.state["last_run"].get("error"))
    ]
    # All is saved by now, and a machine that lacks a tool must not hold back the night's report.
    try:
        settings.require_tools()
        settings.compile_engines()
        if shards:
            # A campaign of shards has no run of its own that would see a fix.
            triage = Triage(store, settings)
            triage.take_incoming()
            triage.review()
        for target in TARGETS:
            corpus.thin(store, settings, target)
        store.state["branches"] = coverage.branch_coverage(store, settings)
    except Failure as error:
        note(f"The merge is whole, but was not measured: {error}")
        errors.append(str(error))
    store.state["last_run"].update(
        state="finished", dead_shards=dead, error="\n".join(errors) or None
    )
    store.save()
