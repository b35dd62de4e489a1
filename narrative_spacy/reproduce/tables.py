"""The tables of a grid's report, as text cells that HTML and Markdown share."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from narrative_spacy.outputs.text import printable
from narrative_spacy.reproduce.findings import OURS

NAMES = {"recall@50": "Recall@50", "mrr": "MRR", "average_rank": "Average rank"}
PAPERS = {"jans": "Jans et al. 2012", "belyy": "Belyy and Van Durme 2020"}
SKIPS = ("regular", "1-skip", "2-skip")

Data = dict[str, Any]
"""A report, or a part of one, as it is in report.json."""
Combinations = dict[tuple[str, int, str], Data]
"""Jans et al.'s rows by selection, skip and ranker."""


class Table(NamedTuple):
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]


def findings(report: Data) -> list[Data]:
    """Every finding: the papers' first, in their order."""
    found = [each for name in PAPERS if name in report for each in report[name]["findings"]]
    return sorted(found, key=lambda each: each["source"] == OURS)


def difference(figure: Data) -> str:
    """A paired difference as text: "long vs all: +0.004 (-0.001 to +0.009)"."""
    metric = "" if figure["metric"] == "recall@50" else f", {NAMES[figure['metric']]}"
    return f"{figure['of']}{metric}: {_with_interval(figure, '+.3f')}"


def cell(figures: Data, metric: str) -> str:
    """A metric's value with its interval: "0.512 (0.498 to 0.527)"."""
    return _with_interval(figures[metric], ",.0f" if metric == "average_rank" else ".3f")


def _with_interval(figure: Data, style: str) -> str:
    value = format(figure["value"], style)
    if figure["low"] is None:
        return value
    return f"{value} ({figure['low']:{style}} to {figure['high']:{style}})"


def other_verdict(other: Data) -> str:
    """Another metric's verdict as text: "But in MRR: does not hold (bigram vs unigram -0.003)"."""
    style = "+,.0f" if other["metric"] == "average_rank" else "+.3f"
    differences = ", ".join(
        f"{each['of']} {each['value']:{style}}" for each in other["differences"]
    )
    return f"But in {NAMES[other['metric']]}: {other['verdict']} ({differences})"


def corpus_name(report: Data) -> str:
    return printable(report["made_from"]["corpus"])


def corpus_line(report: Data) -> str:
    """One line with the corpus and its size, the pipeline, the version and the seed."""
    made_from, parts = report["made_from"], report["corpus"].items()
    sizes = [f"{name} {part['documents']:,} ({part['events']:,} events)" for name, part in parts]
    if left_out := report["training_documents_left_out"]:
        sizes.append(f"without {left_out:,} that repeat training documents")
    pipeline = "{parser} with the {coref} resolver, under spaCy {spacy} and narrative-spacy "
    pipelines = dict.fromkeys(
        (pipeline + "{narrative-spacy}").format_map(settings) if settings else "not recorded"
        for settings in made_from["extractions"]
    )
    return printable(
        f"Corpus: {corpus_name(report)}. Documents: {', '.join(sizes)}. "
        f"Pipeline: {'; '.join(pipelines)}. Run by narrative-spacy {made_from['version']} "
        f"(code {made_from['code'][:8]}) with seed {made_from['options']['seed']}."
    )


def jans_tables(study: Data) -> list[Table]:
    rows = {(row["selection"], row["skip"], row["ranker"]): row for row in study["combinations"]}
    return [
        _paper_choices(study, rows),
        _every_ranker(study),
        _every_combination(rows),
        _smoothing(study),
    ]


def _choices(rows: Combinations) -> list[list]:
    """The selections, the skips and the rankers, each in the order of the report."""
    return [list(dict.fromkeys(values)) for values in zip(*rows, strict=True)]


def _paper_choices(study: Data, rows: Combinations) -> Table:
    selections, skips, rankers = _choices(rows)
    compared = {
        **{f"{name} chains": ("1, 2", rows[name, 2, "bigram"]) for name in selections},
        **{SKIPS[skip]: ("3, 4", rows["all", skip, "bigram"]) for skip in skips},
        **{name: ("5, 6", rows["all", 2, name]) for name in rankers},
    }
    corpora = list(rows["all", 2, "bigram"]["paper"])
    return Table(
        "Tables 1 to 6",
        "Each row changes one choice of the paper's best model: all chains, 2-skip, bigram. "
        f"{study['tests']:,} tests on {study['events']}. The paper's columns give Recall@50 and "
        "average rank. A smaller vocabulary alone lowers the average rank.",
        ["Choice", "Tables", "Recall@50", "Average rank", "Vocabulary"]
        + [f"Paper, {name}" for name in corpora],
        [
            [name, tables, cell(row, "recall@50"), cell(row, "average_rank")]
            + [f"{row['vocabulary']:,}"]
            + ["{recall@50:.4f} / {average_rank:,}".format_map(row["paper"][c]) for c in corpora]
            for name, (tables, row) in compared.items()
        ],
    )


def _every_ranker(study: Data) -> Table:
    lemmas = study["bigram_on_lemmas"]
    rankers = study["rankers"] | ({"bigram, on lemmas": lemmas} if lemmas else {})
    return Table(
        "Every ranker",
        "All chains, on the same tests. The pair rankers count 2-skip bigrams.",
        ["Ranker", *NAMES.values()],
        [[name, *(cell(row, metric) for metric in NAMES)] for name, row in rankers.items()],
    )


def _every_combination(rows: Combinations) -> Table:
    selections, skips, rankers = _choices(rows)
    return Table(
        "The 27 combinations",
        "Recall@50 on the same tests.",
        ["Chains, bigrams", *rankers],
        [
            [f"{name}, {SKIPS[skip]}", *(cell(rows[name, skip, r], "recall@50") for r in rankers)]
            for name in selections
            for skip in skips
        ],
    )


def _smoothing(study: Data) -> Table:
    chosen, tried = study["smoothing"]["chosen"], study["smoothing"]["dev_recall@50"]
    return Table(
        "Smoothing",
        "Recall@50 on the development set. The paper names no smoothing, so each ranker uses its "
        "best: a floor under the count of an unseen pair, or a prior of that strength towards the "
        "unigram.",
        ["Smoothing", *chosen],
        [
            [name, *(f"{tried[r][name]:.3f}{' (chosen)' * (chosen[r] == name)}" for r in chosen)]
            for name in tried["bigram"]
        ],
    )


def belyy_tables(study: Data) -> list[Table]:
    return [_ablation(study), _by_length(study, "recall@50", 2), _by_length(study, "mrr", 3)]


def _ablation(study: Data) -> Table:
    return Table(
        "Table 2: ablation",
        "Each document's longest chain, as lemmas, under the novel protocol: "
        "{training_chains:,} training chains, a vocabulary of {vocabulary:,}, and {rules:,} rules "
        "at a support of {min_support:,}. {dev_tests:,} development tests.".format_map(study),
        ["Model", "Recall@50", "Paper"],
        [
            [name, cell(row, "recall@50"), f"{row['paper']['recall@50']:.2f}"]
            for name, row in study["ablation"].items()
        ],
    )


def _by_length(study: Data, metric: str, paper_digits: int) -> Table:
    return Table(
        f"Table 3: {NAMES[metric]} by the length of the context",
        "On the test set. The paper's figures are for UNI, UOP, BG and ARM.",
        ["Length", "Tests", *study["rankers"], "Paper"],
        [
            [length, f"{row['tests']:,}"]
            + [
                cell(figures, metric) if length == "all" else f"{figures[metric]['value']:.3f}"
                for figures in row["rankers"].values()
            ]
            + [" / ".join(f"{each[metric]:.{paper_digits}f}" for each in row["paper"].values())]
            for length, row in study["by_length"].items()
        ],
    )


TABLES = {"jans": jans_tables, "belyy": belyy_tables}


def markdown(report: Data) -> str:
    """The findings and tables as Markdown, aligned so that a terminal shows them well too."""
    blocks = [corpus_line(report), "### Findings"]
    blocks.append(
        "\n".join(
            f"- **{each['verdict'].capitalize()}** on {corpus_name(report)}: "
            f"{each['claim']}. {each['source']}"
            + "".join(f"\n  - {difference(figure)}" for figure in each["differences"])
            + "".join(f"\n  - {other_verdict(other)}" for other in each["other_metrics"])
            for each in findings(report)
        )
    )
    for name, paper in PAPERS.items():
        if name in report["skipped"]:
            blocks += [f"### {paper}", f"Not run: {report['skipped'][name]}."]
        for table in TABLES[name](report[name]) if name in report else ():
            blocks += [
                f"### {paper}. {table.title}",
                table.note,
                _pipe_table(table.header, table.rows),
            ]
    return "\n\n".join(blocks)


def _pipe_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    lines = [header, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
