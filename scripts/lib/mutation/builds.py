"""Compiles the solver and its tests once, and then for each mutant only what that touches."""
import math
import re
import resource
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lib.children import Words, capture, output_of
from lib.ending import Failure
from lib.mutation.mutants import Mutant
from lib.terminal import show_progress

COMPILER = "clang++-19"
PASSED, KILLED, UNVIABLE = "passed", "killed", "unviable"
MOST_MEGABYTES = 2000
# An error in the source, or an instruction that the target lacks; not a full disk or a crash.
REFUSAL = re.compile(r":\d+:\d+: (fatal )?error: |error in backend: Cannot select")


@dataclass(frozen=True)
class Recipe:
    name: str
    flags: tuple[str, ...]
    # Then Highway reads no file twice. So it can be precompiled, and files compiled as one.
    has_one_target: bool


@dataclass(frozen=True)
class Stage:
    """Some tests of one file, as a program that stops at their first failure."""

    source: str
    tests: str = "*"
    files: str = ""  # A pattern for the beginning of the paths whose mutants must pass it.


def quick_recipe() -> Recipe:
    avx2 = ("-march=haswell", "-maes") if " avx2 " in Path("/proc/cpuinfo").read_text() else ()
    return Recipe("quick", ("-DHWY_COMPILE_ONLY_STATIC", *avx2), True)


# One lane, eight and sixteen: the solver has no code that only the other instruction sets run.
LEFT_OUT = "HWY_SSSE3|HWY_SSE4|(HWY_AVX3-1)|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV"
THOROUGH = Recipe(
    "thorough",
    (
        f"-DHWY_DISABLED_TARGETS=({LEFT_OUT})",
        "-DHWY_BROKEN_EMU128=1",  # Or clang would emulate four lanes where g++ takes one.
        "-fsanitize=address,shift,signed-integer-overflow", "-fno-sanitize-recover=all",
    ),
    False,
)


def seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Build:
    """The unmutated `tree`, compiled by `recipe`, and shown to pass `stages`."""

    def __init__(self, tree: Path, recipe: Recipe, stages: Sequence[Stage]) -> None:
        self.tree, self.recipe, self.directory = tree, recipe, tree / recipe.name
        self.solver = [str(path.relative_to(tree)) for path in sorted(tree.glob("solver/**/*.cpp"))]
        self.directory.mkdir()
        self.precompile()
        self.reads: dict[str, set[Path]] = {}
        for source in dict.fromkeys([*self.solver, *(stage.source for stage in stages)]):
            show_progress(f"{recipe.name} build: {source}")
            listing = self.object_of(source).with_suffix(".d")
            words = self.compiling([source], self.object_of(source), tree)
            output_of([*words, "-MD", "-MF", listing], cwd=tree)
            self.reads[source] = {tree / word for word in listing.read_text().split()}
        if recipe.has_one_target:
            # If the files could not be compiled as one, their mutants would all seem unviable.
            words = self.compiling(self.solver, self.directory / "all.o", tree)
            output_of([*words, "-fsyntax-only"], cwd=tree)
        self.limits = {stage: self.time_limit(stage) for stage in stages}

    def flags(self) -> list[str]:
        return [
            COMPILER, "-std=c++20", "-O0", "-w", "-D_GLIBCXX_ASSERTIONS", "-DRUINS_KEEP_LOOPS",
            '-DRUINS_CORPUS="corpus"', "-fno-crash-diagnostics", *self.recipe.flags,
        ]

    def precompile(self) -> None:
        show_progress(f"{self.recipe.name} build: headers")
        headers = ["bits/stdc++.h", "gtest/gtest.h"]
        if self.recipe.has_one_target:
            headers += ["hwy/foreach_target.h", "hwy/highway.h"]
        common = self.directory / "common.hpp"
        common.write_text("".join(f"#include <{header}>\n" for header in headers))
        output_of(
            [*self.flags(), "-fpch-instantiate-templates", common, "-o", common.with_suffix(".pch")]
        )

    def object_of(self, source: str) -> Path:
        return self.directory / (source.replace("/", "-") + ".o")

    def compiling(self, sources: Sequence[str], target: Path, first: Path) -> Words:
        """A file under `first` hides the tree's file of the same name."""
        unit = target.with_suffix(".cc")
        unit.write_text("".join(f'#include "{source}"\n' for source in sources))
        roots = [] if first == self.tree else [first]
        paths = [
            f"-I{root / folder}"
            for root in (*roots, Path())
            for folder in ("", "solver/include", "solver/types")
        ]
        header = self.directory / "common.pch"
        return [*self.flags(), *paths, "-include-pch", header, "-c", unit, "-o", target]

    def linking(self, objects: Sequence[Path], program: Path) -> Words:
        return [
            COMPILER, *self.recipe.flags, *objects, "-o", program,
            "-Wl,--start-group", *sorted(self.tree.glob("*.a")), "-Wl,--end-group",
            "-lgtest_main", "-lgtest", "-lfmt", "-lhwy",
        ]

    def run(self, program: Path, stage: Stage, seconds: int) -> tuple[int | None, str, str]:
        """The limit is on CPU time, so that a busy machine kills no mutant."""
        # A sanitizer reserves terabytes, so it must watch the memory itself.
        memory = [f"--data={MOST_MEGABYTES << 20}"] if self.recipe != THOROUGH else []
        return capture(
            [
                "prlimit", f"--cpu={seconds}", "--core=0", *memory, program, "--gtest_fail_fast",
                "--gtest_break_on_failure", f"--gtest_filter={stage.tests}",
            ],
            cwd=self.tree,
            env={"ASAN_OPTIONS": f"hard_rss_limit_mb={MOST_MEGABYTES}:symbolize=0:detect_leaks=0"},
        )

    def time_limit(self, stage: Stage) -> int:
        show_progress(f"{self.recipe.name} build: testing it with {stage.source}")
        program = self.directory / "tests"
        output_of(self.linking([*map(self.object_of, [stage.source, *self.solver])], program))
        before = seconds_of_children()
        status, output, errors = self.run(program, stage, 600)
        if status != 0 or "[       OK ]" not in output:
            raise Failure(
                f"{stage.source} does not pass even without a mutant:\n{(output + errors)[-2000:]}"
            )
        return math.ceil(2 + 4 * (seconds_of_children() - before))

    def objects_for(self, sources: Sequence[str], mutant: Mutant, room: Path) -> list[Path] | None:
        """None if the mutant does not compile."""
        touched = [source for source in sources if self.tree / mutant.file in self.reads[source]]
        objects = [self.object_of(source) for source in sources if source not in touched]
        units = [touched] if touched and self.recipe.has_one_target else [[s] for s in touched]
        for unit in units:
            objects.append(room / self.object_of(unit[0]).name)
            status, _, errors = capture(self.compiling(unit, objects[-1], room), cwd=self.tree)
            if status != 0 and REFUSAL.search(errors):
                return None
            if status != 0:
                raise Failure(f"the compiler failed on {mutant.name()}:\n{errors[-2000:]}")
        return objects

    def verdicts(self, mutant: Mutant, stages: Sequence[Stage]) -> Iterator[tuple[Stage, str]]:
        """Those of `stages`, up to the first that the mutant does not pass."""
        with tempfile.TemporaryDirectory(dir=self.directory) as name:
            room = Path(name)
            (room / mutant.file).parent.mkdir(parents=True)
            (room / mutant.file).write_text(mutant.text())
            solver = self.objects_for(self.solver, mutant, room)
            for stage in stages:
                program = room / Path(stage.source).stem
                if not program.exists():
                    tests = solver and self.objects_for([stage.source], mutant, room)
                    if not solver or not tests:
                        yield stage, UNVIABLE
                        return
                    output_of(self.linking([*tests, *solver], program))
                if self.run(program, stage, self.limits[stage])[0] != 0:
                    yield stage, KILLED
                    return
                yield stage, PASSED
