"""`check` on solutions whose trouble is not in the rules, or that only seem to have any."""
import json
import resource
import signal
import sys

from check_support import at_start
from support import RUINS, UNHURRIED, Case, line_of

DEAD_TURN = "if (best == 0) break;"


class MemoryErrors(Case):
    def test_an_access_outside_an_array_is_a_verdict_with_its_line(self):
        for name, code in (
            ("a b.cpp", "mark[best - 1][0] = 0;"),
            ("member.c", "static struct { int a[3], b[9]; } s; s.a[best + 3] = 0;"),
            ("heap.c", "*((volatile char*)__builtin_malloc(8) + 8) = 0;"),
        ):
            slip = (DEAD_TURN, f"if (best == 0) {{ {code} break; }}")
            path = self.solution("solution.c", slip, name=name)
            result = self.check(path, verdict="memory-error")
            self.assertEqual(result["line"], line_of("solution.c", DEAD_TURN))
        self.call("bash", "-c", result["counterexample"]["replay"], status=1)
        self.check("--no-sanitize", path, verdict="agrees")
        self.solution("solution.c", name=name)
        self.call("bash", "-c", result["counterexample"]["replay"])

    def test_other_reports_are_warnings_and_hide_nothing(self):
        overflow = at_start("volatile int big = 2147483647; ++big; int* end = &mark[5][0];")
        result = self.check(self.solution("solution.c", overflow), verdict="agrees")
        self.assertIn("signed integer overflow", result["warnings"][0])
        self.assertGreaterEqual(result["sanitized_games"], 60)
        self.assertGreater(result["slowest_seconds"], 0)
        self.assertIn(result["most_memory"] >> 20, range(1, 64))

    def test_a_check_that_ends_the_run_hides_no_memory_error(self):
        headers = "".join(f"#include <{name}>\n" for name in ("cstring", "deque", "vector"))
        top = ("int main(", headers + "int nothing() {}\nint main(")
        for code, verdict in (
            ("nothing(); mark[k % 1 + 5][0] = 0;", "memory-error"),
            ("nothing(); std::deque<int> d(3); d[3] = 0;", "memory-error"),
            ('std::vector<int> v(3); v.reserve(9); sscanf("1", "%d", &v[4]);', "memory-error"),
            ("std::vector<int> v(3); for (int* p = &v[0]; p < &v[3];) *p++ = 0;", "agrees"),
        ):
            slip = ("while (k--) {", f"{code} while (k--) {{")
            path = self.solution("solution.c", top, slip, name="a.cpp")
            result = self.check(path, verdict=verdict, games=3)
            self.assertTrue(result["warnings"])
            if verdict != "agrees":
                replay = result["counterexample"]["replay"]
            # It is of the last memory error, which a solution that agrees has mended.
            self.call("bash", "-c", replay, status=int(verdict != "agrees"))

    def test_a_variable_that_is_zero_only_by_luck_is_not_cleared(self):
        unset = "volatile int unset[9]; static int t[9]; if (t[unset[4] < 0 ? 9 : 0]) {}"
        self.check(self.solution("solution.c", at_start(unset)), verdict="memory-error", games=3)
        differs = at_start("\n#ifdef __SANITIZE_ADDRESS__\nputs(\"1\");\n#endif\n")
        result = self.check(self.solution("solution.c", differs), verdict="agrees", games=3)
        self.assertEqual(len(result["warnings"]), 1)

    def test_a_failure_that_the_sanitized_pass_meets_first_is_the_solutions(self):
        path = self.solution("solution.c", ("while (k--) {", "if (k > 5) abort(); while (k--) {"))
        self.check(path, verdict="crash", games=1)

    def test_debug_output_hides_no_memory_error(self):
        noise = 'for (int n = 0; n < 9000; ++n) fputs("debugging\\n", stderr);'
        slip = "static int t[2][2]; volatile int j = 2, z = t[0][j];"
        path = self.solution("solution.c", at_start(noise + slip + noise))
        self.check(path, verdict="memory-error", games=3)

    def test_the_stack_is_the_callers(self):
        def stack(mebibytes):
            return lambda: resource.setrlimit(resource.RLIMIT_STACK, (mebibytes << 20,) * 2)

        deep = self.solution("solution.c", at_start("volatile char notes[3 << 20]; notes[0] = 0;"))
        result = self.ruins_json("check", *UNHURRIED, deep, status=1, preexec_fn=stack(2))
        self.assertEqual((result["verdict"], result["needs_more_stack"]), ("crash", True))
        self.ruins("check", *UNHURRIED, "--games", 3, deep, preexec_fn=stack(4))
        endless = self.solution("solution.c", at_start("main();"))
        self.assertFalse(self.check(endless, verdict="crash")["needs_more_stack"])


class Building(Case):
    def test_what_links_only_when_optimised_is_right(self):
        for name, declaration, use in (
            ("a.c", "inline int same(int x) { return x; }", "m = same(m);"),
            ("a.cpp", "#include <algorithm>\nstruct L { static const int kMost = 999; };",
             "m = std::min(m, L::kMost);"),
        ):
            changes = ("int main(", f"{declaration}\nint main("), at_start(use)
            result = self.check(self.solution("solution.c", *changes, name=name), verdict="agrees")
            self.assertIn("-O2", result["warnings"][0])

    def test_flags_reach_the_compiler_and_the_replay(self):
        (self.home / "my headers").mkdir()
        (self.home / "my headers/angles.h").write_text("enum { kAngles = ANGLES };")
        header = ("int main(", "#include <angles.h>\nint main(")
        path = self.solution("solution.c", header, ("times <= 3", "times <= kAngles"))
        self.check("--flags", "-I 'my headers' -DANGLES=3", path, verdict="agrees", games=5)
        result = self.check(
            "--flags", "-I 'my headers'", "--flags=-DANGLES=2", path,
            verdict="wrong-answer", mistakes=["no-270"],
        )
        self.call("bash", "-c", result["counterexample"]["replay"], status=1, cwd="/")

    def test_another_interpreter(self):
        python = self.home / "my python"
        python.symlink_to(sys.executable)
        path = self.solution("solution.py", ("\nmain()", "\nimport sys\nprint(sys.executable)"))
        result = self.check("--interpreter", "./my python", path, verdict="wrong-answer")
        self.assertEqual(result["counterexample"]["got"], str(python))
        self.assertIn("absent", self.refusal("check", "--interpreter", "absent", path))
        self.assertIn("--flags", self.refusal("check", "--flags", "-O2", path))


class Reports(Case):
    def test_an_exception_is_shown_whatever_the_status(self):
        caught = "\nimport traceback\ntry:\n    main()\n    {}\nexcept Exception:\n"
        caught += "    traceback.print_exc()"
        late = self.solution("solution.py", ("\nmain()", caught.format("[][0]")))
        [warning] = self.check(late, verdict="agrees", games=3)["warnings"]
        self.assertIn("IndexError", warning)
        early = self.solution(
            "solution.py", ("\nmain()", caught.format("")), ("if score == 0:", "if 1 / score < 0:")
        )
        result = self.check(early, verdict="wrong-answer")
        self.assertEqual((result["observations"], result["stages"]), (["prints-exception"], []))
        self.assertIn("ZeroDivisionError", self.check_in_words(early))

    def test_an_echo_is_no_answer_and_gets_the_smallest_game(self):
        result = self.check("--", "cat", verdict="wrong-answer")
        self.assertEqual(result["observations"], ["answer-not-in-output"])
        self.assertEqual(len(result["counterexample"]["input"].split()), 37)

    def test_an_interrupted_check_is_incomplete(self):
        mark = self.home / "mark"
        words = ("sh", "-c", f"touch '{mark}'; sleep 999")
        process = self.start(RUINS, "check", "--json", "--timeout", "1h", "--", *words)
        self.wait_until(mark.exists)
        process.send_signal(signal.SIGINT)
        self.assertEqual(json.loads(process.communicate(timeout=600)[0])["verdict"], "incomplete")
