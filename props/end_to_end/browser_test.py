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
        self.assertEqual(
            self.walk(self.home / "game.html"),
            ["Rotate (3,3) by 90°", "Wave 1: +7", "Wall 1-7", "0"],
        )

    def test_a_finding_opens_where_the_two_plays_part(self):
        path = self.solution("solution.c", ("times <= 3", "times < 3"), name="<img src=x>.c")
        self.ruins("check", "--seed", 1, "--out", ".", path, status=1)
        first, *_, images = self.walk(self.home / "counterexample.html")
        self.assertRegex(first, r"^Rotate \(\d,\d\) by 270° / Rotate \(\d,\d\) by (90|180)°$")
        self.assertEqual(images, "0")
