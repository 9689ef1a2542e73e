"""What a campaign tests, and how its programs are called."""
import math
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lib.campaigns import copies
from lib.campaigns.cases import INPUT_FILE, Conditions
from lib.children import ROOT, capture, output_of
from lib.ending import Failure
from lib.engines import Engine
from lib.files import digest
from lib.project import PROJECT, note_if_missing
from lib.terminal import note

TARGETS = ("games", "batches", "reader", "shrinker")
# The user's engine has a fuzzer of its own, in the place of `games`.
FUZZED = TARGETS if PROJECT.is_ours else ("games",)
ENGINE_FUZZER = "fuzz-engine"
AGREE_FLAGS = {
    "bulk": ["--bulk"],
    # With no flag, the user's engine meets only our fastest, which takes the least time from it.
    "agree": ["--playable", "--oracle", "scalar"] if PROJECT.is_ours else [],
    "agree-reference": ["--playable", "--oracle", "reference"],
}
# These plants misbehave in a fuzz target's process. `ruins` does not know them.
FAULTY_PLANTS = ("crash", "hang", "hog")
LONGEST_INPUT = 4096
# Keys of `digests`. No engine's name has a slash.
GENERATOR, OUR_CODE = "fuzz/games", "./"
SOURCES = {
    GENERATOR: ("fuzz/games/[!.]*", "fuzz/base/random.hpp"),
    OUR_CODE: ("CMake*", "solver/**/[!.]*", "reference/**/[!.]*", "fuzz/**/[!.]*"),
}
LLVM_TOOLS = tuple(map(PROJECT.llvm, ("llvm-symbolizer", "llvm-profdata", "llvm-cov")))


def search_flags(worker: str, seed: int, seconds: float, limits: Conditions) -> list[str]:
    if worker in TARGETS:
        time = f"-max_total_time={math.ceil(seconds)}"
        return [f"-seed={seed}", time, f"-max_len={LONGEST_INPUT}"]
    return [
        "agree", *AGREE_FLAGS[worker], f"--seed={seed}", f"--time={seconds:.3f}s", "--jobs=1",
        "--keep-going", f"--timeout={limits.time:.3f}s", f"--memory={limits.memory >> 20}M",
    ]


def note_missing_tools() -> None:
    packages = "clang libclang-rt-dev llvm"
    note_if_missing(PROJECT.clang or "clang", "there is no fuzzer, sanitizer or coverage", packages)
    losses = "a crash in the fuzzer has no stack", *["no coverage is measured"] * 2
    for tool, loss in zip(LLVM_TOOLS, losses) if PROJECT.clang else ():
        note_if_missing(tool, loss, PROJECT.llvm("llvm"))
    for module in ("jinja2", "pygal"):
        note_if_missing(module, "the report has no page")


def from_seed(conditions: Conditions, worker: str, seed: int, seconds: float) -> Conditions:
    """Repeats a worker's search, for twice as long in case the machine is slower now."""
    flags = search_flags(worker, seed, 2 * seconds, conditions)
    flags += [f"-seed_inputs={INPUT_FILE}" if worker in TARGETS else "--out=."]
    time = 2 * seconds + Settings(timeout=conditions.time).overtime
    return replace(conditions, arguments=flags, time=time)


@dataclass(frozen=True)
class Settings:
    plant: str = ""
    timeout: float = 30
    memory: int = 2048
    features: bool = True
    # The user's engines, where they are compiled to, and where copies of them are kept.
    engines: tuple[Engine, ...] = ()
    libraries: Path = Path()
    kept: Path = Path()
    # The checkout whose programs are run.
    root: Path = ROOT

    @property
    def overtime(self) -> float:
        """How long a process may overstay: time for libFuzzer to see a hang, and to describe it."""
        return 3 * self.timeout + 10

    @cached_property
    def instruction_sets(self) -> list[str]:
        """The best comes first."""
        return self.names_of("targets")

    @property
    def guides(self) -> set[str]:
        return {*self.instruction_sets, *(engine.name for engine in self.engines)}

    @cached_property
    def digests(self) -> dict[str, str]:
        """A seed stands for the same games only as long as the generator's files stay the same."""
        digests = {engine.name: copies.digest_of(self.file_of(engine)) for engine in self.engines}
        if not PROJECT.is_ours:
            return digests | dict.fromkeys(SOURCES, digest(PROJECT.ruins.read_bytes()))
        for name, patterns in SOURCES.items():
            paths = (path for pattern in patterns for path in sorted(self.root.glob(pattern)))
            digests[name] = digest(b"".join(path.read_bytes() for path in paths if path.is_file()))
        return digests

    def program(self, preset: str, name: str) -> Path:
        if not PROJECT.is_ours:
            return PROJECT.ruins if name == "ruins" else self.libraries / ENGINE_FUZZER
        return self.root / ".build" / preset / "bin" / name

    @property
    def can_fuzz(self) -> bool:
        return PROJECT.is_ours or (self.libraries / ENGINE_FUZZER).exists()

    def ruins(self, *words: str | Path) -> list[str]:
        return list(map(str, [self.program("release", "ruins"), *words]))

    def fuzzer(self, target: str) -> list[str]:
        limits = [f"-timeout={math.ceil(self.timeout)}", f"-rss_limit_mb={self.memory}"]
        return [str(self.program("fuzz", f"fuzz-{target}")), *limits]

    def engines_of(self, worker: str) -> tuple[Engine, ...]:
        return self.engines if worker in ("games", *AGREE_FLAGS) else ()

    def library(self, engine: Engine, purpose: str) -> Path:
        return self.libraries / purpose / f"{engine.name}.so"

    def file_of(self, engine: Engine) -> Path:
        """What stands for the engine's code. Only its build command knows which files matter."""
        return self.library(engine, "speed") if engine.build else engine.path

    def conditions(self, worker: str) -> Conditions:
        """For a replay that gives one input to the worker's program."""
        is_fuzzer = worker in TARGETS
        plant = self.plant if is_fuzzer or self.plant not in FAULTY_PLANTS else ""
        fuzzer = f"fuzz-{worker}" if PROJECT.is_ours else ENGINE_FUZZER
        return Conditions(
            "run", plant=plant, time=self.timeout, memory=self.memory << 20, sanitized=is_fuzzer,
            program=fuzzer if is_fuzzer else "ruins",
            arguments=[INPUT_FILE] if is_fuzzer else ["agree", "--out=.", INPUT_FILE],
        ).having(self.engines_of(worker))

    def compile_engines(self) -> None:
        """Once for a run, so that editing a file does not change what the workers test."""
        shutil.rmtree(self.libraries, ignore_errors=True)
        self.libraries.mkdir()
        if not PROJECT.is_ours and PROJECT.clang:
            status, _, errors = capture(self.ruins("link-fuzzer", self.libraries))
            if status != 0:
                note(f"There is no fuzzer, sanitizer or coverage. {errors.removeprefix('ruins: ')}")
        for engine in self.engines:
            for purpose in ("speed", "fuzzing", "coverage") if self.can_fuzz else ("speed",):
                engine.compile(purpose, self.libraries)
            if self.can_fuzz and b"__asan_init" not in self.library(engine, "fuzzing").read_bytes():
                note(f"We do not compile {engine.name}, so it gets no sanitizer or coverage.")

    def environment(
        self, worker: str = "", build: str = "fuzzing", acknowledged: Iterable[Path] = (),
        **more: str,
    ) -> dict[str, str]:
        return {
            **{name: value for name, value in os.environ.items() if not name.startswith("RUINS_")},
            "RUINS_PLANT": self.plant,
            "RUINS_BUILDS": str(self.libraries.absolute()),
            "RUINS_FUZZER": str(self.libraries.absolute() / ENGINE_FUZZER),
            "RUINS_WITH": "\n".join(str(self.library(f, build)) for f in self.engines_of(worker)),
            "RUINS_ACKNOWLEDGED": "\n".join(map(str, acknowledged)),
            "RUINS_FEATURES": "on" if self.features else "off",
            "ASAN_OPTIONS": "handle_abort=1:quarantine_size_mb=64",
            "UBSAN_OPTIONS": "print_stacktrace=1",
            "ASAN_SYMBOLIZER_PATH": shutil.which(LLVM_TOOLS[0]) or "",
            **more,
        }

    def names_of(self, what: str) -> list[str]:
        return [line.split()[0] for line in output_of(self.ruins("list", what)).splitlines()]

    def require_tools(self) -> None:
        """Starts each program once, as some are first needed when the night is over."""
        if not PROJECT.is_ours:
            return note_missing_tools()
        if missing := [tool for tool in LLVM_TOOLS if not shutil.which(tool)]:
            raise Failure(f"this machine lacks {', '.join(missing)}. Run `scripts/setup fuzz`.")
        fuzzers = [self.program(p, f"fuzz-{t}") for p in ("fuzz", "coverage") for t in TARGETS]
        environment = self.environment(LLVM_PROFILE_FILE=os.devnull)
        for program in (self.program("release", "ruins"), *fuzzers):
            output_of([program, "--version"], timeout=self.overtime, env=environment)
