"""What `git bisect run` calls: builds the commit in the current directory, and replays on it."""
import argparse
import sys
from pathlib import Path

from lib import revisions
from lib.campaigns import findings, replays
from lib.campaigns.settings import Settings
from lib.ending import CANNOT_TELL
from lib.files import scratch
from lib.project import PROJECT
from lib.terminal import note

PASSES, FAILS = 0, 1


def verdict_on(finding: findings.Finding, builds: Path) -> int:
    project = PROJECT.at(Path.cwd())
    project.build("release", "ruins")
    # Inputs that pass since an earlier fix would lead to the earlier bug's commit.
    cases = [case for case in finding.cases if not case.has_passed] or finding.cases
    fuzzers = {case.conditions.program for case in cases if case.conditions.is_in_a_fuzzer}
    if fuzzers:
        project.build("fuzz", *sorted(fuzzers))
    engines = tuple(engine.in_worktree(Path.cwd()) for engine in cases[0].conditions.engines)
    settings = Settings(engines=engines, libraries=builds, project=project)
    for engine in engines:
        engine.compile("speed", builds)
    cases = [case.with_engines(engines) for case in cases]
    verdicts = [replays.judge(settings, case) for case in cases]
    if any(verdict.failure for verdict in verdicts):
        return FAILS
    return CANNOT_TELL if all(verdict.obstacle for verdict in verdicts) else PASSES


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("verdicts", type=Path)
    parser.add_argument("findings", type=Path, nargs="+")
    parser.add_argument("--finding")
    parser.add_argument("--fix-after", help="git then looks for the first commit that passes")
    given, commit = parser.parse_args(), revisions.git("rev-parse", "HEAD", at=Path.cwd())
    # A branch that began before the bug passes, and has fixed nothing.
    if given.fix_after and not revisions.is_before(given.fix_after, commit):
        return 0
    if not (known := given.verdicts / f"{commit}-{given.finding}").exists():
        note(f"Building {commit[:10]}.")
        revisions.update_submodules(Path.cwd())
        # One bug may make several findings, and a replay costs less than a build.
        for directory in given.findings:
            verdict = verdict_on(findings.load(directory / "finding.json"), scratch())
            known.with_name(f"{commit}-{directory.name}").write_text(str(verdict))
    verdict = int(known.read_text())
    return {PASSES: 1, FAILS: 0}.get(verdict, verdict) if given.fix_after else verdict


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Exception as error:
        # Git would take any other status for a verdict.
        note(f"This commit cannot be tested: {error}")
        sys.exit(CANNOT_TELL)
