"""Which verbs can be events: not auxiliaries, states, prepositions or fillers."""

from narrative_spacy.english.dependencies import AUXILIARIES, FINITE, SUBJECTS
from narrative_spacy.english.function_words import NOT
from narrative_spacy.english.verbs import (
    DEGREE_ADVERBS,
    FILLERS,
    NEVER_EVENTS,
    PARTICIPIAL_CONJUNCTIONS,
    PARTICIPIAL_PREPOSITIONS,
    STATE_PARTICIPLES,
)
from narrative_spacy.extraction import clauses
from narrative_spacy.parsing.tree import Tree

_NOT_PREDICATES = frozenset({"aux", "auxpass", "amod", "compound", "nmod", "prep", "det"})
_COMPLEMENTS = frozenset({"dobj", "dative", "prep", "prt", "ccomp", "xcomp", "acomp", "oprd"})
_OWN_CLAUSE = SUBJECTS | AUXILIARIES


def is_main(tree: Tree, verb: int) -> bool:
    """Whether `verb` can be an event."""
    lemma = tree.lemma[verb]
    return (
        tree.dep[verb] not in _NOT_PREDICATES
        and lemma not in NEVER_EVENTS
        and (lemma[:1].isalpha() or verb in tree.gaps)
        and not clauses.is_semi_auxiliary(tree, verb)
        and not _is_state(tree, verb)
        and not _is_preposition(tree, verb)
        and not (lemma == "do" and _is_stranded_auxiliary(tree, verb))
        and not _is_filler(tree, verb)
    )


def _is_state(tree: Tree, verb: int) -> bool:
    """True for "she was relieved", but not for "she was relieved by the night guard"."""
    named = tree.lower[verb] in STATE_PARTICIPLES
    if not named and (tree.tag[verb] != "VBN" or tree.lower[verb - 1] not in DEGREE_ADVERBS):
        return False
    return clauses.is_passive(tree, verb) and not clauses.agents(tree, verb)


def _is_preposition(tree: Tree, verb: int) -> bool:
    """Whether a participle acts as a function word: "concerning the rent", "supposing he comes"."""
    form = tree.lower[verb]
    listed = form in PARTICIPIAL_PREPOSITIONS or (
        form in PARTICIPIAL_CONJUNCTIONS and bool(tree.dependents(verb, ("ccomp",)))
    )
    governed = tree.dep[verb] in ("pcomp", "conj")  # "by including him"
    return listed and not governed and not tree.dependents(verb, _OWN_CLAUSE)


def _is_stranded_auxiliary(tree: Tree, verb: int) -> bool:
    """Whether "do" stands in for another verb: "more than I do", "you left, didn't you?"."""
    if tree.tag[verb] not in FINITE or tree.dep[verb] == "relcl":
        return False
    after = [word for word in tree.lower[verb + 1 : verb + 4] if word not in NOT]
    if after[1:2] == ["?"] and tree.lower[verb - 1] == ",":
        return True
    manner = any(word > verb for word in tree.dependents(verb, ("advmod",)))  # "did well"
    return not manner and not tree.dependents(verb, _COMPLEMENTS)


def _is_filler(tree: Tree, verb: int) -> bool:
    """Whether `verb` is a discourse marker, as in "He left, you know"."""
    return (
        (tree.lower[verb - 1], tree.lower[verb]) in FILLERS
        and tree.pos[verb + 1 : verb + 2] == ["PUNCT"]
        and (verb < 2 or tree.pos[verb - 2] in ("PUNCT", "CCONJ", "INTJ"))
    )
