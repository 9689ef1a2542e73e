"""A campaign over many nights and machines: it loses nothing, and invents nothing."""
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
