"""The voice of a verb, and the arguments that it shares with another clause."""

from narrative_spacy.english.dependencies import AUXILIARIES, FINITE, NOMINAL, SUBJECTS
from narrative_spacy.english.function_words import COORDINATORS
from narrative_spacy.english.gaps import OBJECT_PRONOUNS
from narrative_spacy.english.verbs import (
    ADDRESSING_VERBS,
    BENEFACTIVES,
    CHANGE_VERBS,
    INTRANSITIVE,
    NEVER_PASSIVE,
    OBJECT_CONTROL,
    PASTS_THAT_ARE_PARTICIPLES,
    PERCEPTION_VERBS,
    SEMI_AUXILIARIES,
    SMALL_CLAUSE_VERBS,
    STATE_PARTICIPLES,
)
from narrative_spacy.extraction.fragments import drops_subject, is_headline_subject
from narrative_spacy.parsing.tree import Tree

_PASSIVE_MARKS = frozenset({"auxpass", "nsubjpass", "agent"})
_RAISE_OBJECTS = OBJECT_CONTROL | PERCEPTION_VERBS | SMALL_CLAUSE_VERBS
_OBJECTS = frozenset({"aux", "dobj", "dative"})
_OBJECTS_AND_CLAUSES = _OBJECTS | {"ccomp", "xcomp"}


def is_passive(tree: Tree, verb: int) -> bool:
    """Whether `verb` is passive, by its own auxiliary or by that of a verb it is joined to."""
    if tree.lemma[verb] in NEVER_PASSIVE:  # "he was gone"
        return False
    while not tree.dependents(verb, _PASSIVE_MARKS):
        dep = tree.dep[verb]
        if _lacks_its_object(tree, verb) and _may_omit_auxiliary(tree, verb):
            return True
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


def _lacks_its_object(tree: Tree, verb: int) -> bool:
    """Whether `verb` can be a participle, mostly takes an object, and has none."""
    tag, lemma = tree.tag[verb], tree.lemma[verb]
    if tag != "VBN" and (tag != "VBD" or not _is_spelt_as_participle(tree.lower[verb])):
        return False
    if lemma in ADDRESSING_VERBS:  # "told that she had left"
        return not tree.dependents(verb, _OBJECTS) and not raised_objects(tree, verb)
    is_transitive = lemma not in INTRANSITIVE and lemma not in CHANGE_VERBS
    return is_transitive and not tree.dependents(verb, _OBJECTS_AND_CLAUSES)


def _is_spelt_as_participle(past: str) -> bool:
    return past.endswith("ed") or past in PASTS_THAT_ARE_PARTICIPLES


def _may_omit_auxiliary(tree: Tree, verb: int) -> bool:
    """True for "Man arrested", "Admitted on Monday." and "was hauled in and questioned"."""
    head = tree.head[verb]
    if head == verb:
        subjects = tree.dependents(verb, SUBJECTS)
        return (
            is_headline_subject(tree, subjects[0], verb) if subjects else drops_subject(tree, verb)
        )
    if tree.dep[verb] != "conj" or tree.lower[verb - 1] == "but" or tree.dependents(verb, SUBJECTS):
        return False
    return bool(tree.dependents(head, ("auxpass",))) and tree.lower[head] not in STATE_PARTICIPLES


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
    if tree.lemma[verb] not in _RAISE_OBJECTS:
        return []
    return [
        subject
        for clause in tree.dependents(verb, ("ccomp",))
        if clause > verb and _is_small_clause(tree, clause)
        for subject in tree.dependents(clause, SUBJECTS)
        if not _only_seems_raised(tree, subject, clause)
    ]


def _only_seems_raised(tree: Tree, subject: int, clause: int) -> bool:
    """True for the "it" of "made it clear that" and the "her" of "made her a quilt"."""
    if tree.pos[clause] in NOMINAL:
        return (
            tree.lemma[tree.head[clause]] in BENEFACTIVES and tree.lower[subject] in OBJECT_PRONOUNS
        )
    if tree.lower[subject] != "it" or tree.pos[clause] != "ADJ":
        return False
    return any(word in ("that", "to", "for") for word in tree.lower[clause + 1 : clause + 2])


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
    """Whether the clause has no tense of its own: "her fall", "him happy"."""
    if tree.tag[verb] in FINITE or tree.tag[verb] == "MD" or tree.dependents(verb, ("mark",)):
        return False
    marks = tree.dependents(verb, AUXILIARIES)
    return not marks or tree.tag[marks[0]] == "TO"
