"""Find the possible quotation marks, and give each a cost for each way of reading it.

A mark can open a quotation, close one, or do neither, as an apostrophe or a misprint does.
`quote_pairs.py` chooses the readings with the lowest total cost.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from narrative_spacy.english.quotation import (
    BREAKS,
    CLIPPED_AT_END,
    CLIPPED_AT_START,
    CLIPPED_ENDINGS,
    DASHES,
    MARK_FAMILIES,
    REVERSIBLE_MARKS,
)
from narrative_spacy.english.verbs import SPEECH_VERBS
from narrative_spacy.parsing.tree import Tree

STRAY_COST = 4.0
"""The cost of ignoring a mark that cannot be an apostrophe."""
UNCLOSED_COST = 2.0
"""The cost of a quotation that has no closing mark and does not go on in the next paragraph."""

SPACING_WEIGHT, _SHAPE_WEIGHT, _CONTEXT_WEIGHT = 6.0, 4.0, 1.5
"""The cost of reading a mark against its spacing, its shape, or a sign in the words around it."""
_PHRASE, _PASSAGE, _PAGES, _UNLIMITED = 30, 200, 600, sys.maxsize
"""Lengths of a quotation, in words."""
_TAG_WORDS = 4
"""How far before a mark a verb of speaking is looked for."""

_FAMILY = {mark: name for name, kinds in MARK_FAMILIES.items() for kind in kinds for mark in kind}
_USUAL_DIRECTION = {
    mark: direction
    for kinds in MARK_FAMILIES.values()
    for marks, direction in zip(kinds, (1, -1, 0), strict=True)
    for mark in marks
}
"""1 for a mark that opens, -1 for one that closes, and 0 for one that does either."""
_BEFORE_WORD = frozenset({*_FAMILY, *DASHES, "(", "["})
"""These count as a space before a mark that a word follows: ‘’Tis, yes--’tis."""
_NEVER_APOSTROPHES = "".join(mark for mark in _FAMILY if len(mark) == 1 and mark not in "'‘’`")
_MARK_IN_WORD = re.compile(rf"[{_NEVER_APOSTROPHES}]|(?:(?<=[.,:!?—])|(?<=--))['‘’](?!s\b)")
"""Tokenizers leave some marks on a word: `said:--‘Go`, `I.’`."""


class Mark(NamedTuple):
    """A possible quotation mark, with the cost of each reading."""

    word: int
    opening_cost: float
    closing_cost: float
    ignoring_cost: float
    reach: int
    """The most words that a quotation which it opens or closes can have within a paragraph."""
    reach_across_paragraphs: int
    """The same for a quotation that passes a paragraph's end with no new opening mark."""


class _Occurrence(NamedTuple):
    """A mark as it stands in the text."""

    word: int
    form: str
    before: str
    """The word before it, or "" at the start of a paragraph."""
    after: str
    """The word after it, or "" at the end of a paragraph."""
    spacing: int
    """1 with a space before it only, -1 with a space after it only, and otherwise 0."""


class _MarkKind(NamedTuple):
    """The costs of reading a mark as a quotation mark and of ignoring it, and its `Mark.reach`."""

    using_cost: float
    ignoring_cost: float
    reach: int


_CERTAIN = _MarkKind(0.0, STRAY_COST, _UNLIMITED)  # ‘Go   home,’
_NESTED = _MarkKind(0.0, 1.8, _PAGES)  # the same, in a text whose speech has double marks
_LIKELY_OPENING = _MarkKind(0.0, 1.2, _PAGES)  # said ‘Go   said, ‘and
_MID_CLAUSE_OPENING = _MarkKind(0.5, 0.0, _PASSAGE)  # wouldn't 'jell   the 'sizes
_CLIPPED_START = _MarkKind(1.5, 0.0, _PASSAGE)  # 'tis   ’Liza
_LIKELY_CLOSING = _MarkKind(0.0, 1.0, _UNLIMITED)  # home’, and   boys’ he said
_MID_CLAUSE_CLOSING = _MarkKind(0.0, 1.0, _PHRASE)  # mighty' air
_CLIPPED_END = _MarkKind(1.5, 0.0, _PHRASE)  # boys' mother   goin',
_SYMBOL = _MarkKind(0.0, 1.0, _UNLIMITED)  # 46" N   File » Save


def find_marks(tree: Tree) -> list[list[Mark]]:
    """The marks of each family, such as the double ones and the single ones, in text order."""
    occurrences = list(_occurrences(tree))
    directions = _directions(occurrences)
    nested = _singles_are_nested(occurrences)
    families: dict[str, list[Mark]] = defaultdict(list)
    for each in occurrences:
        family = _FAMILY[each.form]
        advantage = _opening_advantage(tree, each, directions[each.form])
        if family == "single":
            kind = _single_kind(tree, each, advantage, nested)
        else:
            kind = _SYMBOL if _may_be_symbol(each) else _CERTAIN
        is_at_break = not (_is_word(each.before) and each.after)
        families[family].append(
            Mark(
                each.word,
                opening_cost=max(-advantage, 0.0) + kind.using_cost,
                closing_cost=max(advantage, 0.0) + kind.using_cost,
                ignoring_cost=kind.ignoring_cost,
                reach=kind.reach,
                reach_across_paragraphs=_PAGES if kind is _CERTAIN and is_at_break else 0,
            )
        )
    return list(families.values())


def is_mark(word: str) -> bool:
    return word in _FAMILY


def _occurrences(tree: Tree) -> Iterator[_Occurrence]:
    text = tree.text
    for word, form in enumerate(text):
        if form.isalpha():
            continue
        if form == "`":  # the tokenizer cuts newswire's `` in two
            if not word or text[word - 1] != form:
                yield _occurrence(tree, word, "``" if text[word + 1 : word + 2] == [form] else form)
        elif form == "''" and CLIPPED_AT_START.intersection(tree.lower[word + 1 : word + 2]):
            yield _occurrence(tree, word, "'" if not tree.spaced[word] else form)  # ''Tis so,'
        elif form in _FAMILY:
            yield _occurrence(tree, word, form)
        elif len(form) > 1 and (match := _MARK_IN_WORD.search(form)):
            yield _occurrence(tree, word, match[0], form[: match.start()], form[match.end() :])


def _occurrence(tree: Tree, word: int, form: str, left: str = "", right: str = "") -> _Occurrence:
    """`left` and `right` are what the mark's own token holds on each side of it."""
    starts = not word or tree.paragraph[word - 1] != tree.paragraph[word]
    ends = word + 1 == len(tree) or tree.paragraph[word + 1] != tree.paragraph[word]
    before = left or ("" if starts else tree.text[word - 1])
    after = right or ("" if ends else tree.text[word + 1])
    space_before = not left and (starts or tree.spaced[word - 1])
    space_after = not right and (ends or tree.spaced[word])
    if not space_after and _is_word(after) and before in _BEFORE_WORD:
        space_before = True
    return _Occurrence(word, form, before, after, space_before - space_after)


def _directions(occurrences: list[_Occurrence]) -> dict[str, int]:
    """The direction of each form of mark in this text, as the spaces around it show.

    A reversible mark that is spaced both ways about equally often gets 0.
    """
    spacings = Counter((each.form, each.spacing) for each in occurrences)
    directions = dict(_USUAL_DIRECTION)
    for form in REVERSIBLE_MARKS:
        opens, closes = spacings[form, 1], spacings[form, -1]
        if opens or closes:
            directions[form] = (opens > 2 * closes) - (closes > 2 * opens)
    return directions


def _singles_are_nested(occurrences: list[_Occurrence]) -> bool:
    """Whether the text's speech has other marks than single ones, by the closing marks it has."""
    closings = Counter(
        _FAMILY[each.form] == "single"
        for each in occurrences
        if each.spacing <= 0 and each.before[-1:] in BREAKS
    )
    return not closings[True] or closings[True] < closings[False]


def _opening_advantage(tree: Tree, mark: _Occurrence, direction: int) -> float:
    """How much cheaper it is for the mark to open a quotation than to close one."""
    if mark.spacing or direction:
        return SPACING_WEIGHT * mark.spacing + _SHAPE_WEIGHT * direction
    # Text that was tokenized earlier has a space on both sides of each mark.
    if not mark.after or mark.after in BREAKS:
        return -_SHAPE_WEIGHT
    if not mark.before:
        return _SHAPE_WEIGHT
    word, sentence = mark.word, tree.sentence
    around = sentence[max(word - 1, 0) : word + 2]
    votes = (sentence[word] != around[0]) - (sentence[word] != around[-1])
    votes += (is_mark(mark.before) or mark.before == ":") - is_mark(mark.after)
    if mark.before in BREAKS:
        votes += _follows_tag(tree, mark) - _precedes_tag(tree, mark)
    return _CONTEXT_WEIGHT * votes


def _may_be_symbol(mark: _Occurrence) -> bool:
    """Whether a mark may mean inches or seconds after a number, or be an arrow between words."""
    if mark.form in "«»‹›":
        return not mark.spacing and _is_word(mark.before) and _is_word(mark.after)
    return mark.spacing <= 0 and mark.before[-1:].isdigit() and _is_word(mark.after)


def _single_kind(tree: Tree, mark: _Occurrence, advantage: float, nested: bool) -> _MarkKind:
    """Classify a single mark by the words beside it. `nested` is `_singles_are_nested`."""
    if advantage <= 0:
        return _single_closing_kind(tree, mark)
    kind = _single_opening_kind(tree, mark)
    if nested:
        return _NESTED if kind is _CERTAIN else kind
    if kind is _CLIPPED_START and not mark.before and mark.form != "’":
        return _LIKELY_OPENING  # one mark opens the paragraph 'Tis and clips its first word
    return kind


def _single_opening_kind(tree: Tree, mark: _Occurrence) -> _MarkKind:
    stem = mark.after.lower().replace("’", "'").partition("'")[0]
    if mark.form == "’" or stem in CLIPPED_AT_START or stem[:1].isdigit():
        return _CLIPPED_START
    has_capital = not mark.after.islower()
    if _is_word(mark.before):
        return _LIKELY_OPENING if has_capital else _MID_CLAUSE_OPENING
    return _CERTAIN if has_capital or _follows_tag(tree, mark) else _LIKELY_OPENING


def _single_closing_kind(tree: Tree, mark: _Occurrence) -> _MarkKind:
    before = mark.before.lower()
    if not _is_word(before) or not mark.after:
        return _CERTAIN
    if before in CLIPPED_AT_END:
        return _CLIPPED_END
    if _precedes_tag(tree, mark):
        return _LIKELY_CLOSING
    if _is_word(mark.after):
        return _CLIPPED_END if before.endswith(CLIPPED_ENDINGS) else _MID_CLAUSE_CLOSING
    return _CLIPPED_END if before.endswith("in") else _LIKELY_CLOSING


def _is_word(token: str) -> bool:
    return token[-1:].isalnum()


def _follows_tag(tree: Tree, mark: _Occurrence) -> bool:
    """Whether a verb of speaking stands just before the mark: said the king, ‘"""
    return not SPEECH_VERBS.isdisjoint(tree.lemma[max(mark.word - _TAG_WORDS, 0) : mark.word])


def _precedes_tag(tree: Tree, mark: _Occurrence) -> bool:
    """Whether a verb of speaking stands just after the mark: ’, he said"""
    start = mark.word + 1 + (mark.after == ",")
    return not SPEECH_VERBS.isdisjoint(tree.lemma[start : start + 2])
