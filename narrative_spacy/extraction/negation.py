"""Whether the text denies what a verb says."""

from narrative_spacy.english.dependencies import AUXILIARIES, SUBJECTS
from narrative_spacy.english.pronouns import NEGATIVE_PRONOUNS
from narrative_spacy.extraction.clauses import is_semi_auxiliary
from narrative_spacy.parsing.tree import Tree

_ARGUMENTS = SUBJECTS | {"dobj", "dative", "prep"}
_TRUTH = {"true": True, "case": True, "false": False, "untrue": False}


def is_negated(tree: Tree, verb: int, subjects: list[int]) -> bool:
    denied = any(_is_nobody(tree, word) for word in subjects) or _has_negation(tree, verb)
    return denied != _is_called_false(tree, verb)


def _has_negation(tree: Tree, verb: int) -> bool:
    lower = tree.lower
    while True:
        for word in tree.children[verb]:
            # The small parsers often take "n’t" with a curly apostrophe for an adverb.
            denies = tree.dep[word] == "neg" or lower[word] == "n’t"
            if denies and lower[word + 1 : word + 2] != ["only"]:
                return True
            if lower[word] == "neither" or (lower[word] == "longer" and lower[word - 1] == "no"):
                return True
            if word < verb and "nor" in (lower[word], lower[word - 1]):  # "nor did he drink"
                return True
            if tree.dep[word] in _ARGUMENTS and _has_neither(tree, word):
                return True
        head, dep = tree.head[verb], tree.dep[verb]
        if dep == "pcomp":
            return lower[head] == "without"
        if dep == "xcomp":
            inherits = is_semi_auxiliary(tree, head)
        else:
            inherits = dep == "conj" and _shares_negation(tree, verb)
        if not inherits:
            return False
        verb = head


def _has_neither(tree: Tree, word: int) -> bool:
    return any(tree.lower[child] == "neither" for child in tree.children[word])


def _is_nobody(tree: Tree, word: int) -> bool:
    return (
        tree.lower[word] in NEGATIVE_PRONOUNS
        or tree.lower[word] == "neither"
        or any(tree.lower[child] == "no" for child in tree.dependents(word, ("det",)))
        or _has_neither(tree, word)
    )


def _shares_negation(tree: Tree, verb: int) -> bool:
    """ "did not eat or drink", but not "did not eat, but drank"."""
    if tree.dependents(verb, SUBJECTS | AUXILIARIES):
        return False
    joiners = {tree.lower[word] for word in tree.dependents(tree.head[verb], ("cc",))}
    return bool(joiners & {"or", "nor"}) or ("but" not in joiners and tree.tag[verb] == "VB")


def _is_called_false(tree: Tree, verb: int) -> bool:
    """ "It is not true that he stole it", "it is false that he did"."""
    while tree.dep[verb] == "conj" and not tree.dependents(verb, SUBJECTS):
        verb = tree.head[verb]
    if tree.dep[verb] not in ("ccomp", "acl", "relcl"):
        return False
    head = tree.head[verb]
    copula = tree.head[head] if tree.lower[head] in _TRUTH else head
    if tree.lemma[copula] != "be" or copula > verb:
        return False
    for word in tree.dependents(copula, ("acomp", "attr")):
        if word < verb and tree.lower[word] in _TRUTH and tree.pos[word + 1] != "PUNCT":
            return _TRUTH[tree.lower[word]] == _has_negation(tree, copula)
    return False
