"""The three uses in a user's repository, from the installed package and without our checkout."""
import contextlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from campaign_support import ONE_SLICE
from repository_support import (
    EXAMPLE_REPOSITORY, PLAIN_BUILD, READS_TOO_FAR, SLOWER, WRONG, RepositoryCase,
)
from support import BIN, EXAMPLE, HERE, ROOT

HIDING = "unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', ROOT
SHORT = "--time", ONE_SLICE, "--jobs", 1


def succeeds(*words):
    return subprocess.run(list(map(str, words)), capture_output=True).returncode == 0


class Repository(RepositoryCase):
    @classmethod
    def setUpClass(cls):
        cls.packages = Path(cls.enterClassContext(tempfile.TemporaryDirectory(suffix=" space")))
        cls.hiding = HIDING if succeeds(*HIDING, "true") else ()
        assert succeeds("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", cls.packages)
        [cls.package] = cls.packages.glob("ruins_*.deb")
        assert succeeds("dpkg-deb", "--extract", cls.package, cls.packages / "root")
        cls.program = cls.packages / "root/usr/bin/ruins"

    def ruins(self, *words, **more):
        return self.call(*self.hiding, self.program, *words, **more)

    def campaign(self, command, *words, status):
        self.ruins("campaign", command, "--dir", self.home / "nights", *words, status=status)
        return json.loads((self.home / "nights/report.json").read_text())

    @contextlib.contextmanager
    def without_our_corpus(self):
        corpus = self.program.parents[1] / "lib/ruins/corpus"
        aside = corpus.rename(corpus.with_name("aside"))
        try:
            yield
        finally:
            aside.rename(corpus)

    def all_three_uses(self):
        build = "--build", "./build.sh"
        self.ruins("laws", *build, "--games", 10)
        self.ruins("bench", "run", *build, "--save", "--rounds", 1)
        self.commit("Save the baseline")
        self.change(*SLOWER)
        slower = self.commit("Wait")
        self.assertIn("make_best_move", self.ruins("bench", "check", *build, status=1).stdout)
        self.change(*WRONG)
        wrong = self.commit("Take the last of equal moves")
        self.commit("Nothing")

        self.ruins("laws", *build, "--games", 10, status=1)
        [finding] = self.campaign("run", *build, *SHORT, "--only", "agree", status=1)["findings"]
        self.assertEqual(finding["commit"], self.git("rev-parse", "--short=12", "HEAD"))
        self.assertEqual(finding["first_bad_commit"], wrong)
        history = "--history", self.home / "history.json"
        steps = self.ruins("bench", "history", "HEAD~3..HEAD~1", *build, *history).stdout
        self.assertRegex(steps, rf"^{slower} Wait\n(  .*\n)*  .*/full.* \+\d+%")
        [counts] = json.loads(history[1].read_text())["toolchains"].values()
        before, after = (counts[self.git("rev-parse", slower + back)] for back in ("^", ""))
        self.assertTrue(after and all(after[job] > before[job] for job in after))
        other_flags = "--build", PLAIN_BUILD + " -fno-inline -funroll-all-loops"
        self.undo(*WRONG)
        self.commit("Mend it")
        steps = self.ruins("bench", "history", "HEAD~4..", *other_flags, *history).stdout
        self.assertNotRegex(steps, r"Mend it.*\n(  .*\n)*  .*instructions")
        self.assertIn(counts, json.loads(history[1].read_text())["toolchains"].values())
        self.ruins("bench", "plot", *history, "--out", self.home / "history.html")
        self.assertIn(f"<code>{slower[:7]}</code> Wait", (self.home / "history.html").read_text())
        self.assert_untouched()
        self.assertEqual(len(self.git("worktree", "list").splitlines()), 1)

    def test_the_debian_package_names_the_slower_commit_and_the_wrong_one(self):
        self.assertIn("libhwy1", self.call("dpkg-deb", "--field", self.package, "Depends").stdout)
        self.assertNotIn(str(ROOT / "corpus").encode(), self.program.read_bytes())
        wrong = self.solution("solution.c", ("times <= 3", "times < 3"))
        self.assertIn("no-270", self.ruins("check", wrong, status=1).stdout)
        self.all_three_uses()

    def test_an_installation_from_a_clone(self):
        if not os.environ.get("RUINS_LONG_TESTS"):
            self.skipTest("it builds everything again: set RUINS_LONG_TESTS")
        clone, prefix = self.home / "clone", self.home / "pre fix"
        self.git("clone", "--quiet", ROOT.as_uri(), clone)
        self.call("cmake", "-S", clone, "-B", clone / "b", "-GNinja", "-DRUINS_BUILD_TESTS=OFF")
        self.call("cmake", "--build", clone / "b")
        self.call("cmake", "--install", clone / "b", "--prefix", prefix)
        shutil.rmtree(clone)
        self.program = prefix / "bin/ruins"
        self.all_three_uses()

    def test_the_fuzzer_sees_their_branches_and_memory_and_an_ack_covers_one_bug(self):
        night = "--build", PLAIN_BUILD, *SHORT, "--only", "games"
        branches = self.campaign("run", *night, status=0)["branches"]
        self.assertEqual(set(branches), {"src/moves.c", "src/play.c", "src/relics.c"})

        place = self.change(*READS_TOO_FAR)
        commit = self.commit("Read too far")
        [finding] = self.campaign("run", *night, status=1)["findings"]
        self.assertIn(place, finding["detail"])
        self.assertTrue(finding["legal"])
        self.assertNotIn("ruins::", finding["summary"])
        self.assertEqual(finding["first_bad_commit"], commit)
        self.call("sh", "-c", finding["replay"], status=1)
        self.campaign("ack", finding["id"], "--why", "later", status=0)
        self.change(*SLOWER)
        self.campaign("run", *night, "--no-bisect", status=0)

        self.undo(*READS_TOO_FAR)
        commit = self.commit("Mend it")
        [finding] = self.campaign("run", *night, status=0)["findings"]
        self.assertEqual(finding["fixed_in"], commit)
        self.campaign("promote", "--build", PLAIN_BUILD, status=0)
        self.assertTrue(list(self.repository.glob("corpus/fuzz/games/*")))
        self.change(*READS_TOO_FAR)
        self.ruins("agree", "--build", PLAIN_BUILD, "corpus/regressions", status=1)
        self.ruins("validate", "corpus", status=1)

    def test_a_campaign_knows_its_engine_in_a_clone_of_another_name(self):
        def findings(status):
            night = "--build", PLAIN_BUILD, *SHORT, "--only", "agree", "--no-bisect"
            return self.campaign("run", *night, status=status)["findings"]

        def move_to(folder, *flags):
            self.git("clone", "--quiet", *flags, self.repository.as_uri(), self.home / folder)
            self.repository = self.home / folder

        self.change(*WRONG)
        self.commit("Take the last of equal moves")
        [first] = findings(1)
        self.assertEqual(first["signature"]["subject"], self.NAME)
        self.campaign("ack", first["id"], "--why", "later", status=0)
        # In another build, the kept copy has to excuse each game.
        self.change("src/moves.c", "int most = 0;", "volatile int most = 0;")
        for name, *flags in (("renamed",), ("shallow/renamed", "--depth=1")):
            self.commit(f"Go on as {name}")
            move_to(name, *flags)
            [known] = findings(0)
            self.assertEqual((known["id"], known["status"]), (first["id"], "known"))
            self.assertIsNone(known["doubt"])
        self.call("sh", "-c", known["replay"], status=1)

        for folder in ("another solver", "unrelated/renamed"):
            self.repository = self.home / folder
            shutil.copytree(EXAMPLE_REPOSITORY, self.repository)
            self.git("init", "--quiet")
            self.commit("Begin another")
            [known] = findings(0)
            self.assertEqual((known["status"], known["signature"]["subject"]), ("known", "renamed"))

    def test_an_older_commit_fixes_nothing_on_a_branch_or_clone_without_the_failing_one(self):
        night = "--build", PLAIN_BUILD, *SHORT, "--only", "agree", "--no-bisect"
        self.environment["GIT_COMMITTER_DATE"] = "2024-04-14T00:00:00Z"
        self.commit("Long ago")
        self.git("clone", "--quiet", self.repository.as_uri(), self.home / "clone")
        self.change(*WRONG)
        self.commit("Take the last of equal moves")
        self.campaign("run", *night, status=1)
        self.git("checkout", "--quiet", "-b", "side", "HEAD~")
        self.commit("Aside")
        self.campaign("run", *night, status=1)
        self.repository = self.home / "clone"
        self.campaign("run", *night, status=1)
        del self.environment["GIT_COMMITTER_DATE"]
        self.commit("Made since")
        self.campaign("run", *night, status=0)

    def test_nor_does_it_in_another_clone_of_an_engine_in_one_file(self):
        night = "--with", "mine.c", *SHORT, "--only", "agree", "--no-bisect"
        self.change("mine.c", "score > most)", "score > 0 && score >= most)")
        self.commit("Take the last of equal moves")
        self.campaign("run", *night, status=1)
        self.git("clone", "--quiet", self.repository.as_uri(), self.home / "clone")
        self.repository = self.home / "clone"
        self.git("checkout", "--quiet", "HEAD~")
        self.campaign("run", *night, status=1)

    def test_a_branch_that_began_in_the_days_of_an_earlier_bug_is_not_blamed(self):
        night = "--build", PLAIN_BUILD, *SHORT, "--only", "agree"
        self.change(*WRONG)
        self.commit("An earlier bug")
        self.git("checkout", "--quiet", "-b", "side")
        for number in range(6):
            self.commit(f"Do no harm {number}")
        self.git("checkout", "--quiet", "-")
        self.undo(*WRONG)
        self.commit("Mend it")
        self.campaign("run", *night, status=0)
        self.git("merge", "--no-edit", "side")
        self.change(*WRONG)
        culprit = self.commit("The same bug again")
        [finding] = self.campaign("run", *night, status=1)["findings"]
        self.assertEqual(finding["first_bad_commit"], culprit)

    def test_an_older_commit_is_built_from_its_own_files_and_the_folders_beside(self):
        (self.home / "common").mkdir()
        (self.repository / "src/rules.h").rename(self.home / "common/rules.h")
        self.git("add", "--all")
        self.git("commit", "--amend", "--no-edit")
        self.change(*WRONG)
        wrong = self.commit("Take the last of equal moves")
        (self.repository / "local.h").touch()
        flags = f'-I../common -include "{self.repository}/local.h"'
        build = f'cd "{self.repository}" && {PLAIN_BUILD} {flags}'
        [finding] = self.campaign("run", "--build", build, *SHORT, "--only", "agree", status=1)[
            "findings"
        ]
        self.assertEqual(finding["first_bad_commit"], wrong)

        self.undo(*WRONG)
        words = "bench", "compare", "HEAD~", "--build"
        for text in build, PLAIN_BUILD.replace("src/", f'{flags} "{self.repository}"/src/'):
            (script := self.home / "build.sh").write_text(text)
            self.assertIn("today's files", self.ruins(*words, f"sh {script}", status=125).stderr)
        self.git("mv", "mine.c", "renamed.c")
        renamed = PLAIN_BUILD.replace("src/*.c", f'"{self.repository}/renamed.c"')
        self.ruins(*words, renamed, status=125)

    def test_agree_alone_plays_the_committed_games_and_needs_no_clang(self):
        game = self.ruins("gen", "--seed", 77, "--profile", "uniform").stdout
        (self.repository / "corpus").mkdir()
        (self.repository / "corpus/ticket.txt").write_text(EXAMPLE.read_text() + game)
        board = "".join(f"\\{piece}" for piece in game.split()[2:27])
        slip = f'\n#ifdef __clang__\n#error\n#endif\nif (!memcmp(pieces, "{board}", 25)) return 0;'
        self.change("src/play.c", "(void)wall_size;", slip)
        self.change("src/play.c", "#include <", "#include <string.h>\n#include <")
        night = "--build", PLAIN_BUILD, *SHORT, "--no-bisect"
        self.campaign("run", *night, status=2)
        self.campaign("run", *night, "--only", "agree", status=1)
        self.assertEqual(os.listdir(self.repository / "corpus"), ["ticket.txt"])
        (self.repository / "corpus/empty.in").touch()
        report = self.campaign("run", *night, "--only", "agree", status=2)
        self.assertIn("corpus/empty.in", report["error"])

    def test_a_build_that_names_clang_is_not_accused(self):
        build = PLAIN_BUILD.replace("$CC", "clang-19")
        self.assertIn("no sanitizers", self.ruins("agree", "--games", 9, "--build", build).stderr)

    def test_a_library_finds_those_beside_it(self):
        shared = "gcc", "-O2", "-shared", "-fPIC", f"-I{self.program.parents[1]}/include"
        self.call(*shared, "src/moves.c", "src/relics.c", "-olibrules.so")
        self.call(*shared, "src/play.c", "-L.", "-lrules", "-Wl,-rpath,$ORIGIN", "-omine.so")
        self.ruins("bench", "run", "--with", "mine.so", "--rounds", 1)
        self.campaign("run", "--with", "mine.so", *SHORT[:2], "--jobs", 2, status=0)

    def test_only_a_sanitized_build_shows_that_undefined_behaviour_is_mended(self):
        def statuses(build, status):
            night = "--build", build, *SHORT, "--only", "games", "--no-bisect"
            return {it["status"] for it in self.campaign("run", *night, status=status)["findings"]}

        # Its two forms give the same optimised library.
        sums = "static int\nsum;\nsum += 1 << 30; sum += 1 << 30; __asm__(\"\" :: \"r\"(sum));"
        self.change("src/play.c", "(void)wall_size;", sums)
        self.assertEqual(statuses(PLAIN_BUILD, 1), {"open"})
        self.assertEqual(statuses('/usr/bin/gcc -fPIC -shared src/*.c -o "$OUT"', 1), {"open"})
        self.change("src/play.c", "static int\nsum", "static unsigned\nsum")
        self.assertEqual(statuses(PLAIN_BUILD, 0), {"fixed"})

    def test_an_engine_with_openmp_has_coverage(self):
        team = "#pragma omp parallel num_threads(2)\ngetpid();"
        self.change("src/play.c", "(void)wall_size;", team)
        self.change("src/play.c", "#include <", "#include <unistd.h>\n#include <")
        night = "--build", PLAIN_BUILD + " -fopenmp", *SHORT, "--only", "games"
        self.assertIn("src/play.c", self.campaign("run", *night, status=0)["branches"])

    def test_a_finding_follows_a_clone_that_lacks_its_commit_and_merges_there(self):
        night = "--build", PLAIN_BUILD, *SHORT, "--only", "agree", "--no-bisect"
        self.git("clone", "--quiet", self.repository.as_uri(), self.home / "clone")
        for folder, directory in ((self.NAME, "first"), ("clone", "nights")):
            self.repository = self.home / folder
            self.change(*WRONG)
            self.commit(f"Take the last of equal moves in {folder}")
            self.ruins("campaign", "run", "--dir", self.home / directory, *night, status=1)
        [finding] = self.campaign("merge", self.home / "first", status=1)["findings"]
        self.assertEqual(finding["signature"]["subject"], "clone")

    def test_a_crash_in_a_game_that_a_law_made_is_shown_by_that_game(self):
        self.change("src/play.c", "(void)wall_size;", "if (turn_limit < 10) __builtin_trap();")
        games = self.ruins("gen", "--seed", 1, "--profile", "full", "--count", 200).stdout
        (self.repository / "corpus").mkdir()
        for number, game in enumerate(re.findall(r"10 300\n(?:.*\n){6}", games)):
            (self.repository / f"corpus/{number}.in").write_text(game)
        night = "--build", PLAIN_BUILD, *SHORT, "--only", "games", "--no-bisect"
        # Only those games, none of which crashes.
        self.enterContext(self.without_our_corpus())
        [finding] = self.campaign("run", *night, status=1)["findings"]
        self.ruins("solve", "--build", PLAIN_BUILD, finding["file"], status=1)

    def test_what_is_missing_is_named_and_the_rest_runs(self):
        tools = self.home / "tools"
        tools.mkdir()
        for tool in Path("/usr/bin").iterdir():
            if not tool.name.startswith(("clang", "llvm", "valgrind")):
                (tools / tool.name).symlink_to(tool)
        # A module that is None cannot be imported.
        (tools / "sitecustomize.py").write_text("import sys\nsys.modules.update(pygal=None)")
        self.environment.update(PATH=str(tools), PYTHONPATH=str(tools))
        words = "campaign", "run", "--build", PLAIN_BUILD, "--dir", "nights", *SHORT
        night = self.ruins(*words)
        report = json.loads((self.repository / "nights/report.json").read_text())
        self.assertEqual(list(report["workers"]), ["agree"])
        self.assertRegex(night.stderr, "(?s)libclang-rt-dev.*python3-pygal")
        self.ruins(*words, "--only", "games", status=2)
        run = self.ruins("bench", "run", "--build", PLAIN_BUILD, "--rounds", 1, "--json")
        self.assertIn("valgrind", run.stderr)
        self.assertEqual(list(json.loads(run.stdout)["engines"]), [self.NAME])
        self.ruins("bench", "compare", "HEAD", "--build", PLAIN_BUILD)

    def test_a_clang_library_is_counted_and_its_baseline_leaves_the_build_directory(self):
        (self.repository / "build").mkdir()
        include = f"-I{self.program.parents[1]}/include"
        self.call("clang-19", "-g", "-O2", "-shared", "-fPIC", include, "mine.c", "-obuild/mine.so")
        self.ruins("bench", "run", "--with", "build/mine.so", "--save", "--rounds", 1)
        saved = json.loads((self.repository / "mine.baseline.json").read_text())["toolchains"]
        [(toolchain, entry)] = saved.items()
        self.assertRegex(toolchain, "^Clang 19")
        self.assertNotIn("counted_play", entry["counts"]["turns/mine/full"]["functions"])
        self.ruins("bench", "check", "--with", "build/mine.so")

    def test_a_campaign_of_the_release_opens_and_its_engines_findings_can_be_fixed(self):
        shutil.copytree(HERE / "old_campaigns/second_release", self.home / "nights")
        before = self.campaign("status", status=1)["findings"]
        night = "--with", "mine.c", *SHORT, "--only", "agree", "--no-bisect"
        after = {each["id"]: each for each in self.campaign("run", *night, status=1)["findings"]}
        for finding in before:
            if finding["id"].startswith("mine-"):
                self.assertEqual(after[finding["id"]]["status"], "fixed")
        # That of one of our own fuzzers stays its finding.
        [crash] = [each for name, each in after.items() if name.startswith("crash-")]
        self.assertIn("fuzz-batches", crash["replay"])

    def test_a_baseline_of_the_release_still_gates(self):
        shutil.copy(HERE / "benchmarks_of_format_1/mine-9122827.json", self.home / "old.json")
        saved = json.loads((self.home / "old.json").read_text())["toolchains"]
        run = self.ruins("bench", "run", "--with", "mine.c", "--rounds", 1, "--json").stdout
        if json.loads(run)["toolchain"] not in saved:
            self.skipTest("it was saved with another compiler")
        self.ruins("bench", "check", "--with", "mine.c", "--baseline", self.home / "old.json")
