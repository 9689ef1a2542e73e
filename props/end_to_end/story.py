"""Nights of one campaign, while two bugs in one engine come and go."""
import json
import re


class Story:
    """For a Case, with a checkout of scratch_checkout.py."""

    def campaign(self, command, *words, status=0):
        words = ("--dir", self.home / "all nights", *words)
        return self.checkout.script("campaign", command, *words, status=status)

    def report(self):
        report = json.loads((self.home / "all nights/report.json").read_text())
        self.found = {each["signature"]["kind"]: each for each in report["findings"]}
        return report

    def night(self, status):
        self.checkout.build()
        self.campaign("run", *self.checkout.NIGHT, status=status)
        return self.report()["last_run"]

    def land(self, bug, present):
        """Between two harmless commits."""
        self.checkout.commit("Do no harm")
        self.checkout.set_bug(bug, present)
        commit = self.checkout.commit(f"Change {bug}")
        self.checkout.commit("Do no harm again")
        return commit

    def tell_story(self):
        clean = self.night(0)
        self.assertEqual(sum(clean["turns_by_evidence"].values()), clean["turns"])
        claim = clean["rules_out"]["between_engines"]
        self.assertAlmostEqual((1 - claim["excluded_rate"]) ** claim["answered_games"], 0.05)

        first_cause = self.land("relics", True)
        run = self.night(1)
        first = self.found["relics"]
        self.assertEqual((run["new"], first["first_bad_commit"]), ([first["id"]], first_cause))
        self.assertEqual(first["symptom"], f"{self.checkout.ENGINE}:relics")
        self.assertTrue(first["legal"] and first["expected"] != first["got"], first)
        self.assertGreaterEqual(len(re.findall("[1-7]", first["boards"])), 2 * 25)
        self.assertIn(first["expected"], (self.home / "all nights" / first["page"]).read_text())
        self.assertIsNone(run["rules_out"]["between_engines"]["excluded_rate"])
        self.call("sh", "-c", first["replay"], status=1)

        self.campaign("ack", first["id"], "--why", "<b>ticket 7</b>")
        self.assertIn("<b>ticket 7</b>", self.campaign("status").stdout)
        self.assertNotIn("<b>ticket", (self.home / "all nights/report.html").read_text())
        self.campaign("unack", first["id"])
        self.campaign("status", status=1)
        self.campaign("ack", first["id"], "--why", "ticket 7")
        run = self.night(0)
        self.assertEqual((run["new"], run["known"]), ([], [first["id"]]))
        self.assertGreater(self.found["relics"]["count"], first["count"])
        # About 100 games of the first chunk fail.
        self.assertGreater(run["rules_out"]["between_engines"]["failing_games"], 40)

        second_cause = self.land("rotation", True)
        run = self.night(1)
        second = self.found["rotation"]
        self.assertEqual((run["new"], run["known"]), ([second["id"]], [first["id"]]))
        self.assertEqual(second["first_bad_commit"], second_cause)
        self.assertEqual(self.campaign("bisect", first["id"]).stdout, first_cause + "\n")

        fixes = {bug: self.land(bug, False) for bug in ("relics", "rotation")}
        run = self.night(0)
        self.assertCountEqual(run["fixed"], [first["id"], second["id"]])
        self.assertEqual({name: each["fixed_in"] for name, each in self.found.items()}, fixes)
        self.assertEqual([each["unfixed"] for each in self.report()["earlier_runs"]], [0, 1, 1, 2])
        self.assertEqual(self.checkout.git("status", "--porcelain"), "")

        self.assertIn(first["id"], self.campaign("promote", "--no-build").stdout)
        self.assertNotRegex(self.checkout.git("status", "--porcelain"), r"(?m)^ ?[MD]")
        self.checkout.replay_corpus(status=0)
        for bug in ("relics", "rotation"):
            self.checkout.set_bug(bug, True)
            self.checkout.replay_corpus(status=1)
            self.checkout.set_bug(bug, False)
