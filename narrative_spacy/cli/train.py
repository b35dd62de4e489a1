"""`narrative-spacy train`, and the ranking options that `evaluate` shares. None sets nothing."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from narrative_spacy import defaults
from narrative_spacy.cli.options import ChainFiles
from narrative_spacy.model.settings import Settings


def setting(name: str, help: str, panel: str = "Chains") -> Any:
    """The option for a field of `Settings`."""
    default = getattr(Settings(), name)
    shown = ",".join(default) if isinstance(default, tuple) else str(default).lower()
    if name == "min_support":
        shown = "follows the corpus"
    return typer.Option(help=help, show_default=shown, rich_help_panel=panel)


def given_settings(context: typer.Context) -> dict[str, Any]:
    """The fields of `Settings` that the command line sets."""
    values = {field.name: context.params.get(field.name) for field in fields(Settings)}
    return {name: value for name, value in values.items() if value is not None}


PAIRS, RULES, LEARNED = "Pair rankers", "Rules", "Learned ranker"

Rankers = Annotated[
    list[str] | None,
    typer.Option(
        "--ranker",
        help="unigram, pmi, ordered-pmi, bigram, arm, learned or your own. Repeat for several.",
        show_default="all",
    ),
]
Code = Annotated[Path | None, typer.Option(help="A Python file that registers your own rankers.")]
Smoothing = Annotated[str | None, setting("smoothing", "unigram, floor or backoff.", PAIRS)]
Strength = Annotated[
    float | None, setting("strength", "The weight of the unigram, in events.", PAIRS)
]
Floor = Annotated[float | None, setting("floor", "The count of an unseen pair.", PAIRS)]
PruneSupport = Annotated[
    bool | None, setting("prune_support", "Back off below the support.", PAIRS)
]
PruneInterest = Annotated[
    bool | None, setting("prune_interest", "Back off below the interestingness.", PAIRS)
]
MinInterest = Annotated[
    float | None, setting("min_interest", "The least interestingness of a rule.", RULES)
]
Prior = Annotated[str | None, setting("prior", "none, position or posterior.", RULES)]
Binary = Annotated[bool | None, setting("binary", "Use only rules of two events.", RULES)]


def train(
    context: typer.Context,
    chains: ChainFiles,
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the model.")],
    rankers: Rankers = None,
    code: Code = None,
    protocol: Annotated[
        str | None, setting("protocol", "all, or novel: no repeats, nor the ten commonest events.")
    ] = None,
    roles: Annotated[str | None, setting("roles", "Roles with commas between, or all.")] = None,
    surface: Annotated[bool | None, setting("surface", "Verbs as written, not lemmas.")] = None,
    particles: Annotated[bool | None, setting("particles", "Tell give_up from give.")] = None,
    selection: Annotated[
        str | None, setting("selection", "all, long (five events or more) or longest chains.")
    ] = None,
    min_count: Annotated[int | None, setting("min_count", "Leave out rarer events.")] = None,
    counting: Annotated[
        str | None, setting("counting", "Count skipgrams, or chains with both events.", PAIRS)
    ] = None,
    skip: Annotated[
        int | None, setting("skip", "The most events within a pair; -1 for any.", PAIRS)
    ] = None,
    smoothing: Smoothing = None,
    strength: Strength = None,
    floor: Floor = None,
    prune_support: PruneSupport = None,
    prune_interest: PruneInterest = None,
    min_support: Annotated[
        int | None, setting("min_support", "The fewest chains that hold an itemset.", RULES)
    ] = None,
    min_interest: MinInterest = None,
    max_size: Annotated[
        int | None, setting("max_size", "The most events in an itemset.", RULES)
    ] = None,
    max_length: Annotated[
        int | None, setting("max_length", "Mine longer chains in pieces of this length.", RULES)
    ] = None,
    max_itemsets: Annotated[
        int | None, setting("max_itemsets", "Refuse a support that gives more.", RULES)
    ] = None,
    prior: Prior = None,
    binary: Binary = None,
    vectors: Annotated[
        str,
        typer.Option(help="A spaCy pipeline with word vectors, or none.", rich_help_panel=LEARNED),
    ] = defaults.PARSER,
    start_from: Annotated[
        Path | None,
        typer.Option(help="A model whose weights to start from.", rich_help_panel=LEARNED),
    ] = None,
    rounds: Annotated[
        int, typer.Option(min=1, help="The most rounds of training.", rich_help_panel=LEARNED)
    ] = defaults.ROUNDS,
    seed: Annotated[int, typer.Option(min=0, help="The random seed.", rich_help_panel=LEARNED)] = 0,
) -> None:
    """Train a script model on chains."""
    from narrative_spacy.corpus.chain_files import read_chains
    from narrative_spacy.display.plain import counted
    from narrative_spacy.model.storage import check_destination
    from narrative_spacy.rankers.registry import BUILT_IN, needs_words, run_code
    from narrative_spacy.script_model import ScriptModel

    settings = given_settings(context)
    Settings(**settings)  # faults show before the chains are read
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
