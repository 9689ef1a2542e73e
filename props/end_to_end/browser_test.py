"""The pages, in a real browser."""
import os
import re

from support import EXAMPLE, Case

# Presses Next, then the right arrow key, and writes down what is visible after each.
WALK = """<script>
const seen = [];
const look = () => seen.push([...document.querySelectorAll("h3")]
  .filter((h) => h.offsetParent).map((h) => h.textContent).join(" / "));
look();
document.getElementById("next").click();
look();
document.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
look();
document.title = seen.join("|") + "|" + document.querySelectorAll("img").length;
</script>"""


def numbers_in(caption):
    return list(map(int, re.findall(r"\d+", caption)))


class Pages(Case):
    def walk(self, page):
        self.assertNotRegex(page.read_text(), r"https?:|<link|<img")
        page.write_text(page.read_text() + WALK)
        flags = [
            "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
            "--disable-background-networking", "--disable-component-update",
            f"--user-data-dir={self.home}/browser", *["--no-sandbox"] * (os.geteuid() == 0),
        ]
        dom = self.call("chromium", *flags, "--dump-dom", page.as_uri()).stdout
        return re.search("<title>(.*)</title>", dom)[1].split("|")

    def test_a_trace_steps_through_its_scenes(self):
        self.ruins("trace", "--html", "game.html", EXAMPLE)
        *captions, images = self.walk(self.home / "game.html")
        # The rotation, the first wave with its score, and the pieces that refill the board.
        self.assertEqual(list(map(numbers_in, captions)), [[3, 3, 90], [1, 7], [1, 7]])
        self.assertEqual((len(set(captions)), images), (3, "0"))

    def test_a_finding_opens_where_the_two_plays_part(self):
        path = self.solution("solution.c", ("times <= 3", "times < 3"), name="<img src=x>.c")
        self.ruins("check", "--seed", 1, "--out", ".", path, status=1)
        first, *_, images = self.walk(self.home / "counterexample.html")
        [_, _, right], [_, _, wrong] = map(numbers_in, first.split(" / "))
        self.assertEqual(right, 270)
        self.assertIn(wrong, (90, 180))
        self.assertEqual(images, "0")
