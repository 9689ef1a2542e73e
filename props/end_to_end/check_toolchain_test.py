"""What newer compilers and Pythons do otherwise. `scripts/test toolchains` runs it with those."""
import resource
import shutil

from check_support import at_start
from support import EXAMPLE, RUINS, UNHURRIED, Case, line_of


class Native(Case):
    def test_old_c_compiles(self):
        changes = (
            ("#include <string.h>", "count; int* place = 0L + 1; long* first = &count;"),
            ("int main(void)", "nothing(a) { return; }\ntypedef int bool;\nmain()"),
        )
        path = self.solution("solution.c", *changes)
        for flags in (), ("--flags=-Wall",):
            self.check(*flags, "--no-sanitize", path, verdict="agrees", games=3)

    def test_a_function_without_its_return_returns(self):
        path = self.solution("solution.c", ("void spin", "int spin"), name="a.cpp")
        self.check("--no-sanitize", path, verdict="agrees", games=3)

    def test_only_the_sanitized_pass_checks_an_index_into_a_vector(self):
        changes = (
            ("int main(", "#include <vector>\nint main("),
            at_start("std::vector<int> v(3); v.reserve(9); v[4] = 0;"),
        )
        path = self.solution("solution.c", *changes, name="a.cpp")
        self.check(path, verdict="memory-error", games=3)

    def test_char_is_signed_where_the_compiler_is_as_on_arm(self):
        path = self.solution("solution.c", at_start("if ((char)-1 > 0) abort();"))
        gcc = self.home / "gcc"
        gcc.write_text(f'#!/bin/sh\nexec "{shutil.which("gcc")}" -funsigned-char "$@"\n')
        gcc.chmod(0o755)
        self.environment["PATH"] = f"{self.home}:{self.environment['PATH']}"
        self.check("--no-sanitize", path, verdict="agrees", games=3)

    def test_a_crash_is_not_handed_to_the_systems_collector(self):
        if resource.getrlimit(resource.RLIMIT_CORE)[1] == 0:
            self.skipTest("the limit cannot be raised here")
        script = 'grep -q "core file size  *1 " /proc/self/limits && "$0" solve'
        self.check("--", "sh", "-c", script, RUINS, verdict="agrees", games=1)


class Python(Case):
    def setUp(self):
        super().setUp()
        self.environment["FORCE_COLOR"] = "1"

    def begun_with(self, code):
        return self.solution("solution.py", ("def main():", f"def main():\n    {code}"))

    def test_printing_a_traceback_is_not_reading_a_file(self):
        for code in "[][0]", "import traceback; traceback.print_stack(); [][0]":
            result = self.check("--input", EXAMPLE, self.begun_with(code), verdict="crash")
            self.assertEqual(result["line"], line_of("solution.py", "def main") + 1)

    def test_a_traceback_shows_only_the_solution_and_no_colours(self):
        path = self.begun_with("open('a')")
        result = self.check("--input", EXAMPLE, path, verdict="missing-file")
        self.assertIn("open('a')", result["counterexample"]["errors"])
        self.assertNotRegex(result["counterexample"]["errors"], r"prepare|_open|<string>|\[0m")
        refused = self.check(self.begun_with("def"), verdict="compile-error")
        self.assertNotIn("[0m", refused["detail"])

    def test_a_missing_module_accuses_nobody(self):
        path = self.begun_with("import not_installed")
        for words in (path,), ("--", "python3", path):
            self.assertIn("not_installed", self.refusal("check", *UNHURRIED, *words))

    def test_a_fatal_signal_shows_its_line(self):
        path = self.begun_with("import os; os.abort()")
        result = self.check("--input", EXAMPLE, path, verdict="crash")
        self.assertEqual(result["line"], line_of("solution.py", "def main") + 1)
