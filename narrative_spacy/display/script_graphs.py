"""Scripts drawn as graphs in SVG, and a page that also lists the passages of each step."""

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

# Widths, in pixels.
LETTER, SMALL_LETTER = 7.4, 5.9  # the mean letter of a label, and of the note under it
PADDING = 20  # within a box
GUTTER = 14  # between the boxes of a row
LANE = 2  # for an arrow that crosses a row
SHEET = 1100  # of an image with several scripts
# Heights, in pixels.
BOX, BOX_WITH_NOTE, BETWEEN_ROWS, MARGIN, HEADING = 28, 42, 26, 12, 30
ARROWHEAD = 6

SWEEPS = 6  # passes over the rows that place the boxes
UNORDERED_IN_A_ROW = 3
LONGEST_LINE = 44  # characters
MOST_PASSAGES = 100  # for each step on the page

Node = int | tuple[int, int]  # a step, or an edge's number with a stage that it crosses


@dataclass(frozen=True)
class Box:
    """The box of a step. `x` is its middle and `y` its top."""

    step: "Step"
    label: str
    note: str
    x: float
    y: float
    width: float


@dataclass(frozen=True)
class Drawing:
    """The layout of one script. Each of the `arrows` is an SVG path with its tooltip."""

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
    """The graphs and their passages as a self-contained HTML page, without JavaScript."""
    return fill("scripts.html", drawings=drawings(scripts), title=title, most=MOST_PASSAGES)


def drawings(scripts: Sequence["Script"]) -> list[Drawing]:
    return [_drawing(script, rank) for rank, script in enumerate(scripts, 1)]


def _clipped(text: str) -> str:
    return printable(text if len(text) <= LONGEST_LINE else text[: LONGEST_LINE - 1] + "…")


def _note(step: "Step") -> str:
    """The second line of a box: the number of episodes, and other wordings."""
    if not step.episodes:
        return ""
    return _clipped(" · ".join([f"{step.episodes:,}", *step.other_wordings[:2]]))


def _drawing(script: "Script", rank: int) -> Drawing:
    steps = script.steps
    lines = [(_clipped(step.label), _note(step)) for step in steps]
    widths = [max(len(a) * LETTER, len(b) * SMALL_LETTER) + PADDING for a, b in lines]
    rows, routes = _rows(script)
    xs = _x_positions(rows, routes, widths)
    box_height = BOX_WITH_NOTE if script.episodes else BOX
    ys = {
        node: MARGIN + n * (box_height + BETWEEN_ROWS) for n, row in enumerate(rows) for node in row
    }
    boxes = [Box(step, *lines[n], xs[n], ys[n], widths[n]) for n, step in enumerate(steps)]
    arrows = [
        (
            _path(route, xs, ys, widths, box_height),
            f"{edge.count} to {edge.reverse_count} in this order",
        )
        for route, edge in zip(routes, script.edges, strict=True)
    ]
    heading = f"{rank}. {_clipped(script.name)}"
    if script.episodes:
        heading += f" ({counted(script.episodes, 'episode')})"
    right = max(*xs.values(), *(box.x + box.width / 2 for box in boxes), len(heading) * LETTER)
    bottom = max(ys.values()) + box_height
    return Drawing(
        script, heading, boxes, arrows, box_height, round(right) + 2 * MARGIN, bottom + MARGIN
    )


def _rows(script: "Script") -> tuple[list[list[Node]], list[list[Node]]]:
    """The nodes of each row, and the nodes along each edge. Unordered steps fill the last rows."""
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
    unordered: list[Node] = [step for step in range(len(script.steps)) if step not in stages]
    for start in range(0, len(unordered), UNORDERED_IN_A_ROW):
        rows.append(unordered[start : start + UNORDERED_IN_A_ROW])
    return rows, routes


def _x_positions(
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
    both = {node: above[node] + below[node] for node in above}
    # Sweep down and up in turn, following the row just placed. The last two follow both sides.
    for sweep in range(SWEEPS + 1):
        in_order, neighbours = (rows[::-1], below) if sweep % 2 else (rows, above)
        for row in in_order:
            xs |= _placed_row(row, both if sweep >= SWEEPS - 1 else neighbours, xs, sizes)
    left = min(x - sizes[node] / 2 for node, x in xs.items())
    return {node: round(x - left + MARGIN, 1) for node, x in xs.items()}


def _placed_row(
    row: list[Node],
    neighbours: dict[Node, list[Node]],
    xs: dict[Node, float],
    sizes: dict[Node, float],
) -> dict[Node, float]:
    """The xs that are nearest, by least squares, to each node's neighbours without any overlap."""
    targets = {node: fmean([xs[other] for other in neighbours[node] or [node]]) for node in row}
    nodes = sorted(row, key=targets.__getitem__)
    room = np.array([sizes[node] + GUTTER for node in nodes])
    packed = np.cumsum(room) - room / 2
    shifts = isotonic_regression([targets[node] for node in nodes] - packed).x
    return dict(zip(nodes, (packed + shifts).tolist(), strict=True))


def _path(
    route: list[Node],
    xs: dict[Node, float],
    ys: dict[Node, int],
    widths: list[float],
    box_height: int,
) -> str:
    """The SVG path of an arrow: curves between the rows, and straight lines through them."""

    def port(node: Node, other: Node) -> float:
        """The x at which the arrow meets `node`: a third of the way to `other`, within the box."""
        reach = widths[node] / 2 - PADDING / 2 if isinstance(node, int) else 0
        return round(xs[node] + min(max((xs[other] - xs[node]) / 3, -reach), reach), 1)

    parts = []
    for first, second in pairwise(route):
        x0, x1 = port(first, second), port(second, first)
        y0, y1 = ys[first] + box_height, ys[second] - ARROWHEAD * isinstance(second, int)
        parts.append(f"{x0} {y0}C{x0} {(y0 + y1) / 2} {x1} {(y0 + y1) / 2} {x1} {y1}")
    return "M" + "L".join(parts) + f"v{ARROWHEAD - 1}"
