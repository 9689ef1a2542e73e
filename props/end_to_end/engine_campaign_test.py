"""Campaigns on an engine from outside."""
import json

from engine_support import ROW_FIRST, EngineCase, at_start
from support import ROOT

# No answer changes, so only a sanitizer sees it.
READS_TOO_FAR = at_start("volatile uint8_t few[9] = {0}; (void)few[turn_limit - 1];")


class EngineCampaign(EngineCase):
    def night(self, *more, status):
        words = ("run", "--no-build", "--empty", "--dir", "d", "--jobs", 2, *more)
        self.call(ROOT / "scripts/campaign", *words, status=status)
        return json.loads((self.home / "d/report.json").read_text())

    def test_findings_are_fixed_by_mending_the_file_and_not_by_leaving_it_out(self):
        changes = self.call("git", "-C", ROOT, "status", "--porcelain").stdout
        mine = self.engine(ROW_FIRST, name="my engine.c", steps=True)
        report = self.night("--with", mine, "--time", "100ms", "--only", "agree", status=1)
        # After a wrong move it may also read past the wall, which is another finding.
        [finding] = [each for each in report["findings"] if each["symptom"] == "my engine:tie"]
        self.assertTrue(finding["legal"])
        self.assertIn("tie-row-first", finding["detail"])
        self.call("sh", "-c", finding["replay"], status=1)

        left_out = self.night("--time", "100ms", "--only", "bulk", status=1)
        self.assertCountEqual(left_out["last_run"]["open"], report["last_run"]["new"])
        self.assertIn(f"it needs --with {mine}", left_out["findings"][0]["doubt"])

        self.engine(name=mine.name, steps=True)
        report = self.night("--with", mine, "--time", "2s", "--only", "games", status=0)
        self.assertCountEqual(report["last_run"]["fixed"], left_out["last_run"]["open"])
        branches = report["branches"][str(mine)]
        self.assertGreater(branches["covered"], branches["count"] / 2)
        self.assertEqual(self.call("git", "-C", ROOT, "status", "--porcelain").stdout, changes)

    def test_a_sanitizer_blames_the_engine(self):
        mine = self.engine(READS_TOO_FAR)
        games = self.home / "d/corpus/games"
        self.night("--time", "100ms", "--only", "bulk", status=0)
        self.ruins("gen", "--seed", 1, "--profile", "full", "--out", games)
        report = self.night("--with", mine, "--time", "100ms", "--only", "games", status=1)
        [finding] = report["findings"]
        self.assertRegex(finding["summary"], r"^crash \(.*\) in mine$")
        self.assertIn(f"{mine}:", finding["detail"])
        self.assertIn("runtime error", self.call("sh", "-c", finding["replay"], status=1).stderr)
