"""`narrative-spacy train-coref`."""

from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy import defaults


def train_coref(
    folders: Annotated[
        list[Path],
        typer.Argument(help="Folders of LitBank's .conll files or GUM's .conllu files."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file of weights to write.")],
    parser: Annotated[
        list[str] | None,
        typer.Option(
            help=f"A pipeline whose parses to learn from ({defaults.PARSER}); repeatable."
        ),
    ] = None,
    seed: int = 0,
) -> None:
    """Train the built-in coreference resolver."""
    from narrative_spacy.atomic import new_file
    from narrative_spacy.coref.training.corpora import read_folder
    from narrative_spacy.coref.training.recipe import train_weights

    documents = [document for folder in folders for document in read_folder(folder)]
    with new_file(output) as path:
        path.write_bytes(train_weights(documents, parser or [defaults.PARSER], seed).to_bytes())
    typer.echo(f"Trained on {len(documents)} documents. Wrote {output}")
