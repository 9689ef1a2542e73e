"""What `ruins check` takes, prints and leaves behind."""
import signal
from pathlib import Path

from check_support import ROW_FIRST, at_start
from support import EXAMPLE, RUINS, UNHURRIED, Case, processes_mentioning


class Command(Case):
    def test_the_finding_in_words_and_files(self):
        path = self.solution("solution.py", ("m[2], m[1]))", "m[1], m[2]))"), name="유적 $(x).py")
        words = ("check", *UNHURRIED, "--seed", 1, "--out", "found", path)
        output = self.ruins(*words, status=1).stdout
        self.assertRegex(output, r"row.*column.* \[tie-row-first\]")
        self.assertRegex(output.splitlines()[-1], "^ *Next: ")
        self.assertRegex(output, r"(\(\d,\d\) by \d+°.*){2}column")
        self.assertEqual(
            sorted(p.suffix for p in (self.home / "found").iterdir()),
            [".ans", ".html", ".in", ".json"]
        )
        self.assertEqual(list(path.parent.iterdir()), [path])
        self.assertEqual(list((self.home / "tmp").iterdir()), [])

    def test_korean_and_a_summary_of_several(self):
        self.environment["LC_ALL"] = "ko_KR.UTF-8"
        files = self.solution("solution.c", name="right.c"), self.solution("solution.c", ROW_FIRST)
        output = self.ruins("check", "--games", 40, *files, status=1).stdout
        self.assertRegex(output, r"동점.* \[tie-row-first\]")
        self.assertEqual(output.count("다음 할 일: "), 2)
        self.assertRegex(output, r"agrees +40  - .*right.c\nwrong-answer +\d+  tie-row-first")

    def test_any_command_with_relative_paths(self):
        self.check(
            "--",
            "sh",
            "-c",
            'test "$(ls)" = input.txt && touch litter && "$0" solve',
            RUINS,
            verdict="agrees",
        )
        self.solution("solution.py")
        self.check("--", "python3", "user/solution.py", verdict="agrees", games=2)

    def test_a_link_left_in_the_place_of_the_input_is_not_written_through(self):
        kept = self.home / "kept"
        kept.write_text("mine")
        for flags in ("-sf", "-f"):
            script = f'"$0" solve && ln {flags} "$1" input.txt'
            self.check("--", "sh", "-c", script, RUINS, kept, verdict="agrees", games=10)
        self.assertEqual(kept.read_text(), "mine")

    def test_the_users_own_games(self):
        path = self.solution("solution.c", ("while (k--)", "for (k = 1; k--;)"))
        result = self.check("--input", EXAMPLE, path, verdict="wrong-answer")
        self.assertEqual(result["counterexample"]["input"], EXAMPLE.read_text())
        passing = self.check("--input", EXAMPLE.with_stem("1"), path, verdict="agrees")
        self.assertEqual(passing["games"], 1)
        self.check("--profile", "tiny", path, verdict="agrees")
        self.assertIn("no profile", self.ruins("check", "--profile", "x", path, status=2).stderr)
        illegal = self.home / "illegal.in"
        illegal.write_text("11" + EXAMPLE.read_text()[1:])
        result = self.ruins("check", "--input", illegal, path, status=2)
        self.assertRegex(result.stderr, r"illegal.in:1: .*K.* 11\b")

    def test_output_stays_text(self):
        path = self.solution(
            "solution.c", at_start(r'puts("\033[2J<script>x\377"); return 0;'), name="<b>\033.c"
        )
        result = self.ruins("check", "--out", "found", path, status=1)
        self.assertNotIn("\033", result.stdout + result.stderr)
        page = Path(self.home, "found/counterexample.html").read_text()
        self.assertIn(r"\x1b[2J&lt;script&gt;x\xff", page)
        self.assertIn(r"&lt;b&gt;\x1b.c", page)

    def test_no_child_outlives_a_timeout_a_ctrl_c_or_us(self):
        mark = self.home / "mark"
        escapee = f"setsid sh -c 'touch {mark}; sleep 999; : {mark}' & sleep 999"
        self.check("--timeout", "100ms", "--", "sh", "-c", escapee, verdict="timeout")
        self.assertEqual(processes_mentioning(mark), [])
        for number, status in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
            mark.unlink(missing_ok=True)
            process = self.start(
                RUINS, "check", "--timeout", "1h", "--jobs", 1, "--", "sh", "-c", escapee
            )
            self.wait_until(mark.exists)
            process.send_signal(number)
            self.assertEqual(process.wait(), status)
            self.wait_until(lambda: not processes_mentioning(mark))
            self.assertEqual(list((self.home / "tmp").iterdir()), [])
