"""Campaigns, with real fuzzers."""
import errno
import hashlib
import json
import os
import resource
import shutil
import signal
from pathlib import Path

from campaign_support import CampaignCase, failure_of
from support import EXAMPLE, ROOT, processes_mentioning

# It has a dead turn, on which the plants `crash`, `hang` and `hog` strike.
DEADLY = EXAMPLE.with_stem("1").read_bytes()


class Campaign(CampaignCase):
    def add_deadly_input(self, name="d"):
        """To a new campaign, so that a fuzzer fails at its start on any machine."""
        self.night(name, "--only", "bulk")
        path = self.home / name / "corpus/batches" / hashlib.sha1(DEADLY).hexdigest()
        path.write_bytes(DEADLY)
        return path

    def change_finding(self, key, **changes):
        [path] = self.home.glob("d/findings/*/finding.json")
        record = json.loads(path.read_text())
        for case in (record, *record["campaign"]["other_cases"]):
            case[key].update(changes)
        path.write_text(json.dumps(record))

    def test_one_bug_is_one_finding_until_it_is_fixed(self):
        self.add_games("d", (path.read_bytes() for path in ROOT.glob("corpus/traps/*.in")))
        count = 0
        for worker in "games", "agree", "bulk":
            first = self.night("d", "--only", worker, "--plant", "tie-row-first", status=1)
            [finding] = first["findings"]
            self.assertGreater(finding["count"], count, worker)
            count = finding["count"]
        self.assertLessEqual(len(finding["input"].split()), 45)
        self.assertIn("tie-row-first", self.call("sh", "-c", finding["replay"], status=1).stdout)
        self.ruins("replay", "d/findings", status=1)
        self.assertIn(finding["id"], self.campaign("status", "d", status=1).stdout)

        for _ in range(2):
            self.campaign("merge", "all", "--no-build", "d", status=1)
        merged = self.report("all")
        self.assertEqual(
            (merged["executions"], merged["findings"][0]["count"]),
            (first["executions"], finding["count"]),
        )

        second = self.night("d", "--only", "batches", "--only", "shrinker", "--jobs", 2)
        self.assertEqual([each["status"] for each in second["findings"]], ["fixed"])
        self.assertGreater(second["executions"], first["executions"])
        self.assertGreater(second["branches"]["solver/engines/batch.cpp"]["covered"], 0)

        self.campaign("promote", "d", "--no-build", "--corpus", "kept")
        self.assertEqual(
            sorted(path.suffix for path in (self.home / "kept/regressions").iterdir()),
            [".ans", ".in"],
        )
        self.assertTrue(list((self.home / "kept/fuzz/games").iterdir()))

    def test_a_copy_and_its_original_add_up(self):
        def executions_after_a_run(name):
            return self.night(name, "--only", "agree")["executions"]

        shared = executions_after_a_run("a")
        shutil.copytree(self.home / "a", self.home / "b")
        total = executions_after_a_run("a") + executions_after_a_run("b") - shared
        self.campaign("merge", "both", "--no-build", "a", "b")
        self.assertEqual(self.report("both")["executions"], total)

    def test_a_reason_a_fix_and_a_return_travel_with_a_merge(self):
        def merge(*others, status):
            return self.campaign("merge", "all", "--no-build", *others, status=status).stdout

        [finding] = self.night("d", "--only", "agree", "--plant", "no-270", status=1)["findings"]
        shutil.copytree(self.home / "d", self.home / "stale")
        mistyped = self.campaign("ack", "d", "no", "--why", "x", status=2)
        self.assertIn(finding["id"], mistyped.stderr)
        self.campaign("ack", "d", finding["id"], "--why", "ticket 7")
        self.assertIn("ticket 7", merge("stale", "d", "stale", status=0))
        self.night("d", "--only", "bulk")
        merge("d", "stale", status=0)
        self.assertEqual(self.report("all")["findings"][0]["status"], "fixed")
        # Only the replay can see it, as this worker compares no engines.
        self.night("d", "--only", "reader", "--plant", "no-270", status=1)
        merge("d", status=1)

    def test_a_damaged_finding_is_neither_fixed_nor_good_news(self):
        words = ("d", "--only", "agree", "--plant", "no-270")
        [finding] = self.night(*words, status=1)["findings"]
        self.assertIn('"oracle":"reference"', finding["replay"])
        Path(finding["file"]).write_text("")
        self.assertIn(finding["file"], self.call(*self.words(*words), status=2).stderr)
        self.assertEqual(list(self.home.glob("d/report.*")), [])

    def test_what_cannot_be_replayed_here_stays_open(self):
        [first] = self.night("d", "--only", "agree", "--plant", "no-270", status=1)["findings"]
        self.change_finding("signature", subject="simd")
        self.change_finding("digests", **{"fuzz/games": "older"})
        from_a_seed = {"test": "run", "program": "ruins", "arguments": ["agree", "--games=1"]}
        for changes, reason in (
            ({"subject": "simd", "instruction_set": "rvv"}, "rvv"),
            ({**from_a_seed, "instruction_set": ""}, str(first["seed"])),
        ):
            self.change_finding("conditions", **changes)
            [finding] = self.night("d", "--only", "bulk", status=1)["findings"]
            self.assertIn(reason, finding["doubt"])

    def test_a_killed_run_is_not_a_success(self):
        self.night("finished", "--only", "agree")
        for _ in ("a first run", "a resumed run"):
            process = self.start(*self.words("d", "--only", "agree", time="1h"))
            self.wait_until(lambda: list(self.home.glob("d/work/agree-*")))
            process.kill()
            process.wait()
            self.assertIn("killed", self.campaign("status", "d", status=2).stdout)
            self.campaign("merge", "all", "--no-build", "d", status=2)
            self.assertIn(str(self.home / "d"), self.report("all")["error"])
            for _ in range(2):
                self.campaign("merge", "d", "--no-build", "finished", status=2)
            self.night("d", "--only", "agree")

    def test_a_hang_is_a_finding(self):
        self.add_deadly_input()
        words = ("d", "--only", "batches", "--plant", "hang", "--timeout", "1s")
        [finding] = self.night(*words, status=1)["findings"]
        self.assertEqual(failure_of(finding), ("fuzz-batches", "timeout"))

    def test_a_crash_in_another_place_does_not_inherit_an_acknowledgement(self):
        self.add_deadly_input()
        [old] = self.night("d", "--only", "batches", "--plant", "crash", status=1)["findings"]
        self.assertEqual(failure_of(old), ("fuzz-batches", "crash"))
        self.assertRegex(old["signature"]["where"], "^ABRT in (?!.*(abort|raise|/))")
        self.campaign("ack", "d", old["id"], "--why", "ticket 7")
        self.change_finding("signature", where="another function")
        new, known = self.night("d", "--only", "bulk", "--plant", "crash", status=1)["findings"]
        self.assertEqual((new["signature"], new["status"]), (old["signature"], "open"))
        self.assertEqual((known["id"], known["status"]), (old["id"], "known"))

    def test_a_hog_keeps_the_limit_that_found_it_and_gives_its_input_back(self):
        deadly = self.add_deadly_input()
        words = self.words("d", "--only", "batches", "--plant", "hog", "--memory", 400, time="1h")
        process = self.start(*words)
        self.wait_until(lambda: [*self.home.glob("d/incoming/*.in"), *self.home.glob("d/findings")])
        process.kill()
        process.wait()
        [finding] = self.night("d", "--only", "bulk", "--plant", "hog", status=1)["findings"]
        self.assertEqual(failure_of(finding), ("fuzz-batches", "memory"))
        self.assertIn("limit: 400Mb", finding["detail"])
        self.assertFalse(deadly.exists())
        self.night("d", "--only", "bulk")
        self.assertTrue(deadly.exists())

    def test_an_earlier_night_keeps_its_figures(self):
        self.night("d", "--only", "reader")
        path = self.home / "d/campaign.json"
        state = json.loads(path.read_text())
        state["last_run"]["quiet"]["reader"] = 12_345
        path.write_text(json.dumps(state))
        [earlier] = self.night("d", "--only", "reader")["earlier_runs"]
        self.assertEqual(earlier["fuzzers"]["reader"]["executions_without_news"], 12_345)
        self.assertGreater(earlier["fuzzers"]["reader"]["new_features"], 0)

    def test_a_worker_that_slept_is_no_finding_and_an_interrupted_one_counts(self):
        process = self.start(*self.words("d", "--only", "games", time="1h"))

        def has_counted():
            files = self.home.glob("d/work/*/found/counts.json")
            return any(json.loads(file.read_text())["turns"] for file in files)

        self.wait_until(has_counted)
        # What libFuzzer leaves when its clock jumps in the middle of an input.
        [artifacts] = self.home.glob("d/work/games-*/artifacts")
        shutil.copy(EXAMPLE, artifacts / "timeout-0")
        [worker] = processes_mentioning(self.home / "d/corpus/games")
        os.kill(int(worker), signal.SIGUSR1)
        self.wait_until(lambda: self.report("d")["last_run"]["stalls"] == 1)
        before = self.report("d")["turns"]
        self.wait_until(has_counted)
        process.terminate()
        process.wait()
        self.assertEqual(self.report("d")["findings"], [])
        self.assertGreater(self.report("d")["turns"], before)

    def test_a_seed_that_shows_a_game_is_promoted_as_that_game(self):
        self.kill_a_worker(self.words("d", "--only", "bulk", "--plant", "no-270"))
        [finding] = self.report("d")["findings"]
        listing = self.campaign("promote", "d", "--no-build", "--corpus", "kept").stdout
        self.assertIn(f"kept/regressions/{finding['id']}", listing)

    def test_promote_adds_and_lists_and_never_removes(self):
        self.night("a b", "--only", "bulk")
        committed = sorted((ROOT / "corpus/fuzz/games").iterdir())
        kept = self.home / "the corpus/fuzz/games"
        kept.mkdir(parents=True)
        for number, path in enumerate(committed[:10]):
            shutil.copy(path, kept if number < 3 else self.home / "a b/corpus/games")
        before = set(kept.iterdir())
        words = ("promote", "a b", "--no-build", "--corpus", "the corpus")
        listing = self.campaign(*words).stdout
        self.assertLess(before, set(kept.iterdir()))
        for path in set(kept.iterdir()) - before:
            self.assertIn(str(path), listing)
        after = set(kept.iterdir())
        self.assertNotIn(str(kept), self.campaign(*words).stdout)
        self.assertEqual(set(kept.iterdir()), after)

    def test_it_survives_any_way_of_being_stopped(self):
        directory, words = self.home / "d", self.words("d", "--jobs", 2, time="1h")
        for kill, number, status in (
            (os.kill, signal.SIGKILL, -9),
            (os.killpg, signal.SIGKILL, -9),
            (os.killpg, signal.SIGINT, 130),
            (os.kill, signal.SIGTERM, 143),
        ):
            before = set(directory.glob("work/games-*"))
            process = self.start(*words, start_new_session=True)
            self.wait_until(
                lambda: [
                    p for p in directory.glob("work/games-*/new/*") if p.parents[1] not in before
                ]
            )
            self.assertIn(str(directory), self.call(*self.words("d"), status=2).stderr)
            self.assertIn("running", self.campaign("status", "d").stdout)
            kill(process.pid, number)
            self.assertEqual(process.wait(), status)
            self.wait_until(lambda: not processes_mentioning(directory))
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
            self.home / "unbuilt/scripts/campaign", *self.words("d")[1:], status=2
        )
        self.assertIn(str(self.home / "unbuilt/.build/release/bin/ruins"), result.stderr)
        self.assertEqual(list(self.home.glob("unbuilt/**/*.pyc")), [])
        self.assertEqual(self.report("d")["verdict"], "incomplete")

    def test_a_missing_tool_is_named_before_the_night(self):
        (self.home / "bin").mkdir()
        self.environment["PATH"] = str(self.home / "bin")
        self.assertIn("llvm-cov-19", self.call(*self.words("d", time="1h"), status=2).stderr)

    def test_shards_get_the_limits_and_the_acknowledgements(self):
        for tool in ("sbatch", "sinfo"):
            self.put_on_path(tool, "echo 7")
        limits = ("--timeout", "2s", "--memory", 512)
        self.campaign("submit", "d", "--no-build", "--shards", 1, "--time", "1s", *limits)
        script = (self.home / "d/slurm/shard.sh").read_text()
        self.assertIn(f"--shard-of {self.home / 'd'} --timeout 2.000s --memory 512", script)

    def test_a_disk_that_takes_no_more_is_an_error(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (600, 600))

        result = self.call(*self.words("d"), preexec_fn=limit_files, status=2)
        self.assertIn(os.strerror(errno.EFBIG), result.stderr)
        self.assertEqual(result.stdout, "")

    def test_other_directories_and_formats_are_refused(self):
        self.assertIn(str(self.home), self.call(*self.words("."), status=2).stderr)
        self.assertFalse((self.home / "campaign.json").exists())
        for number, cause in ((1, "workers"), (2, "ledgers.a.seconds"), (3, r"\b3\b")):
            state = {"format": number, "id": "", "last_run": {}, "ledgers": {"a": {}}}
            (self.home / "campaign.json").write_text(json.dumps(state))
            refusal = self.campaign("status", ".", status=2).stderr
            self.assertRegex(refusal, f"campaign.json.*{cause}")
