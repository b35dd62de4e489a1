"""Scripts drawn as graphs in SVG, and the page on which each step opens on its passages."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import isotonic_regression

from narrative_spacy.display.pages import Html, fill
from narrative_spacy.outputs.text import counted, printable

if TYPE_CHECKING:
    from narrative_spacy.analysis.scripts.script import Script, Step

# In pixels. An arrow that crosses a stage takes a lane of its own there.
LETTER, SMALL_LETTER, PADDING, GUTTER, LANE = 7.4, 5.9, 20, 14, 2
BOX, BOX_WITH_NOTE, BETWEEN_ROWS, MARGIN, HEADING = 28, 42, 26, 12, 30
SHEET = 1100
SWEEPS = 6
LONGEST_LINE = 44
MOST_PASSAGES = 100

Node = int | tuple[int, int]  # a step, or an edge's number with a stage that it crosses


@dataclass(frozen=True)
class Box:
    """`x` is the middle and `y` the top."""

    step: "Step"
    label: str
    note: str
    x: float
    y: float
    width: float


@dataclass(frozen=True)
class Drawing:
    """`arrows` pair an SVG path with its tooltip."""

    script: "Script"
    heading: str
    boxes: list[Box]
    arrows: list[tuple[str, str]]
    box_height: int
    width: int
    height: int


def draw_scripts(scripts: Sequence["Script"]) -> Html:
    """An SVG image of the scripts, which Jupyter shows inline. Time runs down."""
    placed, x, y, width, height = [], 0, 0, 1, 1
    for drawing in drawings(scripts):
        if x and x + drawing.width > SHEET:
            x, y = 0, height
        placed.append((drawing, x, y))
        x += drawing.width
        width, height = max(width, x), max(height, y + HEADING + drawing.height)
    return fill("scripts.svg", placed=placed, width=width, height=height, heading=HEADING)


def scripts_page(scripts: Sequence["Script"], title: str) -> Html:
    """A page that stands alone and runs no code."""
    return fill("scripts.html", drawings=drawings(scripts), title=title, most=MOST_PASSAGES)


def drawings(scripts: Sequence["Script"]) -> list[Drawing]:
    return [_drawing(script, rank) for rank, script in enumerate(scripts, 1)]


def _clipped(text: str) -> str:
    return printable(text if len(text) <= LONGEST_LINE else text[: LONGEST_LINE - 1] + "…")


def _note(step: "Step") -> str:
    if not step.episodes:
        return ""
    return _clipped(" · ".join([f"{step.episodes:,}", *step.other_wordings[:2]]))


def _drawing(script: "Script", rank: int) -> Drawing:
    steps = script.steps
    lines = [(_clipped(step.label), _note(step)) for step in steps]
    widths = [max(len(a) * LETTER, len(b) * SMALL_LETTER) + PADDING for a, b in lines]
    rows, routes = _rows(script)
    xs = _across(rows, routes, widths)
    tall = BOX_WITH_NOTE if script.episodes else BOX
    ys = {node: MARGIN + n * (tall + BETWEEN_ROWS) for n, row in enumerate(rows) for node in row}
    boxes = [Box(step, *lines[n], xs[n], ys[n], widths[n]) for n, step in enumerate(steps)]
    arrows = [
        (_path(route, xs, ys, widths, tall), f"{edge.count} to {edge.reverse_count} in this order")
        for route, edge in zip(routes, script.edges, strict=True)
    ]
    told = f" ({counted(script.episodes, 'episode')})" * bool(script.episodes)
    heading = f"{rank}. {_clipped(script.name)}{told}"
    right = max(*xs.values(), *(box.x + box.width / 2 for box in boxes), len(heading) * LETTER)
    bottom = max(ys.values()) + tall
    return Drawing(script, heading, boxes, arrows, tall, round(right) + 2 * MARGIN, bottom + MARGIN)


def _rows(script: "Script") -> tuple[list[list[Node]], list[list[Node]]]:
    """The nodes of each row, and those of each edge. Unordered steps come last, three a row."""
    stages = {n: step.stage for n, step in enumerate(script.steps) if step.stage is not None}
    rows: list[list[Node]] = [
        [step for step, own in stages.items() if own == stage]
        for stage in range(len(script.stages))
    ]
    routes: list[list[Node]] = []
    for number, edge in enumerate(script.edges):
        first, last = edge.steps
        crossed = range(stages[first] + 1, stages[last])
        routes.append([first, *((number, stage) for stage in crossed), last])
        for stage in crossed:
            rows[stage].append((number, stage))
    loose: list[Node] = [step for step in range(len(script.steps)) if step not in stages]
    return rows + [loose[first : first + 3] for first in range(0, len(loose), 3)], routes


def _across(
    rows: list[list[Node]], routes: list[list[Node]], widths: list[float]
) -> dict[Node, float]:
    """Each node's middle, as near its neighbours' mean as the row allows (Sugiyama's method)."""
    above: dict[Node, list[Node]] = {node: [] for row in rows for node in row}
    below: dict[Node, list[Node]] = {node: [] for node in above}
    for first, second in (pair for route in routes for pair in pairwise(route)):
        below[first].append(second)
        above[second].append(first)
    sizes = {node: widths[node] if isinstance(node, int) else LANE for node in above}
    xs = dict.fromkeys(above, 0.0)
    for sweep in range(SWEEPS + 1):
        for row in rows[:: -1 if sweep % 2 else 1]:
            near = {n: (below if sweep % 2 else above)[n] for n in row}
            if sweep >= SWEEPS - 1:
                near = {n: above[n] + below[n] for n in row}
            pulls = {n: fmean([xs[other] for other in near[n]] or [xs[n]]) for n in row}
            nodes = sorted(row, key=pulls.__getitem__)
            room = np.array([sizes[node] + GUTTER for node in nodes])
            packed = np.cumsum(room) - room / 2
            shifts = isotonic_regression([pulls[node] for node in nodes] - packed).x
            xs.update(zip(nodes, (packed + shifts).tolist(), strict=True))
    left = min(x - sizes[node] / 2 for node, x in xs.items())
    return {node: round(x - left + MARGIN, 1) for node, x in xs.items()}


def _path(
    route: list[Node], xs: dict[Node, float], ys: dict[Node, int], widths: list[float], tall: int
) -> str:
    """Curves between the rows, and straight lines through them."""

    def port(node: Node, other: Node) -> float:
        reach = widths[node] / 2 - PADDING / 2 if isinstance(node, int) else 0
        return round(xs[node] + min(max((xs[other] - xs[node]) / 3, -reach), reach), 1)

    parts = []
    for first, second in pairwise(route):
        x0, x1 = port(first, second), port(second, first)
        y0, y1 = ys[first] + tall, ys[second] - 6 * isinstance(second, int)
        parts.append(f"{x0} {y0}C{x0} {(y0 + y1) / 2} {x1} {(y0 + y1) / 2} {x1} {y1}")
    return "M" + "L".join(parts) + "v5"
