"""Adds what a campaign has found to the committed corpus. It removes nothing, so coverage cannot
fall: not even what only another CPU reaches, which no measurement here would miss."""
import re
from pathlib import Path

from lib.campaigns import corpus
from lib.campaigns.settings import Settings
from lib.campaigns.store import Store
from lib.children import capture
from lib.files import digest, files_in, write_whole
from lib.project import PROJECT
from lib.terminal import note, printable

MOST_COMMITTED_BYTES = 900_000
EXACT_GAME = re.compile(rb"[0-9]+ [0-9]+\n(?:[1-7 ]{9}\n){5}[1-7 ]*\n")
# For each new file: its content, and why it is kept.
Plan = dict[Path, tuple[bytes, str]]


def can_be_committed(content: bytes) -> bool:
    games = b"(%s)+" % EXACT_GAME.pattern
    return not PROJECT.commits_only_games or bool(re.fullmatch(games, content))


def regressions(store: Store, directory: Path) -> Plan:
    plan: Plan = {}
    for finding in store.findings():
        case, content = finding.cases[0], finding.cases[0].content
        if case.has_only_a_seed or not can_be_committed(content):
            note(f"{finding.id} has only a seed or a fuzzer's bytes, and no games to keep.")
            continue
        path = directory / f"{finding.id}-{digest(content)[:6]}.in"
        plan[path] = content, f"{finding.summary}, {finding.life.status}"
        # The fuzz targets replay any input, but only a single game gets an answer beside it.
        solve = Settings().ruins("solve", "--engine", "reference", finding.file)
        status, answer, _ = capture(solve, 60)
        if status in (0, 1) and EXACT_GAME.fullmatch(content):
            plan[path.with_suffix(".ans")] = answer.encode(), "its answer"
    return {path: entry for path, entry in plan.items() if not path.exists()}


def covering_more(store: Store, settings: Settings, committed: Path) -> list[tuple[Path, bytes]]:
    if not PROJECT.engine_folders and not settings.engines:
        note("This keeps the findings. With --build or --with, it also keeps games for coverage.")
        return []
    if settings.engines:
        settings.compile_engines()
    if not settings.can_fuzz:
        note("There is no fuzzer, so no games are kept for coverage.")
        return []
    # Telling apart how often each edge is taken would keep eight times the files.
    return [
        (committed / "fuzz" / target / digest(content), content)
        for target in PROJECT.fuzzed
        for content in corpus.additions(
            settings, target, files_in(committed / "fuzz" / target),
            files_in(store.corpus(target)), store.work, "-use_counters=0",
        )
        if can_be_committed(content)
    ]


def promote(store: Store, settings: Settings, committed: Path) -> None:
    plan = regressions(store, committed / "regressions")
    room = MOST_COMMITTED_BYTES - sum(len(content) for content, _ in plan.values())
    room -= sum(path.stat().st_size for path in committed.rglob("*") if path.is_file())
    useful = covering_more(store, settings, committed)
    left_out = 0
    for path, content in sorted(useful, key=lambda entry: len(entry[1])):
        if len(content) <= room:
            plan[path], room = (content, "adds coverage"), room - len(content)
        else:
            left_out += 1
    for path, (content, why) in plan.items():
        write_whole(path, content)
        print(printable(f"added {path}: {why}"))
    print(printable(f"{len(plan)} files added to {committed}, and none removed."))
    if left_out:
        note(
            f"{left_out} inputs that add coverage did not fit in {MOST_COMMITTED_BYTES:,} bytes. "
            f"To minimise a folder of {committed / 'fuzz'} afresh, remove it and promote again."
        )
