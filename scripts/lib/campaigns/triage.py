"""Turns what workers leave into findings, and says of each finding whether it still fails."""
from collections.abc import Iterator
from dataclasses import replace

from lib.campaigns import corpus, findings, runs
from lib.campaigns.bisection import DIRTY, is_before
from lib.campaigns.findings import Finding
from lib.campaigns.replays import NOT_HERE, Replayer
from lib.campaigns.settings import AGREE_ORACLES, Settings
from lib.campaigns.store import (
    EXACT_GAME, TARGETS, Store, current_commit, digest, files_in, origin_of,
)
from lib.campaigns.symptoms import UNSEEN, Symptom, key_of
from lib.children import capture
from lib.ending import Failure
from lib.files import Json, write_whole
from lib.terminal import note


def routes(origin: Json) -> Iterator[Json]:
    """Ways to replay a failure, with as few engines from outside as show it. Games go first to
    `ruins agree` with the reference: that shrinks best, and blames the right engine when the bug
    is in the faster oracle."""
    worker, files = origin["worker"], origin.get("with", [])
    # Earlier releases marked a fuzzer's disagreement by its instruction set alone.
    disagrees = origin.get("disagreement", origin["vectors"] and "with" not in origin)
    choices = [[], *([file] for file in files), *([files] if len(files) > 1 else [])]
    for engines in choices:
        is_games = disagrees or worker in AGREE_ORACLES or (worker == "games" and engines)
        if is_games and not origin["whole_run"] and worker != "agree-reference":
            yield {**origin, "with": engines, "worker": "agree-reference"}
        yield {**origin, "with": engines}


class Triage:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.settings = store, settings
        self.replayer = Replayer(store.work, settings)
        self.commit = current_commit()

    def take_incoming(self) -> None:
        for path in self.store.unexamined():
            origin = origin_of(path)
            # It is examined as it was found, even if this run has another plant.
            replayer = Replayer(self.store.work, replace(self.settings, plant=origin["plant"]))
            self.file(replayer, origin, path.read_bytes())
            path.unlink()
        for leftover in files_in(self.store.incoming):
            leftover.unlink()

    def examine(
        self, replayer: Replayer, origin: Json, content: bytes
    ) -> list[tuple[Json, Symptom]]:
        """Each symptom that the input shows, with the case that shows it."""
        known = findings.settled_symptoms(self.store)
        found: dict[str, tuple[Json, Symptom]] = {}
        shown_with: list[list[str]] = []
        for route in routes(origin):
            # One game may disagree in several engines from outside, but a crash ends them all.
            crashed = any("symptom" not in symptom.facts for _, symptom in found.values())
            if crashed or route["with"] in shown_with:
                continue
            for vectors in replayer.sets_for(route):
                try:
                    seen = replayer.play(route, content, vectors, known)
                except Failure:
                    if route["worker"] == origin["worker"]:
                        raise
                    break
                for symptom in seen:
                    found.setdefault(symptom.key, ({**route, "vectors": vectors}, symptom))
                if seen:
                    shown_with.append(route["with"])
                    break
        return list(found.values())

    def file(self, replayer: Replayer, origin: Json, content: bytes) -> None:
        worker = origin["worker"]
        shown = self.examine(replayer, origin, content)
        missing = replayer.missing_for(origin)
        if not shown and origin.get("overdue") and not missing:
            runs.count_stall(self.store)
            return
        if not shown:
            what = NOT_HERE if missing else "did not happen again"
            detail = "The worker failed, but a replay passed.\n" + origin.get("log", "")
            case = {**origin, "examined_later": origin["commit"] != self.commit}
            shown = [(case, Symptom(f"{UNSEEN}{worker} that {what}", {"detail": detail}, content))]
        for case, symptom in shown:
            finding = self.keep(replayer, {**case, "found_by": worker}, symptom, content)
        # A corpus file that ends the process would end every later slice at its start.
        deadly = self.store.corpus(worker) / digest(content)
        if not origin["vectors"] and not origin["whole_run"] and deadly.exists():
            finding.hold(content)
            deadly.unlink()

    def keep(self, replayer: Replayer, case: Json, symptom: Symptom, content: bytes) -> Finding:
        finding = findings.find(self.store, symptom.key)
        is_new = finding.is_fixed or not finding.record["cases"]
        if not finding.is_settled:
            case = {**case, "timeout": self.settings.timeout, "memory": self.settings.memory}
            if is_new and not symptom.shrunk:
                content = self.shrink(replayer, case, content, symptom)
            content = symptom.shrunk or content
            if "symptom" in symptom.facts:  # Then there is a game, and the seed is not needed.
                case["whole_run"] = False
            case = {"legal": self.is_legal(content), **case, **symptom.facts}
            if "symptom" in case and self.fails_on_any_set(replayer, case, content):
                case["vectors"] = ""
            finding.add_case(case, content)
        finding.seen_on(case["commit"], runs.earlier_commits(self.store))
        finding.count_sighting(self.store)
        self.illustrate(finding)
        finding.save()
        if is_new:
            note(f"Finding: {symptom.key}")
        return finding

    def count_again(self, symptom: str) -> None:
        finding = findings.find(self.store, key_of(symptom))
        finding.count_sighting(self.store)
        finding.save()

    def shrink(self, replayer: Replayer, case: Json, content: bytes, symptom: Symptom) -> bytes:
        """libFuzzer keeps any smaller input that fails, so the result must show the same bug."""
        if case["worker"] in AGREE_ORACLES or case["whole_run"]:
            return content
        small = corpus.shrunk(replayer.settings_for(case), case, content, self.store.work)
        again = replayer.play(case, small, case["vectors"], [])
        return small if any(each.key == symptom.key for each in again) else content

    @staticmethod
    def fails_on_any_set(replayer: Replayer, case: Json, content: bytes) -> bool:
        """Judged by the best and the most portable. Then any CPU can tell when it is fixed."""
        return all(
            any(each.facts.get("symptom") == case["symptom"] for each in seen)
            for vectors in (replayer.sets[0], replayer.sets[-1])
            for seen in [replayer.play(case, content, vectors, [case["symptom"]])]
        )

    def is_legal(self, content: bytes) -> bool:
        path = self.store.work / "validated"
        path.write_bytes(content)
        return capture(self.settings.ruins("validate", path), self.settings.patience)[0] == 0

    def illustrate(self, finding: Finding) -> None:
        case = finding.case
        if EXACT_GAME.fullmatch(finding.content(case)) and not finding.page(case).exists():
            trace = self.settings.ruins("trace", "--lang", "en", "--html", "-", case["file"])
            status, page, _ = capture(trace, self.settings.patience, cwd=finding.directory)
            if status in (0, 1):
                write_whole(finding.page(case), page)

    def review(self) -> None:
        """Replays every finding with this build, this plant and these engines."""
        for finding in findings.load_all(self.store):
            doubt = ""
            for case in finding.record["cases"]:
                verdict = self.replayer.judge(finding, case)
                doubt = doubt or verdict.doubt
                if verdict.symptom:
                    self.still_fails(finding, case, verdict.symptom)
                    break
            else:
                self.no_longer_fails(finding, doubt)
            self.illustrate(finding)
            finding.save()
            if finding.is_fixed:
                self.give_back_corpus(finding)

    def give_back_corpus(self, finding: Finding) -> None:
        for path in files_in(finding.held_corpus):
            for target in TARGETS:
                self.store.add_to_corpus(target, path.read_bytes())
            path.unlink()

    def still_fails(self, finding: Finding, case: Json, symptom: Symptom) -> None:
        if finding.is_fixed:
            note(f"Back again: {finding.record['summary']}")
        finding.seen_on(self.commit, runs.earlier_commits(self.store))
        finding.count_sighting(self.store)
        if all(other.record["summary"] != symptom.key for other in findings.load_all(self.store)):
            # Whoever excused a failure that no replay showed has not seen this one.
            if finding.record["summary"].startswith(UNSEEN):
                finding.acknowledge(None)
            finding.record["summary"] = symptom.key
        # A known symptom is not diagnosed again, so its first words may say more.
        case.update({} if "symptom" in case else symptom.facts, passes=False)
        finding.record["cases"].sort(key=lambda each: each is not case)

    def no_longer_fails(self, finding: Finding, doubt: str) -> None:
        record, case = finding.record, finding.case
        if finding.is_fixed:
            return
        # Without the same corpus, a fuzzer's seed may miss what is still there.
        same_code = finding.fails_on == self.commit
        if not doubt and case["whole_run"] and same_code and not case.get("with"):
            doubt = "Its seed passed this time, but on the same commit."
        bare = [commit.removesuffix(DIRTY) for commit in (self.commit, finding.fails_on)]
        if not doubt and finding.is_in_our_code and is_before(*bare):
            doubt = f"It passes here, but failed on {finding.fails_on}, which is later."
        record["doubt"] = doubt or None
        if doubt:
            note(f"Cannot tell: {record['summary']}. {doubt}")
            return
        # Leaving out a plant stands for a fix in this commit. Other fixes are found by bisection.
        fixed_in = self.commit if finding.is_planted else None
        record.update(status="fixed", passes_on=self.commit, fixed_in=fixed_in, bisection=None)
        record["cases"] = [{**each, "passes": True} for each in record["cases"]]
        note(f"Fixed: {record['summary']}")
