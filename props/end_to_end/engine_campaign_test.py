"""Campaigns on an engine from outside."""
import os
import signal
import time
from pathlib import Path
from unittest import mock

from campaign_support import CampaignCase
from engine_support import ROW_FIRST, EngineCase, at_start
from lib.campaigns import corpus
from lib.campaigns.settings import Settings
from lib.campaigns.store import Store
from lib.engines import Engine
from support import EXAMPLE, ROOT, processes_mentioning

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
        self.assertIn(f"it needs --with {mine}", left_out["findings"][0]["doubt"])

        self.engine(name=mine.name, steps=True)
        report = self.night("d", "--with", mine, "--only", "games", time="2s")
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
        self.assertRegex(finding["summary"], "^mine crashes: ")
        self.assertIn(f"{mine}:", finding["detail"])
        self.assertIn("runtime error", self.call("sh", "-c", finding["replay"], status=1).stdout)

    def test_a_flaky_hang_is_a_finding_until_the_engine_changes(self):
        mine = self.engine(once(self.home / "mark", "for (volatile int i = 0;; i = 1) {}"))
        words = ("d", "--with", mine, "--only", "agree", "--timeout", "200ms", "--memory", 512)
        [finding] = self.night(*words, status=1)["findings"]
        self.assertEqual(finding["summary"], "mine hangs")
        self.assertIn(f'"time":0.2,"memory":{512 << 20}', finding["replay"])
        [finding] = self.night(*words, status=1)["findings"]
        self.assertIn("fails only now and then", finding["doubt"])
        self.engine()
        self.assertEqual(self.night(*words)["last_run"]["fixed"], [finding["id"]])

    def test_a_flaky_hang_in_a_fuzzer_is_a_finding(self):
        mine = self.engine(once(self.home / "mark", "for (;;) pause();"))
        self.add_games("d", [EXAMPLE.read_bytes()])
        report = self.night("d", "--with", mine, "--only", "games", "--timeout", "1s", status=1)
        self.assertEqual([each["summary"] for each in report["findings"]], ["fuzz-games hangs"])

    def test_a_fuzzer_that_was_stopped_has_not_hung(self):
        mine = self.engine(
            ("#include <unistd.h>", "#include <unistd.h>\n#include <signal.h>"),
            once(self.home / "mark", "{ raise(SIGSTOP); for (;;) pause(); }"),
        )
        self.add_games("d", [EXAMPLE.read_bytes()])
        run = self.start(*self.words("d", "--with", mine, "--only", "games", "--timeout", "1s"))
        self.wait_until((self.home / "mark").is_symlink)
        [worker] = processes_mentioning(self.home / "d/corpus/games")
        self.wait_until(lambda: ") T " in Path(f"/proc/{worker}/stat").read_text())
        time.sleep(1.5)
        os.kill(int(worker), signal.SIGCONT)
        self.assertEqual((run.wait(), self.report("d")["last_run"]["stalls"]), (0, 1))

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
        claims = self.night(*words, time="1s")["last_run"]["rules_out"]
        claim = claims["between_engines"]
        self.assertLess(claim["answered_games"], claim["games"])
        self.assertAlmostEqual((1 - claim["excluded_rate"]) ** claim["answered_games"], 0.05)
        self.assertGreater(claims["bulk"]["games"], 0)
        self.assertIsNone(claims["bulk"]["excluded_rate"])
