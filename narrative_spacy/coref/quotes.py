"""Where the quotations are, whichever marks the text uses and however it leaves them unpaired."""

from bisect import bisect_right
from dataclasses import dataclass

from narrative_spacy.coref import words
from narrative_spacy.parsing.tree import Tree

_OPENS, _UNSURE, _CLOSES = 1, 0, -1
_MARKS = {
    **dict.fromkeys(("“", "„", "«", "``"), ("double", _OPENS)),
    **dict.fromkeys(("”", "»", "''"), ("double", _CLOSES)),
    **dict.fromkeys(("‘", "`"), ("single", _OPENS)),
    "’": ("single", _CLOSES),
    '"': ("double", _UNSURE),
    "'": ("single", _UNSURE),
}
STOPS = frozenset({".", "!", "?", "...", "…"})
PAUSES = frozenset({",", ";", ":", "--", "—", "–", "-"})
_BREAKS = STOPS | PAUSES
_ELIDED = frozenset("tis twas twill twould twere em im er ere cause un bout n s t".split())
_FIRST_OR_SECOND = frozenset(
    w for w, family in words.PRONOUNS.items() if family in ("i", "we", "you")
)
_SHORT = 6


@dataclass(slots=True, eq=False)
class Quote:
    start: int
    """The opening mark."""
    end: int
    """The closing mark, or the last word where there is none."""
    continues: bool = False
    """The quotation before it was left open, as in speech over several paragraphs."""
    outer: "Quote | None" = None


def find_quotes(tree: Tree) -> list[Quote]:
    """The quoted speech in order of its start. Quoted terms and titles are left out."""
    marks = _marks(tree)
    quotes: list[Quote] = []
    unclosed: dict[str, Quote] = {}
    for at, (word, family, way) in enumerate(marks):
        quote = unclosed.get(family)
        if way == _UNSURE:
            way = _way_from_words(tree, word, quote is not None)
        if way == _OPENS:
            if quote:
                _close(tree, unclosed, family, None, word - 1)
            continues = quote is not None and quote.end == word - 1
            outer = next((q for q in unclosed.values()), None)
            unclosed[family] = Quote(word, word, continues, outer)
            quotes.append(unclosed[family])
        elif quote and not (family == "single" and _is_apostrophe(tree, marks, at, quote)):
            _close(tree, unclosed, family, word, word)
    for family in list(unclosed)[::-1]:
        _close(tree, unclosed, family, None, len(tree) - 1)
    speech = [quote for quote in quotes if _is_speech(tree, quote)]
    kept = set(speech)
    for quote in speech:
        if quote.outer and (quote.outer not in kept or quote.outer.end < quote.start):
            quote.outer = None
    return speech


def quote_of_words(tree: Tree, quotes: list[Quote]) -> list[Quote | None]:
    """The innermost quotation around each word."""
    around: list[Quote | None] = [None] * len(tree)
    for quote in quotes:
        around[quote.start : quote.end + 1] = [quote] * (quote.end + 1 - quote.start)
    return around


def _marks(tree: Tree) -> list[tuple[int, str, int]]:
    """Each quotation mark's word, its family, and the way it faces as far as its spacing shows."""
    marks = []
    text, spaced = tree.text, tree.spaced
    for word, form in enumerate(text):
        if form.isalpha():
            continue
        if form not in _MARKS:
            # The tokenizer leaves some marks stuck to a word: `said:--‘Go`, `I.’`.
            stuck = next((mark for mark in "“‘”" if mark in form), None)
            if stuck or form[-2:] in (".’", ",’", "!’", "?’", '."'):
                family, way = _MARKS[stuck or form[-1]]
                marks.append((word, family, way or _CLOSES))
            continue
        family, way = _MARKS[form]
        if family == "single" and word + 1 < len(text) and tree.lower[word + 1] in _ELIDED:
            if not spaced[word] and form != "‘":
                continue
        if way == _UNSURE:
            way = (not word or spaced[word - 1]) - (spaced[word] or word + 1 == len(text))
        marks.append((word, family, way))
    return marks


def _way_from_words(tree: Tree, word: int, inside: bool) -> int:
    """Which way a straight mark faces when it has a space on both sides, or on neither."""
    before = tree.text[word - 1]
    after = tree.text[word + 1] if word + 1 < len(tree) else "."
    if after in _BREAKS or (
        before in _BREAKS and after.islower() and after in ("he", "she", "said")
    ):
        return _CLOSES
    if tree.text[word] == "'" and tree.tag[word] == "POS" and before not in _BREAKS:
        return _CLOSES
    if before == ":" or (inside and before == tree.text[word]):
        return _OPENS
    return _CLOSES if inside else _OPENS


def _is_apostrophe(tree: Tree, marks: list[tuple[int, str, int]], at: int, quote: Quote) -> bool:
    """Whether a closing single mark only ends a word: "the boys’ mother", "goin’"."""
    word = marks[at][0]
    if not tree.lower[word - 1].endswith(("s", "in", "o", "an")) or len(tree.text[word]) > 1:
        return False
    following = next((mark for mark in marks[at + 1 : at + 9] if mark[1] == "single"), None)
    return word - quote.start > _SHORT or (following is not None and following[2] == _CLOSES)


def _close(
    tree: Tree, unclosed: dict[str, Quote], family: str, mark: int | None, limit: int
) -> None:
    """End a quotation, and any inside it. One with no closing mark ends with its paragraph."""
    quote = unclosed.pop(family)
    quote.end = limit if mark is not None else _paragraph_end(tree, quote.start, limit)
    for other, inner in list(unclosed.items()):
        if inner.start > quote.start:
            del unclosed[other]
            inner.end = _paragraph_end(tree, inner.start, limit - 1)


def _paragraph_end(tree: Tree, word: int, limit: int) -> int:
    return max(word, bisect_right(tree.paragraph, tree.paragraph[word], word, limit + 1) - 1)


def _is_speech(tree: Tree, quote: Quote) -> bool:
    inside = tree.lower[quote.start + 1 : quote.end]
    if not inside:
        return False
    if len(inside) > _SHORT or not _FIRST_OR_SECOND.isdisjoint(inside):
        return True
    opens_clause = not quote.start or not tree.text[quote.start - 1].isalpha()
    return opens_clause and (inside[-1] in _BREAKS or tree.text[quote.start + 1].istitle())
