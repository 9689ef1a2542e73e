"""Plays a failing input again: here, with another commit's programs, or as a line to paste."""
import json
import math
import re
import shlex
import signal
import tempfile
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from lib.campaigns import symptoms
from lib.campaigns.findings import Finding
from lib.campaigns.settings import AGREE_ORACLES, LONGEST_INPUT, Settings, agree_flags
from lib.campaigns.store import EXACT_GAME, digest, files_in
from lib.campaigns.symptoms import Symptom
from lib.children import ROOT, capture, output_of
from lib.ending import Failure
from lib.files import Json

NOT_HERE = "cannot be replayed here"
# Highway's last resort under clang, which builds the fuzzers. `ruins` may have another.
FUZZERS_SET = "emu128"


def generator_digest(root: Path) -> str:
    """A seed stands for the same games only as long as these files stay the same."""
    files = [*files_in(root / "fuzz" / "games"), *root.glob("fuzz/base/random.hpp")]
    return digest(b"".join(path.read_bytes() for path in files if path.is_file()))


def engines_of(case: Json) -> tuple[Path, ...]:
    """Those from outside that it needs."""
    return tuple(map(Path, case.get("with", [])))


def arguments(case: Json, file: str) -> list[str]:
    """For `ruins agree` or the fuzzer. A whole run is played again from its seed."""
    worker, seed, seconds = case["worker"], case["seed"], 2 * case["seconds"]
    if worker in AGREE_ORACLES and case["whole_run"]:
        return [*agree_flags(worker), "--seed", str(seed), "--time", f"{seconds:.3f}s"]
    if worker in AGREE_ORACLES:
        # What an engine from outside keeps from game to game shows only in one process.
        return ["--oracle", AGREE_ORACLES[worker], *["--jobs=1"] * bool(case.get("with")), file]
    if not case["whole_run"]:
        return [file]
    limits = [f"-max_len={LONGEST_INPUT}", f"-max_total_time={math.ceil(seconds)}"]
    return [f"-seed={seed}", *limits, f"-seed_inputs={file}"]


def command_line(case: Json, path: Path, content: bytes) -> str:
    """Builds and tests the checkout that it is pasted in, or else this one. It holds its game."""
    worker, engines = case["worker"], engines_of(case)
    settings = Settings(case["plant"], case["timeout"], case["memory"], True, engines, root=Path())
    variables = {"RUINS_TARGET": case["vectors"]}
    if worker in AGREE_ORACLES:
        inline = EXACT_GAME.fullmatch(content)
        lines = content.decode().splitlines() if inline else []
        lead = shlex.join(["printf", r"%s\n", *lines]) + " | " if inline else ""
        words = ["scripts/run", "agree", *settings.plant_flags(), *(f"--with={e}" for e in engines)]
        words += arguments(case, "-" if inline else str(path))
    else:
        steps: list[list[str]] = [["scripts/build", "fuzz", f"fuzz-{worker}"]]
        for engine in engines:
            library = settings.library(engine, "fuzzing")
            steps += [["mkdir", "-p", str(library.parent)]]
            steps += [["scripts/run", "compile", "--for", "fuzzing", str(engine), str(library)]]
        lead = "".join(f"{shlex.join(step)} && " for step in steps)
        words = [*settings.fuzzer(worker), *arguments(case, str(path))]
        variables.update(RUINS_PLANT=case["plant"], RUINS_WITH=settings.loaded_by(worker))
        variables["RUINS_TARGET"] = case["vectors"] or ("" if case["whole_run"] else "all")
    lead += "".join(f"{name}={shlex.quote(value)} " for name, value in variables.items() if value)
    return f"(test -x scripts/run || cd {shlex.quote(str(ROOT))}; {lead}{shlex.join(words)})"


@dataclass
class Verdict:
    """It fails, or it passes, or `doubt` says why a replay cannot tell."""

    symptom: Symptom | None = None
    doubt: str = ""


class Replayer:
    def __init__(self, scratch: Path, settings: Settings) -> None:
        self.scratch, self.settings = scratch, settings

    @cached_property
    def sets(self) -> list[str]:
        return self.settings.names_of("targets")

    @cached_property
    def knows_symptoms(self) -> bool:
        return "--keep-going" in output_of(self.settings.ruins("agree", "--help"))

    def missing_for(self, case: Json) -> list[str]:
        """What it was found with, and this run lacks."""
        have = [file.stem for file in self.settings.engines]
        missing = [f"--with {file}" for file in engines_of(case) if file.stem not in have]
        here = self.sets if case["worker"] in AGREE_ORACLES else [*self.sets, FUZZERS_SET, "all"]
        lacks_set = case["vectors"] and case["vectors"] not in here
        return missing + ([f"a CPU with {case['vectors']}"] if lacks_set else [])

    def settings_for(self, case: Json) -> Settings:
        """Its own limits, as wider ones would pass a hang or a hog that is still there."""
        limits = {key: case[key] for key in ("timeout", "memory") if key in case}
        wanted = [file.stem for file in engines_of(case)]
        engines = tuple(file for file in self.settings.engines if file.stem in wanted)
        return replace(self.settings, engines=engines, **limits)

    def sets_for(self, case: Json) -> list[str]:
        """Its own first, and then from the most portable up. A whole run takes too long for all."""
        sets = self.sets[::-1] if case["worker"] in AGREE_ORACLES else [*self.sets[-2::-1], "all"]
        own = [case["vectors"]] if case["vectors"] in sets else []
        return (own or [""]) if case["whole_run"] else list(dict.fromkeys(own + sets))

    def play(self, case: Json, content: bytes, vectors: str, known: list[str]) -> list[Symptom]:
        """On one instruction set. A disagreement is shrunk unless its symptom is `known`."""
        settings, worker = self.settings_for(case), case["worker"]
        variables = {"RUINS_TARGET": vectors, "RUINS_WITH": settings.loaded_by(worker)}
        if worker in AGREE_ORACLES:
            words = settings.ruins("agree", "--json", "--out", ".", *settings.plant_flags())
            words += settings.engine_flags()
            if self.knows_symptoms:
                words += ["--keep-going", *(f"--known={symptom}" for symptom in known)]
        else:
            words = settings.fuzzer(worker)
            variables["RUINS_FINDINGS"] = "." if case["whole_run"] else ""
        patience = settings.patience + (2 * case["seconds"] if case["whole_run"] else 0)
        with tempfile.TemporaryDirectory(dir=self.scratch) as directory:
            Path(directory, "input").write_bytes(content)
            status, output, log = capture(
                words + arguments(case, "input"), patience, cwd=directory,
                env=settings.environment(**variables),
            )
        if status is None:
            mutating = case["whole_run"] and worker not in AGREE_ORACLES
            detail = f"It did not end within {patience:.0f} s.\n{case.get('log', '')}".strip()
            return [Symptom("hang in the mutator" if mutating else "hang", {"detail": detail})]
        if worker in AGREE_ORACLES:
            return self.read_agree(status, output, log)
        if status == 0:
            return []
        if "INFO: Seed: " not in log:
            raise Failure(f"cannot replay a finding:\n{log[-1500:]}")
        detail = log[-3000:] if case["whole_run"] else log.partition("Running: input\n")[2][:3000]
        key = symptoms.from_fuzzer(log, [file.stem for file in settings.engines])
        return [Symptom(key, {"detail": detail})]

    @staticmethod
    def read_agree(status: int, output: str, log: str) -> list[Symptom]:
        if status == 0 or (status == 2 and re.search(": no game found|games is legal", log)):
            return []
        if status == 1:
            result = json.loads(output)
            return [symptoms.from_agree(finding) for finding in result.get("findings", [result])]
        if status < 0:
            key = f"crash ({signal.Signals(-status).name}) in ruins agree"
            return [Symptom(key, {"detail": log[-3000:]})]
        raise Failure(f"cannot replay a finding:\n{log[-1500:]}")

    def unshrunk(self, case: Json, content: bytes, vectors: str) -> list[Symptom]:
        """With the steps of this very input."""
        known = [case["symptom"]] if "symptom" in case else []
        seen = self.play(case, content, vectors, known)
        names = [symptom.facts["symptom"] for symptom in seen if "symptom" in symptom.facts]
        return seen if set(names) <= set(known) else self.play(case, content, vectors, names)

    def judge(self, finding: Finding, case: Json) -> Verdict:
        """A case passes only if it could have failed."""
        summary, content, others = finding.record["summary"], finding.content(case), []
        is_one_input = case["worker"] not in AGREE_ORACLES and not case["whole_run"]
        for vectors in ["all"] if is_one_input else self.sets_for(case):
            for symptom in self.unshrunk(case, content, vectors):
                if symptom.is_of(summary):
                    return Verdict(symptom)
                others += [symptom.key] if symptom.may_hide(case) else []
        if missing := self.missing_for(case):
            return Verdict(doubt=f"It {NOT_HERE}: it needs {' and '.join(missing)}.")
        if case["whole_run"] and case.get("generator") != generator_digest(self.settings.root):
            return Verdict(doubt=f"It {NOT_HERE}: it has only a seed, and the generator changed.")
        if others:
            return Verdict(doubt=f"Another failure may hide it: {others[0]}.")
        if "did not happen again" in summary and not case.get("examined_later"):
            return Verdict(doubt="No replay has shown it, so none can show that it is fixed.")
        return Verdict()
