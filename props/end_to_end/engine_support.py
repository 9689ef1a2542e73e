"""Engines made from the manual's example, by small changes."""
from support import ROOT, Case

MINE = ROOT / "docs/example/mine.c"
HEADERS = ("#include <string.h>", "".join(
    f"#include <{name}.h>\n" for name in ("assert", "stdio", "stdlib", "string", "unistd")
))
SCORES_ONLY = (
    ("int ruins_play_steps(", "static int play("), ("return ruins_play_steps(", "return play("),
)
ROW_FIRST = (
    "for (int column = 1; column <= 3; ++column)\n            for (int row = 1; row <= 3; ++row)",
    "for (int row = 1; row <= 3; ++row)\n for (int column = 1; column <= 3; ++column)",
)


def at_start(code):
    return ("int used = 0;", f"int used = 0; {code}")


def after_turn(code):
    return ("scores[turn] = used - used_before;", f"scores[turn] = used - used_before; {code}")


def beside(code):
    return ("int ruins_play(", f"{code}\nint ruins_play(")


class EngineCase(Case):
    def engine(self, *changes, name="mine.c", steps=False, **more):
        changes = (HEADERS, *changes, *(() if steps else SCORES_ONLY))
        return self.solution(MINE, *changes, name=name, **more)
