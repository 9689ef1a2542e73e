"""Child processes, which never outlive the script."""
import math
import os
import shutil
import signal
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lib.ending import Failure

ROOT = Path(__file__).resolve().parents[2]
Words = Sequence[str | Path]


def start(
    words: Words, last_signal: int = signal.SIGKILL, **options: Any
) -> "subprocess.Popen[bytes]":
    """Starts a child that gets `last_signal` when we die, however we die."""
    # setpriv would report a missing program only by a status, which the caller might misread.
    program = Path(options.get("cwd", ""), words[0]) if "/" in str(words[0]) else words[0]
    if not shutil.which(program):
        raise Failure(f"cannot start {words[0]}: there is no such program")
    setpriv = ["setpriv", "--pdeathsig", signal.Signals(last_signal).name, "--"]
    try:
        return subprocess.Popen([*setpriv, *words], stdin=subprocess.DEVNULL, **options)
    except OSError as error:
        raise Failure(f"cannot start {words[0]}: {error}") from error


def communicate(child: "subprocess.Popen[bytes]", seconds: float) -> tuple[bytes, bytes]:
    """Waits a second at a time, so that a machine that slept does not make a child look hung."""
    while seconds > 0:
        try:
            return child.communicate(timeout=min(seconds, 1))
        except subprocess.TimeoutExpired:
            seconds -= 1
    raise TimeoutError


def capture(
    words: Words, timeout: float | None = None, **options: Any
) -> tuple[int | None, str, str]:
    """The status, or None after a timeout, then standard output and standard error."""
    with start(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0, **options
    ) as child:
        try:
            output, errors = communicate(child, math.inf if timeout is None else timeout)
        except TimeoutError:
            return None, "", ""
        finally:
            if child.poll() is None:
                os.killpg(child.pid, options.get("last_signal", signal.SIGKILL))
    return child.returncode, output.decode(errors="replace"), errors.decode(errors="replace")


def output_of(words: Words, **options: Any) -> str:
    status, output, errors = capture(words, **options)
    if status != 0:
        raise Failure(f"{Path(words[0]).name} failed:\n{(output + errors)[-2000:].strip()}")
    return output


def call(words: Words, **options: Any) -> int:
    # SIGTERM lets a build stop its compilers.
    with start(words, signal.SIGTERM, **options) as child:
        try:
            return child.wait()
        finally:
            child.terminate()


def call_script(name: str, *arguments: str) -> None:
    if call([ROOT / "scripts" / name, *arguments]) != 0:
        raise Failure(f"scripts/{name} {' '.join(arguments)} failed.")


def outside_environment() -> dict[str, str]:
    """For work on other commits. Git's variables, which a hook sets, would turn commands on the
    user's own checkout. And today's compiler may warn of what an earlier one let pass."""
    unwanted = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "RUINS_WARNINGS_AS_ERRORS")
    return {name: value for name, value in os.environ.items() if name not in unwanted}
