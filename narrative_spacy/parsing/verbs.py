"""Correct the parser on verbs that it does not know, with the help of a dictionary.

Both public functions change their tables of `annotations.ANNOTATIONS` in place.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import HEAD, LEMMA, POS
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from narrative_spacy.english.gaps import NOUN_PHRASE_OPENERS
from narrative_spacy.english.inflection import lemma_by_spelling
from narrative_spacy.english.verbs import ORDER_VERBS, STATE_PARTICIPLES
from narrative_spacy.parsing.annotations import ANNOTATIONS
from narrative_spacy.parsing.dictionary import Dictionary
from narrative_spacy.parsing.tree import sentence_numbers

Table = NDArray[np.uint64]

_POS, _LEMMA, _HEAD = map(ANNOTATIONS.index, (POS, LEMMA, HEAD))
_SYNTAX = slice(_HEAD + 1)
_VERB, _AUX, _PREPOSITION = IDS["VERB"], IDS["AUX"], IDS["ADP"]
_NOMINAL = [IDS[pos] for pos in ("NOUN", "PROPN", "PRON")]
_COMMON_ORDER, _COMMON_PAST = "Take", "took"
_LONGEST_SENTENCE, _SHORTEST_STEM = 30, 4


def reparse_verbless_sentences(
    pieces: Sequence[Doc],
    tables: Sequence[Table],
    dictionary: Dictionary,
    annotate: Callable[[list[Doc]], list[Table]],
) -> None:
    """Parse again each sentence whose verb was missed: "Whisk the eggs.", "Webb prescribed rest."

    The parser now sees a common verb in its place. The new parse is kept if that verb is its root.
    """
    copies, places = [], []
    for piece, rows in zip(pieces, tables, strict=True):
        for start, end in _verbless_sentences(piece, rows, dictionary):
            words = [token.text for token in piece[start:end]]
            if found := _missed_verb(words, rows[start:end], dictionary):
                verb, lemma = found
                copies.append(_with_common_verb(piece, start, end, verb, lemma))
                places.append((rows[start:end], verb, piece.vocab.strings.add(lemma)))
    for new, (old, verb, key) in zip(annotate(copies) if copies else (), places, strict=True):
        if new[verb, _HEAD] == 0 and new[verb, _POS] == _VERB and not new[:, -1].any():
            old[:, _SYNTAX] = new[:, _SYNTAX]
            old[verb, _LEMMA] = key


def _verbless_sentences(
    piece: Doc, rows: Table, dictionary: Dictionary
) -> Iterator[tuple[int, int]]:
    """The extent of each short sentence with a full stop whose root is no known verb."""
    strings = piece.vocab.strings
    roots = [
        root
        for root in (rows[:, _HEAD] == 0).nonzero()[0].tolist()
        if (pos := rows.item(root, _POS)) != _AUX
        and (pos != _VERB or strings[rows.item(root, _LEMMA)] not in dictionary.verbs)
    ]
    if not roots or len(piece) != len(rows):  # a component has merged tokens
        return
    sentences = sentence_numbers(np.arange(len(rows)) + rows[:, _HEAD].astype(np.intp))
    for root in roots:
        start, end = np.searchsorted(sentences, [sentences[root], sentences[root] + 1]).tolist()
        if 2 < end - start <= _LONGEST_SENTENCE and piece[end - 1].text == ".":
            yield start, end


def _missed_verb(words: list[str], rows: Table, dictionary: Dictionary) -> tuple[int, str] | None:
    """The place and lemma of an order at the start of `words`, or else of a verb in the past."""
    first, pos = words[0].lower(), rows[:, _POS]
    has_object = words[1] in NOUN_PHRASE_OPENERS and pos[0] != _PREPOSITION
    is_common_order = first in ORDER_VERBS and words[1].isalnum() and not words[1].istitle()
    if first in dictionary.verbs and (has_object or is_common_order):
        return 0, first
    for place, word in enumerate([first, *words[1:]]):
        lemma = word.islower() and pos[place] != _AUX and dictionary.verb_lemma(word)
        if not lemma or lemma == word or word.endswith(("s", "ing")) or word in STATE_PARTICIPLES:
            continue
        # At the start, a participle is more often a modifier: "Braised meat."
        may_be_finite = pos[place - 1] in _NOMINAL if place else not word.endswith(("ed", "n"))
        is_misread = pos[place] != _VERB or rows[place, _HEAD].astype(np.intp) > 0
        if may_be_finite and is_misread:
            return place, lemma
    return None


def _with_common_verb(piece: Doc, start: int, end: int, verb: int, lemma: str) -> Doc:
    """A copy of one sentence of `piece`, in which its word number `verb` is a form of "take"."""
    sentence = piece[start:end]
    common = _COMMON_ORDER if sentence[verb].lower_ == lemma else _COMMON_PAST
    words = [token.text for token in sentence]
    words[verb] = common if verb else common.title()
    spaces = [bool(token.whitespace_) for token in sentence]
    return Doc(piece.vocab, words, spaces, sent_starts=[not at for at in range(len(words))])


def respell_unknown_lemmas(piece: Doc, rows: Table, dictionary: Dictionary) -> None:
    """Give a new verb the lemma that its spelling implies. spaCy makes "venmoe" of "venmoed"."""
    if not dictionary.verbs:
        return
    strings = piece.vocab.strings
    verbs = np.flatnonzero(rows[:, _POS] == _VERB)
    for verb, key in zip(verbs.tolist(), rows[verbs, _LEMMA].tolist(), strict=True):
        lemma = strings[key]
        if lemma in dictionary.verbs or len(piece) != len(rows):
            continue
        stems = (lemma[start:] for start in range(len(lemma) - _SHORTEST_STEM + 1))
        is_derived = any(stem in dictionary.verbs for stem in stems)  # "showcase", "rezone"
        if not is_derived and (spelt := lemma_by_spelling(piece[verb].lower_)):
            rows[verb, _LEMMA] = strings.add(spelt)
