"""Joins campaigns. The others are only read."""
from lib.campaigns import corpus, coverage, findings
from lib.campaigns.settings import TARGETS, Settings
from lib.campaigns.state import DeadShard
from lib.campaigns.store import Store
from lib.campaigns.triage import Triage
from lib.ending import Failure
from lib.files import files_in
from lib.revisions import current_commit
from lib.terminal import note


def absorb(store: Store, other: Store) -> None:
    for source, ledger in other.state.ledgers.items():
        if ledger.seconds >= store.state.ledgers.get(source, ledger).seconds:
            store.state.ledgers[source] = ledger
    for target in TARGETS:
        for path in files_in(other.corpus(target)):
            store.add_to_corpus(target, path.read_bytes())
    for finding in other.findings():
        findings.absorb(store.directory / "findings", finding)
    for path, case in other.unexamined().items():
        case.save_beside_input(store.incoming / path.name)
    store.save()


def absorb_shard(store: Store, number: int, job: str) -> None:
    """Takes whatever a shard of a Slurm job saved, and then fails if it did not finish."""
    shard = Store(store.directory / "shards" / str(number)).load()
    absorb(store, shard)
    run = shard.state.last_run
    if run.slurm_job != job:
        raise Failure("it never started.")
    if run.state != "finished":
        raise Failure(run.error or f"it was {'killed' if run.state == 'running' else run.state}.")


def merge(store: Store, settings: Settings, others: list[Store], shards: int, job: str) -> None:
    run, errors = store.begin_run(current_commit()), []
    run.mixed_commits = bool(others)
    for other in others:
        absorb(store, other)
        if error := other.state.last_run.error:
            errors.append(f"{other.directory}: {error}")
    for number in range(shards):
        try:
            absorb_shard(store, number, job)
        except Failure as failure:
            run.dead_shards.append(DeadShard(number, str(failure)))
    # All is saved by now, and a machine that lacks a tool must not hold back the night's report.
    try:
        settings.require_tools()
        settings.compile_engines()
        if shards:
            # A campaign of shards has no run of its own that would see a fix.
            Triage(store, settings).catch_up()
        for target in TARGETS:
            corpus.minimise(store, settings, target)
        store.state.branches = coverage.branch_coverage(store, settings)
    except Failure as failure:
        note(f"The merge is whole, but was not measured: {failure}")
        errors.append(str(failure))
    run.state, run.error = "finished", "\n".join(errors) or None
    store.save()
