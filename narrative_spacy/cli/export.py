"""The `export` command, which writes chains and models in formats that other tools read."""

from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy.cli.options import ChainFiles, Texts
from narrative_spacy.outputs.text import counted


def export(
    chains: ChainFiles,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="A .txt, .txt.gz, .jsonl or .jsonl.gz file; .csv for a table."
        ),
    ],
    table: Annotated[
        str | None,
        typer.Option(
            help="events, characters, mentions, quotes or sections. "
            "Of a model's folder: events, skipgrams, itemsets or rules.",
            show_default="events, for a .csv file",
        ),
    ] = None,
    passages: Annotated[
        bool, typer.Option("--passages", help="Add each row's sentence to a table.")
    ] = False,
    texts: Texts = None,
) -> None:
    """Write chains as Nachos text or JSON Lines, or a table of them or of a model as CSV.

    The CSV is UTF-8 that Excel opens as such. Aliases are joined with "; ", and text that a
    spreadsheet would run as a formula gets an apostrophe before it.
    """
    if table or passages or texts or output.suffix.lower() == ".csv":
        from narrative_spacy.analysis.tables import export_table

        rows = export_table(
            chains, table or "events", output, passages=passages, texts=texts or None
        )
        written = counted(rows, "row")
    else:
        from narrative_spacy.corpus.chain_export import export_chains

        written = counted(export_chains(chains, output), "event")
    typer.echo(f"{output}: {written}")
