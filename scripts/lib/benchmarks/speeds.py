"""Measures an entry of the baseline, and shows it: on the terminal, and in the manual."""
import json
import re
import statistics
from dataclasses import asdict, replace
from pathlib import Path

from lib import records
from lib.benchmarks import baseline, gate, old_builds
from lib.benchmarks.baseline import Baseline, EngineFigures, Entry
from lib.benchmarks.measure import Build, cpu_name, job_of
from lib.children import ROOT
from lib.ending import NOTHING_WRONG, Failure
from lib.files import write_whole
from lib.revisions import current_commit
from lib.terminal import markdown_table, note, printable, show_progress, table

MANUAL = ROOT / "docs" / "benchmarks.md"
ALSO_TIMED = ("play/many", "play/one", "pipeline/compare/bulk", "pipeline/compare/steps")


def measure(build: Build, rounds: int) -> Entry:
    """Each round times every job once, and each job's figure is its median."""
    engines, packed = build.engines(), [] if build.externals else build.engines("with-packing")
    jobs = [*map(job_of, engines), *(job_of(name, "with-packing") for name in packed)]
    jobs += [] if build.externals else ALSO_TIMED
    timings = []
    for number in range(rounds):
        show_progress(f"timing, round {number + 1} of {rounds}")
        timings.append(build.time(jobs, 0.3))
    rates = {job: round(statistics.median(each[job] for each in timings)) for job in jobs}
    ratios = {job: round(rate / rates[jobs[0]], 1) for job, rate in rates.items()}
    counts = build.counts(build.gated()) if build.can_count else {}

    figures = {}
    for engine in engines:
        job = job_of(engine)
        instructions = counts[job].instructions if job in counts else None
        with_packing = ratios.get(job_of(engine, "with-packing"))
        figures[engine] = EngineFigures(rates[job], ratios[job], instructions, with_packing)
    signature = counts[job_of(packed[0])].signature if counts and packed else None
    return Entry(cpu_name(), build.flags(), build.timed_target, figures, signature, rates, counts)


def heading(toolchain: str, entry: Entry) -> str:
    compiler, _, counted = toolchain.rpartition(", ")
    aside = f" (instructions of {counted})" * (counted != entry.target)
    return f"{compiler}, {entry.target}{aside}"


def rows_of(entry: Entry) -> list[list[str]]:
    rows = [["job", "turns/s", "times the reference", "instructions a turn"]]
    reference = next(iter(entry.rates.values()))
    for job, rate in entry.rates.items():
        instructions = f"{entry.counts[job].instructions:,.0f}" if job in entry.counts else ""
        rows.append([job, f"{rate:,}", f"{rate / reference:,.1f}", instructions])
    return rows if entry.has_ratios else [[*row[:2], row[3]] for row in rows]


def largest_functions(build: Build, entry: Entry) -> list[str]:
    lines = []
    for job in filter(entry.counts.__contains__, map(job_of, build.external_names())):
        costs = list(entry.counts[job].functions.items())[:5]
        lines += ["", table([[f"in {job}", "instructions a turn"]] + [
            [function, f"{cost:,.0f}"] for function, cost in costs
        ])]
    return lines


def manual_with(saved: Baseline) -> str:
    """The manual, with a table for each entry between its two marks."""
    tables = "".join(
        f"{heading(toolchain, entry)}, `{entry.flags}`, {entry.cpu}:\n\n"
        f"{markdown_table(rows_of(entry))}\n"
        for toolchain, entry in saved.toolchains.items()
    )
    between_marks = r"(?<=<!-- baseline -->\n).*(?=<!-- end -->)"
    return re.sub(between_marks, lambda _: tables, MANUAL.read_text(), flags=re.S)


def require_savable(build: Build, path: Path, save: str, anyway: bool) -> None:
    if not build.can_count:
        raise Failure("a baseline needs Valgrind, and a form that it can run: not AVX-512.")
    entries = baseline.load(path).toolchains.values()
    if not build.externals and any(job_of("reference") not in each.counts for each in entries):
        raise Failure(f"{path} is the baseline of an engine of yours. Name that with --with.")
    if not anyway:
        gate.require_no_slowdown(build, path, save)


def store(build: Build, entry: Entry, path: Path) -> None:
    saved = baseline.load(path)
    for part in build.parts():
        others = set(build.external_names()) - set(part.external_names())
        engines = {name: each for name, each in entry.engines.items() if name not in others}
        counts = {job: entry.counts[job] for job in part.gated()}
        new = replace(entry, engines=engines, counts=counts)
        new.commit = None if part.externals else current_commit()
        new.libraries = old_builds.saved_libraries(part)
        if part.externals and (old := saved.toolchains.get(part.toolchain())):
            # The file may also serve other engines.
            new.counts, new.libraries = old.counts | new.counts, old.libraries | new.libraries
        saved.toolchains[part.toolchain()] = new
    records.write(path, saved, baseline.FORMAT)
    if path.resolve() == baseline.PATH:
        write_whole(MANUAL, manual_with(saved))
    note(f"Saved in {path}.")


def run(build: Build, rounds: int, as_json: bool, save_to: Path | None) -> int:
    entry, toolchain = measure(build, rounds), build.toolchain()
    if as_json:
        print(json.dumps({"format": 1, "toolchain": toolchain, **asdict(entry)}))
    else:
        title = ", ".join(filter(None, [heading(toolchain, entry), entry.flags, entry.cpu]))
        lines = [title, "", table(rows_of(entry)), *largest_functions(build, entry)]
        print(printable("\n".join(lines)))
    if save_to:
        store(build, entry, save_to)
    return NOTHING_WRONG
