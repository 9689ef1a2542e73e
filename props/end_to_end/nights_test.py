"""A campaign over many nights and machines: it loses nothing, and invents nothing."""
import hashlib
import json
import os
import re
import shutil
import signal

from scratch_checkout import Relinked
from story import Story
from support import EXAMPLE, HERE, ROOT, Case, processes_mentioning

CAMPAIGN = ROOT / "scripts/campaign"


class WithCommits(Story, Case):
    def setUp(self):
        super().setUp()
        self.checkout = Relinked(self, "a checkout")

    def fuzz(self, *more, status):
        words = ("--time", "1s", "--no-build", "--empty", "--only", "games", "--jobs", 1, *more)
        self.checkout.build()
        self.checkout.link_fuzzer()
        self.campaign("run", *words, status=status)
        return self.report()["findings"]

    def test_two_bugs_come_and_go(self):
        self.tell_story()

    def test_bisection_says_what_it_cannot_tell(self):
        self.night(0)
        self.checkout.change("bugs.cpp", "using Buffer", "misusing Buffer")
        broken = self.checkout.commit("Break the build")
        self.checkout.change("bugs.cpp", "misusing Buffer", "using Buffer")
        self.checkout.set_bug("relics", True)
        last = self.checkout.commit("Mend the build")
        self.checkout.build()
        self.campaign("run", *self.checkout.NIGHT, "--bisect-time", "1ms", status=1)
        [finding] = self.report()["findings"]
        self.assertIn("time for bisection ran out", finding["bisection"])
        self.assertIsNone(finding["first_bad_commit"])
        result = self.campaign("bisect", finding["id"], status=2)
        self.assertIn(f"it is one of {broken}, {last}", result.stderr)

    def test_neither_an_older_commit_nor_a_side_branch_is_a_fix(self):
        git = self.checkout.git
        git("branch", "side")
        self.land("relics", True)
        self.night(1)
        self.campaign("ack", self.found["simd:relics"]["id"], "--why", "ticket 7")
        git("checkout", "side")
        self.night(0)
        self.assertEqual(self.found["simd:relics"]["status"], "known")
        for number in range(5):
            self.checkout.commit(f"Do no harm {number}")
        git("checkout", "-")
        self.checkout.set_bug("relics", False)
        fix = self.checkout.commit("Mend the relics")
        git("merge", "--no-edit", "side")
        self.night(0)
        self.assertEqual(self.found["simd:relics"]["fixed_in"], fix)

    def test_an_acknowledgement_does_not_pass_to_a_later_bug_that_looks_the_same(self):
        self.night(0)
        self.land("relics", True)
        self.night(1)
        [path] = self.home.glob("all nights/findings/*/finding.json")
        record = json.loads(path.read_text())
        path.write_text(json.dumps({**record, "cases": record["cases"][:1]}))
        self.campaign("ack", record["id"], "--why", "ticket 7")
        # The second bug spares the first one's boards, and fails far more often.
        first = "(kRelics && board[0] % 17 == 3)"
        self.checkout.change("bugs.cpp", first, f"{first} || board[0] % 17 > 3")
        second_cause = self.checkout.commit("Add a second bug")
        self.night(0)
        self.land("relics", False)
        self.night(1)
        second = self.found["simd:relics"]
        self.assertEqual((second["why"], second["first_bad_commit"]), (None, second_cause))

    def test_a_bug_of_one_instruction_set_keeps_that_set(self):
        self.checkout.set_bug("narrow", True)
        [finding] = self.fuzz(status=1)
        most_portable = self.ruins("list", "targets").stdout.splitlines()[-1].split()[0]
        self.assertEqual(finding["vectors"], most_portable)
        self.call("sh", "-c", finding["replay"], status=1)
        self.call("sh", "-c", finding["replay"], cwd=ROOT)
        self.campaign("promote", "--no-build")
        self.checkout.replay_corpus(status=1)

    def test_a_disagreement_is_not_also_a_broken_law(self):
        self.checkout.set_bug("relics", True)
        self.checkout.script("build", "release", "fuzz-games")
        self.ruins("gen", "--seed", 1, "--count", 1000, "--out", "games")
        self.environment["RUINS_FINDINGS"] = str(self.home / "tmp")
        self.call(self.checkout.path / ".build/release/bin/fuzz-games", "games")
        self.assertTrue(list(self.home.glob("tmp/disagreement_*")))

    def test_a_hang_in_the_mutator_is_a_finding(self):
        self.checkout.set_bug("stuck", True)
        [finding] = self.fuzz("--timeout", "100ms", status=1)
        self.assertEqual(finding["summary"], "hang in the mutator")

    def test_a_resumed_campaign_takes_up_new_regressions(self):
        self.night(0)
        (self.home / "all nights/corpus/games/old").write_text("")
        (self.checkout.path / "corpus/regressions").mkdir(parents=True)
        shutil.copy(EXAMPLE, self.checkout.path / "corpus/regressions")
        self.campaign("run", "--time", "100ms", "--no-build", "--only", "bulk")
        self.assertEqual(self.report()["corpus"]["games"], 2)


class InThisCheckout(Case):
    def words(self, name, time, *more):
        return CAMPAIGN, "run", "--no-build", "--empty", "--dir", name, "--time", time, *more

    def report(self, name="d"):
        return json.loads((self.home / name / "report.json").read_text())

    def change_cases(self, **changes):
        [path] = self.home.glob("d/findings/*/finding.json")
        record = json.loads(path.read_text())
        record.update(fails_on="0" * 12, cases=[{**case, **changes} for case in record["cases"]])
        path.write_text(json.dumps(record))

    def test_what_cannot_be_replayed_here_stays_open(self):
        words = self.words("d", "100ms", "--only", "agree", "--jobs", 1)
        self.call(*words, "--plant", "no-270", status=1)
        for changes, reason in (
            ({"vectors": "rvv"}, "it needs a CPU with rvv"),
            ({"vectors": "", "whole_run": True, "generator": "older"}, "the generator changed"),
        ):
            self.change_cases(**changes)
            said = self.call(*words, status=1).stdout
            self.assertRegex(said, f"cannot be replayed here.*{reason}")
            self.assertEqual([each["status"] for each in self.report()["findings"]], ["open"])

    def test_a_campaign_of_the_second_release_opens_whole(self):
        shutil.copytree(HERE / "campaign_of_second_release", self.home / "d")
        inputs = len(list(self.home.glob("d/corpus/games/*")))
        fixed, unfixed = sorted(path.name for path in self.home.glob("d/findings/*"))
        self.assertIn(unfixed, self.call(CAMPAIGN, "status", "--dir", "d", status=1).stdout)
        words = self.words("d", "100ms", "--only", "agree", "--plant", "tie-row-first")
        self.call(*words, status=1)
        report = self.report()
        self.assertEqual(
            [(each["id"], each["status"], each["symptom"]) for each in report["findings"]],
            [(unfixed, "open", "tie-row-first:tie"), (fixed, "fixed", None)],
        )
        self.assertEqual((report["last_run"]["new"], report["corpus"]["games"]), ([], inputs))
        self.assertGreater(report["executions"], report["last_run"]["executions"])

    def test_an_acknowledgement_travels_with_a_merge(self):
        self.call(*self.words("d", "100ms", "--only", "agree", "--plant", "no-270"), status=1)
        [finding] = self.report()["findings"]
        merge = (CAMPAIGN, "merge", "--no-build", "--dir", "all")
        self.call(*merge, "d", status=1)
        shutil.copytree(self.home / "d", self.home / "stale")
        mistyped = self.call(CAMPAIGN, "ack", "--dir", "d", "no", "--why", "x", status=2)
        self.assertIn(finding["id"], mistyped.stderr)
        self.call(CAMPAIGN, "ack", "--dir", "d", finding["id"], "--why", "ticket 7")
        self.assertIn("Known: ticket 7", self.call(*merge, "d", "stale").stdout)

    def test_a_fix_and_a_return_travel_with_a_merge(self):
        merge = (CAMPAIGN, "merge", "--no-build", "--dir", "all", "d")
        self.call(*self.words("d", "100ms", "--only", "agree", "--plant", "no-270"), status=1)
        self.call(*merge, status=1)
        self.call(*self.words("d", "100ms", "--only", "agree"))
        self.call(*merge)
        # Only the replay can see it, as this worker compares no engines.
        self.call(*self.words("d", "100ms", "--only", "reader", "--plant", "no-270"), status=1)
        self.call(*merge, status=1)

    def kill_a_worker(self, *more):
        process = self.start(*self.words("d", "2s", "--only", "bulk", "--jobs", 1, *more))
        self.wait_until(lambda: processes_mentioning(self.home / "d/work/bulk-"))
        for worker in processes_mentioning(self.home / "d/work/bulk-"):
            os.kill(int(worker), signal.SIGKILL)
        self.assertEqual(process.wait(), 1)
        [finding] = self.report()["findings"]
        return finding

    def test_excusing_a_killed_worker_excuses_no_bug(self):
        finding = self.kill_a_worker()
        self.assertIn("did not happen again", finding["summary"])
        self.call(CAMPAIGN, "ack", "--dir", "d", finding["id"], "--why", "the machine")
        self.call(*self.words("d", "100ms", "--only", "reader", "--plant", "no-270"), status=1)

    def test_a_seed_that_shows_a_game_is_promoted_as_that_game(self):
        finding = self.kill_a_worker("--plant", "no-270")
        words = (CAMPAIGN, "promote", "--no-build", "--dir", "d", "--corpus", "kept")
        self.assertIn(f"kept/regressions/{finding['id']}", self.call(*words).stdout)

    def test_a_hog_is_replayed_within_its_own_limit_and_gives_its_inputs_back(self):
        def night(*more, status):
            self.call(*self.words("d", "100ms", "--jobs", 1, *more), status=status)

        night("--only", "agree", status=0)
        with_dead_turn = EXAMPLE.with_stem("1").read_bytes()
        kept = self.home / "d/corpus/batches" / hashlib.sha1(with_dead_turn).hexdigest()
        kept.write_bytes(with_dead_turn)
        night("--only", "batches", "--plant", "hog", "--memory", 400, status=1)
        self.assertFalse(kept.exists())
        night("--only", "agree", "--plant", "hog", status=1)
        self.assertIn("limit: 400Mb", self.report()["findings"][0]["detail"])
        night("--only", "agree", status=0)
        self.assertTrue(kept.exists())

    def test_an_earlier_night_keeps_its_figures(self):
        words = self.words("d", "100ms", "--only", "games", "--jobs", 1)
        self.call(*words)
        path = self.home / "d/campaign.json"
        state = json.loads(path.read_text())
        state["last_run"]["quiet"]["games"] = 12_345
        path.write_text(json.dumps(state))
        self.call(*words)
        [earlier] = self.report()["earlier_runs"]
        self.assertEqual(earlier["fuzzers"]["games"]["executions_without_news"], 12_345)

    def test_a_worker_that_slept_is_no_finding_and_an_interrupted_one_counts(self):
        words = self.words("d", "1h", "--only", "games", "--jobs", 1, "--timeout", "1s")
        process = self.start(*words)

        def has_counted():
            logs = self.home.glob("d/work/*/log")
            return any(re.search("turns_compared: [1-9]", log.read_text()) for log in logs)

        self.wait_until(has_counted)
        # What libFuzzer leaves when its clock jumps in the middle of an input.
        [found] = self.home.glob("d/work/games-*/found")
        shutil.copy(EXAMPLE, found / "timeout-0")
        [worker] = processes_mentioning(found)
        os.kill(int(worker), signal.SIGUSR1)
        self.wait_until(lambda: self.report()["last_run"]["stalls"] == 1)
        before = self.report()["turns"]
        self.wait_until(has_counted)
        process.terminate()
        process.wait()
        self.assertEqual(self.report()["findings"], [])
        self.assertGreater(self.report()["turns"], before)

    def test_promote_adds_and_lists_and_never_removes(self):
        self.call(*self.words("a b", "1s", "--only", "games", "--jobs", 1))
        kept = self.home / "the corpus/fuzz/games"
        kept.mkdir(parents=True)
        for path in sorted((ROOT / "corpus/fuzz/games").iterdir())[:3]:
            shutil.copy(path, kept)
        before = set(kept.iterdir())
        words = (CAMPAIGN, "promote", "--no-build", "--dir", "a b", "--corpus", "the corpus")
        listing = self.call(*words).stdout
        self.assertLess(before, set(kept.iterdir()))
        for path in set(kept.iterdir()) - before:
            self.assertIn(f"added {path}", listing)
        self.assertIn("0 files added", self.call(*words).stdout)

    def test_a_missing_tool_is_named_before_the_night(self):
        (self.home / "bin").mkdir()
        self.environment["PATH"] = str(self.home / "bin")
        self.assertIn("llvm-cov-19", self.call(*self.words("d", "1h"), status=2).stderr)
