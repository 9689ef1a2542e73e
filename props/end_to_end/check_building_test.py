"""`ruins check` builds sources as people write them, and its cache changes no verdict."""
import shutil

from check_support import ROW_FIRST, at_start
from support import EXAMPLE, Case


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
        [kept] = self.home.glob("cache/ruins/*/preload.so")
        whole = kept.read_bytes()
        kept.write_bytes(whole[:4096])
        self.check("--input", EXAMPLE, path, verdict="agrees")
        self.assertEqual(len(kept.read_bytes()), len(whole))

    def test_python_finds_what_lies_beside_it(self):
        header = (
            "# coding: cp949\nimport heapq, os, sys, helper\n"
            "sys.stdin = open(os.path.join(os.path.dirname(__file__), 'input.txt'))  # 입력\n"
        )
        path = self.solution("solution.py", ('"""A', header + '"""A'))
        path.with_name("helper.py").write_text("")
        path.with_name("heapq.py").write_text("raise SystemExit('my own exercise')")
        self.assertIn("It uses helper,", self.check(path, verdict="agrees", games=3)["warnings"][0])

    def test_a_missing_compiler_names_its_package(self):
        self.environment["PATH"] = str(self.home)
        self.assertIn(
            "apt install default-jdk-headless",
            self.ruins("check", self.solution("Main.java"), status=2).stderr,
        )
