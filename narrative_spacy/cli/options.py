"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Parser = Annotated[str, typer.Option(help="An installed English spaCy pipeline, or its folder.")]
Coref = Annotated[str, typer.Option(help="The coreference resolver: builtin or coreferee.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ChainFiles = Annotated[
    list[Path],
    typer.Argument(metavar="CHAINS...", help="Shard folders, or Parquet, Nachos or JSONL files."),
]
