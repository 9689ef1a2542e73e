"""Engines made from the manual's example, by small changes."""
import json

from support import ROOT, Case

MINE = ROOT / "docs/example/mine.c"
QUICK = ("--oracle", "scalar", "--seed", 1, "--no-sanitize")
MANY = """void ruins_play_many(const ruins_game* g, int count, int* turns) {
    for (int i = 0; i < count; ++i) {
        turns[i] = ruins_play(g[i].turn_limit, g[i].board, g[i].wall, g[i].wall_size, g[i].scores);
        %s
    }
}"""
HEADERS = ("#include <string.h>", "".join(
    f"#include <{name}.h>\n" for name in ("assert", "signal", "stdio", "stdlib", "string", "unistd")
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


TAKES_ILLEGAL_GAMES = (
    beside("int ruins_takes_illegal_games(void) { return 1; }"),
    ("find_relics(step.board, step.taken) > 0) {",
     "(holes = find_relics(step.board, step.taken))) { if (used + holes > wall_size) return turn;"),
    at_start("int holes;"),
)


class EngineCase(Case):
    def engine(self, *changes, name="mine.c", steps=False, **more):
        changes = (HEADERS, *changes, *(() if steps else SCORES_ONLY))
        return self.solution(MINE, *changes, name=name, **more)


class Agreeing(EngineCase):
    def agree(self, path, *flags, verdict="agrees", games=1500, sanitize=False):
        quick = QUICK[:-1] if sanitize else QUICK
        result = self.ruins_json(
            "agree", *quick, "--games", games, "--with", path, *flags,
            status=int(verdict != "agrees"),
        )
        self.assertEqual(result["verdict"], verdict, result)
        if example := result.get("counterexample"):
            replayed = self.call("bash", "-c", example["replay"] + " --json", status=1)
            self.assertEqual(json.loads(replayed.stdout)["symptom"], result["symptom"])
        return result

    def fails(self, path, verdict, token, *flags):
        result = self.agree(path, *flags, verdict=verdict)
        example = result["counterexample"]
        self.assertIn(token, example["step"]["got"])
        self.assertEqual(self.count_legal_games(example["file"]), 1)
        return result
