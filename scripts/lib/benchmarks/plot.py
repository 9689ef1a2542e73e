"""Charts the baseline across its git history."""
import json
from pathlib import Path

from lib.benchmarks import baseline
from lib.children import ROOT, git
from lib.ending import NOTHING_WRONG, Failure
from lib.files import Json, write_whole

TITLE = "the benchmark baseline"


def history() -> list[tuple[str, Json]]:
    """Each version of the baseline with its commit, oldest first."""
    path = str(baseline.PATH.relative_to(ROOT))
    commits = git("log", "--reverse", "--diff-filter=AM", "--format=%h", "--", path).split()
    versions = [(commit, json.loads(git("show", f"{commit}:./{path}"))) for commit in commits]
    if baseline.PATH.exists() and (not versions or versions[-1][1] != baseline.load(baseline.PATH)):
        versions.append(("now", baseline.load(baseline.PATH)))
    return versions


def render(versions: list[tuple[str, Json]]) -> str:
    from lib import pages

    def series(toolchain: str, figure: str) -> pages.Series:
        points: dict[str, list[tuple[float, float]]] = {}
        for place, (_, version) in enumerate(versions):
            for name, engine in version["toolchains"].get(toolchain, {}).get("engines", {}).items():
                if "ratio_with_packing" in engine:
                    points.setdefault(name, []).append((place, engine[figure]))
        return points

    cpus = {key: entry["cpu"] for _, each in versions for key, entry in each["toolchains"].items()}
    return pages.render(
        "baseline.html", title=TITLE, cpus=cpus, series=series, commit=lambda x: versions[int(x)][0]
    )


def plot(out: Path) -> int:
    if out.suffix.lower() in (".svg", ".png", ".pdf"):
        raise Failure(f"the chart is an HTML page. Name it {out.with_suffix('.html')}.")
    versions = history()
    if not versions:
        raise Failure("there is no baseline yet. Make one with `scripts/bench run --save`.")
    if out.exists() and f"<title>ruins: {TITLE}<".encode() not in out.read_bytes():
        raise Failure(f"{out} exists already, and is no chart of ours. Choose another --out.")
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, render(versions))
    print(out)
    return NOTHING_WRONG
