"""The story of story.py on a clone of what is committed, with real bugs, builds and fuzzers."""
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
