"""Where the quotations are, including nested and unclosed ones."""

from bisect import bisect_right
from dataclasses import dataclass

from narrative_spacy.coref.dialogue.quote_marks import BREAKS, read_marks
from narrative_spacy.coref.dialogue.unmarked import unmarked_spans
from narrative_spacy.english.pronouns import FIRST_OR_SECOND_PERSON
from narrative_spacy.parsing.tree import Tree

_LONGEST_TERM = 6
_LONGEST_UNCLOSED = 400


@dataclass(slots=True, eq=False)
class Quotation:
    start: int
    """The opening mark."""
    end: int
    """The closing mark, or the last word where there is none."""
    continues: bool = False
    """The quotation just before it was left open, as in speech over several paragraphs."""
    outer: "Quotation | None" = None
    marked: bool = True
    """If not, `start` is a dash or the word before, and `end` its last word."""


def find_quotes(tree: Tree) -> list[Quotation]:
    """The quoted speech in order of its start. Quoted terms and titles are left out."""
    quotes: list[Quotation] = []
    unclosed: dict[bool, Quotation] = {}
    for word, single, opens in read_marks(tree):
        current = unclosed.pop(single, None)
        if current:
            current.end = _paragraph_end(tree, current.start, word - 1) if opens else word
        if opens:
            unclosed[single] = Quotation(
                word, word, current is not None and current.end == word - 1
            )
            quotes.append(unclosed[single])
    for quote in unclosed.values():
        quote.end = _paragraph_end(tree, quote.start, len(tree) - 1)

    speech = [quote for quote in quotes if _is_speech(tree, quote)]
    if len(tree) and (tree.paragraph[-1] or not tree.text[0].isalpha()):
        speech += [Quotation(start, end, marked=False) for start, end in unmarked_spans(tree)]
        speech.sort(key=lambda quote: quote.start)
    outer = None
    for quote in speech:
        if outer and quote.start + (not quote.marked) <= outer.end:
            quote.outer, quote.end = outer, min(quote.end, outer.end)
        else:
            outer = quote
    return speech


def quote_of_words(tree: Tree, quotes: list[Quotation]) -> list[Quotation | None]:
    """The innermost quotation around each word."""
    around: list[Quotation | None] = [None] * len(tree)
    for quote in quotes:
        start = quote.start + (not quote.marked)
        around[start : quote.end + 1] = [quote] * (quote.end + 1 - start)
    return around


def _paragraph_end(tree: Tree, word: int, limit: int) -> int:
    """Where an unclosed quotation ends: with its paragraph, or failing that its sentence."""
    unit = (
        tree.paragraph if tree.paragraph[-1] or limit - word < _LONGEST_UNCLOSED else tree.sentence
    )
    return bisect_right(unit, unit[word], word, limit + 1) - 1


def _is_speech(tree: Tree, quote: Quotation) -> bool:
    inside = tree.lower[quote.start + 1 : quote.end]
    if not inside:
        return False
    if (
        len(inside) > _LONGEST_TERM
        or quote.continues
        or not FIRST_OR_SECOND_PERSON.isdisjoint(inside)
    ):
        return True
    opens_clause = not quote.start or not tree.text[quote.start - 1].isalpha()
    return opens_clause and (inside[-1] in BREAKS or tree.text[quote.start + 1].istitle())
