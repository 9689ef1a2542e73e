"""Self-contained pages, from templates/. Import it once `scripts/setup pages` has run."""
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import pygal  # type: ignore[import]

from lib.terminal import printable

Points = Sequence[tuple[float, float | None]]

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True
)
TEMPLATES.filters["printable"] = printable

# Greys that show on a light page and on a dark one.
STYLE = pygal.style.Style(
    background="transparent", plot_background="transparent", font_family="sans-serif",
    foreground="#888", foreground_strong="#888", foreground_subtle="#888", legend_font_size=12,
)


def line_chart(
    title: str, series: Mapping[str, Points], label_of: Callable[[float], str],
    marks: Sequence[tuple[float, ...]] = (),
) -> str:
    """The vertical axis starts at zero, so that noise does not look like a trend. A line breaks
    at a point without a value."""
    series = {name: points for name, points in series.items() if points}
    xs = sorted({x for points in series.values() for x, _ in points})
    chart = pygal.XY(
        title=title, js=[], style=STYLE, width=480, height=300, legend_at_bottom=True,
        show_legend=len(series) > 1, x_label_rotation=20, truncate_label=-1,
        range=(0, 1.05 * max([1, *(y or 0 for points in series.values() for _, y in points)])),
        x_labels=xs[:: len(xs) // 6 + 1], x_value_formatter=label_of, show_dots=len(xs) <= 160,
        value_formatter="{:,.10g}".format, max_scale=6, disable_xml_declaration=True,
    )
    for name, points in series.items():
        chart.add(name, points, allow_interruptions=True)
    if marks:
        chart.add("step", [mark[:2] for mark in marks], stroke=False, dots_size=6)
    return str(chart.render()) if xs else ""


def render(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(line_chart=line_chart, **values)
