"""An acknowledgement of an outside engine's bug excuses no later bug with the same signature."""
import shutil

from campaign_support import CampaignCase
from engine_support import EngineCase, after_turn, at_start
from support import EXAMPLE, ROOT

# The known bug takes most games, and the smallest. The later one has to be told from it.
KNOWN, LATER = "board[0] != 5", "turn_limit > 1 && board[1] > 3"
WRONG_SCORE = "if ({}) ++scores[turn];"


def is_later_alone(finding):
    turn_limit, _, first, second = map(int, finding["input"].split()[:4])
    return first == 5 and turn_limit > 1 and second > 3


class Acknowledgement(CampaignCase, EngineCase):
    def write(self, *bugs, code=WRONG_SCORE):
        """The bugs are in a header, so the engine's own file never changes."""
        mine = self.engine(after_turn('\n#include "../the bugs/bugs.h"\n'))
        (self.home / "the bugs").mkdir(exist_ok=True)
        (self.home / "the bugs/bugs.h").write_text("\n".join(map(code.format, bugs)))
        return mine

    def run_with(self, engine, *more, name="d", worker="agree", status):
        report = self.night(name, "--with", engine, "--only", worker, *more, status=status)
        return report["findings"]

    def ack(self, finding, name="d"):
        self.campaign("ack", name, finding["id"], "--why", "ticket 7")

    def assert_new_beside_known(self, findings):
        self.assertEqual([each["status"] for each in findings], ["open", "known"])
        self.assertEqual(findings[0]["signature"], findings[1]["signature"])
        self.assertTrue(is_later_alone(findings[0]), findings[0]["input"])

    def games(self):
        """One with the known bug alone, one with both, and one with the later one alone."""
        _, wall_size, _, _, *rest = EXAMPLE.read_text().split()
        games = (" ".join([str(turns), wall_size, first, "6", *rest]) for turns, first in (
            (1, "7"), (2, "7"), (2, "5"),
        ))
        return [game.encode() for game in games]

    def test_a_later_bug_is_found_by_each_kind_of_worker(self):
        [first] = self.run_with(self.write(KNOWN), status=1)
        # What counts is the engine that was tested, and not the file as it is by now.
        mine = self.write(KNOWN, LATER)
        self.ack(first)
        self.add_games("d", self.games())
        for worker in ("games", "bulk", "agree"):
            with self.subTest(worker):
                shutil.copytree(self.home / "d", self.home / worker)
                findings = self.run_with(mine, name=worker, worker=worker, status=1)
                self.assert_new_beside_known(findings)
                self.assertIn(first["id"], findings[0]["detail"])
        self.call("sh", "-c", findings[0]["replay"], status=1)

        self.ack(findings[0], "agree")
        findings = self.run_with(self.write(LATER, KNOWN), name="agree", status=0)
        self.assertEqual([each["status"] for each in findings], ["known", "known"])
        findings = self.run_with(self.write(KNOWN, "0"), name="bulk", worker="bulk", status=0)
        self.assertEqual([each["status"] for each in findings], ["known", "fixed"])
        self.assertEqual(len(list(self.home.glob("bulk/kept/*"))), 3)

    def test_a_library_that_is_built_again(self):
        def build(*bugs):
            flags = ("-O2", "-shared", "-fPIC", "-I", ROOT / "solver/include")
            self.call("cc", *flags, self.write(*bugs), "-o", "l.so")
            return "l.so"

        self.ack(*self.run_with(build(KNOWN), status=1))
        self.assert_new_beside_known(self.run_with(build(KNOWN, LATER), status=1))

    def test_a_later_crash(self):
        crash = "if ({}) abort();"
        self.ack(*self.run_with(self.write("board[0] == 1", code=crash), status=1))
        mine = self.write("board[0] == 1", f"board[0] == 5 && {LATER}", code=crash)
        self.assert_new_beside_known(self.run_with(mine, status=1))

    def test_a_later_sanitizer_report_in_the_same_function(self):
        report = "if ({}) {{ volatile int most = 2147483647; most += 1; }}"
        known, _, later = self.games()
        self.add_games("d", [known])
        self.ack(*self.run_with(self.write(KNOWN, code=report), worker="games", status=1))
        self.add_games("d", [later])
        mine = self.write(KNOWN, LATER, code=report)
        self.assert_new_beside_known(self.run_with(mine, worker="games", status=1))

    def test_a_later_bug_that_needs_an_earlier_game(self):
        def write(*more):
            remember = "static int last; const int before = last; last = board[0]; (void)before;"
            return self.engine(at_start(remember), after_turn(WRONG_SCORE.format("||".join(more))))

        self.ack(*self.run_with(write(KNOWN), status=1))
        new, _ = self.run_with(write(KNOWN, "before == 2"), status=1)
        self.assertEqual(new["status"], "open")

    def test_a_merge_takes_over_only_what_was_acknowledged(self):
        [first] = self.run_with(self.write(KNOWN), status=1)
        self.ack(first)
        self.run_with(self.write(KNOWN, "0"), name="same", status=1)
        self.run_with(self.write(f"board[0] == 5 && {LATER}"), name="other", status=1)
        self.campaign("merge", "all", "--no-build", "same", "d")
        for name, others in (("one", ("d", "other")), ("two", ("other", "d"))):
            self.campaign("merge", name, "--no-build", *others, *others, status=1)
            self.assert_new_beside_known(self.report(name)["findings"])

        shutil.rmtree(self.home / "d")
        mine = self.write(KNOWN, LATER)
        self.run_with(mine, "--shard-of", "all", name="all/shards/0", status=1)
        self.campaign("merge", "all", "--no-build", "all/shards/0", status=1)
        self.assert_new_beside_known(self.report("all")["findings"])

    def test_a_copy_that_has_changed_excuses_nothing(self):
        self.ack(*self.run_with(self.write(KNOWN), status=1))
        mine = self.write(KNOWN, LATER)
        shutil.copy(self.home / "the bugs/bugs.h", next(self.home.glob("d/kept/*/the bugs")))
        self.assertEqual(self.run_with(mine, status=1)[0]["status"], "open")
