"""The branches of solver/, reference/ and your engines that a corpus takes, from llvm-cov."""
import functools
import json
import os
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from lib.campaigns.settings import Settings
from lib.campaigns.state import Branches
from lib.campaigns.store import Store
from lib.children import capture, output_of
from lib.files import files_in
from lib.project import ENGINE_FUZZER, PROJECT
from lib.terminal import note
from lib.tools import has


def shown_name(file: str, settings: Settings) -> str | None:
    """None for a file that is not measured. A compiler cache may give another checkout's path."""
    file = os.path.normpath(file)
    for engine in settings.engines:
        if engine.build and engine.path in Path(file).parents:
            return str(Path(file).relative_to(engine.path))
        if engine.path == Path(file):
            return file
    for folder in PROJECT.engine_folders:
        _, found, rest = file.rpartition(f"/{folder}")
        if found and (PROJECT.root / folder / rest).exists():
            return folder + rest
    return None


def replay_and_export(store: Store, settings: Settings) -> Any:
    """llvm-cov's list of functions."""
    binaries = [PROJECT.fuzzer(each, settings.libraries, "coverage") for each in PROJECT.fuzzed]
    with tempfile.TemporaryDirectory(dir=store.work) as temporary:
        for target, binary in zip(PROJECT.fuzzed, binaries):
            environment = settings.environment(
                target, "coverage", LLVM_PROFILE_FILE=f"{target}-%m.raw", RUINS_FINDINGS=temporary,
                RUINS_PLANT="",
            )
            words = [str(binary)]
            if binary.name == ENGINE_FUZZER:
                # It has libFuzzer's main, which would go on to search.
                words = [*settings.fuzzer(target), "-runs=0", "-detect_leaks=0"]
            status = capture([*words, store.corpus(target)], 120, env=environment, cwd=temporary)[0]
            if status != 0 and files_in(store.corpus(target)):
                note(f"The {target} corpus did not replay to its end, so it adds no coverage.")
        libraries = [settings.library(engine, "coverage") for engine in settings.engines]
        # One that we did not compile has no branches to count.
        objects = [library for library in libraries if b"__llvm_covmap" in library.read_bytes()]
        objects += binaries if PROJECT.engine_folders else []
        if not objects or not (counts := list(Path(temporary).glob("*.raw"))):
            return []
        output_of([PROJECT.llvm("profdata"), "merge", "-o", f"{temporary}/all", *counts])
        export = [PROJECT.llvm("cov"), "export", "--skip-expansions"]
        export += [f"--instr-profile={temporary}/all", *(f"--object={each}" for each in objects)]
        not_ours = "--ignore-filename-regex=^/usr/(include|lib)/"
        return json.loads(output_of([*export, not_ours]))["data"][0]["functions"]


def branch_coverage(store: Store, settings: Settings) -> dict[str, Branches]:
    """By file. llvm-cov's own summary takes each function's best instantiation, but no single
    Highway target can take every branch, so here a branch counts if any of them takes it."""
    can_measure = settings.can_fuzz and has(PROJECT.llvm("profdata")) and has(PROJECT.llvm("cov"))
    if not can_measure or not (PROJECT.engine_folders or settings.engines):
        return store.state.branches
    if not any(store.corpus_sizes().values()):
        return {}
    taken: dict[str, dict[tuple[int, ...], bool]] = defaultdict(lambda: defaultdict(bool))
    name_of = functools.cache(lambda file: shown_name(file, settings))
    for function in replay_and_export(store, settings):
        for *place, if_true, if_false, file_id, _, _ in function["branches"]:
            if file := name_of(function["filenames"][file_id]):
                for side, count in enumerate((if_true, if_false)):
                    taken[file][(*place, side)] |= count > 0
    return {
        file: Branches(
            sum(branches.values()), len(branches),
            sorted({line for (line, *_), hit in branches.items() if not hit}),
        )
        for file, branches in sorted(taken.items())
    }
