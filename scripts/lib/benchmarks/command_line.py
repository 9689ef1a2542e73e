"""Measures the engines, and guards against regressions."""
import argparse
import shlex
import sys
import tempfile
from pathlib import Path

from lib.arguments import at_least
from lib.benchmarks import compare, gate, history, race, speeds, user_engines
from lib.benchmarks.measure import UNMEASURABLE, build_revision, build_working_tree
from lib.children import ROOT, call_script


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help="print turns/s, ratios and instructions a turn")
    run.add_argument("--save", action="store_true", help="rewrite this toolchain's baseline entry")
    run.add_argument("--anyway", action="store_true", help="save it even if it is slower")
    run.add_argument("--json", action="store_true")
    run.add_argument("--rounds", type=at_least(1), default=5)
    run.add_argument("--target", help="of `ruins list targets` (default: the first)")
    check = commands.add_parser("check", help="hold instructions and time to the baseline")
    check.add_argument("--or", dest="fallback", metavar="REV", help="if the baseline has no entry")
    against = commands.add_parser("compare", help="compare the working tree with a revision")
    against.add_argument("revision", metavar="REV")
    against.add_argument("--rounds", type=at_least(6), default=20)
    past = commands.add_parser("history", help="count the commits that have no figures yet")
    past.add_argument("revisions", nargs="?", default="HEAD", help="such as A..B (default: all)")
    chart = commands.add_parser("plot", help="chart each figure across the commits")
    chart.add_argument("--out", type=Path, default=ROOT / ".build/baseline.html", metavar="FILE")
    race.add_arguments(commands.add_parser("race", help="race other tools to find planted bugs"))
    for command in (run, check):
        command.add_argument("--baseline", type=Path, metavar="FILE")
        command.add_argument(
            "--with", dest="externals", type=Path, action="append", default=[], metavar="FILE",
            help="your engine, whose baseline is NAME.baseline.json beside it",
        )
    for command in (check, against):
        command.add_argument("--markdown", type=Path, metavar="FILE", help="append the result")
    for command in (past, chart):
        command.add_argument("--history", type=Path, default=history.PATH, metavar="FILE")
    arguments = parser.parse_args()
    if getattr(arguments, "externals", None) and getattr(arguments, "fallback", None):
        parser.error("--or measures a commit of ruins, which does not hold your engine")
    if getattr(arguments, "anyway", False) and not arguments.save:
        parser.error("--anyway goes with --save")
    return arguments


def save_command(arguments: argparse.Namespace) -> str:
    """The one that saves the baseline of these arguments, and no other."""
    options = [("--with", file) for file in arguments.externals]
    options += [(f"--{name}", getattr(arguments, name, None)) for name in ("baseline", "target")]
    words = [sys.argv[0], "run"]
    for option, value in options:
        if value:
            words += [f"{option}={value}"] if str(value).startswith("-") else [option, str(value)]
    return shlex.join([*words, "--save"])


def main() -> int:
    arguments = parse_arguments()
    call_script("setup", "bench", "pages")
    if arguments.command == "race":
        return race.race(arguments)
    if arguments.command == "plot":
        return history.plot(arguments.history, arguments.out)
    if arguments.command == "compare":
        new = build_working_tree(None, UNMEASURABLE)
        old = build_revision(arguments.revision, new)
        return compare.compare(old, new, arguments.rounds, arguments.markdown)
    build = build_working_tree(getattr(arguments, "target", None))
    if arguments.command == "history":
        return history.measure(build, arguments.revisions, arguments.history)
    path = user_engines.baseline_path(arguments.externals, arguments.baseline)
    with tempfile.TemporaryDirectory() as scratch:
        build.externals = user_engines.libraries(arguments.externals, Path(scratch))
        save = save_command(arguments)
        if arguments.command == "check":
            return gate.check(build, path, save, arguments.fallback, arguments.markdown)
        if arguments.save:
            speeds.require_savable(build, path, save, arguments.anyway)
        save_to = path if arguments.save else None
        return speeds.run(build, arguments.rounds, arguments.json, save_to)
