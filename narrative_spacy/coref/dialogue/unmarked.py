"""Speech without quotation marks, in paragraphs that open with a dash."""

from collections.abc import Iterator
from itertools import groupby

from narrative_spacy.english.quotation import BEFORE_TAG, BREAKS, DASHES, STOPS
from narrative_spacy.english.speech import NEVER_OPENS_TAG
from narrative_spacy.english.verbs import SPEECH_VERBS
from narrative_spacy.parsing.tree import Tree

_WORDS_TO_VERB = 4
"""A speech tag's verb is among its first so many words."""


def unmarked_spans(tree: Tree) -> Iterator[tuple[int, int]]:
    """The dash or the word before each speech, and the speech's last word.

    If no such paragraph has a speech tag, the dashes are taken for the bullets of a list.
    """
    dashed = [(paragraph, _tag(tree, paragraph)) for paragraph in _dashed_paragraphs(tree)]
    if not any(tag for _, tag in dashed):
        return
    for paragraph, tag in dashed:
        yield paragraph.start, tag.start - 1 if tag else paragraph[-1]
        if tag and tag.stop < paragraph[-1] and _speech_resumes(tree, tag):
            yield tag.stop, paragraph[-1]


def _dashed_paragraphs(tree: Tree) -> Iterator[range]:
    start = 0
    for _, words in groupby(tree.paragraph):
        stop = start + len(list(words))
        if tree.text[start] in DASHES and stop - start > 1:
            yield range(start, stop)
        start = stop


def _tag(tree: Tree, paragraph: range) -> range | None:
    """The words of the paragraph's first speech tag, such as "said Michael" or "he asked"."""
    for start in paragraph[2:]:
        if tree.text[start - 1] in BEFORE_TAG and tree.lower[start] not in NEVER_OPENS_TAG:
            breaks = (word for word in range(start, paragraph.stop) if tree.text[word] in BREAKS)
            clause = range(start, next(breaks, paragraph.stop))
            if any(_is_past_speech_verb(tree, word) for word in clause[:_WORDS_TO_VERB]):
                return clause
    return None


def _is_past_speech_verb(tree: Tree, word: int) -> bool:
    return tree.lemma[word] in SPEECH_VERBS and tree.tag[word] in ("VBD", "VBN")


def _speech_resumes(tree: Tree, tag: range) -> bool:
    """Whether speech follows the tag, and not more narration: "said he, smiling"."""
    return tree.text[tag.stop] in STOPS or tree.tag[tag.stop + 1] != "VBG"
