"""`narrative-spacy extract`."""

import logging
import time
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from narrative_spacy import defaults
from narrative_spacy.cli.options import Coref, Parser

if TYPE_CHECKING:
    from narrative_spacy.corpus.jobs.run import Summary

SOME_FAILED = 3
_FAILURES_SHOWN = 10


def extract(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Files, folders or quoted globs.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the shards.")],
    parser: Parser = defaults.PARSER,
    coref: Coref = defaults.COREF,
    format: Annotated[
        str | None,
        typer.Option(
            help="text, jsonl, json, csv, parquet, docbin, newsml or gigaword.",
            show_default="by each file's name and first bytes",
        ),
    ] = None,
    text_field: Annotated[str, typer.Option(help="The field or column with the text.")] = "text",
    id_field: Annotated[
        str | None, typer.Option(help="The field or column with the id.", show_default="id")
    ] = None,
    narrative_only: Annotated[
        bool, typer.Option("--narrative-only", help="Drop tables of figures and headline digests.")
    ] = False,
    engine: Annotated[str, typer.Option(help="local or ray.")] = "local",
    workers: Annotated[
        int | None, typer.Option(help="Worker processes.", show_default="all cores, within memory")
    ] = None,
    gpu: Annotated[bool, typer.Option("--gpu", help="Parse on GPUs.")] = False,
    address: Annotated[
        str | None, typer.Option(help="The Ray cluster to join.", show_default="a private one")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace shards from other input or settings.")
    ] = False,
) -> None:
    """Turn texts into chain shards. The same command finishes a run that was stopped."""
    from narrative_spacy import extract_corpus

    logger = logging.getLogger("narrative_spacy.corpus")
    logger.setLevel(logging.INFO)
    logger.handlers = [logging.StreamHandler()]
    start = time.perf_counter()
    try:
        summary = extract_corpus.extract(
            inputs,
            output,
            parser=parser,
            coref=coref,
            format=format,
            text_field=text_field,
            id_field=id_field,
            narrative_only=narrative_only,
            engine=engine,
            workers=workers,
            gpu=gpu,
            address=address,
            overwrite=overwrite,
        )
    except KeyboardInterrupt:
        typer.echo("stopped; the same command finishes what is missing", err=True)
        raise typer.Exit(130) from None
    _print_summary(summary, output, time.perf_counter() - start)
    if summary.failed:
        raise typer.Exit(SOME_FAILED)


def _print_summary(summary: "Summary", output: Path, seconds: float) -> None:
    from narrative_spacy.corpus.jobs.folder import ShardFolder
    from narrative_spacy.corpus.jobs.plan import read_skipped

    folder = ShardFolder(output)
    counts = {name: getattr(summary, name) for name in ("documents", "words", "chains", "events")}
    listed = ", ".join(f"{n:,} {name[:-1] if n == 1 else name}" for name, n in counts.items())
    typer.echo(f"{output}: {listed} ({seconds:,.1f} s)")
    if summary.dropped:
        causes = ", ".join(f"{cause}: {count:,}" for cause, count in summary.dropped.items())
        typer.echo(f"{sum(summary.dropped.values()):,} dropped ({causes}); see {folder.dropped}")
    if summary.failed:
        for failure in islice(read_skipped(folder.failures), _FAILURES_SHOWN):
            typer.echo(f"failed: {failure}", err=True)
        typer.echo(f"{summary.failed:,} failed; see {folder.failures}", err=True)
