"""Mend wrong lemmas, and the parses that no grammar allows, which short sentences often get."""

from bisect import insort
from typing import Any

from spacy.tokens import Doc

from narrative_spacy.english.dependencies import (
    AUXILIARIES,
    FINITE,
    NOMINAL,
    PREMODIFIERS,
    SUBJECTS,
)
from narrative_spacy.english.inflection import gerund_lemma
from narrative_spacy.english.nouns import TIMES
from narrative_spacy.english.verbs import (
    INTRANSITIVE,
    LEMMAS,
    OBJECT_CONTROL,
    PAST_TENSE_LEMMAS,
    PERCEPTION_VERBS,
    SPEECH_VERBS,
)
from narrative_spacy.parsing.recent_trees import RecentTrees
from narrative_spacy.parsing.tree import ATTRIBUTES, Tree

_ANY_SUBJECT = SUBJECTS | {"csubj", "csubjpass", "expl"}
_MISTAKEN_SUBJECTS = frozenset({"compound", "npadvmod", "nmod", "amod", "dep", "appos", "advmod"})
_SPEAKERS = SUBJECTS | {"dobj"}
QUOTE_ENDS = frozenset("\"”’'")
_RECENT = RecentTrees()


def tree_of(doc: Doc, reader: str = "this component") -> Tree:
    """The repaired parse of `doc`. `reader` is named in the error for a `Doc` without one."""
    table: Any = doc.to_array(ATTRIBUTES).reshape(-1, len(ATTRIBUTES))
    parse = table.tobytes()
    if (tree := _RECENT.get(doc, parse)) is None:
        tree = Tree.read(doc, table, reader)
        _repair(tree)
        _RECENT.add(doc, parse, tree)
    return tree


def follows_speech(tree: Tree, verb: int) -> bool:
    """Whether `verb` stands where "said" does in '"No," said Ida'."""
    closes = verb > 1 and tree.text[verb - 1] in QUOTE_ENDS and tree.pos[verb - 2] == "PUNCT"
    return closes and tree.text[verb].islower()


def _repair(tree: Tree) -> None:
    """Change `tree` in place. Each word stays in its sentence."""
    for verb, pos in enumerate(tree.pos):
        if pos == "VERB":
            form, past = tree.lower[verb], tree.tag[verb] in ("VBD", "VBN")
            tree.lemma[verb] = (past and PAST_TENSE_LEMMAS.get(form)) or LEMMAS.get(
                form, tree.lemma[verb]
            )
            if tree.lemma[verb] in PERCEPTION_VERBS:
                _find_perceived(tree, verb)
            if tree.dep[verb] == "acl":
                _find_main_verb(tree, verb)
            if tree.dependents(verb, ("auxpass",)):
                _read_contracted_has(tree, verb)
            stated = tree.dependents(verb, _ANY_SUBJECT)
            if not stated:
                _find_subject(tree, verb)
            elif (
                len(stated) > 1 or tree.pos[stated[0]] not in NOMINAL or tree.tag[verb - 1] == "''"
            ):
                _sort_subjects(tree, verb, stated)
            if tree.lemma[verb] in SPEECH_VERBS and follows_speech(tree, verb):
                _find_speaker(tree, verb)
            objects = tree.dependents(verb, ("dobj",))
            if len(objects) == 2 and objects[0] == verb + 1 and _is_recipient(tree, verb + 1):
                tree.dep[objects[0]] = "dative"


def _read_contracted_has(tree: Tree, verb: int) -> None:
    """ "She's won the prize", with "'s" taken for the "is" of a passive."""
    marks = tree.dependents(verb, AUXILIARIES)
    if tree.tag[verb] != "VBG":  # "he's been looking" is no passive either
        if [tree.lower[mark].replace("’", "'") for mark in marks] not in (["'s"], ["'d"]):
            return
        lemma = tree.lemma[verb]
        intransitive = lemma in INTRANSITIVE and lemma not in OBJECT_CONTROL
        has_object = tree.dep[verb] == "relcl" and tree.tag[marks[0] - 1] == "PRP"
        has_object |= bool(tree.dependents(verb, ("dobj", "ccomp", "acomp")))
        if tree.dependents(verb, ("agent",)) or not (intransitive or has_object):
            return
    for word in tree.dependents(verb, ("auxpass", "nsubjpass")):
        tree.dep[word] = tree.dep[word].removesuffix("pass")


def _find_main_verb(tree: Tree, verb: int) -> None:
    """ "The teacher called Mary.", taken for a noun phrase like "a girl called Mary"."""
    noun = tree.head[verb]
    if noun != verb - 1 or not tree.lower[verb].endswith("ed") or tree.dependents(verb, ("agent",)):
        return
    clause = tree.head[noun]
    if tree.dep[noun] == "conj" and tree.tag[clause] == "VBD":  # "he gazed, and tears spouted"
        _attach(tree, verb, clause, "conj")
    elif clause == noun and any(tree.text[word] == "." for word in tree.children[noun]):
        _attach(tree, verb, verb, "ROOT")
    else:
        return
    _attach(tree, noun, verb, "nsubj")
    tree.tag[verb] = "VBD"


def _find_perceived(tree: Tree, verb: int) -> None:
    """ "watched Oscar mending nets", with "Oscar mending" taken for modifiers of "nets"."""
    doing = verb + 1
    while tree.pos[doing : doing + 1] == ["PROPN"]:
        doing += 1
    name = doing - 1
    if name == verb or doing == len(tree) or tree.dep[name] not in _MISTAKEN_SUBJECTS:
        return
    lemma, phrase = gerund_lemma(tree.lower[doing]), tree.head[name]
    if not lemma or phrase < doing or tree.head[phrase] != verb:
        return
    if tree.lower[doing] in TIMES or _governs(tree, doing, verb):
        return
    tree.pos[doing], tree.tag[doing], tree.lemma[doing] = "VERB", "VBG", lemma
    _attach(tree, doing, verb, "ccomp")
    for word in tree.dependents(phrase, _MISTAKEN_SUBJECTS):
        if word < name:
            _attach(tree, word, name, "compound")
    _attach(tree, name, doing, "nsubj")
    if phrase != doing:
        _attach(tree, phrase, doing, "dobj")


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


def _find_speaker(tree: Tree, verb: int) -> None:
    """'"No," said the cook, who left', with "cook" given to another word or another role."""
    if tree.tag[verb] != "VBD" or tree.dependents(verb, _SPEAKERS) or verb + 1 == len(tree):
        return
    noun = verb + 1
    while tree.dep[noun] in PREMODIFIERS and tree.head[noun] > noun:
        noun = tree.head[noun]
    named = tree.pos[noun] in (*NOMINAL, "NUM") or tree.text[noun].istitle()
    if named and tree.sentence[noun] == tree.sentence[verb] and not _governs(tree, noun, verb):
        _attach(tree, noun, verb, "nsubj")
        if tree.pos[noun] not in (*NOMINAL, "NUM"):
            tree.pos[noun], tree.tag[noun] = "PROPN", "NNP"


def _governs(tree: Tree, head: int, word: int) -> bool:
    while word != head and tree.head[word] != word:
        word = tree.head[word]
    return word == head


def _sort_subjects(tree: Tree, verb: int, stated: list[int]) -> None:
    """A clause has one subject, and it is not inside the speech that the verb reports."""
    before = [word for word in stated if word < verb and tree.dep[word] in SUBJECTS]
    quoted = follows_speech(tree, verb)
    for word in before:
        if quoted:  # '"Run!" shouted the captain'
            tree.dep[word] = "ccomp"
        elif word != before[-1] and tree.pos[before[-1]] in NOMINAL:
            # "the ring which the maid found"
            fronted = tree.tag[word] in ("WDT", "WP") and not tree.dependents(verb, ("dobj",))
            tree.dep[word] = "dobj" if fronted else "dep"
