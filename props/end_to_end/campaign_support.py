"""What the tests of campaigns share."""
import hashlib
import json
import os
import signal
import sys

from support import ROOT, Case, processes_mentioning

CAMPAIGN = ROOT / "scripts/campaign"
sys.path.insert(0, str(ROOT / "scripts"))


class CampaignCase(Case):
    def campaign(self, command, name, *more, status=0):
        return self.call(CAMPAIGN, command, "--dir", self.home / name, *more, status=status)

    def words(self, name, *more, time="100ms"):
        """By default, a run of one slice."""
        usual = ("--no-build", "--empty", "--jobs", 1, "--time", time)
        return CAMPAIGN, "run", "--dir", self.home / name, *usual, *more

    def night(self, name, *more, time="100ms", status=0):
        self.call(*self.words(name, *more, time=time), status=status)
        return self.report(name)

    def add_games(self, name, inputs):
        """To the corpus of `games`, which plays them first on any machine."""
        if not (self.home / name).exists():
            self.night(name, "--only", "bulk")
        for content in inputs:
            file = self.home / name / "corpus/games" / hashlib.sha1(content).hexdigest()
            file.write_bytes(content)

    def report(self, name):
        return json.loads((self.home / name / "report.json").read_text())

    def kill_a_worker(self, words):
        """Runs a campaign with this test's directory, and kills its first `ruins agree`."""
        process = self.start(*words)
        self.wait_until(lambda: list(self.home.glob("*/work/*/log")))
        [log] = self.home.glob("*/work/*/log")
        self.wait_until(lambda: processes_mentioning(log.parent))
        os.kill(min(map(int, processes_mentioning(log.parent))), signal.SIGKILL)
        self.assertEqual(process.wait(), 1, process.stderr.read())
