"""Where the quotations are, including nested and unclosed ones."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from narrative_spacy.coref.dialogue.labelled import spoken_spans
from narrative_spacy.coref.dialogue.quote_marks import find_marks
from narrative_spacy.coref.dialogue.quote_pairs import Pair, pair_marks
from narrative_spacy.coref.dialogue.unmarked import reported_spans, unmarked_spans
from narrative_spacy.english.pronouns import FIRST_OR_SECOND_PERSON
from narrative_spacy.english.quotation import BREAKS
from narrative_spacy.parsing.tree import Tree

_LONGEST_TERM = 6
"""A quotation of more words than this is never taken for a term or a title."""
_LONGEST_UNCLOSED = 400
"""An unclosed quotation ends with its sentence if its paragraph has more words left than this."""


@dataclass(slots=True, eq=False)
class Quotation:
    """A speech or a letter. Its numbers are words of a `Tree`."""

    start: int
    """The opening mark."""
    end: int
    """The closing mark, or the last word where there is none."""
    continues: bool = False
    """The quotation just before it was left open, as in speech over several paragraphs."""
    outer: "Quotation | None" = None
    """The outermost quotation around it."""
    marked: bool = True
    """If not, `start` is a dash or the word before, and `end` its last word."""
    label: int | None = None
    """In a transcript, the head word of its speaker's label."""

    @property
    def first(self) -> int:
        """The first word that belongs to it, which is its opening mark if it has one."""
        return self.start if self.marked else self.start + 1


def find_quotes(tree: Tree) -> list[Quotation]:
    """The speeches and letters in order of their start. Quoted terms and titles are left out."""
    quotes = [
        quote
        for marks in find_marks(tree)
        for quote in _quotations(tree, pair_marks(tree, marks))
        if _is_speech(tree, quote)
    ]
    unmarked = (*unmarked_spans(tree), *reported_spans(tree))
    quotes += [Quotation(start, end, marked=False) for start, end in unmarked]
    if tree.turns:
        quotes = _with_labelled_turns(tree, quotes)
    quotes.sort(key=lambda quote: (quote.start, quote.label is None))
    outer = None
    for quote in quotes:
        if outer and quote.first <= outer.end:
            quote.outer, quote.end = outer, min(quote.end, outer.end)
        else:
            outer = quote
    return quotes


def _with_labelled_turns(tree: Tree, quotes: list[Quotation]) -> list[Quotation]:
    """The speeches of a transcript, and the other `quotes`, each cut short at the next label."""
    starts = [*(turn.name.start for turn in tree.turns), len(tree)]
    for quote in quotes:
        quote.end = min(quote.end, starts[bisect_right(starts, quote.start)] - 1)
    return quotes + [
        Quotation(start, end, marked=False, label=turn.name[-1])
        for turn in tree.turns
        for start, end in spoken_spans(tree, turn)
    ]


def quote_of_words(tree: Tree, quotes: list[Quotation]) -> list[Quotation | None]:
    """The innermost quotation around each word."""
    around: list[Quotation | None] = [None] * len(tree)
    for quote in quotes:
        around[quote.first : quote.end + 1] = [quote] * (quote.end + 1 - quote.first)
    return around


def _quotations(tree: Tree, pairs: list[Pair]) -> Iterator[Quotation]:
    """The quotation of each pair of marks of one family."""
    continues = False
    for (start, closing), following in pairwise([*pairs, Pair(len(tree), None)]):
        end = _unclosed_end(tree, start, following.opening) if closing is None else closing
        yield Quotation(start, end, continues)
        continues = closing is None and end + 1 == following.opening


def _unclosed_end(tree: Tree, start: int, next_opening: int) -> int:
    """The last word of a quotation that has no closing mark."""
    paragraph, sentence = tree.paragraph, tree.sentence
    stop = bisect_right(paragraph, paragraph[start], start, next_opening)
    is_continued = next_opening < len(tree) and paragraph[next_opening] == paragraph[start] + 1
    if stop - start > _LONGEST_UNCLOSED and not (is_continued and next_opening - stop <= 1):
        stop = bisect_right(sentence, sentence[start], start, start + _LONGEST_UNCLOSED)
    return stop - 1


def _is_speech(tree: Tree, quote: Quotation) -> bool:
    """Whether the quoted words are someone's, and not a term or a title: a so-called "miracle"."""
    inside = tree.lower[quote.start + 1 : quote.end]
    if not inside:
        return False
    if len(inside) > _LONGEST_TERM or quote.continues:
        return True
    if not FIRST_OR_SECOND_PERSON.isdisjoint(inside):
        return True
    opens_clause = not quote.start or not tree.text[quote.start - 1][-1].isalpha()
    return opens_clause and (inside[-1] in BREAKS or tree.text[quote.start + 1].istitle())
