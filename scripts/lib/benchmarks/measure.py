"""Times the engines of one build, and counts their instructions."""
import json
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from lib.children import output_of
from lib.ending import COULD_NOT_DO_THE_JOB, Failure


@dataclass
class Count:
    per_turn: float
    signature: str


@dataclass
class Build:
    """A build directory, to be measured with one form of the vector engines."""

    directory: Path
    target: str = ""
    status_on_failure: int = COULD_NOT_DO_THE_JOB

    def call(self, *words: str | Path) -> str:
        return output_of(
            words, self.status_on_failure, env={**os.environ, "RUINS_TARGET": self.target}
        )

    def engines(self, family: str = "turns") -> list[str]:
        """The reference first. Only those that play packed games are timed "with-packing"."""
        names = self.call(self.directory / "bin/ruins-bench", "--benchmark_list_tests")
        return re.findall(f"^{benchmark_name('(.*)', family)}$", names, re.M)

    def compiler(self) -> str:
        made = max(self.directory.glob("CMakeFiles/*/CMakeCXXCompiler.cmake")).read_text()
        return " ".join(re.findall(r'set\(CMAKE_CXX_COMPILER_(?:ID|VERSION) "(.*)"\)', made))

    def flags(self) -> str:
        cache = (self.directory / "CMakeCache.txt").read_text()
        return " ".join(re.findall(r"^CMAKE_CXX_FLAGS(?:_RELEASE)?:\w+=(.+)", cache, re.M))

    def count(self, engine: str) -> Count:
        with tempfile.NamedTemporaryFile("r") as profile:
            turns, signature = self.call(
                "valgrind", "--quiet", "--tool=callgrind", "--toggle-collect=counted_play",
                f"--callgrind-out-file={profile.name}", self.directory / "bin/ruins-bench-once",
                engine,
            ).split()
            total = re.search(
                r"^(?:summary|totals): ([1-9]\d*)", Path(profile.name).read_text(), re.M
            )
        if not total:
            raise Failure(f"Callgrind counted nothing for {engine}.", self.status_on_failure)
        return Count(int(total[1]) / int(turns), signature)

    def time(self, names: list[str], seconds: float) -> dict[str, float]:
        """Turns per second of CPU time, for each named benchmark."""
        flags = ["format=json", f"filter=^({'|'.join(names)})$", f"min_time={seconds}"]
        output = self.call(self.directory / "bin/ruins-bench", *(f"--benchmark_{f}" for f in flags))
        rates = {run["name"]: run["turns_per_second"] for run in json.loads(output)["benchmarks"]}
        if missing := ", ".join(name for name in names if not rates.get(name)):
            raise Failure(f"a benchmark has gone missing: {missing}", self.status_on_failure)
        return rates


def benchmark_name(engine: str, family: str = "turns") -> str:
    return f"{family}/{engine}/full"


def cpu_name() -> str:
    info = dict(re.findall(r"^(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M))
    if not {"model name", "cpu family", "model"} <= info.keys():
        return os.uname().machine
    return f"{info['model name']} (family {info['cpu family']}, model {info['model']})"
