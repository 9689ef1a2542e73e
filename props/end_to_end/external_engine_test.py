"""`--with FILE`: somebody else's engine in agree, solve and the laws."""
import json
import os
import re
import signal
from pathlib import Path
from xml.etree import ElementTree

from engine_support import (
    MANY, MINE, QUICK, ROW_FIRST, TAKES_ILLEGAL_GAMES, Agreeing, EngineCase, after_turn, at_start,
    beside,
)
from support import EXAMPLE, ROOT, RUINS, last_line, numbers_in, processes_mentioning

SIGNATURE = "int ruins_play(int turn_limit,"
ILLEGAL = EXAMPLE.read_text().replace("2", "11", 1)


class RightEngines(Agreeing):
    def test_the_example_agrees_on_every_step_and_is_timed(self):
        text = self.ruins("agree", "--games", 100, "--with", MINE).stdout
        self.assertRegex(text, r"\n  mine +[1-9][\d,]+ ")
        self.assertRegex(last_line(text), r"\bmine\b.*\bbatch\b.*\bruins_play_steps\b")
        stored = self.agree(MINE, games=1)["stored_games"]
        self.assertGreater(stored, 100)
        self.assertLessEqual({100, stored}, {*numbers_in(last_line(text))})

    def test_with_no_flag_it_plays_5000_games_or_more_and_the_reference_a_sample(self):
        result = self.ruins_json("agree", "--no-sanitize", "--with", self.engine())
        self.assertGreaterEqual(result["games_answered"]["mine"], 5000)
        self.assertEqual(result["games_against_reference"], 1000)
        self.assertIn(result["near_repeats"], range(1, result["games"] // 2))
        text = self.ruins("agree", "--with", self.engine(ROW_FIRST), status=1).stdout
        self.assertRegex(text, r"\bmine\b.*\breference\b")

    def test_contest_habits_do_no_harm(self):
        habits = self.engine(
            ("enum {", "int time, y1[9]; int main(void) { return 1; }\nenum {"),
            at_start('time = 1; printf("\\033[2J%d\\n", used); fputs("x", stderr);'
                     "*(volatile char*)malloc(9999) = 1;"),
            name="my habits.c", encode=lambda text: text.encode("utf-16"),
        )
        result = self.agree(habits, games=300, sanitize=True)
        self.assertEqual(result["games_answered"], {"my habits": 300})

    def test_cpp_needs_no_header_and_a_library_no_compiler(self):
        source = self.home / "plus.cpp"
        source.write_text(
            "#include <bit>\n#include <cstdint>\n"
            "int ruins_play(int, const std::uint8_t*, const std::uint8_t*, int, int* scores) {\n"
            "    return *scores = std::popcount(7u), 1;\n}\n"
        )
        self.ruins("compile", source, "plus.so")
        self.environment["PATH"] = ""
        self.assertEqual(self.ruins("solve", "--with", "plus.so", EXAMPLE).stdout, "3\n")

    def test_illegal_games_go_only_to_an_engine_that_asks(self):
        strict = self.engine(at_start("assert(turn_limit <= 10 && wall_size >= 10);"))
        for flag in ("--playable", "--bulk"):
            flags = ("--seed", 1, "--games", 1500, "--no-sanitize", "--with", strict, flag)
            answered = self.ruins_json("agree", *flags)["games_answered"]
            self.assertIn(answered["mine"], range(1, 1500))
        refusal = self.ruins("agree", "--with", strict, "-", input=ILLEGAL, status=2)
        self.assertEqual(refusal.stdout, "")
        self.assertIn("ruins validate", refusal.stderr)

        whole = self.engine(*TAKES_ILLEGAL_GAMES, steps=True)
        self.assertEqual(self.agree(whole, "--playable")["games_answered"], {"mine": 1500})
        no_wall = "1 0\n" + "".join(EXAMPLE.read_text().splitlines(True)[1:6]) + "\n"
        solved = self.ruins("solve", "--with", whole, input=no_wall, status=1)
        self.assertEqual(solved.stderr, self.ruins("solve", input=no_wall, status=1).stderr)

    def test_ctrl_z_is_no_timeout(self):
        once = f'if (symlink("x", "{self.home}/mark") == 0) kill(atoi(getenv("US")), SIGSTOP);'
        stops_us = self.engine(at_start(once), ("enum {", "#include <signal.h>\nenum {"))
        flags = "--profile", "tiny", "--games", 3000, "--jobs", 1, "--timeout", "100ms", "--json"
        words = RUINS, "agree", *QUICK, *flags, "--with", stops_us
        process = self.start("sh", "-c", 'US=$$ exec "$@"', "sh", *words)
        os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        # It stays stopped until an engine that never answers has used up twice its limit.
        sleeper = self.engine(at_start("pause();"), name="sleeper.c")
        flags = "--timeout", "200ms", "--known", "sleeper:timeout", "--with", sleeper
        self.ruins("agree", *flags, EXAMPLE, status=1)
        process.send_signal(signal.SIGCONT)
        output, _ = process.communicate(timeout=self.PATIENCE)
        self.assertEqual(json.loads(output)["verdict"], "agrees")

    def test_shards_share_the_games(self):
        shards = [self.agree(MINE, "--shard", f"{i}/2", games=301) for i in (0, 1)]
        self.assertEqual([shard["games_answered"]["mine"] for shard in shards], [151, 150])

    def test_solve(self):
        two = EXAMPLE.read_text() * 2
        self.assertEqual(
            self.ruins("solve", "--with", MINE, "--engine", "mine", input=two).stdout, "17 3\n" * 2
        )
        refused = self.ruins("solve", "--with", MINE, input=two + ILLEGAL, status=2)
        self.assertEqual(refused.stdout, "17 3\n" * 2)
        self.assertRegex(refused.stderr, r"<stdin>:15: .*\bmine\b.*\b11\b")
        once = self.engine(at_start("static int calls; if (calls++) exit(0);"))
        stopped = self.ruins("solve", "--with", once, input=two, status=1)
        self.assertEqual(stopped.stdout, "17 3\n")
        self.assertRegex(stopped.stderr, r"<stdin>:8: .*\bmine\b.*exit\(0\)")


class WrongEngines(Agreeing):
    def test_a_known_mistake_is_shrunk_drawn_and_named(self):
        wrong = self.engine(ROW_FIRST)
        result = self.agree(wrong, verdict="disagrees")
        self.assertEqual(result["mistakes"], ["tie-row-first"])
        self.assertLess(len(result["counterexample"]["input"].split()), 45)
        text = self.ruins("agree", *QUICK, "--with", wrong, status=1).stdout
        self.assertRegex(text, r"(?s)\bruins_play\b.*\[tie-row-first\]")
        self.assertLess(text.count("\n"), 30)
        page = re.search("/.*html", text)[0]
        frame = re.search("(?s)<section.*?</section>", (self.home / page).read_text())[0]
        self.assertEqual(frame.count('class="play"'), 2, "the right play and the mistaken one")

    def test_a_step_that_differs_is_shown(self):
        result = self.agree(self.engine(ROW_FIRST, steps=True), verdict="disagrees")
        self.assertEqual((result["symptom"], result["function"]), ("mine:tie", "ruins_play_steps"))
        step = result["counterexample"]["step"]
        self.assertRegex(step["got"], r"\(\d,\d\)")
        self.assertNotEqual(step["got"], step["expected"])

    def test_an_unknown_mistake_gets_no_name_and_bulk_finds_it(self):
        rare = self.engine(after_turn("if (turn == 9 && board[0] + wall[0] + wall[1] == 21 &&"
                                      "wall[2] == 3 && wall[3] == 6) ++scores[9];"))
        result = self.ruins_json("agree", "--bulk", "--seed", 1, "--with", rare, status=1)
        self.assertEqual((result["engine"], result["mistakes"]), ("mine", []))
        self.assertGreater(result["games"], 32)
        self.assertTrue(result["counterexample"]["legal"])

    def test_each_misdeed_is_a_finding_with_a_small_legal_game(self):
        for code, verdict, kind, token in (
            ("*(volatile int*)0 = 1;", "crash", "crash", "SIGSEGV"),
            ("exit(0);", "crash", "crash", "exit(0)"),
            ("scores[turn_limit] = 0;", "crash", "overrun", "scores[1]"),
            ("scores[100] = 0;", "crash", "overrun", "scores[100]"),
            ("scores[-1] = 0;", "crash", "overrun", "scores[-1]"),
            ("return -1;", "disagrees", "range", "-1"),
            ("return 11;", "disagrees", "range", "11"),
            ("scores[turn] += 65536;", "disagrees", "range", "65540"),
            ("for (;;) {}", "timeout", "timeout", "0.1"),
            ("pause();", "timeout", "timeout", "0.1"),
        ):
            with self.subTest(code):
                mine = self.engine(after_turn(f"if (scores[turn] == 4) {{ {code} }}"))
                limit = ("--timeout", "100ms") if verdict == "timeout" else ()
                result = self.fails(mine, verdict, token, *limit)
                self.assertEqual(result["symptom"], f"mine:{kind}")
                self.assertEqual(result["counterexample"]["expected"], "4")

    def test_its_last_words_are_shown_as_text(self):
        mine = self.engine(after_turn('fputs("\\033[2J", stderr); assert(scores[turn] != 4);'))
        text = self.ruins("agree", *QUICK, "--with", mine, status=1).stdout
        self.assertIn("scores[turn] != 4", text)
        self.assertNotIn("\033", text)

    def test_a_failure_that_needs_earlier_games_is_saved_with_them(self):
        for change, games in (
            (("int used = 0;", "static int used = 0; if (used > 5) used = 1;"), 2),
            (at_start("static int calls; if (++calls == 1400) return 0;"), 1400),
        ):
            result = self.agree(self.engine(change), "--jobs", 1, verdict="disagrees")
            self.assertEqual(result["mistakes"], [])
            self.assertEqual(self.count_legal_games(result["counterexample"]["file"]), games)

    def test_a_failure_that_does_not_come_again_says_so(self):
        mark = self.home / "mark"
        once = self.engine(at_start(f'if (symlink("x", "{mark}") == 0) return 0;'))
        self.assertIs(self.ruins_json("agree", *QUICK, "--with", once, status=1)["repeats"], False)
        chance = self.engine(at_start("char luck; getentropy(&luck, 1); if (!luck) exit(0);"))
        result = self.ruins_json("agree", *QUICK, "--with", chance, status=1)
        self.assertIs(result["repeats"], False)

    def test_ctrl_c_saves_the_earlier_games_too(self):
        mark = self.home / "mark"
        mine = self.engine(at_start(
            "static int calls; if (++calls == 9) return 0;"
            f'if (calls == 10) symlink("x", "{mark}");'
            f'if (calls == 1 && readlink("{mark}", (char[9]){{0}}, 9) > 0)'
            f'    symlink("x", "{mark}2"), pause();'
        ))
        process = self.start(RUINS, "agree", "--json", "--timeout", "1h", "--with", mine)
        self.wait_until((self.home / "mark2").is_symlink)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=self.PATIENCE)[0])
        self.assertIsNone(result["repeats"])
        self.assertEqual(result["counterexample"]["input"].count("\n"), 7 * 9)

    def test_junit_results_replace_only_their_like(self):
        def laws(name, status):
            words = ("--with", MINE, "--games", 1, "--no-sanitize", "--junit", name)
            self.ruins("laws", *words, status=status)

        (self.home / "pom.xml").write_text("<project/>")
        os.mkfifo(self.home / "pipe")
        (self.home / "merge.py").write_text("print('<testsuites>')")
        for name in ("pom.xml", "pipe", "merge.py", "folder/"):
            laws(name, 2)
        (self.home / "results.xml").write_text("<testsuites/>")
        (self.home / "link.xml").symlink_to("results.xml")
        laws("link.xml", 0)
        self.assertIn("<testcase", (self.home / "results.xml").read_text())

    def test_a_law_does_not_pass_on_a_game_that_the_engine_no_longer_plays(self):
        mine = self.engine(*TAKES_ILLEGAL_GAMES)
        conditions = {"test": "law", "law": "RenamingTheColoursChangesNothing", "subject": "mine"}
        (self.home / "finding.json").write_text(json.dumps({
            "format": 2, "signature": {"subject": "mine", "kind": "law", "where": ""},
            "input": ILLEGAL,
            "conditions": {**conditions, "files": [str(mine)]},
        }))
        self.ruins("replay", "finding.json")
        self.engine(*TAKES_ILLEGAL_GAMES, at_start("return 0;"))
        self.ruins("replay", "finding.json", status=1)
        self.engine()
        self.ruins("replay", "finding.json", status=2)

    def test_a_source_may_ask_for_gnu_functions(self):
        ask = ("#include <assert.h>", "#define _GNU_SOURCE\n#include <assert.h>")
        last = "if (*(const uint8_t*)memrchr(board, board[24], 25) != board[24]) return 0;"
        self.agree(self.engine(ask, at_start(last)), games=50)

    def test_every_function_is_compared(self):
        self.agree(self.engine(beside(MANY % ""), steps=True))
        for code, verdict, games in (
            ("if (g[i].scores[0] == 4) abort();", "crash", 1),
            ("if (i == 2) ++g[i].scores[0];", "disagrees", 3),
        ):
            result = self.agree(self.engine(beside(MANY % code), steps=True), verdict=verdict)
            self.assertEqual(result["function"], "ruins_play_many")
            self.assertEqual(result["counterexample"]["input"].count("\n"), 7 * games)

    def test_one_bug_does_not_hide_another(self):
        both = self.engine(ROW_FIRST, after_turn("if (scores[turn] == 9) abort();"), steps=True)
        result = self.ruins_json(
            "agree", *QUICK, "--games", 99, "--keep-going", "--with", both, status=1
        )
        self.assertEqual({f["symptom"] for f in result["findings"]}, {"mine:tie", "mine:crash"})
        always = self.engine(at_start("abort();"))
        flags = (*QUICK, "--games", 99, "--keep-going", "--with", always)
        self.assertRegex(last_line(self.ruins("agree", *flags, status=1).stdout), r"mine\b.*\b0\b")

    def test_the_laws(self):
        def laws(mine, status):
            words = "laws", "--seed", 1, "--games", 20, "--no-sanitize", "--with", mine
            return self.ruins(*words, "--junit", "results/laws.xml", status=status).stdout

        laws(self.engine(at_start("assert(turn_limit <= 10 && wall_size <= 300);")), 0)
        text = laws(self.engine(after_turn("scores[turn] += board[0] == 7;")), 1)
        self.assertRegex(text, "failed +RenamingTheColoursChangesNothing")
        junit = ElementTree.parse(self.home / "results/laws.xml")
        failure = junit.find(".//testcase[@name='RenamingTheColoursChangesNothing']/failure")
        self.assertRegex(failure.text, r"\bmine\b.*RenamingTheColoursChangesNothing")
        self.assertIn("ruins replay ", text)


class Refusals(EngineCase):
    def test_what_is_no_engine_gets_the_cause_and_the_signature(self):
        newer = self.home / "include/ruins/engine.h"
        newer.parent.mkdir(parents=True)
        header = (ROOT / "solver/include/ruins/engine.h").read_text()
        newer.write_text(header.replace("VERSION 1", "VERSION 2"))
        self.call("gcc", "-shared", "-fPIC", "-Iinclude", MINE, "-o", "newer.so")
        (self.home / "overload.cpp").write_text("int ruins_play(int) { return 0; }")
        (self.home / "junk.so").write_text("junk" * 99)
        (self.home / "script.py").write_text("")
        (self.home / "many.cpp").write_text("void ruins_play_many(ruins_game*, int, int*) {}")
        causes = {}
        for file, token in (
            (self.engine(at_start("oops;"), name="slip.c"), r"slip\.c:\d+:\d+: error"),
            (self.engine(at_start("void gone(void); gone();"), name="part.c"), "undefined ref"),
            ("overload.cpp", r"\A.*\bruins_play\b"),
            ("many.cpp", r"\A.*\bruins_play_many\b"),
            (self.engine(("int ruins_play(", "int other("), name="no.c"), r"\A.*\bruins_play\b"),
            ("newer.so", r"\A.*\b2\b"),
            ("junk.so", "invalid ELF header"),
            ("script.py", "ruins check script.py"),
        ):
            with self.subTest(file):
                errors = self.refusal("agree", "--with", file)
                self.assertRegex(errors, token)
                self.assertIn(SIGNATURE, errors)
                causes[file] = errors.replace(str(file), "")
        self.assert_all_differ(causes.values())

    def test_flags_that_cannot_be_met(self):
        dies = beside('__attribute__((constructor)) void load(void) { perror("table"), exit(1); }')
        for words, token in (
            (("agree", "--with", self.engine(dies, name="dies.c")), r"exit\(1\).*\ntable: "),
            (("agree", "--with", "absent.so"), "absent.so.*No such file"),
            (("agree", "--with", self.engine(name="simd.c")), r"\bsimd\b.*simd\.c"),
            (("agree", "--with", MINE, "--oracle", "mine"), "ruins list engines"),
            (("compile", MINE, self.engine(name="other.c")), r"other\.c"),
        ):
            self.assertRegex(self.refusal(*words), token)

    def test_nothing_outlives_a_kill_or_a_ctrl_c(self):
        mark = self.home / "mark"
        escapes = self.engine(at_start(f'if (!fork()) setsid(), symlink("x", "{mark}"); pause();'))
        for number, status in ((signal.SIGKILL, -9), (signal.SIGINT, 130)):
            process = self.start(RUINS, "agree", "--timeout", "1h", "--with", escapes)
            self.wait_until(lambda: Path.is_symlink(mark))
            process.send_signal(number)
            self.assertEqual(process.wait(self.PATIENCE), status)
            self.wait_until(lambda: not processes_mentioning(escapes))
            self.wait_until(lambda: not list((self.home / "tmp").iterdir()))
            mark.unlink()
