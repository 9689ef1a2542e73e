"""Every kind of test writes a finding.json, which `ruins replay` runs again by itself."""
import json
import shutil
import signal

import check_support
from engine_support import ROW_FIRST, EngineCase, after_turn, at_start
from support import BIN, EXAMPLE, ROOT

QUICK = ("--oracle", "scalar", "--seed", 1, "--games", 200, "--out", "found")


class Replay(EngineCase):
    def replay(self, *words, result):
        status = {"passes": 0, "cannot-run-here": 2}.get(result, 1)
        line = self.ruins_json("replay", *(words or ["found"]), status=status)
        self.assertEqual(line["result"], result, line)
        return line

    def saved(self, path="found/finding.json"):
        return json.loads((self.home / path).read_text())

    def change(self, **conditions):
        finding = self.saved()
        finding["conditions"].update(conditions)
        (self.home / "found/finding.json").write_text(json.dumps(finding))

    def test_an_engine_is_built_again_as_it_is_now(self):
        mine = self.engine(ROW_FIRST, steps=True)
        self.ruins("agree", *QUICK, "--with", mine, status=1)
        self.assertEqual(self.saved()["signature"], {"subject": "mine", "kind": "tie", "where": ""})
        (self.home / "elsewhere").mkdir()
        shutil.move(self.home / "found/finding.json", self.home / "elsewhere")
        shutil.rmtree(self.home / "found")
        self.replay("elsewhere/finding.json", result="fails")
        self.engine(at_start("abort();"), steps=True)
        other = self.replay("elsewhere", result="fails-otherwise")
        self.assertEqual(other["symptom"], "mine:crash")
        self.engine(steps=True)
        self.replay("elsewhere", result="passes")
        self.engine()
        refusal = self.replay("elsewhere", result="cannot-run-here")
        self.assertIn("ruins_play_steps", refusal["reason"])
        mine.unlink()
        self.assertIn(str(mine), self.replay("elsewhere", result="cannot-run-here")["reason"])

    def test_it_keeps_the_limits_that_it_was_found_with(self):
        endless = self.engine(at_start("for (;;) {}"))
        words = ("agree", "--with", endless, "--timeout", "50ms", "--out", "found", EXAMPLE)
        self.ruins(*words, status=1)
        self.assertEqual(self.saved()["conditions"]["time"], 0.05)
        self.change(time=0.125)
        line = self.replay(result="fails")
        self.assertEqual(line["symptom"], "mine:timeout")
        self.assertIn("0.125", line["finding"]["evidence"]["fault"])

    def test_a_flaky_finding_is_tried_many_times(self):
        calls = self.home / "calls"
        every_fifth = at_start(
            f'FILE* f = fopen("{calls}", "a"); fputc(0, f); long n = ftell(f); fclose(f);'
            "if (n % 5 == 1) return 0;"
        )
        self.ruins("agree", "--with", self.engine(every_fifth), "--out", "found", EXAMPLE, status=1)
        line = self.replay(result="fails")
        self.assertEqual((line["failed"], line["tried"]), (8, 40))

    def test_another_failure_among_the_saved_games_does_not_hide_it(self):
        mine = self.engine(ROW_FIRST, at_start("if (turn_limit == 7) return -1;"), steps=True)
        known = ("--known", "mine:tie", "--known", "mine:range", "--known", "mine:outcome")
        self.ruins("agree", *QUICK, "--keep-going", *known, "--with", mine, status=1)
        lines = self.ruins_json_lines("replay", "found", status=1)
        self.assertGreater(len(lines), 1)
        self.assertEqual({line["result"] for line in lines}, {"fails"})

    def test_a_solution_and_a_command(self):
        path = self.solution("solution.c", check_support.ROW_FIRST)
        self.check_in_words("--out", "found", path)
        self.assertEqual(self.saved()["evidence"]["mistakes"], ["tie-row-first"])
        self.assertEqual(self.replay(result="fails")["symptom"], "solution.c:wrong-answer")
        self.solution("solution.c", check_support.at_start("abort();"))
        self.assertGreater(self.replay(result="fails-otherwise")["finding"]["evidence"]["line"], 0)
        self.solution("solution.c", check_support.at_start("oops"))
        self.replay(result="cannot-run-here")
        self.solution("solution.c")
        self.replay(result="passes")

        script = self.home / "one.sh"
        script.write_text("echo 1\n")
        self.check_in_words("--input", EXAMPLE, "--out", "found", "--", "sh", "one.sh")
        second = self.home / "found/finding-2/finding.json"
        self.assertEqual(self.ruins_json("replay", second, cwd="/", status=1)["result"], "fails")
        script.unlink()
        self.replay(second, result="cannot-run-here")

    def test_a_law(self):
        mine = self.engine(after_turn("scores[turn] += board[0] == 7;"))
        laws = self.ruins_json("laws", "--seed", 1, "--games", 20, "--with", mine, status=1)["laws"]
        file = laws[1]["finding"]["counterexample"]["finding"]
        signature = self.replay(file, result="fails")["finding"]["signature"]
        self.assertEqual(list(signature.values()).count("RenamingTheColoursChangesNothing"), 1)
        self.engine()
        self.replay(file, result="passes")

    def test_a_fuzz_target_and_the_simplest_conditions(self):
        self.environment["RUINS_PLANT"] = "no-270"
        self.call(BIN / "fuzz-batches", ROOT / "corpus/traps", status=-signal.SIGABRT)
        del self.environment["RUINS_PLANT"]
        found = self.replay("state", result="fails")["finding"]
        self.assertEqual(found["conditions"]["program"], "fuzz-games")
        small = self.replay("--minimise", "state", result="fails")["finding"]
        self.assertEqual(small["signature"], found["signature"])
        self.assertEqual(
            [small["conditions"][key] for key in ("program", "oracle", "instruction_set")],
            ["", "reference", ""],
        )
        self.assertEqual(len(small["input"].split()), 37)

    def test_a_folder_gives_the_gravest_status(self):
        self.ruins("agree", *QUICK, "--plant", "no-270", status=1)
        self.ruins("agree", *QUICK, "--plant", "no-stop", status=1)
        self.change(instruction_set="of-another-cpu")
        lines = self.ruins_json_lines("replay", "found", status=1)
        self.assertEqual([line["result"] for line in lines], ["cannot-run-here", "fails"])

    def test_what_is_no_finding_is_status_2(self):
        self.ruins("agree", *QUICK, "--plant", "no-270", status=1)
        finding = self.saved()
        for damage in ({"format": 3}, {"input": "1 2 3"}, {"signature": 1}, {"conditions": {}}):
            (self.home / "bad.json").write_text(json.dumps({**finding, **damage}))
            self.replay("bad.json", result="cannot-run-here")
        for path in ("absent.json", EXAMPLE, "/dev/zero"):
            self.replay(path, result="cannot-run-here")
        self.assertRegex(self.refusal("replay", "tmp"), r"tmp\b.*finding\.json")
