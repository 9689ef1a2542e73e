"""The branches of solver/ and reference/ that a campaign's corpus takes, from llvm-cov."""
import json
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from lib.campaigns.store import TARGETS, Store, files_in
from lib.campaigns.workers import Settings
from lib.children import ROOT, capture, output_of, programs
from lib.files import Json
from lib.terminal import note

FOLDERS = ("solver/", "reference/")


def replay_and_export(store: Store) -> Any:
    binaries = [programs("coverage") / f"fuzz-{target}" for target in TARGETS]
    with tempfile.TemporaryDirectory(dir=store.work) as temporary:
        for target, binary in zip(TARGETS, binaries):
            environment = Settings().environment(
                LLVM_PROFILE_FILE=f"{temporary}/{target}.raw", RUINS_FINDINGS=temporary
            )
            status = capture([binary, store.corpus(target)], 120, env=environment)[0]
            if status != 0 and files_in(store.corpus(target)):
                note(f"The {target} corpus did not replay to its end, so it adds no coverage.")
        profile = f"{temporary}/all"
        output_of(["llvm-profdata-19", "merge", "-o", profile, *Path(temporary).glob("*.raw")])
        export = ["llvm-cov-19", "export", "--skip-expansions", f"--instr-profile={profile}"]
        objects = [f"--object={binary}" for binary in binaries]
        not_ours = "--ignore-filename-regex=^/usr/(include|lib)/"
        return json.loads(output_of([*export, not_ours, *objects]))["data"][0]


def branch_coverage(store: Store) -> Json:
    """By file. llvm-cov's own summary takes each function's best instantiation, but no single
    Highway target can take every branch, so here a branch counts if any of them takes it."""
    taken: dict[str, dict[tuple[int, ...], bool]] = defaultdict(lambda: defaultdict(bool))
    for function in replay_and_export(store)["functions"]:
        for *place, if_true, if_false, file_id, _, _ in function["branches"]:
            file = function["filenames"][file_id].removeprefix(f"{ROOT}/")
            if file.startswith(FOLDERS):
                for side, count in enumerate((if_true, if_false)):
                    taken[file][(*place, side)] |= count > 0
    return {
        file: {
            "covered": sum(branches.values()),
            "count": len(branches),
            "missed_lines": sorted({line for (line, *_), hit in branches.items() if not hit}),
        }
        for file, branches in sorted(taken.items())
    }
