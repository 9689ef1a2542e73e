"""Files that appear whole, and our JSON formats."""
import fcntl
import hashlib
import json
import os
from collections.abc import Sequence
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


def lock(path: Path, refusal: str) -> None:
    """Holds the lock until the script ends, however it ends."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o666)
    try:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError) as error:
        raise Failure(refusal) from error


def write_whole(path: Path, content: str | bytes) -> None:
    """Replaces `path` in one step, so that it is never seen half written."""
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


def read_json(path: Path, keys: Sequence[str] = (), advice: str = "") -> Json:
    """One of our own files, of format 1. `advice` says what to do if it is missing or damaged."""
    try:
        value = json.loads(path.read_bytes())
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}. {advice}") from error
    except ValueError as error:
        raise Failure(f"{path} is damaged: {error}. {advice}") from error
    if not isinstance(value, dict) or value.get("format") != 1:
        raise Failure(f"{path} is not in format 1. Was it written by a newer release? {advice}")
    if missing := [key for key in keys if key not in value]:
        raise Failure(f"{path} is damaged: it lacks {', '.join(missing)}. {advice}")
    return value
