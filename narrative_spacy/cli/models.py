"""The commands `split`, `train` and `evaluate`. An option that is None keeps its default."""

import json
from collections.abc import Callable, Collection, Iterator
from dataclasses import Field, fields
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from narrative_spacy import defaults
from narrative_spacy.cli.options import ChainFiles, Json, TextField
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.settings import RANKING, Settings
from narrative_spacy.outputs.text import counted, printable


def split(
    chains: ChainFiles,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for train, dev and test.")
    ],
    dev: Annotated[float, typer.Option(help="The share of documents for dev.")] = 0.1,
    test: Annotated[float, typer.Option(help="The share of documents for test.")] = 0.1,
    seed: Annotated[int, typer.Option(help="Another seed gives another split.")] = 0,
) -> None:
    """Split chains by document into train, dev and test. Reprints stay on one side.

    A document's part is chosen by a digest of the seed and its fingerprint, or of its events if it
    has no fingerprint, so the order of the input does not matter. Documents with equal chains of 20
    events or more count as reprints.
    """
    from narrative_spacy.corpus.chain_split import split_chains

    for part, count in split_chains(chains, output, dev=dev, test=test, seed=seed).items():
        typer.echo(f"{output / part}: {counted(count, 'document')}")


def with_settings(names: Collection[str] | None = None) -> Callable[[Any], Any]:
    """Give a command an option for each of these fields of `Settings`, in place of `**options`."""

    def parameter(setting: Field) -> Parameter:
        default, group = setting.default, setting.metadata["group"]
        if isinstance(default, tuple):
            default = ",".join(default)
        kind = int if default is None else type(default)
        shown = "follows the corpus" if setting.name == "min_support" else str(default).lower()
        option = typer.Option(
            help=setting.metadata["help"], show_default=shown, rich_help_panel=group
        )
        hint: Any = Annotated[kind | None, option]
        return Parameter(setting.name, Parameter.KEYWORD_ONLY, default=None, annotation=hint)

    def decorate(command: Any) -> Any:
        *own, _ = signature(command).parameters.values()
        added = [parameter(each) for each in fields(Settings) if not names or each.name in names]
        command.__signature__ = Signature([*own, *added])
        return command

    return decorate


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


LEARNED = "Learned ranker"

Rankers = Annotated[
    list[str] | None,
    typer.Option(
        "--ranker",
        help="unigram, pmi, ordered-pmi, bigram, arm, learned or your own. Repeat for several.",
        show_default="all",
    ),
]
Code = Annotated[Path | None, typer.Option(help="A Python file that registers your own rankers.")]


@with_settings()
def train(
    chains: ChainFiles,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the model.")],
    rankers: Rankers = None,
    code: Code = None,
    vectors: Annotated[
        str,
        typer.Option(
            help="A spaCy pipeline whose word vectors start the embeddings, or none.",
            rich_help_panel=LEARNED,
        ),
    ] = defaults.PARSER,
    start_from: Annotated[
        Path | None,
        typer.Option(help="A model whose weights to start from.", rich_help_panel=LEARNED),
    ] = None,
    rounds: Annotated[
        int,
        typer.Option(
            min=1,
            help="The most rounds. Each is one pass over the events, or a million of them.",
            rich_help_panel=LEARNED,
        ),
    ] = defaults.ROUNDS,
    seed: Annotated[
        int,
        typer.Option(
            min=0,
            help="The same seed and chains give the same model, in any order of files.",
            rich_help_panel=LEARNED,
        ),
    ] = 0,
    **options: Any,
) -> None:
    """Train a script model on chains."""
    from narrative_spacy.corpus.chain_files import read_chains
    from narrative_spacy.model.storage import check_destination
    from narrative_spacy.prediction.script_model import ScriptModel
    from narrative_spacy.rankers.registry import BUILT_IN, needs_words, run_code

    settings = _given(options)
    Settings(**settings)  # refuse bad settings before the chains are read
    check_destination(output)
    run_code(code)
    names = rankers or list(BUILT_IN)
    pipeline = None if vectors.lower() == "none" else vectors
    learned = {"vectors": pipeline, "start_from": start_from, "rounds": rounds, "seed": seed}
    model = ScriptModel.train(
        read_chains(chains, words=needs_words(names)),
        rankers=names,
        options={"learned": learned},
        **settings,
    )
    model.save(output)
    events = model.vocabulary.counts
    typer.echo(f"{output}: {events.sum():,} events of {counted(len(events), 'kind')}")
    if "arm" in model.rankers:
        itemsets = model.itemsets
        typer.echo(
            f"{counted(len(itemsets.support), 'itemset')} at a support of {itemsets.min_support}"
        )
    typer.echo(f"rankers: {', '.join(model.rankers)}")


@with_settings(RANKING)
def evaluate(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A folder that `train` wrote.")],
    chains: ChainFiles,
    rankers: Rankers = None,
    code: Code = None,
    as_json: Json = False,
    mcnc: Annotated[
        bool,
        typer.Option("--mcnc", help="Pick the next of five events after eight, with arguments."),
    ] = False,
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
    include_training: Annotated[
        bool, typer.Option("--include-training", help="Test on the model's training documents too.")
    ] = False,
    write_tests: Annotated[
        Path | None, typer.Option(help="Write the tests here, with each ranker's rank and guesses.")
    ] = None,
    window: Annotated[
        int, typer.Option(min=1, help="The most events written on each side of a gap.")
    ] = defaults.WINDOW,
    scores: Annotated[
        list[Path] | None,
        typer.Option(help="An outside system's rankings of those tests. Repeat for several."),
    ] = None,
    texts: Annotated[
        Path | None,
        typer.Option(
            exists=True, help="Test the pipeline on these texts, with and without the reader."
        ),
    ] = None,
    text_field: TextField = "text",
    **options: Any,
) -> None:
    """Run the narrative cloze test, under the model's protocol and by default its settings."""
    from narrative_spacy.corpus.chain_files import read_chains
    from narrative_spacy.evaluation import cloze
    from narrative_spacy.outputs.files import check_file
    from narrative_spacy.outputs.kinds import CLOZE_TESTS
    from narrative_spacy.prediction.script_model import ScriptModel
    from narrative_spacy.rankers.registry import needs_words, run_code

    if mcnc and (recall or by_length or texts):
        raise NarrativeError("--mcnc gives one accuracy, so no --recall, --by-length or --texts")
    if write_tests:
        check_file(write_tests, CLOZE_TESTS)
    run_code(code)
    loaded = ScriptModel.load(model).with_settings(**_given(options))
    names = rankers or loaded.rankers
    if not (len(loaded.statistics.document_keys) or include_training):
        typer.echo("this model does not know its training documents, so none is left out", err=True)
    tests = cloze.cloze_tests(
        loaded,
        read_chains(chains, words=mcnc or bool(write_tests) or needs_words(names)),
        selection="longest" if longest else "all",
        sample=None if mcnc else sample,
        include_training=include_training,
        seed=seed,
    )
    results = cloze.evaluate(
        loaded,
        tests,
        names,
        mcnc=mcnc,
        sample=sample if mcnc else None,
        scores=scores or (),
        write_tests=write_tests,
        window=window,
        seed=seed,
    )
    summary = results.summary(sorted({50, *(recall or ())}), seed=seed)
    if texts:
        from narrative_spacy.components.pipeline import load
        from narrative_spacy.evaluation.text_cloze import evaluate_on_texts

        read = _read_texts(texts, text_field, model)
        summary["on_texts"] = evaluate_on_texts(
            load(model=None), loaded, read, include_training=include_training
        )
    if as_json:
        typer.echo(json.dumps(summary, indent=1))
    else:
        _print_tables(summary, outside_systems=len(scores or ()), by_length=by_length)


def _read_texts(path: Path, text_field: str, model: Path) -> Iterator[str]:
    """The texts of a file or folder, read as they are needed. What is unreadable is reported."""
    from narrative_spacy.texts.documents import Document, ReadOptions
    from narrative_spacy.texts.formats import read_file
    from narrative_spacy.texts.inputs import find_inputs

    for file in find_inputs([path], model):
        for item in read_file(file, ReadOptions(text_field=text_field)):
            if isinstance(item, Document):
                yield item.text
            else:
                typer.echo(printable(str(item)), err=True)


def _print_tables(summary: dict[str, Any], *, outside_systems: int, by_length: bool) -> None:
    """The paired differences are those of the outside systems, or else of the last ranker."""
    from narrative_spacy.evaluation.results import difference_table, length_tables, metric_table

    typer.echo(metric_table(summary))
    if len(rankers := list(summary["rankers"])) > 1:
        typer.echo(f"\n{difference_table(summary, rankers[-max(1, outside_systems) :])}")
    if by_length:
        typer.echo(f"\n{length_tables(summary)}")
    if "on_texts" in summary:
        from narrative_spacy.evaluation.text_cloze import text_table

        typer.echo(f"\n{text_table(summary['on_texts'])}")
