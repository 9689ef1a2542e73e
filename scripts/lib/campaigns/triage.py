"""Files what the workers left as findings, and replays the findings at the start of a run."""
import time
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from lib.campaigns import acknowledgements, clones, findings
from lib.campaigns.cases import Case, Signature
from lib.campaigns.findings import Finding
from lib.campaigns.life import Failed, Life, Passed
from lib.campaigns.replays import judge, replay
from lib.campaigns.settings import OUR_CODE, SANITIZED, Settings, from_seed
from lib.campaigns.store import Store, now
from lib.children import capture
from lib.files import digest, write_whole
from lib.project import TARGETS
from lib.revisions import ask_git, current_commit, is_before, is_exact, without_changes
from lib.terminal import note

SEARCH_SECONDS = 2


def is_worth_minimising(case: Case, finding: Finding) -> bool:
    if not case.is_named or finding.is_settled:
        return False
    if case.conditions.test != "run":
        return True
    # Each try starts a program and lets it die, which is slow, and at a limit far too slow.
    can_shrink = case.signature.kind == "crash" and not case.has_only_a_seed
    return finding.is_new and (can_shrink or bool(case.conditions.engines))


def may_be_before(commit: str, life: Life) -> bool:
    """Whether this commit may be older than the last one on which it failed. If that one is on
    another branch or not in this clone, only one made after the failure is known not to be."""
    commit, failed = map(without_changes, (commit, life.fails_on))
    if commit == failed or is_before(failed, commit):
        return False
    if is_before(commit, failed):
        return True
    made = ask_git("log", "-1", "--format=%ct")
    since = life.fails_since or datetime.fromisoformat(life.first_seen).timestamp()
    return made is not None and int(made) < int(since)


class Triage:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.settings, self.commit = store, settings, current_commit()
        self.copies: list[str] = []

    def catch_up(self) -> None:
        """The review comes first, as it names the findings that a failure may belong to."""
        self.copies = self.store.keep_engines(self.settings)
        self.review()
        if self.store.unexamined():
            self.take_incoming()
            self.review()

    def take_incoming(self) -> None:
        for path, left in self.store.unexamined().items():
            left = clones.moved_here(left, left.origin.commit)
            if case := left if left.is_named else self.examine(left):
                finding = self.file(case)
                # A corpus file that ends the process would end every later slice at its start.
                deadly = self.store.corpus(left.found_by) / digest(left.content)
                if not left.is_named and deadly.exists():
                    finding.hold(left.content)
                    deadly.unlink()
            else:
                self.store.state.last_run.stalls += 1
            path.unlink()
            path.with_suffix(".json").unlink()

    def examine(self, left: Case) -> Case | None:
        """Names what a dying worker left. None if only its clock jumped, as after a sleep."""
        answer = replay(self.settings, left)
        if answer.result == "passes" and not left.has_only_a_seed:
            answer = replay(self.settings, replace(left, failed=0))
        if answer.result == "passes" and left.conditions.sanitized and not left.has_only_a_seed:
            # When a fuzzer fails in its mutator, it saves the input from before, which passes.
            search = from_seed(left.conditions, left.found_by, left.origin.seed, SEARCH_SECONDS)
            again = replay(self.settings, replace(left, conditions=search))
            answer = again if again.finding and again.finding.has_only_a_seed else answer
        if answer.finding or (answer.result == "passes" and left.signature.where == "timeout"):
            return answer.finding
        has_hung = left.signature.where == "hang" and not left.has_only_a_seed
        if has_hung and answer.result == "passes":
            hang = Signature(left.conditions.program, "timeout")
            return replace(left, signature=hang, failed=1, tried=1 + answer.tried)
        what = "did not happen again" if answer.result == "passes" else "cannot be replayed here"
        left = left.labelled(f"failure of {left.found_by} that {what}")
        # On other code, a replay that passes may well have met a fix.
        is_edited = any(self.settings.digests.get(k, it) != it for k, it in left.digests.items())
        shown = int(left.origin.commit != self.commit or is_edited)
        return replace(left, failed=shown, tried=shown, detail=f"{answer.reason}\n{left.detail}")

    def find(self, case: Case, is_final: bool = True) -> Finding:
        def fits(it: Finding) -> bool:
            return not it.is_known or acknowledgements.covers(self.settings, it, case, is_final)

        return findings.find(self.store.directory / "findings", case.signature, fits, Life(now()))

    def minimised(self, case: Case, known: list[Finding]) -> Case:
        libraries = acknowledgements.libraries(self.settings, known)
        answer = replay(self.settings, case, "--minimise", acknowledged=libraries)
        if not (small := answer.finding):
            # The worker saw it fail. If no replay does, it is flaky.
            detail = answer.reason or "The worker failed, but a replay passed."
            return replace(case, failed=1, tried=1 + answer.tried, detail=detail)
        # A fuzzer that dies cannot ask a copy, so its input may have been shrunk into a known bug.
        if small.conditions.test == "run" and self.find(small).is_known:
            return replace(small.with_content(case.content), evidence=case.evidence)
        return small

    def file(self, case: Case) -> Finding:
        known = [it for it in self.store.findings() if it.is_known and it.has(case.signature)]
        finding = self.find(case, is_final=False)
        if is_worth_minimising(case, finding):
            finding = self.find(case := self.minimised(case, known))
        if ids := ", ".join(each.id for each in known if each.has(case.signature)):
            case = replace(case, detail=f"{case.detail}\nThe `ack` of {ids} does not cover this.\n")
        if finding.is_new:
            note(f"Finding: {findings.summary_of(case.signature)}")
        if not finding.is_settled:
            finding.add(case)
        self.saw(finding, case.origin.commit)
        return finding

    def saw(self, finding: Finding, commit: str, is_first_look: bool = False) -> None:
        state, case = self.store.state, finding.cases[0]
        kept = [copy for copy in self.copies if Path(copy).stem in case.conditions.engine_names]
        if finding.is_known and kept and not finding.life.kept:
            note(f"No engine was kept with the `ack` of {finding.id}. Today's stands in for it.")
        earlier = state.earlier_commits()
        finding.note(Failed(state.id, commit, earlier, time.time(), is_first_look, kept))
        finding.save()
        is_a_game = case.symptom or (case.evidence.legal and not case.has_only_a_seed)
        if is_a_game and case.is_named and not finding.page.exists():
            trace = self.settings.ruins("trace", "--lang", "en", "--html", "-", "finding.json")
            status, page, _ = capture(trace, self.settings.overtime, cwd=finding.directory)
            if status in (0, 1):
                write_whole(finding.page, page)

    def review(self) -> None:
        """Replays every finding with this build, this plant and these engines."""
        others: list[Case] = []
        for finding in self.store.findings():
            failures, obstacle = [], ""
            for case in finding.cases:
                verdict = judge(self.settings, case)
                obstacle = obstacle or verdict.obstacle
                others += [verdict.other_failure] if verdict.other_failure else []
                if verdict.failure:
                    failures.append(case if case.is_named else verdict.failure)
                    if case.is_named:
                        break
            if failures:
                self.still_fails(finding, failures)
            else:
                self.no_longer_fails(finding, obstacle)
        for case in {case.signature: case for case in others}.values():
            origin = replace(case.origin, commit=self.commit)
            self.file(replace(case, origin=origin, digests=self.settings.digests))

    def still_fails(self, finding: Finding, failures: list[Case]) -> None:
        if finding.is_fixed:
            note(f"Back again: {finding.summary}")
        is_first_look = finding.cases[0].was_never_shown
        # An unnamed case that passes must go, or a later bug could take its name and its excuse.
        finding.cases = [case for case in finding.cases if case.is_named]
        for case in failures:
            case = replace(case, has_passed=False, digests=self.settings.digests)
            finding.add(case.with_engines(self.settings.engines))
        finding.cases.sort(key=lambda case: case.content != failures[0].content)
        self.saw(finding, self.commit, is_first_look)

    def no_longer_fails(self, finding: Finding, obstacle: str) -> None:
        case, was_fixed = finding.cases[0], finding.is_fixed
        is_ours = case.with_engines(self.settings.engines).is_in_the_commits
        is_older = is_ours and may_be_before(self.commit, finding.life)
        finding.note(Passed(
            self.commit, obstacle, is_older_commit=is_older,
            is_same_code=self.is_same_code(finding), is_planted=case.is_planted,
            was_never_shown=case.was_never_shown,
        ))
        if finding.is_fixed:
            finding.cases = [replace(each, has_passed=True) for each in finding.cases]
            for path in finding.held():
                for target in TARGETS:
                    self.store.add_to_corpus(target, path.read_bytes())
                path.unlink()
        finding.save()
        if not was_fixed:
            doubt, summary = finding.life.doubt, finding.summary
            note(f"Cannot tell: {summary}. {doubt}" if doubt else f"Fixed: {summary}")

    def is_same_code(self, finding: Finding) -> bool:
        case, digests = finding.cases[0], self.settings.digests
        if case.is_planted and case.conditions.plant != self.settings.plant:
            return False
        # Mending undefined behaviour may change only the sanitized library.
        if case.conditions.sanitized and case.conditions.build and case.failed == case.tried:
            if case.digests.get(SANITIZED) not in (None, "", digests.get(SANITIZED)):
                return False
        names = case.conditions.engine_names or [OUR_CODE]
        if any(all(it.digests.get(n, "") == digests.get(n) for n in names) for it in finding.cases):
            return True
        # Format 1 had no digests.
        return OUR_CODE in names and finding.life.fails_on == self.commit and is_exact(self.commit)
