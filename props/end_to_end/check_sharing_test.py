"""Games of `ruins check` share the start of a C or C++ solution, and none can tell."""
from check_support import ROW_FIRST, at_start
from support import Case


class Sharing(Case):
    def test_a_global_may_have_the_name_of_a_system_call(self):
        changes = (
            ("#include <stdio.h>", "#include <iostream>\nint read, fork;"),
            at_start("std::ios::sync_with_stdio(false);"),
            ('scanf("%d %d", &k, &m)', "std::cin >> k >> m"),
            ('scanf("%d", &board[i / 5][i % 5])', "std::cin >> board[i / 5][i % 5]"),
            ('scanf("%d", &wall[i])', "std::cin >> wall[i]"),
        )
        self.check(self.solution("solution.c", *changes, name="a.cpp"), verdict="agrees")
        path = self.solution("solution.c", *changes, ROW_FIRST, name="a.cpp")
        self.check(path, verdict="wrong-answer", mistakes=["tie-row-first"])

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
