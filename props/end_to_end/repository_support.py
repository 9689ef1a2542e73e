"""A user's repository, made from the manual's example."""
import shutil

from support import ROOT, Case

EXAMPLE_REPOSITORY = ROOT / "docs/example"
PLAIN_BUILD = '$CC $CFLAGS -shared src/*.c -o "$OUT"'
# Each is a file, its right text and its wrong one.
SLOWER = "src/moves.c", "int most = 0;", "int most = 0; for (volatile int i = 0; i < 9000; ++i) {}"
WRONG = "src/moves.c", "taken > most", "taken > 0 && taken >= most"
# One chain of calls leads here, so every crash has the same signature.
READS_TOO_FAR = (
    "src/moves.c", "    return most;",
    "    volatile int few[2] = {0}; (void)few[board->colours[0] % 3]; return most;",
)


class RepositoryCase(Case):
    """Commands run in the repository, whose name has a space and a dot."""

    NAME = "my solver.v2"

    def setUp(self):
        super().setUp()
        self.repository = self.home / self.NAME
        shutil.copytree(EXAMPLE_REPOSITORY, self.repository)
        self.git("init", "--quiet")
        self.commit("Begin")

    def options(self, more):
        return super().options({"cwd": self.repository, **more})

    def git(self, *words):
        author = ["-c", "user.name=Tester", "-c", "user.email=tester@example.org"]
        return self.call("git", *author, *words).stdout.strip()

    def commit(self, message):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "--short=12", "HEAD")

    def change(self, file, old, new):
        """Returns the place, as FILE:LINE."""
        path = self.repository / file
        before, found, after = path.read_text().partition(old)
        self.assertTrue(found, old)
        path.write_text(before + new + after)
        return f"{path}:{len(before.splitlines()) + before.endswith(chr(10))}"

    def undo(self, file, old, new):
        self.change(file, new, old)

    def assert_untouched(self):
        self.assertEqual(self.git("status", "--porcelain", "--ignored"), "")
