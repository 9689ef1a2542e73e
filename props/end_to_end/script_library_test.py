"""What the scripts share: records, child processes and worktrees."""
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from unittest import mock

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
sys.path.insert(0, str(SCRIPTS))
from lib import children, engines, records  # noqa: E402
from lib.ending import Failure  # noqa: E402


@dataclass
class Inner:
    count: int
    side: Literal["left", "right"] | None = None


@dataclass
class Outer:
    rate: float = 0
    parts: dict[str, list[Inner]] = field(default_factory=dict)


class RecordsTest(unittest.TestCase):
    def test_a_record_comes_back_as_it_was_written(self):
        record = Outer(0.5, {"a": [Inner(1, "left"), Inner(2)]})
        with tempfile.TemporaryDirectory() as directory:
            records.write(Path(directory, "file"), record, 3)
            self.assertEqual(records.read(Outer, Path(directory, "file"), 3), record)

    def test_missing_keys_have_defaults_and_unknown_ones_are_ignored(self):
        self.assertEqual(records.parse(Outer, '{"rate": 2, "other": 1}', None, "f"), Outer(2.0))

    def test_damage_is_named(self):
        for text, cause in [
            ("{", "Expecting"),
            ("[]", r"\[\]"),
            ('{"format": 2}', "2.*1"),
            ('{"format": 1, "rate": "2"}', 'rate.*"2"'),
            ('{"format": 1, "parts": {"a": [{}]}}', r"parts.a\[0\].count"),
            ('{"format": 1, "parts": {"a": [{"count": true}]}}', "count.*true"),
            ('{"format": 1, "parts": {"a": [{"count": 1, "side": "up"}]}}', 'side.*"up"'),
        ]:
            with self.subTest(text), self.assertRaisesRegex(Failure, f"f.json.*{cause}.*Mend it"):
                records.parse(Outer, text, 1, "f.json", "Mend it.")


class ChildrenTest(unittest.TestCase):
    def test_a_missing_program_is_an_error_and_no_status(self):
        with self.assertRaisesRegex(Failure, "./missing"):
            children.capture(["./missing"])

    def test_a_child_dies_with_its_parent(self):
        child = "['sh', '-c', 'echo started; exec sleep 600']"
        code = f"from lib.children import start; start({child}).wait()"
        with subprocess.Popen(
            [sys.executable, "-Bc", code], cwd=SCRIPTS, stdout=subprocess.PIPE
        ) as parent:
            parent.stdout.readline()
            parent.kill()
            # The pipe stays open for as long as the child lives.
            parent.communicate(timeout=60)


class OlderCommitTest(unittest.TestCase):
    def test_a_clone_whose_path_ends_in_the_repositorys_has_its_own_sources(self):
        self.enterContext(mock.patch.object(engines, "PROJECT", mock.Mock(root=Path("/app"))))
        self.enterContext(mock.patch.object(engines, "is_tracked", "/app/play.c".__eq__))
        older = engines.Engine(Path("/tmp/revision/app"), "make")
        older.require_own_sources(mock.Mock(read_bytes=lambda: b"\0/tmp/revision/app/play.c\0"))
        for names in (b"\0/app/play.c\0", b"\0/app\0play.c\0"):
            with self.assertRaises(Failure):
                older.require_own_sources(mock.Mock(read_bytes=lambda: names))


class WorktreeTest(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.checkout = self.home / "checkout"
        shutil.copytree(SCRIPTS, self.checkout / "scripts")
        self.git("init")
        for text in ("old", "new"):
            (self.checkout / "file").write_text(text)
            self.git("add", "file")
            self.git("-c", "user.name=Test", "-c", "user.email=test@invalid", "commit", "-m", text)

    def git(self, *words):
        subprocess.run(["git", *words], cwd=self.checkout, check=True, capture_output=True)

    def start(self, checkout, revision):
        """Prints the revision's file, and holds the worktree until its input ends."""
        code = (
            "import sys; from lib.revisions import *; tree = PROJECT.root / '.build/tree'\n"
            f"check_out(tree, commit_of('{revision}'))\n"
            "print((tree / 'file').read_text(), flush=True); sys.stdin.read()"
        )
        return subprocess.Popen(
            [sys.executable, "-Bc", code], cwd=checkout / "scripts", text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        )

    def file_at(self, revision, checkout=None):
        return self.start(checkout or self.checkout, revision).communicate()[0].strip()

    def test_two_runs_cannot_mix_their_commits(self):
        with self.start(self.checkout, "HEAD~") as first:
            self.assertEqual(first.stdout.readline(), "old\n")
            self.assertRegex(self.file_at("HEAD"), r"Failure: .*/\.build/tree\b")
            first.kill()
        (self.checkout / ".build/tree/.git/index.lock").touch()
        self.assertEqual(self.file_at("HEAD"), "new")

    def test_it_survives_a_deleted_build_directory(self):
        self.assertEqual(self.file_at("HEAD"), "new")
        shutil.rmtree(self.checkout / ".build")
        self.assertEqual(self.file_at("HEAD~"), "old")
        shutil.rmtree(self.checkout / ".build/tree/.git")
        self.assertEqual(self.file_at("HEAD~"), "old")
        self.assertEqual((self.checkout / "file").read_text(), "new")

    def test_a_file_that_is_the_same_is_not_written_again(self):
        self.assertEqual(self.file_at("HEAD~"), "old")
        os.utime(file := self.checkout / ".build/tree/file", (0, 0))
        self.assertEqual((self.file_at("HEAD~"), file.stat().st_mtime), ("old", 0))

    def test_a_worktree_of_the_release_is_taken_over(self):
        self.git("worktree", "add", "--detach", ".build/tree")
        self.assertEqual(self.file_at("HEAD~"), "old")

    def test_a_copied_checkout_leaves_the_original_alone(self):
        self.assertEqual(self.file_at("HEAD"), "new")
        head = (self.checkout / ".build/tree/.git/HEAD").read_text()
        copy = shutil.copytree(self.checkout, self.home / "copy")
        self.assertEqual(self.file_at("HEAD~", copy), "old")
        self.assertEqual((self.checkout / ".build/tree/.git/HEAD").read_text(), head)
