"""The commands that read text: `predict`, `cast` and `extract`."""

import json
import logging
import time
import warnings
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from narrative_spacy import defaults
from narrative_spacy.cli.options import (
    CastFile,
    Coref,
    CorefWeights,
    Encoding,
    Format,
    Gpu,
    Json,
    Parser,
    TextField,
)
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.text import counted, printable

if TYPE_CHECKING:
    from narrative_spacy.jobs.run import Summary

_EXIT_SOME_FAILED = 3
_EXIT_INTERRUPTED = 130
_FAILURES_SHOWN = 10


def predict(
    file: Annotated[str, typer.Argument(metavar="FILE|-", help="A text, or - for standard input.")],
    as_json: Json = False,
    html: Annotated[Path | None, typer.Option(help="Also write the document view here.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every chain, event and prediction.")
    ] = False,
    model: Annotated[
        Path, typer.Option(help="A script model's folder.", show_default="the bundled one")
    ] = defaults.BUNDLED_MODEL,
    ranker: Annotated[
        str | None, typer.Option(help="The ranker that predicts.", show_default="the model's best")
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="Rank this many candidates for each gap, with their evidence; 0 for all.",
            show_default="three guesses, and 10 with --all, --json or --html",
        ),
    ] = None,
    repeats: Annotated[
        bool | None,
        typer.Option(help="Also predict verbs that the chain has.", show_default="in a ___"),
    ] = None,
    stop_verbs: Annotated[
        str | None,
        typer.Option(
            help='Verbs never to predict, such as "say,go".',
            show_default="light verbs, but none in a ___",
        ),
    ] = None,
    specificity: Annotated[
        float | None,
        typer.Option(
            min=0,
            max=1,
            help="0 favours frequent events, 1 those specific to the context.",
            show_default=f"{defaults.SPECIFICITY}, but 0 in a ___",
        ),
    ] = None,
    reader: Annotated[bool, typer.Option(help="Read the words too, not only the chains.")] = True,
    parser: Parser = defaults.PARSER,
    coref: Coref = defaults.COREF,
    coref_weights: CorefWeights = None,
    cast: CastFile = None,
    format: Format = None,
    text_field: TextField = "text",
    encoding: Encoding = None,
    gpu: Gpu = None,
) -> None:
    """Show a text's event chains, and predict what comes next or what a ___ stands for.

    It prints three guesses for each main character, and then the chains. Piped, it prints plain
    lines that each open with their chain's name, for grep.
    """
    from narrative_spacy.components import views
    from narrative_spacy.components.pipeline import load
    from narrative_spacy.coref.cast.cast_table import MissingPassage
    from narrative_spacy.outputs.files import check_file, output_file
    from narrative_spacy.outputs.kinds import PAGE
    from narrative_spacy.texts.decoding import MAX_CHARACTERS
    from narrative_spacy.texts.documents import ReadOptions
    from narrative_spacy.texts.formats import read_text

    if html is not None:
        if html.resolve() == Path(file).resolve():
            raise NarrativeError(
                f"{html}: is also the input; choose another name, so as not to overwrite it"
            )
        check_file(html, PAGE)
    text = read_text(file, ReadOptions(format, text_field, encoding=encoding))
    nlp = load(
        parser,
        coref,
        model,
        coref_weights=coref_weights,
        cast=cast,
        gpu=gpu,
        ranker=ranker,
        top=defaults.TOP if top is None else top,
        repeats=repeats,
        stop_verbs=stop_verbs,
        specificity=specificity,
        reader=reader,
    )
    nlp.max_length = MAX_CHARACTERS
    with warnings.catch_warnings():
        warnings.simplefilter("error", MissingPassage)
        doc = nlp(text)
    if html is not None:
        from narrative_spacy.display.document import render

        with output_file(html, PAGE) as path:
            path.write_text(render(doc, page=True, title=Path(file).name), "utf-8")
    if as_json:
        typer.echo(json.dumps(views.to_json(doc)))
    else:
        from narrative_spacy.display.terminal import print_document

        print_document(doc, everything=everything, ranks=top is not None)


def cast(
    file: Annotated[str, typer.Argument(metavar="FILE|-", help="A text, or - for standard input.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .csv file to write.")],
    parser: Parser = defaults.PARSER,
    coref: Coref = defaults.COREF,
    coref_weights: CorefWeights = None,
    format: Format = None,
    text_field: TextField = "text",
    encoding: Encoding = None,
    gpu: Gpu = None,
) -> None:
    """Draft a cast file, to correct in a spreadsheet and give to --cast.

    The draft has a row for each alias of each person who is mentioned more than once, with its
    count and its first use. It never replaces an existing file.
    """
    from narrative_spacy.analysis.cast_draft import HEADER, draft_cast
    from narrative_spacy.components.pipeline import load
    from narrative_spacy.outputs.files import check_file
    from narrative_spacy.outputs.kinds import DRAFT
    from narrative_spacy.outputs.spreadsheets import write_csv
    from narrative_spacy.texts.decoding import MAX_CHARACTERS
    from narrative_spacy.texts.documents import ReadOptions
    from narrative_spacy.texts.formats import read_text

    check_file(output, DRAFT)
    text = read_text(file, ReadOptions(format, text_field, encoding=encoding))
    nlp = load(parser, coref, None, coref_weights=coref_weights, gpu=gpu)
    nlp.max_length = MAX_CHARACTERS
    rows = draft_cast(nlp(text, disable=["event_tagger", "chain_extractor"]))
    write_csv(output, HEADER, rows, DRAFT)
    characters = counted(len({row.character for row in rows}), "character")
    typer.echo(printable(f"{output}: {characters} in {counted(len(rows), 'row')}"))


def extract(
    context: typer.Context,
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Files, folders or quoted globs.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the shards.")],
    parser: Parser = defaults.PARSER,
    coref: Coref = defaults.COREF,
    coref_weights: CorefWeights = None,
    cast: CastFile = None,
    format: Format = None,
    text_field: TextField = "text",
    id_field: Annotated[
        str | None, typer.Option(help="The field or column with the id.", show_default="id")
    ] = None,
    encoding: Encoding = None,
    narrative_only: Annotated[
        bool, typer.Option("--narrative-only", help="Drop tables of figures and headline digests.")
    ] = False,
    engine: Annotated[str, typer.Option(help="local or ray.")] = "local",
    workers: Annotated[
        int | None, typer.Option(help="Worker processes.", show_default="all cores, within memory")
    ] = None,
    gpu: Gpu = None,
    precision: Annotated[
        str, typer.Option(help="auto, float32, bfloat16 or int8, for a transformer on a CPU.")
    ] = "auto",
    address: Annotated[
        str | None, typer.Option(help="The Ray cluster to join.", show_default="a private one")
    ] = None,
    prune: Annotated[
        bool, typer.Option("--prune", help="Drop the chains of documents that are no longer there.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the chains of another corpus or settings.")
    ] = False,
) -> None:
    """Turn texts into chain shards. The same command resumes, and parses only what is new.

    The exit status is 3 if the run finished but some documents failed, and 130 after Ctrl-C.
    """
    from narrative_spacy.jobs.extract import extract as extract_corpus

    logger = logging.getLogger("narrative_spacy.jobs")
    logger.setLevel(logging.INFO)
    logger.handlers = [logging.StreamHandler()]
    start = time.perf_counter()
    try:
        summary = extract_corpus(**context.params)
    except KeyboardInterrupt:
        typer.echo("stopped; the same command finishes what is missing", err=True)
        raise typer.Exit(_EXIT_INTERRUPTED) from None
    _print_summary(summary, output, time.perf_counter() - start)
    if summary.failed:
        raise typer.Exit(_EXIT_SOME_FAILED)


def _print_summary(summary: "Summary", output: Path, seconds: float) -> None:
    from narrative_spacy.corpus.shard_folder import ShardFolder
    from narrative_spacy.jobs.plan import read_skipped

    folder = ShardFolder(output)
    nouns = ("document", "word", "chain", "event")
    listed = ", ".join(counted(getattr(summary, f"{noun}s"), noun) for noun in nouns)
    typer.echo(printable(f"{output}: {listed} ({seconds:,.1f} s)"))
    if summary.dropped:
        causes = ", ".join(f"{cause}: {count:,}" for cause, count in summary.dropped.items())
        typer.echo(
            printable(f"{sum(summary.dropped.values()):,} dropped ({causes}); see {folder.dropped}")
        )
    if summary.failed:
        for failure in islice(read_skipped(folder.failures), _FAILURES_SHOWN):
            typer.echo(printable(f"failed: {failure}"), err=True)
        typer.echo(printable(f"{summary.failed:,} failed; see {folder.failures}"), err=True)
