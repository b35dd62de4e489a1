"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy.coref import registry

Parser = Annotated[
    str,
    typer.Option(help="A spaCy pipeline or its folder, with the labels of spaCy's English ones."),
]
Coref = Annotated[str, typer.Option(help=f"The coreference resolver: {registry.NAMES}.")]
CorefWeights = Annotated[
    str | None, typer.Option(help="The resolver's weights.", show_default="the bundled ones")
]
CastFile = Annotated[
    Path | None, typer.Option(help="A cast file, which says who is who: see the cast command.")
]
Gpu = Annotated[
    bool | None,
    typer.Option(help="Demand a GPU, or keep to the CPU.", show_default="a transformer takes one"),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ChainFiles = Annotated[
    list[Path],
    typer.Argument(metavar="CHAINS...", help="Shard folders, or Parquet, Nachos or JSONL files."),
]
Format = Annotated[
    str | None,
    typer.Option(
        help="text, html, markdown, docx, rtf, epub, pdf, jsonl, json, csv, xlsx, parquet, docbin, "
        "subtitles, newsml or gigaword.",
        show_default="by each file's name and first bytes",
    ),
]
TextField = Annotated[str, typer.Option(help="The field or column with the text.")]
Encoding = Annotated[
    str | None,
    typer.Option(help="Such as cp1250.", show_default="UTF-8, UTF-16 or Windows-1252"),
]
Texts = Annotated[
    list[str] | None,
    typer.Option(
        help="A file, folder or glob with the documents, for their passages.",
        show_default="where extract read them",
    ),
]
