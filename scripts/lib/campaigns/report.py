"""report.json, report.html and the summary in the terminal."""
from html import escape
from operator import itemgetter

from lib import charts
from lib.campaigns import coverage, findings
from lib.campaigns.store import TARGETS, Store, files_in, now
from lib.campaigns.triage import replay_command
from lib.common import (
    COULD_NOT_DO_THE_JOB,
    FOUND_SOMETHING,
    NOTHING_WRONG,
    Json, printable, table, write_json, write_whole,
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
        **{
            key: sum(total[key] for total in totals.values())
            for key in ("executions", "turns", "seconds")
        },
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
        f"{report['executions']:,} executions and {report['turns']:,} turns compared, in "
        f"{clock(report['seconds'])} of workers' time. Last run: {report['state']}, "
        f"on commit {report['commit']}."
    ]
    lines += [f"Error: {report['error']}"] if report["error"] else []
    return lines + [
        f"Shard {shard['shard']} died: {shard['reason']}" for shard in report["dead_shards"]
    ]


def worker_rows(report: Json) -> list[list[str]]:
    return [["worker", "time", "executions", "turns compared", "corpus"]] + [
        [
            worker, clock(total["seconds"]), f"{total['executions']:,}", f"{total['turns']:,}",
            str(report["corpus"].get(worker, "")),
        ]
        for worker, total in sorted(report["workers"].items())
    ]


def finding_html(finding: Json) -> str:
    fixed = f" Fixed in {finding['fixed_in']}." if finding["fixed_in"] else ""
    story = (
        f"Seen {finding['count']} times. Found by {finding['found_by']} "
        f"with seed {finding['seed']} on commit {finding['commit']}.{fixed}"
    )
    listings = "".join(
        f"<pre>{escape(printable(finding[key]))}</pre>" for key in ("input", "detail", "replay")
    )
    return (
        f"<details{' open' * (finding['status'] == 'open')}><summary>"
        f"<b>{escape(finding['status'])}: "
        f"{escape(finding['summary'])}</b></summary><p>{escape(story)}</p>{listings}</details>"
    )


def charts_html(store: Store) -> str:
    ledgers = store.state["ledgers"].values()
    samples = max(ledgers, key=itemgetter("seconds"))["samples"] if ledgers else []

    def chart(title: str, figure: str, workers: tuple[str, ...]) -> str:
        series = {
            worker: [
                (s["at"], s[figure]) for s in samples if s["worker"] == worker and s.get(figure)
            ]
            for worker in workers
        }
        return charts.line_chart(title, series, clock)

    return (
        "<p>Against workers' time"
        + ", for the longest of the merged campaigns" * (len(ledgers) > 1)
        + ".</p>"
        + chart("Coverage: edges and game features", "features", TARGETS)
        + chart("Fuzzer speed: executions a second", "speed", TARGETS)
        + chart("ruins agree: games a second", "speed", ("agree", "agree-reference"))
        + chart("Peak memory of a fuzzer: MB", "memory", TARGETS)
    )


def coverage_html(branches: Json) -> str:
    if not branches:
        return "<p>It is measured when a run ends.</p>"
    rows = {
        folder: {
            key: sum(b[key] for file, b in branches.items() if file.startswith(folder))
            for key in ("covered", "count")
        }
        for folder in coverage.FOLDERS
    }
    table_rows = [["", "taken", "branches", "share", "missed on lines"]]
    for name, b in {**rows, **branches}.items():
        share = f"{b['covered'] / max(1, b['count']):.1%}"
        missed = ", ".join(map(str, b.get("missed_lines", [])))
        table_rows.append([name, str(b["covered"]), str(b["count"]), share, missed])
    return charts.html_table(table_rows)


def write(store: Store, running: bool = False) -> None:
    report = summarise(store, running)
    write_json(store.directory / "report.json", report)
    mood = "good" if report["verdict"] == "no-findings" else "bad"
    body = (
        f'<h1 class="{mood}">{headline(report)}</h1>'
        + "".join(f"<p>{escape(printable(line))}</p>" for line in remarks(report))
        + "<h2>Findings</h2>"
        + ("".join(map(finding_html, report["findings"])) or "<p>None.</p>")
        + "<h2>Work done</h2>"
        + charts.html_table(worker_rows(report))
        + "<h2>Over time</h2>"
        + charts_html(store)
        + "<h2>Branch coverage of the corpus</h2>"
        + coverage_html(report["branches"])
        + f"<p>Written {report['updated']}.</p>"
    )
    write_whole(store.directory / "report.html", charts.page(f"ruins: {headline(report)}", body))


def remove(store: Store) -> None:
    for name in ("report.json", "report.html"):
        (store.directory / name).unlink(missing_ok=True)


def show(store: Store, running: bool = False) -> int:
    report = summarise(store, running)
    lines = [f"{headline(report)}.", *remarks(report), "", table(worker_rows(report)), ""]
    for finding in report["findings"]:
        lines += [f"{finding['status']}: {finding['summary']}", f"  {finding['replay']}", ""]
    print(printable("\n".join([*lines, f"The full report is {store.directory / 'report.html'}"])))
    return exit_status(report)
