"""Files that appear whole, and our JSON formats."""
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lib.ending import Failure

Json = dict[str, Any]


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


def parse_json(text: str | bytes, name: object, keys: Sequence[str] = ()) -> Json:
    """One of our own files, of format 1."""
    try:
        value = json.loads(text)
    except ValueError as error:
        raise Failure(f"{name} is damaged: {error}.") from error
    if not isinstance(value, dict) or value.get("format") != 1:
        raise Failure(f"{name} is not in format 1. Was it written by a newer release?")
    if missing := [key for key in keys if key not in value]:
        raise Failure(f"{name} is damaged: it lacks {', '.join(missing)}.")
    return value


def read_json(path: Path, keys: Sequence[str] = (), advice: str = "") -> Json:
    """`advice` says what to do if the file is missing or damaged."""
    try:
        return parse_json(path.read_bytes(), path, keys)
    except OSError as error:
        raise Failure(f"cannot read {path}: {error.strerror}. {advice}".strip()) from error
    except Failure as error:
        raise Failure(f"{error} {advice}".strip()) from error
