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
from lib.children import output_of
from lib.ending import Failure
from lib.engines import Engine
from lib.files import digest
from lib.project import ENGINE_FUZZER, PROJECT, TARGETS, Project
from lib.revisions import ask_git
from lib.terminal import note

AGREE_FLAGS = {
    "bulk": ["--bulk"],
    "agree": PROJECT.agree_flags,
    "agree-reference": ["--playable", "--oracle", "reference"],
}
LONGEST_INPUT = 4096
# Keys of `digests`. No engine's name has a slash.
GENERATOR, OUR_CODE, FIRST_COMMIT, SANITIZED = "fuzz/games", "./", ".git/", "fuzzing/"
SOURCES = {
    GENERATOR: ("fuzz/games/[!.]*", "fuzz/base/random.hpp"),
    OUR_CODE: ("CMake*", "solver/**/[!.]*", "reference/**/[!.]*", "fuzz/**/[!.]*"),
}


def search_flags(worker: str, seed: int, seconds: float, limits: Conditions) -> list[str]:
    if worker in TARGETS:
        time = f"-max_total_time={math.ceil(seconds)}"
        return [f"-seed={seed}", time, f"-max_len={LONGEST_INPUT}"]
    return [
        "agree", *AGREE_FLAGS[worker], f"--seed={seed}", f"--time={math.ceil(seconds * 1000)}ms",
        f"--timeout={limits.time:.3f}s", f"--memory={limits.memory >> 20}M", "--jobs=1",
        "--keep-going",
    ]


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
    # The user's engines, where they are compiled to, and where copies of them are kept.
    engines: tuple[Engine, ...] = ()
    libraries: Path = Path()
    kept: Path = Path()
    needs_fuzzer: bool = True
    # In a bisection, it is that of another commit.
    project: Project = PROJECT

    @property
    def overtime(self) -> float:
        """How long a process may overstay: time for libFuzzer to see a hang, and to describe it."""
        return 3 * self.timeout + 10

    @cached_property
    def instruction_sets(self) -> list[str]:
        """The best comes first."""
        return self.names_of("targets")

    @property
    def built_engine(self) -> Engine | None:
        return next((engine for engine in self.engines if engine.build), None)

    @property
    def guides(self) -> set[str]:
        names = ("--build" if engine.build else engine.name for engine in self.engines)
        return {*self.instruction_sets, *names}

    @cached_property
    def digests(self) -> dict[str, str]:
        """A seed stands for the same games only as long as the generator's files stay the same."""
        digests = {engine.name: copies.digest_of(self.file_of(engine)) for engine in self.engines}
        if built := self.built_engine:
            roots = "rev-list", "--first-parent", "--max-parents=0", "HEAD"
            digests[FIRST_COMMIT] = ask_git(*roots, at=built.path) or ""
            digests[SANITIZED] = self.sanitized_digest(built)
        return digests | {name: self.project.digest_of(files) for name, files in SOURCES.items()}

    @property
    def can_fuzz(self) -> bool:
        return self.project.fuzzer("games", self.libraries).exists()

    def ruins(self, *words: str | Path) -> list[str]:
        return list(map(str, [self.project.ruins, *words]))

    def fuzzer(self, target: str) -> list[str]:
        limits = [f"-timeout={math.ceil(self.timeout)}", f"-rss_limit_mb={self.memory}"]
        return [str(self.project.fuzzer(target, self.libraries)), *limits]

    def engines_of(self, worker: str) -> tuple[Engine, ...]:
        return self.engines if worker in ("games", *AGREE_FLAGS) else ()

    def library(self, engine: Engine, purpose: str) -> Path:
        return self.libraries / purpose / f"{engine.name}.so"

    def file_of(self, engine: Engine) -> Path:
        """What stands for the engine's code. Only its build command knows which files matter."""
        return self.library(engine, "speed") if engine.build else engine.path

    def sanitized_digest(self, engine: Engine) -> str:
        """Of its library for the fuzzer. Empty if that has no sanitizers, or was not built."""
        library = self.library(engine, "fuzzing")
        content = library.read_bytes() if library.exists() else b""
        return digest(content)[:12] if b"__asan_init" in content else ""

    def conditions(self, worker: str) -> Conditions:
        """For a replay that gives one input to the worker's program."""
        is_fuzzer = worker in TARGETS
        plant = self.plant if is_fuzzer or self.plant not in self.project.faults else ""
        return Conditions(
            "run", plant=plant, time=self.timeout, memory=self.memory << 20, sanitized=is_fuzzer,
            program=self.project.fuzzer(worker, self.libraries).name if is_fuzzer else "ruins",
            arguments=[INPUT_FILE] if is_fuzzer else ["agree", "--out=.", INPUT_FILE],
        ).having(self.engines_of(worker))

    def compile_engines(self) -> None:
        """Once for a run, so that editing a file does not change what the workers test."""
        shutil.rmtree(self.libraries, ignore_errors=True)
        self.libraries.mkdir()
        self.project.link_fuzzer(self.libraries)
        for engine in self.engines:
            engine.compile("speed", self.libraries)
            try:
                for purpose in ("fuzzing", "coverage") if self.can_fuzz else ():
                    engine.compile(purpose, self.libraries)
            except Failure as failure:
                if self.needs_fuzzer or not (self.libraries / ENGINE_FUZZER).exists():
                    raise
                (self.libraries / ENGINE_FUZZER).unlink()
                note(f"There is no fuzzer, sanitizer or coverage: {failure}")
            if self.can_fuzz and not self.sanitized_digest(engine):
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
            "ASAN_OPTIONS": "handle_abort=1:quarantine_size_mb=64",
            "UBSAN_OPTIONS": "print_stacktrace=1",
            "ASAN_SYMBOLIZER_PATH": shutil.which(self.project.llvm("symbolizer")) or "",
            **more,
        }

    def names_of(self, what: str) -> list[str]:
        return [line.split()[0] for line in output_of(self.ruins("list", what)).splitlines()]
