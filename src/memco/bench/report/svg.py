"""Draws a plot as SVG that can stand inside a page."""

import io
import re
import warnings

from matplotlib import style
from matplotlib.figure import Figure

from memco.bench.report.content import Plot

_STYLE = {
    "svg.fonttype": "none",  # text stays text, which is smaller than outlines and can be searched
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
    "font.sans-serif": ["DejaVu Sans"],  # it ships with matplotlib, so labels measure the same on every machine
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#8a929c",
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e9ecf0",
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "xtick.color": "#4a535e",
    "ytick.color": "#4a535e",
}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_GROUP_ID = re.compile(r'<g id="[^"]*"')


def render(plot: Plot, salt: str) -> str:
    """`salt` fixes the ids, which are otherwise random. Each plot of a page needs its own."""
    drawn = io.StringIO()
    with style.context(["default", {**_STYLE, "svg.hashsalt": salt}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")  # the browser sets the text
        figure = Figure()
        plot.draw(figure)
        figure.savefig(drawn, format="svg", bbox_inches="tight", metadata=_NO_METADATA)
    text = drawn.getvalue()
    return _GROUP_ID.sub("<g", text[text.index("<svg") :])  # every figure numbers its groups from 1
