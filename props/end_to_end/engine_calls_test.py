"""Failures that need a certain call, or the games before them: they replay, and can be kept."""
from engine_support import MANY, Agreeing, at_start, beside


class Calls(Agreeing):
    def test_a_failure_that_needs_its_very_call_replays_and_is_kept_whole(self):
        # 90 games come in calls of 16, 16, 32 and 26.
        kept, mine = self.home / "kept", self.engine(beside(MANY % "turns[i] *= count != 26;"))
        flags = ("agree", "--seed", 1, "--profile", "full", "--no-sanitize", "--with", mine)
        for more in (("--known", "mine:outcome"), ("--keep", kept)):
            result = self.ruins_json(*flags, "--jobs", 1, "--games", 90, *more, status=1)
            self.call("bash", "-c", result["counterexample"]["replay"], status=1)
        self.ruins(*flags, "--games", 10)
        self.ruins(*flags, "--games", 10, "--keep", kept, status=1)

    def test_a_failure_that_needs_a_small_call_before_a_large_one_replays(self):
        grows = "static int first; if (!first) first = count; if (i >= first) turns[i] = 0;"
        words = ("--seed", 1, "--profile", "full", "--with", self.engine(beside(MANY % grows)))
        result = self.ruins_json("agree", *words, "--jobs", 1, status=1)
        self.assertTrue(result["repeats"])
        self.call("bash", "-c", result["counterexample"]["replay"], status=1)

    def test_kept_games_that_need_each_other_meet_an_engine_that_has_played_no_others(self):
        (kept := self.home / "kept").mkdir()
        (kept / "a.in").write_text(self.ruins("gen", "--profile", "full").stdout)
        (kept / "b.in").write_text(self.ruins("gen", "--profile", "tiny", "--count", 2).stdout)
        slip = "static int calls, tiny; tiny += turn_limit == 1; if (++calls == tiny && tiny == 2)"
        mine = self.engine(at_start(f"{slip} return 0;"))
        self.agree(mine, "--profile", "full", "--keep", kept, games=1, verdict="disagrees")

    def test_a_crash_in_a_call_is_not_laid_on_a_kept_game(self):
        (kept := self.home / "kept").mkdir()
        (kept / "tiny.in").write_text(self.ruins("gen", "--profile", "tiny").stdout)
        mine = self.engine(beside(MANY % "if (turns[i] > 1) abort();"))
        self.agree(mine, "--keep", kept, verdict="crash")
        self.assertEqual(len(list(kept.iterdir())), 2)
