"""report.json, report.html and the summary in the terminal."""
from operator import itemgetter

from lib.campaigns import findings
from lib.campaigns.coverage import FOLDERS
from lib.campaigns.store import TARGETS, WORK, Store, files_in, now
from lib.campaigns.triage import replay_command
from lib.ending import COULD_NOT_DO_THE_JOB, FOUND_SOMETHING, NOTHING_WRONG
from lib.files import Json, write_json, write_whole
from lib.terminal import printable, table

CHARTS = (
    ("Coverage: edges and game features", "features", TARGETS),
    ("Fuzzer speed: executions a second", "speed", TARGETS),
    ("ruins agree: games a second", "speed", ("agree", "agree-reference")),
    ("ruins agree --bulk: games a second", "speed", ("bulk",)),
    ("Peak memory of a fuzzer: MB", "memory", TARGETS),
)


def clock(seconds: float) -> str:
    whole = max(0, round(seconds))
    return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"


def describe_finding(finding: findings.Finding) -> Json:
    record, case = finding.record, finding.record["cases"][0]
    return {
        **{key: record.get(key) for key in ("id", "summary", "status", "first_seen", "fixed_in")},
        **{key: case[key] for key in ("commit", "seed", "found_by", "plant", "detail")},
        "count": sum(record["sightings"].values()),
        "file": str(finding.path(case)),
        "input": finding.content(case).decode(errors="replace"),
        "replay": replay_command(case, finding.path(case)),
    }


def summarise(store: Store, running: bool) -> Json:
    totals, last_run = store.totals(), store.state["last_run"]
    state = last_run.get("state", "new")
    report: Json = {
        "format": 1,
        "verdict": "",
        "state": "killed" if state == "running" and not running else state,
        "updated": now(),
        "commit": last_run.get("commit"),
        "error": last_run.get("error"),
        "dead_shards": last_run.get("dead_shards") or [],
        **{key: sum(total[key] for total in totals.values()) for key in WORK},
        "findings": [describe_finding(finding) for finding in findings.load_all(store)],
        "unexamined": len(list(store.incoming.glob("[!.]*.in"))),
        "workers": totals,
        "corpus": {target: len(files_in(store.corpus(target))) for target in TARGETS},
        "branches": store.state.get("branches", {}),
    }
    if report["unexamined"] or any(finding["status"] == "open" for finding in report["findings"]):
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


def headline(report: Json) -> str:
    count = sum(finding["status"] == "open" for finding in report["findings"])
    if count:
        return f"{count} open finding{'s' * (count > 1)}"
    if report["unexamined"]:
        return "Something was found. Run again to have it examined"
    if report["verdict"] == "incomplete":
        return "No verdict: the campaign has not done its work"
    return "No open findings" if report["state"] == "finished" else "No open findings so far"


def remarks(report: Json) -> list[str]:
    lines = [
        f"{report['executions']:,} executions and {report['turns']:,} turns compared, "
        f"{report['turns_against_reference']:,} of them against the reference, in "
        f"{clock(report['seconds'])} of workers' time. Last run: {report['state']}, "
        f"on commit {report['commit']}."
    ]
    lines += [f"Error: {report['error']}"] if report["error"] else []
    return lines + [
        f"Shard {shard['shard']} died: {shard['reason']}" for shard in report["dead_shards"]
    ]


def worker_rows(report: Json) -> list[list[str]]:
    return [["worker", "time", "executions", "turns", "against the reference", "corpus"]] + [
        [
            worker, clock(total["seconds"]), f"{total['executions']:,}", f"{total['turns']:,}",
            f"{total['turns_against_reference']:,}", str(report["corpus"].get(worker, "")),
        ]
        for worker, total in sorted(report["workers"].items())
    ]


def write(store: Store, running: bool = False) -> None:
    report = summarise(store, running)
    write_json(store.directory / "report.json", report)
    try:
        from lib import pages
    except ImportError:
        # A cluster's nodes need not have the libraries. show() says what is missing.
        return (store.directory / "report.html").unlink(missing_ok=True)
    ledgers = store.state["ledgers"].values()
    samples = max(ledgers, key=itemgetter("seconds"))["samples"] if ledgers else []
    charts = {
        title: {
            name: [(s["at"], s[figure]) for s in samples if s["worker"] == name and s.get(figure)]
            for name in workers
        }
        for title, figure, workers in CHARTS
    }
    page = pages.render(
        "campaign.html", **report, title=headline(report), remarks=remarks(report), charts=charts,
        worker_rows=worker_rows(report), merged=len(ledgers) > 1, clock=clock, folders=[*FOLDERS],
        within=lambda top: [b for file, b in report["branches"].items() if file.startswith(top)],
    )
    write_whole(store.directory / "report.html", page)


def show(store: Store, running: bool = False) -> int:
    report = summarise(store, running)
    lines = [f"{headline(report)}.", *remarks(report), "", table(worker_rows(report)), ""]
    for finding in report["findings"]:
        lines += [f"{finding['status']}: {finding['summary']}", f"  {finding['replay']}", ""]
    page = store.directory / "report.html"
    last = f"The full report is {page}" if page.exists() else "A page needs `scripts/setup pages`."
    print(printable("\n".join([*lines, last])))
    return exit_status(report)
