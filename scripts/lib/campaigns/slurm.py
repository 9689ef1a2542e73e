"""Hands a campaign to Slurm: an array of shards, then a merge that runs however they end."""
import math
import shlex
import shutil
import sys
from pathlib import Path

from lib.campaigns.merging import shard_directory
from lib.children import ROOT, output_of
from lib.ending import Failure
from lib.files import write_whole

# For recovery before the hunt, and coverage after it.
SPARE_MINUTES = 20


def require_sbatch() -> None:
    if not shutil.which("sbatch"):
        raise Failure("sbatch is not installed. Submit from a machine of a Slurm cluster.")


def sbatch(directory: Path, name: str, command: str, options: list[str]) -> str:
    script = directory / "slurm" / f"{name}.sh"
    script.parent.mkdir(exist_ok=True)
    write_whole(script, f"#!/bin/sh\nexec {command}\n")
    reply = output_of(
        [
            "sbatch", "--parsable", f"--job-name=ruins-{name}", f"--chdir={script.parent}",
            *options, script,
        ]
    )
    return reply.strip().split(";")[0]


def submit(
    directory: Path,
    shards: int,
    seconds: float,
    jobs: int,
    run_flags: list[str],
    sbatch_options: list[str],
) -> None:
    campaign = [sys.executable, "-B", str(ROOT / "scripts" / "campaign")]
    run = shlex.join(
        [
            *campaign, "run", "--no-build", "--time", f"{seconds:.3f}s", "--jobs", str(jobs),
            *run_flags, "--dir", f"{shard_directory(directory, '')}/",
        ]
    )
    array = sbatch(
        directory,
        "shard",
        run + '"$SLURM_ARRAY_TASK_ID"',
        [
            f"--array=0-{shards - 1}",
            f"--cpus-per-task={jobs}",
            "--output=shard-%a.log",
            f"--time={math.ceil(seconds / 60) + SPARE_MINUTES}",
            *sbatch_options,
        ],
    )
    merge = shlex.join(
        [
            *campaign, "merge", "--no-build", "--dir", str(directory), "--shards", str(shards),
            "--job", array,
        ]
    )
    try:
        merger = sbatch(
            directory,
            "merge",
            merge,
            [f"--dependency=afterany:{array}", "--output=merge.log", *sbatch_options],
        )
    except Failure as error:
        raise Failure(
            f"{error}\nThe shards run as job {array}. When they end, run:\n  {merge}"
        ) from error
    print(f"Job {array} runs {shards} shards. Job {merger} then merges them into {directory}.")
