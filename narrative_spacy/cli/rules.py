"""`narrative-spacy rules`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy import defaults
from narrative_spacy.cli.options import Json
from narrative_spacy.errors import NarrativeError


def rules(
    model: Annotated[
        Path, typer.Argument(metavar="[MODEL]", show_default="the bundled model")
    ] = defaults.BUNDLED_MODEL,
    about: Annotated[
        list[str] | None, typer.Option(help="An event on either side, as verb or verb/dep.")
    ] = None,
    given: Annotated[list[str] | None, typer.Option(help="An event of the antecedent.")] = None,
    then: Annotated[str | None, typer.Option(help="The consequent.")] = None,
    size: Annotated[int | None, typer.Option(min=1, help="The antecedent's size.")] = None,
    order: Annotated[str, typer.Option(help="association, support or interest.")] = "association",
    top: Annotated[int, typer.Option(min=0, help="How many rules to show; 0 for all.")] = 20,
    as_json: Json = False,
) -> None:
    """List and search a model's association rules."""
    from narrative_spacy.evaluation.summary_text import aligned
    from narrative_spacy.model.rule_search import search_rules
    from narrative_spacy.script_model import ScriptModel

    loaded = ScriptModel.load(model)
    if "arm" not in loaded.rankers:
        raise NarrativeError(f"{model}: has no rules; train it with --ranker arm")
    found = search_rules(
        loaded.rules,
        loaded.vocabulary,
        about=about or (),
        given=given or (),
        then=then,
        size=size,
        order=order,
        top=top or None,
    )
    if as_json:
        typer.echo(json.dumps([asdict(rule) for rule in found]))
    elif found:
        rows = [
            [str(rule), f"{rule.support:,}", f"{rule.interest:.2g}", f"{rule.lift:.1f}"]
            for rule in found
        ]
        typer.echo(aligned([["rule", "support", "interest", "lift"], *rows]))
    else:
        typer.echo("no rule matches", err=True)
