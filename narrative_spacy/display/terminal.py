"""A document's chains and predictions, as tables on a terminal and plain lines elsewhere."""

import sys
from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text
from spacy.tokens import Doc

from narrative_spacy.components.views import Cloze, DocEvent
from narrative_spacy.display.cast import Part, antecedent, cast, score, verb_phrase
from narrative_spacy.model.queries import Candidate
from narrative_spacy.outputs.text import counted, printable

NEARBY = 12
NAMED = 10
REASONS = 3


def print_document(doc: Doc, *, everything: bool = False) -> None:
    """Print the main chains with their predictions, or with `everything` all of them."""
    leads, rest = cast(doc, everything=everything)
    console = Console(markup=False, emoji=False, highlight=False)
    if not leads:
        print("No events found.")
    elif sys.stdout.isatty():
        for part in leads:
            _print_part(console, part, everything)
        if rest:
            names = ", ".join(part.chain.name for part in rest[:NAMED])
            note = (
                f"Left out: {counted(len(rest), 'chain')} ({names}{', ...' * (len(rest) > NAMED)})."
            )
            console.print(printable(f"{note} --all shows everything."), style="dim")
    else:
        print("\n".join(map(printable, _lines(leads, rest))))


def _lines(leads: list[Part], rest: list[Part]) -> Iterator[str]:
    """Every line opens with its chain's name, so that grep's matches make sense alone."""
    for part in leads:
        yield _chain_line(part)
        for cloze in part.clozes:
            for rank, candidate in enumerate(cloze.candidates, 1):
                event, reasons = f"{candidate.verb}/{candidate.dep}", _reasons(candidate)
                start = f"{part.chain.name}: {part.question(cloze)} {rank:>2}. {event:<18}"
                yield f"{start} {score(candidate):>7}{reasons and '  from '}{reasons}"
        yield ""
    yield from map(_chain_line, rest)
    if unasked := sum(bool(part.clozes) for part in rest):
        yield f"Left out: the predictions of {counted(unasked, 'minor chain')}. --all shows them."


def _chain_line(part: Part) -> str:
    steps = [step for step in part.timeline if step.token is not None]
    return f"{part.chain.name}: {', '.join(map(_step, steps))}"


def _print_part(console: Console, part: Part, everything: bool) -> None:
    chain = part.chain
    sizes = f"{counted(len(chain.events), 'event')}, {counted(len(chain.mentions), 'mention')}"
    console.print(Text.assemble((printable(chain.name), "bold cyan"), (f"  {sizes}", "dim")))
    console.print(Text(" > ", style="dim").join(_timeline(part, everything)))
    for cloze in part.clozes:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, header_style="dim")
        table.add_column("", justify="right", style="dim")
        table.add_column(part.question(cloze), style="bold", overflow="fold")
        table.add_column("score", justify="right")
        table.add_column("evidence", overflow="fold")
        for rank, candidate in enumerate(cloze.candidates, 1):
            cells = f"{candidate.verb}/{candidate.dep}", score(candidate), _reasons(candidate)
            table.add_row(str(rank), *map(printable, cells))
        console.print()
        console.print(table if cloze.candidates else "The model has no candidate for this gap.")
    console.print()


def _timeline(part: Part, everything: bool) -> Iterator[Text]:
    for far, steps in part.stretches(len(part.timeline) if everything else NEARBY):
        if far:
            yield Text(f"({counted(len(steps), 'event')})")
            continue
        for step in steps:
            style = "not dim bold reverse" if isinstance(step, Cloze) else "not dim"
            yield Text(printable(_step(step)), style=style)


def _step(step: DocEvent | Cloze) -> str:
    if isinstance(step, DocEvent):
        return f"{verb_phrase(step)}/{step.dep}"
    return "?" if step.token is None else f"___/{step.dep}"


def _reasons(candidate: Candidate) -> str:
    reasons = candidate.evidence[:REASONS]
    return ", ".join(f"{antecedent(reason)} {reason.weight:+.2f}" for reason in reasons)
