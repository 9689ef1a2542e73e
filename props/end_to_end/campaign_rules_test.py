"""The rules of a campaign that need no program, as tables."""
import functools
import unittest
from dataclasses import replace
from pathlib import Path
from unittest import mock

from campaign_support import CampaignCase
from lib.campaigns import corpus, findings, promotion, replays, triage, wording
from lib.campaigns.cases import Case, Conditions, Evidence, Origin, Signature
from lib.campaigns.life import Failed, Judged, Life, Merged, Passed, after
from lib.campaigns.settings import Settings
from lib.campaigns.state import Run, Work
from lib.campaigns.store import Store
from lib.files import digest


def lived(*events):
    return functools.reduce(after, events, Life("then"))


FAIL = Failed("here", "c2", ["c1"], time=1)
FAIL_LATER = Failed("here", "c4", ["c3", "c2", "c1"], time=5)
FAIL_THERE = Failed("there", "c2", [], time=1)
WITH_A, WITH_B = replace(FAIL, kept=["a"]), replace(FAIL, kept=["b"])
ACK, UNACK, PASS = Judged("ticket", time=2), Judged(None, time=3), Passed("c3")


def merge(*events, has_all_inputs=True):
    return Merged(lived(*events), has_all_inputs)


def passes(**facts):
    return replace(PASS, **facts)


# What happens, then the status and some other fields.
LIVES = {
    "new": ([FAIL], "open", {"sightings": {"here": 1}, "fails_on": "c2", "clean_commits": ["c1"]}),
    "seen again": (
        [FAIL, FAIL_LATER], "open",
        {"sightings": {"here": 2}, "fails_on": "c4", "clean_commits": ["c1"]},
    ),
    "seen again on one commit": ([FAIL, replace(FAIL, time=9)], "open", {"fails_since": 1}),
    "back on a later commit": ([FAIL, PASS, FAIL_LATER], "open", {"fails_since": 5}),
    "merged later commit": ([FAIL, merge(FAIL, FAIL_LATER)], "open", {"fails_since": 5}),
    "acknowledged": ([FAIL, ACK, FAIL_LATER], "known", {"why": "ticket"}),
    "withdrawn": ([FAIL, ACK, UNACK], "open", {"why": None}),
    "acknowledged unseen": ([FAIL, ACK, replace(FAIL, is_first_look=True)], "open", {"why": None}),
    "fixed": ([FAIL, PASS], "fixed", {"passes_on": "c3", "fixed_in": None}),
    "known and fixed": ([FAIL, ACK, PASS], "fixed", {}),
    "fixed once": ([FAIL, PASS, Passed("c4", "no CPU")], "fixed", {"passes_on": "c3"}),
    "plant left out": ([FAIL, passes(is_planted=True)], "fixed", {"fixed_in": "c3"}),
    "back again": (
        [FAIL, ACK, passes(is_planted=True), FAIL_LATER], "open",
        {"why": None, "fixed_in": None, "passes_on": None, "clean_commits": ["c3", "c2", "c1"]},
    ),
    "not replayed": ([FAIL, ACK, passes(obstacle="no CPU")], "known", {"doubt": "no CPU"}),
    "doubt ends": ([FAIL, passes(obstacle="no CPU"), FAIL], "open", {"doubt": None}),
    "older commit": ([FAIL, passes(is_older_commit=True)], "open", {}),
    "never shown": ([FAIL, passes(was_never_shown=True)], "open", {}),
    "nothing changed": ([FAIL, Passed("c2", is_same_code=True)], "open", {}),
    "same code, later commit": ([FAIL, passes(is_same_code=True)], "open", {}),
    "edited": ([FAIL, Passed("c2")], "fixed", {}),
    "keeps the last engine": ([WITH_A, WITH_B, FAIL, ACK], "known", {"kept": ["b"]}),
    "keeps the acknowledged one": ([WITH_A, ACK, WITH_B], "known", {"kept": ["a"]}),
    "had kept none": ([FAIL, ACK, WITH_A, WITH_B], "known", {"kept": ["a"]}),
    "merged engine": ([WITH_B, merge(WITH_A, ACK)], "known", {"kept": ["a"]}),
    "merged later engine": ([WITH_A, ACK, merge(WITH_A, WITH_B)], "known", {"kept": ["a"]}),
    "merged": ([FAIL, merge(FAIL_THERE)], "open", {"sightings": {"here": 1, "there": 1}}),
    "merged copy": ([FAIL, merge(FAIL, FAIL)], "open", {"sightings": {"here": 2}}),
    "merged reason": ([FAIL, merge(FAIL, ACK)], "known", {"why": "ticket"}),
    "merged stale copy": ([FAIL, ACK, merge(FAIL)], "known", {}),
    "merged stale reason": ([FAIL, ACK, UNACK, merge(FAIL, ACK)], "open", {}),
    "merged withdrawal": ([FAIL, ACK, merge(FAIL, ACK, UNACK)], "open", {}),
    "merged reason of before": ([FAIL, ACK, PASS, FAIL_LATER, merge(FAIL, ACK)], "open", {}),
    "merged fix": ([FAIL, merge(FAIL, PASS)], "fixed", {"passes_on": "c3"}),
    "merged fix, a sighting unknown": ([FAIL, FAIL, merge(FAIL, PASS)], "open", {}),
    "merged fix, an input unknown": ([FAIL, merge(FAIL, PASS, has_all_inputs=False)], "open", {}),
    "merged old sighting": ([FAIL, PASS, merge(FAIL)], "fixed", {}),
    "merged new sighting": ([FAIL, PASS, merge(FAIL_THERE)], "open", {"passes_on": None}),
    "merged return": ([FAIL, ACK, PASS, merge(FAIL, ACK, PASS, FAIL_LATER)], "open", {"why": None}),
    "merged return, excused": (
        [FAIL, PASS, merge(FAIL, PASS, FAIL_LATER, Judged("again", time=6))], "known",
        {"why": "again"},
    ),
}


class LifeTest(unittest.TestCase):
    def test_lives(self):
        for name, (events, status, fields) in LIVES.items():
            with self.subTest(name):
                life = lived(*events)
                self.assertEqual(life, replace(life, status=status, **fields))

    def test_the_first_bad_commit_of_an_earlier_bug_is_not_that_of_its_return(self):
        earlier, back = replace(lived(FAIL), first_bad_commit="c2"), lived(FAIL, PASS, FAIL_LATER)
        for commit in ("c4", None):
            later = replace(back, first_bad_commit=commit)
            for ours, theirs in ((earlier, later), (later, earlier)):
                self.assertEqual(after(ours, Merged(theirs, True)).first_bad_commit, commit)

    def test_merging_twice_changes_nothing(self):
        lives = [lived(*events) for events, _, _ in LIVES.values()]
        for ours in lives:
            for theirs in lives:
                once = after(ours, Merged(theirs, True))
                self.assertEqual(after(once, Merged(theirs, True)), once)


def case(kind="tie", turn=2, **conditions):
    conditions = Conditions("compare", "simd", **conditions)
    return Case(Signature("simd", kind), conditions, evidence=Evidence(turn=turn))


class JudgingTest(unittest.TestCase):
    def judge(self, judged, answers):
        """`answers` has what a replay says on each instruction set on which it does not pass."""
        def replay(_, case):
            return answers.get(case.conditions.instruction_set, replays.Answer("passes"))

        with mock.patch.object(replays, "replay", replay):
            with mock.patch.object(Settings, "instruction_sets", ["avx2", "scalar"]):
                return replays.judge(Settings(), judged)

    def test_a_case_must_pass_on_every_instruction_set(self):
        on_one = {"scalar": replays.Answer("fails", finding=case())}
        for own in ("", "avx2", "scalar"):
            self.assertTrue(self.judge(case(instruction_set=own), on_one).failure)
        self.assertEqual(self.judge(case(), {}), replays.Verdict())

    def test_a_crash_that_passes_after_an_edit_may_have_been_mended(self):
        examiner = triage.Triage(mock.Mock(), mock.Mock(digests={"mine": "new"}))
        for code, was_never_shown in (("new", True), ("old", False)):
            left = replace(case(), origin=Origin(commit=examiner.commit), digests={"mine": code})
            with mock.patch.object(triage, "replay", return_value=replays.Answer("passes")):
                self.assertEqual(examiner.examine(left).was_never_shown, was_never_shown)

    def test_a_bug_of_one_instruction_set_is_replayed_on_that_set(self):
        finding = mock.Mock(cases=[case(instruction_set="scalar")], directory=Path())
        self.assertIn('"instruction_set":"scalar"', replays.command_line(finding))

    def test_a_sanitized_engine_needs_no_fuzzer(self):
        finding = mock.Mock(cases=[case("crash", sanitized=True)], directory=Path())
        self.assertNotIn("scripts/build", replays.command_line(finding))

    def test_another_failure_hides_only_what_comes_after_it(self):
        for own, other, is_hidden in [
            (case(), case("move", turn=1), True),
            (case(), case("move", turn=2), True),
            (case(), case("move", turn=3), False),
            (case(), case("crash", turn=0), True),
            (case("crash", turn=0), case(), True),
            (case("outcome"), case(turn=3), True),
        ]:
            verdict = self.judge(own, {"": replays.Answer("fails-otherwise", finding=other)})
            self.assertEqual((verdict.failure, verdict.other_failure), (None, other))
            self.assertEqual(bool(verdict.obstacle), is_hidden, (own, other))


class WordingTest(unittest.TestCase):
    def lines(self, *workers, known=()):
        run = Run(workers=dict.fromkeys(workers, Work(17)), corpus=0, corpus_gained=0)
        run.branches = run.branches_gained = 0
        found = [mock.Mock(cases=[mock.Mock(signature=mock.Mock(kind=it))]) for it in known]
        report = mock.Mock(run=run, state="finished", findings=found, ids=lambda _: [])
        return set(wording.last_run(report))

    def test_a_run_without_a_fuzzer_says_so(self):
        self.assertLess(self.lines("agree", "games"), self.lines("agree"))

    def test_a_known_crash_comes_with_how_much_the_fuzzer_tried(self):
        [line] = self.lines("games", known=["crash"]) - self.lines("games", known=["tie"])
        self.assertIn("17", line)


class StoreTest(CampaignCase):
    def test_a_new_campaign_leaves_the_users_gitignore(self):
        (self.home / "d").mkdir()
        (self.home / "d/.gitignore").write_text("work/\n")
        Store(self.home / "d").open_for_changes()
        self.assertEqual((self.home / "d/.gitignore").read_text(), "work/\n")

    def test_a_merge_takes_the_input_of_a_finding_that_came_back(self):
        old = [case().with_content(b"%d" % number) for number in range(findings.MOST_CASES)]
        passed = [replace(each, has_passed=True) for each in old]
        for life, cases in (
            (lived(FAIL), old),
            (lived(FAIL, PASS, FAIL_LATER), [case().with_content(b"new"), *passed]),
        ):
            findings.absorb(self.home, findings.Finding(Path("id"), life, cases), lambda _: True)
        [finding] = findings.load_all(self.home)
        self.assertEqual(finding.cases[0].content, b"new")

    def test_a_fuzzers_raw_bytes_are_not_promoted_to_where_only_games_can_be_read(self):
        finding = mock.Mock(cases=[case("crash").with_content(b"1 10 \xff")])
        store = mock.Mock(findings=lambda: [finding])
        with mock.patch.object(promotion.PROJECT, "commits_only_games", True):
            self.assertEqual(promotion.regressions(store, self.home), {})


class CorpusTest(CampaignCase):
    def test_minimising_keeps_every_input_that_adds_coverage_and_is_not_repeated_at_once(self):
        store, inputs = Store(self.home / "d"), [b"%d" % number for number in range(12)]
        store.open_for_changes()
        for content in inputs:
            store.add_to_corpus("games", content)
        self.enterContext(mock.patch.object(corpus, "MOST_FILES", 4))
        self.enterContext(mock.patch.object(Settings, "can_fuzz", True))
        with mock.patch.object(corpus, "additions", return_value=inputs[:10]) as additions:
            for _ in range(2):
                corpus.minimise(store, Settings(), "games")
        kept = [path.name for path in store.corpus("games").iterdir()]
        self.assertCountEqual(kept, map(digest, inputs[:10]))
        additions.assert_called_once()
