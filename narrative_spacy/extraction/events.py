"""From a dependency parse to verbs and the roles that words have in them."""

from collections.abc import Iterator
from typing import TypedDict

from narrative_spacy.coref.mentions import is_empty_it
from narrative_spacy.english.dependencies import NOMINAL, SUBJECTS
from narrative_spacy.english.gaps import OBJECT_PRONOUNS
from narrative_spacy.english.nouns import ADVERBIAL_NOUNS
from narrative_spacy.english.pronouns import QUANTIFIERS, RELATIVE_PRONOUNS
from narrative_spacy.english.verbs import CONTENT_NOUNS, GIVING_VERBS, NEVER_TRANSITIVE
from narrative_spacy.extraction import clauses
from narrative_spacy.extraction.main_verbs import is_main
from narrative_spacy.extraction.negation import is_negated
from narrative_spacy.extraction.realis.classifier import bundled_classifier
from narrative_spacy.extraction.realis.features import reads_as_fiction, realis_features
from narrative_spacy.extraction.realis.grammar import irrealis_cause
from narrative_spacy.extraction.subjects import find_subjects
from narrative_spacy.parsing.tidy import GAP
from narrative_spacy.parsing.tree import Tree

Role = tuple[str, int]
"""A dependency label such as "nsubj", and the head of the argument that has it."""

_NEVER_OBJECTS = ADVERBIAL_NOUNS | CONTENT_NOUNS
_LONGEST_OPENING = 8
"""A relative pronoun is sought in this many words from the noun."""


class Predicate(TypedDict):
    """A main verb. `token` and the heads of its `roles` are token numbers."""

    token: int
    verb: str
    particle: str | None
    negated: bool
    realis: bool
    governor: str | None
    roles: list[Role]


def predicates(tree: Tree) -> list[Predicate]:
    """Every main verb with at least one argument, in text order. A gap's `verb` is "___"."""
    found, subjects = possible_events(tree)
    classifier = bundled_classifier().for_genre(fiction=reads_as_fiction(tree))
    answers = classifier.predict([*subjects], realis_features(tree, subjects))
    for verb, realis in zip(subjects, answers, strict=True):
        found[verb]["realis"] = realis
    return [*found.values()]


def possible_events(tree: Tree) -> tuple[dict[int, Predicate], dict[int, list[int]]]:
    """Two tables by verb: every predicate, with `realis` false, and the subjects of each verb that
    grammar does not rule out as realis, which the classifier then judges.
    """
    index = tree.index
    found: dict[int, Predicate] = {}
    possible = {}
    for verb, pos in enumerate(tree.pos):
        if (pos == "VERB" or (tree.gaps and _is_verb_gap(tree, verb))) and is_main(tree, verb):
            subjects = find_subjects(tree, verb)
            roles = dict.fromkeys(
                (dep, index[head])
                for dep, word in _roles(tree, verb, subjects)
                for head in _referents(tree, word)
            )
            if not roles:
                continue
            particles = tree.dependents(verb, ("prt",))
            negated = is_negated(tree, verb, subjects)
            found[verb] = {
                "token": index[verb],
                "verb": GAP if verb in tree.gaps else tree.lemma[verb],
                "particle": tree.lower[particles[0]] if particles else None,
                "negated": negated,
                "realis": False,
                "governor": clauses.governor(tree, verb),
                "roles": list(roles),
            }
            if not negated and not irrealis_cause(tree, verb):
                possible[verb] = subjects
    return found, possible


def conjuncts(tree: Tree, word: int) -> list[int]:
    """`word` and the nouns joined to it: "the cow, the goat and the hen"."""
    found = [word]
    for member in found:
        found += [other for other in tree.dependents(member, ("conj",)) if _is_nominal(tree, other)]
    return found


def _is_verb_gap(tree: Tree, word: int) -> bool:
    return word in tree.gaps and (tree.pos[word] not in NOMINAL or tree.dep[word] == "ROOT")


def _is_nominal(tree: Tree, word: int) -> bool:
    """Whether `word` is a noun or a pronoun, or stands for one: "the youngest", "the two"."""
    if tree.pos[word] in NOMINAL:
        return True
    return tree.pos[word] in ("ADJ", "NUM", "X") and (
        tree.dep[word] in SUBJECTS or bool(tree.dependents(word, ("det",)))
    )


def _roles(tree: Tree, verb: int, subjects: list[int]) -> Iterator[Role]:
    """Subjects first, then objects, then the rest in text order."""
    if clauses.is_passive(tree, verb):
        yield from _passive_roles(tree, verb, subjects)
    else:
        yield from _active_roles(tree, verb, subjects)
    for child in tree.children[verb]:
        dep = tree.dep[child]
        if dep == "dative" and tree.pos[child] != "ADP":
            yield "dative", child
        elif dep in ("prep", "dative"):
            yield from _obliques(tree, verb, child)
        elif dep in ("advmod", "prt"):  # "went back to the mill"
            for preposition in tree.dependents(child, ("prep",)):
                yield from _obliques(tree, verb, preposition)


def _active_roles(tree: Tree, verb: int, subjects: list[int]) -> Iterator[Role]:
    yield from (("nsubj", word) for word in subjects if not is_empty_it(tree, word))
    if tree.lemma[verb] not in NEVER_TRANSITIVE:
        objects = (
            tree.dependents(verb, ("dobj",))
            or clauses.raised_objects(tree, verb)
            or clauses.shared_arguments(tree, verb, "dobj")
            or _relativized_object(tree, verb)
        )
        yield from (("dobj", word) for word in objects if word not in subjects)


def _passive_roles(tree: Tree, verb: int, subjects: list[int]) -> Iterator[Role]:
    """The roles that the words would have in the active."""
    for agent in clauses.agents(tree, verb):
        yield from (("nsubj", word) for word in tree.dependents(agent, ("pobj",)))
    objects = [word for word in tree.dependents(verb, ("dobj",)) if word not in subjects]
    recipients: list[int] = []
    if (
        objects and tree.lemma[verb] in GIVING_VERBS
    ):  # "a fine was given him", "he was given a fine"
        recipients = objects if tree.lower[objects[0]] in OBJECT_PRONOUNS else subjects
    yield from (("dobj", word) for word in (*subjects, *objects) if word not in recipients)
    yield from (("dative", word) for word in recipients)


def _obliques(tree: Tree, verb: int, preposition: int) -> Iterator[Role]:
    """The objects of a preposition and of those nested in it, with roles such as "prep_to"."""
    pending = [(preposition, "prep")]
    for word, prefix in pending:
        if not tree.lower[word].isalpha():
            continue
        name = f"{prefix}_{tree.lower[word]}"
        if not tree.children[word] and word > verb and _is_non_subject_relative(tree, verb):
            yield name, tree.head[verb]  # "the house he lived in"
        for child in tree.children[word]:
            if tree.dep[child] == "pobj":
                yield name, child
            elif tree.dep[child] == "prep":  # "out of the well", but "down to the river"
                pending.append((child, name if tree.lower[child] == "of" else "prep"))
            elif tree.dep[child] == "conj" and tree.pos[child] == "ADP":
                pending.append((child, "prep"))


def _is_non_subject_relative(tree: Tree, verb: int) -> bool:
    """Whether `verb` heads a relative clause whose noun is not its subject."""
    return tree.dep[verb] == "relcl" and any(
        tree.lower[word] not in RELATIVE_PRONOUNS for word in tree.dependents(verb, SUBJECTS)
    )


def _relativized_object(tree: Tree, verb: int) -> list[int]:
    """The noun that is the object of its relative clause: "ring" in "the ring the maid found"."""
    clause = verb
    if tree.dep[verb] == "xcomp" and not tree.dependents(tree.head[verb], ("dobj",)):
        clause = tree.head[verb]  # "the ring she wanted to sell"
    noun = tree.head[clause]
    if tree.dep[clause] != "relcl" or tree.lemma[noun] in _NEVER_OBJECTS:
        return []
    stated = tree.dependents(clause, ("nsubj",))
    if not stated or tree.dependents(verb, ("xcomp", "ccomp")):
        return []
    opening = range(noun + 1, min(stated[0] + 1, noun + _LONGEST_OPENING))
    if any(tree.tag[word][:1] == "W" and tree.dep[word] != "mark" for word in opening):
        return []
    stranded = any(not tree.children[word] for word in tree.dependents(verb, ("prep",)))
    return [] if stranded else [noun]


def _referents(tree: Tree, word: int) -> list[int]:
    """The heads that an argument stands for: a relative pronoun's noun, or each joined noun."""
    if tree.lower[word] in RELATIVE_PRONOUNS and tree.tag[word] != "DT":
        clause = word
        while tree.dep[clause] not in ("relcl", "ROOT") and tree.head[clause] != clause:
            clause = tree.head[clause]
        if tree.dep[clause] == "relcl" and tree.head[clause] < word:
            noun = tree.head[clause]
            return [noun] if _is_nominal(tree, noun) else []  # not "he won, which pleased her"
        if tree.lower[word] == "which" and tree.lower[word - 1] == ",":
            return []
    elif tree.lower[word] in QUANTIFIERS:  # "both of them"
        for preposition in tree.dependents(word, ("prep",)):
            word = next(iter(tree.dependents(preposition, ("pobj",))), word)
    return conjuncts(tree, word) if _is_nominal(tree, word) else []
