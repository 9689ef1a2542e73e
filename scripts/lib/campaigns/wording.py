"""A report in sentences and tables, for the page and the terminal alike."""
from lib.campaigns import rates
from lib.campaigns.findings import Finding
from lib.campaigns.report import Report
from lib.campaigns.state import Run
from lib.project import TARGETS
from lib.revisions import subject_of

Rows = list[list[str]]


def clock(seconds: float) -> str:
    whole = max(0, round(seconds))
    return f"{whole // 3600}:{whole // 60 % 60:02}:{whole % 60:02}"


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def headline(report: Report) -> str:
    if still_open := report.ids("open"):
        new = len(set(still_open) & set(report.run.new))
        return counted(len(still_open), "open finding") + (f", {new} new" if new else "")
    if report.unexamined:
        return "Something was found. Run again to have it examined"
    if report.verdict == "incomplete":
        return "No verdict: the campaign has not done its work"
    known = f", {len(report.ids('known'))} known" if report.ids("known") else ""
    return f"No open findings{'' if report.state == 'finished' else ' so far'}{known}"


def next_step(report: Report, campaign: str, directory: str) -> str:
    if report.ids("open"):
        return (
            "Replay each finding below, mend the code, and run the campaign again. To leave one "
            f"for later: {campaign} ack --dir {directory} ID --why REASON"
        )
    if report.verdict == "no-findings":
        promote = f" To have CI play the fixed ones: {campaign} promote --dir {directory}"
        return "Nothing needs mending." + promote * bool(report.ids("fixed"))
    is_running = report.state == "running"
    return "It is still running." if is_running else "Mend any error below, and run it again."


def last_run(report: Report) -> list[str]:
    run = report.run
    began = f", begun {run.began}" if run.began else ""
    lines = [f"Last run: {report.state}, on commit {run.commit}{began}."]
    lines += [f"Error: {run.error}"] if run.error else []
    lines += [f"Shard {dead.shard} died: {dead.reason}" for dead in run.dead_shards]
    if run.corpus is None:
        return lines
    lines += [
        f"Findings: {len(run.new)} new, {len(set(report.ids('open')) - set(run.new))} still open, "
        f"{len(report.ids('known'))} known, {len(run.fixed)} fixed.",
        f"Coverage: {run.branches:,} branches ({run.branches_gained:+,}). "
        f"Corpus: {counted(run.corpus, 'input')} ({run.corpus_gained:+,}).",
    ]
    if run.workers and not run.workers.keys() & TARGETS:
        lines += ["No fuzzer ran, so this run tried neither the sanitizers nor the laws."]
    known = (each.cases[0].signature.kind for each in report.findings if each.is_known)
    if run.workers.keys() & TARGETS and {"crash", "timeout", "memory"}.intersection(known):
        tried = sum(run.workers[target].executions for target in run.workers.keys() & TARGETS)
        lines += [f"A known finding ends a fuzzer that meets it. Inputs tried: {tried:,}."]
    if run.stalls:
        stalls = counted(run.stalls, "worker")
        lines += [f"{stalls} ran out of time on what then passed, as after a machine has slept."]
    return lines


def evidence_rows(run: Run) -> Rows:
    rows = [["evidence", "turns", "generated games", "failure rate"]]
    for kind, turns in rates.turns_by_evidence(run.workers).items():
        found = rates.rules_out(run, kind)
        rate = f"{found.failing_games:,} failed" if found.failing_games else "not known"
        if found.excluded_rate:
            rate = f"under 1 in {int(1 / found.excluded_rate):,}"
        if turns:
            rows += [[rates.NAMES[kind], f"{turns:,}", f"{found.games:,}", rate]]
    return rows


def evidence_notes(run: Run) -> list[str]:
    vectors = f", played with {run.vectors}" if run.vectors else ""
    meaning = (
        f"A rate is among the generated games that every engine answered{vectors}. It holds with "
        "95% confidence, and says nothing of other games."
    )
    lines = [meaning] if any(rates.rules_out(run, k).excluded_rate for k in rates.NAMES) else []
    for target in (target for target in TARGETS if target in run.workers):
        features = run.workers[target].new_features
        news = f"reached {counted(features, 'new feature') if features else 'no new feature'}"
        if quiet := run.quiet.get(target):
            news += f". It has tried {counted(quiet, 'input')} since it last reached one"
        lines += [f"The {target} fuzzer {news}."]
    return lines


def heading(finding: Finding, run: Run) -> str:
    is_new = finding.life.status == "open" and finding.id in run.new
    return f"{'new' if is_new else finding.life.status}: {finding.summary}"


def about(finding: Finding) -> list[str]:
    life, case, evidence = finding.life, finding.cases[0], finding.cases[0].evidence
    lines = [
        f"Seen {counted(sum(life.sightings.values()), 'time')}. Found by {case.found_by} with seed "
        f"{case.origin.seed} on commit {case.origin.commit}."
    ]
    if 0 < case.failed < case.tried:
        lines += [f"It is flaky: it failed {counted(case.failed, 'time')} in {case.tried}."]
    if finding.is_known:
        kept = " and ".join(f"kept/{copy}" for copy in life.kept)
        covered = f"only games that the engine of that day fails too ({kept})"
        lines += [f"Known: {life.why}", f"That excuses {covered if kept else 'all like it'}."]
    if life.first_bad_commit:
        subject = subject_of(life.first_bad_commit)
        aside = f" ({subject})" if subject else ""
        lines += [f"First bad commit: {life.first_bad_commit}{aside}."]
    if life.fixed_in:
        lines += [f"Fixed in {life.fixed_in}."]
    elif life.passes_on:
        lines += [f"It passes on {life.passes_on}."]
    lines += filter(None, [life.doubt, life.bisection])
    if case.symptom and evidence.turn and evidence.expected.output == evidence.got.output:
        lines += ["No legal game was found on which this changes the printed answer."]
    elif not evidence.legal:
        lines += ["Its input is not a legal game."]
    return lines


def night_rows(report: Report) -> Rows:
    """The latest first."""
    head = ["begun", "commit", "time", "new", "unfixed", "fixed", "branches", "corpus"]
    return [head] + [
        [
            f"{run.began}"[:16].replace("T", " "), f"{run.commit}", clock(run.work.seconds),
            *map(str, [len(run.new), run.unfixed, len(run.fixed)]),
            f"{run.branches:,}", f"{run.corpus:,}",
        ]
        for run in reversed(report.nights)
    ]


def totals(report: Report) -> str:
    work = report.work
    return (
        f"In all: {work.executions:,} executions and {work.turns:,} turns compared, "
        f"{work.turns_against_reference:,} of them against the reference, in "
        f"{clock(work.seconds)} of workers' time."
    )


def worker_rows(report: Report) -> Rows:
    return [["worker", "time", "executions", "turns", "against the reference", "corpus"]] + [
        [
            worker, clock(work.seconds), f"{work.executions:,}", f"{work.turns:,}",
            f"{work.turns_against_reference:,}", str(report.corpus.get(worker, "")),
        ]
        for worker, work in sorted(report.workers.items())
    ]
