"""`narrative-spacy split-tales`."""

from pathlib import Path
from typing import Annotated

import typer


def split_tales(
    books: Annotated[
        list[str], typer.Argument(metavar="BOOKS...", help="Plain-text books, or their folders.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .jsonl file to write.")],
) -> None:
    """Split collections such as Lang's Fairy Books into tales, ready for `extract`."""
    from narrative_spacy.corpus.tales import write_tales
    from narrative_spacy.display.plain import counted, printable

    counts = write_tales(books, output)
    for name, count in [*counts.items(), (str(output), sum(counts.values()))]:
        typer.echo(printable(f"{name}: {counted(count, 'tale')}"))
