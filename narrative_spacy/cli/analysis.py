"""The commands that show what was learned: `rules`, `scripts` and `grid`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from narrative_spacy import defaults
from narrative_spacy.cli.options import ChainFiles, Json
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.files import check_file, output_file
from narrative_spacy.outputs.kinds import DRAWING
from narrative_spacy.outputs.text import printable

Model = Annotated[Path, typer.Argument(metavar="[MODEL]", show_default="the bundled model")]


def rules(
    model: Model = defaults.BUNDLED_MODEL,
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
    from narrative_spacy.analysis.rules import search_rules
    from narrative_spacy.outputs.text import aligned
    from narrative_spacy.prediction.script_model import ScriptModel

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


def scripts(
    model: Model = defaults.BUNDLED_MODEL,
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
    from narrative_spacy.analysis.scripts import induce_scripts

    if svg:
        check_file(svg, DRAWING)
    found = induce_scripts(model, about=about or (), top=top, size=size)
    if svg and found:
        from narrative_spacy.display.graphs import draw_scripts

        with output_file(svg, DRAWING) as path:
            path.write_text(draw_scripts(found), encoding="utf-8")
    if as_json:
        typer.echo(json.dumps([asdict(script) for script in found]))
    else:
        for rank, script in enumerate(found, 1):
            typer.echo(printable(f"{rank:>2}. {script.score:.2f}  {script}"))
    if not found:
        typer.echo("no script found: no three such events meet more often than by chance", err=True)


HELD_OUT = "a tenth of the documents of CHAINS"


def grid(
    chains: ChainFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for report.html and report.json.")
    ] = Path("report"),
    dev: Annotated[
        list[Path] | None, typer.Option(help="Development chains.", show_default=HELD_OUT)
    ] = None,
    test: Annotated[
        list[Path] | None, typer.Option(help="Test chains.", show_default=HELD_OUT)
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(help="jans, belyy or learned. Repeat for several.", show_default="all three"),
    ] = None,
    title: Annotated[str, typer.Option(help="The report's heading.")] = "Script induction results",
    corpus: Annotated[
        str | None, typer.Option(help="The corpus's name in the report.", show_default="its path")
    ] = None,
    sample: Annotated[int, typer.Option(min=1, help="The most tests that a model gets.")] = 100_000,
    seed: Annotated[int, typer.Option(min=0, help="For the split, sample and intervals.")] = 0,
    as_json: Json = False,
) -> None:
    """Run both papers' experiments, print the tables, and write a report with plots."""
    from narrative_spacy.reproduce.report import EXPERIMENTS, HTML, JSON, write_report
    from narrative_spacy.reproduce.tables import markdown

    options: Any = {"only": only or EXPERIMENTS, "title": title, "sample": sample, "seed": seed}
    report, new = write_report(
        chains, output, dev=dev or (), test=test or (), corpus=corpus, **options
    )
    typer.echo(json.dumps(report, indent=1) if as_json else markdown(report))
    if new and "jans" in report:
        typer.echo(f"The 27 combinations took {report['jans']['seconds']:.1f} s.", err=True)
    state = "Wrote" if new else "Up to date:"
    typer.echo(f"{state} {output / HTML} and {output / JSON}", err=True)
