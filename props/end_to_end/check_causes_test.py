"""`ruins check` finds the name, stage or line, in solutions that share nothing with its engines."""
from check_support import PER_LINE, ROW_FIRST, at_start
from support import EXAMPLE, Case, last_line, line_of, numbers_in


class Causes(Case):
    def test_right_solutions_are_cleared(self):
        for template, name in (
            ("solution.c", None),
            ("solution.c", "a.cpp"),
            ("solution.py", None),
        ):
            result = self.check(self.solution(template, name=name), verdict="agrees")
            self.assertEqual((result["games"], result["warnings"]), (60, []))

    def test_mistakes_are_named_and_shrunk(self):
        for changes, names in (
            ([ROW_FIRST], ["tie-row-first"]),
            ([("times <= 3", "times < 3")], ["no-270"]),
            (
                [("if (best == 0) break;", ""), ('printf("%d ', 'if (score) printf("%d ')],
                ["no-stop"],
            ),
            (
                [
                    ("best_c, best_times);", "best_c, 1);"),
                    ('printf("%d ', 'if (score) printf("%d '),
                ],
                ["apply-90"],
            ),
            ([("if (best == 0) break;", "")], ["no-stop-zero"]),
            ([("best_c, best_times);", "best_c, 1);")], ["apply-90-zero"]),
            (
                [ROW_FIRST, ("got > best)", "got >= best)")],
                ["tie-angle-ignored-last-row-first"],
            ),
            ([("if (best == 0) break;", "if (best == 0) break; used = 0;")], ["wall-reset"]),
            ([at_start('puts("start");')], ["debug-prints"]),
            (
                [ROW_FIRST, ('"%d ", score', '"r=%d\\n%d ", best_r, score')],
                ["tie-row-first", "debug-prints"],
            ),
            (
                [ROW_FIRST, ("r = 4; r >= 0; r--", "r = 0; r < 5; r++")],
                ["tie-row-first", "refill-top-down"],
            ),
        ):
            with self.subTest(names):
                result = self.check(
                    self.solution("solution.c", *changes), verdict="wrong-answer", mistakes=names
                )
                self.assertLessEqual(len(result["counterexample"]["input"].split()), 45)
                self.assertGreaterEqual(result["outputs_explained"], 100)

    def test_a_board_read_sideways_is_one_mistake_and_not_three(self):
        path = self.solution("solution.c", ("&board[i / 5][i % 5]", "&board[i % 5][i / 5]"))
        self.check(path, verdict="wrong-answer", mistakes=["rows-and-columns-swapped"])

    def test_a_rule_and_a_format_together(self):
        self.check(
            self.solution("solution.c", PER_LINE), verdict="wrong-format", mistakes=["one-per-line"]
        )
        self.check(
            self.solution("solution.c", PER_LINE, ("times <= 3", "times < 3")),
            verdict="wrong-answer",
            mistakes=["no-270", "one-per-line"],
        )

    def test_scores_among_other_text_are_not_said_to_explain_it(self):
        path = self.solution("solution.c", ('"%d ", score', '"got=%d/%d\\n", score, k'))
        result = self.check(path, verdict="wrong-answer", mistakes=["debug-prints"])
        self.assertEqual(result["outputs_explained"], 0)

    def test_mistakes_outside_the_catalogue_get_no_name(self):
        for change, stage in (
            (("place < 9", "place < 8"), "move"),
            (("c + 2 - i / 3", "c + i / 3"), "move"),
            (("got > best)", "got > best || (got == best && r + c < best_r + best_c))"), "ties"),
        ):
            with self.subTest(change):
                result = self.check(
                    self.solution("solution.c", change), verdict="wrong-answer", games=3000
                )
                self.assertIn(stage, result["stages"])
                self.assertEqual(result["search"], "complete")
                self.assertGreaterEqual(result["counterexample"]["step"]["turn"], 1)
                self.assertLessEqual(len(result["counterexample"]["input"].split()), 45)
        self.assertEqual(result["observations"], ["picks-another-tied-move"])

    def test_a_solution_that_fails_only_on_long_walls_is_not_called_silent(self):
        small_array = ("while (k--) {", "if (m > 100) abort(); while (k--) {")
        result = self.check(self.solution("solution.c", small_array), verdict="crash")
        self.assertEqual(result["observations"], [])
        self.assertGreater(int(result["counterexample"]["input"].split()[1]), 100)

    def test_no_angle_is_singled_out_when_all_fare_alike(self):
        path = self.solution("solution.c", (" + paint(r, c - 1, piece, id)", ""))
        lines = self.check_in_words(path).splitlines()
        self.assertIn([3, 27], [sorted(numbers_in(line)) for line in lines])
        # An angle is named only with a centre, as part of one move.
        self.assertEqual([line for line in lines if "°" in line and "(" not in line], [])

    def test_a_hang_shows_the_line_of_its_loop(self):
        place = "scores.append(score)"
        path = self.solution("solution.py", (place, "while True: pass"))
        self.check_hang(path, line_of("solution.py", place))

    def test_a_hang_inside_a_call_shows_the_caller_too(self):
        path = self.solution("solution.c", ("int total = 0,", "for (;;) {} int total = 0,"))
        inner, outer = (line_of("solution.c", text) for text in ("int total", "got = collect();"))
        limit = self.check_hang(path, inner)
        output = self.ruins("check", "--timeout", limit, "--input", EXAMPLE, path, status=1).stdout
        self.assertRegex(output, rf"\b{inner}\b.*\b{outer}\b")
        self.assertIn(inner, numbers_in(last_line(output)))

    def test_a_crash_after_a_bad_index_sends_the_user_to_the_warning(self):
        path = self.solution("solution.c", at_start("k = 400; m = wall[k];\nabort();"))
        line = line_of("solution.c", "int k, m;") + 1
        warned, plain = self.check_in_words(path), self.check_in_words("--no-sanitize", path)
        self.assertIn("runtime error: ", warned)
        self.assertNotIn(line, numbers_in(last_line(warned)))
        self.assertIn(line, numbers_in(last_line(plain)))

    def test_python_troubles(self):
        crash = self.check(
            self.solution("solution.py", ("if score == 0:", "if 1 / score < 0:")), verdict="crash"
        )
        self.assertIn("ZeroDivisionError", crash["counterexample"]["errors"])
        self.assertEqual(crash["observations"], ["fails-only-with-dead-turn"])
        self.assertEqual(crash["line"], line_of("solution.py", "if score == 0:"))
        self.assertRegex(crash["counterexample"]["errors"], r'last\):\n  File "solution.py", line')
        self.check(
            self.solution("solution.py", ("\nmain()", "\nopen('in.txt')")), verdict="missing-file"
        )
        self.check(
            self.solution("solution.py", ("def main():", "def main(")), verdict="compile-error"
        )

    def test_a_vague_stage_comes_with_the_index_that_is_out_of_range(self):
        path = self.solution("solution.c", ("c > 4 ||", "c > 5 ||"))
        line = line_of("solution.c", "c > 4 ||")
        [first, *_] = self.check(path, verdict="wrong-answer")["warnings"]
        self.assertIn(f"solution.c:{line}: runtime error: index 5", first)
