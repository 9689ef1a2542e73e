"""What the end-to-end tests share."""
import itertools
import json
import os
import re
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BIN = Path(os.environ.get("RUINS_BIN", ROOT / ".build/release/bin"))
RUINS = BIN / "ruins"
EXAMPLE = ROOT / "corpus/examples/2.in"
UNHURRIED = ("--timeout", "2m")


def seeded(words):
    """With a fresh seed, luck would decide whether a few games show a bug."""
    words = list(map(str, words))
    for place, (program, command) in enumerate(itertools.pairwise(words), 2):
        if program.endswith("/ruins") and command in ("agree", "check", "gen", "laws"):
            return words if "--seed" in words else [*words[:place], "--seed", "1", *words[place:]]
    return words


def processes_mentioning(text):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if str(text).encode() in path.read_bytes():
                found.append(path.parent.name)
        except OSError:
            pass
    return found


def numbers_in(text):
    return [int(digits.replace(",", "")) for digits in re.findall(r"\d+(?:,\d{3}\b)*", text)]


def wording_of(text):
    """What two messages share if they say the same of other numbers."""
    return re.sub(r"[\d,]", "", text)


def last_line(text):
    return text.splitlines()[-1]


def line_of(template, text):
    source = (HERE / "solutions" / template).read_text()
    return source[: source.index(text)].count("\n") + 1


class Case(unittest.TestCase):
    """Each test has a directory of its own, which is also where findings and scratch files go."""

    PATIENCE = 900

    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.home / "tmp").mkdir()
        self.environment = {
            **os.environ,
            "XDG_STATE_HOME": str(self.home / "state"),
            "XDG_CACHE_HOME": str(self.home / "cache"),
            "TMPDIR": str(self.home / "tmp"),
            "LC_ALL": "C.UTF-8",
        }

    def options(self, more):
        return {
            "cwd": self.home,
            "env": self.environment,
            "encoding": "utf-8",
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            **more,
        }

    def call(self, *words, status=0, **more):
        result = subprocess.run(seeded(words), timeout=self.PATIENCE, **self.options(more))
        self.assertEqual(result.returncode, status, f"{words}\n{result.stdout}\n{result.stderr}")
        return result

    def start(self, *words, **more):
        process = self.enterContext(subprocess.Popen(seeded(words), **self.options(more)))
        self.addCleanup(process.kill)
        return process

    def ruins(self, *words, **more):
        return self.call(RUINS, *words, **more)

    def ruins_json(self, *words, **more):
        return json.loads(self.ruins(words[0], "--json", *words[1:], **more).stdout)

    def ruins_json_lines(self, *words, **more):
        output = self.ruins(words[0], "--json", *words[1:], **more).stdout
        return [json.loads(line) for line in output.splitlines()]

    def refusal(self, *words, **more):
        return self.ruins(*words, status=2, **more).stderr

    def count_legal_games(self, *files, **more):
        """It fails if there is any other."""
        return len(self.ruins("validate", *files, **more).stdout.splitlines())

    def assert_all_differ(self, messages):
        self.assertEqual(len(set(messages)), len(messages), messages)

    def engines(self):
        return [line.split()[0] for line in self.ruins("list", "engines").stdout.splitlines()]

    def wait_until(self, condition, patience=120):
        deadline = time.monotonic() + patience
        while not condition():
            self.assertLess(time.monotonic(), deadline, "it never happened")
            time.sleep(0.02)

    def solution(self, template, *changes, name=None, encode=str.encode):
        text = (HERE / "solutions" / template).read_text()
        for old, new in changes:
            self.assertIn(old, text)
            text = text.replace(old, new)
        path = self.home / "user" / (name or template)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(encode(text))
        return path

    def check_hang(self, path, line):
        """Returns the limit that let it get to its loop. Only a slow machine needs a long one."""
        for limit in "400ms", "1s", "4s", "30s":
            found = self.check("--timeout", limit, "--input", EXAMPLE, path, verdict="timeout")
            if found["line"] == line:
                return limit
        self.fail(f"it never showed line {line}: {found}")

    def check_in_words(self, *arguments, status=1):
        return self.ruins("check", *UNHURRIED, "--seed", 1, *arguments, status=status).stdout

    def check(self, *arguments, verdict, mistakes=(), games=60):
        if "--timeout" not in arguments:
            arguments = (*UNHURRIED, *arguments)
        result = self.ruins_json(
            "check", "--seed", 1, "--games", games, *arguments, status=int(verdict != "agrees")
        )
        self.assertEqual(
            (result["verdict"], sorted(result["mistakes"])), (verdict, sorted(mistakes)), result
        )
        if example := result.get("counterexample"):
            self.assertEqual(self.count_legal_games(input=example["input"]), 1)
            answer = self.ruins("solve", "--engine", "reference", input=example["input"]).stdout
            self.assertEqual(answer, example["expected"] + "\n")
            lines = [" ".join(line.split()) + "\n" for line in example["input"].splitlines()]
            self.assertEqual((len(lines), "".join(lines)), (7, example["input"]))
        return result
