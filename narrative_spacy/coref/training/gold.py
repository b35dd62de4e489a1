"""The labels of a training text, and their alignment with the mentions of its predicted parse."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import GROUP, NAME, Mention
from narrative_spacy.parsing.tree import Tree

Coverage = Literal["everything", "people", "some"]
"""What the labels mark. Only under "everything" is an unmarked mention linked to nothing."""
_MENTIONS_COUNTED = 20


@dataclass
class Gold:
    """A parsed text with its labels. A span is a range of words and their entity."""

    tree: Tree
    spans: list[tuple[range, str]]
    coverage: Coverage
    parts: dict[int, tuple[str, list[str]]] = field(default_factory=dict)
    """The speaker and the addressees of the quotation that begins at each word."""
    weight: int = 1
    """How many times its examples are shown."""

    def entities(self, mentions: list[Mention]) -> dict[Mention, str]:
        """The entity of each mention that heads a span. The shortest span owns a head."""
        tree = self.tree
        single = {mention.head: mention for mention in mentions if mention.kind != GROUP}
        groups = {mention.head: mention for mention in mentions if mention.kind == GROUP}
        gold: dict[Mention, str] = {}
        for span, entity in sorted(self.spans, key=lambda span: len(span[0])):
            head = _head_of_span(tree, span, [word for word in span if word in single])
            if head is None:
                continue
            joined = head in groups and any(w in span for w in tree.dependents(head, ("conj",)))
            gold.setdefault(groups[head] if joined else single[head], entity)
        return gold


def _head_of_span(tree: Tree, span: range, words: list[int]) -> int | None:
    """The first of `words` whose governor is outside `span`, if possible not a possessive."""
    heads = [word for word in words if tree.head[word] not in span]
    heads = heads or [word for word in words if tree.head[word] == word]
    return min(heads, key=lambda word: tree.dep[word] == "poss", default=None)


def majority_label(gold: dict[Mention, str], entity: Entity) -> str | None:
    """The commonest label of the names among an entity's first mentions, or else of its latest."""
    named = [
        mention
        for mention in entity.mentions[:_MENTIONS_COUNTED]
        if mention.kind == NAME and mention in gold
    ]
    votes = Counter(
        gold[mention]
        for mention in named or entity.mentions[-_MENTIONS_COUNTED:]
        if mention in gold
    )
    return max(votes, key=votes.__getitem__, default=None)
