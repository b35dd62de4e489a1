"""What the parse says of whether an event happened, as named features."""

from collections.abc import Collection, Iterator, Mapping

from narrative_spacy.coref.dialogue.quotes import find_quotes
from narrative_spacy.coref.lexicon import ANIMAL, PERSON, category_of
from narrative_spacy.english.dependencies import AUXILIARIES, SUBJECTS
from narrative_spacy.english.modality import IMPLICATIVES
from narrative_spacy.english.pronouns import PRONOUNS
from narrative_spacy.parsing.tree import Tree

_CUES = frozenset({"mark", "advmod", "neg", "prt", "prep", "npadvmod", "cc"})
_COLLOCATES = frozenset({"prep", "prt", "advmod", "dobj"})
_OUTER_CUES = frozenset({"mark", "advmod", "neg"})
_PRESENT = frozenset({"VBZ", "VBP"})
_PAST = "VBD"
_FARTHEST_HEAD = 6
_WINDOW = 8
_PRESENT_MAJORITY = 2
"""A story is told in the present if that has more than this many verbs for each in the past."""


def realis_features(tree: Tree, subjects: Mapping[int, list[int]]) -> Iterator[list[str]]:
    """The features of each verb for which `subjects` has an entry.

    A feature is "name=value", or a bare word from near the verb. The first is the verb's lemma.
    """
    lower, lemma, dep, heads, children = tree.lower, tree.lemma, tree.dep, tree.head, tree.children
    tags = _narrative_tags(tree)
    forms = _VerbGroups(tree, tags)
    marked = {
        tree.sentence[word]: f"sentence has={mark}"
        for word, mark in enumerate(lower)
        if mark in ("?", "!")
    }
    for verb, own_subjects in subjects.items():
        first = verb
        while dep[first] == "conj" and heads[first] != first:
            first = heads[first]
        name, tag, form = lemma[verb], tags[verb], forms[verb]
        found = [
            f"verb={name}",
            f"verb and tag={name} {tag}",
            f"form={form}",
            f"form and dep={form} {dep[verb]}",
            f"word before={lower[verb - 1] if verb else ''}",
            f"word after={lower[verb + 1] if verb + 1 < len(lower) else ''}",
            marked.get(tree.sentence[verb], "sentence has=."),
        ]
        for child in children[verb]:
            role = dep[child]
            found += f"child={role}", f"verb and child={name} {role}"
            if role in _CUES:
                found.append(f"{role}={lower[child]}")
            if role in _COLLOCATES:
                found.append(f"verb and word={name} {lemma[child]}")
            if role == "dobj":
                found.append(f"object={_phrase_kind(tree, child)}")
                found.append(f"object class={category_of(lemma[child])}")
            elif role == "prep":
                found += [f"oblique class={category_of(lemma[noun])}" for noun in children[child]]
        for subject in own_subjects[:1]:
            kind = category_of(lemma[subject])
            is_thing = tree.pos[subject] == "NOUN" and kind not in (PERSON, ANIMAL)
            found += f"subject={_phrase_kind(tree, subject)}", f"subject class={kind}"
            found.append(f"verb and subject={name} {'thing' if is_thing else 'being'}")
        if (governor := heads[first]) != first:
            found.append(f"governor={dep[first]} {lemma[governor]}")
            found.append(f"governor form={dep[first]} {forms[governor]} {tag}")
            if dep[first] == "xcomp" and lemma[governor] in IMPLICATIVES:
                found.append(f"implied by={tags[governor]}")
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
            # The perfect looks back from either tense.
            form = f"have {form}" if lemma == "have" else f"{lemma}/{self._tags[word]} {form}"
        self[verb] = form
        return form


def _outer_features(tree: Tree, word: int, forms: _VerbGroups) -> list[str]:
    """Of the clauses that hold this one."""
    found: list[str] = []
    for _ in range(_FARTHEST_HEAD):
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
    if _deeds(tree, "VBZ", quoted) <= _PRESENT_MAJORITY * _deeds(tree, _PAST, quoted):
        return tags
    return [
        _PAST if tag in _PRESENT and word not in quoted else tag for word, tag in enumerate(tags)
    ]


def _deeds(tree: Tree, tag: str, quoted: Collection[int]) -> int:
    """How many verbs of the narration have this tag, and a name, "he" or "she" for a subject."""
    return sum(
        tree.pos[word] == "PROPN" or tree.lower[word] in ("he", "she")
        for word, head in enumerate(tree.head)
        if tree.dep[word] in SUBJECTS and word not in quoted
        if tree.tag[head] == tag and tree.pos[head] == "VERB"
    )
