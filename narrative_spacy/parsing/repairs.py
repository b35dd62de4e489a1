"""Mend wrong lemmas, and the parses that no grammar allows, which short sentences often get."""

from bisect import insort
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc

from narrative_spacy.english.dependencies import FINITE, NOMINAL, PREMODIFIERS, SUBJECTS
from narrative_spacy.english.nouns import TIMES
from narrative_spacy.english.verbs import LEMMAS, PAST_TENSE_LEMMAS
from narrative_spacy.parsing.tree import ATTRIBUTES, Tree

_ANY_SUBJECT = SUBJECTS | {"csubj", "csubjpass", "expl"}
_MISTAKEN_SUBJECTS = frozenset({"compound", "npadvmod", "nmod", "amod", "dep", "appos", "advmod"})
_QUOTE_ENDS = frozenset("\"”’'")
# Three components in a row read the same `Doc`.
_LATEST: WeakKeyDictionary[Doc, tuple[np.ndarray, Tree]] = WeakKeyDictionary()


def tree_of(doc: Doc, reader: str = "this component") -> Tree:
    """The repaired parse of `doc`. `reader` is named in the error for a `Doc` without one."""
    table: Any = doc.to_array(ATTRIBUTES).reshape(-1, len(ATTRIBUTES))
    latest = _LATEST.get(doc)
    if latest is None or not np.array_equal(latest[0], table):
        latest = table, Tree.read(doc, table, reader)
        _repair(latest[1])
        _LATEST.clear()
        _LATEST[doc] = latest
    return latest[1]


def _repair(tree: Tree) -> None:
    """Change `tree` in place. Each word stays in its sentence."""
    for verb, pos in enumerate(tree.pos):
        if pos == "VERB":
            form, past = tree.lower[verb], tree.tag[verb] in ("VBD", "VBN")
            tree.lemma[verb] = (past and PAST_TENSE_LEMMAS.get(form)) or LEMMAS.get(
                form, tree.lemma[verb]
            )
            stated = tree.dependents(verb, _ANY_SUBJECT)
            if not stated:
                _find_subject(tree, verb)
            elif (
                len(stated) > 1 or tree.pos[stated[0]] not in NOMINAL or tree.tag[verb - 1] == "''"
            ):
                _sort_subjects(tree, verb, stated)
            objects = tree.dependents(verb, ("dobj",))
            if len(objects) == 2 and objects[0] == verb + 1 and _is_recipient(tree, verb + 1):
                tree.dep[objects[0]] = "dative"


def _is_recipient(tree: Tree, word: int) -> bool:
    """ "ordered her a dress", with both taken for direct objects."""
    return tree.tag[word] == "PRP" and tree.pos[word + 1] in ("DET", "ADJ", "NUM", "PRON")


def _attach(tree: Tree, word: int, head: int, dep: str) -> None:
    if tree.head[word] != word:
        tree.children[tree.head[word]].remove(word)
    if head != word:
        insort(tree.children[head], word)
    tree.head[word], tree.dep[word] = head, dep


def _find_subject(tree: Tree, verb: int) -> None:
    """ "The wolf knocked", with "wolf" taken for a modifier of the verb."""
    noun = verb - 1
    if noun < 0 or tree.dep[verb] != "ROOT" or tree.head[noun] != verb:
        return
    fits = tree.pos[noun] in NOMINAL and tree.lemma[noun] not in TIMES
    if fits and tree.dep[noun] in _MISTAKEN_SUBJECTS and tree.tag[verb] in (*FINITE, "VBN"):
        tree.dep[noun] = "nsubj"
        for word in tree.dependents(verb, PREMODIFIERS):
            if word < noun:
                _attach(tree, word, noun, tree.dep[word])


def _sort_subjects(tree: Tree, verb: int, stated: list[int]) -> None:
    """A clause has one subject, and it is not inside the speech that the verb reports."""
    before = [word for word in stated if word < verb and tree.dep[word] in SUBJECTS]
    quoted = bool(before) and tree.text[verb - 1] in _QUOTE_ENDS and tree.pos[verb - 2] == "PUNCT"
    for word in before:
        if quoted:  # '"Run!" shouted the captain'
            tree.dep[word] = "ccomp"
        elif word != before[-1] and tree.pos[before[-1]] in NOMINAL:
            # "the ring which the maid found"
            fronted = tree.tag[word] in ("WDT", "WP") and not tree.dependents(verb, ("dobj",))
            tree.dep[word] = "dobj" if fronted else "dep"
