"""A campaign over many nights and commits: it loses nothing, and invents nothing."""
import re
import shutil

from campaign_support import ONE_SLICE, SAME_CODE, CampaignCase, failure_of
from scratch_checkout import Small
from story import Story
from support import EXAMPLE, RUINS


class WithCommits(Story, CampaignCase):
    def setUp(self):
        super().setUp()
        self.checkout = Small(self, "a checkout")

    def test_two_bugs_come_and_go(self):
        self.tell_story()

    def test_bisection_says_what_it_cannot_tell(self):
        self.night(0)
        self.checkout.change(Small.FILE, "#undef", "#error")
        broken = self.checkout.commit("Break the build")
        self.checkout.change(Small.FILE, "#error", "#undef")
        self.checkout.change("wrapper.py", "result.stdout.", "json.dumps({'format': 0}).")
        other_format = self.checkout.commit("Speak another format")
        self.checkout.change("wrapper.py", "json.dumps({'format': 0}).", "result.stdout.")
        self.checkout.set_bug("relics", True)
        last = self.checkout.commit("Mend the build")
        self.checkout.build()
        self.campaign("run", *self.checkout.NIGHT, "--bisect-time", "1ms", status=1)
        [finding] = self.report()["findings"]
        self.assertIn("--bisect-time", finding["bisection"])
        self.assertIsNone(finding["first_bad_commit"])
        result = self.campaign("bisect", finding["id"], status=2)
        suspects = re.findall(r"\b[0-9a-f]{12}\b", result.stderr.splitlines()[-1])
        self.assertEqual(suspects, [broken, other_format, last])

    def test_neither_an_older_commit_nor_a_side_branch_is_a_fix(self):
        git = self.checkout.git
        git("branch", "side")
        self.land("relics", True)
        self.night(1)
        self.campaign("ack", self.found["relics"]["id"], "--why", "ticket 7")
        git("checkout", "side")
        self.night(0)
        self.assertEqual(self.found["relics"]["status"], "known")
        for number in range(5):
            self.checkout.commit(f"Do no harm {number}")
        git("checkout", "-")
        self.checkout.set_bug("relics", False)
        fix = self.checkout.commit("Mend the relics")
        git("merge", "--no-edit", "side")
        self.night(0)
        self.assertEqual(self.found["relics"]["fixed_in"], fix)

    def test_an_acknowledgement_does_not_pass_to_a_later_bug_that_looks_the_same(self):
        self.night(0)
        self.land("relics", True)
        self.night(1)
        self.campaign("ack", self.found["relics"]["id"], "--why", "ticket 7")
        # The second bug spares the first one's boards, and fails far more often.
        first = "relics_bug && board[0] == 3"
        self.checkout.change(Small.FILE, first, f"({first}) || board[0] > 3")
        second_cause = self.checkout.commit("Add a second bug")
        self.night(0)
        self.land("relics", False)
        self.night(1)
        second = self.found["relics"]
        self.assertEqual((second["why"], second["first_bad_commit"]), (None, second_cause))

    def test_excusing_a_killed_worker_excuses_no_bug(self):
        self.checkout.build()
        words = ("run", "--dir", self.home / "all nights", *self.checkout.NIGHT)
        self.kill_a_worker((self.checkout.path / "scripts/campaign", *words))
        [killed] = self.report()["findings"]
        self.assertEqual(failure_of(killed), ("ruins", "unexamined"))
        self.campaign("ack", killed["id"], "--why", "the machine")
        self.land("relics", True)
        self.night(1)
        self.assertEqual(self.found["relics"]["id"], killed["id"])

    def test_a_hang_in_the_mutator_is_a_finding(self):
        self.checkout.build()
        # `ruins replay` looks for the fuzzers near itself.
        self.environment["REAL_RUINS"] = shutil.copy(
            RUINS, self.checkout.path / ".build/release/bin/real"
        )
        fuzzer = self.checkout.path / ".build/fuzz/bin/fuzz-games"
        fuzzer.unlink()
        fuzzer.write_text('#!/bin/sh\ncase "$*" in *-seed=*) while :; do :; done ;; esac\n')
        fuzzer.chmod(0o755)
        words = ("--time", ONE_SLICE, "--no-build", "--empty", "--only", "games", "--jobs", 1)
        self.campaign("run", *words, "--timeout", "100ms", status=1)
        [finding] = self.report()["findings"]
        self.assertEqual(failure_of(finding), ("fuzz-games", "timeout"))
        self.assertIn(f"-seed={finding['seed']}", finding["replay"])

    def test_a_night_that_does_not_build_is_not_the_last_nights_success(self):
        self.night(0)
        (self.checkout.path / "scripts/setup").write_text("#!/bin/sh\nexit 1\n")
        self.campaign("run", "--time", ONE_SLICE, status=2)
        self.campaign("status", status=2)

    def test_a_flaky_failure_is_not_fixed_by_a_change_elsewhere(self):
        mark = self.home / "mark"
        flaky = f'relics_bug && !access("{mark}", F_OK) &&'
        self.checkout.change(Small.FILE, "relics_bug &&", flaky)
        self.checkout.change(Small.FILE, "#define", "#include <unistd.h>\n#define")
        mark.touch()
        self.land("relics", True)
        self.night(1)
        mark.unlink()
        self.checkout.commit("Do no harm")
        self.checkout.change(".gitignore", ".build", ".build*")
        self.night(1)
        self.assertEqual(self.found["relics"]["doubt"], SAME_CODE)
        self.checkout.set_bug("relics", False)
        self.campaign("run", *Small.NIGHT, "--no-bisect")

    def test_a_resumed_campaign_takes_up_new_regressions(self):
        self.night(0)
        (self.home / "all nights/corpus/games/old").write_text("")
        (self.checkout.path / "corpus/regressions").mkdir(parents=True)
        shutil.copy(EXAMPLE, self.checkout.path / "corpus/regressions")
        self.campaign("run", "--time", ONE_SLICE, "--no-build", "--only", "bulk")
        self.assertEqual(self.report()["corpus"]["games"], 2)
