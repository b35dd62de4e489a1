"""Sentences that leave out a subject or an auxiliary: headlines, notes and the items of a list."""

from bisect import bisect_left

from narrative_spacy.coref.lexicon import is_animate, name_gender
from narrative_spacy.english.dependencies import AUXILIARIES, NOMINAL, SUBJECTS
from narrative_spacy.english.function_words import COORDINATORS
from narrative_spacy.english.pronouns import PRONOUNS
from narrative_spacy.english.verbs import PASTS_THAT_ARE_PARTICIPLES
from narrative_spacy.parsing.tree import Tree

_LONGEST_HEADLINE = 20
_LONGEST_LIST_MARK = 3
_WORDS_SEARCHED = 200
"""A dropped subject is sought in this many words before its verb."""
_PERSONS = ("i", "we", "he", "she")


def is_headline_subject(tree: Tree, subject: int, verb: int) -> bool:
    """Whether both words are in a short paragraph with no stop, and no article or pronoun first."""
    paragraph = tree.paragraph[verb]
    start, end = (bisect_left(tree.paragraph, number) for number in (paragraph, paragraph + 1))
    if end - start > _LONGEST_HEADLINE or tree.text[end - 1][-1] in '.!?,;:…—-"”':
        return False
    if tree.sentence[start] != tree.sentence[end - 1]:
        return False
    if end == len(tree) and tree.tag[verb] != "VB" and _is_name(tree, subject):
        return False  # "Mary cooked", typed with no stop
    return not any(pos in ("DET", "PRON") for pos in tree.pos[start:verb])


def drops_subject(tree: Tree, verb: int) -> bool:
    """Whether `verb` opens its sentence and is no order: "Denies pain.", "(b) bribed him"."""
    if tree.head[verb] != verb or tree.tag[verb] not in ("VBD", "VBN", "VBZ"):
        return False
    start = bisect_left(tree.sentence, tree.sentence[verb])
    if verb - start > _LONGEST_LIST_MARK or tree.dependents(verb, SUBJECTS | AUXILIARIES):
        return False
    if not _is_inflected(tree, verb) or all(tree.pos[w] == "PUNCT" for w in tree.children[verb]):
        return False
    return all(_may_precede_note(tree, word) for word in range(start, verb))


def dropped_subjects(tree: Tree, verb: int) -> list[int]:
    """The person whom a note is about: the one before its list's colon, or the last subject."""
    if not drops_subject(tree, verb):
        return []
    start = bisect_left(tree.sentence, tree.sentence[verb])
    for word in range(start - 1, max(start - _WORDS_SEARCHED, 0) - 1, -1):
        ends_sentence = tree.sentence[word] != tree.sentence[word + 1]
        if ends_sentence and word and tree.text[word] == ":" and _is_person(tree, word - 1):
            return [word - 1]
        if tree.head[word] == word and not drops_subject(tree, word):
            subjects = [each for each in tree.dependents(word, SUBJECTS) if _is_person(tree, each)]
            return [each for each in subjects if _agrees(tree, each, verb)]
    return []


def _is_inflected(tree: Tree, verb: int) -> bool:
    form = tree.lower[verb]
    return form != tree.lemma[verb] or form in PASTS_THAT_ARE_PARTICIPLES


def _may_precede_note(tree: Tree, word: int) -> bool:
    """Whether `word` is part of a list's mark, an adverb or a conjunction, and opens no speech."""
    if tree.tag[word] in ("``", "''"):
        return False
    is_mark = tree.pos[word] in ("PUNCT", "X") or tree.lower[word + 1] == ")"
    return is_mark or tree.tag[word] == "RB" or tree.lower[word] in COORDINATORS


def _agrees(tree: Tree, subject: int, verb: int) -> bool:
    """In the present, a verb with no object has more often dropped an "it": "Turns out ..."."""
    is_third_singular = tree.tag[subject] in ("NN", "NNP") or tree.lower[subject] in ("he", "she")
    return tree.tag[verb] != "VBZ" or (is_third_singular and bool(tree.dependents(verb, ("dobj",))))


def _is_name(tree: Tree, word: int) -> bool:
    """Whether `word` is a proper name, unlike the "Mayor" that opens a headline."""
    lemma = tree.lemma[word]
    return tree.pos[word] == "PROPN" and (bool(name_gender(lemma)) or not is_animate(lemma))


def _is_person(tree: Tree, word: int) -> bool:
    if tree.pos[word] == "PRON":
        return PRONOUNS.get(tree.lower[word]) in _PERSONS
    return tree.pos[word] == "PROPN" or (tree.pos[word] in NOMINAL and is_animate(tree.lemma[word]))
