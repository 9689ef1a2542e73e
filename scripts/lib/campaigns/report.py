"""How a campaign stands: its verdict, and report.json."""
from dataclasses import asdict

from lib.campaigns import rates, replays
from lib.campaigns.findings import Finding
from lib.campaigns.life import Status
from lib.campaigns.state import Run, Work
from lib.campaigns.store import Store, now
from lib.ending import COULD_NOT_DO_THE_JOB, FOUND_SOMETHING, NOTHING_WRONG
from lib.files import Json
from lib.project import TARGETS


class Report:
    def __init__(self, store: Store, running: bool) -> None:
        self.campaign, self.run = store.state, store.state.last_run
        self.run.measure(store.standing())
        self.state = "killed" if self.run.state == "running" and not running else self.run.state
        self.findings, self.unexamined = store.findings(), len(store.unexamined())
        self.corpus, self.workers = store.corpus_sizes(), store.state.totals()
        self.work = sum(self.workers.values(), Work())
        self.nights = [run for run in (*store.state.runs, self.run) if run.work.executions]

    def ids(self, status: Status) -> list[str]:
        return [finding.id for finding in self.findings if finding.life.status == status]

    @property
    def verdict(self) -> str:
        if self.unexamined or self.ids("open"):
            return "findings"
        # A merge may finish with no work of its own. A run that did not finish may not borrow any.
        work = self.work if self.state == "finished" else self.run.work
        has_failed = self.run.error or self.run.dead_shards or self.state == "killed"
        return "incomplete" if has_failed or not work.executions else "no-findings"

    @property
    def exit_status(self) -> int:
        if self.verdict == "findings":
            return FOUND_SOMETHING
        has_failed = self.verdict == "incomplete" and self.state not in ("new", "running")
        return COULD_NOT_DO_THE_JOB if has_failed else NOTHING_WRONG

    def as_json(self) -> Json:
        run, campaign = self.run, asdict(self.campaign)
        return {
            "format": 1, "verdict": self.verdict, "state": self.state, "updated": now(),
            **{key: campaign["last_run"][key] for key in ("commit", "error", "dead_shards")},
            **work_as_json(self.workers),
            "last_run": {**run_as_json(run), "open": self.ids("open"), "known": self.ids("known")},
            "earlier_runs": list(map(run_as_json, self.campaign.runs)),
            "findings": list(map(finding_as_json, self.findings)),
            "unexamined": self.unexamined,
            "workers": {worker: asdict(work) for worker, work in self.workers.items()},
            "corpus": self.corpus,
            "branches": campaign["branches"],
        }


def work_as_json(workers: dict[str, Work]) -> Json:
    total = asdict(sum(workers.values(), Work()))
    counts = ("executions", "turns", "turns_against_reference", "seconds")
    return {key: total[key] for key in counts} | {
        "turns_by_evidence": rates.turns_by_evidence(workers)
    }


def run_as_json(run: Run) -> Json:
    keys = "began commit vectors new fixed unfixed stalls corpus corpus_gained branches"
    return {
        **{key: getattr(run, key) for key in (*keys.split(), "branches_gained")},
        **work_as_json(run.workers),
        "rules_out": {kind: asdict(rates.rules_out(run, kind)) for kind in rates.NAMES},
        "fuzzers": {
            target: {
                "executions": work.executions, "new_features": work.new_features,
                "executions_without_news": run.quiet.get(target, 0),
            }
            for target, work in run.workers.items()
            if target in TARGETS
        },
    }


def finding_as_json(finding: Finding) -> Json:
    case, evidence, page = finding.cases[0], finding.cases[0].evidence, finding.page
    return {
        "id": finding.id, "summary": finding.summary, "signature": asdict(case.signature),
        **asdict(finding.life), "count": sum(finding.life.sightings.values()),
        **asdict(case.origin), "found_by": case.found_by, "plant": case.conditions.plant,
        "symptom": case.symptom, "vectors": case.conditions.instruction_set,
        "input": case.content.decode(errors="replace"), "file": str(finding.file),
        "legal": evidence.legal, "detail": case.detail, "boards": case.boards or None,
        "expected": evidence.expected.output if case.symptom else None,
        "got": evidence.got.output if case.symptom else None,
        "page": f"findings/{finding.id}/{page.name}" if page.exists() else None,
        "replay": replays.command_line(finding),
    }
