"""The subject and the voice of a verb, stated or understood."""

from narrative_spacy.coref.lexicon import is_animate
from narrative_spacy.english.dependencies import AUXILIARIES, FINITE, SUBJECTS
from narrative_spacy.english.nouns import ADVERBIAL_NOUNS, EFFORTS
from narrative_spacy.english.verbs import (
    AIMS,
    CONTROL_NOUNS,
    DIRECTIONAL_PARTICLES,
    INTRANSITIVE,
    NEVER_PASSIVE,
    OBJECT_CONTROL,
    OBJECT_GERUND,
    ORDINALS,
    PERCEPTION_VERBS,
    SEMI_AUXILIARIES,
    SPEECH_VERBS,
    SUBJECT_CONTROL,
    SUPPORT_VERBS,
)
from narrative_spacy.parsing.repairs import QUOTE_ENDS, follows_speech
from narrative_spacy.parsing.tree import Tree

_CLAUSAL_SUBJECTS = frozenset({"csubj", "csubjpass"})
_MISTAKEN_SUBJECTS = frozenset({"dobj", "attr", "npadvmod"})
_COORDINATORS = frozenset({"and", "or", ",", "then"})
_PASSIVE_MARKS = frozenset({"auxpass", "nsubjpass", "agent"})
_BEFORE_SPEECH_TAG = QUOTE_ENDS | {",", "!", "?", "--", "—"}


def subjects(tree: Tree, verb: int) -> list[int]:
    """The words that would stand before `verb` in a clause of its own."""
    while True:
        if own := tree.dependents(verb, SUBJECTS) or inverted_subjects(tree, verb):
            return own
        dep, head = tree.dep[verb], tree.head[verb]
        if tree.dependents(verb, _CLAUSAL_SUBJECTS) or _is_order(tree, verb):
            return []
        if head == verb:
            return _earlier_subjects(tree, verb)
        if dep in ("acl", "relcl"):
            if not _is_infinitive(tree, verb) and tree.lemma[head] not in EFFORTS:
                return [head]  # "the soldier wounded by the giant"
            owners = _owners(tree, head) if tree.lemma[head] in CONTROL_NOUNS else []
            if named := _ranked(tree, verb) or owners:
                return named
            if tree.dep[head] == "pobj" and tree.lemma[head] in EFFORTS:
                head = tree.head[head]  # "in order to win"
            elif tree.dep[head] not in ("dobj", "npadvmod", "advmod"):
                return []
            head = tree.head[head]  # "had a chance to win"
        elif dep == "pcomp":  # "left without paying"
            preposition, head = tree.lower[head], tree.head[head]
            objects = tree.dependents(head, ("dobj",))
            if objects and tree.lemma[head] in OBJECT_GERUND.get(preposition, ()):
                return objects
            if tree.pos[head] == "NOUN":
                if owners := tree.dependents(head, ("poss",)):  # "her dread of finding him"
                    return owners
                if tree.dep[head] == "dobj" and tree.lemma[tree.head[head]] in SUPPORT_VERBS:
                    head = tree.head[head]
        elif dep == "amod" and head < verb:  # "firms eager to expand"
            return [head]
        elif dep in ("xcomp", "advcl", "ccomp"):
            if controllers := _controlling_objects(tree, verb):
                return controllers
            if (dep == "ccomp" and verb < head) or _is_extraposed(tree, head):
                return []
            if dep == "xcomp" and tree.lemma[head] == "be":
                for noun in tree.dependents(head, SUBJECTS):
                    if tree.lemma[noun] in AIMS:
                        return _owners(tree, noun)
        elif dep not in ("conj", "acomp", "oprd", "dep"):
            return []
        verb = head


def inverted_subjects(tree: Tree, verb: int) -> list[int]:
    """A subject after its verb, which parsers mistake: "said the king", "there lived a king"."""
    if tree.tag[verb] not in FINITE or not verb or tree.dependents(verb, SUBJECTS):
        return []
    after = [word for word in tree.dependents(verb, _MISTAKEN_SUBJECTS) if word > verb]
    if not after:
        return []
    if tree.lower[verb - 1] == "there" or tree.dependents(verb, ("expl",)):
        return after[:1]
    if follows_speech(tree, verb) and tree.tag[verb] == "VBD" and tree.dep[verb] != "conj":
        return after[:1]
    if tree.lemma[verb] in SPEECH_VERBS and tree.lower[verb - 1] in _BEFORE_SPEECH_TAG:
        quoted = tree.lower[verb - 1] != "," or tree.dep[verb] != "conj"
        return after[:1] if quoted else []
    fronted = tree.dep[verb] == "ROOT" and tree.children[verb][0] < verb  # "Then came the wolf"
    if tree.lower[verb - 1] in DIRECTIONAL_PARTICLES and tree.lower[verb - 2] in _COORDINATORS:
        fronted = True  # "and in stepped a man"
    return after[:1] if fronted and tree.lemma[verb] in INTRANSITIVE else []


def is_passive(tree: Tree, verb: int) -> bool:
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
    """The "by" of a passive."""
    return tree.dependents(verb, ("agent",)) or shared(tree, verb, "agent")


def shared(tree: Tree, verb: int, dep: str) -> list[int]:
    """An argument after a run of bare verbs belongs to each: "washed and dried the dishes"."""
    if dep == "dobj" and tree.lemma[verb] in INTRANSITIVE:
        return []
    if tree.dep[verb] == "conj":
        first = tree.head[verb]
        if late := [word for word in tree.dependents(first, (dep,)) if word > verb]:
            return late
    while joined := tree.dependents(verb, ("conj",)):
        following = joined[0]
        if following < verb or not _COORDINATORS.issuperset(tree.lower[verb + 1 : following]):
            break
        if found := tree.dependents(following, (dep,)):
            return found
        verb = following
    return []


def raised_objects(tree: Tree, verb: int) -> list[int]:
    """The object that a parser hands to the next clause: "told him to go", "saw her fall"."""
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
    governed = dep == "xcomp" or (dep in ("advcl", "ccomp") and _is_infinitive(tree, verb))
    return tree.lemma[head] if governed and tree.pos[head] == "VERB" else None


def is_semi_auxiliary(tree: Tree, verb: int) -> bool:
    """ "had to go", "used to go", "was going to go"."""
    return tree.lower[verb] in SEMI_AUXILIARIES and any(
        tree.children[clause][:1] == [verb + 1] and tree.tag[verb + 1] == "TO"
        for clause in tree.dependents(verb, ("xcomp",))
    )


def _is_infinitive(tree: Tree, verb: int) -> bool:
    return any(tree.tag[child] == "TO" for child in tree.children[verb])


def _is_small_clause(tree: Tree, verb: int) -> bool:
    """Whether the clause has no tense of its own."""
    if tree.tag[verb] not in ("VB", "VBG", "VBN") or tree.dependents(verb, ("mark",)):
        return False
    marks = tree.dependents(verb, AUXILIARIES)
    return not marks or tree.tag[marks[0]] == "TO"


def _controlling_objects(tree: Tree, verb: int) -> list[int]:
    head = tree.head[verb]
    objects = [
        word
        for word in tree.dependents(head, ("dobj", "dative"))
        if head < word < verb and tree.pos[word] != "ADP"
    ]
    lemma = tree.lemma[head]
    if _is_infinitive(tree, verb):  # "sent him to fetch it", but "took a knife to cut it"
        things = all(not _may_act(tree, word) for word in objects)  # "needed shoes to wear"
        controls = lemma in OBJECT_CONTROL or not (
            tree.dep[verb] == "advcl" or lemma in SUBJECT_CONTROL or things
        )
    else:  # "found him sleeping", but "left the room, crying"
        if any(tree.lemma[word] in EFFORTS for word in objects):
            return []
        controls = lemma not in SUBJECT_CONTROL and (
            tree.dep[verb] != "advcl" or (lemma in PERCEPTION_VERBS and tree.lower[verb - 1] != ",")
        )
    return objects[:1] if controls else []


def _earlier_subjects(tree: Tree, verb: int) -> list[int]:
    """ "He rose, took his hat", with the first clause taken for a complement of the second."""
    if tree.tag[verb] == "VBD" and tree.lower[verb - 1] in (",", ";"):
        for clause in reversed(tree.dependents(verb, ("ccomp",))):
            if clause < verb and tree.tag[clause] == "VBD":
                return tree.dependents(clause, SUBJECTS)
    return []


def _ranked(tree: Tree, verb: int) -> list[int]:
    """ "Thea was the first woman to climb it", but not "the first thing to do"."""
    noun = tree.head[verb]
    if tree.lower[noun] not in ORDINALS:
        ranked = any(tree.lower[word] in ORDINALS for word in tree.children[noun] if word < noun)
        acts = tree.lower[noun] == "one" or _may_act(tree, noun) or tree.dependents(verb, ("dobj",))
        if not (ranked and acts) or tree.lemma[noun] in ADVERBIAL_NOUNS | CONTROL_NOUNS:
            return []
    named = tree.dep[noun] in ("attr", "acomp") and subjects(tree, tree.head[noun])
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
    return tree.pos[word] != "NOUN" or is_animate(tree.lemma[word])


def _is_extraposed(tree: Tree, head: int) -> bool:
    """ "It was hard to leave": the "it" does not leave."""
    copula = tree.head[head] if tree.dep[head] == "acomp" else head
    return tree.lemma[copula] in ("be", "take") and any(
        tree.lower[word] == "it" for word in tree.dependents(copula, SUBJECTS)
    )


def _is_order(tree: Tree, verb: int) -> bool:
    """Whether `verb` is reported speech with no subject of its own: '"Run!" he said'."""
    head = tree.head[verb]
    return (
        tree.tag[verb] in ("VB", "VBP")
        and tree.lemma[head] in SPEECH_VERBS
        and tree.tag[head] in ("VBD", "VBZ", "VBG")
        and not _is_infinitive(tree, verb)
    )
