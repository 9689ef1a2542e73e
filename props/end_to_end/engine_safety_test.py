"""Engines whose answers are right, and which are wrong or right in other ways."""
import json
import shutil
import signal

from engine_support import MANY, MINE, QUICK, Agreeing, after_turn, at_start, beside
from support import EXAMPLE, ROOT, RUINS, last_line, numbers_in, wording_of

HEADER = ROOT / "solver/include"


class Misdeeds(Agreeing):
    def library(self, source):
        self.call("gcc", "-O2", "-shared", "-fPIC", "-I", HEADER, source, "-o", "mine.so")
        return self.home / "mine.so"

    def test_a_library_may_only_read_its_board_and_its_wall(self):
        byte = "((volatile uint8_t*){})[{}]".format
        messages = []
        for code, element in (
            (f"{byte('board', 3)} = board[3];", "board[3]"),
            (f"{byte('wall', 0)} = wall[0];", "wall[0]"),
            (f"{byte('board', 25)};", "board[25]"),
            (f"{byte('wall', 'wall_size')};", "wall[10]"),
            (f"{byte('wall', 'wall_size')} = 0;", "wall[10]"),
            (f"{byte('board', -1)};", "board[-1]"),
        ):
            with self.subTest(code):
                result = self.fails(self.library(self.engine(at_start(code))), "crash", element)
                self.assertEqual(result["symptom"], "mine:overrun")
                messages.append(wording_of(result["counterexample"]["step"]["got"]))
        self.assert_all_differ(messages)

    def test_each_game_of_a_batch_is_guarded(self):
        code = "if (i == 2) ((volatile uint8_t*)g[i].wall)[g[i].wall_size];"
        result = self.agree(self.engine(beside(MANY % code)), verdict="crash")
        self.assertEqual(result["function"], "ruins_play_many")
        self.assertEqual(result["symptom"], "mine:overrun")

    def test_a_batch_may_not_write_past_its_counts(self):
        self.fails(self.engine(beside(MANY % "turns[count] = 0;")), "crash", "turns[1]")

    def test_the_sanitized_pass_guards_the_other_side(self):
        mine = self.engine(at_start("((volatile uint8_t*)wall)[-1];"))
        self.ruins("agree", "--no-sanitize", "--with", mine, EXAMPLE)
        text = self.ruins("agree", "--with", mine, EXAMPLE, status=1).stdout
        self.assertIn("wall[-1]", text)

    def test_a_sanitizers_report_is_a_finding_with_its_line(self):
        for code, words in (
            ("volatile int key = 2147483647; key += board[0] == 7;", "signed integer overflow"),
            ("static int weight[7]; ++*(volatile int*)(weight + board[0]);", "runtime error"),
        ):
            mine = self.engine(at_start(code))
            result = self.agree(mine, verdict="crash", games=10, sanitize=True)
            self.assertIn(words, result["counterexample"]["step"]["got"])
            self.assertIn(code, mine.read_text().splitlines()[result["line"] - 1])
        self.assertEqual(self.agree(mine)["sanitized_games"], {"mine": 0})
        slip = EXAMPLE.read_text()
        self.ruins("agree", "--with", mine, "-", input=slip, status=1)

    def test_openmp_is_obeyed(self):
        twice = "\n#pragma omp parallel num_threads(2)\n__sync_fetch_and_add(scores + turn, 1);"
        self.agree(self.engine(after_turn(f"--scores[turn]; {twice}")), verdict="disagrees")

    def test_a_library_calls_its_own_functions(self):
        own = "int advance(void) { return 0; }\nlong random(void) { return 0; }\nenum {"
        mine = self.engine(("enum {", own), after_turn("scores[turn] += advance() + random();"))
        self.agree(self.library(mine))
        # It is not linked with libm.
        uses_libm = "double log(double);\ndouble f(double x) { return log(x); }"
        mine.write_text(mine.read_text() + uses_libm)
        self.agree(self.library(mine), games=10)

    def test_a_library_in_cpp_may_print_throw_and_start_threads(self):
        (self.home / "plus.cpp").write_text(f"""#include <iostream>
            #include <thread>
            #include <ruins/engine.h>
            #define ruins_play play
            #include "{MINE}"
            #undef ruins_play
            int ruins_play(int k, const uint8_t* b, const uint8_t* w, int m, int* scores) {{
                std::cout << k << std::endl;
                std::thread([&] {{ k = play(k, b, w, m, scores); }}).join();
                try {{ throw k; }} catch (int turns) {{ return turns; }}
            }}""")
        self.call("g++", "-w", "-shared", "-fPIC", "-I", HEADER, "plus.cpp", "-o", "plus.so")
        self.agree("./plus.so", games=20)


class Reports(Agreeing):
    def test_it_says_what_each_function_played(self):
        flags = ("--seed", 1, "--bulk", "--games", 200, "--with", MINE)
        result = self.ruins_json("agree", *flags)
        played = result["games_by_function"]["mine"]
        self.assertLess(played["ruins_play_steps"], 50)
        self.assertGreater(played["ruins_play"], 100)
        self.assertGreater(result["sanitized_games"]["mine"], 200)
        text = self.ruins("agree", "--no-sanitize", *flags).stdout
        after_name = last_line(text).split("ruins_play_steps")[1]
        self.assertEqual(numbers_in(after_name)[0], played["ruins_play_steps"])

    def test_an_interrupted_run_is_incomplete(self):
        mark = self.home / "mark"
        mine = self.engine(at_start(f'static int n; if (++n == 3000) symlink("x", "{mark}");'))
        process = self.start(RUINS, "agree", *QUICK, "--json", "--time", "1h", "--with", mine)
        self.wait_until(mark.is_symlink)
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate(timeout=self.PATIENCE)
        self.assertEqual(json.loads(output)["verdict"], "incomplete")

    def test_a_signal_while_laws_shrinks_a_finding_does_not_lose_it(self):
        first, second = self.home / "first", self.home / "second"
        # Its second process is the shrinker's.
        marks = f'if (!n++ && symlink("x", "{first}")) symlink("x", "{second}"), pause();'
        mine = self.engine(at_start(f"static int n; {marks}"), after_turn("++scores[turn];"))
        flags = ("--json", "--jobs", 1, "--timeout", "1h", "--with", mine)
        process = self.start(RUINS, "laws", *flags)
        self.wait_until(second.is_symlink)
        process.send_signal(signal.SIGINT)
        [law] = json.loads(process.communicate(timeout=self.PATIENCE)[0])["laws"]
        self.assertEqual(law["result"], "failed")

    def test_a_finding_that_cannot_be_saved_is_still_printed(self):
        self.environment["XDG_STATE_HOME"] = "/dev/null"
        for words in (("agree", "--plant", "no-270"), ("check", "--", "echo", 1)):
            result = self.ruins_json(*words, status=2)
            self.assertIn("\n", result["counterexample"]["input"])
            self.assertEqual(result["counterexample"]["finding"], "")

    def test_a_law_that_tried_nothing_is_skipped(self):
        def results(mine, **more):
            result = self.ruins_json("laws", "--with", mine, "--games", 20, "--no-sanitize", **more)
            return [law for law in result["laws"] if law["result"] == "passed"]

        self.assertEqual(results(self.engine(at_start("return 0;")), status=1), [])
        self.assertEqual(len(results(self.engine())), 7)
        self.assertEqual(len(results(MINE)), 9)

    def test_a_sanitized_pass_that_cannot_be_made_accuses_nobody(self):
        mine = self.engine(at_start("\n#ifdef __SANITIZE_ADDRESS__\noops;\n#endif\n"))
        for command in "agree", "laws":
            result = self.ruins(command, "--json", "--with", mine, "--games", 1, status=2)
            self.assertEqual(json.loads(result.stdout)["verdict"], "incomplete")
            self.assertRegex(result.stdout + result.stderr, "(?s)--no-sanitize.*oops")

    def test_compile_replaces_only_an_engines_library(self):
        (self.home / "other.c").write_text("int ruins_play(); int main() { return ruins_play(); }")
        self.call("gcc", "-shared", "-fPIC", "other.c", "-o", "caller.so")
        self.call("gcc", "-I", HEADER, "-c", MINE, "-o", "object.o")
        self.call("gcc", "-rdynamic", "other.c", "object.o", "-o", "program")
        shutil.copy("/bin/true", self.home)
        (self.home / "link").symlink_to("true")
        for name in ("caller.so", "object.o", "program", "true", "link"):
            before = (self.home / name).read_bytes()
            self.assertIn(name, self.refusal("compile", MINE, name))
            self.assertEqual((self.home / name).read_bytes(), before)
        for _ in range(2):
            self.ruins("compile", MINE, "mine.so")
            self.ruins("compile", "mine.so", "alias.so")
        self.ruins("compile", "mine.so", "mine.so", status=2)
