"""Times the jobs of one build, and counts their instructions."""
import hashlib
import json
import os
import re
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from lib import records
from lib.children import ROOT, call_script, output_of, programs
from lib.ending import COULD_NOT_DO_THE_JOB, Failure
from lib.revisions import UNBUILDABLE, build_copy, commit_of
from lib.terminal import show_progress

UNMEASURABLE = UNBUILDABLE
PROGRAMS = ("ruins-bench", "ruins-bench-once")
# The jobs whose games no profile makes, and the making of the plainest ones.
GATED = r"turns/.*/(full|chains)|(play|pack|parse)/.*|pipeline/(solve|gen/uniform|compare/.*)"
COUNTED = ("counted_play", "std::thread::_State_impl<*>::_M_run()")


@dataclass
class Count:
    """A job's instructions for each turn, game or byte: in all, and in its largest functions."""

    instructions: float
    signature: str | None = None  # A hash of the job's answers.
    functions: dict[str, float] = field(default_factory=dict)


def costs_in(profile: str) -> Counter[str]:
    """Each function's own instructions, under its name without scopes and arguments."""
    costs: Counter[str] = Counter()
    name = ""
    for line in re.sub(r"^calls=.*\n.*\n", "", profile, flags=re.M).splitlines():
        if line.startswith("fn="):
            name = line[3:].replace("(anonymous namespace)::", "")
            while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
                name = shorter
            name = re.split("[(']", name)[0].split("::")[-1].split(" ")[-1] or "?"
        elif line[:1].isdigit():
            costs[name] += int(line.split()[-1])
    return costs


@dataclass
class Build:
    """A build directory, to be measured with one form of the vector engines."""

    directory: Path
    target: str = ""
    status_on_failure: int = COULD_NOT_DO_THE_JOB
    # The libraries of the user's engines, as compiled for "speed" and for "counting".
    externals: dict[str, list[Path]] = field(default_factory=dict)

    def call(self, *words: str | Path, purpose: str = "speed") -> str:
        externals = "\n".join(map(str, self.externals.get(purpose, [])))
        environment = {**os.environ, "RUINS_TARGET": self.target, "RUINS_WITH": externals}
        return output_of(words, self.status_on_failure, env=environment)

    def jobs(self) -> list[str]:
        names = self.call(self.directory / "bin/ruins-bench", "--benchmark_list_tests")
        return [name.removesuffix("/process_time") for name in names.splitlines()]

    def engines(self, family: str = "turns") -> list[str]:
        """The reference first. Only those that play packed games are timed "with-packing"."""
        return re.findall(f"^{job_of('(.*)', family)}$", "\n".join(self.jobs()), re.M)

    def gated(self) -> list[str]:
        if self.externals:
            names = [library.stem for library in self.externals["counting"]]
            return [f"turns/{name}/{kind}" for name in names for kind in ("full", "chains")]
        return [job for job in self.jobs() if re.fullmatch(GATED, job)]

    def toolchain(self) -> str:
        made = max(self.directory.glob("CMakeFiles/*/CMakeCXXCompiler.cmake")).read_text()
        compiler = re.findall(r'set\(CMAKE_CXX_COMPILER_(?:ID|VERSION) "(.*)"\)', made)
        return f"{' '.join(compiler)}, {self.target}"

    def flags(self) -> str:
        cache = (self.directory / "CMakeCache.txt").read_text()
        return " ".join(re.findall(r"^CMAKE_CXX_FLAGS(?:_RELEASE)?:\w+=(.+)", cache, re.M))

    def count(self, job: str) -> Count:
        """It repeats exactly, so it is kept under a hash of the code and the job."""
        code = [self.directory / "bin/ruins-bench-once", *self.externals.get("counting", [])]
        key = b"".join(map(Path.read_bytes, code)) + f"{self.target} {job}".encode()
        kept = self.directory / "counts" / hashlib.sha256(key).hexdigest()
        if kept.exists():
            return records.read(Count, kept, 1, "Delete it.")
        show_progress(f"counting the instructions of {job}")
        with tempfile.NamedTemporaryFile() as profile:
            done, signature = self.call(
                "valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={profile.name}",
                "--compress-strings=no", "--compress-pos=no",
                *(f"--toggle-collect={function}" for function in COUNTED),
                self.directory / "bin/ruins-bench-once", job,
                purpose="counting",
            ).split()
            costs = costs_in(Path(profile.name).read_text())
        if not (total := costs.total()):
            raise Failure(f"Callgrind counted nothing for {job}.", self.status_on_failure)
        large = {name: cost for name, cost in costs.most_common() if cost > total / 200}
        functions = {name: round(cost / int(done), 2) for name, cost in large.items()}
        count = Count(round(total / int(done), 2), signature, functions)
        kept.parent.mkdir(exist_ok=True)
        records.write(kept, count, 1)
        return count

    def counts(self, jobs: list[str]) -> dict[str, Count]:
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            counts = dict(zip(jobs, pool.map(self.count, jobs)))
        show_progress("")
        return counts

    def time(self, jobs: list[str], seconds: float) -> dict[str, float]:
        """Turns per second of CPU time."""
        literals = (re.sub(r"[][.^$*+?(){}|\\]", r"\\\g<0>", job) for job in jobs)
        wanted = f"^({'|'.join(literals)})(/process_time)?$"
        flags = ["format=json", f"filter={wanted}", f"min_time={seconds}"]
        output = self.call(self.directory / "bin/ruins-bench", *(f"--benchmark_{f}" for f in flags))
        rates = {
            run["name"].removesuffix("/process_time"): run["turns_per_second"]
            for run in json.loads(output)["benchmarks"]
        }
        if missing := ", ".join(job for job in jobs if not rates.get(job)):
            raise Failure(f"a benchmark has gone missing: {missing}", self.status_on_failure)
        return rates


def build_working_tree(
    target: str | None = None, status_on_failure: int = COULD_NOT_DO_THE_JOB
) -> Build:
    call_script("build", "release", "ruins", *PROGRAMS, status_on_failure=status_on_failure)
    if not target:
        # Under Valgrind, the program sees only the instruction sets that Valgrind can run.
        listing = ["valgrind", "--tool=none", f"{programs('release')}/ruins", "list", "targets"]
        target = output_of(listing, status_on_failure).split()[0]
    return Build(programs("release").parent, target, status_on_failure)


def build_revision(revision: str, target: str, status_on_failure: int = UNMEASURABLE) -> Build:
    directory = build_copy(commit_of(revision), ROOT / ".build/revision", "release", PROGRAMS)
    return Build(directory, target, status_on_failure)


def job_of(engine: str, family: str = "turns") -> str:
    return f"{family}/{engine}/full"


def cpu_name() -> str:
    info = dict(re.findall(r"^(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M))
    if not {"model name", "cpu family", "model"} <= info.keys():
        return os.uname().machine
    return f"{info['model name']} (family {info['cpu family']}, model {info['model']})"
