"""Files that appear whole, locks, and scratch space."""
import atexit
import fcntl
import functools
import hashlib
import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from lib.ending import Failure

Json = dict[str, Any]


def digest(content: bytes) -> str:
    """The name that libFuzzer gives to a file with this content."""
    return hashlib.sha1(content, usedforsecurity=False).hexdigest()


def files_in(directory: Path) -> list[Path]:
    """Without drafts, whose names begin with a dot."""
    return sorted(directory.glob("[!.]*"))


def tail_of(log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - 3000))
        return file.read().decode(errors="replace")


@functools.cache
def scratch() -> Path:
    """A folder that lasts until the script ends."""
    folder = Path(tempfile.mkdtemp(prefix="ruins-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def lock(path: Path, refusal: str) -> None:
    """Holds the lock until the script ends, however it ends."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o666)
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError) as error:
        raise Failure(refusal) from error


def write_whole(path: Path, content: str | bytes) -> None:
    """Replaces `path` in one step, so that it is never seen half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, value: Json) -> None:
    write_whole(path, json.dumps(value, indent=1) + "\n")
