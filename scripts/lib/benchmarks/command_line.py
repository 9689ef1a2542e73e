"""Measures engines, and guards against regressions."""
import argparse
import shlex
from dataclasses import replace
from pathlib import Path

from lib import engines
from lib.arguments import at_least
from lib.benchmarks import baseline, charts, compare, gate, history, race, speeds
from lib.benchmarks.measure import Build, build_revision, build_working_tree
from lib.benchmarks.user_engines import library_of
from lib.ending import CANNOT_TELL, FOUND_SOMETHING, NOTHING_WRONG, Failure
from lib.engines import Engine
from lib.project import PROJECT
from lib.revisions import commit_of
from lib.tools import note_if_missing


def parse_arguments() -> argparse.Namespace:
    name = PROJECT.command("bench")
    example = f"Example: {name} history{PROJECT.example_engine}"
    parser = argparse.ArgumentParser(prog=name, description=__doc__, epilog=example)
    parser.set_defaults(target=None, fallback=None, history=None, anyway=False)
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
    chart.add_argument("--out", type=Path, default=PROJECT.chart, metavar="FILE")
    if PROJECT.can_race:
        race.add_arguments(commands.add_parser("race", help="race other tools to find bugs"))
    elsewhere = "keep it in this file, and not in the usual one"
    for command in (run, check, against, past, chart):
        engines.add_arguments(command)
        command.add_argument("--baseline", type=Path, metavar="FILE", help=elsewhere)
    for command in (check, against):
        command.add_argument("--markdown", type=Path, metavar="FILE", help="append the result")
    for command in (past, chart):
        command.add_argument("--history", type=Path, metavar="FILE", help=elsewhere)
    arguments = parser.parse_args()
    if arguments.anyway and not arguments.save:
        parser.error("--anyway goes with --save")
    return arguments


def options_given(arguments: argparse.Namespace, *names: str) -> list[str]:
    """Those that name the engines, and these."""
    options = [("--with", file) for file in arguments.files]
    options += [(f"--{name}", getattr(arguments, name)) for name in ("build", *names)]
    words = []
    for option, value in options:
        if value:
            words += [f"{option}={value}"] if str(value).startswith("-") else [option, str(value)]
    return words


def save_command(arguments: argparse.Namespace) -> str:
    """The one that saves the baseline of these arguments, and no other."""
    words = ["run", *options_given(arguments, "baseline", "target"), "--save"]
    return f"{PROJECT.command('bench')} {shlex.join(words)}"


def default_file(kind: str, theirs: tuple[Engine, ...]) -> Path:
    """Of the "baseline" or the "history"."""
    if not theirs:
        return PROJECT.figures(kind)
    path = theirs[0].path
    if theirs[0].build:
        return path / f"ruins.{kind}.json"
    beside = path.with_suffix(f".{kind}.json")
    is_moved = engines.is_library(path) and not beside.exists()
    return PROJECT.folder_for_figures(path) / beside.name if is_moved else beside


def named(theirs: tuple[Engine, ...], path: Path, past: Path) -> dict[str, Engine]:
    """A clone in a folder of another name has the same engine."""
    if len(theirs) == 1 and theirs[0].build:
        entries = baseline.load(path).toolchains.values()
        saved = {name for it in entries for name, each in it.libraries.items() if each.has_build}
        # A history does not say how its engines were built, but the usual one is the build's.
        if not saved and past == default_file("history", theirs):
            saved = history.load(past).engine_names()
        if len(saved) == 1:
            return {saved.pop(): theirs[0]}
    return {engine.name: engine for engine in theirs}


def build_with(sources: dict[str, Engine], target: str | None) -> Build:
    build = build_working_tree(target)
    libraries = [library_of(name, engine) for name, engine in sources.items()]
    return replace(build, sources=sources, externals=libraries)


def compare_with(commit: str, sources: dict[str, Engine], arguments: argparse.Namespace) -> int:
    try:
        new = build_with(sources, None)
        old = build_revision(commit, new)
        return compare.compare(old, new, arguments.rounds, arguments.markdown)
    except Failure as error:
        if error.status == FOUND_SOMETHING:
            raise
        raise Failure(str(error), CANNOT_TELL) from error


def main() -> int:
    arguments = parse_arguments()
    command, theirs = arguments.command, engines.given(arguments, arguments.command != "plot")
    PROJECT.install("bench", "pages")
    if command == "race":
        return race.race(arguments)
    path = arguments.baseline or default_file("baseline", theirs)
    if theirs and path.resolve() == baseline.PATH:
        raise Failure(f"{path} is the baseline of ruins itself. Name a file of your own.")
    past = arguments.history or default_file("history", theirs)
    if command == "plot":
        return charts.plot(past, path, arguments.out, shlex.join(options_given(arguments)))
    note_if_missing("valgrind", "no instructions are counted")
    note_if_missing("scipy", "no two builds are timed side by side")
    if command in ("compare", "history") or arguments.fallback:
        if outside := [each.name for each in theirs if not engines.are_committed([each])]:
            raise Failure(f"no commit of {PROJECT.root} holds {outside[0]}.")

    sources = named(theirs, path, past)
    if command == "compare":
        return compare_with(commit_of(arguments.revision), sources, arguments)
    if command == "history":
        here = replace(build_working_tree(), sources=sources)
        charts.print_steps(past, history.measure(here, arguments.revisions, past))
        return NOTHING_WRONG
    build, save = build_with(sources, arguments.target), save_command(arguments)
    if command == "check":
        return gate.check(build, path, save, arguments.fallback, arguments.markdown)
    if arguments.save:
        speeds.require_savable(build, path, save, arguments.anyway)
    return speeds.run(build, arguments.rounds, arguments.json, path if arguments.save else None)
