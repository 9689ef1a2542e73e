"""The branches of solver/, reference/ and your engines that a corpus takes, from llvm-cov."""
import functools
import json
import os
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from lib.campaigns.settings import TARGETS, Settings
from lib.campaigns.state import Branches
from lib.campaigns.store import Store
from lib.children import ROOT, capture, output_of
from lib.files import files_in
from lib.terminal import note

FOLDERS = ("solver/", "reference/")


def shown_name(file: str, settings: Settings) -> str | None:
    """None for a file that is not measured. A compiler cache may give another checkout's path."""
    file = os.path.normpath(file)
    if Path(file) in settings.engines:
        return file
    ours = re.fullmatch(f".*/((?:{'|'.join(FOLDERS)}).*)", file)
    return ours[1] if ours and (ROOT / ours[1]).exists() else None


def replay_and_export(store: Store, settings: Settings) -> Any:
    binaries = [settings.program("coverage", f"fuzz-{target}") for target in TARGETS]
    with tempfile.TemporaryDirectory(dir=store.work) as temporary:
        for target, binary in zip(TARGETS, binaries):
            environment = settings.environment(
                target, "coverage", LLVM_PROFILE_FILE=f"{target}-%m.raw", RUINS_FINDINGS=temporary,
                RUINS_PLANT="",
            )
            status = capture([binary, store.corpus(target)], 120, env=environment, cwd=temporary)[0]
            if status != 0 and files_in(store.corpus(target)):
                note(f"The {target} corpus did not replay to its end, so it adds no coverage.")
        profile = f"{temporary}/all"
        output_of(["llvm-profdata-19", "merge", "-o", profile, *Path(temporary).glob("*.raw")])
        export = ["llvm-cov-19", "export", "--skip-expansions", f"--instr-profile={profile}"]
        # A library that came ready-made is only linked to, and has no branches to count.
        libraries = [settings.library(file, "coverage") for file in settings.engines]
        binaries += [library for library in libraries if not library.is_symlink()]
        objects = [f"--object={binary}" for binary in binaries]
        not_ours = "--ignore-filename-regex=^/usr/(include|lib)/"
        return json.loads(output_of([*export, not_ours, *objects]))["data"][0]


def branch_coverage(store: Store, settings: Settings) -> dict[str, Branches]:
    """By file. llvm-cov's own summary takes each function's best instantiation, but no single
    Highway target can take every branch, so here a branch counts if any of them takes it."""
    if not any(store.corpus_sizes().values()):
        return {}
    taken: dict[str, dict[tuple[int, ...], bool]] = defaultdict(lambda: defaultdict(bool))
    name_of = functools.cache(lambda file: shown_name(file, settings))
    for function in replay_and_export(store, settings)["functions"]:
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
