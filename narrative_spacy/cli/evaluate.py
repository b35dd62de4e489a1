"""`narrative-spacy evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from narrative_spacy.cli import train as shared
from narrative_spacy.cli.options import ChainFiles, Json
from narrative_spacy.model.settings import Selection


def evaluate(
    context: typer.Context,
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A folder that `train` wrote.")],
    chains: ChainFiles,
    rankers: shared.Rankers = None,
    code: shared.Code = None,
    as_json: Json = False,
    recall: Annotated[
        list[int] | None, typer.Option(min=1, help="Give Recall@N too. Repeat for several.")
    ] = None,
    by_length: Annotated[
        bool, typer.Option("--by-length", help="Add tables by the length of the context.")
    ] = False,
    longest: Annotated[
        bool, typer.Option("--longest", help="Test only each document's longest chain.")
    ] = False,
    sample: Annotated[int | None, typer.Option(min=1, help="Run only this many tests.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the sample, choices and intervals.")] = 0,
    smoothing: shared.Smoothing = None,
    strength: shared.Strength = None,
    floor: shared.Floor = None,
    prune_support: shared.PruneSupport = None,
    prune_interest: shared.PruneInterest = None,
    min_interest: shared.MinInterest = None,
    prior: shared.Prior = None,
    binary: shared.Binary = None,
) -> None:
    """Run the narrative cloze test, under the model's protocol and by default its settings."""
    from narrative_spacy.corpus.chain_files import read_chains
    from narrative_spacy.evaluation import cloze
    from narrative_spacy.evaluation.summary_text import length_tables, metric_table
    from narrative_spacy.rankers.registry import needs_words, run_code
    from narrative_spacy.script_model import ScriptModel

    run_code(code)
    loaded = ScriptModel.load(model).with_settings(**shared.given_settings(context))
    names = rankers or loaded.rankers
    held_out = read_chains(chains, words=needs_words(names))
    selection: Selection = "longest" if longest else "all"
    tests = cloze.cloze_tests(loaded, held_out, selection=selection, sample=sample, seed=seed)
    results = cloze.evaluate(loaded, tests, names, seed=seed)
    summary = results.summary(sorted({50, *(recall or ())}), seed=seed)
    typer.echo(json.dumps(summary, indent=1) if as_json else metric_table(summary))
    if by_length and not as_json:
        typer.echo(f"\n{length_tables(summary)}")
