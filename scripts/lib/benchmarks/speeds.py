"""Measures an entry of the baseline, and shows it: on the terminal, and in the manual."""
import json
import re
import statistics
from dataclasses import asdict
from pathlib import Path

from lib.benchmarks import baseline
from lib.benchmarks.baseline import Baseline, EngineFigures, Entry
from lib.benchmarks.measure import Build, cpu_name, job_of
from lib.children import ROOT
from lib.ending import NOTHING_WRONG, Failure
from lib.files import write_whole
from lib.terminal import markdown_table, note, show_progress, table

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
    # Valgrind cannot run AVX-512.
    counts = {} if build.target.startswith("avx3") else build.counts(build.gated())

    figures = {}
    for engine in engines:
        job = job_of(engine)
        instructions = counts[job].instructions if job in counts else None
        with_packing = ratios.get(job_of(engine, "with-packing"))
        figures[engine] = EngineFigures(rates[job], ratios[job], instructions, with_packing)
    signature = counts[job_of(packed[0])].signature if counts and packed else None
    return Entry(cpu_name(), build.flags(), build.target, figures, signature, rates, counts)


def rows_of(entry: Entry) -> list[list[str]]:
    rows = [["job", "turns/s", "times the reference", "instructions a turn"]]
    reference = next(iter(entry.rates.values()))
    for job, rate in entry.rates.items():
        instructions = f"{entry.counts[job].instructions:,.0f}" if job in entry.counts else ""
        rows.append([job, f"{rate:,}", f"{rate / reference:,.1f}", instructions])
    return rows


def manual_with(saved: Baseline) -> str:
    """The manual, with a table for each entry between its two marks."""
    tables = "".join(
        f"{toolchain}, `{entry.flags}`, {entry.cpu}:\n\n{markdown_table(rows_of(entry))}\n"
        for toolchain, entry in saved.toolchains.items()
    )
    between_marks = r"(?<=<!-- baseline -->\n).*(?=<!-- end -->)"
    return re.sub(between_marks, lambda _: tables, MANUAL.read_text(), flags=re.S)


def run(build: Build, rounds: int, as_json: bool, save_to: Path | None) -> int:
    if save_to and build.target.startswith("avx3"):
        raise Failure("a baseline needs instruction counts, and Valgrind cannot run AVX-512.")
    saved = baseline.load(save_to) if save_to else Baseline({})
    entry, toolchain = measure(build, rounds), build.toolchain()
    if as_json:
        print(json.dumps({"format": 1, "toolchain": toolchain, **asdict(entry)}))
    else:
        print(f"{toolchain}, {entry.flags}, {entry.cpu}\n\n{table(rows_of(entry))}")
    if save_to:
        if build.externals and toolchain in saved.toolchains:
            # The file may also serve engines that were not named this time.
            entry.counts = saved.toolchains[toolchain].counts | entry.counts
        saved.toolchains[toolchain] = entry
        baseline.save(save_to, saved)
        if save_to.resolve() == baseline.PATH:
            write_whole(MANUAL, manual_with(saved))
        note(f"Saved in {save_to}.")
    return NOTHING_WRONG
