"""Measures the engines, and guards against regressions."""
import argparse
from pathlib import Path

from lib.benchmarks import baseline, compare, plot
from lib.benchmarks.measure import Build
from lib.arguments import at_least
from lib.children import ROOT, call_script, output_of, programs
from lib.ending import COULD_NOT_DO_THE_JOB


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help="print turns/s, ratios and instructions a turn")
    run.add_argument("--save", action="store_true", help="rewrite this toolchain's baseline entry")
    run.add_argument("--json", action="store_true")
    run.add_argument("--rounds", type=at_least(1), default=5)
    run.add_argument("--target", help="of `ruins list targets` (default: Valgrind's best)")
    check = commands.add_parser("check", help="hold instruction counts to the baseline")
    for command in (run, check):
        command.add_argument("--baseline", type=Path, default=baseline.PATH, metavar="FILE")
    against = commands.add_parser("compare", help="compare the working tree with a revision")
    against.add_argument("revision", metavar="REV")
    against.add_argument("--rounds", type=at_least(6), default=20)
    chart = commands.add_parser("plot", help="chart the baseline across its git history")
    chart.add_argument(
        "--out", type=Path, default=ROOT / ".build" / "baseline.html", metavar="FILE"
    )
    return parser.parse_args()


def build_working_tree(target: str | None, status_on_failure: int) -> Build:
    call_script("build", "release", "ruins", *compare.PROGRAMS, status_on_failure=status_on_failure)
    if not target:
        # Under Valgrind, the program sees only the instruction sets that Valgrind can run.
        listing = ["valgrind", "--tool=none", f"{programs('release')}/ruins", "list", "targets"]
        target = output_of(listing, status_on_failure).split()[0]
    return Build(programs("release").parent, target, status_on_failure)


def main() -> int:
    arguments = parse_arguments()
    call_script("setup", "bench", "pages")
    if arguments.command == "plot":
        return plot.plot(arguments.out)
    if arguments.command == "compare":
        new = build_working_tree(None, compare.UNMEASURABLE)
        old = Build(compare.build_revision(arguments.revision), new.target, compare.UNMEASURABLE)
        return compare.compare(old, new, arguments.rounds)
    build = build_working_tree(getattr(arguments, "target", None), COULD_NOT_DO_THE_JOB)
    if arguments.command == "check":
        return baseline.check(build, arguments.baseline)
    return baseline.run(
        build, arguments.rounds, arguments.json, arguments.baseline if arguments.save else None
    )
