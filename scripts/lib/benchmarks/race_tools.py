"""The race's bugs, and how each tool is built and run on one. See docs/race.md."""
import functools
import json
import math
import os
import resource
import signal
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from lib import records
from lib.children import ROOT, Words, capture, output_of
from lib.ending import FOUND_SOMETHING, NOTHING_WRONG, Failure
from lib.files import digest

SOURCES = ROOT / "bench/race"
WORK = ROOT / ".build/race/work"
RUINS = ROOT / ".build/release/bin/ruins"
FUZZ_LIBRARY = ROOT / ".build/release/lib/ruins/libruins_fuzz_engine.a"
ORACLE = (ROOT / ".build/release/solver/libruins_solver.a", "-lhwy")
FLAGS = ("-O3", "-march=native", f"-I{ROOT}/solver/include", f"-I{ROOT}/solver/types")
OURS, OUR_FUZZER = "ruins", "campaign-fuzzer"

# The statement's second example as peer.hpp reads it, then with ten turns and the longest wall.
BOARD, WALL = "7676767676671547632154327", "323524613256216675422313124213"
SEED_INPUTS = [
    bytes([turns - 1, 4, *(int(piece) - 1 for piece in BOARD + wall)])
    for turns, wall in ((2, WALL), (10, 10 * WALL))
]


@dataclass
class Bug:
    name: str
    sealed: bool
    number: int
    engine: str
    slip: str
    witness: list[str]

    def code(self) -> str:
        return f"#define BUG {self.number}\n{(SOURCES / f'{self.engine}.c').read_text()}"


@dataclass
class Run:
    found: bool
    seconds: float  # Of CPU, until the first failure or the end.
    games: int


@dataclass(frozen=True)
class Peer:
    """The words of a command are split at spaces, and then filled in."""

    harness: str
    compiler: str  # Of the engine, which is all that a fuzzer sees the coverage of.
    linker: str
    command: str


PEERS = {
    "random": Peer("random.cpp", "gcc", "g++", "{program}"),
    "rapidcheck": Peer("rapidcheck.cpp", "gcc", "g++ -lrapidcheck", "{program}"),
    "libfuzzer": Peer(
        "fuzzer.cpp", "clang-19 -fsanitize=fuzzer-no-link", "clang++-19 -fsanitize=fuzzer",
        "{program} -seed={seed} -use_value_profile=1 -max_len=327 -len_control=0 seeds",
    ),
    "afl++": Peer(
        "fuzzer.cpp", "afl-clang-fast", "afl-clang-fast++ -fsanitize=fuzzer",
        # Caches make coverage vary, so long calibration is wasted. Trimming only shortens walls.
        "env AFL_FAST_CAL=1 AFL_DISABLE_TRIM=1 AFL_NO_UI=1 AFL_TRY_AFFINITY=1 AFL_SKIP_CPUFREQ=1 "
        "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 "
        "afl-fuzz -s {seed} -g 37 -G 327 -t 60000 -i seeds -o out -- {program}",
    ),
}


def load_bugs(kind: str) -> list[Bug]:
    entries = tomllib.loads((SOURCES / f"{kind}.toml").read_text())
    return [Bug(name, kind == "sealed", **entry) for name, entry in entries.items()]


@functools.cache
def fingerprint(tool: str) -> str:
    """Of all that makes up the tool. A peer's oracle is left out, as its answers never change."""
    if tool in (OURS, OUR_FUZZER):
        return digest((RUINS if tool == OURS else FUZZ_LIBRARY).read_bytes())
    code = [(SOURCES / name).read_text() for name in ("peer.hpp", PEERS[tool].harness)]
    return digest(repr((PEERS[tool], code, SEED_INPUTS)).encode())


def object_of(compiler: str, code: str, suffix: str) -> Path:
    made = WORK / f"{digest((compiler + code).encode())}.o"
    if not made.exists():
        source, draft = made.with_suffix(suffix), made.with_suffix(".draft")
        source.write_text(code)
        output_of([*compiler.split(), *FLAGS, f"-I{SOURCES}", "-w", "-c", source, "-o", draft])
        draft.replace(made)
    return made


def run_peer(tool: str, bug: Bug, seed: int, limit: float, scratch: Path) -> Run:
    peer, program, result = PEERS[tool], scratch / "peer", scratch / "result"
    # The comment gives a changed harness a new object file.
    include = f'#include "{peer.harness}"  // {fingerprint(tool)}\n'
    harness = object_of("g++ -std=c++20", include, ".cpp")
    engine = object_of(peer.compiler, bug.code(), ".c")
    linker, *libraries = peer.linker.split()
    output_of([linker, harness, engine, *ORACLE, *libraries, "-o", program])
    (scratch / "seeds").mkdir()
    for content in SEED_INPUTS:
        (scratch / "seeds" / digest(content)).write_bytes(content)
    settings = {"RACE_SEED": str(seed), "RACE_LIMIT": str(limit), "RACE_RESULT": str(result)}
    words = [word.format(program=program, seed=seed) for word in peer.command.split()]
    _, output, errors = capture(
        words, cwd=scratch, env={**os.environ, **settings}, last_signal=signal.SIGTERM
    )
    if not result.exists():
        raise Failure(f"{tool} gave no result for bug {bug.number}:\n{(output + errors)[-2000:]}")
    return records.read(Run, result, None)


def run_ruins(bug: Bug, seed: int, scratch: Path) -> Run:
    source = scratch / "buggy.c"
    source.write_text(bug.code())
    flags = ["--seed", str(seed), "--jobs", "1", "--json", "--out", str(scratch / "findings")]
    # This only spares the shrinking, which is not timed.
    flags.append(f"--known={source.stem}:outcome")
    status, output, errors = capture([RUINS, "agree", "--with", source, *flags])
    line = json.loads(output) if status in (NOTHING_WRONG, FOUND_SOMETHING) else {}
    found = status == FOUND_SOMETHING
    if "cpu_seconds" not in line or line["interrupted"] or found and line["engine"] != source.stem:
        raise Failure(f"ruins gave no cpu_seconds for a search of bug {bug.number}.\n{errors}")
    return Run(found, line["cpu_seconds"], line["stored_games"] + line["games"])


@functools.cache
def our_fuzzer() -> Path:
    output_of([RUINS, "link-fuzzer", WORK])
    return WORK / "fuzz-engine"


def run_our_fuzzer(bug: Bug, seed: int, limit: float, scratch: Path) -> Run:
    """As a campaign runs it. Like a peer, it is not charged for its start-up."""
    library = WORK / f"{digest((fingerprint(OUR_FUZZER) + bug.code()).encode())}.so"
    if not library.exists():
        (scratch / "buggy.c").write_text(bug.code())
        output_of([RUINS, "compile", "--for", "fuzzing", scratch / "buggy.c", library])
    settings = {"RUINS_WITH": str(library), "XDG_STATE_HOME": str(scratch)}
    settings["ASAN_OPTIONS"] = "symbolize=0:quarantine_size_mb=64"
    words: Words = ["prlimit", f"--cpu={math.floor(limit) + 1}", our_fuzzer(), "-max_len=4096"]

    def seconds_of(*more: str | Path) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        capture([*words, *more], cwd=scratch, env={**os.environ, **settings})
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])

    (scratch / "new").mkdir()
    start_up = seconds_of("-runs=0")
    seeds = (ROOT / "corpus" / name for name in ("examples", "traps", "mistakes", "fuzz/games"))
    seconds = seconds_of(f"-seed={seed}", "new", *seeds) - start_up
    return Run(any(scratch.glob("crash-*")), seconds, games=0)


def run(tool: str, bug: Bug, seed: int, limit: float) -> Run:
    WORK.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        if tool == OURS:
            return run_ruins(bug, seed, Path(scratch))
        if tool == OUR_FUZZER:
            return run_our_fuzzer(bug, seed, limit, Path(scratch))
        return run_peer(tool, bug, seed, limit, Path(scratch))
