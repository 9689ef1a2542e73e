"""Writes the reports, and shows one in the terminal."""
import shlex
import textwrap

from lib.campaigns import rates, replays, wording
from lib.campaigns.findings import Finding
from lib.campaigns.report import Report
from lib.campaigns.state import Run
from lib.campaigns.store import Store
from lib.files import write_json, write_whole
from lib.project import PROJECT, TARGETS
from lib.terminal import printable, table

# By title, the points of each line.
Charts = dict[str, dict[str, list[tuple[float, float]]]]
SLICE_CHARTS = (
    ("Coverage: edges and game features", "features", TARGETS),
    ("Fuzzer speed: executions a second", "speed", TARGETS),
    ("ruins agree: games a second", "speed", ("agree", "agree-reference")),
    ("ruins agree --bulk: games a second", "speed", ("bulk",)),
    ("Peak memory of a fuzzer: MB", "memory", TARGETS),
)
NIGHTS_IN_TERMINAL = 7
LINES_OF_A_CRASH = 6
NO_PAGE = "A page needs Jinja2 and pygal. On Debian: apt install python3-jinja2 python3-pygal"


def slice_charts(report: Report) -> Charts:
    longest = max(report.campaign.ledgers.values(), key=lambda ledger: ledger.seconds, default=None)
    samples = longest.samples if longest else []
    return {
        title: {
            name: [(s.at, y) for s in samples if s.worker == name and (y := getattr(s, figure))]
            for name in workers
        }
        for title, figure, workers in SLICE_CHARTS
    }


def night_charts(report: Report) -> Charts:
    nights = list(enumerate((run.workers for run in report.nights), 1))
    charts: Charts = {
        f"Turns: {name}": {name: [(i, rates.turns_by_evidence(work)[kind]) for i, work in nights]}
        for kind, name in rates.NAMES.items()
    }
    charts["New features"] = {
        target: [(i, work[target].new_features) for i, work in nights if target in work]
        for target in TARGETS
    }
    return charts if len(nights) > 1 else {}


def write(store: Store, running: bool = False) -> None:
    report = Report(store, running)
    write_json(store.directory / "report.json", fields := report.as_json())
    try:
        from lib import pages
    except ImportError:
        # A cluster's nodes need not have the libraries. show() says what is missing.
        return (store.directory / "report.html").unlink(missing_ok=True)
    page = pages.render(
        "campaign.html", **fields, report=report, title=wording.headline(report), words=wording,
        slice_charts=slice_charts(report), night_charts=night_charts(report),
        folders=[*PROJECT.engine_folders],
        campaign=PROJECT.command("campaign"), directory=shlex.quote(str(store.directory)),
        within=lambda top: [b for file, b in fields["branches"].items() if file.startswith(top)],
    )
    write_whole(store.directory / "report.html", page)


def finding_lines(finding: Finding, run: Run) -> list[str]:
    lines, case = [f"id: {finding.id}", *wording.about(finding)], finding.cases[0]
    if finding.life.status == "open" and case.symptom:
        lines += [case.detail.rstrip(), case.boards.rstrip()]
    elif finding.life.status == "open":
        lines += case.detail.strip().splitlines()[:LINES_OF_A_CRASH]
    if not finding.is_fixed:
        lines += [replays.command_line(finding, with_input=PROJECT.shows_whole_replays)]
    body = textwrap.indent("\n".join(filter(None, lines)), "  ")
    return [wording.heading(finding, run), body, ""]


def show(store: Store, running: bool = False) -> int:
    report, run = Report(store, running), store.state.last_run
    lines = [f"{wording.headline(report)}.", *wording.last_run(report), ""]
    for finding in report.findings:
        if not finding.is_fixed or finding.id in run.fixed:
            lines += finding_lines(finding, run)
    if run.work.executions:
        notes = (textwrap.fill(line, 100) for line in wording.evidence_notes(run))
        lines += [table(wording.evidence_rows(run)), *notes, ""]
    if store.state.runs:
        lines += [table(wording.night_rows(report)[: 1 + NIGHTS_IN_TERMINAL]), ""]
    lines += [wording.totals(report), table(wording.worker_rows(report)), ""]
    page = store.directory / "report.html"
    last = f"The full report is {page}" if page.exists() else NO_PAGE
    print(printable("\n".join([*lines, last])))
    return report.exit_status
