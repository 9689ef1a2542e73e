"""Fuzzes for hours, survives interruption, and reports on one page."""
import argparse
import os
import shutil
import time
from pathlib import Path
from typing import Any

from lib import engines
from lib.arguments import at_least, duration
from lib.campaigns import bisection, clones, display, merging, promotion, slurm
from lib.campaigns.life import Judged
from lib.campaigns.settings import Settings
from lib.campaigns.store import Store
from lib.campaigns.supervisor import Supervisor
from lib.ending import NOTHING_WRONG, Failure, Interrupted
from lib.project import PROJECT, TARGETS
from lib.terminal import printable

COMMANDS = {
    "run": "start or resume a campaign",
    "status": "say how a campaign stands, even while it runs",
    "ack": "mark a finding as known, so that it no longer fails a run",
    "unack": "make a known finding open again",
    "bisect": "find the commit that brought a finding",
    "merge": "join other campaigns into this one",
    "promote": "add findings and new coverage to the committed corpus",
    "submit": "run shards as a Slurm job array",
}


def parse_arguments() -> argparse.Namespace:
    program = PROJECT.command("campaign")
    example = f"Example: {program} run{PROJECT.example_engine} --dir nights --time 8h"
    parser = argparse.ArgumentParser(prog=program, description=__doc__, epilog=example)
    commands = parser.add_subparsers(dest="command", required=True)
    parsers = {name: commands.add_parser(name, help=text) for name, text in COMMANDS.items()}

    def add(names: str, flag: str, text: str = "", **options: Any) -> None:
        text += " (default: %(default)s)" if options.get("default") else ""
        for name in names.split():
            parsers[name].add_argument(flag, help=text, **options)

    count, on = at_least(1), "store_true"
    many: dict[str, Any] = {"action": "append", "default": []}
    plants = ", or ".join(["add a wrong engine: see `ruins list mistakes`", *PROJECT.faults])
    add(" ".join(COMMANDS), "--dir", "the campaign directory", type=Path, required=True)
    add("run merge promote submit", "--no-build", "use the programs as they are", action=on)
    add("run submit", "--time", "such as 90s or 8h, after the build", type=duration, required=True)
    add("run submit merge", "--plant", plants, default="", metavar="MISTAKE")
    for name in ("run", "submit", "merge", "promote"):
        engines.add_arguments(parsers[name])
    add("run", "--jobs", "workers at a time", type=count, default=len(os.sched_getaffinity(0)))
    add("run submit", "--timeout", "when a game has hung", type=duration, default=Settings.timeout)
    add("run submit", "--memory", "MB for a worker", type=at_least(256), default=Settings.memory)
    add("run", "--only", "run just these workers", choices=PROJECT.shares, action="append")
    add("run", "--empty", "do not start from the committed corpus", action=on)
    add("run", "--bisect-time", "the most to spend after the search", type=duration, default="20m")
    add("run", "--no-bisect", "leave that to `bisect`", action=on)
    add("run", "--shard-of", argparse.SUPPRESS, type=Path)
    add("ack unack bisect", "id", "the finding, as `status` names it", metavar="ID")
    add("ack", "--why", "the reason, such as a ticket", required=True, metavar="TEXT")
    add("bisect", "--good", "a commit that passes (default: the last clean run's)", metavar="REV")
    add("merge", "others", "the campaigns to take in", type=Path, nargs="*", metavar="OTHER")
    add("merge", "--shards", "merge DIR/shards/0 and on, and name the dead ones", type=count)
    add("merge", "--job", "the Slurm job that ran those shards")
    add("run submit promote", "--corpus", "the committed games", type=Path, default=PROJECT.corpus)
    add("submit", "--jobs", "workers in each shard", type=count, default=1)
    add("submit", "--shards", "how many", type=count, required=True)
    add("submit", "--sbatch", "for the shards, such as --sbatch=--partition=long", **many)
    add("submit", "--sbatch-merge", "the same for the merge", **many)
    return parser.parse_args()


def settings_of(store: Store, arguments: argparse.Namespace) -> Settings:
    given = vars(arguments)
    return Settings(
        **{key: given[key] for key in ("plant", "timeout", "memory") if key in given},
        libraries=store.libraries, kept=store.kept,
        needs_fuzzer=not set(TARGETS).isdisjoint(given.get("only") or TARGETS),
        engines=engines.given(arguments, are_needed=arguments.command in ("run", "submit")),
    )


def prepare(settings: Settings, arguments: argparse.Namespace) -> None:
    """Builds, and refuses a plant that does not exist."""
    if not arguments.no_build:
        PROJECT.install("pages")
        PROJECT.build("release", "ruins")
        PROJECT.build("fuzz", "fuzzers")
        PROJECT.build("coverage", "fuzzers")
    if settings.plant and settings.plant not in (*PROJECT.faults, *settings.names_of("mistakes")):
        raise Failure(f"there is no mistake '{settings.plant}'. See `ruins list mistakes`.")


def run(store: Store, settings: Settings, arguments: argparse.Namespace) -> int:
    def before_search() -> None:
        clones.follow_all(store)
        prepare(settings, arguments)
        if arguments.shard_of:
            merging.inherit(store, settings, Store(arguments.shard_of).load())

    workers = arguments.only or PROJECT.usual_workers
    supervisor = Supervisor(store, settings, workers, arguments.jobs)
    bisection_seconds = 0 if arguments.no_bisect else arguments.bisect_time
    seeds = None if arguments.empty else arguments.corpus
    try:
        supervisor.run(before_search, arguments.time, seeds, bisection_seconds)
    except Interrupted:
        display.show(store)
        raise
    return display.show(store)


def change_finding(store: Store, arguments: argparse.Namespace) -> None:
    everything = {finding.id: finding for finding in store.findings()}
    if not (finding := everything.get(arguments.id)):
        listing = "".join(f"\n  {name}" for name in everything) or " none."
        raise Failure(f"there is no finding '{arguments.id}'. This campaign has:{listing}")
    if arguments.command == "bisect":
        bisection.bisect(store, finding, arguments.good)
        print(finding.life.first_bad_commit)
        return
    if finding.is_fixed:
        raise Failure(f"{finding.id} is fixed.")
    if arguments.command == "ack" and not arguments.why.strip():
        raise Failure("say why, for whoever reads the report.")
    finding.note(Judged(getattr(arguments, "why", None), time.time()))
    finding.save()
    print(printable(f"{finding.life.status}: {finding.summary}"))


def main() -> int:
    arguments = parse_arguments()
    command, store = arguments.command, Store(arguments.dir)
    if command in ("status", "promote", "ack", "unack", "bisect"):
        store.load()
    if command == "status":
        return display.show(store, store.in_use())
    if command == "submit" and not shutil.which("sbatch"):
        raise Failure("sbatch is not installed. Submit from a machine of a Slurm cluster.")
    others = [Store(directory).load() for directory in getattr(arguments, "others", [])]
    if command == "merge" and not others and not arguments.shards:
        raise Failure("name the campaigns to merge.")
    settings = settings_of(store, arguments)

    store.open_for_changes()
    if command == "run":
        return run(store, settings, arguments)
    clones.follow_all(store)
    if command in ("ack", "unack", "bisect"):
        change_finding(store, arguments)
        display.write(store)
        return NOTHING_WRONG
    prepare(settings, arguments)
    if command == "merge":
        merging.merge(store, settings, others, arguments.shards or 0, arguments.job)
        display.write(store)
        return display.show(store)
    if command == "promote":
        promotion.promote(store, settings, arguments.corpus.resolve())
    else:
        slurm.submit(store.directory, settings, arguments)
    return NOTHING_WRONG
