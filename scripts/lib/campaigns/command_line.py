"""Fuzzes for hours, survives interruption, and reports on one page."""
import argparse
import os
import shutil
from pathlib import Path
from typing import Any

from lib.campaigns import corpus, coverage, merging, report, slurm
from lib.campaigns.store import TARGETS, Store, current_commit
from lib.campaigns.supervisor import SHARES, Supervisor
from lib.campaigns.workers import SABOTAGE, Settings
from lib.arguments import at_least, duration
from lib.children import ROOT, call_script, output_of, programs
from lib.ending import NOTHING_WRONG, Failure, Interrupted

COMMANDS = {
    "run": "start or resume a campaign",
    "status": "say how a campaign stands, even while it runs",
    "merge": "join other campaigns into this one",
    "promote": "minimise into the committed corpus",
    "submit": "run shards as a Slurm job array",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/campaign", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    parsers = {name: commands.add_parser(name, help=text) for name, text in COMMANDS.items()}

    def add(names: str, flag: str, text: str = "", **options: Any) -> None:
        text += " (default: %(default)s)" if options.get("default") else ""
        for name in names.split():
            parsers[name].add_argument(flag, help=text, **options)

    count, on = at_least(1), "store_true"
    plants = f"add a wrong engine: see `ruins list mistakes`, or {', '.join(SABOTAGE)}"
    add(" ".join(COMMANDS), "--dir", "the campaign directory", type=Path, required=True)
    add("run merge promote submit", "--no-build", "use the programs as they are", action=on)
    add("run submit", "--time", "such as 90s or 8h, after the build", type=duration, required=True)
    add("run submit", "--plant", plants, default="", metavar="MISTAKE")
    add("run", "--jobs", "workers at a time", type=count, default=len(os.sched_getaffinity(0)))
    add("run", "--timeout", "when an input has hung", type=duration, default=Settings.timeout)
    add("run", "--memory", "MB for one fuzzer", type=at_least(256), default=Settings.memory)
    add("run", "--only", "run just these workers", choices=SHARES, action="append")
    add("run", "--empty", "do not start from the committed corpus", action=on)
    add("run", "--no-features", "give libFuzzer only edge coverage", action=on)
    add("merge", "others", "the campaigns to take in", type=Path, nargs="*", metavar="OTHER")
    add("merge", "--shards", "merge DIR/shards/0 and on, and name the dead ones", type=count)
    add("merge", "--job", "the Slurm job that ran those shards")
    add("promote", "--corpus", "where to keep them", type=Path, default=ROOT / "corpus")
    add("submit", "--jobs", "workers in each shard", type=count, default=1)
    add("submit", "--shards", "how many", type=count, required=True)
    add("submit", "--sbatch", "such as --sbatch=--partition=long", action="append", default=[])
    return parser.parse_args()


def prepare(arguments: argparse.Namespace) -> None:
    """Builds, and refuses a plant that does not exist."""
    if not arguments.no_build:
        call_script("setup", "pages")
        call_script("build", "release", "ruins")
        call_script("build", "fuzz", "fuzzers")
        call_script("build", "coverage", "fuzzers")
    if plant := getattr(arguments, "plant", ""):
        listing = output_of([programs("release") / "ruins", "list", "mistakes"])
        if plant not in (*SABOTAGE, *(line.split()[0] for line in listing.splitlines())):
            raise Failure(f"there is no mistake '{plant}'. See `ruins list mistakes`.")


def run(store: Store, arguments: argparse.Namespace) -> int:
    settings = Settings(
        arguments.plant, arguments.timeout, arguments.memory, not arguments.no_features
    )
    shares = {worker: SHARES[worker] for worker in arguments.only or SHARES}
    try:
        Supervisor(store, settings, shares, arguments.jobs).run(arguments.time, arguments.empty)
    except Interrupted:
        report.show(store)
        raise
    return report.show(store)


def merge(store: Store, others: list[Store], arguments: argparse.Namespace) -> int:
    for other in others:
        merging.absorb(store, other)
    dead = merging.absorb_shards(store, arguments.shards or 0, arguments.job)
    errors = [
        f"{other.directory}: {error}"
        for other in others
        if (error := other.state["last_run"].get("error"))
    ]
    for target in TARGETS:
        corpus.thin(store, target)
    store.state["branches"] = coverage.branch_coverage(store)
    store.state["last_run"] = {
        "state": "finished",
        "commit": current_commit(),
        "dead_shards": dead,
        "error": "\n".join(errors) or None,
    }
    store.save()
    report.write(store)
    return report.show(store)


def main() -> int:
    arguments = parse_arguments()
    store = Store(arguments.dir)
    if arguments.command == "status":
        return report.show(store.load(), store.in_use())
    if arguments.command == "promote":
        store.load()
    if arguments.command == "submit" and not shutil.which("sbatch"):
        raise Failure("sbatch is not installed. Submit from a machine of a Slurm cluster.")
    others = [Store(directory).load() for directory in getattr(arguments, "others", [])]
    if arguments.command == "merge" and not others and not arguments.shards:
        raise Failure("name the campaigns to merge.")

    with store.locked():
        prepare(arguments)
        if arguments.command == "run":
            return run(store, arguments)
        if arguments.command == "merge":
            return merge(store, others, arguments)
        if arguments.command == "promote":
            corpus.promote(store, arguments.corpus.resolve())
        else:
            slurm.submit(store.directory, arguments)
    return NOTHING_WRONG
