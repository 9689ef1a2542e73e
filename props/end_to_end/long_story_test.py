"""The story of story.py on a clone of what is committed, with real bugs, builds and fuzzers."""
import json

from scratch_checkout import Clone
from story import Story
from support import Case


class LongStory(Story, Case):
    PATIENCE = 3600

    def test_two_bugs_come_and_go(self):
        # Either would hide what the compiler cache holds.
        del self.environment["LC_ALL"], self.environment["XDG_CACHE_HOME"]
        self.checkout = Clone(self, "clone")
        self.tell_story()
        self.a_disagreement_is_not_also_a_broken_law()

    def a_disagreement_is_not_also_a_broken_law(self):
        """The laws play only our own engines, so this needs a real bug."""
        self.checkout.set_bug("relics", True)
        self.checkout.script("build", "release", "fuzz-games")
        self.ruins("gen", "--seed", 1, "--count", 1000, "--out", "games")
        self.environment["RUINS_FINDINGS"] = str(self.home / "tmp")
        self.call(self.checkout.path / ".build/release/bin/fuzz-games", "games")
        found = [json.loads(path.read_text()) for path in self.home.glob("tmp/**/finding.json")]
        self.assertEqual({each["conditions"]["test"] for each in found}, {"compare"})
