"""Hands a campaign to Slurm: an array of shards, then a merge that runs however they end."""
import argparse
import math
import re
import shlex
import shutil
from pathlib import Path

from lib.campaigns.settings import Settings
from lib.children import capture, output_of
from lib.ending import Failure
from lib.files import write_whole
from lib.project import PROJECT

# For recovery before the search, and coverage after it.
SPARE_MINUTES = 20
MERGE_MINUTES = 60
# For the supervisor, and for a replay beside the workers.
SPARE_MEGABYTES = 1024
# Without these a cluster may refuse a job. All other options are about the shards.
PLACEMENT = re.compile(r"--(partition|account|qos|reservation|clusters|wckey)\b|-[pAqM]")


def placement(options: list[str]) -> list[str]:
    """An option's value may be the next word."""
    kept, is_kept = [], False
    for word in options:
        if word.startswith("-"):
            is_kept = bool(PLACEMENT.match(word))
        kept += [word] if is_kept else []
    return kept


def memory(megabytes: int, options: list[str]) -> list[str]:
    """sbatch refuses two kinds of --mem, and any on a cluster whose nodes declare no memory."""
    sinfo = ["sinfo", "--noheader", "--exact", "--format=%m"]
    declared = capture(sinfo)[1].split() if shutil.which("sinfo") else []
    is_given = any(re.match(r"--mem(-per-\w+)?(=|$)", word) for word in options)
    return [] if is_given or set(declared) == {"1"} else [f"--mem={megabytes}M"]


def submit(directory: Path, settings: Settings, request: argparse.Namespace) -> None:
    root = settings.built_engine.path if settings.built_engine else PROJECT.root

    def command(*words: object) -> str:
        tested = ["--plant", settings.plant, *(engine.flags[-1] for engine in settings.engines)]
        # The directory says which repository is meant.
        campaign = ["env", f"--chdir={root}", *PROJECT.words("campaign")]
        return shlex.join(map(str, [*campaign, *words, *tested, "--no-build"]))

    def sbatch(name: str, line: str, workers: int, ours: list[str], theirs: list[str]) -> str:
        script = directory / "slurm" / f"{name}.sh"
        write_whole(script, f"#!/bin/sh\nexec {line}\n")
        words = ["sbatch", "--parsable", f"--job-name=ruins-{name}", f"--chdir={script.parent}"]
        words += memory(workers * settings.memory + SPARE_MEGABYTES, theirs)
        return output_of([*words, *ours, *theirs, script]).strip().split(";")[0]

    PROJECT.check_tools()
    settings.compile_engines()
    shards, seconds, jobs = request.shards, request.time, request.jobs
    run = command(
        "run", "--time", f"{seconds:.3f}s", "--jobs", jobs, "--no-bisect", "--shard-of", directory,
        "--timeout", f"{settings.timeout:.3f}s", "--memory", settings.memory,
        "--corpus", request.corpus.absolute(),
    )
    run += f' --dir {shlex.quote(str(directory))}/shards/"$SLURM_ARRAY_TASK_ID"'
    minutes = math.ceil(seconds / 60) + SPARE_MINUTES
    size = [f"--array=0-{shards - 1}", f"--cpus-per-task={jobs}", f"--time={minutes}"]
    array = sbatch("shard", run, jobs, [*size, "--output=shard-%a.log"], request.sbatch)
    merge = command("merge", "--dir", directory, "--shards", shards, "--job", array)
    after = [f"--dependency=afterany:{array}", f"--time={MERGE_MINUTES}", "--output=merge.log"]
    try:
        merger = sbatch("merge", merge, 1, after, placement(request.sbatch) + request.sbatch_merge)
    except Failure as error:
        advice = f"The shards run as job {array}. When they end, run:\n  {merge}"
        raise Failure(f"{error}\n{advice}") from error
    print(f"Job {array} runs {shards} shards. Job {merger} then merges them into {directory}.")
