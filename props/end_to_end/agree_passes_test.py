"""Which games reach which engine in each pass of `agree`, and what it then says of them."""
import json
import signal
import subprocess

from engine_support import (
    MANY, QUICK, TAKES_ILLEGAL_GAMES, EngineCase, after_turn, at_start, beside,
)
from support import RUINS, numbers_in

OVERRUNS_IF_K_IS_10 = "volatile char* p = malloc(10); p[turn_limit] = 0; free((void*)p);"


class Passes(EngineCase):
    def test_one_engines_failure_hides_no_others(self):
        def symptoms(*flags):
            common = ("--seed", 1, "--games", 3000, "--keep-going", *flags)
            result = self.ruins_json("agree", *common, status=1)
            return sorted(finding["symptom"] for finding in result["findings"])

        always = self.engine(after_turn("++scores[turn];"), name="always.c")
        late = self.engine(beside(MANY % "if (i >= 512) turns[i] = 0;"), name="late.c")
        flags = ("--bulk", "--no-sanitize", "--known", "always:outcome", "--known", "late:outcome")
        self.assertEqual(
            symptoms(*flags, "--with", always, "--with", late), ["always:outcome", "late:outcome"]
        )
        dies = self.engine(at_start("abort();"), name="dies.c")
        heap = self.engine(at_start(OVERRUNS_IF_K_IS_10), name="heap.c")
        flags = ("--known", "dies:crash", "--known", "heap:crash", "--with", dies, "--with", heap)
        self.assertEqual(symptoms(*flags), ["dies:crash", "heap:crash"])

    def test_illegal_games_in_a_file_do_not_use_up_the_sanitized_pass(self):
        illegal = "1 10\n" + "1 1 1 1 1\n" * 5 + "1 " * 10 + "\n"
        games = illegal * 5200 + self.ruins("gen", "--profile", "full").stdout
        heap = self.engine(at_start(OVERRUNS_IF_K_IS_10))
        words = ("agree", "--oracle", "scalar", "--with", heap, "-")
        self.assertIn(5200, numbers_in(self.ruins(*words, input=games, status=1).stdout))

    def test_an_engine_is_credited_only_with_the_games_that_it_was_given(self):
        def counts(*flags):
            words = ("--seed", 1, "--no-sanitize", "--playable", "--with", mine, *flags)
            lines = self.ruins("agree", *words).stdout.splitlines()
            return numbers_in(next(line for line in lines if line.startswith("mine ")))

        mine = self.engine()
        games, stored, sampled = counts("--games", 1000)
        self.assertEqual(counts("--games", 3000)[1:], [stored, games])
        self.assertEqual(sampled, games)
        other = self.engine(*TAKES_ILLEGAL_GAMES, name="other.c")
        self.assertLessEqual(counts("--games", 10, "--with", other)[1], stored)

    def test_a_signal_ends_a_wait_for_games_and_what_was_found_is_told(self):
        mark = self.home / "mark"
        mine = self.engine(after_turn(f'++scores[turn]; symlink("x", "{mark}");'))
        words = ("agree", *QUICK, "--jobs", 1, "--json", "--keep-going", "--with", mine, "-")
        games = self.ruins("gen", "--count", 1500).stdout
        process = self.start(RUINS, *words, stdin=subprocess.PIPE)
        process.stdin.write(games)
        process.stdin.flush()
        self.wait_until(mark.is_symlink)
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(self.PATIENCE), 128 + signal.SIGTERM)
        self.assertTrue(json.loads(process.communicate()[0])["interrupted"])
