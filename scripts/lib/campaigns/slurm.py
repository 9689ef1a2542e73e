"""Hands a campaign to Slurm: an array of shards, then a merge that runs however they end."""
import argparse
import math
import shlex
import sys
from pathlib import Path

from lib.children import ROOT, output_of
from lib.ending import Failure
from lib.files import write_whole

# For recovery before the hunt, and coverage after it.
SPARE_MINUTES = 20


def submit(directory: Path, request: argparse.Namespace) -> None:
    def command(*words: object) -> str:
        campaign = [sys.executable, "-B", ROOT / "scripts" / "campaign"]
        return shlex.join(map(str, [*campaign, *words, "--no-build"]))

    def sbatch(name: str, line: str, *options: str) -> str:
        script = directory / "slurm" / f"{name}.sh"
        script.parent.mkdir(exist_ok=True)
        write_whole(script, f"#!/bin/sh\nexec {line}\n")
        words = ["sbatch", "--parsable", f"--job-name=ruins-{name}", f"--chdir={script.parent}"]
        return output_of([*words, *options, *request.sbatch, script]).strip().split(";")[0]

    shards, seconds, jobs = request.shards, request.time, request.jobs
    run = command("run", "--time", f"{seconds:.3f}s", "--jobs", jobs, "--plant", request.plant)
    run += f' --dir {shlex.quote(str(directory))}/shards/"$SLURM_ARRAY_TASK_ID"'
    minutes = math.ceil(seconds / 60) + SPARE_MINUTES
    size = [f"--array=0-{shards - 1}", f"--cpus-per-task={jobs}", f"--time={minutes}"]
    array = sbatch("shard", run, *size, "--output=shard-%a.log")
    merge = command("merge", "--dir", directory, "--shards", shards, "--job", array)
    try:
        merger = sbatch("merge", merge, f"--dependency=afterany:{array}", "--output=merge.log")
    except Failure as error:
        advice = f"The shards run as job {array}. When they end, run:\n  {merge}"
        raise Failure(f"{error}\n{advice}") from error
    print(f"Job {array} runs {shards} shards. Job {merger} then merges them into {directory}.")
