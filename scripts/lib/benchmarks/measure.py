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
from lib.benchmarks.user_engines import Library, library_of
from lib.children import output_of
from lib.ending import Failure
from lib.engines import Engine
from lib.files import scratch
from lib.project import PROJECT
from lib.terminal import note, show_progress
from lib.tools import has

PROGRAMS = ("ruins-bench", "ruins-bench-once")
# The engines, the library, and the work around them.
GATED = r"(turns/.*|pack|parse)/(full|chains)|play/.*|.*/(solve|gen/uniform|compare/.*|mix/jobs:1)"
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
    # The user's engines, and what they are made from, by name.
    externals: list[Library] = field(default_factory=list)
    sources: dict[str, Engine] = field(default_factory=dict)

    @property
    def can_count(self) -> bool:
        """Valgrind cannot run AVX-512."""
        return has("valgrind") and not self.target.startswith("avx3")

    def call(self, *words: str | Path, is_counting: bool = False) -> str:
        files = (str(each.counting if is_counting else each.speed) for each in self.externals)
        settings = {"RUINS_TARGET": self.timed_target, "RUINS_WITH": "\n".join(files)}
        if is_counting:
            # How long an idle thread spins is chance.
            settings |= {"RUINS_TARGET": self.target, "OMP_WAIT_POLICY": "passive"}
        return output_of(words, env=os.environ | settings)

    def jobs(self) -> list[str]:
        names = self.call(self.directory / "bin/ruins-bench", "--benchmark_list_tests")
        return [name.removesuffix("/process_time") for name in names.splitlines()]

    def engines(self, family: str = "turns") -> list[str]:
        """The reference first. Only those that play packed games are timed "with-packing"."""
        if not PROJECT.engine_folders:
            return self.external_names()
        return re.findall(f"^{job_of('(.*)', family)}$", "\n".join(self.jobs()), re.M)

    def external_names(self) -> list[str]:
        return [library.name for library in self.externals]

    def has_same_libraries(self, other: "Build") -> bool:
        own, theirs = ([each.speed.read_bytes() for each in it.externals] for it in (self, other))
        return own == theirs

    def parts(self) -> list["Build"]:
        """One for each of the user's engines, as each has its own compiler. Without any, itself."""
        return [replace(self, externals=[each]) for each in self.externals] or [self]

    def gated(self) -> list[str]:
        if names := self.external_names():
            return [f"turns/{name}/{kind}" for name in names for kind in ("full", "chains")]
        return [job for job in self.jobs() if re.fullmatch(GATED, job)]

    def toolchain(self) -> str:
        """What the counts depend on: the compiler of the code that is counted, and the target."""
        if self.externals:
            read = ("readelf", "--string-dump=.comment")
            comments = (output_of([*read, library.counting]) for library in self.externals)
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
        """It hardly varies, so it is kept under a hash of the code and the job. The user's
        leaves out our own program, so that an upgrade does not move it."""
        program = self.directory / "bin/ruins-bench-once"
        code = [library.counting for library in self.externals] or [program]
        key = b"".join(map(Path.read_bytes, code)) + f"{self.target} {job} {COUNTING}".encode()
        folder = scratch() if self.externals else self.directory
        kept = folder / "counts" / hashlib.sha256(key).hexdigest()
        if kept.exists():
            return records.read(Count, kept, 1, "Delete it.")
        show_progress(f"counting the instructions of {job}")
        with tempfile.TemporaryDirectory() as temporary:
            output = self.call(
                "valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={temporary}/out",
                "--compress-strings=no", "--compress-pos=no", "--fair-sched=try", *COUNTING,
                program, job, is_counting=True,
            )
            profile = Path(temporary, "out.1").read_text(errors="replace")
        costs = costs_in(profile, program.resolve() if self.externals else None)
        done, signature = re.findall(r"(\d+) ([0-9a-f]{16}|-)\n", output)[-1]
        if not (total := costs.total()):
            raise Failure(f"Callgrind counted nothing for {job}.")
        large = {name: cost for name, cost in costs.most_common() if cost > total / 200}
        functions = {name: round(cost / int(done), 2) for name, cost in large.items()}
        count = Count(round(total / int(done), 2), signature, functions)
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
            raise Failure(f"a benchmark has gone missing: {missing}")
        return rates


def build_working_tree(target: str | None = None) -> Build:
    PROJECT.build("release", "ruins", *PROGRAMS)
    listing: list[str | Path] = [PROJECT.ruins, "list", "targets"]
    # Valgrind shows the program a CPU of its own, so the counts are the same on most machines.
    simulated: list[str | Path] = [*["valgrind", "--tool=none"] * has("valgrind"), *listing]
    counted, timed = (target or output_of(words).split()[0] for words in (simulated, listing))
    return Build(PROJECT.ruins.parents[1], counted, timed)


def build_revision(revision: str, like: Build) -> Build:
    commit, worktree = revisions.commit_of(revision), PROJECT.worktree("revision")
    revisions.check_out(worktree, commit)
    note(f"Building {commit[:10]}.")
    if like.sources:
        sources = like.sources.items()
        old = [library_of(name, it.in_worktree(worktree), is_old=True) for name, it in sources]
        return replace(like, externals=old)
    project = PROJECT.at(worktree)
    project.build("release", *PROGRAMS)
    return replace(like, directory=project.ruins.parents[1])


def job_of(engine: str, family: str = "turns") -> str:
    return f"{family}/{engine}/full"


def cpu_name() -> str:
    info = dict(re.findall(r"^(.*?)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M))
    if not {"model name", "cpu family", "model"} <= info.keys():
        return os.uname().machine
    return f"{info['model name']} (family {info['cpu family']}, model {info['model']})"
