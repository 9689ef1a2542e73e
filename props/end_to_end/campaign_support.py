"""What the tests of campaigns share."""
import hashlib
import json
import os
import shutil
import sys

from support import ROOT, Case

CAMPAIGN = ROOT / "scripts/campaign"
sys.path.insert(0, str(ROOT / "scripts"))

from lib.campaigns.life import Life, Passed, doubt_about  # noqa: E402

# Each job then gets one slice, in which `agree` plays its first chunk, and a fuzzer its corpus.
ONE_SLICE = "1ms"
SAME_CODE = doubt_about(Life(""), Passed("", is_same_code=True))


def failure_of(finding):
    return finding["signature"]["subject"], finding["signature"]["kind"]


class CampaignCase(Case):
    def campaign(self, command, name, *more, status=0):
        return self.call(CAMPAIGN, command, "--dir", self.home / name, *more, status=status)

    def words(self, name, *more, time=ONE_SLICE):
        usual = ("--no-build", "--empty", "--jobs", 1, "--time", time)
        return CAMPAIGN, "run", "--dir", self.home / name, *usual, *more

    def night(self, name, *more, status=0):
        self.call(*self.words(name, *more), status=status)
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

    def put_on_path(self, name, script):
        (self.home / "bin").mkdir(exist_ok=True)
        (self.home / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.home / "bin" / name).chmod(0o755)
        self.environment["PATH"] = f"{self.home}/bin:{os.environ['PATH']}"

    def kill_a_worker(self, words):
        """Runs a campaign whose `ruins agree` is killed as it starts."""
        kill = 'case "$*" in *" agree "*) kill -KILL $$ ;; esac'
        self.put_on_path("setpriv", f'{kill}\nexec {shutil.which("setpriv")} "$@"')
        self.call(*words, status=1)
        (self.home / "bin/setpriv").unlink()
