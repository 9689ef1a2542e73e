"""Has libFuzzer choose among inputs, and shrink one."""
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lib.campaigns.settings import Settings
from lib.campaigns.store import Store, digest, files_in
from lib.children import capture
from lib.ending import Failure
from lib.files import Json

MOST_FILES = 2000
SHRINK_SECONDS = 10


@contextmanager
def plain_paths(settings: Settings, target: str, scratch: Path) -> Iterator[tuple[list[str], Json]]:
    """The fuzzer's words and options for capture(). To merge or shrink, libFuzzer starts itself
    again through a shell and quotes nothing, so it is shown only short names in one directory."""
    with tempfile.TemporaryDirectory(dir=scratch) as directory:
        program, *limits = settings.fuzzer(target)
        Path(directory, "fuzzer").symlink_to(program)
        environment = settings.environment(TMPDIR=".", RUINS_WITH=settings.loaded_by(target))
        yield ["./fuzzer", *limits], {"cwd": Path(directory), "env": environment}


def additions(
    settings: Settings, target: str, old: Iterable[Path], new: Iterable[Path], scratch: Path,
    *flags: str,
) -> list[bytes]:
    """Those of `new` that add coverage to `old`, smallest first. One that crashes is left out."""
    with plain_paths(settings, target, scratch) as (fuzzer, options):
        here = options["cwd"]
        for name, paths in (("old", old), ("new", new), ("findings", ())):
            (here / name).mkdir()
            for content in map(Path.read_bytes, paths):
                (here / name / digest(content)).write_bytes(content)
        before, offered = set(files_in(here / "old")), files_in(here / "new")
        if not offered:
            return []
        options["env"].update(RUINS_FINDINGS="findings", RUINS_PLANT="")
        words = [*fuzzer, "-set_cover_merge=1", "-merge_control_file=control", *flags, "old", "new"]
        status, _, log = capture(words, **options)
        # It exits 0 even if it could play nothing.
        if status != 0 or (here / "control").read_text().count("\nSTARTED ") < len(offered):
            raise Failure(f"libFuzzer could not minimise the {target} corpus:\n{log[-1500:]}")
        added = map(Path.read_bytes, set(files_in(here / "old")) - before)
        return sorted(added, key=lambda content: (len(content), content))


def thin(store: Store, settings: Settings, target: str) -> None:
    """From an overgrown corpus, drops the files that add nothing and then the largest."""
    files = files_in(store.corpus(target))
    useful = additions(settings, target, [], files, store.work) if len(files) > MOST_FILES else []
    kept = set(map(digest, useful[: MOST_FILES * 3 // 4]))
    for path in files:
        if kept and path.name not in kept:
            path.unlink()


def shrunk(settings: Settings, case: Json, content: bytes, scratch: Path) -> bytes:
    """A smaller input that fails in some way, or the same one."""
    with plain_paths(settings, case["worker"], scratch) as (fuzzer, options):
        for name in ("large", "small"):
            (options["cwd"] / name).write_bytes(content)
        options["env"]["RUINS_TARGET"] = case["vectors"]
        flags = ["-minimize_crash=1", "-max_total_time=2", "-exact_artifact_path=small", "large"]
        capture([*fuzzer, *flags], SHRINK_SECONDS, **options)
        return Path(options["cwd"], "small").read_bytes()
