"""Turns what workers leave into findings: reproduced, shrunk and grouped."""
import json
import re
import shlex
import signal
from dataclasses import dataclass
from pathlib import Path

from lib.campaigns import findings
from lib.campaigns.store import Store, current_commit, digest, files_in, origin_of
from lib.campaigns.workers import AGREE_ORACLES, Settings, agree_flags
from lib.children import capture, programs
from lib.ending import Failure
from lib.files import Json
from lib.terminal import note

SHRINK_SECONDS = 10
DISAGREEMENT = "{} disagrees with the oracle"
FRAME = re.compile(r"^ *#\d+ 0x\w+ in .* \S*?((?:solver|reference|fuzz)/[\w/-]+\.[ch]pp):\d+", re.M)


@dataclass
class Symptom:
    key: str  # Equal for all inputs that show one bug.
    detail: str
    shrunk: bytes | None = None


def classify(log: str) -> str:
    if promise := re.search(r"^broken promise: (.*)", log, re.M):
        engine = re.fullmatch(r"(\S+) agrees with the oracle", promise[1])
        return DISAGREEMENT.format(engine[1]) if engine else promise[0]
    if "out-of-memory" in log:
        return "out of memory"
    files = FRAME.findall(log)
    if "libFuzzer: timeout" in log:
        # The innermost frame of a hang is chance. The outermost one in an engine is not.
        engines = [file for file in files if not file.startswith("fuzz/")]
        return f"hang in {engines[-1]}" if engines else "hang"
    kind = re.search(r"(?:AddressSanitizer|LeakSanitizer): ([a-zA-Z-]+)|(runtime error)", log)
    cause = kind[1] or kind[2] if kind else "signal"
    return f"crash ({cause}) in {files[0] if files else 'unknown code'}"


def replay_words(case: Json, path: Path, settings: Settings) -> list[str]:
    """A whole command, so that what the report shows is what was run."""
    if case["worker"] not in AGREE_ORACLES:
        return ["env", f"RUINS_PLANT={settings.plant}", *settings.fuzzer(case["worker"]), str(path)]
    games = ["--oracle", AGREE_ORACLES[case["worker"]], str(path)]
    if case["whole_run"]:
        time = f"{2 * case['seconds']:.3f}s"
        games = [*agree_flags(case["worker"]), "--seed", str(case["seed"]), "--time", time]
    agree = [str(programs("release") / "ruins"), "agree", *settings.plant_flags()]
    return ["env", f"RUINS_TARGET={case['vectors']}", *agree, *games]


def replay_command(case: Json, path: Path) -> str:
    words = replay_words(case, path, Settings(case["plant"], case["timeout"], case["memory"]))
    return shlex.join(
        word for word in words if not re.fullmatch("RUINS_[A-Z]+=", word)
    ).removeprefix("env ")


class Triage:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store = store
        self.settings = settings

    def replay(self, case: Json, content: bytes) -> Symptom | None:
        path = self.store.work / "replayed"
        path.write_bytes(content)
        words = replay_words(case, path, self.settings)
        is_agree = case["worker"] in AGREE_ORACLES
        if is_agree:
            words += ["--json", "--out", str(self.store.work / "replays")]
        patience = (
            2 * self.settings.timeout + 30 + (2 * case["seconds"] if case["whole_run"] else 0)
        )
        status, output, log = capture(
            words, patience, env=self.settings.environment(), cwd=self.store.work
        )
        if status == 0 or (is_agree and status == 2 and ": no game found" in log):
            return None
        if status is None:
            return Symptom("hang", f"It did not end within {patience:.0f} s.")
        if is_agree and status == 1:
            result = json.loads(output)
            example, step = result["counterexample"], result["counterexample"]["step"]
            Path(example["file"]).unlink()
            return Symptom(
                DISAGREEMENT.format(result["engine"]),
                f"In turn {step['turn']}, the oracle {step['expected']}, and {result['engine']} "
                f"{step['got']}.\nexpected: {example['expected']}\ngot:      {example['got']}",
                example["input"].encode(),
            )
        if is_agree and status < 0:
            return Symptom(f"crash ({signal.Signals(-status).name}) in ruins agree", log[-3000:])
        if not is_agree and "Running: " in log:
            return Symptom(classify(log), log.partition("Running: ")[2].partition("\n")[2][:3000])
        raise Failure(f"cannot replay a finding:\n{log[-1500:]}")

    def shrink(self, case: Json, content: bytes, symptom: Symptom) -> bytes:
        """libFuzzer keeps any smaller input that fails, so the result must show the same bug."""
        if case["worker"] in AGREE_ORACLES:
            return content
        work = self.store.work
        for name in ("large", "small"):
            (work / name).write_bytes(content)
        flags = ["-minimize_crash=1", "-max_total_time=2", "-exact_artifact_path=small", "large"]
        fuzzer = self.settings.fuzzer(case["worker"])
        capture([*fuzzer, *flags], SHRINK_SECONDS, env=self.settings.environment(), cwd=work)
        again = self.replay(case, small := (work / "small").read_bytes())
        return small if again and again.key == symptom.key else content

    def examine(self, case: Json, content: bytes) -> tuple[Json, Symptom]:
        """Any disagreement goes first to `ruins agree` with the reference: that shrinks best, and
        blames the right engine when the bug is in the faster oracle."""
        as_agree = {**case, "worker": "agree-reference"}
        is_disagreement = case["vectors"] or (case["worker"] == "agree" and not case["whole_run"])
        for route in ([as_agree] if is_disagreement else []) + [case]:
            try:
                if symptom := self.replay(route, content):
                    return route, symptom
            except Failure:
                if route is case:
                    raise
        return case, Symptom(
            f"failure of {case['worker']} that did not happen again",
            "The worker failed on this input, but a replay passed.",
            content,
        )

    def take_incoming(self) -> None:
        for path in sorted(self.store.incoming.glob("[!.]*.in")):
            origin, content = origin_of(path), path.read_bytes()
            # It is examined as it was found, even if this run has another plant.
            settings = Settings(origin["plant"], self.settings.timeout, self.settings.memory)
            Triage(self.store, settings).file(origin, content)
            path.unlink()
        for leftover in files_in(self.store.incoming):
            leftover.unlink()

    def file(self, origin: Json, content: bytes) -> None:
        case, symptom = self.examine(origin, content)
        is_new = all(
            f.record["summary"] != symptom.key or not f.is_open
            for f in findings.load_all(self.store)
        )
        kept = symptom.shrunk or (self.shrink(case, content, symptom) if is_new else content)
        case = {
            **case,
            "found_by": origin["worker"],
            "timeout": self.settings.timeout,
            "memory": self.settings.memory,
            "detail": symptom.detail,
        }
        finding = findings.keep(self.store, symptom.key, case, kept)
        if is_new:
            note(f"Finding: {symptom.key}")
        # A corpus file that ends the process would end every later slice at its start.
        deadly = self.store.corpus(origin["worker"]) / digest(content)
        if not origin["vectors"] and deadly.exists():
            (finding.directory / "corpus").mkdir(exist_ok=True)
            deadly.replace(finding.directory / "corpus" / deadly.name)

    def review(self) -> None:
        """Replays every finding with this build and this plant, and marks it fixed or open."""
        commit = current_commit()
        for finding in findings.load_all(self.store):
            replays = (self.replay(case, finding.content(case)) for case in finding.record["cases"])
            fails = next(filter(None, replays), None)
            # A crash is known by its file, which may have moved since it was found.
            kind, _, file = finding.record["summary"].partition(" in ")
            if fails and file and fails.key.startswith(f"{kind} in "):
                finding.record["summary"] = fails.key
                finding.save()
            # One that never replayed is no more fixed for passing again on the same code.
            unproven = "did not happen again" in finding.record["summary"] and all(
                case["commit"] == commit for case in finding.record["cases"]
            )
            if bool(fails or unproven) != finding.is_open:
                finding.record.update(
                    status="open" if fails else "fixed", fixed_in=None if fails else commit
                )
                finding.save()
                note(f"{'Back again' if fails else 'Fixed'}: {finding.record['summary']}")
