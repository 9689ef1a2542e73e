"""`ruins check` builds sources as people write them."""
from check_support import ROW_FIRST, at_start
from support import Case


class Building(Case):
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
        first, second, *_ = result["warnings"]
        self.assertIn("scanf_s", first)
        self.assertIn("input.txt", second)

    def test_other_standards_are_tried_and_the_first_ones_errors_shown(self):
        path = self.solution("solution.c", at_start("oops;"), name="a.cpp")
        self.assertIn("oops", self.check(path, verdict="compile-error")["detail"])
        for change in (
            ("int board", "#include <bit>\nint two = std::popcount(3u), board"),
            ("int board", "#include <cstddef>\nusing namespace std; int byte, b = byte, board"),
        ):
            path = self.solution("solution.c", change, ROW_FIRST, name="a.cpp")
            self.check(path, verdict="wrong-answer", mistakes=["tie-row-first"])

    def test_a_global_may_have_the_name_of_a_system_call(self):
        changes = (
            ("#include <stdio.h>", "#include <iostream>\nint read, fork;"),
            at_start("std::ios::sync_with_stdio(false);"),
            ('scanf("%d %d", &k, &m)', "std::cin >> k >> m"),
            ('scanf("%d", &board[i / 5][i % 5])', "std::cin >> board[i / 5][i % 5]"),
            ('scanf("%d", &wall[i])', "std::cin >> wall[i]"),
        )
        self.check(self.solution("solution.c", *changes, name="a.cpp"), verdict="agrees")

    def test_python_finds_what_lies_beside_it(self):
        header = (
            "# coding: cp949\nimport heapq, os, sys, helper\n"
            "sys.stdin = open(os.path.join(os.path.dirname(__file__), 'input.txt'))  # 입력\n"
        )
        path = self.solution("solution.py", ('"""A', header + '"""A'))
        path.with_name("helper.py").write_text("")
        path.with_name("heapq.py").write_text("raise SystemExit('my own exercise')")
        self.assertIn("helper", self.check(path, verdict="agrees", games=3)["warnings"][0])

    def test_flags_for_c_do_not_give_python_the_modules_of_the_current_folder(self):
        (self.home / "re.py").write_text("raise SystemExit('my own exercise')")
        solutions = self.solution("solution.c"), self.solution("solution.py")
        self.ruins("check", "--games", 1, "--flags=-O2", *solutions, cwd=self.home)

    def test_input_txt_is_there_only_for_a_solution_that_cannot_read_without_it(self):
        def python(header):
            return self.solution("solution.py", ('"""A', f'import os, sys\n{header}\n"""A'))

        closes = ("while (k--) {", 'fclose(fopen("input.txt", "r")); while (k--) {')
        self.check(self.solution("solution.c", closes), verdict="crash", games=3)
        self.check(python("os.path.exists('input.txt') or oops"), verdict="crash", games=3)
        caught = "try: file = open('input.txt')\nexcept OSError: pass\nsys.stdin = file"
        self.check(python(caught), verdict="agrees", games=3)
        local = python("if os.path.exists('input.txt'): print('debug')")
        self.assertEqual(self.check(local, verdict="agrees", games=3)["warnings"], [])
        self.check(python("open('input.txt')"), verdict="crash", games=3)

    def test_right_solutions_with_common_habits_get_no_warning(self):
        files = 'freopen("input.txt", "r", stdin); freopen("output.txt", "w", stdout);'
        for change, *flags in (
            (at_start(f'if (fopen("input.txt", "r")) {{ {files} }}'),),
            (at_start('freopen("/dev/stdin", "r", stdin);'),),
            (at_start("typedef long long __int64;"),),
            (at_start('\n#ifndef ONLINE_JUDGE\n#include "debug.h"\n#endif\n'),),
            (at_start(""), "--flags=-fsanitize=address"),
        ):
            with self.subTest(change):
                path = self.solution("solution.c", change)
                result = self.check(*flags, path, verdict="agrees", games=3)
                self.assertEqual(result["warnings"], [])

    def test_a_header_beside_it_is_one_that_the_judge_lacks(self):
        path = self.solution("solution.c", at_start('\n#include "mine.h"\n'))
        path.with_name("mine.h").touch()
        [warning] = self.check(path, verdict="agrees", games=3)["warnings"]
        self.assertIn("mine.h", warning)

    def test_a_missing_compiler_names_its_package(self):
        self.environment["PATH"] = str(self.home)
        self.assertIn("default-jdk-headless", self.refusal("check", self.solution("Main.java")))
