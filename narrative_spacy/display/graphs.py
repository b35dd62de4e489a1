"""Matplotlib figures as SVG, with the same bytes on every run."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import StringIO

from matplotlib import rc_context, rcParamsDefault
from matplotlib.figure import Figure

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


@contextmanager
def styled() -> Iterator[None]:
    """A context with our style in place of the user's Matplotlib settings. Draw and save in it."""
    defaults = {key: value for key, value in rcParamsDefault.items() if key != "backend"}
    with rc_context(defaults | _STYLE):  # type: ignore[arg-type]
        yield


def svg(figure: Figure) -> str:
    """The figure as an <svg> element, without the date and other metadata that would vary."""
    stream = StringIO()
    figure.savefig(
        stream, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )
    text = stream.getvalue()
    return '<svg class="narrative-spacy"' + text.partition("<svg")[2]
