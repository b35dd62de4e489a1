"""The subject of a verb, whether it is stated or understood from another clause."""

from collections.abc import Callable

from narrative_spacy.coref.lexicon import is_animate
from narrative_spacy.english.dependencies import FINITE, SUBJECTS
from narrative_spacy.english.function_words import COORDINATORS
from narrative_spacy.english.nouns import ADVERBIAL_NOUNS, EFFORTS
from narrative_spacy.english.verbs import (
    AIMS,
    CONTROL_NOUNS,
    DIRECTIONAL_PARTICLES,
    INTRANSITIVE,
    OBJECT_CONTROL,
    OBJECT_GERUND,
    ORDINALS,
    PERCEPTION_VERBS,
    SPEECH_VERBS,
    SUBJECT_CONTROL,
    SUPPORT_VERBS,
    WISHES,
)
from narrative_spacy.extraction.clauses import is_infinitive
from narrative_spacy.extraction.fragments import dropped_subjects, is_headline_subject
from narrative_spacy.parsing.repairs import QUOTE_ENDS, follows_speech
from narrative_spacy.parsing.tree import Tree

_CLAUSAL_SUBJECTS = frozenset({"csubj", "csubjpass"})
_LABELS_OF_INVERTED_SUBJECTS = frozenset({"dobj", "attr", "npadvmod"})
"""The labels that parsers give by mistake to a subject that follows its verb."""
_BEFORE_SPEECH_TAG = QUOTE_ENDS | {",", "!", "?", "--", "—"}

Understood = list[int] | int
"""A verb's understood subjects, or else another word whose subjects it shares."""


def find_subjects(tree: Tree, verb: int) -> list[int]:
    """The words that would stand before `verb` in a clause of its own."""
    found: Understood = verb
    while isinstance(found, int):
        stated = tree.dependents(found, SUBJECTS) or _inverted_subjects(tree, found)
        found = stated or _understood(tree, found)
    return found


def _understood(tree: Tree, verb: int) -> Understood:
    if tree.dependents(verb, _CLAUSAL_SUBJECTS) or _is_quoted_order(tree, verb):
        return []
    if tree.head[verb] == verb:
        return _subjects_of_earlier_clause(tree, verb) or dropped_subjects(tree, verb)
    rule = _RULES_BY_LABEL.get(tree.dep[verb])
    return rule(tree, verb) if rule else []


def _of_noun_modifier(tree: Tree, verb: int) -> Understood:
    """For a clause that modifies a noun: "the soldier wounded by the giant", "a chance to win"."""
    noun = tree.head[verb]
    if not is_infinitive(tree, verb) and tree.lemma[noun] not in EFFORTS:
        return [noun]
    owners = _owners(tree, noun) if tree.lemma[noun] in CONTROL_NOUNS else []
    if found := _subjects_after_ordinal(tree, verb) or owners:
        return found
    if tree.dep[noun] == "pobj" and tree.lemma[noun] in EFFORTS:  # "ran in order to win"
        return tree.head[tree.head[noun]]
    if tree.dep[noun] in ("dobj", "npadvmod", "advmod"):  # "had a chance to win"
        return tree.head[noun]
    is_name = tree.head[noun] == noun and tree.pos[noun] == "PROPN"
    return [noun] if is_name and is_headline_subject(tree, noun, verb) else []  # "Acme to buy mill"


def _of_gerund(tree: Tree, verb: int) -> Understood:
    """For a gerund after a preposition: "left without paying"."""
    preposition = tree.head[verb]
    head = tree.head[preposition]
    objects = tree.dependents(head, ("dobj",))
    if objects and tree.lemma[head] in OBJECT_GERUND.get(tree.lower[preposition], ()):
        return objects  # "thanked him for coming"
    if tree.pos[head] == "NOUN":
        if owners := tree.dependents(head, ("poss",)):  # "her dread of finding him"
            return owners
        if tree.dep[head] == "dobj" and tree.lemma[tree.head[head]] in SUPPORT_VERBS:
            return tree.head[head]  # "had the pleasure of meeting her"
    return head


def _of_complement(tree: Tree, verb: int) -> Understood:
    """For a clause that completes or modifies a verb: "asked him to stay", "left, crying"."""
    head = tree.head[verb]
    if controllers := _controlling_objects(tree, verb):
        return controllers
    if (tree.dep[verb] == "ccomp" and verb < head) or _is_extraposed(tree, head):
        return []
    if tree.dep[verb] == "xcomp" and tree.lemma[head] == "be":
        for noun in tree.dependents(head, SUBJECTS):
            if tree.lemma[noun] in AIMS:  # "his aim was to win"
                return _owners(tree, noun)
    return head


def _of_adjective(tree: Tree, adjective: int) -> Understood:
    """For an adjective after its noun: "firms eager to expand"."""
    noun = tree.head[adjective]
    return [noun] if noun < adjective else []


def _same_as_head(tree: Tree, word: int) -> Understood:
    """For a joined verb or a predicate: "rose and left", "was eager to go"."""
    return tree.head[word]


_RULES_BY_LABEL: dict[str, Callable[[Tree, int], Understood]] = {
    **dict.fromkeys(("acl", "relcl"), _of_noun_modifier),
    "pcomp": _of_gerund,
    **dict.fromkeys(("xcomp", "advcl", "ccomp"), _of_complement),
    "amod": _of_adjective,
    **dict.fromkeys(("conj", "acomp", "oprd", "dep"), _same_as_head),
}


def _inverted_subjects(tree: Tree, verb: int) -> list[int]:
    """A subject that follows its verb, and that the parser therefore gave another label."""
    if tree.tag[verb] not in FINITE or not verb:
        return []
    after = [word for word in tree.dependents(verb, _LABELS_OF_INVERTED_SUBJECTS) if word > verb]
    return after[:1] if after and _allows_inversion(tree, verb) else []


def _allows_inversion(tree: Tree, verb: int) -> bool:
    before, is_joined = tree.lower[verb - 1], tree.dep[verb] == "conj"
    if before == "there" or tree.dependents(verb, ("expl",)):  # "there lived a king"
        return True
    if follows_speech(tree, verb) and tree.tag[verb] == "VBD" and not is_joined:
        return True  # '"No," drawled the king'
    if tree.lemma[verb] in SPEECH_VERBS and before in _BEFORE_SPEECH_TAG:  # "No! said the king"
        return before != "," or not is_joined
    # "Then came the wolf", "and in stepped a man"
    opens = (word < verb and tree.pos[word] != "PUNCT" for word in tree.children[verb])
    after_adverb = tree.dep[verb] == "ROOT" and (any(opens) or before in _BEFORE_SPEECH_TAG)
    after_particle = before in DIRECTIONAL_PARTICLES and tree.lower[verb - 2] in COORDINATORS
    if before in ("so", "thus") and tree.lemma[verb] in ("begin", "commence", "end"):
        return after_adverb
    return (after_adverb or after_particle) and tree.lemma[verb] in INTRANSITIVE


def _controlling_objects(tree: Tree, verb: int) -> list[int]:
    """The object of the governing verb, if that object is the subject of `verb`."""
    head = tree.head[verb]
    objects = [
        word
        for word in tree.dependents(head, ("dobj", "dative"))
        if head < word < verb and tree.pos[word] != "ADP"
    ]
    controls = _controls_infinitive if is_infinitive(tree, verb) else _controls_participle
    return objects[:1] if objects and controls(tree, objects, verb) else []


def _controls_infinitive(tree: Tree, objects: list[int], verb: int) -> bool:
    """True for "sent him to fetch it", but not for "took a knife to cut it"."""
    governor = tree.lemma[tree.head[verb]]
    if governor in OBJECT_CONTROL:
        return True
    if governor in WISHES and objects[0] == verb - 2 and is_animate(tree.lemma[objects[0]]):
        return True
    if governor in SUBJECT_CONTROL or tree.dep[verb] == "advcl":
        return False
    return any(_may_act(tree, word) for word in objects)  # not "needed shoes to wear"


def _controls_participle(tree: Tree, objects: list[int], verb: int) -> bool:
    """True for "found him sleeping", but not for "left the room, crying"."""
    governor = tree.lemma[tree.head[verb]]
    if governor in SUBJECT_CONTROL or any(tree.lemma[word] in EFFORTS for word in objects):
        return False
    if tree.dep[verb] == "advcl":
        return governor in PERCEPTION_VERBS and tree.lower[verb - 1] != ","
    return True


def _subjects_of_earlier_clause(tree: Tree, verb: int) -> list[int]:
    """For "He rose, took his hat", when the parser makes "rose" a complement of "took"."""
    if tree.tag[verb] == "VBD" and tree.lower[verb - 1] in (",", ";"):
        for clause in reversed(tree.dependents(verb, ("ccomp",))):
            if clause < verb and tree.tag[clause] == "VBD":
                return tree.dependents(clause, SUBJECTS)
    return []


def _subjects_after_ordinal(tree: Tree, verb: int) -> list[int]:
    """Thea for "Thea was the first woman to climb it", and nobody for "the first thing to do"."""
    noun = tree.head[verb]
    if tree.lower[noun] not in ORDINALS:
        has_ordinal = any(
            tree.lower[word] in ORDINALS for word in tree.children[noun] if word < noun
        )
        acts = tree.lower[noun] == "one" or _may_act(tree, noun) or tree.dependents(verb, ("dobj",))
        if not (has_ordinal and acts) or tree.lemma[noun] in ADVERBIAL_NOUNS | CONTROL_NOUNS:
            return []
    named = tree.dep[noun] in ("attr", "acomp") and find_subjects(tree, tree.head[noun])
    return named or [noun]


def _owners(tree: Tree, noun: int) -> list[int]:
    """Who owns the "offer" of "Tom's offer to pay" or "an offer by Tom to pay"."""
    return tree.dependents(noun, ("poss",)) or [
        owner
        for preposition in tree.dependents(noun, ("prep",))
        if tree.lower[preposition] == "by"
        or (tree.lower[preposition] == "of" and tree.lemma[noun] not in ("offer", "bid"))
        for owner in tree.dependents(preposition, ("pobj",))
    ]


def _may_act(tree: Tree, word: int) -> bool:
    """Whether `word` is a name, a pronoun, or a noun for a person or an animal."""
    return tree.pos[word] != "NOUN" or is_animate(tree.lemma[word])


def _is_extraposed(tree: Tree, head: int) -> bool:
    """Whether "it" stands for the clause after `head`, as in "It was hard to leave"."""
    copula = tree.head[head] if tree.dep[head] == "acomp" else head
    return tree.lemma[copula] in ("be", "take") and any(
        tree.lower[word] == "it" for word in tree.dependents(copula, SUBJECTS)
    )


def _is_quoted_order(tree: Tree, verb: int) -> bool:
    """Whether `verb` is reported speech with no subject of its own: '"Run!" he said'."""
    head = tree.head[verb]
    return (
        tree.tag[verb] in ("VB", "VBP")
        and tree.lemma[head] in SPEECH_VERBS
        and tree.tag[head] in ("VBD", "VBZ", "VBG")
        and not is_infinitive(tree, verb)
    )
