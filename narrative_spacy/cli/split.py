"""`narrative-spacy split`."""

from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy.cli.options import ChainFiles


def split(
    chains: ChainFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for train, dev and test.")
    ],
    dev: Annotated[float, typer.Option(help="The share of documents for dev.")] = 0.1,
    test: Annotated[float, typer.Option(help="The share of documents for test.")] = 0.1,
    seed: Annotated[int, typer.Option(help="Another seed gives another split.")] = 0,
) -> None:
    """Split chains by document into train, dev and test. Reprints stay on one side."""
    from narrative_spacy.corpus.chain_split import split_chains

    for part, count in split_chains(chains, output, dev=dev, test=test, seed=seed).items():
        typer.echo(f"{output / part}: {count:,} document{'s' * (count != 1)}")
