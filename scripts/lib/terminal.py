"""Plain text for people."""
import os
import sys
from collections.abc import Sequence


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


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    )


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """As table(). The first column holds names."""
    rule = ["---", *["---:"] * (len(rows[0]) - 1)]
    body = ([f"`{row[0]}`", *row[1:]] for row in rows[1:])
    return "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], rule, *body))
