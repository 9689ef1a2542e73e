"""Keeping corpora small, and committing them."""
import tempfile
from pathlib import Path

from lib.campaigns import findings
from lib.campaigns.store import EXACT_GAME, TARGETS, Store, digest, files_in
from lib.campaigns.workers import Settings
from lib.children import capture, output_of, programs
from lib.ending import Failure
from lib.files import write_whole
from lib.terminal import note

MOST_FILES = 2000
MOST_COMMITTED_BYTES = 900_000


def minimal(target: str, directories: list[Path], scratch: Path, *flags: str) -> list[bytes]:
    """Inputs with all the coverage of `directories`, smallest first."""
    with tempfile.TemporaryDirectory(dir=scratch) as temporary:
        kept = Path(temporary, "kept")
        kept.mkdir()
        merge = [*Settings().fuzzer(target), "-set_cover_merge=1", *flags]
        environment = Settings().environment(TMPDIR=temporary, RUINS_FINDINGS=temporary)
        output_of([*merge, kept, *filter(Path.is_dir, directories)], cwd=temporary, env=environment)
        return sorted(map(Path.read_bytes, files_in(kept)), key=lambda data: (len(data), data))


def thin(store: Store, target: str) -> None:
    """From an overgrown corpus, drops the files that add nothing and then the largest."""
    files = files_in(store.corpus(target))
    useful = minimal(target, [store.corpus(target)], store.work) if len(files) > MOST_FILES else []
    kept = set(map(digest, useful[: MOST_FILES * 3 // 4]))
    for path in files:
        if kept and path.name not in kept:
            path.unlink()


def promote_findings(store: Store, directory: Path) -> None:
    for finding in findings.load_all(store):
        case = finding.record["cases"][0]
        if case["whole_run"]:
            note(f"{finding.record['id']} has only a seed, and no input to keep.")
            continue
        content = finding.content(case)
        path = directory / f"{finding.directory.name}-{digest(content)[:6]}.in"
        directory.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)
        # The fuzz targets replay any input, but only a single game gets an answer beside it.
        status, answer, _ = capture(
            [programs("release") / "ruins", "solve", "--engine", "reference", path], 60
        )
        if status in (0, 1) and EXACT_GAME.fullmatch(content):
            write_whole(path.with_suffix(".ans"), answer)
        print(f"{path}: {finding.record['summary']}")


def promote(store: Store, committed: Path) -> None:
    # Telling apart how often each edge is taken would keep eight times the files.
    sources = {target: [committed / "fuzz" / target, store.corpus(target)] for target in TARGETS}
    chosen = {name: minimal(name, sources[name], store.work, "-use_counters=0") for name in TARGETS}
    promote_findings(store, committed / "regressions")
    room = MOST_COMMITTED_BYTES - sum(
        path.stat().st_size
        for path in committed.rglob("*")
        if path.is_file() and committed / "fuzz" not in path.parents
    )
    if room < 0:
        raise Failure(f"{committed} is over its size without any fuzz input.")
    # The lightest target goes first, and leaves what it does not need to the others.
    for done, target in enumerate(sorted(TARGETS, key=lambda name: sum(map(len, chosen[name])))):
        directory, share = committed / "fuzz" / target, room // (len(TARGETS) - done)
        directory.mkdir(parents=True, exist_ok=True)
        kept = set()
        for content in chosen[target]:
            if len(content) <= share:
                share, room = share - len(content), room - len(content)
                kept.add(digest(content))
                write_whole(directory / digest(content), content)
        for path in files_in(directory):
            if path.name not in kept and path.name == digest(path.read_bytes()):
                path.unlink()
        print(f"{directory}: {len(kept)} of {len(chosen[target])} inputs that add coverage")
