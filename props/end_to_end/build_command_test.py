"""--build, --keep and the lines of a crash, on an engine of several files."""
import itertools
import json
import re
import shutil
from xml.etree import ElementTree

from repository_support import PLAIN_BUILD, READS_TOO_FAR, WRONG, RepositoryCase
from support import EXAMPLE, ROOT

# It builds in its tree, names its own compiler and flags, and links without them.
MAKEFILE = """CC = /usr/bin/gcc
CFLAGS = -O2 -fPIC -g
libmine.so: src/moves.o src/play.o src/relics.o
\t$(CC) -shared $^ -o $@
"""
MAKE = 'make && cp libmine.so "$OUT"'
PARTLY_BUILT = 'gcc -fPIC -c src/relics.c && $CC $CFLAGS -shared relics.o src/[mp]*.c -o "$OUT"'


class BuildCommand(RepositoryCase):
    def agree(self, build=PLAIN_BUILD, *flags, **more):
        quick = "--seed", 1, "--games", 50, "--oracle", "scalar"
        return self.ruins_json("agree", *quick, "--build", build, *flags, **more)

    def place_of(self, result):
        return f"{result['source']}:{result['line']}"

    def test_a_makefile_gets_the_sanitizers_in_spite_of_its_old_objects(self):
        (self.repository / "Makefile").write_text(MAKEFILE)
        (self.repository / ".gitignore").write_text("*.so\n*.o\nconfig.h\n")
        # Without a file that git ignores and one beside the repository, it does not build.
        (self.repository / "config.h").write_text('#include "../beside.h"')
        (self.home / "beside.h").touch()
        self.change("src/play.c", "#include <", '#include "../config.h"\n#include <')
        place = self.change(*READS_TOO_FAR)
        self.call("make", "src/moves.o", "src/relics.o")
        before = self.git("status", "--porcelain", "--ignored")
        result = self.agree(MAKE, cwd=self.repository / "src", status=1)
        self.assertEqual((result["engine"], self.place_of(result)), (self.NAME, place))
        self.assertIn("runtime error: ", result["counterexample"]["step"]["got"])
        self.assertEqual(self.git("status", "--porcelain", "--ignored"), before)

        # On another machine, the repository lies elsewhere.
        self.repository = self.repository.rename(self.home / "moved")
        self.ruins("replay", result["counterexample"]["finding"], status=1)
        self.undo(*READS_TOO_FAR)
        self.ruins("replay", result["counterexample"]["finding"])

    def test_a_submodule_is_built_anew_in_spite_of_its_old_objects(self):
        (self.repository / "Makefile").write_text(MAKEFILE)
        self.git("rm", "-r", "--cached", "--quiet", "src")
        (self.repository / "src/.gitignore").write_text("*.o\n")
        for words in (("init",), ("add", "."), ("commit", "--message", "Begin")):
            self.git("-C", "src", *words)
        self.git("submodule", "add", "./src", "src")
        self.call("make", "src/moves.o", "src/relics.o")
        self.change(*WRONG)
        self.agree(MAKE, "--no-sanitize", status=1)

    def test_committed_objects_hide_no_change(self):
        (self.repository / "Makefile").write_text(MAKEFILE)
        self.call("make", "CPPFLAGS=-I" + str(ROOT / "solver/include"))
        self.commit("Take everything")
        self.change(*WRONG)
        self.agree(MAKE, "--no-sanitize", status=1)

    def test_an_earlier_library_is_made_again_or_missed_whether_git_ignores_it_or_not(self):
        makers = {
            "moves.a": "$CC -fPIC -c src/moves.c && ar rc moves.a moves.o",
            "moves.so": "$CC -fPIC -c src/moves.c -o moves.so",
        }
        self.call("sh", "-ec", ";".join(["CC=gcc", *makers.values()]))
        self.change(*WRONG)
        for name, ignored in itertools.product(makers, ("", "/moves.*")):
            (self.repository / ".gitignore").write_text(ignored)
            link = f'$CC -shared src/play.c src/relics.c {name} -o "$OUT"'
            if_absent = f"{{ [ -e {name} ] || {{ {makers[name]}; }} }} && {link}"
            self.agree(if_absent, "--no-sanitize", status=1)
            self.assertRegex(self.refusal("agree", "--build", link), f"(?s){name}.*full path")
        self.agree(link.replace(name, f"'{self.repository / name}'"), "--no-sanitize")

    def test_the_library_of_an_earlier_build_is_not_tested(self):
        self.ruins("compile", "--build", PLAIN_BUILD, "libmine.so")
        (self.repository / "Makefile").write_text(MAKEFILE.replace("libmine", "librenamed"))
        self.commit("Take everything")
        self.assertRegex(self.refusal("laws", "--build", MAKE), r"(?s)cp: .*libmine\.so.*--with")

    def test_a_second_attempt_has_neither_the_users_build_folder_nor_that_of_the_first(self):
        (notes := self.home / "build/notes").parent.mkdir()
        notes.touch()
        (self.home / "beside").touch()
        build = f"mkdir ../build && rm -f ../build/* && ls ../beside && {PLAIN_BUILD}"
        self.agree(build, "--no-sanitize")
        self.assertTrue(notes.exists())
        refusal = self.refusal("agree", "--build", "mkdir -p ../build && ls ../build/notes")
        self.assertIn("not given your ../build", refusal)

    def test_a_build_may_write_a_larger_file_than_an_engine(self):
        self.agree(f"truncate -s 300M table && {PLAIN_BUILD}", "--no-sanitize")

    def test_a_crash_and_a_hang_have_their_lines(self):
        for code in ("*(volatile int*)0 = 0;", "for (volatile int i = 0;; i = 1) {}"):
            slip = "src/moves.c", "    return most;", f"    if (most == 7) {code}\n    return most;"
            place = self.change(*slip)
            result = self.agree(PLAIN_BUILD, "--timeout", "200ms", status=1)
            self.assertEqual(self.place_of(result), place)
            self.assertNotIn("\x1e", result["counterexample"]["errors"])
            self.undo(*slip)

    def test_a_build_that_fails_or_leaves_nothing_is_no_verdict(self):
        for build, words in (
            ("touch litter; echo the $((6 * 7))nd cause; false", "the 42nd cause"),
            ("echo done", "$OUT"),
            ('echo text > "$OUT"', "file too short"),
        ):
            refusal = self.ruins("laws", "--build", build, "--junit", "../laws.xml", status=2)
            self.assertIn(words, refusal.stderr)
            self.assertNotIn("earlier builds", refusal.stderr)
            error = ElementTree.parse(self.home / "laws.xml").find(".//error")
            self.assertIn(words, error.get("message"))
        self.assert_untouched()
        outside = self.ruins("agree", "--build", PLAIN_BUILD, cwd=self.home, status=2)
        self.assertRegex(outside.stderr, f"--build.*{self.home}")

    def test_a_build_that_compiles_nothing_is_not_called_sanitized(self):
        self.ruins("compile", "--build", PLAIN_BUILD, "../ready.so")
        self.assertEqual(self.agree('cp ../ready.so "$OUT"')["sanitized_games"], {self.NAME: 0})

    def test_a_build_with_sanitizers_of_its_own_is_told_so(self):
        refusal = self.refusal("agree", "--build", PLAIN_BUILD + " -fsanitize=address")
        self.assertIn("with a sanitizer", refusal)

    def test_the_sources_that_another_compiler_builds_are_named(self):
        for build, named in ((PARTLY_BUILT, ["relics.c"]), (PLAIN_BUILD + " -fopenmp", [])):
            notes = self.ruins("laws", "--games", 2, "--build", build).stderr
            self.assertEqual(re.findall(r"\w+\.c\b", notes), named)

    def test_a_replay_builds_the_clone_that_it_is_in_and_no_other_repository(self):
        self.git("clone", "--quiet", self.repository, clone := self.home / "clone")
        self.git("init", "--quiet", other := self.home / "other")
        self.change(*WRONG)
        finding = self.agree(status=1)["counterexample"]["finding"]
        shallow = self.home / "shallow" / self.NAME
        self.commit("Take the last of equal moves")
        self.git("-C", clone, "commit", "--allow-empty", "-m", "Go on")
        self.git("clone", "--quiet", "--depth=1", clone.as_uri(), shallow)
        for here, built, status in (
            (clone, clone, 0), (shallow, shallow, 0), (other, self.repository, 1),
        ):
            self.assertIn(str(built), self.ruins("replay", finding, cwd=here, status=status).stderr)
        self.undo(*WRONG)
        self.repository = clone
        self.change(*WRONG)
        self.assertEqual(self.ruins_json("replay", finding, status=1)["result"], "fails")

    def test_a_hook_keeps_its_index(self):
        self.change("src/play.c", "int turn = 0;", "int turn = 0; ")
        self.git("add", "--all")
        self.environment["GIT_INDEX_FILE"] = str(self.repository / ".git/index")
        self.ruins("solve", "--build", PLAIN_BUILD, EXAMPLE)
        self.assertEqual(self.git("status", "--porcelain"), "M  src/play.c")

    def test_kept_games_come_first_and_each_is_kept_once(self):
        self.change(*WRONG)
        kept = self.repository / "kept"
        first = self.agree(PLAIN_BUILD, "--keep", kept, status=1)["counterexample"]
        [file] = kept.iterdir()
        self.assertEqual((str(file), file.read_text()), (first["kept"], first["input"]))
        again = self.agree(PLAIN_BUILD, "--keep", kept, "--profile", "full", status=1)
        self.assertEqual((again["games"], list(kept.iterdir())), (0, [file]))

        result = self.ruins_json("check", "--keep", kept, "--", "echo", "17 3", status=1)
        self.assertEqual((result["games"], list(kept.iterdir())), (1, [file]))
        result = self.ruins_json("check", "--keep", "more", "--", "echo", "17 3", status=1)
        self.assertEqual(self.count_legal_games("more"), 1)

    def test_an_illegal_kept_game_does_not_stop_a_new_one_from_being_kept(self):
        kept = self.home / "kept"
        kept.mkdir()
        (kept / "illegal.in").write_text("1 10\n" + "1 1 1 1 1\n" * 5 + "1 " * 10)
        silent = self.home / "silent.c"
        arguments = "int k, const uint8_t* b, const uint8_t* w, int m, int* s"
        silent.write_text(f"int ruins_play({arguments}) {{ return 0; }}")
        result = self.ruins_json("agree", "--with", silent, "--keep", kept, status=1)
        self.assertIn(result["counterexample"]["kept"], map(str, kept.glob("[0-9a-f]*.in")))

    def test_a_folder_stands_for_its_files_of_games(self):
        games = self.home / "games"
        (games / "deeper").mkdir(parents=True)
        for name in ("a.in", "deeper/b.txt"):
            shutil.copy(EXAMPLE, games / name)
        for name in ("a.ans", "README", ".gitkeep"):
            (games / name).write_text("no game")
        self.assertEqual(self.ruins("solve", games).stdout, "17 3\n" * 2)
        self.assertEqual(self.ruins("trace", games).stdout.count(str(games)), 2)
        self.assertEqual(json.loads(self.ruins("agree", "--json", games).stdout)["games"], 2)
        self.ruins("solve", self.home / "tmp", status=2)
