"""A report in sentences and tables, for the page and the terminal alike."""
from lib.campaigns.evidence import NAMES
from lib.files import Json

Rows = list[list[str]]


def clock(seconds: float) -> str:
    whole = max(0, round(seconds))
    return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def headline(report: Json) -> str:
    run = report["last_run"]
    if run["open"]:
        new = len(set(run["open"]) & set(run["new"]))
        return counted(len(run["open"]), "open finding") + (f", {new} new" if new else "")
    if report["unexamined"]:
        return "Something was found. Run again to have it examined"
    if report["verdict"] == "incomplete":
        return "No verdict: the campaign has not done its work"
    known = f", {len(run['known'])} known" if run["known"] else ""
    return f"No open findings{'' if report['state'] == 'finished' else ' so far'}{known}"


def last_run(report: Json) -> list[str]:
    run = report["last_run"]
    began = f", begun {run['began']}" if run["began"] else ""
    lines = [f"Last run: {report['state']}, on commit {report['commit']}{began}."]
    lines += [f"Error: {report['error']}"] if report["error"] else []
    lines += [f"Shard {shard['shard']} died: {shard['reason']}" for shard in report["dead_shards"]]
    if run["corpus"] is None:
        return lines
    lines += [
        f"Findings: {len(run['new'])} new, {len(set(run['open']) - set(run['new']))} still open, "
        f"{len(run['known'])} known, {len(run['fixed'])} fixed.",
        f"Coverage: {run['branches']:,} branches ({run['branches_gained']:+,}). "
        f"Corpus: {counted(run['corpus'], 'input')} ({run['corpus_gained']:+,}).",
    ]
    if run["stalls"]:
        stalls = counted(run["stalls"], "worker")
        lines += [f"{stalls} ran out of time on what then passed, as after a machine has slept."]
    return lines


def evidence_rows(run: Json) -> Rows:
    def conclusion(games: int, failing_games: int, excluded_rate: float | None) -> str:
        if excluded_rate:
            return f"over 1 in {int(1 / excluded_rate):,}"
        return f"none: {failing_games:,} failed" if failing_games else "none"

    return [["evidence", "turns", "generated games", "rate ruled out"]] + [
        [
            name, f"{run['turns_by_evidence'][kind]:,}", f"{run['rules_out'][kind]['games']:,}",
            conclusion(**run["rules_out"][kind]),
        ]
        for kind, name in NAMES.items()
    ]


def evidence_notes(run: Json) -> list[str]:
    vectors = f", played with {run['vectors']}" if run["vectors"] else ""
    rates = (
        f"These are rates of failure among the games that we generate{vectors}, ruled out with "
        "95% confidence. They say nothing of other games."
    )
    lines = [rates] if any(kind["excluded_rate"] for kind in run["rules_out"].values()) else []
    for target, fuzzer in run["fuzzers"].items():
        news = "found nothing new"
        if fuzzer["new_features"]:
            news = f"still finds more: {counted(fuzzer['new_features'], 'new feature')}"
        if quiet := fuzzer["executions_without_news"]:
            news += f"{', but none' * bool(fuzzer['new_features'])} in its last {quiet:,} inputs"
        lines += [f"The {target} fuzzer {news}."]
    return lines


def label(finding: Json, run: Json) -> str:
    is_new = finding["status"] == "open" and finding["id"] in run["new"]
    return "new" if is_new else str(finding["status"])


def about(finding: Json) -> list[str]:
    lines = [
        f"Seen {counted(finding['count'], 'time')}. Found by {finding['found_by']} with seed "
        f"{finding['seed']} on commit {finding['commit']}."
    ]
    lines += [f"Known: {finding['why']}"] if finding["status"] == "known" else []
    lines += [f"First bad commit: {commit}." for commit in [finding["first_bad_commit"]] if commit]
    if finding["fixed_in"]:
        lines += [f"Fixed in {finding['fixed_in']}."]
    elif finding["passes_on"]:
        lines += [f"It passes on {finding['passes_on']}."]
    lines += filter(None, [finding["doubt"], finding["bisection"]])
    if "disagrees" in finding["summary"] and finding["expected"] == finding["got"] is not None:
        lines += ["No legal game was found on which this changes the printed answer."]
    elif finding["legal"] is False:
        lines += ["Its input is not a legal game."]
    return lines


def nights(report: Json) -> list[Json]:
    runs = [*report["earlier_runs"], report["last_run"]]
    return [run for run in runs if run["executions"]]


def night_rows(report: Json) -> Rows:
    """The latest first."""
    head = ["begun", "commit", "time", "new", "unfixed", "fixed", "branches", "corpus"]
    return [head] + [
        [
            run["began"][:16].replace("T", " "), run["commit"], clock(run["seconds"]),
            *map(str, [len(run["new"]), run["unfixed"], len(run["fixed"])]),
            f"{run['branches']:,}", f"{run['corpus']:,}",
        ]
        for run in reversed(nights(report))
    ]


def totals(report: Json) -> str:
    return (
        f"In all: {report['executions']:,} executions and {report['turns']:,} turns compared, "
        f"{report['turns_against_reference']:,} of them against the reference, in "
        f"{clock(report['seconds'])} of workers' time."
    )


def worker_rows(report: Json) -> Rows:
    return [["worker", "time", "executions", "turns", "against the reference", "corpus"]] + [
        [
            worker, clock(total["seconds"]), f"{total['executions']:,}", f"{total['turns']:,}",
            f"{total['turns_against_reference']:,}", str(report["corpus"].get(worker, "")),
        ]
        for worker, total in sorted(report["workers"].items())
    ]
