"""A document's chains and predictions, as tables on a terminal and plain lines elsewhere."""

import sys
from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text
from spacy.tokens import Doc

from narrative_spacy.components.views import Cloze, DocEvent
from narrative_spacy.display.cast import (
    ChainEntry,
    antecedent,
    main_and_minor_chains,
    score,
    wording,
)
from narrative_spacy.model.queries import Candidate
from narrative_spacy.outputs.text import counted, printable

NEARBY = 12  # events that are printed on each side of a gap
NAMED = 10  # chains that are named among those left out
GUESSES = 3  # candidates in the opening line of each prediction
REASONS = 3  # pieces of evidence for each candidate
MORE = "--top 10 ranks more guesses, with their scores and evidence."


def print_document(doc: Doc, *, everything: bool = False, ranks: bool = False) -> None:
    """Print the best guesses for the main chains, and then those chains, or all with `everything`.

    With either option, each chain is followed by its ranked candidates and their evidence.
    """
    main, rest = main_and_minor_chains(doc, everything=everything)
    console, ranks = Console(markup=False, emoji=False, highlight=False), ranks or everything
    if not main:
        print("No events found.")
        return
    if guesses := [printable(_guesses(entry, cloze)) for entry in main for cloze in entry.clozes]:
        print(*guesses, "", sep="\n")
    if sys.stdout.isatty():
        for entry in main:
            _print_entry(console, entry, everything, ranks)
        if rest:
            console.print(printable(_left_out(rest)), style="dim")
    else:
        print("\n".join(map(printable, _lines(main, rest, ranks))))
    if guesses and not ranks:
        console.print(MORE, style="dim", soft_wrap=True)


def _guesses(entry: ChainEntry, cloze: Cloze) -> str:
    """A prediction in plain words: "Nina: next? pays bill, leaves, is served"."""
    words = [wording(candidate, entry.chain) for candidate in cloze.candidates[:GUESSES]]
    return f"{entry.chain.name}: {entry.question(cloze)}? {', '.join(words) or '(no guess)'}"


def _left_out(rest: list[ChainEntry]) -> str:
    names = [entry.chain.name for entry in rest[:NAMED]]
    if len(rest) > NAMED:
        names.append("...")
    return f"Left out: {counted(len(rest), 'chain')} ({', '.join(names)}). --all shows everything."


def _lines(main: list[ChainEntry], rest: list[ChainEntry], ranks: bool) -> Iterator[str]:
    """The output for a file or a pipe. Each line starts with its chain's name, for grep."""
    for entry in main:
        yield _chain_line(entry)
        if not ranks:
            continue
        for cloze in entry.clozes:
            for rank, candidate in enumerate(cloze.candidates, 1):
                event, reasons = _event(candidate), _reasons(candidate)
                start = f"{entry.chain.name}: {entry.question(cloze)} {rank:>2}. {event:<18}"
                yield f"{start} {score(candidate):>7}{reasons and '  from '}{reasons}"
        yield ""
    yield from map(_chain_line, rest)
    if omitted := sum(bool(entry.clozes) for entry in rest):
        yield f"Left out: the predictions of {counted(omitted, 'minor chain')}. --all shows them."


def _chain_line(entry: ChainEntry) -> str:
    steps = [step for step in entry.timeline if step.token is not None]
    return f"{entry.chain.name}: {', '.join(_step(step, entry) for step in steps)}"


def _print_entry(console: Console, entry: ChainEntry, everything: bool, ranks: bool) -> None:
    chain = entry.chain
    sizes = f"{counted(len(chain.events), 'event')}, {counted(len(chain.mentions), 'mention')}"
    console.print(Text.assemble((printable(chain.name), "bold cyan"), (f"  {sizes}", "dim")))
    console.print(Text(" > ", style="dim").join(_timeline(entry, everything)))
    for cloze in entry.clozes if ranks else ():
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, header_style="dim")
        table.add_column("", justify="right", style="dim")
        table.add_column(entry.question(cloze), style="bold", overflow="fold")
        table.add_column("score", justify="right")
        table.add_column("evidence", overflow="fold")
        for rank, candidate in enumerate(cloze.candidates, 1):
            cells = _event(candidate), score(candidate), _reasons(candidate)
            table.add_row(str(rank), *map(printable, cells))
        console.print()
        console.print(table if cloze.candidates else "The model has no candidate for this gap.")
    console.print()


def _timeline(entry: ChainEntry, everything: bool) -> Iterator[Text]:
    for far, steps in entry.foldable_runs(len(entry.timeline) if everything else NEARBY):
        if far:
            yield Text(f"({counted(len(steps), 'event')})")
            continue
        for step in steps:
            style = "not dim bold reverse" if isinstance(step, Cloze) else "not dim"
            yield Text(printable(_step(step, entry)), style=style)


def _step(step: DocEvent | Cloze, entry: ChainEntry) -> str:
    return "?" if step.token is None else wording(step, entry.chain)


def _event(candidate: Candidate) -> str:
    return f"{candidate.verb}/{candidate.dep} {candidate.object or ''}".rstrip()


def _reasons(candidate: Candidate) -> str:
    reasons = candidate.evidence[:REASONS]
    return ", ".join(f"{antecedent(reason)} {reason.weight:+.2f}" for reason in reasons)
