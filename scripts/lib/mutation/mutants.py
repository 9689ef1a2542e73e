"""The small edits that can be made to the solver.

The source is formatted, so a binary operator is one with a space on each side, and patterns can
find the edits. One that makes no sense does not compile, and is not counted.
"""
import difflib
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

OPERATORS = {
    "+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "<<": ">>", ">>": "<<",
    "&": "|", "|": "&", "^": "&", "&&": "||", "||": "&&",
    "==": "!=", "!=": "==", "<": "<=", "<=": "<", ">": ">=", ">=": ">",
    "+=": "-=", "-=": "+=", "&=": "|=", "|=": "&=", "^=": "|=", "<<=": ">>=", ">>=": "<<=",
}
WORDS = {"true": "false", "false": "true", "min": "max", "max": "min", "!": "", "~": ""}

# Comments, text, directives and hints: no test could tell an edit there, or no compiler take it.
NOT_CODE = re.compile(
    r"""//.*|/\*.*?\*/|"(?:\\.|[^"\\])*"|(?<!\w)'(?:\\.|[^'\\])*'|^#.*"""
    r"|\b(?:RUINS_UNROLL|alignas)\(.*?\)(?=[ ;\n])|\b(?:static_)?assert\([^;]*",
    re.M,
)
OPERATOR = re.compile(r"(?<= )[-+*/%<>&|^=!]+(?=\s)")
WORD = re.compile(r"\b(?:true|false)\b|(?<=std::)(?:min|max)\b|[!~](?=[\w(])")
NUMBER = re.compile(r"(?<![\w.])(?:0x[0-9A-F]+|[0-9][0-9']*)")
# An assignment, a call or a jump: what begins with a name, but not with a type and a name.
STATEMENT = re.compile(
    r"(?:[;{})]|\belse)\s+(?=("
    r"(?:(?:return|throw)\b|[-+*]*[a-z_][\w:.]*(?:<[^<>;]*>)?(?=[-+\[(;]| [-+&|^<>]*= ))"
    r"(?:(?!\{\n)[^;])*;))"
)


@dataclass(frozen=True)
class Mutant:
    file: str
    start: int
    end: int
    replacement: str
    source: str = field(repr=False)

    def text(self) -> str:
        return self.source[: self.start] + self.replacement + self.source[self.end:]

    def line_numbers(self) -> range:
        first, last = (self.source.count("\n", 0, place) for place in (self.start, self.end))
        return range(first + 1, last + 2)

    def change(self) -> tuple[str, str]:
        """Its whole lines before and after, without their layout, so that moving them is safe."""
        before = self.source[: self.start].rpartition("\n")[2]
        after = self.source[self.end:].partition("\n")[0]
        old, new = (
            " ".join((before + middle + after).split())
            for middle in (self.source[self.start: self.end], self.replacement)
        )
        return old, new

    def name(self) -> str:
        column = self.start - self.source.rfind("\n", 0, self.start)
        return f"{self.file}:{self.line_numbers()[0]}:{column}"

    def lot(self, seed: int) -> bytes:
        """Its place in a sample or a part, which edits to other lines do not change."""
        return hashlib.sha256(repr((seed, self.file, self.change())).encode()).digest()

    def diff(self) -> str:
        old, new = self.source.splitlines(True), self.text().splitlines(True)
        return "".join(difflib.unified_diff(old, new, f"a/{self.file}", f"b/{self.file}"))


def edits_in(source: str) -> Iterator[tuple[tuple[int, int], str]]:
    code = NOT_CODE.sub(lambda match: " " * len(match[0]), source)
    for match in OPERATOR.finditer(code):
        if match[0] in OPERATORS:
            yield match.span(), OPERATORS[match[0]]
    for match in WORD.finditer(code):
        yield match.span(), WORDS[match[0]]
    for match in NUMBER.finditer(code):
        is_hex = match[0].startswith("0x")
        value = int(match[0].replace("'", ""), 16 if is_hex else 10)
        for other in (value + 1, value - 1) if value > 0 else (1,):
            yield match.span(), f"0x{other:X}" if is_hex else str(other)
    for match in STATEMENT.finditer(code):
        is_whole = match[1].count("(") == match[1].count(")")
        # Without its last return, a function would only crash.
        is_needed = match[1].startswith("return") and not match[0].startswith(")")
        if is_whole and not is_needed:
            yield match.span(1), "{}"


def mutants_in(tree: Path) -> list[Mutant]:
    mutants = []
    for path in sorted(tree.glob("solver/**/*.[ch]pp")):
        source, file = path.read_text(), str(path.relative_to(tree))
        mutants += [Mutant(file, *span, new, source) for span, new in sorted(edits_in(source))]
    return mutants
