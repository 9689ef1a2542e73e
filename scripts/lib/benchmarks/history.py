"""Instruction counts commit by commit: measuring them, keeping them, and charting them."""
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from lib import records
from lib.benchmarks import baseline
from lib.benchmarks.measure import Build, build_revision
from lib.benchmarks.timing import TOLERANCE
from lib.children import ROOT, git
from lib.ending import NOTHING_WRONG, Failure
from lib.files import write_whole
from lib.terminal import note

PATH = ROOT / "bench" / "history.json"
FORMAT = 1
TITLE = "the benchmark baseline"
TIMED = "times the reference"
SOURCES = ("solver", "reference", "fuzz", "bench/*pp", "CMake*")


@dataclass
class History:
    # Instructions, by toolchain, commit and job.
    toolchains: dict[str, dict[str, dict[str, float]]]


@dataclass
class Chart:
    toolchain: str
    svg: str
    steps: list[tuple[str, ...]]  # Each has a commit's id, date and subject, and the change.


def load(path: Path) -> History:
    return records.read(History, path, FORMAT) if path.exists() else History({})


def measure(here: Build, revisions: str, path: Path) -> int:
    """The commits that change a source and have no figures yet. Each is saved as it is done."""
    history = load(path)
    known = history.toolchains.setdefault(here.toolchain(), {})
    commits = git("rev-list", "--reverse", "--end-of-options", revisions, "--", *SOURCES).split()
    for commit in (commit for commit in commits if commit not in known):
        try:
            build = build_revision(commit, here)
            counts = build.counts(build.gated())
        except Failure as error:
            note(f"{commit[:10]} cannot be measured: {str(error).splitlines()[-1]}")
            continue
        known[commit] = {job: count.instructions for job, count in counts.items()}
        records.write(path, history, FORMAT)
    done = sum(commit in known for commit in commits)
    print(f"{path} has {done} of the {len(commits)} commits that change a source.")
    return NOTHING_WRONG


def figures_by_commit(path: Path) -> dict[tuple[str, str], dict[str, float]]:
    """For each toolchain and figure: from each saved baseline, and from the measured commits."""
    figures: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    stored = baseline.PATH.relative_to(ROOT)
    commits = git("log", "--diff-filter=AM", "--format=%H", "--", str(stored)).split()
    names = {commit: f"{commit}:./{stored}" for commit in commits}
    versions = {commit: baseline.parse(git("show", name), name) for commit, name in names.items()}
    if baseline.load(baseline.PATH) not in list(versions.values())[:1]:
        versions["now"] = baseline.load(baseline.PATH)
    for commit, version in versions.items():
        for toolchain, entry in version.toolchains.items():
            for job, each in entry.counts.items():
                figures[toolchain, f"{job}: instructions"][commit] = each.instructions
            machine = f"{toolchain}, timed on {entry.cpu}"
            for name, engine in list(entry.engines.items())[1:]:
                figures[machine, f"{name}: {TIMED}"][commit] = engine.ratio
    for toolchain, measured in load(path).toolchains.items():
        for commit, counts in measured.items():
            for job, count in counts.items():
                figures[toolchain, f"{job}: instructions"][commit] = count
    return figures


def render(figures: dict[tuple[str, str], dict[str, float]], log: list[list[str]]) -> str:
    """`log` has each commit's id, date and subject, oldest first."""
    from lib import pages

    charts = []
    for (toolchain, title), values in sorted(figures.items()):
        points = [(place, values[each[0]]) for place, each in enumerate(log) if each[0] in values]
        steps = [(x, y, y / was - 1) for (_, was), (x, y) in pairwise(points)]
        # A time moves with the machine, so no commit is blamed for it.
        steps = [step for step in steps if abs(step[2]) > TOLERANCE and TIMED not in title]
        svg = pages.line_chart(
            title, {"measured": points}, lambda x: f"{log[int(x)][1]} {log[int(x)][0][:7]}",
            marks=[(x, y) for x, y, _ in steps],
        )
        notes = [(*log[x], f"{change:+.0%}") for x, _, change in steps]
        charts.append(Chart(toolchain, svg, notes))
    return pages.render("baseline.html", title=TITLE, charts=charts)


def plot(path: Path, out: Path) -> int:
    if out.suffix.lower() in (".svg", ".png", ".pdf"):
        raise Failure(f"the chart is an HTML page. Name it {out.with_suffix('.html')}.")
    if not (figures := figures_by_commit(path)):
        raise Failure("there is no baseline yet. Make one with `scripts/bench run --save`.")
    if out.exists() and f"<title>ruins: {TITLE}<".encode() not in out.read_bytes():
        raise Failure(f"{out} exists already, and is no chart of ours. Choose another --out.")
    lines = git("log", "--reverse", "--format=%H %cs %s").splitlines()
    log = [*(line.split(" ", 2) for line in lines), ["now", "", "Not yet committed"]]
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, render(figures, log))
    print(out)
    return NOTHING_WRONG
