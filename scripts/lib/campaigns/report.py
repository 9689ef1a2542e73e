"""report.json, and the verdict. The page and the terminal show what it holds."""
from lib.campaigns import evidence, findings, replays, runs
from lib.campaigns.store import TARGETS, WORK, Store, now
from lib.ending import COULD_NOT_DO_THE_JOB, FOUND_SOMETHING, NOTHING_WRONG
from lib.files import Json

OF_FINDING = ("id", "summary", "status", "first_seen", "why", *findings.SPELL)
OF_CASE = (
    "commit", "seed", "found_by", "plant", "detail", "symptom", "vectors", "legal", "expected",
    "got", "boards",
)
OF_RUN = ("began", "commit", "vectors", "corpus", "corpus_gained", "branches", "branches_gained")


def describe_finding(finding: findings.Finding) -> Json:
    record, case = finding.record, finding.case
    content, page = finding.content(case), finding.page(case)
    return {
        **{key: record.get(key) for key in OF_FINDING},
        **{key: case.get(key) for key in OF_CASE},
        "count": sum(record["sightings"].values()),
        "file": str(finding.path(case)),
        "page": f"findings/{finding.directory.name}/{page.name}" if page.exists() else None,
        "input": content.decode(errors="replace"),
        "replay": replays.command_line(case, finding.path(case), content),
    }


def describe_run(run: Json) -> Json:
    workers = run.get("workers", {})
    return {
        **{key: run.get(key) for key in OF_RUN},
        **{key: run.get(key, []) for key in ("new", "fixed")},
        **{key: run.get(key, 0) for key in ("unfixed", "stalls")},
        **{key: sum(work.get(key, 0) for work in workers.values()) for key in WORK},
        "turns_by_evidence": evidence.turns_by_evidence(workers),
        # The games of several commits say nothing of any one.
        "rules_out": evidence.rules_out({} if run.get("mixed_commits") else workers),
        "fuzzers": {
            target: {
                **{key: workers[target].get(key, 0) for key in ("executions", "new_features")},
                "executions_without_news": run.get("quiet", {}).get(target, 0),
            }
            for target in TARGETS
            if target in workers
        },
    }


def summarise(store: Store, running: bool) -> Json:
    runs.refresh(store)
    totals, last_run = store.totals(), store.state["last_run"]
    state = last_run.get("state", "new")
    found = [describe_finding(finding) for finding in findings.load_all(store)]
    report: Json = {
        "format": 1,
        "verdict": "",
        "state": "killed" if state == "running" and not running else state,
        "updated": now(),
        "commit": last_run.get("commit"),
        "error": last_run.get("error"),
        "dead_shards": last_run.get("dead_shards") or [],
        **{key: sum(total[key] for total in totals.values()) for key in WORK},
        "turns_by_evidence": evidence.turns_by_evidence(totals),
        "last_run": describe_run(last_run),
        "earlier_runs": [describe_run(run) for run in store.state.get("runs", [])],
        "findings": found,
        "unexamined": len(store.unexamined()),
        "workers": totals,
        "corpus": store.corpus_sizes(),
        "branches": store.state.get("branches", {}),
    }
    for status in ("open", "known"):
        report["last_run"][status] = [each["id"] for each in found if each["status"] == status]
    if report["unexamined"] or report["last_run"]["open"]:
        report["verdict"] = "findings"
    elif report["error"] or report["dead_shards"] or not report["executions"]:
        report["verdict"] = "incomplete"
    else:
        report["verdict"] = "no-findings"
    return report


def exit_status(report: Json) -> int:
    if report["verdict"] == "findings":
        return FOUND_SOMETHING
    failed = report["verdict"] == "incomplete" and report["state"] not in ("new", "running")
    return COULD_NOT_DO_THE_JOB if failed else NOTHING_WRONG
