"""Line charts as inline SVG, and the page around them."""
import math
from collections.abc import Callable, Mapping, Sequence
from html import escape

Points = Sequence[tuple[float, float]]

COLOURS = ("#1c7ed6", "#e8590c", "#2f9e44", "#9c36b5", "#e03131", "#868e96")
WIDTH, HEIGHT = 480, 260
LEFT, RIGHT, TOP, BOTTOM = 52, 450, 34, 206

STYLE = """
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1 { padding: .6rem 1rem; border-left: .4rem solid #868e96; background: #8881; font-size: 1.5rem; }
h1.good { border-color: #2f9e44; } h1.bad { border-color: #e03131; }
h2 { margin-top: 2rem; font-size: 1.2rem; }
svg { width: 30rem; max-width: 100%; font-size: 12px; }
pre { padding: .6rem; background: #8882; white-space: pre-wrap; overflow-wrap: anywhere; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
td, th { padding: .15rem .8rem; border-bottom: 1px solid #8884; text-align: right; }
td:first-child, th:first-child { text-align: left; padding-left: 0; }
"""


def page(title: str, body: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{STYLE}</style>\n{body}\n</html>\n"
    )


def html_table(rows: Sequence[Sequence[str]]) -> str:
    lines = (
        "<tr>" + "".join(f"<{'td' if i else 'th'}>{escape(cell)}" for cell in row)
        for i, row in enumerate(rows)
    )
    return "<table>" + "\n".join(lines) + "</table>"


def short(value: float) -> str:
    """1234567 as 1.23M."""
    for limit, unit in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= 0.9995 * limit:
            return f"{value / limit:.3g}{unit}"
    return f"{value:.3g}"


def round_ticks(top: float) -> list[float]:
    """From zero to at least `top`, in a few round steps."""
    magnitude = 10.0 ** math.floor(math.log10(max(top, 1) / 4))
    step = next(magnitude * m for m in (1, 2, 5, 10) if magnitude * m * 5 >= top)
    return [step * i for i in range(max(1, math.ceil(top / step)) + 1)]


def text(x: float, y: float, content: str, anchor: str = "start", extra: str = "") -> str:
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="currentColor" {extra}>'
        f"{escape(content)}</text>"
    )


def line_chart(title: str, series: Mapping[str, Points], x_label: Callable[[float], str]) -> str:
    """The vertical axis starts at zero, so that noise does not look like a trend."""
    every = [point for points in series.values() for point in points]
    if not every:
        return ""
    xs = sorted({x for x, _ in every})
    ticks = round_ticks(max(y for _, y in every))

    def across(x: float) -> float:
        return LEFT + (RIGHT - LEFT) * ((x - xs[0]) / (xs[-1] - xs[0]) if len(xs) > 1 else 0.5)

    def up(y: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * y / ticks[-1]

    parts = [text(LEFT, 18, title, extra='font-weight="bold" font-size="14"')]
    for tick in ticks:
        parts += [
            f'<path d="M{LEFT} {up(tick):.1f}H{RIGHT}" stroke="#8884"/>',
            text(LEFT - 6, up(tick) + 4, short(tick), "end"),
        ]
    free_from = -math.inf
    for x in xs:
        if across(x) >= free_from:
            parts.append(text(across(x), BOTTOM + 18, x_label(x), "middle"))
            free_from = across(x) + 80
    for i, (name, points) in enumerate(series.items()):
        colour = COLOURS[i % len(COLOURS)]
        path = " ".join(f"{across(x):.1f},{up(y):.1f}" for x, y in points)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [
            f'<circle cx="{across(x):.1f}" cy="{up(y):.1f}" r="3" fill="{colour}">'
            f"<title>{escape(x_label(x))}: {y:,.0f}</title></circle>"
            for x, y in (points if len(points) <= 40 else ())
        ]
        parts += [
            f'<circle cx="{LEFT + 4 + 84 * i}" cy="{HEIGHT - 14}" r="4" fill="{colour}"/>',
            text(LEFT + 12 + 84 * i, HEIGHT - 10, name),
        ]
    return (
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{escape(title)}">'
        f"{''.join(parts)}</svg>"
    )
