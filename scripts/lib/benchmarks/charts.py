"""Charts figures commit by commit, and names the commits that move them."""
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from lib.benchmarks import baseline, history
from lib.benchmarks.baseline import Baseline
from lib.benchmarks.timing import TIME_TOLERANCE, TOLERANCE, Time, Verdict, judge
from lib.ending import NOTHING_WRONG, Failure
from lib.files import write_whole
from lib.project import PROJECT
from lib.revisions import git
from lib.terminal import note, printable
from lib.tools import DEBIAN_PACKAGES, has

# It marks a page as one that may be replaced.
TITLE = "the benchmark baseline"
TIMED = "times the reference"
SIDE_BY_SIDE = "each commit timed beside the one before"
FIRST_TIME = 100.0

# For each toolchain and title, by commit. None where the change in time could not be told.
Figures = dict[tuple[str, str], dict[str, float | None]]
# Each commit's id, date and subject, oldest first.
Log = list[list[str]]


@dataclass
class Chart:
    toolchain: str
    title: str
    points: list[tuple[int, float | None]]  # With the commit's place in the log.
    steps: list[tuple[int, float, float]]  # The same, and the change.

    @property
    def gaps(self) -> list[int]:
        return [place for place, value in self.points if value is None]


def log_of_commits(past: history.History, tip: str = "HEAD", saved: Figures | None = None) -> Log:
    """`saved` has the figures of the baselines."""
    baselines = {commit for values in (saved or {}).values() for commit in values}
    flags = ["--reverse", "--topo-order", *PROJECT.history_flags, "--format=%H %cs %s"]
    log = [[*line.split(" ", 2), ""][:3] for line in git("log", *flags, tip, "--").splitlines()]
    places: dict[str, list[int]] = defaultdict(list)
    for place, (commit, *_) in enumerate(log):
        for job in past.jobs_of(commit) or ["baseline"] * (commit in baselines):
            places[job].append(place)
    # Where only some commits can move a figure, the others leave no gap.
    pairs = sorted((pair for it in places.values() for pair in pairwise(it)), reverse=True)
    gaps = {} if PROJECT.history_paths else {now: now - was - 1 for was, now in pairs}
    for place, entry in enumerate(log):
        if skipped := past.skipped.get(entry[0]) or gaps.get(place):
            entry[2] += f" (or the {skipped} before it that were not measured)"
    return [*log, ["now", "", "Not yet committed"]]


def factor_of(time: Time | None) -> float | None:
    """It is 1 unless the time clearly moved, or noise would add up to a trend."""
    if not time or (verdict := judge(0, time, TIME_TOLERANCE)) is Verdict.UNKNOWN:
        return None
    return 1 if verdict is Verdict.STEADY else 1 + time.change


def measured(past: history.History, log: Log) -> Figures:
    figures: Figures = defaultdict(dict)
    for toolchain, commits in past.toolchains.items():
        for commit, counts in commits.items():
            for job, count in counts.items():
                figures[toolchain, f"{job}: instructions"][commit] = count
    levels: dict[str, float] = defaultdict(lambda: FIRST_TIME)
    for commit, *_ in log:
        for job, time in past.times.get(commit, {}).items():
            factor = factor_of(time)
            levels[job] *= factor or 1
            figures[SIDE_BY_SIDE, f"{job}: time"][commit] = levels[job] if factor else None
    return figures


def saved_in(path: Path) -> Figures:
    """From each committed version of a baseline, and from the file as it is now."""
    figures: Figures = defaultdict(dict)
    versions = {}
    if path.resolve().is_relative_to(PROJECT.root):
        stored = path.resolve().relative_to(PROJECT.root)
        flags = [*PROJECT.history_flags, "--diff-filter=AM", "--no-patch", "--format=%H"]
        for commit in git("log", *flags, "--", stored).split():
            name = f"{commit}:./{stored}"
            try:
                versions[commit] = baseline.parse(Baseline, git("show", name), name)
            except Failure:
                note(f"The baseline of {commit[:10]} cannot be read, and is left out.")
    if baseline.load(path) not in list(versions.values())[:1]:
        versions["now"] = baseline.load(path)
    for commit, version in versions.items():
        for toolchain, entry in version.toolchains.items():
            for job, each in entry.counts.items():
                figures[toolchain, f"{job}: instructions"][commit] = each.instructions
            machine = f"{toolchain}, timed on {entry.cpu}"
            for name, engine in list(entry.engines.items())[1:] if entry.has_ratios else ():
                figures[machine, f"{name}: {TIMED}"][commit] = engine.ratio
    return figures


def charts_of(figures: Figures, log: Log) -> list[Chart]:
    charts = []
    for (toolchain, title), values in sorted(figures.items()):
        points = [(place, values[each[0]]) for place, each in enumerate(log) if each[0] in values]
        start = [(0, FIRST_TIME)] if toolchain == SIDE_BY_SIDE else []
        known = start + [(x, y) for x, y in points if y is not None]
        steps = [(x, y, y / was - 1) for (_, was), (x, y) in pairwise(known)]
        # A ratio to the reference moves with the machine, so no commit is blamed for it.
        steps = [step for step in steps if abs(step[2]) > TOLERANCE and TIMED not in title]
        charts.append(Chart(toolchain, title, points, steps))
    return charts


def print_steps(path: Path, commits: list[str]) -> None:
    past, changes = history.load(path), defaultdict(list)
    log = log_of_commits(past, commits[-1])
    for chart in charts_of(measured(past, log), log):
        for place, _, change in chart.steps:
            changes[place].append(f"  {chart.title} {change:+z.0%}")
        for place in chart.gaps:
            changes[place].append(f"  {chart.title} could not be told")
    for place, lines in sorted(changes.items()):
        commit, _, subject = log[place]
        if commit in commits:
            print(printable("\n".join([f"{commit[:12]} {subject}", *lines])))
    done = sum(map(past.has, commits))
    print(printable(f"{path} has {done} of the {len(commits)} commits."))


def render(figures: Figures, log: Log, engine: str = "") -> str:
    """`engine` has the flags that name it, for the page's hints."""
    from lib import pages

    charts = charts_of(figures, log)
    rises = [(x, chart.title, move) for chart in charts for x, _, move in chart.steps if move > 0]
    newest = max((place for chart in charts for place, _ in chart.points), default=0)
    return pages.render(
        "baseline.html", title=TITLE, charts=charts, log=log, rises=rises, later=log[newest + 1:-1],
        gaps={place for chart in charts for place in chart.gaps},
        label_of=lambda x: f"{log[int(x)][1]} {log[int(x)][0][:7]}",
        bench=PROJECT.command("bench"), engine=f" {engine}" if engine else PROJECT.example_engine,
    )


def plot(path: Path, baseline_path: Path, out: Path, engine: str) -> int:
    if missing := [DEBIAN_PACKAGES[name] for name in ("jinja2", "pygal") if not has(name)]:
        raise Failure(f"a page needs Jinja2 and pygal. On Debian: apt install {' '.join(missing)}")
    if out.suffix.lower() in (".svg", ".png", ".pdf"):
        raise Failure(f"the chart is an HTML page. Name it {out.with_suffix('.html')}.")
    past, figures = history.load(path), saved_in(baseline_path)
    log = log_of_commits(past, saved=figures)
    for key, values in measured(past, log).items():
        figures[key] |= values
    if not figures:
        bench = PROJECT.command("bench")
        raise Failure(f"{path} has no figures yet. Make some with `{bench} history`.")
    if out.exists() and f"<title>ruins: {TITLE}<".encode() not in out.read_bytes():
        raise Failure(f"{out} exists already, and is no chart of ours. Choose another --out.")
    write_whole(out, render(figures, log, engine))
    print(out)
    return NOTHING_WRONG
