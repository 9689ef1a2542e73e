"""The baseline file: measuring an entry, and the manual's table of it."""
import json
import re
import statistics
from pathlib import Path

from lib.benchmarks.measure import Build, cpu_name, job_of
from lib.children import ROOT
from lib.ending import NOTHING_WRONG, Failure
from lib.files import Json, read_json, write_json, write_whole
from lib.terminal import markdown_table, note, show_progress, table

PATH = ROOT / "bench" / "baseline.json"
MANUAL = ROOT / "docs" / "benchmarks.md"
ALSO_TIMED = ("play/many", "play/one", "pipeline/compare/bulk", "pipeline/compare/steps")


def load(path: Path) -> Json:
    return read_json(path, ["toolchains"]) if path.exists() else {"format": 1, "toolchains": {}}


def counts_of(entry: Json) -> dict[str, Json]:
    """An entry from before `counts` has only the engines' own figures, and one signature."""
    older = {
        job_of(engine): {"instructions": figures["instructions_per_turn"]}
        for engine, figures in entry["engines"].items()
    }
    return dict(entry.get("counts", older))


def measure(build: Build, rounds: int) -> Json:
    """Each round times every job once, and each job's figure is its median."""
    engines, packed = build.engines(), [] if build.externals else build.engines("with-packing")
    jobs = [*map(job_of, engines), *(job_of(name, "with-packing") for name in packed)]
    jobs += [] if build.externals else ALSO_TIMED
    timings = []
    for number in range(rounds):
        show_progress(f"timing, round {number + 1} of {rounds}")
        timings.append(build.time(jobs, 0.3))
    rates = {job: round(statistics.median(each[job] for each in timings)) for job in jobs}
    # Valgrind cannot run AVX-512.
    counts = {} if build.target.startswith("avx3") else build.counts(build.gated())

    entry: Json = {"cpu": cpu_name(), "flags": build.flags(), "target": build.target, "engines": {}}
    for engine in engines:
        entry["engines"][engine] = {
            "turns_per_second": rates[job_of(engine)],
            "ratio": round(rates[job_of(engine)] / rates[jobs[0]], 1),
            "instructions_per_turn": counts.get(job_of(engine), {}).get("instructions"),
        }
    for engine in packed:
        ratio = rates[job_of(engine, "with-packing")] / rates[jobs[0]]
        entry["engines"][engine]["ratio_with_packing"] = round(ratio, 1)
    if counts and packed:
        entry["signature"] = counts[job_of(packed[0])]["signature"]
    return {**entry, "rates": rates, "counts": counts}


def rows_of(entry: Json) -> list[list[str]]:
    rows = [["job", "turns/s", "times the reference", "instructions a turn"]]
    reference = next(iter(entry["rates"].values()))
    for job, rate in entry["rates"].items():
        count = entry["counts"].get(job)
        instructions = f"{count['instructions']:,.0f}" if count else ""
        rows.append([job, f"{rate:,}", f"{rate / reference:,.1f}", instructions])
    return rows


def manual_with(baseline: Json) -> str:
    """The manual, with a table for each entry between its two marks."""
    tables = "".join(
        f"{toolchain}, `{entry['flags']}`, {entry['cpu']}:\n\n{markdown_table(rows_of(entry))}\n"
        for toolchain, entry in baseline["toolchains"].items()
        if "rates" in entry
    )
    between_marks = r"(?<=<!-- baseline -->\n).*(?=<!-- end -->)"
    return re.sub(between_marks, lambda _: tables, MANUAL.read_text(), flags=re.S)


def run(build: Build, rounds: int, as_json: bool, save_to: Path | None) -> int:
    if save_to and build.target.startswith("avx3"):
        raise Failure("a baseline needs instruction counts, and Valgrind cannot run AVX-512.")
    baseline = load(save_to) if save_to else {}
    entry, toolchain = measure(build, rounds), build.toolchain()
    if as_json:
        print(json.dumps({"format": 1, "toolchain": toolchain, **entry}))
    else:
        print(f"{toolchain}, {entry['flags']}, {entry['cpu']}\n\n{table(rows_of(entry))}")
    if save_to:
        if build.externals:  # The file may also serve engines that were not named this time.
            earlier = baseline["toolchains"].get(toolchain, {}).get("counts", {})
            entry["counts"] = {**earlier, **entry["counts"]}
        baseline["toolchains"][toolchain] = entry
        write_json(save_to, baseline)
        if save_to.resolve() == PATH:
            write_whole(MANUAL, manual_with(baseline))
        note(f"Saved in {save_to}.")
    return NOTHING_WRONG
