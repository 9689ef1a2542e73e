"""What `ruins check` takes, prints and leaves behind."""
import html
import re
import signal
from pathlib import Path

from check_support import ROW_FIRST, at_start
from support import EXAMPLE, RUINS, UNHURRIED, Case, last_line, numbers_in, processes_mentioning

HANGUL = "[가-힣]"


class Command(Case):
    def test_the_finding_in_words_and_files(self):
        path = self.solution("solution.py", ("m[2], m[1]))", "m[1], m[2]))"), name="유적 $(x).py")
        output = self.check_in_words("--out", "found", path)
        summary = re.search("(?m)^tie-row-first +(.+)", self.ruins("list", "mistakes").stdout)[1]
        self.assertIn(f"{summary} [tie-row-first]", output)
        self.assertRegex(output, r"(\(\d,\d\).*\d+°.*){2}")
        # The next step ends both the output and the page's paragraphs.
        page = (self.home / "found/counterexample.html").read_text()
        next_step = html.unescape(re.findall("<p>(.*?)</p>", page)[-1])
        self.assertEqual(last_line(output).strip(), next_step)
        self.assertEqual(
            sorted(p.suffix for p in (self.home / "found").iterdir()),
            [".ans", ".html", ".in", ".json"]
        )
        self.assertEqual(list(path.parent.iterdir()), [path])
        self.assertEqual(list((self.home / "tmp").iterdir()), [])

    def test_korean_and_a_summary_of_several(self):
        self.environment["LC_ALL"] = "ko_KR.UTF-8"
        files = self.solution("solution.c", name="right.c"), self.solution("solution.c", ROW_FIRST)
        output = self.check_in_words("--games", 40, *files)
        self.assertRegex(output, rf"{HANGUL}.* \[tie-row-first\]")
        paragraphs = output.split("\n\n")
        second = next(i for i, text in enumerate(paragraphs) if text.startswith(str(files[1])))
        next_steps = paragraphs[second - 1], paragraphs[-2]
        self.assert_all_differ(next_steps)
        for next_step in next_steps:
            self.assertRegex(next_step, rf"\A.*{HANGUL}.*\Z")
        self.assertRegex(output, r"agrees +40  - .*right.c\nwrong-answer +\d+  tie-row-first")

    def test_the_next_step_is_about_input_and_output_where_those_are_wrong(self):
        def next_step(script):
            return last_line(self.check_in_words("--games", 12, "--", "sh", "-c", script, RUINS))

        in_a_file = next_step('"$0" solve >output.txt')
        self.assertEqual(next_step('read -r count; "$0" solve || exit 1'), in_a_file)
        self.assert_all_differ([in_a_file, next_step("cat >/dev/null"), next_step("cksum")])

    def test_any_command_with_relative_paths(self):
        self.check(
            "--",
            "sh",
            "-c",
            'test -z "$(ls)" && touch litter && "$0" solve',
            RUINS,
            verdict="agrees",
        )
        self.solution("solution.py")
        self.check("--", "python3", "user/solution.py", verdict="agrees", games=2)

    def test_a_script_that_does_not_find_a_file_of_this_folder_is_not_accused(self):
        self.solution("solution.py")
        (self.home / "mine").symlink_to(RUINS)
        for before, file in ("python3", "user/solution.py"), ("exec", "./mine"):
            self.assertIn(file, self.refusal("check", "--", "sh", "-c", f"{before} {file} solve"))

    def test_a_link_left_in_the_place_of_the_input_is_not_written_through(self):
        kept = self.home / "kept"
        kept.write_text("mine")
        for flags in ("-sf", "-f"):
            script = f'"$0" solve input.txt && ln {flags} "$1" input.txt'
            self.check("--", "sh", "-c", script, RUINS, kept, verdict="agrees", games=10)
        self.assertEqual(kept.read_text(), "mine")

    def test_the_users_own_games(self):
        path = self.solution("solution.c", ("while (k--)", "for (k = 1; k--;)"))
        result = self.check("--input", EXAMPLE, path, verdict="wrong-answer")
        self.assertEqual(result["counterexample"]["input"], EXAMPLE.read_text())
        passing = self.check("--input", EXAMPLE.with_stem("1"), path, verdict="agrees")
        self.assertEqual(passing["games"], 1)
        first = "--games", 1, "--input", EXAMPLE.with_stem("1"), *("--input", EXAMPLE) * 7
        self.assertRegex(self.check_in_words(*first, path, status=0), r"\b7 of your games")
        self.check("--profile", "tiny", path, verdict="agrees")
        self.assertIn("ruins list profiles", self.refusal("check", "--profile", "x", path))
        illegal = self.home / "illegal.in"
        illegal.write_text("11" + EXAMPLE.read_text()[1:])
        place, cause = self.refusal("check", "--input", illegal, path).split(": ", 1)
        self.assertEqual(place, f"{illegal}:1")
        self.assertIn(11, numbers_in(cause))

    def test_output_stays_text(self):
        path = self.solution(
            "solution.c", at_start(r'puts("\033[2J<script>x\377"); return 0;'), name="<b>\033.c"
        )
        result = self.ruins("check", *UNHURRIED, "--out", "found", path, status=1)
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
