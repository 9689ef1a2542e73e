"""Holds a build's instruction counts to the baseline. Nothing is timed."""
from pathlib import Path

from lib.benchmarks import baseline
from lib.benchmarks.measure import Build, job_of
from lib.benchmarks.revisions import build_revision
from lib.ending import FOUND_SOMETHING, NOTHING_WRONG, Failure
from lib.files import Json
from lib.terminal import markdown_table, note, table

NOT_COVERED = 77
TOLERANCE = 0.02


def conclude(rows: list[list[str]], lines: list[str], markdown: Path | None) -> None:
    print(table(rows), *lines, sep="\n")
    if markdown:
        with markdown.open("a") as file:
            print(markdown_table(rows), *(f"- {line}" for line in lines), "", sep="\n", file=file)


def growth(before: Json, now: Json) -> str:
    """The functions that account for most of it."""
    if "functions" not in before:
        return ""
    gains = {name: n - before["functions"].get(name, 0) for name, n in now["functions"].items()}
    largest = sorted(gains, key=gains.__getitem__, reverse=True)[:3]
    named = [f"`{name}` (+{gains[name]:.1f})" for name in largest if gains[name] > 0]
    return f" What grew: {', '.join(named)}."


def expected_counts(build: Build, path: Path, fallback: str | None) -> tuple[dict[str, Json], bool]:
    """With whether they come from the baseline."""
    if not path.exists():
        raise Failure(f"{path} is missing. Make it with `scripts/bench run --save`.")
    entry = baseline.load(path)["toolchains"].get(build.toolchain())
    if not entry:
        gap = f"the baseline does not cover {build.toolchain()}"
        if not fallback:
            advice = "Add it with `scripts/bench run --save`."
            raise Failure(f"{gap}, so nothing was checked. {advice}", NOT_COVERED)
        note(f"As {gap}, {fallback} is measured instead.")
        other = Build(build_revision(fallback), build.target)
        return other.counts(other.gated()), False
    if entry["flags"] != build.flags():
        note(f"The flags were '{entry['flags']}' and are now '{build.flags()}'. Comparing anyway.")
    counts = baseline.counts_of(entry)
    if build.externals:
        if missing := [job for job in build.gated() if job not in counts]:
            raise Failure(f"{path} has no figure for {missing[0]}. Save it again with this engine.")
        return {job: counts[job] for job in build.gated()}, True
    for engine in build.engines("with-packing"):
        if job_of(engine) not in counts:
            raise Failure(f"the baseline has no figure for {engine}.")
        counts[job_of(engine)]["signature"] = entry["signature"]
    return counts, True


def check(build: Build, path: Path, fallback: str | None, markdown: Path | None) -> int:
    expected, is_stored = expected_counts(build, path, fallback)
    if unknown := ", ".join(job for job in build.gated() if job not in expected):
        note(f"There is no earlier figure for {unknown}.")
    rows, problems = [["instructions for each turn, game or byte", "before", "now", "change"]], []
    for job, now in build.counts(list(expected)).items():
        before = expected[job]
        was, count = before["instructions"], now["instructions"]
        change = count / was - 1
        rows.append([job, f"{was:,.1f}", f"{count:,.1f}", f"{change:+.1%}"])
        if change > TOLERANCE:
            problems.append(f"{job} needs {change:.1%} more instructions.{growth(before, now)}")
        elif change < -TOLERANCE and job.startswith("turns/reference/"):
            problems.append(f"{job} needs {-change:.1%} fewer, and every ratio rests on it.")
        elif change < -TOLERANCE and is_stored:
            advice = "Keep the gain with `scripts/bench run --save`."
            problems.append(f"{job} needs {-change:.1%} fewer instructions. {advice}")
        if before.get("signature", now["signature"]) != now["signature"]:
            problems.append(f"{job} gives other answers, or the workload has changed.")
    conclude(rows, problems or [f"No regression on {build.toolchain()}."], markdown)
    return FOUND_SOMETHING if problems else NOTHING_WRONG
