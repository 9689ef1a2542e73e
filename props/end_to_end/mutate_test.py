"""scripts/mutate, mostly on a toy solver whose every mutant has a known fate."""
import json
import re
import shutil
import signal

from support import ROOT, Case, processes_mentioning

SOLVER = """int steps_down_from(int height) {
    int steps = 0;
    for (; height > 0; height--) {
        steps += sizeof(char);  // Not 1 + 1: comments stay as they are.
    }
    return steps;
}

int untested(int a, int b) { return a + b; }

long distance(const int* a, const int* b) { return a - b; }

bool is_same(int a, int b) { return (a - b) == int(); }

void spin(bool stops) {
    while (!stops) stops = stops;
}

int last(const int* values, int count) {
    int found = count;
    for (int i = int(); i < count; ++i) {
        const int value = values[i];
        found = i == count ? found : value;
    }
    return found;
}
"""
TESTS = """#include <gtest/gtest.h>
int steps_down_from(int);
bool is_same(int, int);
void spin(bool);
int last(const int*, int);
TEST(Engines, AllPlayAFewGames) {
    EXPECT_EQ(steps_down_from(3), 3);
    EXPECT_TRUE(is_same(0, 0));
    spin(true);
    EXPECT_EQ(last(std::vector{4, 5}.data(), 2), 5);
}
TEST(Engines, None) {}
TEST(Engines, BatchPlaysEachGateBoardAlone) {}
"""
LIBRARY_TESTS = """#include <gtest/gtest.h>
TEST(Library, None) {}
TEST(Library, HoldsBackNothing) {}
"""
EQUIVALENTS = """[["solver/toy.cpp"]]
line = "while (!stops) stops = stops;"
becomes = ["while (!stops) {}"]
reason = "It assigns what is there."
"""


class MutateTest(Case):
    def setUp(self):
        super().setUp()
        self.tree = self.home / "a tree"
        shutil.copytree(ROOT / "scripts", self.tree / "scripts")
        for name, text in {
            "scripts/build": "#!/bin/sh\n",
            "solver/toy.cpp": SOLVER,
            "props/unit/engines_test.cpp": TESTS,
            "props/unit/library_test.cpp": LIBRARY_TESTS,
            "props/unit/solver_parts_test.cpp": "#include <gtest/gtest.h>\nTEST(Parts, None) {}\n",
            "props/equivalent_mutants.toml": EQUIVALENTS,
            **{f"{folder}/empty": "" for folder in ("reference", "fuzz", "corpus/gates")},
        }.items():
            (self.tree / name).parent.mkdir(parents=True, exist_ok=True)
            (self.tree / name).write_text(text)
        self.script = self.tree / "scripts/mutate"
        self.journal = self.tree / ".build/mutation/journal"

    def change(self, name, old, new):
        text = (self.tree / name).read_text()
        self.assertIn(old, text)
        (self.tree / name).write_text(text.replace(old, new))

    def listed(self, *arguments):
        output = self.call(self.script, "--list", "--json", *arguments).stdout
        return json.loads(output)["candidates"]

    def test_tells_each_fate_and_resumes(self):
        run = self.start(self.script, "--jobs", 1)
        self.wait_until(lambda: self.journal.exists() and self.journal.read_text())
        run.send_signal(signal.SIGINT)
        self.assertEqual(run.wait(), 130)
        self.wait_until(lambda: not processes_mentioning(self.home))
        self.assertEqual(list((self.home / "tmp").glob("ruins-mutate-*")), [])

        # The endless loop is killed by its time, and the read past the end by a sanitizer.
        result = json.loads(self.call(self.script, "--json", "--jobs", 2, status=1).stdout)
        self.assertEqual([survivor["line"] for survivor in result.pop("survivors")], [9, 13])
        self.assertEqual(
            result, {"format": 1, "mutants": 13, "killed": 10, "equivalent": 1, "unviable": 1}
        )
        verdicts = self.journal.read_text().splitlines()
        self.assertEqual(len(verdicts), len(set(verdicts)), "a stage was run twice")
        self.assertEqual((self.tree / "solver/toy.cpp").read_text(), SOLVER)

        report = self.call(self.script, status=1).stdout
        self.assertIn("\n+int untested(int a, int b) { return a - b; }\n", report)
        self.assertRegex(report, r"(?m)^\D*13\D+10\D+1\D+2\D+1\D*$")
        sample = self.call(self.script, "--json", "--sample", 13, status=1).stdout
        self.assertEqual(json.loads(sample)["mutants"], 13)
        self.assertEqual(self.journal.read_text().splitlines(), verdicts)

        self.change(
            "props/unit/solver_parts_test.cpp", "TEST(Parts, None) {}",
            "int untested(int, int);\nbool is_same(int, int);\n"
            "TEST(Parts, Sums) { EXPECT_TRUE(untested(1, 1) == 2 && is_same(1, 1)); }",
        )
        result = json.loads(self.call(self.script, "--json", "--jobs", 1).stdout)
        self.assertEqual((result["killed"], result["equivalent"], result["survivors"]), (12, 1, []))

    def test_takes_a_seeded_sample_or_the_changed_lines(self):
        sample = self.listed("--sample", 4, "--seed", 7)
        self.assertEqual(len(sample), 4)
        self.assertEqual(sample, self.listed("--sample", 4, "--seed", 7))
        self.assertNotEqual(sample, self.listed("--sample", 4, "--seed", 8))

        git = ["git", "-C", self.tree, "-c", "user.name=test", "-c", "user.email=test@localhost"]
        for words in (["init"], ["add", "solver"], ["commit", "-m", "Start"]):
            self.call(*git, *words)
        result = json.loads(self.call(self.script, "--json", "--since", "HEAD").stdout)
        self.assertEqual(result["mutants"], 0)
        self.change("solver/toy.cpp", "a + b", "a * b")
        (self.tree / "solver/new.hpp").write_text("inline constexpr int kNone = 0;\n")
        self.assertEqual(
            [(mutant["file"], mutant["line"]) for mutant in self.listed("--since", "HEAD")],
            [("solver/new.hpp", 1), ("solver/toy.cpp", 9)],
        )
        self.call(self.script, "--since", "no-such-revision", status=2)

    def test_workers_that_are_ended_as_they_start_do_end(self):
        slow_start = "import os, time; os.register_at_fork(after_in_child=lambda: time.sleep(1))"
        self.change("scripts/mutate", "run_script(", f"{slow_start}\nrun_script(")
        (self.tree / "solver/toy.cpp").write_text("")
        self.assertEqual(json.loads(self.call(self.script, "--json").stdout)["mutants"], 0)

    def test_any_four_nights_in_a_row_take_each_mutant_once(self):
        workflow = (ROOT / ".github/workflows/nightly.yml").read_text()
        (command,) = re.findall(r"run: (scripts/mutate.*)", workflow)

        def diffs(command, night=0):
            script = f"GITHUB_RUN_NUMBER={night}; {command} --list --json"
            output = self.call("sh", "-c", script, cwd=ROOT).stdout
            return [mutant["diff"] for mutant in json.loads(output)["candidates"]]

        whole = sorted(diffs("scripts/mutate"))
        nights = [diffs(command, night) for night in range(98, 103)]
        self.assertEqual(sorted(sum(nights[:4], [])), whole)
        self.assertEqual(nights[4], nights[0])
        self.assertLess(max(map(len, nights)), len(whole) / 3)

    def test_a_mutant_stays_in_its_part_when_other_lines_change(self):
        def edits(part):
            output = self.call(self.script, "--list", "--part", part).stdout
            return re.findall(r"^\+ .*", output, re.M)

        before = edits("1/2")
        self.assertTrue(before)
        self.change("solver/toy.cpp", "int steps_down", "int zero = 0;\nint steps_down")
        self.assertEqual([edit for edit in edits("1/2") if "zero" not in edit], before)

    def test_leaves_assertions_alone(self):
        (self.tree / "solver/toy.cpp").write_text("assert(size() <= 1);\nstatic_assert(1 < 2);\n")
        self.assertEqual(self.listed(), [])

    def test_refuses_a_part_that_does_not_exist(self):
        for part in ("0/4", "5/4", "1/0", "4", "a/b"):
            self.assertIn(repr(part), self.call(self.script, "--part", part, status=2).stderr)

    def test_kills_nothing_with_tests_that_fail_anyway(self):
        self.change("solver/toy.cpp", "steps = 0", "steps = 1")
        refusal = self.call(self.script, status=2).stderr
        self.assertRegex(refusal, r"(?s)engines_test\.cpp.*Engines\.AllPlayAFewGames")

    def test_holds_the_list_of_equivalents_to_its_form(self):
        self.change("solver/toy.cpp", "stops = stops;", "stops = stops or stops;")
        listed = "while (!stops) stops = stops;"
        self.assertIn(listed, self.call(self.script, "--list").stderr)
        self.change("props/equivalent_mutants.toml", "It assigns what is there.", "")
        self.assertIn(listed, self.call(self.script, status=2).stderr)
        self.change("props/equivalent_mutants.toml", "reason =", "why =")
        self.assertIn("'why'", self.call(self.script, status=2).stderr)

    def test_runs_on_the_real_solver(self):
        result = self.call(ROOT / "scripts/mutate", "--json", "--sample", 2, "--jobs", 1)
        self.assertEqual(json.loads(result.stdout)["mutants"], 2)
        self.assertNotIn("equivalent_mutants.toml", result.stderr)
