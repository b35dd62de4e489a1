"""Whether the text denies what a verb says."""

from narrative_spacy.english.dependencies import AUXILIARIES, SUBJECTS
from narrative_spacy.english.function_words import NOT, RESTRICTIVE_ADVERBS, TRUTH_VALUES
from narrative_spacy.english.pronouns import NEGATIVE_PRONOUNS
from narrative_spacy.extraction.clauses import is_semi_auxiliary
from narrative_spacy.parsing.tree import Tree

_ARGUMENTS = SUBJECTS | {"dobj", "dative", "prep"}


def is_negated(tree: Tree, verb: int, subjects: list[int]) -> bool:
    """Whether the text denies `verb`. A double negation cancels out."""
    denied = any(_is_negative_phrase(tree, word) for word in subjects) or _has_negation(tree, verb)
    return denied != _is_called_false(tree, verb)


def _has_negation(tree: Tree, verb: int) -> bool:
    """Whether `verb` has a negative word of its own, or shares that of the verb it depends on."""
    while not any(_denies(tree, word, verb) for word in tree.children[verb]):
        head, dep = tree.head[verb], tree.dep[verb]
        if dep == "pcomp":
            return tree.lower[head] == "without"
        after_auxiliary = dep == "xcomp" and is_semi_auxiliary(tree, head)  # "did not have to go"
        if not (after_auxiliary or (dep == "conj" and _shares_negation(tree, verb))):
            return False
        verb = head
    return True


def _denies(tree: Tree, word: int, verb: int) -> bool:
    """Whether `word`, a dependent of `verb`, negates it."""
    form, before = tree.lower[word], tree.lower[word - 1]
    # The small parsers often take "n’t" with a curly apostrophe for an adverb.
    if tree.dep[word] == "neg" or form == "n’t":
        return not _denies_only_a_limit(tree, word, verb)
    return (
        form == "neither"
        or (form == "longer" and before == "no")
        or (word < verb and "nor" in (form, before))  # "nor did he drink"
        or (tree.dep[word] in _ARGUMENTS and _has_neither(tree, word))
    )


def _denies_only_a_limit(tree: Tree, negation: int, verb: int) -> bool:
    """True for "not only read" and "didn't just read", which say that she did read.

    After a modal, and in an order, "just" means "simply": "you can't just leave", "don't just sit".
    """
    adverb, following = [*tree.lower[negation + 1 : negation + 3], "", ""][:2]
    if tree.lower[negation] not in NOT or adverb not in RESTRICTIVE_ADVERBS:
        return False
    if following in ("yet", "now", "then") and adverb == "just":  # "did not just then answer"
        return False
    if adverb not in ("just", "simply") or negation > verb:
        return True
    auxiliaries = tree.dependents(verb, AUXILIARIES)
    is_order = tree.dep[verb] == "ROOT" and not tree.dependents(verb, SUBJECTS)
    return not any(
        tree.tag[word] == "MD" or (is_order and tree.lower[word] == "do") for word in auxiliaries
    )


def _has_neither(tree: Tree, word: int) -> bool:
    return any(tree.lower[child] == "neither" for child in tree.children[word])


def _is_negative_phrase(tree: Tree, word: int) -> bool:
    """True for the head of "nobody", "no man" and "neither of them"."""
    return (
        tree.lower[word] in NEGATIVE_PRONOUNS
        or any(tree.lower[child] == "no" for child in tree.dependents(word, ("det",)))
        or _has_neither(tree, word)
    )


def _shares_negation(tree: Tree, verb: int) -> bool:
    """True for the second verb of "did not eat or drink", but not of "did not eat, but drank"."""
    if tree.dependents(verb, SUBJECTS | AUXILIARIES):
        return False
    joiners = {tree.lower[word] for word in tree.dependents(tree.head[verb], ("cc",))}
    return bool(joiners & {"or", "nor"}) or ("but" not in joiners and tree.tag[verb] == "VB")


def _is_called_false(tree: Tree, verb: int) -> bool:
    """Whether the clause follows "it is not true that" or "it is false that"."""
    while tree.dep[verb] == "conj" and not tree.dependents(verb, SUBJECTS):
        verb = tree.head[verb]
    if tree.dep[verb] not in ("ccomp", "acl", "relcl"):
        return False
    head = tree.head[verb]
    copula = tree.head[head] if tree.lower[head] in TRUTH_VALUES else head
    if tree.lemma[copula] != "be" or copula > verb:
        return False
    for word in tree.dependents(copula, ("acomp", "attr")):
        if word < verb and tree.lower[word] in TRUTH_VALUES and tree.pos[word + 1] != "PUNCT":
            return TRUTH_VALUES[tree.lower[word]] == _has_negation(tree, copula)
    return False
