"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy.coref import registry

Parser = Annotated[str, typer.Option(help="An installed English spaCy pipeline, or its folder.")]
Coref = Annotated[str, typer.Option(help=f"The coreference resolver: {registry.NAMES}.")]
CorefWeights = Annotated[
    str | None, typer.Option(help="The resolver's weights.", show_default="the bundled ones")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ChainFiles = Annotated[
    list[Path],
    typer.Argument(metavar="CHAINS...", help="Shard folders, or Parquet, Nachos or JSONL files."),
]
