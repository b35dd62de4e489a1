"""`narrative-spacy export`."""

from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy.cli.options import ChainFiles


def export(
    chains: ChainFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .txt, .txt.gz, .jsonl or .jsonl.gz file.")
    ],
) -> None:
    """Write chains as Nachos text or JSON Lines."""
    from narrative_spacy.corpus.chain_export import export_chains

    typer.echo(f"{output}: {export_chains(chains, output):,} events")
