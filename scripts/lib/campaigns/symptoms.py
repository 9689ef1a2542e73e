"""What a failure looks like, in words that are the same for all the inputs that show one bug."""
import re
from dataclasses import dataclass, field

from lib.files import Json

DISAGREEMENT = "{} disagrees with the oracle"
# The summary of a failure that no replay has shown.
UNSEEN = "failure of "
FAULTS = {
    "crash": "crashes", "timeout": "hangs", "overrun": "writes past its scores",
    "range": "answers out of range",
}
FRAME = re.compile(r"^ *#\d+ 0x\w+ in .* \S*?((?:solver|reference|fuzz)/[\w/-]+\.[ch]pp):\d+", re.M)


@dataclass
class Symptom:
    key: str
    # What a case keeps of it: `detail`, and from `ruins agree` also `symptom`, `step` and more.
    facts: Json = field(default_factory=dict)
    shrunk: bytes | None = None

    def is_of(self, summary: str) -> bool:
        """Earlier releases named the engine alone, and a crash's file may have moved."""
        kind, _, file = summary.partition(" in ")
        if file and self.key.startswith(f"{kind} in "):
            return True
        if self.key.startswith(f"{summary} (") or summary.startswith(f"{self.key} ("):
            return True
        return self.key == summary or summary.startswith(UNSEEN)

    def may_hide(self, case: Json) -> bool:
        """Whether the bug of `case` could still be there, behind this other one."""
        if "symptom" not in self.facts or "symptom" not in case:
            return True
        engine, _, kind = self.facts["symptom"].rpartition(":")
        own_engine, _, own_kind = case["symptom"].rpartition(":")
        if engine != own_engine:
            # Of engines that go wrong alike, only the first is named.
            return bool(kind == own_kind)
        return bool(own_kind == "outcome" or self.facts["step"] <= case["step"])


def key_of(symptom: str) -> str:
    """For a symptom of `ruins agree`, such as simd:tie."""
    engine, _, kind = symptom.rpartition(":")
    if kind in FAULTS:
        return f"{engine} {FAULTS[kind]}"
    return f"{DISAGREEMENT.format(engine)} ({kind})"


def from_agree(finding: Json) -> Symptom:
    """A release from before symptoms, which a bisection may meet, gives only the engine."""
    example, engine = finding["counterexample"], finding["engine"]
    step = example["step"]
    where = f"In turn {step['turn']}, the" if step["turn"] else "The"
    facts = {key: example.get(key) for key in ("legal", "expected", "got")}
    facts.update(
        step=[step["turn"], step["wave"]], boards=step.get("boards"),
        detail=f"{where} oracle {step['expected']}, and {engine} "
        f"{step['got']}.\nexpected: {example['expected']}\ngot:      {example['got']}",
    )
    if mistakes := finding.get("mistakes"):
        facts["detail"] += f"\nIt plays like: {', '.join(mistakes)}. See `ruins list mistakes`."
    if errors := example.get("errors"):
        facts["detail"] += f"\n{errors}"
    if "symptom" not in finding:
        return Symptom(DISAGREEMENT.format(engine), facts)
    facts["symptom"] = finding["symptom"]
    return Symptom(key_of(finding["symptom"]), facts, example["input"].encode())


def from_fuzzer(log: str, engines: list[str]) -> str:
    """`engines` names those from outside, if the failure needs them."""
    if symptom := re.search(r"^symptom: (.*) on \S+$", log, re.M):
        return key_of(symptom[1])
    if promise := re.search(r"^broken promise: (.*)", log, re.M):
        engine = re.fullmatch(r"(\S+) agrees with the oracle", promise[1])
        return DISAGREEMENT.format(engine[1]) if engine else promise[0]
    files = [" and ".join(engines)] if engines else FRAME.findall(log)
    if "out-of-memory" in log:
        return f"out of memory in {files[0]}" if engines else "out of memory"
    if "libFuzzer: timeout" in log:
        # The innermost frame of a hang is chance. The outermost one in an engine is not.
        in_engines = [file for file in files if not file.startswith("fuzz/")]
        return f"hang in {in_engines[-1]}" if in_engines else "hang"
    kind = re.search(r"(?:AddressSanitizer|LeakSanitizer): ([a-zA-Z-]+)|(runtime error)", log)
    cause = kind[1] or kind[2] if kind else "signal"
    return f"crash ({cause}) in {files[0] if files else 'unknown code'}"
