"""Holds a build's instruction counts to the baseline. Nothing is timed."""
from pathlib import Path

from lib.benchmarks import baseline
from lib.benchmarks.measure import Build, Count, build_revision, job_of
from lib.ending import COULD_NOT_DO_THE_JOB, FOUND_SOMETHING, NOTHING_WRONG, Failure
from lib.terminal import markdown_table, note, table

NOT_COVERED = 77
TOLERANCE = 0.02


def conclude(rows: list[list[str]], lines: list[str], markdown: Path | None) -> None:
    print(table(rows), *lines, sep="\n")
    if markdown:
        with markdown.open("a") as file:
            print(markdown_table(rows), *(f"- {line}" for line in lines), "", sep="\n", file=file)


def growth(before: Count, now: Count) -> str:
    """The functions that account for most of it, if the earlier count tells."""
    gains = {name: cost - before.functions.get(name, 0) for name, cost in now.functions.items()}
    largest = sorted(gains, key=gains.__getitem__, reverse=True)[:3]
    named = [f"`{name}` (+{gains[name]:.1f})" for name in largest if gains[name] > 0]
    return f" What grew: {', '.join(named)}." if before.functions else ""


def stored_counts(build: Build, entry: baseline.Entry, path: Path) -> dict[str, Count]:
    if entry.flags != build.flags():
        note(f"The flags were '{entry.flags}' and are now '{build.flags()}'. Comparing anyway.")
    needed = build.gated() if build.externals else [*map(job_of, build.engines("with-packing"))]
    if missing := [job for job in needed if job not in entry.counts]:
        raise Failure(f"{path} has no figure for {missing[0]}. Save it again with this engine.")
    return {job: entry.counts[job] for job in needed} if build.externals else entry.counts


def check(build: Build, path: Path, fallback: str | None, markdown: Path | None) -> int:
    if not path.exists():
        raise Failure(f"{path} is missing. Make it with `scripts/bench run --save`.")
    gap = f"the baseline does not cover {build.toolchain()}"
    if entry := baseline.load(path).toolchains.get(build.toolchain()):
        expected = stored_counts(build, entry, path)
    elif fallback:
        note(f"As {gap}, {fallback} is measured instead.")
        other = build_revision(fallback, build.target, COULD_NOT_DO_THE_JOB)
        expected = other.counts(other.gated())
    else:
        advice = "Add it with `scripts/bench run --save`."
        raise Failure(f"{gap}, so nothing was checked. {advice}", NOT_COVERED)

    if unknown := ", ".join(job for job in build.gated() if job not in expected):
        note(f"There is no earlier figure for {unknown}.")
    rows, problems = [["instructions for each turn, game or byte", "before", "now", "change"]], []
    for job, now in build.counts(list(expected)).items():
        before = expected[job]
        was, count = before.instructions, now.instructions
        change = count / was - 1
        rows.append([job, f"{was:,.1f}", f"{count:,.1f}", f"{change:+.1%}"])
        if change > TOLERANCE:
            problems.append(f"{job} needs {change:.1%} more instructions.{growth(before, now)}")
        elif change < -TOLERANCE and job.startswith("turns/reference/"):
            problems.append(f"{job} needs {-change:.1%} fewer, and every ratio rests on it.")
        elif change < -TOLERANCE and entry:
            advice = "Keep the gain with `scripts/bench run --save`."
            problems.append(f"{job} needs {-change:.1%} fewer instructions. {advice}")
        if before.signature not in (None, now.signature):
            problems.append(f"{job} gives other answers, or the workload has changed.")
    conclude(rows, problems or [f"No regression on {build.toolchain()}."], markdown)
    return FOUND_SOMETHING if problems else NOTHING_WRONG
