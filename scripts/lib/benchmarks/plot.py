"""Charts the baseline across its git history."""
from html import escape
from pathlib import Path

from lib import charts
from lib.benchmarks import baseline
from lib.benchmarks.measure import BITBOARD_ENGINES
from lib.common import NOTHING_WRONG, ROOT, Failure, Json, git, parse_json, write_whole

TITLE = "ruins: the benchmark baseline"


def history() -> list[tuple[str, Json]]:
    """Each version of the baseline with its commit, oldest first."""
    path = str(baseline.PATH.relative_to(ROOT))
    commits = git("log", "--reverse", "--diff-filter=AM", "--format=%h", "--", path).split()
    versions = [
        (
            commit,
            parse_json(git("show", f"{commit}:./{path}"), f"{path} at {commit}", ["toolchains"]),
        )
        for commit in commits
    ]
    if baseline.PATH.exists() and (not versions or versions[-1][1] != baseline.load(baseline.PATH)):
        versions.append(("now", baseline.load(baseline.PATH)))
    return versions


def render(versions: list[tuple[str, Json]]) -> str:
    body = f"<h1>{TITLE}</h1>"
    for key in sorted({key for _, version in versions for key in version["toolchains"]}):
        entries = [
            (place, version["toolchains"][key])
            for place, (_, version) in enumerate(versions)
            if key in version["toolchains"]
        ]
        body += f"<h2>{escape(key)}</h2><p>Last measured on {escape(entries[-1][1]['cpu'])}.</p>"
        for title, figure in (
            ("Times the reference (higher is better)", "ratio"),
            ("Instructions a turn (lower is better)", "instructions_per_turn"),
        ):
            series = {
                engine: [
                    (place, entry["engines"][engine][figure])
                    for place, entry in entries
                    if engine in entry["engines"]
                ]
                for engine in BITBOARD_ENGINES
            }
            body += charts.line_chart(title, series, lambda place: versions[int(place)][0])
    return charts.page(TITLE, body)


def plot(out: Path) -> int:
    if out.suffix.lower() in (".svg", ".png", ".pdf"):
        raise Failure(f"the chart is an HTML page. Name it {out.with_suffix('.html')}.")
    versions = history()
    if not versions:
        raise Failure("there is no baseline yet. Make one with `scripts/bench run --save`.")
    if out.exists() and f"<title>{TITLE}<".encode() not in out.read_bytes():
        raise Failure(f"{out} exists already, and is no chart of ours. Choose another --out.")
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, render(versions))
    print(out)
    return NOTHING_WRONG
