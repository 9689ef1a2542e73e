"""Types for argparse."""
import argparse
import re
from collections.abc import Callable


def duration(text: str) -> float:
    """In seconds."""
    units = {"ms": 1e-3, "": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
    match = re.fullmatch(r"([0-9]{1,8}(?:\.[0-9]+)?)(ms|[smhd]?)", text)
    if not match or float(match[1]) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time above zero, such as 90s or 8h")
    return float(match[1]) * units[match[2]]


def at_least(lowest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not re.fullmatch("[0-9]{1,6}", text) or int(text) < lowest:
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a whole number from {lowest} to 999999"
            )
        return int(text)

    return whole_number
