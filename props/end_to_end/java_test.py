"""`ruins check` on Java, as people save it."""
import os
import shutil
from pathlib import Path

from support import EXAMPLE, RUINS, Case, line_of, processes_mentioning

ROW_FIRST = ("move % 3, move / 3 % 3", "move / 3 % 3, move % 3")
START = "int[] board = new int[25];"


class Java(Case):
    def test_any_file_class_and_package_name(self):
        for changes in (
            [],
            [("class Main", "class 유적"), ("import java.io.B", "package 삼성.a; import java.io.B")],
        ):
            result = self.check(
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
        result = self.check(path, verdict="agrees", games=2)
        self.assertIn("Helper.java", result["warnings"][0])

    def test_one_array_may_take_most_of_the_memory(self):
        path = self.solution("Main.java", ("new int[25];", "new int[25], a = new int[95 << 20];"))
        self.check(path, verdict="agrees", games=1)

    def test_a_crash_and_a_hang_show_their_line(self):
        place = "board = chosen;"
        line = line_of("Main.java", place)
        path = self.solution("Main.java", (place, "board[99] = 0;"), name="유적.java")
        self.assertEqual(self.check("--input", EXAMPLE, path, verdict="crash")["line"], line)
        self.check_hang(self.solution("Main.java", (place, "while (used == 0) {}")), line)

    def test_a_mistake_is_named(self):
        path = self.solution("Main.java", ROW_FIRST)
        self.check(path, verdict="wrong-answer", mistakes=["tie-row-first"])

    def test_a_warning_of_the_jvm_is_no_part_of_the_answer(self):
        self.environment["JAVA_TOOL_OPTIONS"] = "-XX:+UseLargePages"
        self.check("--input", EXAMPLE, self.solution("Main.java"), verdict="agrees")

    def test_what_only_jdk_25_starts_is_refused_by_all(self):
        for change in ("public static void", "static void"), ("public static void", "public void"):
            cause = self.refusal("check", self.solution("Main.java", change))
            self.assertIn("public static void main(", cause)
        path = self.solution("Main.java", ("public class Main {", ""), ("    }\n}", "}"))
        detail = self.check(path, verdict="compile-error")["detail"]
        self.assertIn("class", detail.splitlines()[0])
        self.assertNotIn("ruins-solution", detail)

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


class ReusedJvm(Case):
    """Many games share a JVM, and none can tell."""

    def setUp(self):
        super().setUp()
        tools = Path(shutil.which("javac")).resolve().parent
        self.starts = self.home / "starts"
        for tool, note in ("javac", ""), ("java", f"echo >> {self.starts}\n"):
            (self.home / tool).write_text(f'#!/bin/sh\n{note}exec {tools / tool} "$@"\n')
            (self.home / tool).chmod(0o755)
        self.environment["PATH"] = f"{self.home}:{os.environ['PATH']}"

    def jvms(self, *changes, **expected):
        self.starts.write_text("")
        self.check(self.solution("Main.java", *changes), **expected)
        return len(self.starts.read_text())

    def test_statics_closed_streams_and_exits_last_one_game(self):
        habits = (
            ("static BufferedReader in;", "static BufferedReader in; static int used;"),
            (", used = 0;", ";"),
            ("null) break;", "null) try { System.exit(0); } finally { System.out.print(0); }"),
            ('" ");\n        }', '" "); } in.close(); System.out.close();'),
        )
        self.assertLess(self.jvms(*habits, verdict="agrees", games=100), 50)
        named = self.jvms(*habits, ROW_FIRST, verdict="wrong-answer", mistakes=["tie-row-first"])
        self.assertLess(named, 50)

    def test_a_late_game_that_needs_a_process_of_its_own_gets_one(self):
        hook = "Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.print(0)));"
        for code, verdict in (
            ("System.exit(3);", "crash"),
            (hook, "wrong-answer"),
            ("board = Arrays.copyOf(new int[30 << 20], 25);", "agrees"),
            ("board = Arrays.copyOf(new int[200 << 20], 25);", "memory-limit"),
        ):
            self.jvms((START, f"{START} if (turns == 7) {code}"), verdict=verdict)

    def test_it_agrees_on_a_profile_without_having_failed_another_game(self):
        failed = self.home / "failed"
        code = f'if (turns > 1 && new java.io.File("{failed}").mkdir()) System.exit(3);'
        path = self.solution("Main.java", (START, f"{START} {code}"))
        self.check("--profile", "tiny", path, verdict="agrees", games=20)
        self.assertFalse(failed.exists())

    def test_a_low_limit_of_memory_holds(self):
        late = (START, f"{START} if (turns == 7) board = Arrays.copyOf(new int[8 << 20], 25);")
        self.check("--memory", "60M", self.solution("Main.java", late), verdict="memory-limit")

    def test_it_does_not_outlive_a_kill(self):
        checking = self.start(RUINS, "check", "--time", "10m", self.solution("Main.java"))
        self.wait_until(self.starts.exists)
        self.wait_until(lambda: processes_mentioning(self.home / "tmp"))
        checking.kill()
        self.wait_until(lambda: not processes_mentioning(self.home / "tmp"))
