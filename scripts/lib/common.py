"""What the Python scripts share: statuses, safe files, child processes and plain text."""
import argparse
import ctypes
import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

ROOT = Path(__file__).resolve().parents[2]

NOTHING_WRONG, FOUND_SOMETHING, COULD_NOT_DO_THE_JOB = 0, 1, 2

Json = dict[str, Any]
Words = Sequence[str | Path]


class Failure(Exception):
    """Ends the script with a message and a status."""

    def __init__(self, message: str, status: int = COULD_NOT_DO_THE_JOB) -> None:
        super().__init__(message)
        self.status = status


class Interrupted(BaseException):
    def __init__(self, number: int) -> None:
        super().__init__(signal.Signals(number).name)
        self.status = 128 + number


def on_stop_signals(handler: Callable[[int], None]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup, a hang-up is meant to be ignored.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda caught, _: handler(caught))


def interrupt(number: int) -> NoReturn:
    raise Interrupted(number)


def run_script(name: str, main: Callable[[], int]) -> NoReturn:
    on_stop_signals(interrupt)
    try:
        status = main()
        sys.stdout.flush()
    except Interrupted as interruption:
        status = interruption.status
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)
    except (Failure, OSError) as error:
        note(f"{name}: {error}")
        status = error.status if isinstance(error, Failure) else COULD_NOT_DO_THE_JOB
    except Exception as error:
        # Python's own status would be 1, which here means a finding or a regression.
        note(f"{name}: {error!r}. A path or a file that it was given may be damaged.")
        status = COULD_NOT_DO_THE_JOB
    sys.exit(status)


def printable(text: str) -> str:
    """`text` with everything that a terminal could act on spelt out. Newlines stay."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def note(text: str) -> None:
    show_progress("")
    print(printable(text), file=sys.stderr)


def show_progress(line: str) -> None:
    if sys.stderr.isatty():
        width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        print("\r\033[K" + printable(line)[: width - 1], end="", file=sys.stderr, flush=True)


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


def start(
    words: Words, last_signal: int = signal.SIGKILL, **options: Any
) -> "subprocess.Popen[bytes]":
    """Starts a child that gets `last_signal` when we die, however we die."""
    set_parent_death_signal = 1
    prctl, parent = ctypes.CDLL(None).prctl, os.getpid()

    def bind_to_parent() -> None:
        prctl(set_parent_death_signal, last_signal)
        if os.getppid() != parent:
            os._exit(1)

    try:
        return subprocess.Popen(
            words, stdin=subprocess.DEVNULL, preexec_fn=bind_to_parent, **options
        )
    except OSError as error:
        raise Failure(f"cannot start {words[0]}: {error.strerror}") from error


def capture(
    words: Words, timeout: float | None = None, **options: Any
) -> tuple[int | None, str, str]:
    """The status, or None after a timeout, then standard output and standard error."""
    with start(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0, **options
    ) as child:
        try:
            output, errors = child.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            return None, "", ""
        finally:
            if child.poll() is None:
                os.killpg(child.pid, options.get("last_signal", signal.SIGKILL))
    return child.returncode, output.decode(errors="replace"), errors.decode(errors="replace")


def output_of(words: Words, status_on_failure: int = COULD_NOT_DO_THE_JOB, **options: Any) -> str:
    status, output, errors = capture(words, **options)
    if status != 0:
        raise Failure(
            f"{Path(words[0]).name} failed:\n{(output + errors)[-2000:].strip()}", status_on_failure
        )
    return output


def call_script(name: str, *arguments: str, status_on_failure: int = COULD_NOT_DO_THE_JOB) -> None:
    # SIGTERM lets a build stop its compilers.
    with start([ROOT / "scripts" / name, *arguments], signal.SIGTERM) as child:
        try:
            if child.wait() != 0:
                raise Failure(f"scripts/{name} {' '.join(arguments)} failed.", status_on_failure)
        finally:
            child.terminate()


def programs(preset: str) -> Path:
    return ROOT / ".build" / preset / "bin"


def git(*arguments: str) -> str:
    return output_of(["git", "-C", ROOT, *arguments])


def duration(text: str) -> float:
    """An argparse type, in seconds."""
    units = {"ms": 1e-3, "": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
    match = re.fullmatch(r"([0-9]{1,8}(?:\.[0-9]+)?)(ms|[smhd]?)", text)
    if not match or float(match[1]) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time above zero, such as 90s or 8h")
    return float(match[1]) * units[match[2]]


def at_least(lowest: int) -> Callable[[str], int]:
    """An argparse type."""

    def whole_number(text: str) -> int:
        if not re.fullmatch("[0-9]{1,6}", text) or int(text) < lowest:
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a whole number from {lowest} to 999999"
            )
        return int(text)

    return whole_number


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    )
