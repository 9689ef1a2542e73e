"""Has libFuzzer choose among inputs."""
import tempfile
from collections.abc import Iterable
from pathlib import Path

from lib.campaigns.settings import Settings
from lib.campaigns.store import Store
from lib.children import capture
from lib.ending import Failure
from lib.files import digest, files_in

MOST_FILES = 2000


def additions(
    settings: Settings, target: str, old: Iterable[Path], new: Iterable[Path], scratch: Path,
    *flags: str,
) -> list[bytes]:
    """Those of `new` that add coverage to `old`. One that crashes is left out."""
    # libFuzzer starts itself again through a shell and quotes nothing, so it sees only short names.
    with tempfile.TemporaryDirectory(dir=scratch) as directory:
        here, (program, *limits) = Path(directory), settings.fuzzer(target)
        (here / "fuzzer").symlink_to(program)
        for name, paths in (("old", old), ("new", new), ("found", ())):
            (here / name).mkdir()
            for content in map(Path.read_bytes, paths):
                (here / name / digest(content)).write_bytes(content)
        before = set(files_in(here / "old"))
        if not files_in(here / "new"):
            return []
        environment = settings.environment(
            target, TMPDIR=".", RUINS_FINDINGS="found", RUINS_PLANT=""
        )
        words = ["./fuzzer", *limits, "-set_cover_merge=1", *flags, "old", "new"]
        status, _, log = capture(words, cwd=here, env=environment)
        # It exits 0 even if it could play nothing, but then our target has counted nothing.
        if status != 0 or not (here / "found" / "counts.json").exists():
            raise Failure(f"libFuzzer could not minimise the {target} corpus:\n{log[-1500:]}")
        return sorted(path.read_bytes() for path in set(files_in(here / "old")) - before)


def minimise(store: Store, settings: Settings, target: str) -> None:
    """Drops the files that add no coverage, once the corpus has grown enough to be worth it."""
    files = files_in(store.corpus(target))
    if len(files) <= max(MOST_FILES, store.state.minimised.get(target, 0) * 4 // 3):
        return
    # What an input adds cannot be told without the code that it was kept for.
    if not {*store.state.guided_by} <= settings.guides or not settings.can_fuzz:
        return
    # The flag keeps an input that crashes, whose coverage is not known either.
    flag = "-artifact_prefix=old/"
    kept = set(map(digest, additions(settings, target, [], files, store.work, flag)))
    store.state.minimised[target] = len(kept)
    for path in files:
        if kept and path.name not in kept:
            path.unlink()
