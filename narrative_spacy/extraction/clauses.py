"""The voice of a verb, and the arguments that it shares with another clause."""

from narrative_spacy.english.dependencies import AUXILIARIES, SUBJECTS
from narrative_spacy.english.function_words import COORDINATORS
from narrative_spacy.english.verbs import (
    INTRANSITIVE,
    NEVER_PASSIVE,
    OBJECT_CONTROL,
    PERCEPTION_VERBS,
    SEMI_AUXILIARIES,
)
from narrative_spacy.parsing.tree import Tree

_PASSIVE_MARKS = frozenset({"auxpass", "nsubjpass", "agent"})


def is_passive(tree: Tree, verb: int) -> bool:
    """Whether `verb` is passive, by its own auxiliary or by that of a verb it is joined to."""
    if tree.lemma[verb] in NEVER_PASSIVE:  # "he was gone"
        return False
    while not tree.dependents(verb, _PASSIVE_MARKS):
        dep = tree.dep[verb]
        if tree.tag[verb] != "VBN" or tree.dependents(verb, ("aux", "dobj", "ccomp")):
            return False
        if tree.dependents(verb, SUBJECTS):
            return dep == "ccomp" and tree.head[verb] < verb and _is_small_clause(tree, verb)
        if dep != "conj":  # "Wounded, he fled"
            return dep != "ROOT"
        verb = tree.head[verb]  # "was convicted and sentenced"
        if tree.lemma[verb] == "be" or tree.dep[verb] == "acomp":  # "was ill and taken home"
            return True
    return True


def agents(tree: Tree, verb: int) -> list[int]:
    """Each "by" that introduces the agent of a passive."""
    return tree.dependents(verb, ("agent",)) or shared_arguments(tree, verb, "agent")


def shared_arguments(tree: Tree, verb: int, dep: str) -> list[int]:
    """The `dep` arguments that `verb` shares with a joined verb: "washed and dried the dishes"."""
    if dep == "dobj" and tree.lemma[verb] in INTRANSITIVE:
        return []
    if tree.dep[verb] == "conj":
        first = tree.head[verb]
        if late := [word for word in tree.dependents(first, (dep,)) if word > verb]:
            return late
    while joined := tree.dependents(verb, ("conj",)):
        following = joined[0]
        if following < verb or not COORDINATORS.issuperset(tree.lower[verb + 1 : following]):
            break
        if found := tree.dependents(following, (dep,)):
            return found
        verb = following
    return []


def raised_objects(tree: Tree, verb: int) -> list[int]:
    """The object that is parsed as the next verb's subject: "told him to go", "saw her fall"."""
    lemma = tree.lemma[verb]
    if lemma not in OBJECT_CONTROL and lemma not in PERCEPTION_VERBS:
        return []
    return [
        subject
        for clause in tree.dependents(verb, ("ccomp",))
        if clause > verb and _is_small_clause(tree, clause)
        for subject in tree.dependents(clause, SUBJECTS)
    ]


def governor(tree: Tree, verb: int) -> str | None:
    """The verb that this one completes or serves: "decide" for "decided to bake"."""
    while tree.dep[verb] == "conj" and tree.tag[verb] in ("VB", "VBG"):
        if tree.dependents(verb, SUBJECTS) or tree.head[verb] == verb:
            return None
        verb = tree.head[verb]
    dep, head = tree.dep[verb], tree.head[verb]
    governed = dep == "xcomp" or (dep in ("advcl", "ccomp") and is_infinitive(tree, verb))
    return tree.lemma[head] if governed and tree.pos[head] == "VERB" else None


def is_semi_auxiliary(tree: Tree, verb: int) -> bool:
    """Whether `verb` acts as an auxiliary: "had to go", "used to go", "was going to go"."""
    return tree.lower[verb] in SEMI_AUXILIARIES and any(
        verb + 1 in tree.children[clause][:1] and tree.tag[verb + 1] == "TO"
        for clause in tree.dependents(verb, ("xcomp",))
    )


def is_infinitive(tree: Tree, verb: int) -> bool:
    return any(tree.tag[child] == "TO" for child in tree.children[verb])


def _is_small_clause(tree: Tree, verb: int) -> bool:
    """Whether the clause has no tense of its own."""
    if tree.tag[verb] not in ("VB", "VBG", "VBN") or tree.dependents(verb, ("mark",)):
        return False
    marks = tree.dependents(verb, AUXILIARIES)
    return not marks or tree.tag[marks[0]] == "TO"
