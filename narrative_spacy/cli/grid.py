"""`narrative-spacy grid`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy.cli.options import ChainFiles, Json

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
    sample: Annotated[int, typer.Option(min=1, help="The most tests that a model gets.")] = 100_000,
    seed: Annotated[int, typer.Option(min=0, help="For the split, sample and intervals.")] = 0,
    as_json: Json = False,
) -> None:
    """Run both papers' experiments, print the tables, and write a report with plots."""
    from narrative_spacy.display.report_tables import markdown
    from narrative_spacy.reproduce import EXPERIMENTS, HTML, JSON, write_report

    report, new = write_report(
        chains,
        output,
        dev=dev or (),
        test=test or (),
        only=only or EXPERIMENTS,
        title=title,
        sample=sample,
        seed=seed,
    )
    typer.echo(json.dumps(report, indent=1) if as_json else markdown(report))
    if new and "jans" in report:
        typer.echo(f"The 27 combinations took {report['jans']['seconds']:.1f} s.", err=True)
    state = "Wrote" if new else "Up to date:"
    typer.echo(f"{state} {output / HTML} and {output / JSON}", err=True)
