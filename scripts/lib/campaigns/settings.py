"""What a campaign tests, and how its programs are called."""
import math
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from lib.campaigns.store import TARGETS
from lib.children import ROOT, capture, output_of
from lib.ending import Failure

# For each worker that is `ruins agree`: the oracle that replays its findings.
AGREE_ORACLES = {"bulk": "reference", "agree": "scalar", "agree-reference": "reference"}
# These plants misbehave in a fuzz target's process. `ruins` does not know them.
SABOTAGE = ("crash", "hang", "hog")
LONGEST_INPUT = 4096
LLVM_TOOLS = ("llvm-symbolizer-19", "llvm-profdata-19", "llvm-cov-19")


def agree_flags(worker: str) -> list[str]:
    return ["--bulk"] if worker == "bulk" else ["--playable", "--oracle", AGREE_ORACLES[worker]]


@dataclass(frozen=True)
class Settings:
    plant: str = ""
    timeout: float = 30
    memory: int = 2048
    features: bool = True
    # The files of --with, and where they are compiled to.
    engines: tuple[Path, ...] = ()
    libraries: Path = Path(".build/engines")
    # The checkout whose programs are run.
    root: Path = ROOT

    @property
    def patience(self) -> float:
        """How long a process may overstay: time for libFuzzer to see a hang, and to describe it."""
        return 3 * self.timeout + 10

    def program(self, preset: str, name: str) -> Path:
        return self.root / ".build" / preset / "bin" / name

    def ruins(self, *words: str | Path) -> list[str]:
        return list(map(str, [self.program("release", "ruins"), *words]))

    def plant_flags(self) -> list[str]:
        return ["--plant", self.plant] if self.plant and self.plant not in SABOTAGE else []

    def engine_flags(self) -> list[str]:
        return [f"--with={self.library(file, 'speed')}" for file in self.engines]

    def fuzzer(self, target: str) -> list[str]:
        limits = [f"-timeout={math.ceil(self.timeout)}", f"-rss_limit_mb={self.memory}"]
        return [str(self.program("fuzz", f"fuzz-{target}")), *limits]

    def library(self, file: Path, purpose: str) -> Path:
        return self.libraries / purpose / f"{file.stem}.so"

    def loaded_by(self, target: str, purpose: str = "fuzzing") -> str:
        """The value of RUINS_WITH."""
        files = self.engines if target == "games" else ()
        return "\n".join(str(self.library(file, purpose)) for file in files)

    def measurable(self) -> list[Path]:
        """A library that came ready-made is only linked to, and has no branches to count."""
        libraries = (self.library(file, "coverage") for file in self.engines)
        return [library for library in libraries if not library.is_symlink()]

    def compile_engines(self) -> None:
        """Once for a run, so that editing a file does not change what the run tests."""
        shutil.rmtree(self.libraries, ignore_errors=True)
        for file in self.engines:
            for purpose in ("speed", "fuzzing", "coverage"):
                library = self.library(file, purpose)
                library.parent.mkdir(parents=True, exist_ok=True)
                output_of(self.ruins("compile", "--for", purpose, file, library))

    def environment(self, **more: str) -> dict[str, str]:
        return {
            **{name: value for name, value in os.environ.items() if not name.startswith("RUINS_")},
            "RUINS_PLANT": self.plant,
            "RUINS_FEATURES": "on" if self.features else "off",
            "ASAN_OPTIONS": "handle_abort=1:quarantine_size_mb=64",
            "UBSAN_OPTIONS": "print_stacktrace=1",
            "ASAN_SYMBOLIZER_PATH": shutil.which("llvm-symbolizer-19") or "",
            **more,
        }

    def names_of(self, what: str) -> list[str]:
        """From `ruins list`. Of the targets, which are instruction sets, the best comes first."""
        return [line.split()[0] for line in output_of(self.ruins("list", what)).splitlines()]

    def require_tools(self) -> None:
        """Starts each program once, as some are first needed when the night is over."""
        output_of(self.ruins("--version"))
        environment = self.environment(LLVM_PROFILE_FILE=os.devnull)
        for target in TARGETS:
            output_of([*self.fuzzer(target), "-help=1"], env=environment)
            replay = self.program("coverage", f"fuzz-{target}")
            status, _, errors = capture([replay], env=environment)
            if "give files" not in errors:
                raise Failure(f"cannot start {replay}: status {status}. {errors}")
        if missing := [tool for tool in LLVM_TOOLS if not shutil.which(tool)]:
            raise Failure(f"this machine lacks {', '.join(missing)}. Run `scripts/setup fuzz`.")
