"""Fuzzes for hours, survives interruption, and reports on one page."""
import argparse
import os
from pathlib import Path

from lib.campaigns import corpus, coverage, merging, report, slurm
from lib.campaigns.store import TARGETS, Store, current_commit
from lib.campaigns.supervisor import SHARES, Supervisor
from lib.campaigns.workers import SABOTAGE, Settings
from lib.arguments import at_least, duration
from lib.children import ROOT, call_script, output_of, programs
from lib.ending import NOTHING_WRONG, Failure, Interrupted


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/campaign", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help="start or resume a campaign")
    status = commands.add_parser("status", help="say how a campaign stands, even while it runs")
    merge = commands.add_parser("merge", help="join other campaigns into this one")
    promote = commands.add_parser("promote", help="minimise into the committed corpus")
    submit = commands.add_parser("submit", help="run shards as a Slurm job array")
    for command in (run, status, merge, promote, submit):
        command.add_argument(
            "--dir", type=Path, required=True, metavar="D", help="the campaign directory"
        )
    for command in (run, merge, promote, submit):
        command.add_argument("--no-build", action="store_true", help="use the programs as they are")
    for command, jobs in ((run, len(os.sched_getaffinity(0))), (submit, 1)):
        command.add_argument(
            "--time", type=duration, required=True, help="such as 90s or 8h, not counting the build"
        )
        command.add_argument(
            "--jobs", type=at_least(1), default=jobs, help=f"workers at a time (default: {jobs})"
        )
        command.add_argument(
            "--plant",
            default="",
            metavar="MISTAKE",
            help=f"add a wrong engine: see `ruins list mistakes`, or {', '.join(SABOTAGE)}",
        )
    run.add_argument(
        "--timeout",
        type=duration,
        default=Settings.timeout,
        help="when one input counts as a hang (default: 30s)",
    )
    run.add_argument(
        "--memory",
        type=at_least(256),
        default=Settings.memory,
        metavar="MB",
        help="for one fuzzer (default: 2048)",
    )
    run.add_argument("--only", choices=SHARES, action="append", help="run just these workers")
    run.add_argument("--empty", action="store_true", help="do not start from the committed corpus")
    run.add_argument("--no-features", action="store_true", help="give libFuzzer only edge coverage")
    merge.add_argument("others", type=Path, nargs="*", metavar="OTHER")
    merge.add_argument(
        "--shards", type=at_least(1), help="merge D/shards/0 and on, and name the dead ones"
    )
    merge.add_argument("--job", help="the Slurm job that ran those shards")
    promote.add_argument(
        "--corpus",
        type=Path,
        default=ROOT / "corpus",
        metavar="DIR",
        help="(default: the checkout's)",
    )
    submit.add_argument("--shards", type=at_least(1), required=True, metavar="N")
    submit.add_argument(
        "--sbatch",
        action="append",
        default=[],
        metavar="OPTION",
        help="such as --sbatch=--partition=long",
    )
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
        if corpus.is_overgrown(store, target):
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
    if arguments.command == "submit":
        slurm.require_sbatch()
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
            plant = ["--plant", arguments.plant] if arguments.plant else []
            slurm.submit(
                store.directory, arguments.shards, arguments.time, arguments.jobs, plant,
                arguments.sbatch,
            )
    return NOTHING_WRONG
