"""Mend the parses that no grammar allows, which the small pipelines give to short sentences."""

from bisect import insort
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from narrative_spacy.parsing.tree import Tree

FINITE = frozenset({"VBD", "VBZ", "VBP"})
NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})
SUBJECTS = frozenset({"nsubj", "nsubjpass"})
_ANY_SUBJECT = SUBJECTS | {"csubj", "csubjpass", "expl"}
_MISTAKEN_SUBJECTS = frozenset({"compound", "npadvmod", "nmod", "amod", "dep", "appos", "advmod"})
_NOUN_MODIFIERS = frozenset({"det", "poss", "amod", "compound", "nummod", "nmod"})
_TIMES = frozenset("day evening morning night time today tonight week year yesterday".split())
_QUOTE_ENDS = frozenset("\"”’'")


def repair(tree: "Tree") -> None:
    """Change `tree` in place. Each word stays in its sentence."""
    for verb, pos in enumerate(tree.pos):
        if pos == "VERB":
            stated = tree.dependents(verb, _ANY_SUBJECT)
            if not stated:
                _find_subject(tree, verb)
            elif (
                len(stated) > 1 or tree.pos[stated[0]] not in NOMINAL or tree.tag[verb - 1] == "''"
            ):
                _sort_subjects(tree, verb, stated)
            if tree.dep[verb] == "relcl" and tree.dep[tree.head[verb]] == "ROOT":
                _leave_garden_path(tree, verb)
            objects = tree.dependents(verb, ("dobj",))
            if len(objects) == 2 and objects[0] == verb + 1 and _is_recipient(tree, verb + 1):
                tree.dep[objects[0]] = "dative"


def _is_recipient(tree: "Tree", word: int) -> bool:
    """ "ordered her a dress", with both taken for direct objects."""
    return tree.tag[word] == "PRP" and tree.pos[word + 1] in ("DET", "ADJ", "NUM", "PRON")


def _attach(tree: "Tree", word: int, head: int, dep: str) -> None:
    if tree.head[word] != word:
        tree.children[tree.head[word]].remove(word)
    if head != word:
        insort(tree.children[head], word)
    tree.head[word], tree.dep[word] = head, dep


def _find_subject(tree: "Tree", verb: int) -> None:
    """ "The wolf knocked", with "wolf" taken for a modifier of the verb."""
    noun = verb - 1
    if noun < 0 or tree.dep[verb] != "ROOT" or tree.head[noun] != verb:
        return
    fits = tree.pos[noun] in NOMINAL and tree.lemma[noun] not in _TIMES
    if fits and tree.dep[noun] in _MISTAKEN_SUBJECTS and tree.tag[verb] in (*FINITE, "VBN"):
        tree.dep[noun] = "nsubj"
        for word in tree.dependents(verb, _NOUN_MODIFIERS):
            if word < noun:
                _attach(tree, word, noun, tree.dep[word])


def _sort_subjects(tree: "Tree", verb: int, stated: list[int]) -> None:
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


def _leave_garden_path(tree: "Tree", clause: int) -> None:
    """ "The wolf that ate the goat slept", with the main verb left inside the relative clause."""
    noun = tree.head[clause]
    if tree.pos[noun] not in NOMINAL:
        return
    for verb in tree.dependents(clause, ("ccomp", "advcl", "dep", "xcomp")):
        if verb > clause and tree.tag[verb] in FINITE and not tree.dependents(verb, ("mark",)):
            for word in tree.dependents(verb, SUBJECTS):
                if tree.tag[word] == "PRP":
                    return
                _attach(tree, word, clause, "dobj")
            _attach(tree, verb, verb, "ROOT")
            _attach(tree, noun, verb, "nsubj")
            return
