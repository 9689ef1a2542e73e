"""Writes the reports, and shows one in the terminal."""
import textwrap
from operator import itemgetter

from lib.campaigns import wording
from lib.campaigns.coverage import FOLDERS
from lib.campaigns.evidence import NAMES
from lib.campaigns.report import exit_status, summarise
from lib.campaigns.store import TARGETS, Store
from lib.files import Json, write_json, write_whole
from lib.terminal import printable, table

CHARTS = (
    ("Coverage: edges and game features", "features", TARGETS),
    ("Fuzzer speed: executions a second", "speed", TARGETS),
    ("ruins agree: games a second", "speed", ("agree", "agree-reference")),
    ("ruins agree --bulk: games a second", "speed", ("bulk",)),
    ("Peak memory of a fuzzer: MB", "memory", TARGETS),
)
NIGHTS_IN_TERMINAL = 7


def slice_charts(store: Store) -> Json:
    ledgers = store.state["ledgers"].values()
    samples = max(ledgers, key=itemgetter("seconds"))["samples"] if ledgers else []
    return {
        title: {
            name: [(s["at"], s[figure]) for s in samples if s["worker"] == name and s.get(figure)]
            for name in workers
        }
        for title, figure, workers in CHARTS
    }


def night_charts(report: Json) -> Json:
    nights = list(enumerate(wording.nights(report), 1))
    charts = {
        f"Turns: {name}": {name: [(i, run["turns_by_evidence"][kind]) for i, run in nights]}
        for kind, name in NAMES.items()
    }
    charts["New features"] = {
        target: [(i, run["fuzzers"][target]["new_features"]) for i, run in nights
                 if target in run["fuzzers"]]
        for target in TARGETS
    }
    return charts if len(nights) > 1 else {}


def write(store: Store, running: bool = False) -> None:
    report = summarise(store, running)
    write_json(store.directory / "report.json", report)
    try:
        from lib import pages
    except ImportError:
        # A cluster's nodes need not have the libraries. show() says what is missing.
        return (store.directory / "report.html").unlink(missing_ok=True)
    page = pages.render(
        "campaign.html", **report, report=report, title=wording.headline(report), words=wording,
        slice_charts=slice_charts(store), night_charts=night_charts(report), folders=[*FOLDERS],
        merged=len(store.state["ledgers"]) > 1,
        within=lambda top: [b for file, b in report["branches"].items() if file.startswith(top)],
    )
    write_whole(store.directory / "report.html", page)


def finding_lines(finding: Json, run: Json) -> list[str]:
    lines = [f"id: {finding['id']}", *wording.about(finding)]
    if finding["status"] == "open" and finding["symptom"]:
        lines += [finding["detail"], (finding["boards"] or "").rstrip()]
    lines += [finding["replay"]] if finding["status"] != "fixed" else []
    heading = f"{wording.label(finding, run)}: {finding['summary']}"
    return [heading, textwrap.indent("\n".join(filter(None, lines)), "  "), ""]


def show(store: Store, running: bool = False) -> int:
    report = summarise(store, running)
    run = report["last_run"]
    lines = [f"{wording.headline(report)}.", *wording.last_run(report), ""]
    for finding in report["findings"]:
        if finding["status"] != "fixed" or finding["id"] in run["fixed"]:
            lines += finding_lines(finding, run)
    if run["executions"]:
        notes = (textwrap.fill(line, 100) for line in wording.evidence_notes(run))
        lines += [table(wording.evidence_rows(run)), *notes, ""]
    if report["earlier_runs"]:
        lines += [table(wording.night_rows(report)[: 1 + NIGHTS_IN_TERMINAL]), ""]
    lines += [wording.totals(report), table(wording.worker_rows(report)), ""]
    page = store.directory / "report.html"
    last = f"The full report is {page}" if page.exists() else "A page needs `scripts/setup pages`."
    print(printable("\n".join([*lines, last])))
    return exit_status(report)
