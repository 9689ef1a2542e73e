"""Campaigns that earlier releases wrote: see old_campaigns/README.md."""
import itertools
import json
import os
import shutil
import sys
from pathlib import Path

from campaign_support import CampaignCase
from engine_support import ROW_FIRST, EngineCase
from lib.campaigns import migration
from lib.campaigns.report import Report
from lib.campaigns.store import Store
from support import HERE

OLD = sorted(path.parent.name for path in HERE.glob("old_campaigns/*/campaign.json"))
OF_FINDING = ("status", "why", "count", "commit", "seed", "input", "first_seen", "fixed_in")
OF_RUN = ("began", "commit", "executions", "turns_by_evidence", "new", "fixed", "corpus", "fuzzers")
STAYS_ON_THE_WALL = (
    "step.board[cell] = wall[used++];",
    "{ if (used == wall_size) return turn; step.board[cell] = wall[used++]; }",
)


def files_of(directory):
    files = (path for path in directory.rglob("[!.]*") if path.is_file())
    return {path.relative_to(directory): path.read_bytes() for path in files}


def report_of(directory):
    return Report(Store(directory).load(), running=False).as_json()


def essentials(report):
    return {
        "findings": {it["id"]: [it.get(key) for key in OF_FINDING] for it in report["findings"]},
        "runs": [[run[key] for key in OF_RUN] for run in report.get("earlier_runs", [])],
        "work": {name: [it["executions"], it["turns"]] for name, it in report["workers"].items()},
        "branches": report["branches"],
    }


def migrate_until_killed(directory, changes):
    """In a child that dies at once, before its next change of a file. False if it finished."""
    def count(event, arguments):
        is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (is_write or event in ("os.rename", "os.remove", "os.mkdir")) and next(made) == changes:
            os._exit(9)

    made, child = itertools.count(), os.fork()
    if child == 0:
        sys.addaudithook(count)
        try:
            migration.migrate(directory)
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


class Migration(CampaignCase, EngineCase):
    def copy(self, old, name="d"):
        shutil.rmtree(self.home / name, ignore_errors=True)
        return shutil.copytree(HERE / "old_campaigns" / old, self.home / name)

    def test_all_that_the_release_reported_survives(self):
        for old in OLD:
            with self.subTest(old):
                directory = self.copy(old)
                said, before = essentials(self.report("d")), files_of(directory)
                self.assertEqual(essentials(report_of(directory)), said)
                migration.migrate(directory)
                self.assertEqual(essentials(report_of(directory)), said)
                after = files_of(directory)
                inputs = {before[path] for path in before if path.suffix != ".json"}
                self.assertLessEqual(inputs, set(after.values()))
                records = {path for path in after if path.suffix == ".json"} - {Path("report.json")}
                self.assertEqual({json.loads(after[path])["format"] for path in records}, {2})
                left = [p for p in before if p.match("incoming/*.in") or p.match("found/*")]
                self.assertEqual(report_of(directory)["unexamined"], len(left))

    def test_the_place_of_a_failure_survives(self):
        findings = Store(self.copy("second_release")).load().findings()
        [finding] = [it for it in findings if it.id.startswith("mine-") and "-tie-" in it.id]
        evidence = finding.cases[0].evidence
        self.assertEqual((evidence.game, evidence.turn, evidence.wave), (0, 1, 0))

    def test_a_migration_that_is_killed_at_any_write_finishes_next_time(self):
        for old in OLD:
            migration.migrate(directory := self.copy(old))
            whole, said = files_of(directory), essentials(self.report("d"))
            changes = 0
            while migrate_until_killed(self.copy(old), changes):
                with self.subTest(old, changes=changes):
                    self.assertEqual(essentials(report_of(directory)), said)
                    migration.migrate(directory)
                    self.assertEqual(files_of(directory), whole)
                changes += 1
            self.assertGreater(changes, 10)

    def test_status_and_a_merge_only_read(self):
        before = {old: files_of(self.copy(old, old)) for old in OLD}
        self.call("chmod", "-R", "a-w", *OLD)
        self.addCleanup(self.call, "chmod", "-R", "u+w", *OLD)
        self.assertIn("ticket 7", self.campaign("status", "second_release", status=1).stdout)
        self.assertIn("ticket 3", self.campaign("status", OLD[1], status=2).stdout)
        self.campaign("merge", "all", "--no-build", *OLD, status=1)
        self.assertEqual({old: files_of(self.home / old) for old in OLD}, before)
        merged = self.report("all")
        ids = {path.name for path in HERE.glob("old_campaigns/*/findings/*")}
        # The releases gave this bug two ids.
        ids.remove("tie-row-first-disagrees-with-the-oracle-26153c")
        self.assertEqual({each["id"] for each in merged["findings"]}, ids)
        counts = [each["count"] for each in merged["findings"] if "tie-row" in each["id"]]
        self.assertEqual(counts, [12])
        self.assertEqual(merged["unexamined"], 2)

    def test_the_first_release_goes_on(self):
        directory = self.copy("first_release")
        [held] = directory.glob("findings/*/corpus/*")
        report = self.night("d", "--only", "agree", "--plant", "tie-row-first", status=1)
        statuses = {each["id"]: each["status"] for each in report["findings"]}
        [from_work] = [it["id"] for it in report["findings"] if it["symptom"] == "no-stop:stop"]
        self.assertEqual(statuses, {
            "tie-row-first-disagrees-with-the-oracle-a809d8": "open",
            "no-270-disagrees-with-the-oracle-e41eba": "fixed",
            "crash-abrt-in-fuzz-targets-support-cpp-86cd80": "fixed",
            from_work: "fixed",
        })
        self.assertEqual((report["last_run"]["new"], report["unexamined"]), ([], 0))
        self.assertEqual(report["findings"][0]["symptom"], "tie-row-first:tie")
        self.assertTrue((directory / "corpus/batches" / held.name).exists())
        self.assertIn("<svg", (directory / "report.html").read_text())

    def test_a_known_disagreement_stays_known(self):
        self.copy("first_resumed_by_second")
        before = essentials(self.report("d"))["findings"]
        report = self.night("d", "--only", "agree", "--plant", "tie-row-first")
        self.assertEqual(report["findings"][0]["why"], "ticket 3")
        self.assertCountEqual(essentials(report)["findings"], before)

    def test_a_known_crash_and_a_known_engine_stay_known(self):
        directory = self.copy("second_release")
        shutil.rmtree(directory / "incoming")
        # Whether the engine still reads past the wall there depends on its compiler.
        shutil.rmtree(next(directory.glob("findings/mine-answers-*")))
        [held] = directory.glob("findings/*/corpus/*")
        for target in ("games", "batches"):
            (directory / "corpus" / target).mkdir(exist_ok=True)
            shutil.copy(held, directory / "corpus" / target)
        workers = ("--only", "games", "--only", "batches", "--jobs", 2)
        report = self.night("d", *workers, "--plant", "crash")
        crash = next(each for each in report["findings"] if each["why"] == "ticket 8")
        self.assertEqual((crash["status"], crash["signature"]["kind"]), ("known", "crash"))
        self.assertGreaterEqual(crash["count"], 4)

        mine = self.engine(ROW_FIRST, steps=True)
        report = self.night("d", "--only", "reader", "--with", mine)
        [known] = [each for each in report["findings"] if each["status"] == "known"]
        self.assertEqual((known["why"], known["doubt"], known["count"]), ("ticket 7", None, 2))

    def copy_with_a_known_engine(self):
        directory = self.copy("second_release")
        shutil.rmtree(directory / "incoming")
        for finding in directory.glob("findings/*"):
            if not finding.name.startswith("mine-disagrees"):
                shutil.rmtree(finding)
        (directory / "engines/speed").mkdir(parents=True)
        return directory / "engines/speed/mine.so"

    def test_an_old_acknowledgement_covers_the_engine_of_its_last_run(self):
        known = ROW_FIRST, STAYS_ON_THE_WALL
        self.ruins("compile", self.engine(*known, steps=True), self.copy_with_a_known_engine())
        self.campaign("merge", "all", "--no-build", "d")
        [finding] = self.report("all")["findings"]
        self.assertTrue((self.home / "all/kept" / finding["kept"][0]).is_file())
        self.night("all", "--only", "agree", "--with", self.engine(*known, steps=True))
        last_wins = ("score > most", "score > most || (score && score == most && board[0] == 5)")
        mine = self.engine(*known, last_wins, steps=True)
        report = self.night("d", "--only", "agree", "--with", mine, status=1)
        ties = [each["status"] for each in report["findings"] if each["symptom"] == "mine:tie"]
        self.assertEqual(ties, ["open", "known"])

    def test_an_old_acknowledgement_of_a_library_that_has_changed_since_is_withdrawn(self):
        link = self.copy_with_a_known_engine()
        self.ruins("compile", self.engine(ROW_FIRST, steps=True), "mine.so")
        link.symlink_to(self.home / "mine.so")
        self.campaign("status", "d")
        os.utime(link, (0, 0), follow_symlinks=False)
        self.campaign("status", "d", status=1)
