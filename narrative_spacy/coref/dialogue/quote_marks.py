"""Which way each quotation mark faces, and which are only apostrophes or strays.

No mark can be read alone, and one misread mark must not turn the rest of a book inside out. So
each gets a cost for every reading, and the Viterbi algorithm finds the cheapest sequence.
"""

from typing import NamedTuple

from narrative_spacy.english.verbs import SPEECH_VERBS
from narrative_spacy.parsing.tree import Tree

STOPS = frozenset({".", "!", "?", "...", "…"})
PAUSES = frozenset({",", ";", ":", "--", "—", "–", "-"})
BREAKS = STOPS | PAUSES

_OPENING = frozenset({"“", "„", "«", "``", "‘", "`"})
_STRAIGHT = frozenset({'"', "'"})
_SINGLE = frozenset({"‘", "`", "’", "'"})
_MARKS = _OPENING | _STRAIGHT | {"”", "»", "''", "’"}
_ELIDED = frozenset("tis twas twill twould twere em im er ere cause un bout n s t".split())
_NEVER, _STRAY, _UNCLOSED = 99.0, 4.0, 2.0


class Mark(NamedTuple):
    word: int
    single: bool
    opens: bool


def read_marks(tree: Tree) -> list[Mark]:
    """The marks that open or close a quotation, in order."""
    found: dict[bool, list[tuple[int, str]]] = {False: [], True: []}
    for word, form in enumerate(tree.text):
        if form == "`" and found[True][-1:] == [(word - 1, form)]:
            found[False].append((found[True].pop()[0], "``"))  # newswire's ``, cut in two
        elif not form.isalpha() and (mark := form if form in _MARKS else _stuck_mark(form)):
            found[mark in _SINGLE].append((word, mark))
    return sorted(
        mark for single, marks in found.items() for mark in _cheapest(tree, marks, single)
    )


def _stuck_mark(form: str) -> str | None:
    """The tokenizer leaves some marks on a word: `said:--‘Go`, `I.’`."""
    if len(form) < 2:
        return None
    if form[-1] in _MARKS and form[-2] in ".,!?-—":
        return form[-1]
    return next((mark for mark in '“‘”"' if mark in form), None)


def _cheapest(tree: Tree, marks: list[tuple[int, str]], single: bool) -> list[Mark]:
    # The best paths that end outside a quotation and inside one: (cost, last mark, path before).
    outside: tuple = (0.0, None, None)
    inside: tuple = (_NEVER, None, None)
    for word, form in marks:
        opening, closing, skipping = _costs(tree, word, form)
        new_paragraph = tree.paragraph[word] != tree.paragraph[word - 1]
        reopened = inside[0] + (0 if new_paragraph else _UNCLOSED)
        before_opening = min((outside[0], outside), (reopened, inside), key=_cost)
        outside, inside = (
            min(
                (inside[0] + closing, Mark(word, single, False), inside),
                (outside[0] + skipping, None, outside),
                key=_cost,
            ),
            min(
                (before_opening[0] + opening, Mark(word, single, True), before_opening[1]),
                (inside[0] + skipping, None, inside),
                key=_cost,
            ),
        )
    path = outside if outside[0] <= inside[0] + _UNCLOSED else inside
    chosen = []
    while path:
        _, mark, path = path
        if mark:
            chosen.append(mark)
    return chosen


def _cost(path: tuple) -> float:
    return path[0]


def _costs(tree: Tree, word: int, form: str) -> tuple[float, float, float]:
    """The costs of reading a mark as opening, as closing and as neither."""
    before = tree.lower[word - 1] if word else "."
    after = tree.lower[word + 1] if word + 1 < len(tree) else "."
    skipping = _STRAY
    if form in _SINGLE and tree.text[word] == form:
        ends_word = before.isalpha() and before.endswith(("s", "in", "an", "o", "th"))
        if ends_word and form not in _OPENING:
            skipping = -0.5  # "the boys’ mother", "goin’"
        elif after in _ELIDED:
            skipping = -0.5 if tree.text[word + 1].islower() else 1.0  # "’em", "’Tis"
        elif form == "'" and before.isalpha() and tree.spaced[word - 1] == tree.spaced[word]:
            skipping = 0.0
    if form not in _STRAIGHT:
        return (0.0, _NEVER, skipping) if form in _OPENING else (_NEVER, 0.0, skipping)
    lean = _lean(tree, word, before, after)
    return max(-lean, 0.0), max(lean, 0.0), skipping


def _lean(tree: Tree, word: int, before: str, after: str) -> float:
    """How much likelier a straight mark is to open than to close."""
    if len(tree.text[word]) > 1:
        return 0.0
    last = word + 1 == len(tree)
    if spacing := (not word or tree.spaced[word - 1]) - (last or tree.spaced[word]):
        return 6.0 * spacing
    # Text that was tokenized earlier has a space on both sides.
    if after in BREAKS:
        return -4.0
    sentence = tree.sentence
    lean = (sentence[word] != sentence[word - 1]) - (sentence[word] != sentence[word + 1])
    lean += (before in _STRAIGHT or before == ":") - (after in _STRAIGHT)
    if before in BREAKS:
        lean += not SPEECH_VERBS.isdisjoint(tree.lemma[max(word - 3, 0) : word])
        lean -= not SPEECH_VERBS.isdisjoint(tree.lemma[word + 1 : word + 3])
    return 1.5 * lean
