"""Times the jobs of one build, and counts their instructions."""
import hashlib
import json
import os
import re
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from lib import records, revisions
from lib.benchmarks import user_engines
from lib.children import call_script, output_of
from lib.ending import COULD_NOT_DO_THE_JOB, Failure
from lib.engines import Engine
from lib.project import PROJECT, has, scratch
from lib.terminal import note, show_progress

UNMEASURABLE = revisions.UNBUILDABLE
PROGRAMS = ("ruins-bench", "ruins-bench-once")
# The jobs whose games no profile makes, and the making of the plainest ones.
GATED = r"turns/.*/(full|chains)|(play|pack|parse)/.*|pipeline/(solve|gen/uniform|compare/.*)"
# Unlike --toggle-collect, these take in every thread, however and whenever it was started.
COUNTING = ("--zero-before=counted_play", "--dump-after=counted_play")


@dataclass
class Count:
    """A job's instructions for each turn, game or byte: in all, and in its largest functions."""

    instructions: float
    signature: str | None = None  # A hash of the job's answers.
    functions: dict[str, float] = field(default_factory=dict)


def costs_in(profile: str, left_out: Path | None = None) -> Counter[str]:
    """Each function's own instructions, under its name without scopes and arguments. Those in the
    program `left_out` do not count."""
    costs: Counter[str] = Counter()
    name, counts = "", True
    for line in re.sub(r"^calls=.*\n.*\n", "", profile, flags=re.M).splitlines():
        if line.startswith("ob="):
            counts = Path(line[3:]) != left_out
        elif line.startswith("fn="):
            name = line[3:].replace("(anonymous namespace)::", "")
            while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
                name = shorter
            name = re.split("[(']", name)[0].split("::")[-1].split(" ")[-1] or "?"
        elif counts and line[:1].isdigit():
            costs[name] += int(line.split()[-1])
    return costs


def compiler_in(comments: str) -> str:
    """From a library's .comment section. Most also hold GCC's start-up code, and so its name."""
    others = re.findall(r"(\w+) version (\d[\w.]*)", comments)
    names = {f"{name.capitalize()} {version}" for name, version in others}
    names = names or {f"GNU {each}" for each in re.findall(r"GCC: \(.*\) (\d[\w.]*)", comments)}
    return " and ".join(sorted(names)) or "an unnamed compiler"


@dataclass
class Build:
    """A build directory, and the forms of the vector engines to count and to time in it."""

    directory: Path
    target: str = ""
    timed_target: str = ""
    status_on_failure: int = COULD_NOT_DO_THE_JOB
    # The libraries of the user's engines, as compiled for "speed" and for "counting".
    externals: dict[str, list[Path]] = field(default_factory=dict)
    sources: dict[str, Engine] = field(default_factory=dict)  # By name.

    @property
    def can_count(self) -> bool:
        """Valgrind cannot run AVX-512."""
        return has("valgrind") and not self.target.startswith("avx3")

    def call(self, *words: str | Path, purpose: str = "speed") -> str:
        externals = "\n".join(map(str, self.externals.get(purpose, [])))
        environment = {**os.environ, "RUINS_TARGET": self.timed_target, "RUINS_WITH": externals}
        if purpose == "counting":
            # How long an idle thread spins is chance.
            environment |= {"RUINS_TARGET": self.target, "OMP_WAIT_POLICY": "passive"}
        return output_of(words, self.status_on_failure, env=environment)

    def jobs(self) -> list[str]:
        names = self.call(self.directory / "bin/ruins-bench", "--benchmark_list_tests")
        return [name.removesuffix("/process_time") for name in names.splitlines()]

    def engines(self, family: str = "turns") -> list[str]:
        """The reference first. Only those that play packed games are timed "with-packing"."""
        if not PROJECT.is_ours:
            return self.external_names()
        return re.findall(f"^{job_of('(.*)', family)}$", "\n".join(self.jobs()), re.M)

    def external_names(self) -> list[str]:
        return [library.stem for library in self.externals.get("counting", [])]

    def has_same_libraries(self, other: "Build") -> bool:
        own, theirs = ([*map(Path.read_bytes, each.externals["speed"])] for each in (self, other))
        return own == theirs

    def parts(self) -> list["Build"]:
        """One for each of the user's engines, as each has its own compiler. Without any, itself."""
        return [
            replace(self, externals={key: [each[i]] for key, each in self.externals.items()})
            for i in range(len(self.external_names()))
        ] or [self]

    def gated(self) -> list[str]:
        if names := self.external_names():
            return [f"turns/{name}/{kind}" for name in names for kind in ("full", "chains")]
        return [job for job in self.jobs() if re.fullmatch(GATED, job)]

    def toolchain(self) -> str:
        """What the counts depend on: the compiler of the code that is counted, and the target."""
        if self.externals:
            read = ("readelf", "--string-dump=.comment")
            comments = (output_of([*read, library]) for library in self.externals["counting"])
            return f"{' and '.join(dict.fromkeys(map(compiler_in, comments)))}, {self.target}"
        made = max(self.directory.glob("CMakeFiles/*/CMakeCXXCompiler.cmake")).read_text()
        compiler = re.findall(r'set\(CMAKE_CXX_COMPILER_(?:ID|VERSION) "(.*)"\)', made)
        return f"{' '.join(compiler)}, {self.target}"

    def flags(self) -> str:
        if self.externals:
            return ""
        cache = (self.directory / "CMakeCache.txt").read_text()
        return " ".join(re.findall(r"^CMAKE_CXX_FLAGS(?:_RELEASE)?:\w+=(.+)", cache, re.M))

    def count(self, job: str) -> Count:
        """It repeats exactly, so it is kept under a hash of the code and the job. The user's
        leaves out our own program, so that an upgrade does not move it."""
        program = self.directory / "bin/ruins-bench-once"
        key = b"".join(map(Path.read_bytes, self.externals.get("counting", [program])))
        key += f"{self.target} {job} {COUNTING}".encode()
        folder = scratch() if self.externals else self.directory
        kept = folder / "counts" / hashlib.sha256(key).hexdigest()
        if kept.exists():
            return records.read(Count, kept, 1, "Delete it.")
        show_progress(f"counting the instructions of {job}")
        with tempfile.TemporaryDirectory() as temporary:
            output = self.call(
                "valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={temporary}/out",
                "--compress-strings=no", "--compress-pos=no", "--fair-sched=try", *COUNTING,
                program, job,
                purpose="counting",
            )
            profile = Path(temporary, "out.1").read_text(errors="replace")
        costs = costs_in(profile, program.resolve() if self.externals else None)
        done, signature = re.findall(r"(\d+) ([0-9a-f]{16}|-)\n", output)[-1]
        if not (total := costs.total()):
            raise Failure(f"Callgrind counted nothing for {job}.", self.status_on_failure)
        large = {name: cost for name, cost in costs.most_common() if cost > total / 200}
        functions = {name: round(cost / int(done), 2) for name, cost in large.items()}
        count = Count(round(total / int(done), 2), signature, functions)
        kept.parent.mkdir(exist_ok=True)
        records.write(kept, count, 1)
        return count

    def counts(self, jobs: list[str]) -> dict[str, Count]:
        scratch()  # It must be made once, and not by each thread.
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            counts = dict(zip(jobs, pool.map(self.count, jobs)))
        show_progress("")
        return counts

    def changes_to(self, new: "Build", jobs: list[str]) -> dict[str, float]:
        """In instructions, as fractions. They are 0 where nothing can be counted."""
        if not self.can_count:
            return dict.fromkeys(jobs, 0)
        was, now = self.counts(jobs), new.counts(jobs)
        return {job: now[job].instructions / was[job].instructions - 1 for job in jobs}

    def time(self, jobs: list[str], seconds: float) -> dict[str, float]:
        """Turns, games or bytes a second."""
        literals = (re.sub(r"[][.^$*+?(){}|\\]", r"\\\g<0>", job) for job in jobs)
        wanted = f"^({'|'.join(literals)})(/process_time)?$"
        # A library may print as it is loaded or unloaded, so the results go to a file.
        with tempfile.NamedTemporaryFile() as results:
            flags = [f"out={results.name}", f"filter={wanted}", f"min_time={seconds}"]
            self.call(self.directory / "bin/ruins-bench", *(f"--benchmark_{f}" for f in flags))
            output = results.read()
        rates = {
            run["name"].removesuffix("/process_time"): rate
            for run in json.loads(output)["benchmarks"]
            for key, rate in run.items() if key.endswith("_per_second")
        }
        if missing := ", ".join(job for job in jobs if not rates.get(job)):
            raise Failure(f"a benchmark has gone missing: {missing}", self.status_on_failure)
        return rates


def build_working_tree(
    target: str | None = None, status_on_failure: int = COULD_NOT_DO_THE_JOB
) -> Build:
    if PROJECT.is_ours:
        call_script("build", "release", "ruins", *PROGRAMS, status_on_failure=status_on_failure)
    listing: list[str | Path] = [PROJECT.ruins, "list", "targets"]
    # Valgrind shows the program a CPU of its own, so the counts are the same on most machines.
    simulated: list[str | Path] = [*["valgrind", "--tool=none"] * has("valgrind"), *listing]
    counted, timed = (
        target or output_of(words, status_on_failure).split()[0] for words in (simulated, listing)
    )
    return Build(PROJECT.ruins.parents[1], counted, timed, status_on_failure)


def build_revision(revision: str, like: Build, status_on_failure: int = UNMEASURABLE) -> Build:
    commit, worktree = revisions.commit_of(revision), PROJECT.worktree("revision")
    revisions.check_out(worktree, commit)
    note(f"Building {commit[:10]}.")
    old = replace(like, status_on_failure=status_on_failure)
    if not like.sources:
        return replace(old, directory=revisions.build(worktree, "release", PROGRAMS))
    sources = {name: engine.in_worktree(worktree) for name, engine in like.sources.items()}
    return replace(old, externals=user_engines.libraries(sources, status_on_failure, is_old=True))


def job_of(engine: str, family: str = "turns") -> str:
    return f"{family}/{engine}/full"


def cpu_name() -> str:
    info = dict(re.findall(r"^(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M))
    if not {"model name", "cpu family", "model"} <= info.keys():
        return os.uname().machine
    return f"{info['model name']} (family {info['cpu family']}, model {info['model']})"
