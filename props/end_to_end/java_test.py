"""`ruins check` on Java, as people save it."""
from support import EXAMPLE, Case, line_of


class Java(Case):
    def test_any_file_class_and_package_name(self):
        for changes in (
            [],
            [("class Main", "class 유적"), ("import java.io.B", "package 삼성.a; import java.io.B")],
        ):
            result = self.check(
                "--timeout",
                "20s",
                self.solution("Main.java", *changes, name="고대 문명.java"),
                verdict="agrees",
                games=4,
            )
            self.assertEqual(len(result["warnings"]), len(changes))

    def test_a_class_in_a_second_file(self):
        path = self.solution("Main.java", ("System.out.print(", "Helper.out.print("))
        path.with_name("Helper.java").write_text(
            "class Helper { static java.io.PrintStream out = System.out; }"
        )
        result = self.check("--timeout", "20s", path, verdict="agrees", games=2)
        self.assertIn("It uses Helper.java,", result["warnings"][0])

    def test_one_array_may_take_most_of_the_memory(self):
        path = self.solution("Main.java", ("new int[25];", "new int[25], a = new int[95 << 20];"))
        self.check("--timeout", "20s", path, verdict="agrees", games=1)

    def test_a_crash_and_a_hang_show_their_line(self):
        place = "board = chosen;"
        for code, verdict in ("board[99] = 0;", "crash"), ("while (used == 0) {}", "timeout"):
            path = self.solution("Main.java", (place, code), name="유적.java")
            result = self.check("--input", EXAMPLE, path, verdict=verdict)
            self.assertEqual(result["line"], line_of("Main.java", place))

    def test_a_mistake_is_named(self):
        path = self.solution("Main.java", ("move % 3, move / 3 % 3", "move / 3 % 3, move % 3"))
        self.check("--timeout", "20s", path, verdict="wrong-answer", mistakes=["tie-row-first"])

    def test_troubles(self):
        self.check(
            self.solution("Main.java", ("System.in", 'new java.io.FileInputStream("src/a.txt")')),
            verdict="missing-file",
        )
        result = self.check(
            self.solution("Main.java", ("int turns", "turns"), name="a.java"),
            verdict="compile-error",
        )
        self.assertIn("a.java:", result["detail"])
