"""The baseline file: measuring an entry, and holding a build to it."""
import json
import statistics
from pathlib import Path

from lib.benchmarks.measure import Build, benchmark_name, cpu_name
from lib.children import ROOT
from lib.ending import FOUND_SOMETHING, NOTHING_WRONG, Failure
from lib.files import Json, read_json, write_json
from lib.terminal import note, show_progress, table

PATH = ROOT / "bench" / "baseline.json"
NOT_COVERED = 77
TOLERANCE = 0.02


def load(path: Path) -> Json:
    if not path.exists():
        return {"format": 1, "toolchains": {}}
    return read_json(path, ["toolchains"])


def toolchain(build: Build) -> str:
    return f"{build.compiler()}, {build.target}"


def measure(build: Build, rounds: int) -> Json:
    """Each round times every engine once, and ratios are taken within a round."""
    engines, packed = build.engines(), build.engines("with-packing")
    names = [benchmark_name(engine) for engine in engines]
    names += [benchmark_name(engine, "with-packing") for engine in packed]
    timings = []
    for number in range(rounds):
        show_progress(f"timing, round {number + 1} of {rounds}")
        timings.append(build.time(names, 0.3))

    def ratio(name: str) -> float:
        return round(statistics.median(t[name] / t[names[0]] for t in timings), 1)

    entry: Json = {"cpu": cpu_name(), "flags": build.flags(), "target": build.target, "engines": {}}
    for engine in engines:
        show_progress(f"counting the instructions of {engine}")
        name = benchmark_name(engine)
        figures: Json = {
            "turns_per_second": round(statistics.median(t[name] for t in timings)),
            "ratio": ratio(name),
            "instructions_per_turn": None,
        }
        # Valgrind cannot run AVX-512.
        if not build.target.startswith("avx3"):
            count = build.count(engine)
            figures["instructions_per_turn"] = round(count.per_turn, 1)
            entry["signature"] = count.signature
        if engine in packed:
            figures["ratio_with_packing"] = ratio(benchmark_name(engine, "with-packing"))
        entry["engines"][engine] = figures
    show_progress("")
    return entry


def run(build: Build, rounds: int, as_json: bool, save_to: Path | None) -> int:
    if save_to and build.target.startswith("avx3"):
        raise Failure("a baseline needs instruction counts, and Valgrind cannot run AVX-512.")
    baseline = load(save_to) if save_to else {}
    entry = measure(build, rounds)
    key = toolchain(build)
    if as_json:
        print(json.dumps({"format": 1, "toolchain": key, **entry}))
    else:
        rows = [["engine", "turns/s", "ratio", "with packing", "instructions a turn"]]
        for engine, figures in entry["engines"].items():
            shown = ("turns_per_second", "ratio", "ratio_with_packing", "instructions_per_turn")
            rows.append([engine, *(f"{figures[n]:,.0f}" if figures.get(n) else "" for n in shown)])
        print(f"{key}, {entry['flags']}, {entry['cpu']}\n\n{table(rows)}")
    if save_to:
        baseline["toolchains"][key] = entry
        write_json(save_to, baseline)
        note(f"Saved in {save_to}.")
    return NOTHING_WRONG


def check(build: Build, path: Path) -> int:
    if not path.exists():
        raise Failure(f"{path} is missing. Make it with `scripts/bench run --save`.")
    key = toolchain(build)
    entry = load(path)["toolchains"].get(key)
    if not entry:
        raise Failure(
            f"the baseline does not cover {key}, so nothing was checked. "
            "Add it with `scripts/bench run --save`.",
            NOT_COVERED,
        )
    if entry["flags"] != build.flags():
        note(f"The flags were '{entry['flags']}' and are now '{build.flags()}'. Comparing anyway.")

    rows, problems = [["instructions a turn", "baseline", "now", "change"]], []
    naive = {*build.engines()} - {*build.engines("with-packing")}
    for engine in sorted({*build.engines(), *entry["engines"]} - naive):
        if engine not in entry["engines"]:
            raise Failure(f"the baseline has no figure for {engine}.")
        before, count = entry["engines"][engine]["instructions_per_turn"], build.count(engine)
        change = count.per_turn / before - 1
        rows.append([engine, f"{before:.1f}", f"{count.per_turn:.1f}", f"{change:+.1%}"])
        if change > TOLERANCE:
            problems.append(f"{engine} needs {change:.1%} more instructions than its baseline.")
        if count.signature != entry["signature"]:
            problems.append(
                f"{engine} gives other answers, or the workload has changed: "
                f"signature {count.signature}, not {entry['signature']}."
            )
    print(table(rows), *(problems or [f"No regression on {key}."]), sep="\n")
    return FOUND_SOMETHING if problems else NOTHING_WRONG
