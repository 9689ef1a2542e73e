"""`ruins check`, on contest-style solutions that share nothing with the catalogue's engine."""
import resource
import shutil
import signal
from pathlib import Path

from support import EXAMPLE, ROOT, RUINS, Case, line_of, processes_mentioning

ROW_FIRST = ("r = place % 3, c = place / 3", "r = place / 3, c = place % 3")
PER_LINE = ('"%d ", score', '"%d\\n", score')


def at_start(code):
    return ("int k, m;", f"int k, m; {code}")


class Naming(Case):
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

    def test_the_finding_in_words_and_files(self):
        path = self.solution("solution.py", ("m[2], m[1]))", "m[1], m[2]))"), name="유적 $(x).py")
        output = self.ruins("check", "--seed", 1, "--out", "found", path, status=1).stdout
        self.assertIn("You break ties by row before column.", output)
        self.assertTrue(output.endswith("Next: Mend that, and check again.\n"))
        self.assertRegex(output, r"both score \d+, and the rules pick the smaller column")
        self.assertEqual(
            sorted(p.suffix for p in (self.home / "found").iterdir()), [".ans", ".html", ".in"]
        )
        self.assertEqual(list(path.parent.iterdir()), [path])
        self.assertEqual(list((self.home / "tmp").iterdir()), [])

    def test_korean_and_a_summary_of_several(self):
        self.environment["LC_ALL"] = "ko_KR.UTF-8"
        files = self.solution("solution.c", name="right.c"), self.solution("solution.c", ROW_FIRST)
        output = self.ruins("check", "--games", 40, *files, status=1).stdout
        self.assertIn("동점일 때 열보다 행을 먼저 비교합니다.", output)
        self.assertEqual(output.count("다음 할 일: "), 2)
        self.assertRegex(output, r"agrees +40  - .*right.c\nwrong-answer +\d+  tie-row-first")


class Running(Case):
    def test_sources_as_people_save_them(self):
        def as_windows(encoding):
            return lambda text: text.replace("contest", "대회").replace("\n", "\r\n").encode(encoding)

        for encoding in ("cp949", "utf-16", "utf-8-sig"):
            for template in ("solution.c", "solution.py"):
                self.check(
                    self.solution(template, encode=as_windows(encoding)), verdict="agrees", games=3
                )
        msvc = (
            ("scanf(", "scanf_s("),
            ("void spin", "int spin"),
            ("<stdio.h>", "<cstdio>"),
            at_start('freopen("input.txt", "r", stdin);'),
        )
        result = self.check(self.solution("solution.c", *msvc, name="-o 풀이.cpp"), verdict="agrees")
        self.assertRegex(" ".join(result["warnings"]), "scanf_s belongs to .* reads input.txt")

    def test_another_standard_is_tried_only_where_it_may_help(self):
        calls = self.home / "calls"
        compiler = self.home / "g++"
        compiler.write_text(f'#!/bin/sh\necho >> {calls}\nexec {shutil.which("g++")} "$@"\n')
        compiler.chmod(0o755)
        self.environment["PATH"] = f"{self.home}:{self.environment['PATH']}"
        path = self.solution("solution.c", at_start("oops;"), name="a.cpp")
        self.check(path, verdict="compile-error")
        self.assertEqual(calls.read_text(), "\n")
        for change in (
            ("int board", "#include <bit>\nint two = std::popcount(3u), board"),
            ("int board", "#include <cstddef>\nusing namespace std; int byte, b = byte, board"),
        ):
            path = self.solution("solution.c", change, ROW_FIRST, name="a.cpp")
            self.check(path, verdict="wrong-answer", mistakes=["tie-row-first"])

    def test_a_header_is_precompiled_when_met_twice_and_changes_no_verdict(self):
        def headers():
            return list(self.home.glob("cache/ruins/*/prelude.hpp.gch"))

        def with_header(*changes, before=""):
            top = ("#include <stdio.h>", f"{before}#include <iostream>\n#include <stdio.h>")
            return self.solution("solution.c", top, *changes, name="a.cpp")

        for kept in (0, 1):
            self.check(with_header(ROW_FIRST), verdict="wrong-answer", mistakes=["tie-row-first"])
            self.assertEqual(len(headers()), kept)
        self.check(with_header(at_start("std::vector<int> v;")), verdict="compile-error")
        self.check(with_header(before="#define ostream 7\n"), verdict="compile-error")
        unused = "#include <iostream>\n#if 0\n#include <vector>\n#endif\nstd::vector<int> v;\n"
        for _ in range(2):
            self.check(with_header(before=unused), verdict="compile-error")
        self.assertEqual(len(headers()), 1)
        self.environment["XDG_CACHE_HOME"] = str(EXAMPLE)
        self.check(with_header(ROW_FIRST), verdict="wrong-answer", mistakes=["tie-row-first"])

    def test_a_damaged_cache_accuses_nobody(self):
        path = self.solution("solution.c")
        self.check("--input", EXAMPLE, path, verdict="agrees")
        [kept] = self.home.glob("cache/ruins/*/witness.so")
        whole = kept.read_bytes()
        kept.write_bytes(whole[:4096])
        self.check("--input", EXAMPLE, path, verdict="agrees")
        self.assertEqual(len(kept.read_bytes()), len(whole))

    def test_a_global_may_have_the_name_of_a_system_call(self):
        changes = (
            ("#include <stdio.h>", "#include <iostream>\nint read, fork;"),
            at_start("std::ios::sync_with_stdio(false);"),
            ('scanf("%d %d", &k, &m)', "std::cin >> k >> m"),
            ('scanf("%d", &board[i / 5][i % 5])', "std::cin >> board[i / 5][i % 5]"),
            ('scanf("%d", &wall[i])', "std::cin >> wall[i]"),
        )
        self.check(self.solution("solution.c", *changes, name="a.cpp"), verdict="agrees")

    def test_only_the_search_for_the_cause_shares_a_start(self):
        mark = at_start(f'if (getenv("RUINS_GAMES")) mkdir("{self.home}/shared", 0700);')
        top = ("#include <stdio.h>", "#include <stdio.h>\n#include <sys/stat.h>")
        self.check(self.solution("solution.c", top, mark), verdict="agrees")
        self.assertFalse((self.home / "shared").exists())
        path = self.solution("solution.c", top, mark, ROW_FIRST)
        self.check(path, verdict="wrong-answer", mistakes=["tie-row-first"])
        self.assertTrue((self.home / "shared").exists())

    def test_a_hang_on_the_last_game_of_a_hosts_life_is_survived(self):
        late = f'if (getenv("RUINS_GAMES") && twelfth("{self.home}/runs")) for (;;) {{}}'
        counter = (
            "#include <stdio.h>\n#include <fcntl.h>\n#include <unistd.h>\n"
            "int twelfth(char* path) { int f = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);"
            ' write(f, "", 1); return lseek(f, 0, SEEK_CUR) == 12; }'
        )
        changes = ("#include <stdio.h>", counter), ("while (k--)", f"{late} while (k--)"), ROW_FIRST
        path = self.solution("solution.c", *changes)
        self.check("--jobs", 1, path, verdict="wrong-answer", mistakes=["tie-row-first"])

    def test_other_failures_show_in_the_search_for_the_cause(self):
        for code, verdict in (
            ("memset(malloc(140 << 20), 1, 140 << 20);", "memory-limit"),
            ('fprintf(stderr, "%*d", 40 << 20, 0);', "output-limit"),
            ("abort();", "crash"),
        ):
            long_wall = ("while (k--)", f"if (k == 3 && m == 300) {code} while (k--)")
            path = self.solution("solution.c", ROW_FIRST, long_wall)
            result = self.check(
                "--memory", "128M", path, verdict="wrong-answer", mistakes=["tie-row-first"]
            )
            self.assertEqual([other["verdict"] for other in result["also"]], [verdict])

    def test_python_finds_what_lies_beside_it(self):
        header = (
            "# coding: cp949\nimport heapq, os, sys, helper\n"
            "sys.stdin = open(os.path.join(os.path.dirname(__file__), 'input.txt'))  # 입력\n"
        )
        path = self.solution("solution.py", ('"""A', header + '"""A'))
        path.with_name("helper.py").write_text("")
        path.with_name("heapq.py").write_text("raise SystemExit('my own exercise')")
        self.assertIn("It uses helper,", self.check(path, verdict="agrees", games=3)["warnings"][0])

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

    def test_each_trouble_has_its_verdict(self):
        for code, verdict in (
            ("abort();", "crash"),
            ("for (;;) {}", "timeout"),
            ('for (;;) puts("x");', "output-limit"),
            ("for (;;) memset(malloc(1 << 20), 1, 1 << 20);", "memory-limit"),
            ('freopen("입력.txt", "r", stdin); k = m = 0;', "missing-file"),
            ("oops", "compile-error"),
            ('printf("%d ", getpid());', "nondeterministic"),
        ):
            with self.subTest(verdict):
                timeout = "200ms" if verdict == "timeout" else "20s"
                result = self.check(
                    "--timeout", timeout, "--memory", "32M",
                    self.solution("solution.c", at_start(code)),
                    verdict=verdict,
                )
                if verdict in ("crash", "timeout"):
                    self.assertEqual(result["line"], line_of("solution.c", "int k, m;"))

    def test_a_file_that_it_can_do_without_is_not_the_trouble(self):
        probe = at_start('if (fopen("mine.txt", "r")) freopen("mine.txt", "r", stdin);')
        path = self.solution("solution.c", probe, ("times <= 3", "times < 3"))
        self.check(path, verdict="wrong-answer", mistakes=["no-270"])

    def test_a_file_of_the_authors_is_the_trouble_even_if_it_is_there(self):
        own = ROOT / "corpus/examples/1.in"
        for path in (
            self.solution("solution.c", at_start(f'freopen("{own}", "r", stdin);')),
            self.solution(
                "solution.py", ("\nmain()", f"\nimport sys\nsys.stdin = open('{own}')\nmain()")
            ),
        ):
            self.assertEqual(self.check(path, verdict="missing-file")["detail"], str(own))

    def test_a_file_that_is_only_written_or_mentioned_is_not_the_trouble(self):
        files = at_start('freopen("input.txt", "r", stdin); fopen("log.txt", "w"); // open("a")')
        path = self.solution("solution.c", files, ("times <= 3", "times < 3"))
        self.check(path, verdict="wrong-answer", mistakes=["no-270"])

    def test_trouble_with_the_machine_accuses_nobody(self):
        def limited(kind, value):
            return lambda: resource.setrlimit(kind, (value, value))

        right = self.solution("solution.c")
        for limit in limited(resource.RLIMIT_FSIZE, 4096), limited(resource.RLIMIT_NOFILE, 12):
            result = self.ruins("check", "--jobs", 4, right, status=2, preexec_fn=limit)
            self.assertRegex(result.stderr, "File size limit|File too large|Too many open files")
        result = self.ruins_json(
            "check", "--games", 3, right, preexec_fn=limited(resource.RLIMIT_AS, 2 << 30)
        )
        self.assertIn("The sanitized build could not run", result["warnings"][0])

        needy = self.solution("solution.py", ("from coll", "import not_installed\nfrom coll"))
        result = self.ruins("check", "--games", 3, needy, right, status=2)
        self.assertIn("No module named 'not_installed'", result.stderr)
        self.assertIn("solution.c: agrees", result.stdout)

        script = self.home / "run.sh"
        script.write_bytes(b"#!/bin/sh\r\ntrue\r\n")
        script.chmod(0o755)
        self.assertIn("carriage return", self.ruins("check", "--", script, status=2).stderr)

    def test_a_noisy_solution_does_not_spoil_the_next(self):
        noise = at_start('for (int i = 0; i < 100000; i++) printf("%d ", i % 7);')
        files = self.solution("solution.c", noise, name="noisy.c"), self.solution("solution.c")
        output = self.ruins("check", "--games", 5, "--memory", "16M", *files, status=1).stdout
        self.assertRegex(output, r"agrees +5  - +\S*solution.c")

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
        self.assertIn("illegal.in:1: this game is not legal: K is 11", result.stderr)

    def test_a_hang_shows_the_line_of_its_loop(self):
        place = "scores.append(score)"
        path = self.solution("solution.py", (place, "while True: pass"))
        result = self.check("--timeout", "400ms", "--input", EXAMPLE, path, verdict="timeout")
        self.assertEqual(result["line"], line_of("solution.py", place))

    def test_a_hang_inside_a_call_shows_the_caller_too(self):
        path = self.solution("solution.c", ("int total = 0,", "for (;;) {} int total = 0,"))
        inner, outer = (line_of("solution.c", text) for text in ("int total", "got = collect();"))
        self.assertIn(
            f"stopped at line {inner}. It was called from line {outer}.",
            self.ruins("check", "--timeout", "400ms", "--input", EXAMPLE, path, status=1).stdout,
        )

    def test_a_mistyped_command_accuses_nobody(self):
        result = self.ruins("check", "--", "python3", "nosuch.py", status=2)
        self.assertIn("nosuch.py, which is not here", result.stderr)

    def test_troubles_beside_the_rules_are_spelt_out(self):
        for change, words in (
            (at_start('FILE* f; freopen_s(&f, "out.txt", "w", stdout);'), "to the file out.txt"),
            (("    return 0;\n}", "    return 3;\n}"), "it must end with status 0"),
        ):
            path = self.solution("solution.c", change)
            self.assertIn(words, self.ruins("check", path, status=1).stdout)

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

    def test_a_missing_compiler_names_its_package(self):
        self.environment["PATH"] = str(self.home)
        self.assertIn(
            "apt install default-jdk-headless",
            self.ruins("check", self.solution("Main.java"), status=2).stderr,
        )

    def test_sanitizer_reports_are_only_warnings(self):
        path = self.solution("solution.c", at_start("volatile int past = 400; m = wall[past];"))
        self.assertIn(
            "solution.c:", self.check("--sanitize", path, verdict="agrees")["warnings"][0]
        )

    def test_a_slip_on_a_dead_turn_is_warned_of_without_a_flag(self):
        slip = ("if (best == 0) break;", "if (best == 0) { mark[best - 1][0] = 0; break; }")
        result = self.check(self.solution("solution.c", slip, name="a b.cpp"), verdict="agrees")
        line = line_of("solution.c", slip[0])
        self.assertIn(f"a b.cpp:{line}: runtime error: index -1", result["warnings"][0])

    def test_a_vague_stage_comes_with_the_index_that_is_out_of_range(self):
        path = self.solution("solution.c", ("c > 4 ||", "c > 5 ||"))
        line = line_of("solution.c", "c > 4 ||")
        [first, *_] = self.check(path, verdict="wrong-answer")["warnings"]
        self.assertIn(f"solution.c:{line}: runtime error: index 5", first)

    def test_no_angle_is_singled_out_when_all_fare_alike(self):
        path = self.solution("solution.c", (" + paint(r, c - 1, piece, id)", ""))
        output = self.ruins("check", "--seed", 1, path, status=1).stdout
        self.assertIn("games with one relic of three", output)
        self.assertNotRegex(output, "° moves? (is|are)")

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
        escapee = f"setsid sh -c 'touch {mark}; sleep 100; : {mark}' & sleep 100"
        self.check("--timeout", "100ms", "--", "sh", "-c", escapee, verdict="timeout")
        self.assertEqual(processes_mentioning(mark), [])
        for number, status in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
            mark.unlink()
            process = self.start(
                RUINS, "check", "--timeout", "100s", "--jobs", 1, "--", "sh", "-c", escapee
            )
            self.wait_until(mark.exists)
            process.send_signal(number)
            self.assertEqual(process.wait(), status)
            self.wait_until(lambda: not processes_mentioning(mark), 20)
            self.assertEqual(list((self.home / "tmp").iterdir()), [])
