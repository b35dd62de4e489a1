"""A dependency parse as plain lists, which rules read many times faster than `Token` objects."""

from collections.abc import Container
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, HEAD, LEMMA, LOWER, ORTH, POS, TAG
from spacy.tokens import Doc, Span

from narrative_spacy.english.dependencies import PREMODIFIERS
from narrative_spacy.english.typography import plain
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.spellings import spellings
from narrative_spacy.parsing.tidy import parsed_words

ATTRIBUTES = [ORTH, LOWER, LEMMA, POS, TAG, DEP, HEAD]


@dataclass(frozen=True, slots=True)
class Tree:
    """The words of a parsed `Doc`, one entry a word in every list.

    Whitespace and notes are left out, so whatever reads a `Tree` treats wrapped and unwrapped text
    alike. Word numbers are not token numbers: `index` and `span` lead back to the `Doc`.
    """

    index: list[int]
    """Each word's first token."""
    end: list[int]
    """The token after its last. Only a broken word or a blanked name has more than one."""
    text: list[str]
    """Mended: without soft hyphens, ligatures, or the hyphen of a break at a line's end."""
    lower: list[str]
    lemma: list[str]
    """In lower case."""
    pos: list[str]
    tag: list[str]
    dep: list[str]
    head: list[int]
    """A root is its own head."""
    children: list[list[int]]
    """In text order."""
    spaced: list[bool]
    sentence: list[int]
    paragraph: list[int]
    gaps: frozenset[int]
    """The words typed as ___."""

    def __len__(self) -> int:
        return len(self.index)

    def dependents(self, word: int, deps: Container[str]) -> list[int]:
        dep, found = self.dep, []
        for child in self.children[word]:  # before Python 3.12, a comprehension is a second call
            if dep[child] in deps:
                found.append(child)
        return found

    def span(self, doc: Doc, start: int, end: int) -> Span:
        """The tokens of the words from `start` up to `end`."""
        return Span(doc, self.index[start], self.end[end - 1])

    @classmethod
    def read(cls, doc: Doc, table: NDArray[np.uint64], reader: str) -> "Tree":
        """The parse as it is, from the `ATTRIBUTES` of `doc`. Rules read `repairs.tree_of`."""
        words = parsed_words(doc)
        count = len(words.index)
        if count and not table[words.index, 2:6].any(axis=0).all():
            raise NarrativeError(
                f"{reader} needs tags, lemmas and a dependency parse: "
                "put it after narrative_parser or an English spaCy pipeline"
            )
        columns = table[words.index, :-1].T.tolist()
        name = spellings(doc.vocab.strings, chain.from_iterable(columns))
        text, lower, lemma, pos, tag, dep = ([*map(name, column)] for column in columns)
        for word, mended in words.mended.items():
            text[word], lower[word] = mended, mended.lower()
            lemma[word] = mended if words.is_blanked_name[word] else plain(lemma[word])

        own = np.arange(count)
        token_head = np.arange(len(doc)) + table[:, -1].astype(np.int64)
        word_of = np.full(len(doc), -1)
        word_of[words.index] = own
        parent = token_head[words.index]
        # An ordinary parser can hang a word on whitespace: take that token's own head.
        while (stray := (word_of[parent] < 0) & (token_head[parent] != parent)).any():
            parent[stray] = token_head[parent[stray]]
        heads = np.where(word_of[parent] < 0, own, word_of[parent])
        # A sentence ends at each word that no arc passes over.
        reach = own.copy()
        np.maximum.at(reach, np.minimum(own, heads), np.maximum(own, heads))
        ends = np.maximum.accumulate(reach) == own

        head = heads.tolist()
        children: list[list[int]] = [[] for _ in head]
        for word, governor in enumerate(head):
            if word != governor:
                children[governor].append(word)
        return cls(
            index=words.index.tolist(),
            end=words.end.tolist(),
            text=text,
            lower=lower,
            lemma=list(map(str.lower, lemma)),
            pos=pos,
            tag=tag,
            dep=dep,
            head=head,
            children=children,
            spaced=words.spaced.tolist(),
            sentence=(np.cumsum(ends) - ends).tolist(),
            paragraph=(np.cumsum(words.opens_paragraph) - 1).tolist(),
            gaps=frozenset(np.flatnonzero(words.is_gap).tolist()),
        )


def phrase_start(tree: Tree, head: int) -> int:
    """The first word of the phrase that ends in `head`: "the old king", "Mr. Holt", "she"."""
    start = head
    for child in tree.children[head]:
        if child < head and tree.dep[child] in PREMODIFIERS:
            start = child
            while tree.children[start] and tree.children[start][0] < start:
                start = tree.children[start][0]
            break
    return start
