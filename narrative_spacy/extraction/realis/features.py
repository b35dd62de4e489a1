"""What the parse says of whether an event happened, as named features."""

from collections.abc import Collection, Iterator, Mapping

from narrative_spacy.coref.dialogue.quotes import find_quotes
from narrative_spacy.coref.lexicon import ANIMAL, PERSON, category_of
from narrative_spacy.english.dependencies import AUXILIARIES, SUBJECTS
from narrative_spacy.english.modality import IMPLICATIVES
from narrative_spacy.english.pronouns import PRONOUNS
from narrative_spacy.parsing.tree import Tree

# The labels of dependents whose word is a feature: alone, with the verb, and in an outer clause.
_CUES = frozenset({"mark", "advmod", "neg", "prt", "prep", "npadvmod", "cc"})
_COLLOCATES = frozenset({"prep", "prt", "advmod", "dobj"})
_OUTER_CUES = frozenset({"mark", "advmod", "neg"})
_PRESENT = frozenset({"VBZ", "VBP"})
_PAST = "VBD"
_ANCESTORS_READ = 6
_WINDOW = 8
"""The words on each side of a verb that are features."""
_PRESENT_MAJORITY = 2
"""A story is told in the present if that has more than this many verbs for each in the past."""
_MOST_NAMES_PER_PRONOUN, _PRIOR_NAMES = 1.5, 10
"""The median novel has 0.4 names and numbers for each pronoun, and the median news article 4."""


def reads_as_fiction(tree: Tree) -> bool:
    """Whether a text has many pronouns for its names and numbers. A very short one never has."""
    pronouns = tree.tag.count("PRP") + tree.tag.count("PRP$")
    names_and_numbers = tree.pos.count("PROPN") + tree.pos.count("NUM")
    return _MOST_NAMES_PER_PRONOUN * pronouns > names_and_numbers + _PRIOR_NAMES


def realis_features(tree: Tree, subjects: Mapping[int, list[int]]) -> Iterator[list[str]]:
    """The features of each verb for which `subjects` has an entry.

    A feature is "name=value", or a bare word from near the verb. The first is the verb's lemma.
    """
    lower, lemma, dep = tree.lower, tree.lemma, tree.dep
    tags = _narrative_tags(tree)
    forms = _VerbGroups(tree, tags)
    punctuation = {
        tree.sentence[word]: f"sentence has={mark}"
        for word, mark in enumerate(lower)
        if mark in ("?", "!")
    }
    for verb, own_subjects in subjects.items():
        name, tag, form = lemma[verb], tags[verb], forms[verb]
        found = [
            f"verb={name}",
            f"verb and tag={name} {tag}",
            f"form={form}",
            f"form and dep={form} {dep[verb]}",
            f"word before={lower[verb - 1] if verb else ''}",
            f"word after={lower[verb + 1] if verb + 1 < len(lower) else ''}",
            punctuation.get(tree.sentence[verb], "sentence has=."),
        ]
        found += _dependent_features(tree, verb)
        if own_subjects:
            found += _subject_features(tree, verb, own_subjects[0])
        found += _governor_features(tree, verb, tags, forms)
        found += _outer_features(tree, verb, forms)
        found += lower[max(verb - _WINDOW, 0) : verb + _WINDOW]
        yield list(dict.fromkeys(found))


class _VerbGroups(dict[int, str]):
    """Each verb's auxiliaries and tag, found when first asked for: "have be/VBN VBG"."""

    def __init__(self, tree: Tree, tags: list[str]) -> None:
        self._tree, self._tags = tree, tags

    def __missing__(self, verb: int) -> str:
        form = self._tags[verb]
        for word in self._tree.dependents(verb, AUXILIARIES)[1::-1]:
            lemma = self._tree.lemma[word]
            # "Has gone" and "had gone" get the same feature.
            form = f"have {form}" if lemma == "have" else f"{lemma}/{self._tags[word]} {form}"
        self[verb] = form
        return form


def _dependent_features(tree: Tree, verb: int) -> list[str]:
    lemma, name = tree.lemma, tree.lemma[verb]
    found: list[str] = []
    for child in tree.children[verb]:
        role = tree.dep[child]
        found += f"child={role}", f"verb and child={name} {role}"
        if role in _CUES:
            found.append(f"{role}={tree.lower[child]}")
        if role in _COLLOCATES:
            found.append(f"verb and word={name} {lemma[child]}")
        if role == "dobj":
            found.append(f"object={_phrase_kind(tree, child)}")
            found.append(f"object class={category_of(lemma[child])}")
        elif role == "prep":
            found += [f"oblique class={category_of(lemma[noun])}" for noun in tree.children[child]]
    return found


def _subject_features(tree: Tree, verb: int, subject: int) -> list[str]:
    category = category_of(tree.lemma[subject])
    is_thing = tree.pos[subject] == "NOUN" and category not in (PERSON, ANIMAL)
    return [
        f"subject={_phrase_kind(tree, subject)}",
        f"subject class={category}",
        f"verb and subject={tree.lemma[verb]} {'thing' if is_thing else 'being'}",
    ]


def _governor_features(tree: Tree, verb: int, tags: list[str], forms: _VerbGroups) -> list[str]:
    """The features of the word that governs `verb`, or the first verb that it is joined to."""
    first = verb
    while tree.dep[first] == "conj" and tree.head[first] != first:
        first = tree.head[first]
    dep, governor = tree.dep[first], tree.head[first]
    if governor == first:
        return []
    found = [
        f"governor={dep} {tree.lemma[governor]}",
        f"governor form={dep} {forms[governor]} {tags[verb]}",
    ]
    if dep == "xcomp" and tree.lemma[governor] in IMPLICATIVES:
        found.append(f"implied by={tags[governor]}")
    return found


def _outer_features(tree: Tree, word: int, forms: _VerbGroups) -> list[str]:
    """The features of the clauses that contain this one."""
    found: list[str] = []
    for _ in range(_ANCESTORS_READ):
        if tree.head[word] == word:
            break
        word = tree.head[word]
        if tree.pos[word] in ("VERB", "AUX"):
            found += f"outer form={forms[word]}", f"outer verb={tree.lemma[word]}"
            found += [f"outer cue={tree.lower[cue]}" for cue in tree.dependents(word, _OUTER_CUES)]
    return found


def _phrase_kind(tree: Tree, head: int) -> str:
    """A pronoun, or a noun's tag and determiner, which tell "the wolf" from "wolves"."""
    if tree.pos[head] == "PRON":
        return PRONOUNS.get(tree.lower[head], tree.lower[head])
    for word in tree.dependents(head, ("det", "poss")):
        return f"{tree.tag[head]} {tree.lower[word] if tree.dep[word] == 'det' else 'poss'}"
    return tree.tag[head]


def _narrative_tags(tree: Tree) -> list[str]:
    """The tags, with a story in the present tense, such as a film's plot, put into the past.

    LitBank's novels are told in the past, and use the present for what is always so.
    """
    tags = tree.tag
    if tags.count("VBZ") <= tags.count(_PAST):
        return tags
    quoted = {word for quote in find_quotes(tree) for word in range(quote.start, quote.end)}
    if _count_narrated(tree, "VBZ", quoted) <= _PRESENT_MAJORITY * _count_narrated(
        tree, _PAST, quoted
    ):
        return tags
    return [
        _PAST if tag in _PRESENT and word not in quoted else tag for word, tag in enumerate(tags)
    ]


def _count_narrated(tree: Tree, tag: str, quoted: Collection[int]) -> int:
    """How many verbs of the narration have this tag, and a name, "he" or "she" for a subject."""
    return sum(
        tree.pos[word] == "PROPN" or tree.lower[word] in ("he", "she")
        for word, head in enumerate(tree.head)
        if tree.dep[word] in SUBJECTS and word not in quoted
        if tree.tag[head] == tag and tree.pos[head] == "VERB"
    )
