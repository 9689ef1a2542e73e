"""The regression gate. Nothing here depends on a measured time."""
import json
import math
import random
import sys

from support import BIN, ROOT, Case

BENCH = ROOT / "scripts/bench"
sys.path.insert(0, str(BENCH.parent))

from lib.benchmarks import compare, measure, plot  # noqa: E402
from lib.ending import Failure  # noqa: E402


class Gate(Case):
    def check_against(self, toolchains, status):
        (self.home / "baseline.json").write_text(
            json.dumps({"format": 1, "toolchains": toolchains})
        )
        return self.call(BENCH, "check", "--baseline", "baseline.json", status=status)

    def test_check_holds_counts_and_answers_to_the_baseline(self):
        refusal = self.check_against({}, 77).stderr
        key = refusal.partition("does not cover ")[2].partition(", so nothing")[0]
        build = measure.Build(BIN.parent, key.rpartition(" ")[2])
        counts = {engine: build.count(engine) for engine in build.engines("with-packing")}
        engines = {
            engine: {"instructions_per_turn": count.per_turn / 1.019}
            for engine, count in counts.items()
        }
        entry = {"flags": "-Oother", "signature": counts["simd"].signature, "engines": engines}
        self.assertIn("Comparing anyway", self.check_against({key: entry}, 0).stderr)

        engines["batch"]["instructions_per_turn"] = counts["batch"].per_turn / 1.021
        self.assertIn("batch needs 2.1% more", self.check_against({key: entry}, 1).stdout)
        engines["batch"]["instructions_per_turn"] = counts["batch"].per_turn
        self.assertIn(
            "other answers", self.check_against({key: {**entry, "signature": "0"}}, 1).stdout
        )

    def test_a_missing_benchmark_is_an_error(self):
        with self.assertRaisesRegex(Failure, "gone missing: turns/gone/full"):
            measure.Build(BIN.parent).time(["turns/batch/full", "turns/gone/full"], 0.001)

    def test_an_unknown_revision_is_a_usage_error(self):
        self.assertIn("not a revision", self.call(BENCH, "compare", "no-such", status=2).stderr)

    def test_noise_is_no_regression_and_a_slowdown_is(self):
        noise = random.Random(1)

        def alarms(instructions, slowdown):
            ratios = (
                [slowdown * math.exp(noise.gauss(0, 0.1)) for _ in range(20)] for _ in range(200)
            )
            return sum(compare.estimate(instructions, each).is_regression() for each in ratios)

        self.assertEqual(alarms(0, 1), 0)
        self.assertEqual(alarms(0.05, 1.05), 200)
        self.assertEqual(alarms(0, 1.3), 200)
        self.assertEqual(alarms(0.05, 0.7), 0)
        six_rounds = compare.estimate(0, [math.e, 1 / math.e] * 3)
        self.assertAlmostEqual(math.log1p(six_rounds.time_high) * math.sqrt(5), 6.869, 3)

    def test_the_chart_has_a_point_for_each_version(self):
        baseline = json.loads((ROOT / "bench/baseline.json").read_text())
        page = plot.render([("aaa", baseline), ("<b>", baseline)])
        self.assertEqual(page.count('"value">&lt;b&gt;: '), 6 * len(baseline["toolchains"]))
        self.call(BENCH, "plot", "--out", "chart.svg", status=2)
        self.call(BENCH, "plot", "--out", "chart.html")
        self.assertIn("<svg", (self.home / "chart.html").read_text())
