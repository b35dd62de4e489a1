"""A grid's results as one self-contained HTML page."""

from base64 import b64encode
from collections.abc import Callable

from matplotlib.figure import Figure

from narrative_spacy.display import plots, report_tables
from narrative_spacy.display.drawing import styled, svg
from narrative_spacy.display.pages import fill
from narrative_spacy.display.report_tables import STUDIES, TABLES, Data

_BOTH: dict[str, Callable[[Data], Figure]] = {
    "Recall@N on the test set": plots.recall_curves,
    "Recall@50 by chain length": plots.by_length,
}
PLOTS = {"jans": _BOTH | {"Recall@50 across the grid": plots.combinations}, "belyy": _BOTH}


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
            for name, paper in STUDIES.items()
            if name in report
        ]
    return fill(
        "report.html",
        title=report["title"],
        corpus=report_tables.corpus_line(report),
        findings=report_tables.findings(report),
        difference=report_tables.difference,
        skipped={STUDIES[name]: reason for name, reason in report["skipped"].items()},
        out_of_reach=report["out_of_reach"],
        sections=sections,
    )
