"""Speech and letters without quotation marks, which the layout sets off."""

from collections.abc import Iterator
from itertools import groupby

from narrative_spacy.coref.dialogue.quote_marks import BREAKS, STOPS
from narrative_spacy.english.nouns import CLOSINGS
from narrative_spacy.english.verbs import SPEECH_VERBS
from narrative_spacy.parsing.tree import Tree

_DASHES = frozenset({"—", "--", "―", "–"})
_LONGEST_GREETING, _LONGEST_TAG, _LONGEST_LETTER = 8, 6, 40
"""The first two in words, and the last in paragraphs."""


def unmarked_spans(tree: Tree) -> Iterator[tuple[int, int]]:
    """Each one's opening mark, or the word before it, and its last word."""
    paragraphs, start = [], 0
    for _, words in groupby(tree.paragraph):
        paragraphs.append(range(start, start := start + len([*words])))
    dashed = [
        (p, _tag(tree, p)) for p in paragraphs if tree.text[p.start] in _DASHES and len(p) > 1
    ]
    if any(tag for _, tag in dashed):  # else it is a list
        for paragraph, tag in dashed:
            yield paragraph.start, tag.start - 1 if tag else paragraph[-1]
            if tag and tag.stop < paragraph[-1] and _speech_resumes(tree, tag.stop, paragraph):
                yield tag.stop, paragraph[-1]
    greeting = None
    for number, paragraph in enumerate(paragraphs):
        lower = tree.lower[paragraph.start : paragraph.start + _LONGEST_GREETING + 1]
        if len(lower) <= _LONGEST_GREETING and paragraph.start:
            if "dear" in (lower[0][:4], lower[lower[0] == "my" and len(lower) > 1][:4]):
                greeting = number
            elif greeting is not None and _is_signature(tree, paragraphs[number - 1], paragraph):
                if number - greeting <= _LONGEST_LETTER:
                    yield paragraphs[greeting].start - 1, paragraph[-1]
                greeting = None


def _tag(tree: Tree, paragraph: range) -> range | None:
    """The "said Michael" or "he asked" after a pause."""
    for word in paragraph[2:]:
        if tree.text[word - 1] not in (",", "?", "!", "...", "…"):
            continue
        end = next((at for at in range(word, paragraph.stop) if tree.text[at] in BREAKS), None)
        words = range(word, min(paragraph.stop if end is None else end, word + _LONGEST_TAG))
        for verb in words[:4]:
            told = tree.lemma[verb] in SPEECH_VERBS and tree.tag[verb] in ("VBD", "VBN")
            if told and tree.lower[word] not in ("i", "you", "and", "but", "as", "who"):
                return range(word, paragraph.stop if end is None else end)
    return None


def _speech_resumes(tree: Tree, pause: int, paragraph: range) -> bool:
    return tree.text[pause] in STOPS or tree.tag[pause + 1] != "VBG"


def _is_signature(tree: Tree, before: range, paragraph: range) -> bool:
    words = [word for word in paragraph if tree.text[word][0].isalpha()]
    closing = tree.lower[max(before.start, before.stop - _LONGEST_GREETING) : paragraph.stop]
    if not words or tree.text[paragraph[-1]] == ",":
        return False
    named = tree.text[words[-1]][0].isupper() and tree.pos[words[-1]] != "PRON"
    only_name = all(tree.text[word][0].isupper() for word in words)
    return named and (only_name or not CLOSINGS.isdisjoint(closing))
