"""Speech without quotation marks, in paragraphs that open with a dash, and after "he said,"."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from narrative_spacy.coref.dialogue.quote_marks import is_mark
from narrative_spacy.english.pronouns import FIRST_OR_SECOND_PERSON
from narrative_spacy.english.quotation import BEFORE_TAG, BREAKS, DASHES, STOPS
from narrative_spacy.english.speech import NEVER_OPENS_TAG, REPORTING_FORMS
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


def reported_spans(tree: Tree) -> Iterator[tuple[int, int]]:
    """The comma before each speech such as "He said, I love you", and its sentence's last word.

    Only a speech with "I", "you" or "we" counts, since any other may as well be indirect.
    """
    lower, sentence = tree.lower, tree.sentence
    for comma in range(2, len(tree) - 2):
        verb = comma - 1
        if lower[verb] in REPORTING_FORMS and lower[comma] == "," and _reports(tree, verb):
            words = range(comma + 1, bisect_right(sentence, sentence[comma]))
            speech = lower[words.start : words.stop]
            is_direct = not FIRST_OR_SECOND_PERSON.isdisjoint(speech)
            if is_direct and speech[0] not in ("and", "but") and not any(map(is_mark, speech)):
                yield comma, words[-1]


def _reports(tree: Tree, word: int) -> bool:
    """True for "he said" and "she was like". False for "as I said" and for '"No," he said'."""
    verb = word - 1 if tree.lower[word] == "like" else word
    if (verb != word and tree.lemma[verb] != "be") or not verb:
        return False
    subject = verb - 1
    if tree.pos[subject] not in ("PRON", "PROPN") or tree.lower[subject] in ("it", "that", "you"):
        return False
    before = tree.lower[subject - 1] if subject else ""
    follows_speech = before == "," and tree.pos[subject - 2] not in ("INTJ", "ADV", "CCONJ")
    return not (follows_speech or is_mark(before) or before in ("as", "like"))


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
