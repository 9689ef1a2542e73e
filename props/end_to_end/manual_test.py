"""The manual's commands run, its flags exist, and its links lead somewhere."""
import functools
import os
import re
import shlex
import shutil
import subprocess

from repository_support import RepositoryCase
from support import BIN, EXAMPLE, ROOT, RUINS, UNHURRIED, Case

PAGES = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md"))]
# Nothing here can stand in for a cluster, a finding's id, or a runtime that may be missing.
NOT_RUN = r" submit | ID\b| node |Main\.java|[A-Z]{4,}\b(?<!HEAD)|…|\["
SHORTER = {r"--time \w+": "--time 100ms", r"--games 2000": "--games 20"}


def commands_in(page):
    """Those of `ruins`, in blocks of shell and in tables and sentences."""
    text = page.read_text()
    blocks = "".join(re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S)).splitlines()
    for line in blocks + re.findall(r"`([^`\n]+)`", text):
        if found := re.match(r"(?:ruins|scripts/run) ([a-z].*?)(?: +#.*)?$", line):
            yield found[1], line in blocks


@functools.cache
def help_of(*words):
    return subprocess.run([*words, "--help"], capture_output=True, text=True, check=True).stdout


def all_help():
    commands = re.findall(r"^  (\w+)  ", help_of(RUINS), re.M)
    texts = {command: help_of(RUINS, command) for command in commands}
    for command in ("campaign", "bench"):
        for step in re.search(r"\{(.*?)\}", texts[command])[1].split(","):
            texts[f"{command} {step}"] = help_of(RUINS, command, step)
    return texts


class Text(Case):
    def test_each_link_has_its_file_and_heading(self):
        for page in [*PAGES, ROOT / "CHANGELOG.md"]:
            for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / file if file else page
                self.assertTrue(target.exists(), f"{page.name}: {file}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                    anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                    self.assertIn(anchor, anchors, page.name)

    def test_the_help_and_the_manual_have_the_same_commands_and_flags(self):
        texts, manual = all_help(), "".join(page.read_text() for page in PAGES)
        self.assertGreater(len(texts), 20)
        for command in texts:
            self.assertRegex(manual, rf"ruins {command}\b|`{command.split()[-1]}`")
        for page in PAGES:
            for line, _ in commands_in(page):
                words = line.split()
                text = texts.get(" ".join(words[:2])) or texts[words[0]]
                for flag in re.findall(r"(?<![\w=-])--[a-z-]+", line):
                    self.assertIn(flag, text, f"{page.name}: {line}")
        ours = [("bench", "race"), ("bench", "run"), ("mutate",)]
        known = "".join([*texts.values(), *(help_of(ROOT / "scripts" / a, *b) for a, *b in ours)])
        for flag in re.findall(r"`(--[a-z-]+)", manual):
            self.assertIn(flag, known)


class Commands(RepositoryCase):
    def setUp(self):
        super().setUp()
        self.call("cmake", "--install", BIN.parent, "--prefix", self.home / "prefix")
        for name in ("input.txt", "test.in"):
            shutil.copy(EXAMPLE, self.repository / name)
        for name in ("solution.c", "solution.py"):
            shutil.copy(self.solution(name), self.repository)

    def run_page(self, page):
        for line, is_in_a_block in commands_in(page):
            if not is_in_a_block or re.search(NOT_RUN, line):
                continue
            for long, short in SHORTER.items():
                line = re.sub(long, short, line)
            words = shlex.split(line)
            finds = "--plant" in words or words[0] == "replay"
            ends_soon = finds or {"--time", "--games"} & {*words}
            if words[0] in ("agree", "check", "laws") and not ends_soon:
                words += ["--games", "20"]
            if words[0] == "check":
                words += UNHURRIED
            self.call(self.home / "prefix/bin/ruins", *words, status=int(finds))

    def test_the_commands_run_as_they_are_written(self):
        for page in PAGES:
            if page.name not in ("benchmarks.md", "campaigns.md"):
                self.run_page(page)

    def test_so_do_those_of_the_long_guides(self):
        if not os.environ.get("RUINS_LONG_TESTS"):
            self.skipTest("repository_test has their like: set RUINS_LONG_TESTS")
        for name in ("benchmarks.md", "campaigns.md"):
            self.run_page(ROOT / "docs" / name)
