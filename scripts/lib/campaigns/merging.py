"""Joins campaigns. The others are only read."""
from lib.campaigns import findings
from lib.campaigns.store import TARGETS, Store, files_in, origin_of
from lib.ending import Failure
from lib.files import Json, write_whole


def absorb(store: Store, other: Store) -> None:
    for source, ledger in other.state["ledgers"].items():
        if ledger["seconds"] >= store.state["ledgers"].get(source, {"seconds": 0})["seconds"]:
            store.state["ledgers"][source] = ledger
    for target in TARGETS:
        for path in files_in(other.corpus(target)):
            store.add_to_corpus(target, path.read_bytes())
    for finding in findings.load_all(other):
        findings.absorb(store, finding)
    for path in other.incoming.glob("[!.]*.in"):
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
