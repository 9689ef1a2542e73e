"""Campaigns on an engine from outside."""
from pathlib import Path
from unittest import mock

from campaign_support import SAME_CODE, CampaignCase, failure_of
from clock_support import give_clock_to, sleeping
from engine_support import ROW_FIRST, EngineCase, at_start
from lib.campaigns import corpus
from lib.campaigns.settings import Settings
from lib.campaigns.store import Store
from lib.engines import Engine
from support import EXAMPLE, ROOT

# No answer changes, so only a sanitizer sees it.
READS_TOO_FAR = at_start("volatile uint8_t few[9] = {0}; (void)few[turn_limit - 1];")


def once(mark, code):
    """The engine runs `code` the first time that it is ever called."""
    return at_start(f'if (symlink("x", "{mark}") == 0) {code}')


class EngineCampaign(CampaignCase, EngineCase):
    def test_findings_are_fixed_by_mending_the_file_and_not_by_leaving_it_out(self):
        changes = self.call("git", "-C", ROOT, "status", "--porcelain").stdout
        mine = self.engine(ROW_FIRST, name="my engine.c", steps=True)
        report = self.night("d", "--with", mine, "--only", "agree", status=1)
        # After a wrong move it may also read past the wall, which is another finding.
        [finding] = [each for each in report["findings"] if each["symptom"] == "my engine:tie"]
        self.assertTrue(finding["legal"])
        self.assertIn("tie-row-first", finding["detail"])
        self.call("sh", "-c", finding["replay"], status=1)

        left_out = self.night("d", "--only", "bulk", status=1)
        self.assertCountEqual(left_out["last_run"]["open"], report["last_run"]["new"])
        self.assertIn(f"--with {mine}", left_out["findings"][0]["doubt"])

        self.engine(name=mine.name, steps=True)
        self.add_games("d", map(Path.read_bytes, ROOT.glob("corpus/traps/*.in")))
        report = self.night("d", "--with", mine, "--only", "games")
        self.assertCountEqual(report["last_run"]["fixed"], left_out["last_run"]["open"])
        branches = report["branches"][str(mine)]
        self.assertGreater(branches["covered"], branches["count"] / 2)
        self.assertEqual(self.call("git", "-C", ROOT, "status", "--porcelain").stdout, changes)

    def test_a_sanitizer_blames_the_engine(self):
        mine = self.engine(READS_TOO_FAR)
        games = self.home / "d/corpus/games"
        self.night("d", "--only", "bulk")
        self.ruins("gen", "--seed", 1, "--profile", "full", "--out", games)
        report = self.night("d", "--with", mine, "--only", "games", status=1)
        [finding] = report["findings"]
        self.assertEqual(failure_of(finding), ("mine", "crash"))
        self.assertIn(f"{mine}:", finding["detail"])
        self.assertIn("runtime error", self.call("sh", "-c", finding["replay"], status=1).stdout)

    def test_a_flaky_hang_is_a_finding_until_the_engine_changes(self):
        mine = self.engine(once(self.home / "mark", "for (volatile int i = 0;; i = 1) {}"))
        words = ("d", "--with", mine, "--only", "agree", "--timeout", "200ms", "--memory", 512)
        [finding] = self.night(*words, status=1)["findings"]
        self.assertEqual(failure_of(finding), ("mine", "timeout"))
        self.assertIn(f'"time":0.2,"memory":{512 << 20}', finding["replay"])
        [finding] = self.night(*words, status=1)["findings"]
        self.assertEqual(finding["doubt"], SAME_CODE)
        self.engine()
        self.assertEqual(self.night(*words)["last_run"]["fixed"], [finding["id"]])

    def test_a_flaky_hang_in_a_fuzzer_is_a_finding(self):
        mine = self.engine(once(self.home / "mark", "for (;;) pause();"))
        self.add_games("d", [EXAMPLE.read_bytes()])
        report = self.night("d", "--with", mine, "--only", "games", "--timeout", "1s", status=1)
        self.assertEqual(list(map(failure_of, report["findings"])), [("fuzz-games", "timeout")])

    def test_a_fuzzer_whose_machine_slept_has_not_hung(self):
        mine = self.engine(once(self.home / "mark", f"{{ {sleeping(3600)} for (;;) pause(); }}"))
        self.add_games("d", [EXAMPLE.read_bytes()])
        give_clock_to(self, "fuzz-games")
        report = self.night("d", "--with", mine, "--only", "games", "--timeout", "1s")
        self.assertEqual(report["last_run"]["stalls"], 1)

    def test_minimising_keeps_what_it_cannot_measure(self):
        mine = self.engine(at_start("if (turn_limit == 7) abort();"))
        rest = EXAMPLE.read_bytes().partition(b" ")[2]
        deadly, alike = b"7 " + rest, [b"1 " + rest + b"x%03d" % n for n in range(40)]
        self.night("d", "--with", mine, "--only", "reader")
        self.add_games("d", [deadly, *alike])
        store = Store(self.home / "d").load()
        self.enterContext(mock.patch.object(corpus, "MOST_FILES", 4))
        corpus.minimise(store, Settings(), "games")
        self.assertEqual(store.corpus_sizes()["games"], 41)
        with_mine = Settings(engines=(Engine(mine),), libraries=store.libraries)
        corpus.minimise(store, with_mine, "games")
        left = [path.read_bytes() for path in store.corpus("games").iterdir()]
        self.assertIn(deadly, left)
        self.assertLess(len(left), 41)

    def test_a_rate_counts_only_independent_games_that_the_engine_answered(self):
        words = ("d", "--with", self.engine(), "--only", "agree", "--only", "bulk", "--jobs", 2)
        claims = self.night(*words)["last_run"]["rules_out"]
        claim = claims["between_engines"]
        self.assertLess(claim["answered_games"], claim["games"])
        self.assertAlmostEqual((1 - claim["excluded_rate"]) ** claim["answered_games"], 0.05)
        self.assertGreater(claims["bulk"]["games"], 0)
        self.assertIsNone(claims["bulk"]["excluded_rate"])
