"""Figures commit by commit: measuring them, keeping them, and naming the commits that move them."""
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from lib import records
from lib.benchmarks import baseline
from lib.benchmarks.measure import Build, build_revision, job_of
from lib.benchmarks.timing import TIME_TOLERANCE, TOLERANCE, Time, Verdict, judge, side_by_side
from lib.children import capture
from lib.ending import NOTHING_WRONG, Failure
from lib.files import write_whole
from lib.project import DEBIAN_PACKAGES, PROJECT, git, has
from lib.revisions import git_words
from lib.terminal import note, printable

TITLE = "the benchmark baseline"
TIMED = "times the reference"
SIDE_BY_SIDE = "each commit timed beside the one before"
SOURCES = ("solver", "reference", "fuzz", "bench/*pp", "CMake*")

# For each toolchain and title, by commit.
Figures = dict[tuple[str, str], dict[str, float]]
# Each commit's id, date and subject, oldest first.
Log = list[list[str]]


@dataclass
class History:
    # Instructions, by toolchain, commit and job.
    toolchains: dict[str, dict[str, dict[str, float]]]
    # Of the user's engines, by commit and job: how the time differs from the commit before.
    times: dict[str, dict[str, Time]] = field(default_factory=dict)


@dataclass
class Chart:
    toolchain: str
    title: str
    points: list[tuple[int, float]]  # With the commit's place in the log.
    steps: list[tuple[int, float, float]]  # The same, and the change.


def load(path: Path) -> History:
    return baseline.parse_file(History, path.read_bytes(), path) if path.exists() else History({})


def log_of_commits() -> Log:
    lines = git("log", "--reverse", "--topo-order", "--format=%H %cs %s").splitlines()
    return [*(line.split(" ", 2) for line in lines), ["now", "", "Not yet committed"]]


class Recorder:
    """Takes commits in order, and times the user's engines beside those of the one before."""

    def __init__(self, here: Build, history: History, previous: str | None) -> None:
        self.here, self.history, self.previous = here, history, previous
        self.builds: dict[str, Build] = {}

    def has(self, commit: str) -> bool:
        """The compiler of the user's engine is not known until that is built."""
        names = self.history.toolchains if self.here.sources else [self.here.toolchain()]
        is_counted = any(commit in self.history.toolchains.get(name, {}) for name in names)
        return is_counted or (commit in self.history.times and not self.here.can_count)

    def counted(self, commit: str) -> Build:
        if commit not in self.builds:
            build = build_revision(commit, self.here)
            for part in build.parts() if build.can_count else ():
                counts = {job: n.instructions for job, n in part.counts(part.gated()).items()}
                known = self.history.toolchains.setdefault(part.toolchain(), {})
                known[commit] = known.get(commit, {}) | counts
            self.builds[commit] = build
        return self.builds[commit]

    def record(self, commit: str) -> None:
        new = self.counted(commit)
        if not new.sources or not has("scipy"):
            return
        jobs = list(map(job_of, new.external_names()))
        self.history.times[commit] = dict.fromkeys(jobs, Time(0, 0, 0))
        old = self.counted(self.previous) if self.previous else new
        if not old.has_same_libraries(new):
            self.history.times[commit] = side_by_side(old, new, old.changes_to(new, jobs))
        for job, time in self.history.times[commit].items():
            count = f", {new.count(job).instructions:,.0f} instructions" if new.can_count else ""
            note(f"  {job}: time {time.change:+.0%} ({time.interval()}){count}")


def measure(here: Build, revisions: str, path: Path) -> int:
    """The commits that have no figures yet. Each is saved as it is done."""
    limits = ["--", *SOURCES] if PROJECT.is_ours else ["--"]
    flags = ["--reverse", *["--first-parent"] * (not PROJECT.is_ours), "--end-of-options"]
    if not (commits := git("rev-list", *flags, revisions, *limits).split()):
        raise Failure(f"{revisions} holds no commit to measure.")
    parent = capture(git_words(PROJECT.root, "rev-parse", "--verify", f"{commits[0]}^"))[1].strip()
    recorder = Recorder(here, load(path), parent or None)
    for commit in commits:
        try:
            if not recorder.has(commit):
                recorder.record(commit)
        except Failure as error:
            if commit == commits[-1] and not any(map(recorder.has, commits)):
                raise Failure(f"no commit could be measured. In the last, {error}") from error
            reason = str(error).strip().splitlines()[0 if here.sources else -1]
            what = "timed beside the one before" if recorder.has(commit) else "measured"
            note(f"{commit[:10]} cannot be {what}: {reason}")
        if commit in recorder.builds:
            records.write(path, recorder.history, baseline.FORMAT)
        recorder.previous = commit if recorder.has(commit) else recorder.previous
    log = log_of_commits()
    lines = step_lines(charts_of(measured(recorder.history, log), log), log, commits)
    done = sum(map(recorder.has, commits))
    print(printable("\n".join([*lines, f"{path} has {done} of the {len(commits)} commits."])))
    return NOTHING_WRONG


def measured(history: History, log: Log) -> Figures:
    """A time is charted as steady unless it clearly moved, or noise would add up to a trend."""
    figures: Figures = defaultdict(dict)
    for toolchain, commits in history.toolchains.items():
        for commit, counts in commits.items():
            for job, count in counts.items():
                figures[toolchain, f"{job}: instructions"][commit] = count
    levels: dict[str, float] = defaultdict(lambda: 100)
    for (before, *_), (commit, *_) in pairwise([[""], *log]):
        for job, time in history.times.get(commit, {}).items():
            figure = figures[SIDE_BY_SIDE, f"{job}: time"]
            if judge(0, time, TIME_TOLERANCE) in (Verdict.SLOWER, Verdict.FASTER):
                figure |= {} if figure else {before: levels[job]}
                levels[job] *= 1 + time.change
            figure[commit] = levels[job]
    return figures


def saved_in(path: Path) -> Figures:
    """From each committed version of a baseline, and from the file as it is now."""
    figures: Figures = defaultdict(dict)
    versions = {}
    if path.resolve().is_relative_to(PROJECT.root):
        stored = path.resolve().relative_to(PROJECT.root)
        for commit in git("log", "--diff-filter=AM", "--format=%H", "--", str(stored)).split():
            versions[commit] = baseline.parse(git("show", name := f"{commit}:./{stored}"), name)
    if baseline.load(path) not in list(versions.values())[:1]:
        versions["now"] = baseline.load(path)
    for commit, version in versions.items():
        for toolchain, entry in version.toolchains.items():
            for job, each in entry.counts.items():
                figures[toolchain, f"{job}: instructions"][commit] = each.instructions
            machine = f"{toolchain}, timed on {entry.cpu}"
            for name, engine in list(entry.engines.items())[1:] if PROJECT.is_ours else ():
                figures[machine, f"{name}: {TIMED}"][commit] = engine.ratio
    return figures


def charts_of(figures: Figures, log: Log) -> list[Chart]:
    charts = []
    for (toolchain, title), values in sorted(figures.items()):
        points = [(place, values[each[0]]) for place, each in enumerate(log) if each[0] in values]
        steps = [(x, y, y / was - 1) for (_, was), (x, y) in pairwise(points)]
        # A ratio to the reference moves with the machine, so no commit is blamed for it.
        steps = [step for step in steps if abs(step[2]) > TOLERANCE and TIMED not in title]
        charts.append(Chart(toolchain, title, points, steps))
    return charts


def step_lines(charts: list[Chart], log: Log, commits: list[str]) -> list[str]:
    changes = defaultdict(list)
    for chart in charts:
        for place, _, change in chart.steps:
            changes[place].append(f"\n  {chart.title} {change:+.0%}")
    return [
        f"{log[place][0][:12]} {log[place][2]}{''.join(each)}"
        for place, each in sorted(changes.items()) if log[place][0] in commits
    ]


def render(figures: Figures, log: Log) -> str:
    from lib import pages

    charts = charts_of(figures, log)
    rises = [(x, chart.title, move) for chart in charts for x, _, move in chart.steps if move > 0]
    newest = max((place for chart in charts for place, _ in chart.points), default=0)
    return pages.render(
        "baseline.html", title=TITLE, charts=charts, log=log, rises=rises, later=log[newest + 1:-1],
        label_of=lambda x: f"{log[int(x)][1]} {log[int(x)][0][:7]}",
        bench=PROJECT.command("bench"), engine="" if PROJECT.is_ours else " --build COMMAND",
    )


def plot(path: Path, baseline_path: Path, out: Path) -> int:
    if missing := [DEBIAN_PACKAGES[name] for name in ("jinja2", "pygal") if not has(name)]:
        raise Failure(f"a page needs Jinja2 and pygal. On Debian: apt install {' '.join(missing)}")
    if out.suffix.lower() in (".svg", ".png", ".pdf"):
        raise Failure(f"the chart is an HTML page. Name it {out.with_suffix('.html')}.")
    log, figures = log_of_commits(), saved_in(baseline_path)
    for key, values in measured(load(path), log).items():
        figures[key] |= values
    if not figures:
        bench = PROJECT.command("bench")
        raise Failure(f"{path} has no figures yet. Make some with `{bench} history`.")
    if out.exists() and f"<title>ruins: {TITLE}<".encode() not in out.read_bytes():
        raise Failure(f"{out} exists already, and is no chart of ours. Choose another --out.")
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, render(figures, log))
    print(out)
    return NOTHING_WRONG
