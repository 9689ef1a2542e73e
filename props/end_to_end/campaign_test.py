"""Campaigns, with real fuzzers."""
import hashlib
import json
import os
import resource
import shutil
import signal
from pathlib import Path

from support import HERE, ROOT, Case, processes_mentioning

CAMPAIGN = ROOT / "scripts/campaign"


class Campaign(Case):
    def run_words(self, name, time, *more):
        return (
            CAMPAIGN,
            "run", "--no-build", "--empty", "--dir", self.home / name, "--time", time, *more,
        )

    def report(self, name):
        return json.loads((self.home / name / "report.json").read_text())

    def test_one_bug_is_one_finding_until_it_is_fixed(self):
        self.call(*self.run_words("d", "6s", "--plant", "tie-row-first"), status=1)
        first = self.report("d")
        [finding] = first["findings"]
        self.assertGreater(finding["count"], 1)
        self.assertLessEqual(len(finding["input"].split()), 45)
        self.assertIn(
            "tie-row-first disagrees", self.call("sh", "-c", finding["replay"], status=1).stdout
        )
        self.assertIn(
            "1 open finding", self.call(CAMPAIGN, "status", "--dir", "d", status=1).stdout
        )

        for _ in range(2):
            self.call(CAMPAIGN, "merge", "--no-build", "--dir", "all", "d", status=1)
        merged = self.report("all")
        self.assertEqual(
            (merged["executions"], merged["findings"][0]["count"]),
            (first["executions"], finding["count"]),
        )

        shutil.copytree(self.home / "d", self.home / "copy")
        self.call(*self.run_words("d", "1s"))
        second = self.report("d")
        self.assertEqual([each["status"] for each in second["findings"]], ["fixed"])
        self.assertGreater(second["executions"], first["executions"])
        self.assertGreater(second["branches"]["solver/engines/batch.cpp"]["covered"], 0)

        self.call(*self.run_words("all", "1s", "--only", "agree"))
        self.call(CAMPAIGN, "merge", "--no-build", "--dir", "all", "copy")

        self.call(CAMPAIGN, "promote", "--no-build", "--dir", "d", "--corpus", "kept")
        self.assertEqual(
            sorted(path.suffix for path in (self.home / "kept/regressions").iterdir()),
            [".ans", ".in"],
        )
        self.assertTrue(list((self.home / "kept/fuzz/games").iterdir()))

    def test_a_campaign_of_the_first_release_opens_and_goes_on(self):
        shutil.copytree(HERE / "campaign_of_format_1", self.home / "d")
        status = self.call(CAMPAIGN, "status", "--dir", "d", status=1).stdout
        self.assertIn("40 turns compared, 10 of them against the reference", status)
        self.call(*self.run_words("d", "1s", "--only", "bulk"))
        report = self.report("d")
        self.assertEqual([each["status"] for each in report["findings"]], ["fixed"])
        self.assertEqual(report["workers"]["agree"]["turns"], 30)
        bulk = report["workers"]["bulk"]
        self.assertTrue(0 < 50 * bulk["turns_against_reference"] < bulk["turns"], bulk)
        self.assertIn("<svg", (self.home / "d/report.html").read_text())

    def test_a_copy_and_its_original_add_up(self):
        def executions_after_a_run(name):
            self.call(*self.run_words(name, "300ms", "--only", "agree"))
            return self.report(name)["executions"]

        shared = executions_after_a_run("a")
        shutil.copytree(self.home / "a", self.home / "b")
        total = executions_after_a_run("a") + executions_after_a_run("b") - shared
        self.call(CAMPAIGN, "merge", "--no-build", "--dir", "both", "a", "b")
        self.assertEqual(self.report("both")["executions"], total)

    def test_a_damaged_finding_is_neither_fixed_nor_good_news(self):
        words = self.run_words("d", "300ms", "--only", "agree", "--plant", "no-270")
        self.call(*words, status=1)
        [finding] = self.report("d")["findings"]
        self.assertIn("--oracle reference", finding["replay"])
        Path(finding["file"]).write_text("")
        self.assertIn("is missing or has changed", self.call(*words, status=2).stderr)
        self.assertEqual(list(self.home.glob("d/report.*")), [])

    def test_a_run_killed_before_it_did_anything_is_not_a_success(self):
        process = self.start(*self.run_words("d", "1h", "--only", "agree"))
        self.wait_until((self.home / "d/report.json").exists)
        process.kill()
        process.wait()
        self.assertIn("No verdict", self.call(CAMPAIGN, "status", "--dir", "d", status=2).stdout)

    def test_crashes_hangs_and_hogs_are_findings(self):
        for plant, summary in (("crash", "crash"), ("hang", "hang"), ("hog", "out of memory")):
            self.call(
                *self.run_words(
                    plant, "3s", "--plant", plant, "--only", "batches", "--jobs", 1,
                    "--memory", 400, "--timeout", "1s" if plant == "hang" else "30s",
                ),
                status=1,
            )
            [finding] = self.report(plant)["findings"]
            self.assertIn(summary, finding["summary"])

    def test_a_crash_is_not_filed_again_when_its_file_has_moved(self):
        words = self.run_words("d", "2s", "--plant", "crash", "--only", "batches", "--jobs", 1)
        self.call(*words, status=1)
        [now] = self.report("d")["findings"]
        directory = Path(now["file"]).parent.rename(self.home / "d/findings/crash-old")
        record = json.loads((directory / "finding.json").read_text())
        record.update(id="crash-old", summary=now["summary"].replace(" in fuzz/", " in fuzz/old/"))
        (directory / "finding.json").write_text(json.dumps(record))
        self.call(*words, status=1)
        [later] = self.report("d")["findings"]
        self.assertEqual((later["id"], later["summary"]), ("crash-old", now["summary"]))
        self.assertGreater(later["count"], now["count"])

    def test_it_survives_any_way_of_being_stopped(self):
        directory = self.home / "d"
        for kill, number, status in (
            (os.kill, signal.SIGKILL, -9),
            (os.killpg, signal.SIGKILL, -9),
            (os.killpg, signal.SIGINT, 130),
            (os.kill, signal.SIGTERM, 143),
        ):
            before = set(directory.glob("work/games-*"))
            process = self.start(*self.run_words("d", "1h", "--jobs", 2), start_new_session=True)
            self.wait_until(
                lambda: [
                    p for p in directory.glob("work/games-*/new/*") if p.parents[1] not in before
                ]
            )
            self.assertIn("in use", self.call(*self.run_words("d", "1s"), status=2).stderr)
            self.assertIn("Last run: running", self.call(CAMPAIGN, "status", "--dir", "d").stdout)
            kill(process.pid, number)
            self.assertEqual(process.wait(), status)
            self.wait_until(lambda: not processes_mentioning(directory), 10)
            if number == signal.SIGKILL:
                cut = next(directory.glob("work/games-*/new")) / ("0" * 40)
                cut.write_text("1 10\n7 7")
        corpus = list(directory.glob("corpus/*/*"))
        self.assertTrue(corpus)
        for path in corpus:
            self.assertEqual(hashlib.sha1(path.read_bytes()).hexdigest(), path.name)
        self.assertEqual(self.report("d")["state"], "interrupted")

    def test_a_worker_that_cannot_start_is_an_error(self):
        caches = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / "scripts", self.home / "unbuilt/scripts", ignore=caches)
        result = self.call(
            self.home / "unbuilt/scripts/campaign", *self.run_words("d", "5s")[1:], status=2
        )
        self.assertIn("cannot start", result.stderr)
        self.assertEqual(list(self.home.glob("unbuilt/**/*.pyc")), [])
        self.assertEqual(self.report("d")["verdict"], "incomplete")

    def test_a_disk_that_takes_no_more_is_an_error(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

        result = self.call(*self.run_words("d", "5s"), preexec_fn=limit_files, status=2)
        self.assertIn("cannot write", result.stderr)
        self.assertNotIn("No open findings", result.stdout)

    def test_other_directories_and_formats_are_refused(self):
        self.assertIn("holds other files", self.call(*self.run_words(".", "1s"), status=2).stderr)
        (self.home / "campaign.json").write_text(
            '{"format": 1, "id": "", "last_run": {}, "ledgers": {"a": {}}}'
        )
        self.assertIn("damaged", self.call(CAMPAIGN, "status", "--dir", ".", status=2).stderr)
        (self.home / "campaign.json").write_text('{"format": 2}')
        self.assertIn("newer release", self.call(CAMPAIGN, "status", "--dir", ".", status=2).stderr)
