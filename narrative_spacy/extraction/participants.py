"""The entities of a text: clusters from any resolver, and a singleton for every other head."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from spacy.tokens import Span

from narrative_spacy.english.dependencies import NOMINAL
from narrative_spacy.english.pronouns import EMPTY_PRONOUNS, PRONOUNS, WE_FORMS
from narrative_spacy.extraction.events import conjuncts
from narrative_spacy.parsing.tree import Tree, phrase_start

_ARTICLES = frozenset({"a", "an", "the", "this", "that", "these", "those"})
_LONGEST_NAME = 6
_STRAY = 50
"""A noun that is rarer than one mention in this many is no name for its entity."""


@dataclass(eq=False, slots=True)
class Participant:
    heads: list[int] = field(default_factory=list)
    """The head word of each mention."""
    mentions: list[tuple[int, int]] = field(default_factory=list)
    """Token ranges."""
    coordination: int | None = None
    """The first noun of a mention such as "Hans and Greta"."""


class Participants:
    def __init__(self, tree: Tree, clusters: Iterable[Iterable[Span]]) -> None:
        self.tree = tree
        self._of: dict[int, Participant] = {}
        owners = []
        for spans in clusters:
            entity = Participant()
            for span in sorted(spans, key=lambda span: span.start):
                start, end = (bisect_left(tree.index, edge) for edge in (span.start, span.end))
                if start == end:
                    continue
                head = _head(tree, start, end)
                joined = conjuncts(tree, head) if end > head + 1 else []
                if len(joined) > 1 and joined[1] < end:
                    entity.coordination = head
                    continue
                entity.heads.append(head)
                entity.mentions.append((span.start, span.end))
                owners.append((end - start, head, entity))
        # Where mentions share a head, the shortest owns it.
        for _, head, entity in sorted(owners, key=lambda owner: -owner[0]):
            self._of[head] = entity

    def at(self, head: int) -> Participant | None:
        """The entity that the phrase with this head refers to, if it refers to one."""
        if head in self._of:
            return self._of[head]
        tree = self.tree
        for other in tree.dependents(head, ("appos",)):  # "his brother Tom"
            if other in self._of and tree.pos[other] == "PROPN":
                return self._of[other]
        if tree.lower[head] in EMPTY_PRONOUNS and tree.pos[head] != "ADJ":
            return None
        extent = tree.index[phrase_start(tree, head)], tree.index[head] + 1
        entity = self._of[head] = Participant([head], [extent])
        return entity


def describe(tree: Tree, entity: Participant) -> tuple[str, str]:
    """A name for readers ("Ida Brandt", "old miller", "I") and a head word for models."""
    heads = entity.heads
    nouns = [
        head for head in heads if tree.pos[head] != "PRON" and tree.lower[head] not in WE_FORMS
    ]
    names = [head for head in nouns if tree.pos[head] == "PROPN"]
    if not names and _STRAY * len(nouns) < len(heads):
        pronoun = Counter(tree.lower[head] for head in heads).most_common(1)[0][0]
        family = PRONOUNS.get(pronoun, pronoun)
        return "I" if family == "i" else family, family
    if len(nouns) == 1:
        return _phrase(tree, nouns[0]), tree.lemma[nouns[0]]
    best = names if 4 * len(names) >= len(nouns) else nouns
    phrases = [_phrase(tree, head) for head in best]
    name = Counter(phrases).most_common(1)[0][0]
    return name, tree.lemma[best[phrases.index(name)]]


def _head(tree: Tree, start: int, end: int) -> int:
    outward = [
        word
        for word in range(start, end)
        if not start <= tree.head[word] < end or tree.head[word] == word
    ]
    return next((word for word in outward if tree.pos[word] in NOMINAL), outward[-1])


def _phrase(tree: Tree, head: int) -> str:
    start = max(phrase_start(tree, head), head + 1 - _LONGEST_NAME)
    while start < head and (tree.lower[start] in _ARTICLES or tree.pos[start] == "PUNCT"):
        start += 1
    before = "".join(tree.text[word] + " " * tree.spaced[word] for word in range(start, head))
    return before + tree.text[head]
