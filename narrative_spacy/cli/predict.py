"""`narrative-spacy predict`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy import defaults
from narrative_spacy.cli.options import Coref, Json, Parser
from narrative_spacy.errors import NarrativeError


def predict(
    file: Annotated[str, typer.Argument(metavar="FILE|-", help="A text, or - for standard input.")],
    as_json: Json = False,
    html: Annotated[Path | None, typer.Option(help="Also write the document view here.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Show minor chains too.")] = False,
    model: Annotated[
        Path, typer.Option(help="A script model's folder.", show_default="the bundled one")
    ] = defaults.BUNDLED_MODEL,
    ranker: Annotated[str | None, typer.Option(show_default="the model's best")] = None,
    top: Annotated[int, typer.Option(min=1, help="Candidates for each gap.")] = 10,
    repeats: Annotated[
        bool, typer.Option("--repeats", help="Also predict verbs that the chain already has.")
    ] = False,
    stop_verbs: Annotated[
        str | None,
        typer.Option(help='Verbs never to predict, such as "say,go".', show_default="light verbs"),
    ] = None,
    specificity: Annotated[
        float, typer.Option(min=0, max=1, help="0 favours likely events, 1 telling ones.")
    ] = defaults.SPECIFICITY,
    parser: Parser = defaults.PARSER,
    coref: Coref = defaults.COREF,
) -> None:
    """Show a text's event chains, and predict what comes next or what a ___ stands for."""
    from narrative_spacy.atomic import new_file
    from narrative_spacy.components.pipeline import load
    from narrative_spacy.corpus.decoding import MAX_CHARACTERS, read_text
    from narrative_spacy.extraction import views

    if html is not None and html.is_file() and html.suffix.lower() not in (".html", ".htm"):
        raise NarrativeError(f"{html}: --html would overwrite it; name an .html file")
    if html is not None and html.resolve() == Path(file).resolve():
        raise NarrativeError(f"{html}: is also the input; choose another name")
    text = read_text(file)
    nlp = load(
        parser,
        coref,
        model,
        ranker=ranker,
        top=top,
        repeats=repeats,
        stop_verbs=stop_verbs,
        specificity=specificity,
    )
    nlp.max_length = MAX_CHARACTERS
    doc = nlp(text)
    if html is not None:
        from narrative_spacy.display.document import render

        with new_file(html) as path:
            path.write_text(render(doc, page=True, title=Path(file).name), "utf-8")
    if as_json:
        typer.echo(json.dumps(views.as_json(doc)))
    else:
        from narrative_spacy.display.terminal import print_document

        print_document(doc, everything=everything)
