"""The race's bugs, its journal and its arithmetic. No peer is raced here."""
import ctypes
import shutil
import sys
from statistics import geometric_mean
from unittest import mock

from support import ROOT, Case

sys.path.insert(0, str(ROOT / "scripts"))

from lib.benchmarks import race, race_tools  # noqa: E402
from lib.benchmarks.race_tools import BOARD, SOURCES, Run  # noqa: E402

BUGS = race_tools.load_bugs("open") + race_tools.load_bugs("sealed")
EXAMPLES = [f"2/{BOARD}/32352461325621567123", f"2/{BOARD}/323524613256216675422313124213"]
NEED_MORE_GAMES = {"empty-slot", "pruned-stays-known", "near-ceiling", "hash-as-key"}
MOST_GAMES, MOST_GAMES_ON_AVERAGE = 60_000, 30


def contest_text(game):
    turns, board, wall = game.split("/")
    lines = [(turns, str(len(wall))), *(board[i:i + 5] for i in range(0, 25, 5)), wall]
    return "".join(" ".join(line) + "\n" for line in lines)


class Bugs(Case):
    def library(self, engine, number, *flags):
        path = self.home / f"{engine}-{number}.so"
        include = f"-I{ROOT}/solver/include"
        source = SOURCES / f"{engine}.c"
        self.call("gcc", "-shared", "-fPIC", *flags, include, f"-DBUG={number}", source, "-o", path)
        return path

    def answers(self, library, games):
        """Each call loads a copy, whose caches are empty."""
        copy = shutil.copy(library, self.home / f"copy-{len(list(self.home.iterdir()))}.so")
        play, scores, lines = ctypes.CDLL(copy).ruins_play, (ctypes.c_int * 10)(), []
        for game in games:
            turns, board, wall = game.split("/")
            board, wall = bytes(map(int, board)), bytes(map(int, wall))
            count = play(int(turns), board, wall, len(wall), scores)
            lines.append(" ".join(map(str, scores[:count])))
        return lines

    def test_every_third_of_sixty_bugs_is_sealed(self):
        sealed = sorted((bug.number, bug.sealed) for bug in BUGS)
        self.assertEqual(sealed, [(number, number % 3 == 0) for number in range(1, 61)])

    def test_each_bug_passes_the_examples_and_fails_its_legal_witness(self):
        right = {engine: self.library(engine, 0) for engine in {bug.engine for bug in BUGS}}
        for bug in BUGS:
            with self.subTest(bug=bug.number):
                text = "".join(map(contest_text, bug.witness))
                self.assertEqual(self.count_legal_games(input=text), len(bug.witness))
                solved = self.ruins("solve", "--engine", "reference", input=text)
                expected = solved.stdout.splitlines()
                for library in right.values():
                    self.assertEqual(self.answers(library, bug.witness), expected)
                buggy = self.library(bug.engine, bug.number)
                self.assertNotEqual(self.answers(buggy, bug.witness), expected)
                self.assertEqual(self.answers(buggy, EXAMPLES), ["17", "17 3"])

    def test_the_default_games_find_the_open_bugs_soon(self):
        """A short form of the race. It counts games, so it guards the generators on any machine."""
        games = {}
        for bug in race_tools.load_bugs("open"):
            if bug.name in NEED_MORE_GAMES:
                continue
            library = self.library(bug.engine, bug.number, "-O1")
            known = f"--known={library.stem}:outcome"
            flags = ("--seed", 1, "--jobs", 1, "--games", MOST_GAMES, known, "--with", library)
            games[bug.name] = 1 + self.ruins_json("agree", *flags, status=1)["games"]
        self.assertLess(geometric_mean(games.values()), MOST_GAMES_ON_AVERAGE, games)


def hit(seconds):
    return Run(True, seconds, 100)


MISS = Run(False, 16.0, 100)


class Results(Case):
    def test_a_miss_counts_as_the_limit_in_geometric_means(self):
        runs = {
            "ruins": {1: [hit(1), hit(4)], 2: [hit(4), Run(False, 5.0, 100)]},
            "random": {1: [MISS, hit(17)], 2: [hit(2), hit(8)]},
            "afl++": {1: [MISS, MISS], 2: [MISS, MISS]},
        }
        summary = race.summarise(runs, 16.0)
        figures = {
            tool: (each.found, round(each.mean_seconds, 9), each.misses)
            for tool, each in summary.tools.items()
        }
        self.assertEqual(
            figures, {"ruins": (1, 4, [2]), "random": (1, 8, [1]), "afl++": (0, 16, [1, 2])}
        )
        self.assertEqual((summary.best_peer, summary.peer_first), ("random", {2: "random"}))
        self.assertAlmostEqual(summary.ratio_to_best_peer, 0.5)

    def test_nobody_is_first_below_a_millisecond_or_on_a_bug_that_all_miss(self):
        runs = {"ruins": {1: [hit(0.0009)], 2: [MISS]}, "random": {1: [hit(0.0)], 2: [MISS]}}
        summary = race.summarise(runs, 16.0)
        self.assertEqual((summary.ratio_to_best_peer, summary.peer_first), (1, {}))

    def test_only_a_miss_is_run_again_and_only_for_a_longer_limit(self):
        self.enterContext(mock.patch.object(race, "JOURNAL", self.home))
        run = self.enterContext(mock.patch.object(race_tools, "run", side_effect=[MISS, hit(20)]))
        results = [race.journalled("random", BUGS[0], 1, limit) for limit in (16, 16, 8, 32, 64)]
        self.assertEqual(results, [MISS, MISS, MISS, hit(20), hit(20)])
        self.assertEqual([call.args[3] for call in run.call_args_list], [16, 32])
