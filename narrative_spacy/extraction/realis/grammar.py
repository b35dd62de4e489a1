"""The constructions in which a clause never states that a single event happened."""

from narrative_spacy.english.dependencies import AUXILIARIES, SUBJECTS
from narrative_spacy.english.modality import (
    CONDITIONALS,
    HABITUAL_ADVERBS,
    NON_FACTIVES,
    NON_IMPLICATIVES,
    NON_IMPLICATIVES_OF_GERUNDS,
)
from narrative_spacy.parsing.tree import Tree

_BEFORE_FUTURE = frozenset({"going", "gon", "ought", "about", "have", "has"})
_LONGEST_QUESTION = 40


def irrealis_cause(tree: Tree, verb: int) -> str | None:
    """What rules the event out, in the verb's own clause or in one whose mood it shares."""
    while not (cause := _own_cause(tree, verb)) and _shares_mood(tree, verb):
        verb = tree.head[verb]
    return cause


def _own_cause(tree: Tree, verb: int) -> str | None:
    lower, dep, head = tree.lower, tree.dep[verb], tree.head[verb]
    auxiliary = None
    for child in tree.children[verb]:
        role = tree.dep[child]
        if role in AUXILIARIES:
            if tree.tag[child] == "MD":
                return "modal"
            if tree.tag[child] != "TO":
                auxiliary = child if auxiliary is None else auxiliary
            elif head < verb and _is_only_intended(tree, verb):
                return "intention"
        elif role in SUBJECTS:
            if (auxiliary is not None or tree.tag[child] == "WP") and _is_asked(tree, verb):
                return "question"
            if auxiliary is not None and dep != "ROOT" and lower[auxiliary] in ("had", "were"):
                return "condition"  # "had he known"
        elif role == "mark":
            if lower[child] in CONDITIONALS:
                return "condition"
        elif role == "advmod":
            if lower[child] in HABITUAL_ADVERBS:
                return "habit"
        elif role == "npadvmod" and lower[child - 1] in ("every", "each"):
            return "habit"
    if tree.tag[verb] == "VBG" and auxiliary is None and dep in ("pcomp", "xcomp", "ccomp"):
        governor = tree.head[head] if dep == "pcomp" else head
        if tree.lemma[governor] in NON_IMPLICATIVES_OF_GERUNDS or lower[head - 1] == "instead":
            return "intention"
    if tree.tag[verb] == "VB" and head < verb and tree.lemma[head] == "bid":  # "bade her spin"
        return "intention"
    if dep == "ccomp" and head < verb and tree.lemma[head] in NON_FACTIVES:
        return None if tree.pos[head + 1] == "PUNCT" else "supposition"
    return None


def _shares_mood(tree: Tree, verb: int) -> bool:
    dep = tree.dep[verb]
    if dep == "conj":  # "would flee and hide", but not "could not stay, and fled"
        if tree.dependents(verb, SUBJECTS | AUXILIARIES):
            return False
        return tree.tag[verb] == tree.tag[tree.head[verb]] and tree.head[verb] != verb
    return dep == "xcomp" and tree.head[verb] != verb


def _is_only_intended(tree: Tree, verb: int) -> bool:
    head = tree.head[verb]
    governs = tree.lemma[head] in NON_IMPLICATIVES and tree.pos[head] == "VERB"
    return governs or tree.lower[head] in _BEFORE_FUTURE


def _is_asked(tree: Tree, verb: int) -> bool:
    """Whether a question mark is the next stop, and the clause is not inside a noun phrase."""
    for word in tree.lower[verb + 1 : verb + _LONGEST_QUESTION]:
        if word in (".", "!", ";", "?"):
            return word == "?" and tree.dep[verb] != "relcl"
    return False
