"""Runs a campaign: shares the time between the workers, and saves after every slice."""
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from lib.campaigns import bisection, corpus, coverage, display
from lib.campaigns.settings import Settings
from lib.campaigns.state import RunState
from lib.campaigns.store import Store
from lib.campaigns.triage import Triage
from lib.campaigns.wording import clock
from lib.campaigns.workers import Slice, harvest
from lib.ending import Failure, Interrupted, interrupt, on_stop_signals
from lib.project import PROJECT, TARGETS
from lib.terminal import show_progress

# The most work that a kill can lose.
LONGEST_SLICE = 45
SHORTEST_SLICE = 2
TICK = 0.2


class Supervisor:
    def __init__(self, store: Store, settings: Settings, workers: list[str], jobs: int) -> None:
        self.store, self.settings, self.jobs = store, settings, jobs
        self.shares = {worker: PROJECT.shares[worker] for worker in workers}
        self.triage = Triage(store, settings)
        self.running: list[Slice] = []
        self.charged = dict.fromkeys(workers, 0.0)
        self.unplayed: Path | None = None  # The committed games, until `agree` has had them.

    def run(
        self, prepare: Callable[[], None], seconds: float, seeds: Path | None,
        bisection_seconds: float,
    ) -> None:
        """However it ends, short of a kill, the reports say how."""
        try:
            self.begin(prepare)
            if seeds:
                self.store.seed_corpus(seeds)
                # A fuzzer takes only one game of a file, and a run may have no fuzzer.
                self.unplayed = seeds if PROJECT.commits_only_games and seeds.is_dir() else None
            self.search(seconds)
            show_progress("measuring branch coverage")
            self.store.state.branches = coverage.branch_coverage(self.store, self.settings)
            if bisection_seconds:
                self.store.save()
                bisection.bisect_news(self.store, bisection_seconds)
        except Interrupted:
            self.wind_up()
            self.set_state("interrupted")
            raise
        except Exception as error:
            for work in self.running:
                work.process.kill()
            # On a full disk, this makes room to say so, or at least leaves no stale good news.
            for page in self.store.directory.glob("report.*"):
                page.unlink()
            self.store.state.last_run.error = str(error) or repr(error)
            self.set_state("error")
            raise
        self.set_state("finished")

    def set_state(self, state: RunState) -> None:
        self.store.state.last_run.state = state
        self.store.save()
        display.write(self.store, running=state == "running")

    def begin(self, prepare: Callable[[], None]) -> None:
        run = self.store.begin_run(self.triage.commit)
        run.slurm_job = os.environ.get("SLURM_ARRAY_JOB_ID")
        self.set_state("running")
        prepare()
        PROJECT.check_tools()
        self.settings.compile_engines()
        if not self.settings.can_fuzz:
            self.shares = {name: n for name, n in self.shares.items() if name not in TARGETS}
        if not self.shares:
            raise Failure("none of those workers can run here.")
        run.vectors = self.settings.instruction_sets[0]
        self.store.state.guided_by = sorted({*self.store.state.guided_by, *self.settings.guides})
        self.store.require_room()
        for leftover in self.store.work.iterdir():
            harvest(self.store, leftover)
        self.triage.catch_up()

    def search(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        length = min(
            LONGEST_SLICE, max(SHORTEST_SLICE, seconds * self.jobs / sum(self.shares.values()))
        )
        # However slow the machine is, each job gets one slice.
        for _ in range(self.jobs):
            self.start(min(length, seconds), length)
        while self.running or time.monotonic() < deadline:
            while len(self.running) < self.jobs and (left := deadline - time.monotonic()) > 0:
                self.start(min(length, left), length)
            self.show_status(deadline - time.monotonic())
            time.sleep(TICK)
            for work in list(self.running):
                if work.process.poll() is None:
                    work.waited(TICK)
                    continue
                self.finish(work)
                self.triage.take_incoming()
                if work.worker in TARGETS:
                    corpus.minimise(self.store, self.settings, work.worker)
                self.set_state("running")

    def start(self, seconds: float, charge: float) -> None:
        self.store.require_room()
        worker = min(self.shares, key=lambda name: self.charged[name] / self.shares[name])
        self.charged[worker] += charge
        commit = self.triage.commit
        work = Slice(self.store, self.settings, worker, seconds, commit, self.unplayed)
        self.running.append(work)
        if work.is_agree:
            self.unplayed = None

    def finish(self, work: Slice) -> None:
        self.running.remove(work)
        self.store.state.add(*work.result())
        harvest(self.store, work.directory)
        self.store.save()

    def wind_up(self) -> None:
        """Keeps the unfinished slices' work. What they found is examined by the next run."""
        on_stop_signals(lambda _: None)
        for work in self.running:
            work.stop()
        for work in list(self.running):
            try:
                work.process.wait(3)
            except subprocess.TimeoutExpired:
                work.process.kill()
                work.process.wait()
            self.finish(work)
        on_stop_signals(interrupt)

    def show_status(self, left: float) -> None:
        if not os.isatty(2):
            return
        executions = sum(total.executions for total in self.store.state.totals().values())
        executions += sum(work.counts().executions for work in self.running)
        inputs = sum(self.store.corpus_sizes().values())
        open_findings = sum(finding.life.status == "open" for finding in self.store.findings())
        show_progress(
            f"{clock(left)} left | {executions:,} executions | {inputs} inputs | "
            f"{open_findings} open | {', '.join(work.worker for work in self.running)}"
        )
