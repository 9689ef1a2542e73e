"""Measures engines, and guards against regressions."""
import argparse
import shlex
from pathlib import Path

from lib import engines
from lib.arguments import at_least
from lib.benchmarks import baseline, compare, gate, history, race, speeds, user_engines
from lib.benchmarks.measure import UNMEASURABLE, build_revision, build_working_tree
from lib.children import ROOT, call_script
from lib.ending import COULD_NOT_DO_THE_JOB, Failure
from lib.engines import Engine
from lib.project import PROJECT, note_if_missing


def parse_arguments() -> argparse.Namespace:
    name = PROJECT.command("bench")
    example = f"Example: {name} history{'' if PROJECT.is_ours else ' --build ./build.sh'}"
    parser = argparse.ArgumentParser(prog=name, description=__doc__, epilog=example)
    parser.set_defaults(need_engine=("run", "check", "compare", "history"), baseline=None)
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", help="print turns a second, and instructions a turn")
    run.add_argument("--save", action="store_true", help="rewrite this toolchain's baseline entry")
    run.add_argument("--anyway", action="store_true", help="save it even if it is slower")
    run.add_argument("--json", action="store_true")
    run.add_argument("--rounds", type=at_least(1), default=5, help="of timing (default: 5)")
    run.add_argument("--target", help="of `ruins list targets` (default: the first)")
    check = commands.add_parser("check", help="hold instructions and time to the baseline")
    check.add_argument("--or", dest="fallback", metavar="REV", help="if the baseline has no entry")
    against = commands.add_parser("compare", help="compare the working tree with a revision")
    against.add_argument("revision", metavar="REV")
    against.add_argument("--rounds", type=at_least(6), default=20, help="of timing (default: 20)")
    past = commands.add_parser("history", help="measure the commits that have no figures yet")
    past.add_argument("revisions", nargs="?", default="HEAD", help="such as A..B (default: all)")
    chart = commands.add_parser("plot", help="chart each figure across the commits")
    page = ROOT / ".build/baseline.html" if PROJECT.is_ours else Path("ruins.history.html")
    chart.add_argument("--out", type=Path, default=page, metavar="FILE")
    if PROJECT.is_ours:
        race.add_arguments(commands.add_parser("race", help="race other tools to find bugs"))
    elsewhere = "keep it in this file, and not in the usual one"
    # No commit of ours holds the user's engine.
    for command in (run, check) if PROJECT.is_ours else (run, check, against, past, chart):
        engines.add_arguments(command)
        command.add_argument("--baseline", type=Path, metavar="FILE", help=elsewhere)
    for command in (check, against):
        command.add_argument("--markdown", type=Path, metavar="FILE", help="append the result")
    for command in (past, chart):
        command.add_argument("--history", type=Path, metavar="FILE", help=elsewhere)
    arguments = parser.parse_args()
    if getattr(arguments, "anyway", False) and not arguments.save:
        parser.error("--anyway goes with --save")
    return arguments


def save_command(arguments: argparse.Namespace) -> str:
    """The one that saves the baseline of these arguments, and no other."""
    options = [("--with", file) for file in arguments.files]
    names = ("build", "baseline", "target")
    options += [(f"--{name}", getattr(arguments, name, None)) for name in names]
    words = ["run"]
    for option, value in options:
        if value:
            words += [f"{option}={value}"] if str(value).startswith("-") else [option, str(value)]
    return f"{PROJECT.command('bench')} {shlex.join(words)} --save"


def default_file(kind: str, theirs: tuple[Engine, ...]) -> Path:
    """The baseline or the history. A library lies in a build directory, which nobody commits."""
    if PROJECT.is_ours and not theirs:
        return ROOT / "bench" / f"{kind}.json"
    if not theirs or theirs[0].build:
        return (theirs[0].path if theirs else PROJECT.root) / f"ruins.{kind}.json"
    beside = theirs[0].path.with_suffix(f".{kind}.json")
    is_moved = engines.is_library(theirs[0].path) and not PROJECT.is_ours and not beside.exists()
    return PROJECT.root / beside.name if is_moved else beside


def named(theirs: tuple[Engine, ...], path: Path) -> dict[str, Engine]:
    """A clone in a folder of another name has the same engine."""
    saved = {name for entry in baseline.load(path).toolchains.values() for name in entry.libraries}
    if len(saved) == len(theirs) == 1 and theirs[0].build:
        return {saved.pop(): theirs[0]}
    return {engine.name: engine for engine in theirs}


def main() -> int:
    arguments = parse_arguments()
    command, theirs = arguments.command, engines.given(arguments)
    if PROJECT.is_ours:
        call_script("setup", "bench", "pages")
    if command == "race":
        return race.race(arguments)
    path = arguments.baseline or default_file("baseline", theirs)
    if theirs and path.resolve() == baseline.PATH:
        raise Failure(f"{path} is the baseline of ruins itself. Name a file of your own.")
    past = getattr(arguments, "history", None) or default_file("history", theirs)
    if command == "plot":
        return history.plot(past, path, arguments.out)
    note_if_missing("valgrind", "no instructions are counted")
    note_if_missing("scipy", "no two builds are timed side by side")
    if command in ("compare", "history") or getattr(arguments, "fallback", None):
        for engine in theirs:
            if PROJECT.is_ours or not engine.is_in_repository:
                raise Failure(f"no commit of {PROJECT.root} holds {engine.name}.")

    status = UNMEASURABLE if command == "compare" else COULD_NOT_DO_THE_JOB
    build = build_working_tree(getattr(arguments, "target", None), status)
    build.sources = named(theirs, path) if theirs else {}
    if command == "history":
        return history.measure(build, arguments.revisions, past)
    build.externals = user_engines.libraries(build.sources, status)
    if command == "compare":
        old = build_revision(arguments.revision, build)
        return compare.compare(old, build, arguments.rounds, arguments.markdown)
    save = save_command(arguments)
    if command == "check":
        return gate.check(build, path, save, arguments.fallback, arguments.markdown)
    if arguments.save:
        speeds.require_savable(build, path, save, arguments.anyway)
    return speeds.run(build, arguments.rounds, arguments.json, path if arguments.save else None)
