"""`ruins check` judges by what a run did, and blames nobody for the machine."""
import resource

from check_support import ROW_FIRST, at_start
from support import EXAMPLE, ROOT, UNHURRIED, Case, line_of, numbers_in


class Verdicts(Case):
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
                limit = ("--timeout", "200ms") if verdict == "timeout" else ()
                path = self.solution("solution.c", at_start(code))
                result = self.check(*limit, "--memory", "32M", path, verdict=verdict)
                if verdict == "crash":
                    self.assertEqual(result["line"], line_of("solution.c", "int k, m;"))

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

    def test_words_about_the_machine_do_not_excuse_a_crash(self):
        words = at_start('fputs("No space left on device", stderr); abort();')
        self.check(self.solution("solution.c", words), verdict="crash")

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
            cause = self.refusal("check", *UNHURRIED, "--jobs", 4, right, preexec_fn=limit)
            self.assertRegex(cause, "ulimit -[fn]|File too large|Too many open files")
        few = "check", *UNHURRIED, "--games", 3
        result = self.ruins_json(
            *few, right, preexec_fn=limited(resource.RLIMIT_AS, 2 << 30), status=2
        )
        self.assertEqual(
            (result["verdict"], result["games"], result["sanitized_games"]), ("incomplete", 3, 0)
        )
        self.assertRegex(result["warnings"][0], "ulimit -v|ASan|AddressSanitizer")

        needy = self.solution("solution.py", ("from coll", "import not_installed\nfrom coll"))
        result = self.ruins(*few, needy, right, status=2)
        self.assertIn("No module named 'not_installed'", result.stderr)
        self.assertIn("solution.c: agrees", result.stdout)

        script = self.home / "run.sh"
        script.write_bytes(b"#!/bin/sh\r\ntrue\r\n")
        script.chmod(0o755)
        self.assertRegex(self.refusal("check", "--", script), r"run\.sh.*\bCR\b")

    def test_a_noisy_solution_does_not_spoil_the_next(self):
        noise = at_start('for (int i = 0; i < 100000; i++) printf("%d ", i % 7);')
        files = self.solution("solution.c", noise, name="noisy.c"), self.solution("solution.c")
        flags = *UNHURRIED, "--games", 5, "--memory", "16M"
        _, second = self.ruins_json_lines("check", *flags, *files, status=1)
        self.assertEqual((second["verdict"], second["games"]), ("agrees", 5))

    def test_a_mistyped_command_accuses_nobody(self):
        self.assertIn("nosuch.py", self.refusal("check", *UNHURRIED, "--", "python3", "nosuch.py"))

    def test_an_answer_in_a_file_is_spelt_out(self):
        to_a_file = at_start('FILE* f; freopen_s(&f, "out.txt", "w", stdout);')
        self.assertIn("out.txt", self.check_in_words(self.solution("solution.c", to_a_file)))

    def test_a_right_answer_with_a_wrong_status_is_told_from_a_crash(self):
        def told(script):
            words = "--input", EXAMPLE, "--", "sh", "-c", script
            return self.check_in_words(*words).split(": crash\n")[1].splitlines()[0]

        right, wrong = told("echo 17 3; exit 5"), told("echo 17; exit 5")
        self.assertEqual((sorted(numbers_in(right)), numbers_in(wrong)), ([0, 5], [5]))
