"""What the gate makes of times and counts. The times are made up, and no program is measured."""
import argparse
import contextlib
import io
import math
import random
import re
import sys
from dataclasses import replace
from pathlib import Path
from unittest import mock

from support import ROOT, Case

sys.path.insert(0, str(ROOT / "scripts"))

from lib import records  # noqa: E402
from lib.benchmarks import baseline, command_line, gate, measure, old_builds  # noqa: E402
from lib.benchmarks import charts, compare, history, speeds, timing  # noqa: E402
from lib.benchmarks.measure import Build, Count  # noqa: E402
from lib.benchmarks.timing import Time, Verdict  # noqa: E402
from lib.benchmarks.user_engines import Library  # noqa: E402
from lib.ending import Failure  # noqa: E402
from lib.engines import Engine  # noqa: E402
from lib.project import Project  # noqa: E402

SLOW, FAST, LEVEL = Time(1.4, 1.2, 1.6), Time(-0.5, -0.6, -0.4), Time(0, -0.05, 0.05)
VAGUE = Time(0.3, -0.2, 1.1)


class NoisyBuild:
    """Each time is off by some 10%, and one in ten is up to three times too long."""

    def __init__(self, seconds, noise):
        self.seconds, self.noise = seconds, noise

    def time(self, jobs, _):
        stall = self.noise.uniform(1, 3) if self.noise.random() < 0.1 else 1
        return {jobs[0]: 1 / (self.seconds * stall * math.exp(self.noise.gauss(0, 0.1)))}


class Decisions(Case):
    def test_each_verdict(self):
        for instructions, time, verdict in (
            (-0.6, SLOW, Verdict.SLOWER),
            (0, SLOW, Verdict.SLOWER),
            (-0.6, Time(0.06, 0.04, 0.08), Verdict.SLOWER),
            (0, Time(0.06, 0.04, 0.08), Verdict.STEADY),
            (-0.6, Time(-0.02, -0.03, -0.01), Verdict.FASTER),
            (0, Time(-0.02, -0.03, -0.01), Verdict.STEADY),
            (0, FAST, Verdict.FASTER),
            (0.5, FAST, Verdict.FASTER),
            (0.021, LEVEL, Verdict.MORE_INSTRUCTIONS),
            (0.021, None, Verdict.MORE_INSTRUCTIONS),
            (-0.6, LEVEL, Verdict.STEADY),
            (-0.019, None, Verdict.STEADY),
            (-0.021, None, Verdict.UNKNOWN),
            (-0.6, VAGUE, Verdict.UNKNOWN),
            (0, VAGUE, Verdict.UNKNOWN),
        ):
            self.assertEqual(timing.judge(instructions, time), verdict, (instructions, time))

    def test_noise_decides_nothing_and_hides_no_gross_change(self):
        noise = random.Random(1)

        def verdicts(instructions, seconds):
            builds = NoisyBuild(1, noise), NoisyBuild(seconds, noise)
            times = (timing.side_by_side(*builds, {"job": instructions}) for _ in range(100))
            return {timing.judge(instructions, each["job"]) for each in times}

        self.assertLessEqual(verdicts(0, 1), {Verdict.STEADY, Verdict.UNKNOWN})
        self.assertEqual(verdicts(-0.6, 2.4), {Verdict.SLOWER})
        self.assertEqual(verdicts(0, 1.6), {Verdict.SLOWER})
        self.assertEqual(verdicts(-0.6, 0.5), {Verdict.FASTER})

    def test_compare_passes_nothing_that_it_could_not_tell(self):
        build = Build(self.home)
        given = {"engines": lambda *_: ["batch"], "count": lambda *_: Count(100)}
        self.enterContext(mock.patch.multiple(Build, **given))
        slightly_slow = Time(0.06, 0.04, 0.08)
        for time, status in ((LEVEL, 0), (FAST, 0), (slightly_slow, 1), (VAGUE, 125)):
            with (
                mock.patch.object(compare, "side_by_side", return_value={"turns/batch/full": time}),
                contextlib.redirect_stdout(io.StringIO()),
            ):
                self.assertEqual(compare.compare(build, build, 6, None), status)

    def test_compare_skips_a_commit_that_it_cannot_measure_but_not_a_wrong_engine(self):
        for step, own, status in (
            ("build_working_tree", 2, 125), ("build_revision", 2, 125), ("library_of", 1, 1),
        ):
            steps = dict.fromkeys(("build_revision", "library_of"), mock.Mock())
            steps["build_working_tree"] = lambda _: Build(self.home)
            steps[step] = mock.Mock(side_effect=Failure("", own))
            with mock.patch.multiple(command_line, **steps), self.assertRaises(Failure) as caught:
                command_line.compare_with("abc", {"mine": Engine(self.home)}, argparse.Namespace())
            self.assertEqual(caught.exception.status, status, step)

    def test_the_interval_is_students(self):
        six_rounds = timing.estimate([math.e, 1 / math.e] * 3)
        self.assertAlmostEqual(math.log1p(six_rounds.high) * math.sqrt(5), 6.869, 3)


class Commands(Case):
    """`check` and the guard of `run --save`, on a library whose figures are given."""

    def setUp(self):
        super().setUp()
        self.path, self.library = self.home / "mine.baseline.json", self.home / "mine.so"
        self.build = Build(self.home, "avx2", externals=[Library(self.library, self.library)])
        self.jobs = self.build.gated()
        self.enterContext(mock.patch.object(Build, "toolchain", return_value="cc, avx2"))
        self.output = self.enterContext(contextlib.redirect_stdout(io.StringIO()))
        self.enterContext(contextlib.redirect_stderr(io.StringIO()))
        self.library.write_text("old")
        counts = {job: Count(100) for job in self.jobs}
        self.entry = baseline.Entry("", "", "", {}, counts=counts)
        self.entry.libraries = old_builds.saved_libraries(self.build)
        self.library.write_text("new")

    def save(self):
        records.write(self.path, baseline.Baseline({"cc, avx2": self.entry}), baseline.FORMAT)

    def outcome(self, instructions, *times):
        """The status of `check`, that of saving, and whether `check` asks to save a gain."""
        def side_by_side(old, new, _):
            contents = [build.externals[0].speed.read_text() for build in (old, new)]
            self.assertEqual(contents, ["old", "new"])
            return dict(zip(self.jobs, times, strict=True))

        self.save()
        self.output.seek(0), self.output.truncate()
        with (
            mock.patch.object(Build, "count", return_value=Count(instructions)),
            mock.patch.object(old_builds, "side_by_side", side_by_side),
        ):
            status, saving = gate.check(self.build, self.path, "SAVE", None, None), 0
            speeds.require_savable(self.build, self.path, "SAVE", anyway=True)
            try:
                speeds.require_savable(self.build, self.path, "SAVE", anyway=False)
            except Failure as refusal:
                saving = refusal.status
        return status, saving, status == 1 and "SAVE" in self.output.getvalue()

    def test_only_a_timed_gain_is_one(self):
        self.assertEqual(self.outcome(40, FAST, LEVEL), (1, 0, True))
        self.assertEqual(self.outcome(40, SLOW, SLOW), (1, 1, False))
        self.assertIn("2.40", self.output.getvalue())
        self.assertEqual(self.outcome(100, LEVEL, SLOW), (1, 1, False))
        self.assertEqual(self.outcome(40, FAST, SLOW), (1, 1, False))
        self.assertEqual(self.outcome(40, FAST, VAGUE), (2, 2, False))
        self.assertEqual(self.outcome(40, LEVEL, LEVEL), (0, 0, False))
        self.assertEqual(self.outcome(110, LEVEL, LEVEL), (1, 0, False))

    def test_a_reference_that_was_not_counted_has_not_changed(self):
        change = gate.Change(gate.REFERENCE + "full", Count(100), Count(100), is_counted=False)
        self.assertEqual(gate.Comparison([change]).outcome(None)[0], 2)

    def test_a_change_too_small_to_show_is_no_decrease(self):
        change = gate.Change("job", Count(100), Count(99.99), Time(-1e-4, -1e-4, 0))
        _, row = gate.Comparison([change]).rows()
        self.assertEqual(row[3:], ["+0.0%", "+0.0% (+0.0% to +0.0%)"])

    def test_compare_times_all_that_check_does(self):
        new = replace(self.build, externals=[Library(self.path, self.path)])
        self.save()
        with (
            mock.patch.object(Build, "count", return_value=Count(100)),
            mock.patch.object(compare, "side_by_side", lambda *it: dict(zip(it[2], (LEVEL, SLOW)))),
        ):
            self.assertEqual(compare.compare(self.build, new, 6, None), 1)

    def test_the_same_library_passes_without_a_clock(self):
        self.library.write_text("old")
        self.assertEqual(self.outcome(100), (0, 0, False))
        self.assertEqual(self.outcome(110), (0, 0, False))
        self.assertIn("cc, avx2", self.output.getvalue())

    def test_a_baseline_without_a_library_calls_nothing_a_gain(self):
        self.entry.libraries = {}
        with self.assertRaises(old_builds.NeverKept) as no_copy:
            old_builds.time_library(self.build, self.entry, {})
        for instructions, expected in ((40, (2, 2)), (100, (0, 0)), (110, (1, 0))):
            self.assertEqual(self.outcome(instructions), (*expected, False))
            self.assertIn(str(no_copy.exception), self.output.getvalue())
            # Only a pass names the toolchain.
            self.assertNotIn("cc, avx2", self.output.getvalue())

    def test_a_damaged_copy_passes_nothing(self):
        self.entry.libraries["mine"].portable = "lost"
        self.assertEqual(self.outcome(100), (2, 2, False))

    def test_a_changed_dependency_passes_nothing(self):
        self.library.write_text("old")
        self.entry.libraries["mine"].needs = ["a hash"]
        self.assertEqual(self.outcome(100), (2, 2, False))

    def test_our_figures_do_not_replace_those_of_an_engine(self):
        self.save()
        with self.assertRaisesRegex(Failure, "--with"):
            speeds.require_savable(Build(self.home), self.path, "SAVE", anyway=True)


class History(Case):
    """Five commits, each with another library."""

    COMMITS, JOB = list("abcde"), "turns/mine/full"

    def measure(self, times, unbuildable=(), parent=None):
        """`times` has what timing gives for each commit. Returns what is stored."""
        def build_revision(commit, _):
            if commit in unbuildable:
                raise Failure("no build")
            (self.home / commit).mkdir(exist_ok=True)
            (library := self.home / commit / "mine.so").write_text(commit)
            return Build(self.home / commit, externals=[Library(library, library)], sources=sources)

        def side_by_side(_, new, jobs):
            if new.directory.name not in times:
                raise Failure("no time")
            return dict.fromkeys(jobs, times[new.directory.name])

        sources, self.path = {"mine": Engine(self.home, "make")}, self.home / "ruins.history.json"
        with (
            mock.patch.multiple(
                history, build_revision=build_revision, side_by_side=side_by_side, note=mock.Mock(),
                git=lambda *_: " ".join(self.COMMITS), ask_git=lambda *_: parent,
            ),
            mock.patch.multiple(Build, toolchain=lambda _: "cc", count=lambda *_: Count(100)),
        ):
            history.measure(Build(self.home, sources=sources), "HEAD", self.path)
        stored = history.load(self.path).times
        return {commit: jobs.get(self.JOB) for commit, jobs in stored.items()}

    def test_a_time_that_could_not_be_told_is_not_stored_or_drawn_as_no_change(self):
        times = {"b": LEVEL, "d": VAGUE, "e": FAST}
        self.assertEqual(self.measure(times), {"a": None, "c": None, **times})
        log = [[commit, "2024-04-14", ""] for commit in [*self.COMMITS, "now"]]
        figures = charts.measured(history.load(self.path), log)
        [chart] = [it for it in charts.charts_of(figures, log) if it.toolchain != "cc"]
        self.assertEqual(chart.points, [(1, 100), (2, None), (3, None), (4, 50)])
        self.assertEqual(chart.steps, [(4, 50, -0.5)])
        page = charts.render(figures, log)
        self.assertEqual(re.findall(r'class="gap">.*?<code>(\w)', page), ["c", "d"])
        self.assertIn('<h1 class="">', page)

        self.assertEqual(self.measure({"c": SLOW}), {"a": None, "c": SLOW, **times})

    def test_a_change_is_not_laid_on_one_commit_if_those_before_it_do_not_build(self):
        def subjects():
            with mock.patch.object(charts, "git", return_value="c 2024-04-14 C\nd 2024-04-14 D"):
                return [entry[2] for entry in charts.log_of_commits(history.load(self.path))[:2]]

        level = dict.fromkeys(self.COMMITS, LEVEL)
        self.assertEqual(self.measure(level | {"d": SLOW}, unbuildable="bc")["d"], SLOW)
        self.assertRegex("|".join(subjects()), r"^C\|D\D+2\D+$")
        stored = self.measure(level | {"c": SLOW})
        self.assertEqual((stored["c"], stored["d"], subjects()), (SLOW, LEVEL, ["C", "D"]))

    def test_nor_is_that_of_a_commit_whose_parent_does_not_build(self):
        for parent, unbuildable, first in (("z", "z", "a"), (None, "a", "b")):
            self.measure(dict.fromkeys(self.COMMITS, LEVEL), unbuildable, parent)
            self.assertEqual(history.load(self.path).times[first], {self.JOB: None})
            self.path.unlink()

    def test_nor_is_that_of_a_commit_after_some_that_nobody_measured(self):
        past = history.History({"cc": {"a": {self.JOB: 1}, "d": {self.JOB: 9}}})
        past.toolchains["other"] = {commit: {"turns/other/full": 1} for commit in self.COMMITS}
        lines = "\n".join(f"{commit} 2024-04-14 X" for commit in self.COMMITS)
        with mock.patch.multiple(charts, git=lambda *_: lines, PROJECT=Project(*[self.home] * 3)):
            subjects = [entry[2] for entry in charts.log_of_commits(past)[:-1]]
        self.assertRegex("|".join(subjects), r"^X\|X\|X\|X\D+2\D+\|X$")

    def test_nor_is_that_of_a_commit_that_saves_the_baseline_after_others(self):
        saved = {("cc", self.JOB): {"a": 1, "d": 9}}
        lines = "\n".join(f"{commit} 2024-04-14 X" for commit in self.COMMITS)
        with mock.patch.multiple(charts, git=lambda *_: lines, PROJECT=Project(*[self.home] * 3)):
            log = charts.log_of_commits(history.History({}), saved=saved)
        self.assertRegex(log[3][2], r"^X\D+2\D+$")

    def test_a_commit_that_was_counted_only_as_a_parent_is_timed_later(self):
        with mock.patch.object(self, "COMMITS", list("de")):
            self.measure({"d": LEVEL, "e": LEVEL}, parent="c")
        self.assertEqual(self.measure({"b": LEVEL, "c": SLOW})["c"], SLOW)

    def test_the_figures_of_another_engine_are_not_taken_for_its_own_or_lost(self):
        other = {"turns/other/full": SLOW}
        counts = {commit: dict.fromkeys(other, 1) for commit in self.COMMITS}
        past = history.History({"cc": counts}, dict.fromkeys(self.COMMITS, other))
        records.write(self.home / "ruins.history.json", past, baseline.FORMAT)
        self.assertEqual(self.measure(dict.fromkeys(self.COMMITS, FAST))["e"], FAST)
        self.assertEqual(history.load(self.path).times["e"], {**other, self.JOB: FAST})

    def test_a_clone_of_another_name_carries_it_on(self):
        self.measure({})
        engine = Engine(self.home, "make")
        names = command_line.named((engine,), self.home / "no baseline", self.path)
        self.assertEqual(names, {"mine": engine})

    def test_a_build_does_not_take_over_the_baseline_of_a_file(self):
        engine, path = Engine(self.home, "make"), self.home / "all.json"
        for has_build, name in ((False, engine.name), (True, "saved")):
            library = baseline.SavedLibrary("", [], "", has_build=has_build)
            entry = baseline.Entry("", "", "", {}, libraries={"saved": library})
            records.write(path, baseline.Baseline({"cc": entry}), baseline.FORMAT)
            self.assertEqual(list(command_line.named((engine,), path, self.home / "none")), [name])


class Settings(Case):
    def test_the_oldest_commit_of_a_shallow_clone_is_not_taken_for_the_baselines(self):
        answers = {"status": "", "log": "abc"}
        with (
            mock.patch.multiple(
                old_builds, ask_git=lambda word, *_: answers[word], find_commit=lambda _: None,
                is_shallow=lambda: True,
            ),
            self.assertRaises(old_builds.NeverKept),
        ):
            old_builds.commit_behind(baseline.Entry("", "", "", {}), self.home)

    def test_the_hint_saves_the_baseline_that_was_checked(self):
        files = [Path("a b.c"), Path("-c.so")]
        given = argparse.Namespace(files=files, baseline=Path("x;y"), build=None, target=None)
        self.assertEqual(
            command_line.save_command(given),
            "scripts/bench run --with 'a b.c' --with=-c.so --baseline 'x;y' --save",
        )

    def test_the_target_that_the_program_picks_is_timed(self):
        def listing(words, *_):
            return "avx2 ..." if words[0] == "valgrind" else "avx2-nopdep ...\navx2 ..."

        with mock.patch.multiple(measure, PROJECT=mock.MagicMock(), output_of=listing):
            build = measure.build_working_tree()
        with mock.patch.object(measure, "output_of", lambda *_, env: env["RUINS_TARGET"]):
            self.assertEqual(build.call(), "avx2-nopdep")
            self.assertEqual(build.call(is_counting=True), "avx2")
        entry = baseline.Entry("", "", build.timed_target, {})
        self.assertRegex(speeds.heading("c, avx2", entry), r"avx2-nopdep.*avx2\b(?!-)")

    def test_a_library_names_its_compiler(self):
        gcc = "  [     0]  GCC: (Debian 12.2.0-14+deb12u1) 12.2.0\n"
        for comments, name in (
            (gcc, "GNU 12.2.0"),
            (gcc + "  [    27]  Debian clang version 14.0.6\n", "Clang 14.0.6"),
            ("rustc version 1.95.0 (59807616e)\nLinker: LLD 22.1.2\n" + gcc, "Rustc 1.95.0"),
            (gcc + "GCC: (GNU) 14.2.1 20240912\n", "GNU 12.2.0 and GNU 14.2.1"),
            # These are keys in stored baselines.
            ("", "an unnamed compiler"),
        ):
            self.assertEqual(measure.compiler_in(comments), name)

    def test_our_old_build_is_made_only_after_a_change(self):
        changes = {"turns/batch/full": 0, "turns/dfs/full": 0.01, "pipeline/gen/uniform": 0}
        entry = baseline.Entry("", "", "", {}, counts={job: Count(100) for job in changes})

        def timed(is_changed, old_count=100):
            old = mock.Mock(counts=lambda jobs: {job: Count(old_count) for job in jobs})
            with mock.patch.multiple(
                old_builds, ask_git=lambda *_: None if is_changed else "",
                build_revision=lambda *_: old, side_by_side=lambda *given: given[2] or self.fail(),
            ):
                return list(old_builds.time_commit(Build(self.home), entry, "abc", changes))

        self.assertEqual(timed(False), [])
        self.assertEqual(timed(True), ["turns/batch/full"])
        changes["turns/dfs/full"] = -0.1
        self.assertEqual(timed(False), ["turns/dfs/full"])
        with self.assertRaisesRegex(Failure, "abc.*turns/dfs/full"):
            timed(False, old_count=90)
