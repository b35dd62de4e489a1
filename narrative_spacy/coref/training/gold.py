"""Carry annotated spans over to the mentions of a predicted parse."""

from bisect import bisect_left, bisect_right

from narrative_spacy.coref.mentions import GROUP, Mention
from narrative_spacy.coref.training.corpora import Annotated
from narrative_spacy.parsing.tree import Tree


def gold_entities(document: Annotated, tree: Tree, mentions: list[Mention]) -> dict[Mention, str]:
    """The entity of each mention that heads an annotated span. The shortest span owns a head."""
    single = {mention.head: mention for mention in mentions if mention.kind != GROUP}
    groups = {mention.head: mention for mention in mentions if mention.kind == GROUP}
    gold: dict[Mention, str] = {}
    for first, last, entity in sorted(document.spans, key=lambda span: span[1] - span[0]):
        span = range(bisect_left(tree.index, first), bisect_right(tree.index, last))
        heads = [word for word in span if word in single and tree.head[word] not in span]
        heads = heads or [word for word in span if word in single and tree.head[word] == word]
        if not heads:
            continue
        head = next((word for word in heads if tree.dep[word] != "poss"), heads[0])
        joined = head in groups and any(word in span for word in tree.dependents(head, ("conj",)))
        gold.setdefault(groups[head] if joined else single[head], entity)
    return gold
