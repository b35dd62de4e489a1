"""A report's plots, and the self-contained page that shows them with its tables."""

from base64 import b64encode
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from narrative_spacy.display.graphs import styled, svg
from narrative_spacy.display.pages import COLOURS, fill
from narrative_spacy.reproduce.tables import (
    NAMES,
    PAPERS,
    SKIPS,
    TABLES,
    Data,
    corpus_line,
    corpus_name,
    difference,
    findings,
    other_verdict,
)

SIZE = (10, 3.6)  # inches
# A ranker keeps its colour and marker in every plot, under either paper's name for it.
_STYLES = {
    ("unigram", "UNI"): ("#666666", "x"),
    ("pmi", "UOP"): (COLOURS[1], "s"),
    ("ordered-pmi",): (COLOURS[3], "D"),
    ("bigram", "BG"): (COLOURS[0], "o"),
    ("arm", "ARM"): (COLOURS[2], "^"),
    ("learned",): (COLOURS[4], "*"),
}
STYLES: dict[str, Data] = {
    name: {"color": colour, "marker": marker, "markersize": 8 if marker == "*" else 5}
    for names, (colour, marker) in _STYLES.items()
    for name in names
}


def recall_curves(study: Data) -> Figure:
    """Recall@N of every ranker, with its interval as a band."""
    figure = Figure(SIZE, layout="constrained")
    axes = figure.subplots()
    for name, ranker in study["rankers"].items():
        ns = [point["n"] for point in ranker["curve"]]
        values, low, high = _values_and_bounds(ranker["curve"])
        axes.plot(ns, values, label=name, **STYLES[name])
        axes.fill_between(ns, low, high, color=STYLES[name]["color"], alpha=0.15, linewidth=0)
    axes.set(xscale="log", xlabel="N", ylabel="Recall@N", ylim=(0, None))
    axes.set_xticks(ns, map(str, ns))
    axes.xaxis.set_minor_locator(NullLocator())
    _add_grid_and_legend(figure, [axes])
    return figure


def combinations(study: Data) -> Figure:
    """Recall@50 of the 27 combinations, a panel for each chain selection."""
    figure, rows = Figure(SIZE, layout="constrained"), study["combinations"]
    selections = list(dict.fromkeys(row["selection"] for row in rows))
    panels = figure.subplots(1, len(selections), sharey=True)
    for axes, selection in zip(panels, selections, strict=True):
        for shift, ranker in enumerate(study["smoothing"]["chosen"], -1):
            line = [r for r in rows if (r["selection"], r["ranker"]) == (selection, ranker)]
            _plot_intervals(axes, shift * 0.08, [row["recall@50"] for row in line], ranker)
        baseline = study["rankers"]["unigram"]["recall@50"]["value"]
        axes.axhline(baseline, color=STYLES["unigram"]["color"], linestyle="--", label="unigram")
        axes.set_xticks(range(len(SKIPS)), SKIPS)
        axes.set(title=f"{selection} chains", xlim=(-0.4, len(SKIPS) - 0.6))
    panels[0].set_ylabel(NAMES["recall@50"])
    _add_grid_and_legend(figure, list(panels))
    return figure


def by_length(study: Data) -> Figure:
    """Recall@50 by the length of the context, beside the paper's if it has any."""
    figure = Figure(SIZE, layout="constrained")
    reported = study["by_length"]["all"].get("paper", {})
    panels = list(figure.subplots(1, 2 if reported else 1, sharey=True, squeeze=False)[0])
    rows = {length: row for length, row in study["by_length"].items() if length != "all"}
    for shift, name in enumerate(study["rankers"], -2):
        line = [row["rankers"][name]["recall@50"] for row in rows.values()]
        _plot_intervals(panels[0], shift * 0.06, line, name)
    for name in reported:
        panels[1].plot([row["paper"][name]["recall@50"] for row in rows.values()], **STYLES[name])
    for axes, title in zip(panels, ("These chains", "The paper"), strict=False):
        axes.set_xticks(range(len(rows)), list(rows))
        axes.set(title=title, xlabel="Events in the context", xlim=(-0.5, len(rows) - 0.5))
    panels[0].set_ylabel(NAMES["recall@50"])
    _add_grid_and_legend(figure, panels)
    return figure


def _values_and_bounds(figures: list[Data]) -> np.ndarray:
    """The values, lows and highs, with NaN for a missing interval."""
    return np.array(
        [[figure[key] for figure in figures] for key in ("value", "low", "high")], float
    )


def _plot_intervals(axes: Axes, shift: float, figures: list[Data], name: str) -> None:
    """Plot a ranker's figures with their intervals. `shift` keeps the rankers' bars apart."""
    values, low, high = _values_and_bounds(figures)
    places = np.arange(len(values)) + shift
    axes.plot(places, values, label=name, **STYLES[name])
    axes.vlines(places, low, high, color=STYLES[name]["color"], linewidth=1, alpha=0.6)


def _add_grid_and_legend(figure: Figure, panels: list[Axes]) -> None:
    for axes in panels:
        axes.grid(axis="y", color="#e5e7ea")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")


_COMMON_PLOTS: dict[str, Callable[[Data], Figure]] = {
    "Recall@N on the test set": recall_curves,
    "Recall@50 by chain length": by_length,
}
PLOTS = {
    "jans": _COMMON_PLOTS | {"Recall@50 across the grid": combinations},
    "belyy": _COMMON_PLOTS,
}


def report_page(report: Data) -> str:
    """The page for the JSON that `grid` writes."""
    with styled():
        sections = [
            {
                "title": paper,
                "plots": {
                    caption: b64encode(svg(draw(report[name])).encode()).decode()
                    for caption, draw in PLOTS[name].items()
                },
                "tables": TABLES[name](report[name]),
            }
            for name, paper in PAPERS.items()
            if name in report
        ]
    return fill(
        "report.html",
        title=report["title"],
        corpus=corpus_line(report),
        findings=findings(report),
        name=corpus_name(report),
        difference=difference,
        other_verdict=other_verdict,
        skipped={PAPERS[name]: reason for name, reason in report["skipped"].items()},
        out_of_reach=report["out_of_reach"],
        sections=sections,
    )
