"""`ruins check` on Java, as people save it."""
from support import Case


class Java(Case):
    def test_any_file_class_and_package_name(self):
        for changes in (
            [],
            [("class Main", "class 유적"), ("import java.io.B", "package 삼성.a; import java.io.B")],
        ):
            self.check(
                "--timeout",
                "20s",
                self.solution("Main.java", *changes, name="고대 문명.java"),
                verdict="agrees",
                games=4,
            )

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
