"""A dependency parse as plain lists, which rules read many times faster than `Token` objects."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, HEAD, LEMMA, LOWER, ORTH, POS, TAG
from spacy.tokens import Doc

from narrative_spacy.english.dependencies import PREMODIFIERS
from narrative_spacy.english.typography import plain
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.labels import check_labels
from narrative_spacy.parsing.tidy import LabelledTurn, Tidy

ATTRIBUTES = [ORTH, LOWER, LEMMA, POS, TAG, DEP, HEAD]
_LEMMA, _HEAD = ATTRIBUTES.index(LEMMA), ATTRIBUTES.index(HEAD)


@dataclass(frozen=True, slots=True)
class Tree:
    """The words of a parsed `Doc`, one entry a word in every list.

    Whitespace and notes are left out, so whatever reads a `Tree` treats wrapped and unwrapped text
    alike. Word numbers are not token numbers: `index` and `end` lead back to the `Doc`.
    """

    index: list[int]
    """Each word's first token."""
    end: list[int]
    """The token after its last. Only a broken word or a blanked name has more than one."""
    text: list[str]
    """Without soft hyphens, ligatures, or the hyphen of a break at a line's end."""
    lower: list[str]
    lemma: list[str]
    """In lower case."""
    pos: list[str]
    tag: list[str]
    dep: list[str]
    head: list[int]
    """A root is its own head."""
    children: list[Sequence[int]]
    """In text order."""
    spaced: list[bool]
    """Whether a space follows the word."""
    sentence: list[int]
    paragraph: list[int]
    """Both are numbered from 0."""
    gaps: frozenset[int]
    """The words typed as ___."""
    turns: list[LabelledTurn]
    """The turns that start with a speaker's label. Each label's head is its name's last word."""

    def __len__(self) -> int:
        return len(self.index)

    def dependents(self, word: int, deps: Container[str]) -> list[int]:
        """The children of `word` whose label is one of `deps`."""
        dep, found = self.dep, []
        for child in self.children[word]:  # faster than a comprehension before Python 3.12
            if dep[child] in deps:
                found.append(child)
        return found

    @classmethod
    def read(cls, doc: Doc, table: NDArray[np.uint64], words: Tidy, reader: str) -> "Tree":
        """The unrepaired parse of the `words` of `doc`, whose `ATTRIBUTES` are in `table`.

        `reader` is named in the error for a parse that is missing or has the wrong labels.
        """
        rows = table[words.index, :_HEAD]
        if len(rows) and not rows[:, _LEMMA:].any(axis=0).all():
            raise NarrativeError(
                f"{reader} needs tags, lemmas and a dependency parse: "
                "put it after narrative_parser or an English spaCy pipeline"
            )
        columns, store = rows.T.tolist(), doc.vocab.strings
        strings = {key: store[key] for key in set().union(*columns)}
        text, lower, lemma, pos, tag, dep = ([*map(strings.__getitem__, c)] for c in columns)
        check_labels(set(dep), reader)
        for word, respelt in words.respelt.items():
            text[word], lower[word] = respelt, respelt.lower()
            lemma[word] = respelt if words.is_blanked_name[word] else plain(lemma[word])
        token_head = np.arange(len(table)) + table[:, _HEAD].astype(np.int64)
        _check_no_cycle(token_head, reader)
        heads = _word_heads(token_head, words.index)
        _parse_labels(words.turns, heads, pos, tag, dep)
        head = heads.tolist()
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
            children=_children(head),
            spaced=words.spaced.tolist(),
            sentence=sentence_numbers(heads),
            paragraph=(np.cumsum(words.opens_paragraph) - 1).tolist(),
            gaps=frozenset(np.flatnonzero(words.is_gap).tolist()),
            turns=words.turns,
        )


def _parse_labels(
    turns: list[LabelledTurn],
    heads: NDArray[np.intp],
    pos: list[str],
    tag: list[str],
    dep: list[str],
) -> None:
    """Make each speaker's label a name and a sentence of its own, in place."""
    if not turns:
        return
    in_label = np.zeros(len(heads), bool)
    for name, speech in turns:
        in_label[name.start : speech.start] = True
        heads[name.start : speech.start] = name[-1]
        for word in name:
            pos[word], tag[word], dep[word] = "PROPN", "NNP", "compound"
        dep[name[-1]] = "ROOT"
    # A parser that saw the text untidied may have attached the speech to its label.
    for word in np.flatnonzero(in_label[heads] & ~in_label).tolist():
        heads[word], dep[word] = word, "ROOT"


def _check_no_cycle(token_head: NDArray[np.intp], reader: str) -> None:
    """Raise unless every token leads to a root. The rules would follow a cycle for ever."""
    ancestor = token_head
    for _ in range(len(token_head).bit_length()):
        ancestor = ancestor[ancestor]
    if (token_head[ancestor] != ancestor).any():
        raise NarrativeError(
            f"{reader}: the parse has a cycle, as spaCy can leave when it parses a Doc twice; "
            "run the pipeline on doc.text"
        )


def _word_heads(token_head: NDArray[np.intp], index: NDArray[np.intp]) -> NDArray[np.intp]:
    """The head word of each word, from the head of each token and the token of each word."""
    own = np.arange(len(index))
    if len(index) == len(token_head):
        return token_head
    word_of = np.full(len(token_head), -1)
    word_of[index] = own
    parent = token_head[index]
    # Without tidying, a parser can make whitespace a word's head: take that token's own head.
    while (stray := (word_of[parent] < 0) & (token_head[parent] != parent)).any():
        parent[stray] = token_head[parent[stray]]
    return np.where(word_of[parent] < 0, own, word_of[parent])


def _children(heads: list[int]) -> list[Sequence[int]]:
    """Each word's children, as a tuple, which the garbage collector does not keep tracking."""
    children: list[Any] = [()] * len(heads)
    for word, head in enumerate(heads):
        if word == head:
            continue
        if children[head]:
            children[head].append(word)
        else:
            children[head] = [word]
    return list(map(tuple, children))


def sentence_numbers(heads: NDArray[np.intp]) -> list[int]:
    """The sentence of each word. A sentence ends at each word that no arc passes over."""
    own = np.arange(len(heads))
    reach = own.copy()
    np.maximum.at(reach, np.minimum(own, heads), np.maximum(own, heads))
    is_last = np.maximum.accumulate(reach) == own
    return (np.cumsum(is_last) - is_last).tolist()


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
