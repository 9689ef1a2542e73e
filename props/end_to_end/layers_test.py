"""The rule on which folder may include which."""
from support import ROOT, Case

LAYERS = ROOT / "scripts/lib/layers"


class Layers(Case):
    def test_the_tree_keeps_the_rule(self):
        self.call(LAYERS, cwd=ROOT)

    def test_each_kind_of_breach_is_named(self):
        for folder in ("solver", "reference", "fuzz"):
            (self.home / folder).mkdir()
        for folder, header in (
            ("reference", '"solver/bitboard/relics.hpp"'),
            ("reference", "<ruins/solver.hpp>"),
            ("solver/bitboard", '"solver/circuit/wiring.hpp"'),
            ("solver/engines", "<fmt/format.h>"),
            ("fuzz/base", "<ruins/game.hpp>"),
            ("fuzz/games", '"fuzz/reader/reader.hpp"'),
            ("fuzz/check", '"fuzz/os/process.hpp"'),
            ("fuzz/check", '"fuzz/base/../linux/process.hpp"'),
            ("fuzz/cli", "<unistd.h>"),
            ("fuzz/load", '"fuzz/check/verdict.hpp"'),
            ("fuzz/os", '"fuzz/subject/subject.hpp"'),
            ("fuzz/finding", '"fuzz/compare/comparison.hpp"'),
            ("fuzz/targets", '"fuzz/report/json.hpp"'),
            ("fuzz/unlisted", '"fuzz/base/text.hpp"'),
        ):
            path = self.home / folder / "a.hpp"
            path.parent.mkdir(exist_ok=True)
            path.write_text(f"#include <vector>\n# include {header}\n")
            output = self.call(LAYERS, status=1).stdout
            self.assertEqual(output, f"{folder}/a.hpp:2:# include {header}\n")
            path.unlink()
