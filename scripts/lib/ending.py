"""How a script ends: its status, a failure, a signal."""
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from lib.terminal import note

NOTHING_WRONG, FOUND_SOMETHING, COULD_NOT_DO_THE_JOB = 0, 1, 2
# `git bisect run` skips a commit on this status.
CANNOT_TELL = 125
STOP_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP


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
    for number in STOP_SIGNALS:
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
        note(f"{name}: {error}".rstrip())
        status = error.status if isinstance(error, Failure) else COULD_NOT_DO_THE_JOB
    except Exception as error:
        # Python's own status would be 1, which here means a finding or a regression.
        note(f"{name}: {error!r}. A path or a file that it was given may be damaged.")
        status = COULD_NOT_DO_THE_JOB
    sys.exit(status)
