"""Joins campaigns. The others are only read."""
from pathlib import Path

from lib.campaigns import clones, copies, corpus, coverage, findings, migration
from lib.campaigns.acknowledgements import covers, covers_all
from lib.campaigns.findings import Finding
from lib.campaigns.settings import Settings
from lib.campaigns.state import DeadShard, Run
from lib.campaigns.store import Store
from lib.campaigns.triage import Triage
from lib.ending import Failure
from lib.files import files_in, write_whole
from lib.project import PROJECT, TARGETS
from lib.revisions import current_commit
from lib.terminal import note


def absorb_finding(store: Store, settings: Settings, other: Store, theirs: Finding) -> None:
    def fits(ours: Finding) -> bool:
        """Two findings of one campaign stay two, and an `ack` excuses only what it covers."""
        if ours.id != theirs.id and (other.directory / "findings" / ours.id).exists():
            return False
        pairs = (ours, theirs), (theirs, ours)
        return all(covers_all(settings, one, two) for one, two in pairs if one.is_known)

    for name in map(copies.digest_in, theirs.life.kept):
        for path in filter(Path.is_file, (other.kept / name).rglob("*")):
            write_whole(store.kept / path.relative_to(other.kept), path.read_bytes())
    clones.follow(theirs, store.kept)
    for ours in store.findings() if theirs.life.status == "open" else ():
        if ours.is_known and ours.has(theirs.cases[0].signature):
            news = [case for case in theirs.cases if not covers(settings, ours, case)]
            theirs.cases = news or theirs.cases
    findings.absorb(store.directory / "findings", theirs, fits)


def inherit(store: Store, settings: Settings, whole: Store) -> None:
    """A shard can look past a known bug only with the engine that was acknowledged."""
    for finding in whole.findings():
        if finding.life.kept and (finding.is_known or finding.life.judged):
            absorb_finding(store, settings, whole, finding)


def absorb(store: Store, settings: Settings, other: Store) -> None:
    for source, ledger in other.state.ledgers.items():
        if ledger.seconds >= store.state.ledgers.get(source, ledger).seconds:
            store.state.ledgers[source] = ledger
    for target in TARGETS:
        for path in files_in(other.corpus(target)):
            store.add_to_corpus(target, path.read_bytes())
    store.state.guided_by = sorted({*store.state.guided_by, *other.state.guided_by})
    migration.keep_engines(other.directory, store.kept)
    for finding in other.findings():
        absorb_finding(store, settings, other, finding)
    for path, case in other.unexamined().items():
        case.save_beside_input(store.incoming / path.name)
    store.save()


def absorb_shard(store: Store, settings: Settings, number: int, job: str) -> None:
    """Takes whatever a shard of a Slurm job saved, and then fails if it did not finish."""
    shard = Store(store.directory / "shards" / str(number)).load()
    absorb(store, settings, shard)
    run = shard.state.last_run
    if run.slurm_job != job:
        raise Failure("it never started.")
    if run.state != "finished":
        raise Failure(run.error or f"it was {'killed' if run.state == 'running' else run.state}.")


def error_of(run: Run, is_killed: bool) -> str | None:
    return run.error or ("its last run did not finish." if run.dead_shards or is_killed else None)


def merge(store: Store, settings: Settings, others: list[Store], shards: int, job: str) -> None:
    own, run = store.state.last_run, store.begin_run(current_commit())
    run.mixed_commits = bool(others)
    if others:
        error = error_of(own, is_killed=own.state == "running")
        run.earlier_error = own.earlier_error if own.mixed_commits else error
    failures = {store.directory: run.earlier_error}
    for other in others:
        absorb(store, settings, other)
        # To ask about our own lock would release it.
        if other.directory != store.directory:
            last = other.state.last_run
            is_killed = last.state == "running" and not other.in_use()
            failures[other.directory] = error_of(last, is_killed)
    errors = [f"{directory}: {error}" for directory, error in failures.items() if error]
    for number in range(shards):
        try:
            absorb_shard(store, settings, number, job)
        except Failure as failure:
            run.dead_shards.append(DeadShard(number, str(failure)))
    # All is saved by now, and a machine that lacks a tool must not hold back the night's report.
    try:
        PROJECT.check_tools()
        settings.compile_engines()
        if shards:
            # A campaign of shards has no run of its own that would see a fix.
            Triage(store, settings).catch_up()
        for target in PROJECT.fuzzed:
            corpus.minimise(store, settings, target)
        store.state.branches = coverage.branch_coverage(store, settings)
    except Failure as failure:
        note(f"The merge is whole, but was not measured: {failure}")
        errors.append(str(failure))
    run.state, run.error = "finished", "\n".join(errors) or None
    store.save()
