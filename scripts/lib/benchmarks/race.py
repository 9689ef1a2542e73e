"""Races ruins against other tools to find the bugs of bench/race. See docs/race.md."""
import argparse
import copy
import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import geometric_mean

from lib import records
from lib.arguments import at_least, duration
from lib.benchmarks import race_tools
from lib.benchmarks.race_tools import OUR_FUZZER, OURS, PEERS, Bug, Run
from lib.children import ROOT, call_script
from lib.ending import NOTHING_WRONG
from lib.files import digest, lock, write_whole
from lib.terminal import show_progress, table

JOURNAL = ROOT / ".build/race/journal"
TOOLS = [OURS, *PEERS, OUR_FUZZER]
SHORTEST = 0.001  # Shorter times differ by noise, which a geometric mean would magnify.

Runs = dict[str, dict[int, list[Run]]]  # By tool and bug, one for each seed.


@dataclass
class Standing:
    found: int
    mean_seconds: float
    games_per_second: float
    misses: list[int]
    seconds: dict[int, float]


@dataclass
class Summary:
    tools: dict[str, Standing]
    best_peer: str | None = None
    ratio_to_best_peer: float | None = None  # Our mean time over its.
    peer_first: dict[int, str] | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    parser.add_argument("--seeds", type=at_least(1), default=5, help="runs of a tool on a bug")
    parser.add_argument("--time", type=duration, default=60.0, help="CPU for a run (default: 60s)")
    parser.add_argument("--sealed", action="store_true", help="race the sealed bugs too")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw bugs against time, as SVG")
    parser.add_argument("--json", action="store_true")


def journalled(tool: str, bug: Bug, seed: int, limit: float) -> Run:
    path = JOURNAL / digest(f"{race_tools.fingerprint(tool)} {seed} {bug.code()}".encode())
    if path.exists():
        kept = records.read(Run, path, 1, "Delete it.")
        # ruins ends its search by itself, whatever the limit.
        if kept.found or kept.seconds >= limit or tool == OURS:
            return kept
    show_progress(f"{tool} on bug {bug.number}, seed {seed}")
    run = race_tools.run(tool, bug, seed, limit)
    records.write(path, run, 1)
    return run


def in_time(run: Run, limit: float) -> bool:
    return run.found and run.seconds <= limit


def counted_seconds(run: Run, limit: float) -> float:
    return max(run.seconds, SHORTEST) if in_time(run, limit) else limit


def standing_of(bugs: dict[int, list[Run]], limit: float) -> Standing:
    """A bug is found if most of its runs find it."""
    seconds, misses = {}, []
    for bug, runs in bugs.items():
        seconds[bug] = geometric_mean(counted_seconds(run, limit) for run in runs)
        if 2 * sum(in_time(run, limit) for run in runs) <= len(runs):
            misses.append(bug)
    every = [run for runs in bugs.values() for run in runs]
    speed = sum(run.games for run in every) / max(sum(run.seconds for run in every), SHORTEST)
    mean = geometric_mean(seconds.values())
    return Standing(len(bugs) - len(misses), mean, speed, misses, seconds)


def summarise(runs: Runs, limit: float) -> Summary:
    tools = {tool: standing_of(bugs, limit) for tool, bugs in runs.items()}
    peers = [tool for tool in tools if tool in PEERS]
    if OURS not in tools or not peers:
        return Summary(tools)
    best = min(peers, key=lambda peer: tools[peer].mean_seconds)
    peer_first = {}
    for bug, ours in tools[OURS].seconds.items():
        fastest = min(peers, key=lambda peer: tools[peer].seconds[bug])
        if tools[fastest].seconds[bug] < ours:
            peer_first[bug] = fastest
    return Summary(tools, best, tools[OURS].mean_seconds / tools[best].mean_seconds, peer_first)


def describe(summary: Summary, bugs: list[Bug], kind: str) -> str:
    label = {bug.number: f"{bug.number}{'' if bug.sealed else ' ' + bug.name}" for bug in bugs}
    rows = [[f"{len(bugs)} {kind} bugs", "found", "mean seconds", "games/s"]]
    for tool, each in summary.tools.items():
        speed = f"{each.games_per_second:,.0f}" if each.games_per_second else ""
        rows.append([tool, str(each.found), f"{each.mean_seconds:.3g}", speed])
    lines = [table(rows)]
    if OURS in summary.tools:
        misses = ", ".join(label[bug] for bug in summary.tools[OURS].misses)
        lines.append(f"ruins misses: {misses or 'none'}")
    if summary.peer_first is not None:
        first = ", ".join(f"{label[bug]} ({peer})" for bug, peer in summary.peer_first.items())
        lines.append(f"A peer is first on: {first or 'none'}")
        lines.append(
            f"ruins takes {summary.ratio_to_best_peer:.3g} times as long as the best peer, "
            f"{summary.best_peer}."
        )
    return "\n".join(lines)


def chart(runs: Runs, seeds: int, limit: float) -> str:
    import pygal  # type: ignore[import]

    from lib.pages import STYLE

    style = copy.copy(STYLE)
    style.colors = ("#d55e00", "#0072b2", "#56b4e9", "#009e73", "#cc79a7", "#e69f00")
    bugs = len(next(iter(runs.values())))
    # pygal has no logarithmic scale for one axis alone.
    first, last = math.log10(SHORTEST), math.log10(limit)
    drawing = pygal.XY(
        title=f"Bugs found, of {bugs}, on average over the seeds", x_title="CPU seconds", js=[],
        style=style, width=720, height=420, show_dots=False, range=(0, bugs),
        stroke_style={"width": 2},
        x_labels=list(range(round(first), math.floor(last) + 1)),
        x_value_formatter=lambda x: f"{10 ** x:.3g}",
    )
    for tool, by_bug in runs.items():
        found = [run for each in by_bug.values() for run in each if in_time(run, limit)]
        xs = [first, *sorted(math.log10(counted_seconds(run, limit)) for run in found), last]
        drawing.add(tool, [(x, i / seeds) for i in range(len(found) + 1) for x in xs[i:i + 2]])
    return str(drawing.render(is_unicode=True))


def race(arguments: argparse.Namespace) -> int:
    tools, limit = [tool for tool in TOOLS if tool in arguments.tools], arguments.time
    if tools != [OURS]:
        call_script("setup", "fuzz", "race")
    call_script("build", "release", "ruins", "ruins_fuzz_engine")
    JOURNAL.mkdir(parents=True, exist_ok=True)
    lock(JOURNAL.with_name("lock"), "another race is running in this checkout.")
    wanted = ["open", "sealed"] if arguments.sealed else ["open"]
    kinds = {kind: race_tools.load_bugs(kind) for kind in wanted}
    seeds = range(1, arguments.seeds + 1)
    runs: Runs = {tool: {} for tool in tools}
    summaries = {}
    for kind, bugs in kinds.items():
        for bug in bugs:
            for tool in tools:
                runs[tool][bug.number] = [journalled(tool, bug, seed, limit) for seed in seeds]
        part = {tool: {bug.number: runs[tool][bug.number] for bug in bugs} for tool in tools}
        summaries[kind] = summarise(part, limit)
    show_progress("")
    if arguments.json:
        parts = {kind: asdict(summary) for kind, summary in summaries.items()}
        print(json.dumps({"format": 1, "seeds": len(seeds), "limit": limit, **parts}))
    else:
        print("\n\n".join(describe(summaries[kind], bugs, kind) for kind, bugs in kinds.items()))
    if arguments.chart:
        write_whole(arguments.chart, chart(runs, len(seeds), limit))
    return NOTHING_WRONG
