"""`narrative-spacy scripts`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy import defaults
from narrative_spacy.atomic import new_file
from narrative_spacy.cli.options import Json
from narrative_spacy.display.plain import printable


def scripts(
    model: Annotated[
        Path, typer.Argument(metavar="[MODEL]", show_default="the bundled model")
    ] = defaults.BUNDLED_MODEL,
    about: Annotated[
        list[str] | None,
        typer.Option(help="An event that each script holds, as verb or verb/dep. Up to four."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many scripts to show.")] = 30,
    size: Annotated[int, typer.Option(help="The most events in a script, from 3 to 20.")] = 7,
    as_json: Json = False,
    svg: Annotated[Path | None, typer.Option(help="Also draw the graphs in this file.")] = None,
) -> None:
    """Induce scripts: sets of events that belong together, partially ordered."""
    from narrative_spacy.induction.scripts import induce_scripts

    found = induce_scripts(model, about=about or (), top=top, size=size)
    if svg and found:
        from narrative_spacy.display.graphs import draw_scripts

        with new_file(svg) as path:
            path.write_text(draw_scripts(found), encoding="utf-8")
    if as_json:
        typer.echo(json.dumps([asdict(script) for script in found]))
    else:
        for rank, script in enumerate(found, 1):
            typer.echo(printable(f"{rank:>2}. {script.score:.2f}  {script}"))
    if not found:
        typer.echo("no script found: no three such events meet more often than by chance", err=True)
