"""The regression gate and the history. Where an engine is timed, it sets the clock itself."""
import copy
import json
import re
import sys

from clock_support import give_clock_to, sleeping
from engine_support import ROW_FIRST, EngineCase, at_start, beside
from support import BIN, HERE, ROOT, Case

BENCH = ROOT / "scripts/bench"
FORMAT_1 = HERE / "benchmarks_of_format_1"
FIRST_RELEASE = FORMAT_1 / "baseline-18d970c.json"
sys.path.insert(0, str(BENCH.parent))

from lib import records  # noqa: E402
from lib.benchmarks import baseline, charts, history, measure, old_builds, speeds  # noqa: E402
from lib.benchmarks.user_engines import Library  # noqa: E402
from lib.ending import Failure  # noqa: E402

BUSY = "for (volatile int i = 0; i < 9999; ++i) {}"
# The same work three times, and a thread that is older than the counted call.
POOL = "".join(
    f"__attribute__((noipa)) static void {name}(void) {{ {BUSY} }}\n"
    for name in ("here", "in_pool", "in_team")
) + """
#include <omp.h>
#include <pthread.h>
#include <semaphore.h>
static sem_t asked, done;
static void* serve(void* unused) { for (;;) { sem_wait(&asked); in_pool(); sem_post(&done); } }
static void delegate(void) {
    static pthread_t thread;
    if (!thread)
        sem_init(&asked, 0, 0), sem_init(&done, 0, 0), pthread_create(&thread, 0, serve, 0);
    sem_post(&asked), sem_wait(&done);
}
"""


def leaves(value, *keys):
    """Each value in nested dicts, after the keys that lead to it."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, *keys, key)
    else:
        yield *keys, value


def save(path, saved):
    records.write(path, saved, baseline.FORMAT)


def conclusion_of(output):
    """What follows the table, whose columns are two spaces apart."""
    return "\n".join(line for line in output.splitlines() if "  " not in line)


class UserEngines(EngineCase):
    def test_an_engine_is_gated_against_a_baseline_beside_it(self):
        ours = baseline.PATH.read_bytes(), speeds.MANUAL.read_bytes()
        greeting = beside('__attribute__((constructor)) static void greet(void) { puts("hi"); }')

        def write(seconds):
            start = at_start('puts("noise");' + sleeping(seconds))
            return self.engine(start, greeting, name="a+b.c")

        give_clock_to(self, "ruins-bench")
        mine = write(1)
        saved = self.call(BENCH, "run", "--with", mine, "--save", "--rounds", 1, "--json").stdout
        self.assertGreater(json.loads(saved)["engines"]["a+b"]["instructions_per_turn"], 1000)
        self.assertTrue(mine.with_name("a+b.baseline.json").exists())
        self.assertEqual((baseline.PATH.read_bytes(), speeds.MANUAL.read_bytes()), ours)
        # The same library is not timed, and nothing needs to be saved for that.
        same = self.call(BENCH, "check", "--with", mine).stdout
        self.assertEqual((re.findall(r"\S+%", same), "--save" in same), (["+0.0%"] * 2, False))
        write(5)
        verdict = self.call(BENCH, "check", "--with", mine, status=1).stdout
        # Two counts may differ by a part in a million, which can turn the last digit.
        self.assertRegex(verdict, r"full +[\d,.]+ +[\d,.]+ +\+0\.0% +\+\d{3}\.\d%")
        self.assertIn("turns/a+b/full", conclusion_of(verdict))
        self.assertNotIn("--save", verdict)
        self.engine(ROW_FIRST, name="a+b.c")
        self.assertIn("tie-row-first", self.call(BENCH, "run", "--with", mine, status=1).stderr)

    def build_of(self, source, *compiler):
        library, build = source.with_suffix(".so"), measure.build_working_tree()
        flags = ("-shared", "-fPIC", "-I", ROOT / "solver/include")
        self.call(*compiler, *flags, source, "-o", library)
        build.externals = [Library(library, library)]
        return build

    def test_work_on_another_thread_is_counted(self):
        team = "\n#pragma omp parallel num_threads(2)\nif (omp_get_thread_num() == 1) in_team();"
        source = self.engine(at_start("here(); delegate();" + team), ("enum {", POOL + "enum {"))
        count = self.build_of(source, "gcc", "-O2", "-fopenmp").count("turns/mine/full")
        for function in ("in_pool", "in_team"):
            self.assertAlmostEqual(count.functions[function], count.functions["here"], delta=1)

    def test_a_library_is_not_held_to_the_figures_of_another_compiler(self):
        source = self.engine()
        entry = baseline.Entry(cpu="", flags="", target="", engines={})
        saved = baseline.Baseline({self.build_of(source, "gcc").toolchain(): entry})
        save(source.with_suffix(".baseline.json"), saved)
        self.engine(beside('__asm__(".ident \\"other version 1.2\\"");'))
        library = self.build_of(source, "gcc", "-O2").externals[0].counting
        refusal = self.call(BENCH, "check", "--with", library, status=77).stderr
        self.assertIn("Other 1.2", refusal)
        self.assertIn(f"run --with {library} --save", refusal)


class Stored(Case):
    """The files in benchmarks_of_format_1 are named after the commits that wrote them."""

    def test_each_figure_of_a_baseline_survives(self):
        for path in (FIRST_RELEASE, FORMAT_1 / "baseline-9122827.json"):
            save(self.home / "saved.json", baseline.load(path))
            self.assertEqual(baseline.load(self.home / "saved.json"), baseline.load(path))
            was, now = (json.loads(each.read_text()) for each in (path, self.home / "saved.json"))
            self.assertEqual((was.pop("format"), now.pop("format")), (1, 2))
            self.assertLessEqual(set(leaves(was)), set(leaves(now)))

    def test_a_baseline_of_the_first_release_gets_its_figures_by_job(self):
        [entry] = baseline.load(FIRST_RELEASE).toolchains.values()
        self.assertEqual(entry.rates["turns/batch/full"], 42261921)
        self.assertEqual(entry.counts["turns/batch/full"], measure.Count(137, "f87bee04a53fff4e"))
        # The slow engines play a part of the workload, so the signature is not theirs.
        self.assertEqual(entry.counts["turns/dfs/full"], measure.Count(158486.4))

    def test_a_history_opens_whole(self):
        path = FORMAT_1 / "history-9122827.json"
        self.assertEqual(history.load(path).toolchains, json.loads(path.read_text())["toolchains"])

    def test_a_later_format_and_damage_are_refused(self):
        with self.assertRaisesRegex(Failure, r"^file\D*3\D*2"):
            baseline.parse(baseline.Baseline, '{"format": 3, "toolchains": {}}', "file")
        with self.assertRaisesRegex(Failure, "toolchains.gcc.cpu"):
            baseline.parse(baseline.Baseline, '{"format": 1, "toolchains": {"gcc": {}}}', "file")


class Gate(Case):
    @classmethod
    def setUpClass(cls):
        cls.build = measure.build_working_tree()

    def check_against(self, entry, status, *more):
        toolchains = {self.build.toolchain(): entry} if entry else {}
        save(self.home / "baseline.json", baseline.Baseline(toolchains))
        return self.call(BENCH, "check", "--baseline", "baseline.json", *more, status=status)

    def test_a_toolchain_without_an_entry_is_not_passed(self):
        self.assertIn(self.build.toolchain(), self.check_against(None, 77).stderr)

    def test_each_job_is_held_to_its_count_both_ways(self):
        counts = self.build.counts(self.build.gated())
        for part in ("turns/reference/chains", "play/many", "parse/full", "pipeline/compare/bulk"):
            self.assertIn(part, counts)

        def verdict(job, factor, status, *more):
            earlier = copy.deepcopy(counts)
            earlier[job].instructions /= factor
            functions = earlier[job].functions
            functions[max(functions, key=functions.get)] /= factor
            entry = baseline.Entry(cpu="", flags="", target="", engines={}, counts=earlier)
            return conclusion_of(self.check_against(entry, status, *more).stdout)

        verdict("turns/batch/full", 1.019, 0)
        verdict("turns/batch/full", 0.981, 0)
        growth = verdict("pack/full", 1.021, 1, "--markdown", "summary.md")
        self.assertRegex(growth, r"pack/full.*2\.1%.*pack_games")
        summary = (self.home / "summary.md").read_text()
        self.assertRegex(summary, r"\| `pack/full` .* \+2.1% \| [^%|]+ \|\n")
        self.assertRegex(verdict("play/many", 0.979, 2), r"play/many.*2\.1%")
        self.assertRegex(verdict("turns/reference/full", 0.979, 1), r"turns/reference/full.*2\.1%")
        # The comparisons work on other threads, which must be counted too.
        steps = counts["pipeline/compare/steps"].instructions
        self.assertGreater(steps, counts["turns/scalar/full"].instructions)

    def test_a_baseline_of_the_first_release_still_gates(self):
        [entry] = baseline.load(FIRST_RELEASE).toolchains.values()
        entry.flags = "-Oother"
        for job, now in self.build.counts(list(entry.counts)).items():
            entry.counts[job].instructions = now.instructions
        self.assertIn("-Oother", self.check_against(entry, 0).stderr)
        entry.counts["turns/simd/full"].signature = "0"
        self.assertIn("turns/simd/full", conclusion_of(self.check_against(entry, 1).stdout))

    def test_the_manual_shows_the_baseline(self):
        manual = speeds.MANUAL.read_text()
        self.assertIn("| `turns/batch/full` |", manual)
        written = speeds.manual_with(baseline.load(baseline.PATH))
        self.assertEqual(*(re.findall(r"^.*\d.*", text, re.M) for text in (manual, written)))

    def test_a_missing_benchmark_is_an_error(self):
        with self.assertRaisesRegex(Failure, "^(?!.*turns/batch).*turns/gone/full"):
            measure.Build(BIN.parent).time(["turns/batch/full", "turns/gone/full"], 0.001)

    def test_an_unknown_revision_is_a_usage_error(self):
        self.assertIn("no-such", self.call(BENCH, "compare", "no-such", status=2).stderr)
        self.assertIn("no-such", self.check_against(None, 2, "--or", "no-such").stderr)

    def test_one_game_to_a_call_is_played_in_the_form_that_is_asked_for(self):
        last = self.ruins("list", "targets").stdout.splitlines()[-1].split()[0]
        if last == self.build.target:
            self.skipTest("this CPU runs only one form")
        plainest = measure.Build(self.build.directory, last)
        self.assertNotEqual(plainest.count("play/one"), self.build.count("play/one"))

    def test_a_committed_baseline_leads_to_its_commit(self):
        entry = baseline.Entry(cpu="", flags="", target="", engines={}, commit="0123abc-dirty")
        commit = old_builds.commit_behind(entry, FIRST_RELEASE)
        stored = self.call("git", "-C", ROOT, "show", f"{commit}:{FIRST_RELEASE.relative_to(ROOT)}")
        self.assertEqual(stored.stdout, FIRST_RELEASE.read_text())
        with self.assertRaises(old_builds.NeverKept):
            old_builds.commit_behind(entry, self.home / "baseline.json")
        entry.commit = commit[:12]
        self.assertEqual(old_builds.commit_behind(entry, self.home / "baseline.json"), commit)

    def test_each_figure_has_a_chart_with_its_steps(self):
        log = [[name, "2024-04-14", f"<b>{name}"] for name in "abcd"]
        figures = {("gcc", "one"): {"a": 100, "b": 101, "d": 80}, ("gcc", "two"): {"c": 5}}
        page = charts.render(figures, log)
        self.assertEqual(page.count("<svg"), 2)
        self.assertIn("<b>-21%</b> 2024-04-14 <code>d</code> &lt;b&gt;d", page)
        self.assertNotIn("&lt;b&gt;b", page)
        self.call(BENCH, "plot", "--out", "chart.svg", status=2)
        self.call(BENCH, "plot", "--out", "chart.html")
        self.assertIn("turns/batch/full", (self.home / "chart.html").read_text())

    def test_a_build_that_does_not_know_a_job_cannot_be_measured(self):
        with self.assertRaisesRegex(Failure, "turns/gone/full"):
            self.build.count("turns/gone/full")
