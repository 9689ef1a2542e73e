"""Every command but `check`: results, statuses and what they do to files."""
import itertools
import json
import os
import pty
import re
import resource
import signal
import subprocess

from support import EXAMPLE, RUINS, Case, last_line, numbers_in, wording_of

GAME = EXAMPLE.read_text()
SHORT_WALL = "".join(["2 18\n", *GAME.splitlines(True)[1:6], GAME.splitlines()[6][:35], "\n"])


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


def place_and_numbers(message):
    place, cause = message.split(": ", 1)
    return place, numbers_in(cause)


class Solve(Case):
    def test_every_engine_answers(self):
        engines = self.engines()
        self.assertEqual(engines[0], "reference")
        for engine in engines:
            self.assertEqual(self.ruins("solve", "--engine", engine, EXAMPLE).stdout, "17 3\n")

    def test_an_exhausted_wall_is_reported_and_play_goes_on(self):
        result = self.ruins("solve", input=SHORT_WALL + GAME, status=1)
        self.assertEqual(result.stdout, "17\n17 3\n")
        self.assertEqual(place_and_numbers(result.stderr), ("<stdin>:1", [2]))

    def test_games_before_an_error_are_answered(self):
        result = self.ruins("solve", input=GAME * 1500 + GAME[:15], status=2)
        self.assertEqual(result.stdout, "17 3\n" * 1500)
        self.assertEqual(place_and_numbers(result.stderr), ("<stdin>:10502", [1501]))

    def test_endless_and_binary_input_is_refused(self):
        for source in (
            ["cat", "/dev/zero"], ["cat", "/dev/urandom"], ["yes"], ["yes", ""], ["yes", "1 2"],
        ):
            feed = self.start(*source)
            result = self.ruins("solve", stdin=feed.stdout, preexec_fn=cap_memory, status=2)
            self.assertRegex(result.stderr.splitlines()[-1], r"^<stdin>:\d+: ")

    def test_validate_names_each_broken_promise(self):
        all_wrong = "11 0\n" + "1 1 1 1 1\n" * 5 + "\n"
        games = GAME + SHORT_WALL + all_wrong + GAME.replace(" ", ",")
        lines = self.ruins("validate", input=games, status=1).stdout.splitlines()
        self.assertEqual(
            [(place, set(numbers)) for place, numbers in map(place_and_numbers, lines)],
            [("<stdin>:1", set()), ("<stdin>:8", {2}), ("<stdin>:15", {11, 1, 10, 0, 300}),
             ("<stdin>:22", set())],
        )
        self.assertEqual(lines[2].count(";"), 3, "K, M, the relic and the wall are four causes")
        self.assert_all_differ([line.split(": ", 1)[1] for line in lines])
        self.assertEqual(self.count_legal_games(input=GAME + GAME.replace(" ", ",")), 2)


class Gen(Case):
    def test_each_run_without_a_seed_has_a_fresh_one(self):
        for command in ("gen --count 50", "agree --games 1 | grep seed"):
            words = "sh", "-c", f'"$0" {command}', RUINS
            self.assertNotEqual(self.call(*words).stdout, self.call(*words).stdout)

    def test_a_game_depends_only_on_seed_profile_and_number(self):
        many = self.ruins("gen", "--seed", 5, "--count", 50).stdout
        self.assertTrue(many.startswith(self.ruins("gen", "--seed", 5, "--count", 7).stdout))
        self.assertNotEqual(many, self.ruins("gen", "--seed", 6, "--count", 50).stdout)
        self.assertEqual(self.count_legal_games(input=many), 50)

    def test_files_are_never_overwritten(self):
        self.ruins("gen", "--seed", 1, "--count", 2, "--out", "cases")
        before = {path.name: path.read_text() for path in (self.home / "cases").iterdir()}
        self.assertEqual(self.ruins("solve", "cases/000001.in").stdout, before["000001.ans"])
        self.assertIn("cases/000000.", self.refusal("gen", "--seed", 2, "--out", "cases"))
        self.assertEqual(
            before, {path.name: path.read_text() for path in (self.home / "cases").iterdir()}
        )

    def test_a_closed_pipe_and_a_full_disk(self):
        process = self.start(RUINS, "gen", "--count", 10**9)
        process.stdout.close()
        self.assertEqual(process.wait(), -signal.SIGPIPE)
        with open("/dev/full", "w") as full:
            self.assertIn("No space left", self.ruins("gen", stdout=full, status=2).stderr)


class Agree(Case):
    def test_it_agrees_and_shows_speeds_and_situations(self):
        run = "agree", "--seed", 77, "--games", 300, "--playable"
        output, result = self.ruins(*run).stdout, self.ruins_json(*run)
        self.assertIn(77, numbers_in(output.splitlines()[0]))
        for engine in self.engines():
            self.assertRegex(output, rf"\n  {engine} +[1-9]")
        name, count = result["situations"].popitem()
        self.assertRegex(output, rf"{re.escape(name)} +{count}\b")
        self.assertLessEqual(
            {len(self.engines()), 300, result["turns"]}, {*numbers_in(last_line(output))}
        )

    def test_the_finding_does_not_depend_on_jobs_and_replays(self):
        for seed in itertools.count(1):
            run = (
                "agree", "--seed", seed, "--oracle", "scalar", "--plant", "fault-tenth-turn",
                "--profile", "uniform",
            )
            one = self.ruins_json(*run, "--jobs", 1, status=1)
            if one["games"] > 1:
                break
        four = self.ruins_json(*run, "--jobs", 4, status=1)
        self.assertEqual((one["verdict"], one["games"]), ("disagrees", four["games"]))
        self.assertEqual(one["counterexample"]["input"], four["counterexample"]["input"])
        self.assertEqual(self.ruins_json(*run, "--games", one["games"] - 1)["verdict"], "agrees")
        replay = self.call("bash", "-c", one["counterexample"]["replay"] + " --json", status=1)
        self.assertEqual(json.loads(replay.stdout)["finding"]["evidence"]["turn"], 10)

    def test_shards_share_out_the_games(self):
        run = ("agree", "--seed", 1, "--oracle", "scalar", "--games", 4000)
        shards = [self.ruins_json(*run, "--shard", f"{i}/3") for i in range(3)]
        whole = self.ruins_json(*run)
        for key in ("games", "turns"):
            self.assertEqual(sum(shard[key] for shard in shards), whole[key])

    def test_bulk_counts_its_sample_apart_and_its_findings_replay(self):
        result = self.ruins_json("agree", "--bulk", "--games", 50000)
        self.assertEqual(result["games"], 50000)
        self.assertTrue(0 < 50 * result["turns_against_reference"] < result["turns"], result)
        for oracle, share in (("reference", 1), ("scalar", 0)):
            result = self.ruins_json("agree", "--oracle", oracle, "--games", 20)
            self.assertEqual(result["turns_against_reference"], share * result["turns"])
        found = self.ruins_json("agree", "--bulk", "--seed", 1, "--plant", "no-270", status=1)
        replay = self.call("bash", "-c", found["counterexample"]["replay"], status=1).stdout
        self.assertRegex(replay, r"\bno-270\b.*\breference\b")

    def test_no_game_is_no_agreement(self):
        result = self.ruins("agree", "--games", 2, "--shard", "3/4", status=2)
        self.assertEqual((result.stdout, numbers_in(result.stderr)), ("", [2]))

    def test_games_before_an_error_are_compared(self):
        broken = GAME * 3 + GAME[:15]
        result = self.ruins("agree", "-", input=broken, status=2)
        self.assertIn(3, numbers_in(last_line(result.stdout)))
        whole = self.ruins("agree", "-", input=GAME * 3)
        self.assertNotEqual(last_line(result.stdout), last_line(whole.stdout))
        self.assertEqual(place_and_numbers(result.stderr), ("<stdin>:23", [4]))
        result = self.ruins_json("agree", "-", input=broken, status=2)
        self.assertEqual((result["verdict"], result["games"]), ("incomplete", 3))
        result = self.ruins("agree", "--plant", "no-chain", "-", input=broken, status=1)
        self.assertRegex(result.stdout, r"\bno-chain\b.*\breference\b")
        self.assertEqual(place_and_numbers(result.stderr), ("<stdin>:23", [4]))

    def test_progress_on_a_terminal_and_a_summary_on_ctrl_c(self):
        screen, terminal = pty.openpty()
        self.environment["TERM"] = "xterm"
        process = self.start(RUINS, "agree", "--time", "1h", stderr=terminal)
        os.close(terminal)
        progress = ""
        while not re.search(r"\b[1-9][\d,]* .*\b\d", progress):
            progress = os.read(screen, 1000).decode()
        process.send_signal(signal.SIGINT)
        summary = last_line(process.communicate()[0])
        self.assertIn(len(self.engines()), numbers_in(summary))
        finished = last_line(self.ruins("agree", "--games", 9).stdout)
        self.assertNotEqual(wording_of(summary), wording_of(finished))
        self.assertEqual(process.returncode, 130)
        os.close(screen)


class Trace(Case):
    def test_it_draws_scores_reasons_and_waves(self):
        output = self.ruins("trace", EXAMPLE).stdout
        numbers = [numbers_in(line) for line in output.splitlines()]
        self.assertIn([1, 17], numbers, "the turn and its score")
        self.assertIn([3, 3, 90, 2, 3, 180, 7], numbers, "the tied moves and their score")
        self.assertEqual(numbers[-1], [17, 3])
        for text in "3 [ 7]  0", "+3", "18-20":
            self.assertIn(text, output)
        self.assertNotIn("\033", output)

    def test_a_page_replaces_only_a_page(self):
        for _ in range(2):
            self.ruins("trace", "--html", "game.html", EXAMPLE)
        (self.home / "mine.html").write_text("mine")
        self.ruins("trace", "--html", "mine.html", EXAMPLE, status=2)
        self.assertEqual((self.home / "mine.html").read_text(), "mine")

    def test_a_page_goes_to_standard_output(self):
        self.assertIn("<html", self.ruins("trace", "--html", "-", EXAMPLE).stdout)
        self.assertFalse((self.home / "-").exists())


class Usage(Case):
    def test_values_are_read_as_people_mean_them(self):
        self.assertEqual(self.ruins_json("agree", "--games", "010")["games"], 10)
        largest = 2**64 - 1
        self.assertEqual(self.ruins_json("agree", "--games", 1, "--seed", largest)["seed"], largest)
        for size, mebibytes in (("1.5G", 1536), ("100mb", 100), ("1024GiB", 1 << 20)):
            words = ("check", "--memory", size, "--timeout", ".5m", "--input", EXAMPLE)
            found = self.ruins_json(*words, "--", "false", status=1)["counterexample"]["finding"]
            conditions = json.loads((self.home / found).read_text())["conditions"]
            self.assertAlmostEqual(conditions["memory"] / (mebibytes << 20), 1, 5)
            self.assertEqual(conditions["time"], 30)

    def test_a_wrong_target_can_be_looked_up(self):
        self.environment["RUINS_TARGET"] = "x"
        self.assertIn("ruins list targets", self.ruins("agree", status=2).stderr)
        self.environment["RUINS_TARGET"] = self.ruins("list", "targets").stdout.split()[0]
        self.ruins("agree", "--games", 1)

    def test_senseless_requests_end_with_one_line_and_status_2(self):
        for request in (
            "", "dance", "list", "list cats", "solve absent", "solve .", "solve --engine x",
            "gen --count -1", "gen --seed x", "gen --profile x", "gen --out /dev/null/x",
            "agree --jobs 0", "agree --games 0", "agree --time soon", "agree --time nan",
            "agree --shard 3/2", "agree --games 1 --time 1s", "agree --plant x",
            "agree --out /dev/null/x", "check", "check absent.c", "check --memory 1 -- true",
            "check --lang fr -- true", "check -- no-such-program", "gen --count 0x10",
            f"gen --seed {2**64}", "agree --time nan(1)", "agree --time s", "agree --time 0",
            "agree --shard 1", "agree --shard 0/0", "agree --shard 1/2/3", "agree --jobs 1025",
            "check --memory 512 -- true", "check --memory 1025G -- true",
        ):
            result = self.ruins(*request.split(), stdin=subprocess.DEVNULL, status=2)
            self.assertRegex(result.stderr, r"\Aruins: .+\n\Z", request)

    def test_every_command_has_examples(self):
        self.assertRegex(self.ruins("--version").stdout, r"^ruins \d+\.\d+\.\d+")
        for command in ("agree", "check", "solve", "trace", "gen", "validate", "list"):
            self.assertIn(f"  ruins {command}", self.ruins(command, "--help").stdout)
