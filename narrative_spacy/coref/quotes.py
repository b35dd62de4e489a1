"""Where the quotations are, including nested and unclosed ones."""

from bisect import bisect_right
from dataclasses import dataclass

from narrative_spacy.coref import words
from narrative_spacy.coref.quote_marks import BREAKS, read_marks
from narrative_spacy.parsing.tree import Tree

_FIRST_OR_SECOND = frozenset(
    form for form, family in words.PRONOUNS.items() if family in ("i", "we", "you")
)
_LONGEST_TERM = 6
_LONGEST_UNCLOSED = 400


@dataclass(slots=True, eq=False)
class Quote:
    start: int
    """The opening mark."""
    end: int
    """The closing mark, or the last word where there is none."""
    continues: bool = False
    """The quotation just before it was left open, as in speech over several paragraphs."""
    outer: "Quote | None" = None


def find_quotes(tree: Tree) -> list[Quote]:
    """The quoted speech in order of its start. Quoted terms and titles are left out."""
    quotes: list[Quote] = []
    unclosed: dict[bool, Quote] = {}
    for word, single, opens in read_marks(tree):
        current = unclosed.pop(single, None)
        if current:
            current.end = _paragraph_end(tree, current.start, word - 1) if opens else word
        if opens:
            unclosed[single] = Quote(word, word, current is not None and current.end == word - 1)
            quotes.append(unclosed[single])
    for quote in unclosed.values():
        quote.end = _paragraph_end(tree, quote.start, len(tree) - 1)

    speech = [quote for quote in quotes if _is_speech(tree, quote)]
    outer = None
    for quote in speech:
        if outer and quote.start <= outer.end:
            quote.outer, quote.end = outer, min(quote.end, outer.end)
        else:
            outer = quote
    return speech


def quote_of_words(tree: Tree, quotes: list[Quote]) -> list[Quote | None]:
    """The innermost quotation around each word."""
    around: list[Quote | None] = [None] * len(tree)
    for quote in quotes:
        around[quote.start : quote.end + 1] = [quote] * (quote.end + 1 - quote.start)
    return around


def _paragraph_end(tree: Tree, word: int, limit: int) -> int:
    """Where an unclosed quotation ends: with its paragraph, or failing that its sentence."""
    unit = (
        tree.paragraph if tree.paragraph[-1] or limit - word < _LONGEST_UNCLOSED else tree.sentence
    )
    return bisect_right(unit, unit[word], word, limit + 1) - 1


def _is_speech(tree: Tree, quote: Quote) -> bool:
    inside = tree.lower[quote.start + 1 : quote.end]
    if not inside:
        return False
    if len(inside) > _LONGEST_TERM or not _FIRST_OR_SECOND.isdisjoint(inside):
        return True
    opens_clause = not quote.start or not tree.text[quote.start - 1].isalpha()
    return opens_clause and (inside[-1] in BREAKS or tree.text[quote.start + 1].istitle())
