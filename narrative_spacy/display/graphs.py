"""Scripts drawn as graphs, and any Matplotlib figure as SVG that is the same every time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import StringIO
from statistics import fmean
from typing import TYPE_CHECKING

from matplotlib import rc_context, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

from narrative_spacy.corpus.schema import EventKey
from narrative_spacy.display.pages import COLOURS, Html
from narrative_spacy.outputs.text import printable

if TYPE_CHECKING:
    from narrative_spacy.analysis.scripts import Script

_STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "font.family": "sans-serif",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "narrative-spacy",
    "text.parse_math": False,
}

# In inches.
BOX_HEIGHT, LETTER, ROW, GUTTER, MARGIN = 0.42, 0.095, 0.62, 0.45, 0.45

Places = dict[EventKey, tuple[float, float]]


@contextmanager
def styled() -> Iterator[None]:
    """Draw and save inside this, so that the user's own Matplotlib settings change nothing."""
    defaults = {key: value for key, value in rcParamsDefault.items() if key != "backend"}
    with rc_context(defaults | _STYLE):  # type: ignore[arg-type]
        yield


def svg(figure: Figure) -> str:
    """The figure as an <svg> element, the same bytes every time."""
    stream = StringIO()
    figure.savefig(
        stream, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )
    text = stream.getvalue()
    return '<svg class="narrative-spacy"' + text.partition("<svg")[2]


def draw_scripts(scripts: Sequence["Script"]) -> Html:
    """An SVG image of the scripts, which Jupyter shows inline. Time runs to the right."""
    longest = max((len(word) for s in scripts for event in s.events for word in event), default=0)
    box = max(longest, 6) * LETTER + 0.2
    columns = [[*script.stages, *filter(None, [script.unordered])] for script in scripts]
    heights = [max(map(len, stages)) * ROW + MARGIN for stages in columns]
    width = 2 * MARGIN + max(map(len, columns), default=1) * (box + GUTTER) - GUTTER
    height = sum(heights) or ROW
    with styled():
        figure = Figure((width, height))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        top = 0.0
        for rank, (script, stages, tall) in enumerate(zip(scripts, columns, heights, strict=True)):
            if rank:
                axes.axhline(top, color="#dde1e5", linewidth=0.8)
            axes.text(0.1, top + tall / 2, str(rank + 1), va="center", color="#5c636b")
            _draw(axes, script, _layout(script, stages, box, top + tall / 2), box)
            top += tall
        return Html(svg(figure))


def _layout(
    script: "Script", stages: Sequence[Sequence[EventKey]], box: float, middle: float
) -> Places:
    """A column a stage, each event near those that lead to it, so that few arrows cross."""
    places: Places = {}

    def pull(event: EventKey) -> float:
        return fmean([places[e.before][1] for e in script.edges if e.after == event] or [middle])

    for column, stage in enumerate(stages):
        x = MARGIN + box / 2 + column * (box + GUTTER)
        for row, event in enumerate(sorted(stage, key=pull)):
            places[event] = x, middle + (row - (len(stage) - 1) / 2) * ROW
    return places


def _draw(axes: Axes, script: "Script", places: Places, box: float) -> None:
    for (verb, dep), (x, y) in places.items():
        colour = COLOURS[dep != "nsubj"]
        axes.add_patch(
            FancyBboxPatch(
                (x - box / 2, y - BOX_HEIGHT / 2),
                box,
                BOX_HEIGHT,
                "round,pad=0,rounding_size=0.06",
                facecolor="#e0eef6" if dep == "nsubj" else "#fcf0d6",
                edgecolor=colour,
                linestyle="--" if (verb, dep) in script.unordered else "-",
                zorder=2,
            )
        )
        axes.text(x, y + 0.01, printable(verb), ha="center", weight="bold")
        axes.text(x, y + 0.15, printable(dep), ha="center", size=7.5, color="#40464d")
    for edge in script.edges:
        (x0, y0), (x1, y1) = places[edge.before], places[edge.after]
        start, end = (x0 + box / 2, y0), (x1 - box / 2, y1)
        # An arrow that would run behind a box bends around it.
        middle = (y0 + y1) / 2
        blocked = [y for x, y in places.values() if x0 < x < x1 and abs(y - middle) < ROW / 2]
        lanes = [y + side * ROW / 2 - middle for y in blocked for side in (-1, 1)]
        bend = 2.4 * min(lanes, key=abs, default=0) / (end[0] - start[0])
        axes.add_patch(
            FancyArrowPatch(
                start,
                end,
                arrowstyle="-|>",
                connectionstyle=f"arc3,rad={bend}",
                mutation_scale=11,
                color="#5c636b",
                zorder=1,
            )
        )
