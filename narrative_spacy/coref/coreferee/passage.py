"""Plain stand-ins for `Doc` and `Token`, with just what coreferee reads of them.

coreferee spends most of its time on building `Token` objects and looking up their extensions. On
these it runs unchanged and many times faster, never sees whitespace, and sets its temporary
attributes here and not on the user's `Doc`.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from spacy.attrs import ENT_TYPE, LEMMA, MORPH
from spacy.morphology import Morphology
from spacy.tokens import Doc

from narrative_spacy.parsing.tree import Tree

PRONOUN_SIZE = 10
"""The sizes below count a pronoun as this many words, since most time goes on pronouns."""
WINDOW = 3000
"""A passage ends with the sentence that makes its new part this large."""
LONGEST_SENTENCE = 200
"""Larger ones are cut: coreferee's cost grows with the cube of a sentence's size, or faster."""
OVERLAP = 10
"""Sentences repeated from the passage before: twice as far as coreferee looks back."""


class Morph(frozenset[str]):
    """A `MorphAnalysis`: a set of features such as "Number=Sing"."""

    def __init__(self, features: Iterable[str]) -> None:
        self._values: dict[str, list[str]] = {}
        for feature in sorted(self):
            field, _, value = feature.partition("=")
            self._values.setdefault(field, []).append(value)

    def get(self, field: str) -> list[str]:
        return self._values.get(field, [])


@cache
def _morph(features: str) -> Morph:
    fields = Morphology.feats_to_dict(features).items()
    return Morph(f"{field}={value}" for field, values in fields for value in values.split(","))


class Word:
    """A `Token`. It is its own `_`, so `word._.coref_chains` is a plain attribute."""

    __slots__ = (
        "_", "ancestors", "children", "coref_chains", "dep_", "doc", "ent_type_", "head", "i",
        "lemma_", "morph", "pos_", "sent", "subtree", "tag_", "text",
    )  # fmt: skip
    _: "Word"
    coref_chains: Any
    doc: "Passage"
    sent: "Sentence"
    i: int
    text: str
    lemma_: str
    pos_: str
    tag_: str
    dep_: str
    ent_type_: str
    morph: Morph
    head: "Word"
    children: list["Word"]
    ancestors: list["Word"]
    subtree: list["Word"]

    def __lt__(self, other: "Word") -> bool:
        return self.i < other.i


class Sentence(list[Word]):
    """A sentence's `Span`."""

    start: int
    end: int


class Passage(list[Word]):
    """A `Doc` of the given sentences of a tree. Its word `i` is the tree's word `offset + i`."""

    coref_chains: Any

    def __init__(
        self, doc: Doc, tree: Tree, labels: list[list[int]], sentences: list[range]
    ) -> None:
        self._ = self
        self.offset = sentences[0].start
        self.sents: list[Sentence] = []
        strings = doc.vocab.strings
        for numbers in sentences:
            sentence = Sentence(Word() for _ in numbers)
            sentence.start, sentence.end = len(self), len(self) + len(numbers)
            for number, word in zip(numbers, sentence, strict=True):
                lemma, morph, entity = labels[number]
                word._, word.doc, word.sent, word.i = word, self, sentence, number - self.offset
                word.text, word.lemma_ = tree.text[number], strings[lemma]
                word.pos_, word.tag_ = tree.pos[number], tree.tag[number]
                word.morph, word.ent_type_ = _morph(strings[morph]), strings[entity]
                word.children, word.ancestors, word.subtree = [], [], []
                head = tree.head[number] if tree.head[number] in numbers else number
                word.head = sentence[head - numbers.start]
                word.dep_ = "ROOT" if head == number else tree.dep[number]
            _join(sentence)
            self.sents.append(sentence)
            self.extend(sentence)


def _join(sentence: Sentence) -> None:
    """Fill in children, ancestors and subtrees from the heads."""
    for word in sentence:
        if word.head is not word:
            word.head.children.append(word)
        word.subtree.append(word)
        above = word
        while above.head is not above:
            above = above.head
            word.ancestors.append(above)
            above.subtree.append(word)


def passages(doc: Doc, tree: Tree) -> Iterator[tuple[Passage, int]]:
    """Overlapping passages that cover `tree`, each with the place of its first new word."""
    labels = doc.to_array([LEMMA, MORPH, ENT_TYPE]).reshape(-1, 3)[tree.index].tolist()
    sentences: list[range] = []
    done = grown = 0
    for sentence, size in _sentences(tree):
        sentences.append(sentence)
        grown += size
        if grown >= WINDOW or sentence.stop == len(tree):
            yield Passage(doc, tree, labels, sentences), done - sentences[0].start
            sentences, done, grown = sentences[-OVERLAP:], sentence.stop, 0


def _sentences(tree: Tree) -> Iterator[tuple[range, int]]:
    """The words and the size of each sentence, or of each piece of one that is too large."""
    start = size = 0
    for end, tag in enumerate(tree.tag, 1):
        size += PRONOUN_SIZE if tag.startswith("PRP") else 1
        last = end == len(tree) or tree.sentence[end] != tree.sentence[start]
        if last or size >= LONGEST_SENTENCE:
            yield range(start, end), size
            start, size = end, 0
