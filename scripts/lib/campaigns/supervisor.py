"""Runs a campaign: shares the time between the workers, and saves after every slice."""
import os
import subprocess
import time

from lib.campaigns import corpus, coverage, findings, report
from lib.campaigns.store import TARGETS, Store, current_commit, files_in, now
from lib.campaigns.triage import Triage
from lib.campaigns.workers import Settings, Slice, harvest
from lib.ending import Interrupted, interrupt, on_stop_signals
from lib.terminal import show_progress

SHARES = {
    "games": 4, "bulk": 8, "agree": 2, "batches": 2, "reader": 1, "agree-reference": 1,
    "shrinker": 1,
}
# The most work that a kill can lose.
LONGEST_SLICE = 45
SHORTEST_SLICE = 2


class Supervisor:
    def __init__(self, store: Store, settings: Settings, shares: dict[str, int], jobs: int) -> None:
        self.store, self.settings, self.shares, self.jobs = store, settings, shares, jobs
        self.triage = Triage(store, settings)
        self.commit = current_commit()
        self.running: list[Slice] = []
        self.charged = dict.fromkeys(shares, 0.0)

    def run(self, seconds: float, from_empty: bool) -> None:
        """However it ends, short of a kill, the reports say how."""
        try:
            job = os.environ.get("SLURM_ARRAY_JOB_ID")
            self.store.state["last_run"] = {"began": now(), "slurm_job": job, "error": None}
            self.set_state("running", commit=self.commit, plant=self.settings.plant)
            self.recover()
            if not from_empty:
                self.store.seed_corpus()
            self.hunt(seconds)
            show_progress("measuring branch coverage")
            self.store.state["branches"] = coverage.branch_coverage(self.store)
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
            self.set_state("error", error=str(error))
            raise
        self.set_state("finished")

    def set_state(self, state: str, **details: str | None) -> None:
        self.store.state["last_run"].update(details, state=state)
        self.store.save()
        report.write(self.store, running=state == "running")

    def recover(self) -> None:
        self.store.require_room()
        for leftover in self.store.work.iterdir():
            harvest(self.store, leftover)
        self.triage.take_incoming()
        self.triage.review()

    def hunt(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        length = min(
            LONGEST_SLICE, max(SHORTEST_SLICE, seconds * self.jobs / sum(self.shares.values()))
        )
        while self.running or time.monotonic() < deadline:
            while len(self.running) < self.jobs and (left := deadline - time.monotonic()) > 0:
                self.start(min(length, max(left, 0.1)), length)
            self.show_status(deadline - time.monotonic())
            time.sleep(0.2)
            for work in list(self.running):
                if time.monotonic() > work.overdue_at:
                    work.process.kill()
                if work.process.poll() is not None:
                    self.finish(work)
                    self.triage.take_incoming()
                    if work.worker in TARGETS:
                        corpus.thin(self.store, work.worker)
                    report.write(self.store, running=True)

    def start(self, seconds: float, charge: float) -> None:
        self.store.require_room()
        worker = min(self.shares, key=lambda name: self.charged[name] / self.shares[name])
        self.charged[worker] += charge
        self.running.append(Slice(self.store, self.settings, worker, seconds, self.commit))

    def finish(self, work: Slice) -> None:
        self.running.remove(work)
        work.explain_exit()
        done, sample = work.progress()
        harvest(self.store, work.directory)
        self.store.record(work.worker, done, sample)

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
        executions = sum(total["executions"] for total in self.store.totals().values())
        executions += sum(work.progress()[0]["executions"] for work in self.running)
        inputs = sum(len(files_in(self.store.corpus(target))) for target in TARGETS)
        open_findings = sum(finding.is_open for finding in findings.load_all(self.store))
        show_progress(
            f"{report.clock(left)} left | {executions:,} executions | {inputs} inputs | "
            f"{open_findings} open | {', '.join(work.worker for work in self.running)}"
        )
