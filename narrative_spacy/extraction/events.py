"""From a dependency parse to verbs and the roles that words have in them."""

from collections.abc import Iterator
from typing import TypedDict

from narrative_spacy.coref.mentions import is_empty_it
from narrative_spacy.english.dependencies import NOMINAL, SUBJECTS
from narrative_spacy.english.nouns import ADVERBIAL_NOUNS
from narrative_spacy.english.pronouns import NEGATIVE_PRONOUNS, QUANTIFIERS, RELATIVE_PRONOUNS
from narrative_spacy.english.verbs import (
    INTRANSITIVE,
    NEVER_EVENTS,
)
from narrative_spacy.extraction import clauses
from narrative_spacy.parsing.tidy import GAP
from narrative_spacy.parsing.tree import Tree

Role = tuple[str, int]

_NOT_PREDICATES = frozenset({"aux", "auxpass", "amod", "compound", "nmod", "prep", "det"})
_COORDINATORS = frozenset({"and", "or", ",", "then"})


class Predicate(TypedDict):
    """A main verb. `token` and the heads of its `roles` are token numbers."""

    token: int
    verb: str
    particle: str | None
    negated: bool
    roles: list[Role]


def predicates(tree: Tree) -> Iterator[Predicate]:
    """Every main verb with at least one argument, in text order. A gap's `verb` is "___"."""
    index = tree.index
    for verb, pos in enumerate(tree.pos):
        if (pos == "VERB" or (tree.gaps and _is_verb_gap(tree, verb))) and _is_main(tree, verb):
            subjects = clauses.subjects(tree, verb)
            roles = dict.fromkeys(
                (dep, index[head])
                for dep, word in _roles(tree, verb, subjects)
                for head in _referents(tree, word)
            )
            if roles:
                particles = tree.dependents(verb, ("prt",))
                yield {
                    "token": index[verb],
                    "verb": GAP if verb in tree.gaps else tree.lemma[verb],
                    "particle": tree.lower[particles[0]] if particles else None,
                    "negated": _is_negated(tree, verb, subjects),
                    "roles": list(roles),
                }


def conjuncts(tree: Tree, word: int) -> list[int]:
    """`word` and the nouns joined to it: "the cow, the goat and the hen"."""
    found = [word]
    for member in found:
        found += [other for other in tree.dependents(member, ("conj",)) if _is_nominal(tree, other)]
    return found


def _is_verb_gap(tree: Tree, word: int) -> bool:
    return word in tree.gaps and (tree.pos[word] not in NOMINAL or tree.dep[word] == "ROOT")


def _is_main(tree: Tree, verb: int) -> bool:
    lemma = tree.lemma[verb]
    return (
        tree.dep[verb] not in _NOT_PREDICATES
        and lemma not in NEVER_EVENTS
        and (lemma[:1].isalpha() or verb in tree.gaps)
        and not clauses.is_semi_auxiliary(tree, verb)
    )


def _is_nominal(tree: Tree, word: int) -> bool:
    """A noun, a pronoun, or a word that stands for one: "the youngest", "the two"."""
    if tree.pos[word] in NOMINAL:
        return True
    return tree.pos[word] in ("ADJ", "NUM", "X") and (
        tree.dep[word] in SUBJECTS or bool(tree.dependents(word, ("det",)))
    )


def _roles(tree: Tree, verb: int, subjects: list[int]) -> Iterator[Role]:
    """Subjects first, then objects, then the rest in text order."""
    if clauses.is_passive(tree, verb):
        for agent in tree.dependents(verb, ("agent",)) or _shared(tree, verb, "agent"):
            yield from (("nsubj", word) for word in tree.dependents(agent, ("pobj",)))
        yield from (("dobj", word) for word in subjects)
        objects = tree.dependents(verb, ("dobj",))
    else:
        yield from (("nsubj", word) for word in subjects if not is_empty_it(tree, word))
        objects = (
            tree.dependents(verb, ("dobj",))
            or clauses.raised_objects(tree, verb)
            or _shared(tree, verb, "dobj")
            or _unspoken_relative(tree, verb)
        )
    yield from (("dobj", word) for word in objects if word not in subjects)
    for child in tree.children[verb]:
        dep = tree.dep[child]
        if dep == "dative" and tree.pos[child] != "ADP":
            yield "dative", child
        elif dep in ("prep", "dative"):
            yield from _obliques(tree, verb, child)
        elif dep in ("advmod", "prt"):  # "went back to the mill"
            for preposition in tree.dependents(child, ("prep",)):
                yield from _obliques(tree, verb, preposition)


def _obliques(tree: Tree, verb: int, preposition: int) -> Iterator[Role]:
    pending = [(preposition, "prep")]
    for word, prefix in pending:
        if not tree.lower[word].isalpha():
            continue
        name = f"{prefix}_{tree.lower[word]}"
        if not tree.children[word] and word > verb and _has_open_relative(tree, verb):
            yield name, tree.head[verb]  # "the house he lived in"
        for child in tree.children[word]:
            if tree.dep[child] == "pobj":
                yield name, child
            elif tree.dep[child] == "prep":  # "out of the well", but "down to the river"
                pending.append((child, name if tree.lower[child] == "of" else "prep"))
            elif tree.dep[child] == "conj" and tree.pos[child] == "ADP":
                pending.append((child, "prep"))


def _has_open_relative(tree: Tree, verb: int) -> bool:
    """Whether `verb` heads a relative clause whose noun is not its subject."""
    return tree.dep[verb] == "relcl" and any(
        tree.lower[word] not in RELATIVE_PRONOUNS for word in tree.dependents(verb, SUBJECTS)
    )


def _shared(tree: Tree, verb: int, dep: str) -> list[int]:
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


def _unspoken_relative(tree: Tree, verb: int) -> list[int]:
    """ "the ring the maid found", and "the ring that she found" with "that" as a conjunction."""
    clause = verb
    if tree.dep[verb] == "xcomp" and not tree.dependents(tree.head[verb], ("dobj",)):
        clause = tree.head[verb]  # "the ring she wanted to sell"
    noun = tree.head[clause]
    if tree.dep[clause] != "relcl" or tree.lemma[noun] in ADVERBIAL_NOUNS:
        return []
    stated = tree.dependents(clause, ("nsubj",))
    if not stated or tree.dependents(verb, ("xcomp", "ccomp")):
        return []
    opening = range(noun + 1, min(stated[0] + 1, noun + 8))
    if any(tree.tag[word][:1] == "W" and tree.dep[word] != "mark" for word in opening):
        return []
    stranded = any(not tree.children[word] for word in tree.dependents(verb, ("prep",)))
    return [] if stranded else [noun]


def _referents(tree: Tree, word: int) -> list[int]:
    """The heads that an argument stands for."""
    if tree.lower[word] in RELATIVE_PRONOUNS and tree.tag[word] != "DT":
        clause = word
        while tree.dep[clause] not in ("relcl", "ROOT") and tree.head[clause] != clause:
            clause = tree.head[clause]
        if tree.dep[clause] == "relcl" and tree.head[clause] < word:
            noun = tree.head[clause]
            return [noun] if _is_nominal(tree, noun) else []  # not "he won, which pleased her"
    elif tree.lower[word] in QUANTIFIERS:  # "both of them"
        for preposition in tree.dependents(word, ("prep",)):
            word = next(iter(tree.dependents(preposition, ("pobj",))), word)
    return conjuncts(tree, word) if _is_nominal(tree, word) else []


def _is_negated(tree: Tree, verb: int, subjects: list[int]) -> bool:
    if any(_is_nobody(tree, word) for word in subjects):
        return True
    while True:
        for word in tree.children[verb]:
            # The small parsers often take "n’t" with a curly apostrophe for an adverb.
            denies = tree.dep[word] == "neg" or tree.lower[word] == "n’t"
            if denies and tree.lower[word + 1 : word + 2] != ["only"]:
                return True
            if tree.lower[word] == "neither" or tree.lower[word - 1 : word + 1] == ["no", "longer"]:
                return True
        head = tree.head[verb]
        if tree.dep[verb] == "xcomp":
            inherits = clauses.is_semi_auxiliary(tree, head)
        else:
            inherits = tree.dep[verb] == "conj" and _shares_negation(tree, verb)
        if not inherits:
            return False
        verb = head


def _is_nobody(tree: Tree, word: int) -> bool:
    return tree.lower[word] in NEGATIVE_PRONOUNS or any(
        tree.lower[child] == "no" for child in tree.dependents(word, ("det",))
    )


def _shares_negation(tree: Tree, verb: int) -> bool:
    """ "did not eat or drink", but not "did not eat, but drank"."""
    if tree.dependents(verb, SUBJECTS | clauses.AUXILIARIES):
        return False
    joiners = {tree.lower[word] for word in tree.dependents(tree.head[verb], ("cc",))}
    return bool(joiners & {"or", "nor"}) or ("but" not in joiners and tree.tag[verb] == "VB")
