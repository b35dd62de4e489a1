"""The constructions in which a clause never states that a single event happened."""

from narrative_spacy.english.dependencies import AUXILIARIES, SUBJECTS
from narrative_spacy.english.modality import (
    CONDITIONALS,
    HABITUAL_ADVERBS,
    NON_FACTIVES,
    NON_IMPLICATIVES,
    NON_IMPLICATIVES_OF_GERUNDS,
    PROSPECTIVES,
)
from narrative_spacy.parsing.tree import Tree

_LONGEST_QUESTION = 40
"""A question mark is sought in this many words after the verb."""


def irrealis_cause(tree: Tree, verb: int) -> str | None:
    """Why `verb` cannot be realis, such as "modal" or "question", or None if it can.

    The cause is in the verb's own clause, or in a clause whose mood it shares.
    """
    while not (cause := _own_cause(tree, verb)) and _shares_mood(tree, verb):
        verb = tree.head[verb]
    return cause


def _own_cause(tree: Tree, verb: int) -> str | None:
    auxiliary = None
    for child in tree.children[verb]:
        role = tree.dep[child]
        if role in AUXILIARIES:
            cause = _auxiliary_cause(tree, verb, child)
            if auxiliary is None and tree.tag[child] != "TO":
                auxiliary = child
        elif role in SUBJECTS:
            cause = _word_order_cause(tree, verb, child, auxiliary)
        else:
            cause = _modifier_cause(tree, child)
        if cause:
            return cause
    return _governor_cause(tree, verb, has_auxiliary=auxiliary is not None)


def _auxiliary_cause(tree: Tree, verb: int, auxiliary: int) -> str | None:
    """For "would flee" and "refused to flee"."""
    if tree.tag[auxiliary] == "MD":
        return "modal"
    if tree.tag[auxiliary] == "TO" and tree.head[verb] < verb and _is_only_intended(tree, verb):
        return "intention"
    return None


def _word_order_cause(tree: Tree, verb: int, subject: int, auxiliary: int | None) -> str | None:
    """For "did he go?", "who went?" and "had he known". `auxiliary` stands before the subject."""
    if (auxiliary is not None or tree.tag[subject] == "WP") and _is_asked(tree, verb):
        return "question"
    if auxiliary is None or tree.dep[verb] == "ROOT":
        return None
    return "condition" if tree.lower[auxiliary] in ("had", "were") else None


def _modifier_cause(tree: Tree, word: int) -> str | None:
    """For "if", "often" and "every day"."""
    role = tree.dep[word]
    if role == "mark" and tree.lower[word] in CONDITIONALS:
        return "condition"
    if role == "advmod" and tree.lower[word] in HABITUAL_ADVERBS:
        return "habit"
    if role == "npadvmod" and tree.lower[word - 1] in ("every", "each"):
        return "habit"
    return None


def _governor_cause(tree: Tree, verb: int, *, has_auxiliary: bool) -> str | None:
    """For "thought of leaving", "bade her spin" and "dreamed that she flew"."""
    dep, head = tree.dep[verb], tree.head[verb]
    if tree.tag[verb] == "VBG" and not has_auxiliary and dep in ("pcomp", "xcomp", "ccomp"):
        governor = tree.head[head] if dep == "pcomp" else head
        if tree.lemma[governor] in NON_IMPLICATIVES_OF_GERUNDS or tree.lower[head - 1] == "instead":
            return "intention"
    if tree.tag[verb] == "VB" and head < verb and tree.lemma[head] == "bid":
        return "intention"
    if dep == "ccomp" and head < verb and tree.lemma[head] in NON_FACTIVES:
        return None if tree.pos[head + 1] == "PUNCT" else "supposition"
    return None


def _shares_mood(tree: Tree, verb: int) -> bool:
    """Whether `verb` is as real or unreal as the verb that it depends on."""
    dep = tree.dep[verb]
    if dep == "conj":  # "would flee and hide", but not "could not stay, and fled"
        if tree.dependents(verb, SUBJECTS | AUXILIARIES):
            return False
        return tree.tag[verb] == tree.tag[tree.head[verb]] and tree.head[verb] != verb
    return dep == "xcomp" and tree.head[verb] != verb


def _is_only_intended(tree: Tree, verb: int) -> bool:
    head = tree.head[verb]
    governs = tree.lemma[head] in NON_IMPLICATIVES and tree.pos[head] == "VERB"
    return governs or tree.lower[head] in PROSPECTIVES


def _is_asked(tree: Tree, verb: int) -> bool:
    """Whether a question mark is the next stop, and the clause is not inside a noun phrase."""
    for word in tree.lower[verb + 1 : verb + _LONGEST_QUESTION]:
        if word in (".", "!", ";", "?"):
            return word == "?" and tree.dep[verb] != "relcl"
    return False
