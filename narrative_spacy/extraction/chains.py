"""From predicates and clusters to one chain of events for each entity."""

from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from spacy.tokens import Span

from narrative_spacy.extraction.events import Predicate
from narrative_spacy.extraction.groups import group_members
from narrative_spacy.extraction.participants import Participant, Participants, describe
from narrative_spacy.parsing.tidy import GAP
from narrative_spacy.parsing.tree import Tree


class GapData(TypedDict):
    token: int
    dep: str
    position: int


class ChainData(TypedDict):
    name: str
    mentions: list[tuple[int, int]]
    events: list[dict[str, Any]]
    """Each has its verb's `token`, and the fields of `corpus.schema.Event` but the offsets."""
    gaps: list[GapData]


def chains(
    tree: Tree, predicates: Sequence[Predicate], clusters: Iterable[Iterable[Span]]
) -> list[ChainData]:
    """A chain for each entity with an event or a role in a gap, in order of first mention."""
    entities = Participants(tree, clusters)
    word_of = dict(zip(tree.index, range(len(tree)), strict=True))
    heads = sorted({word_of[token] for predicate in predicates for _, token in predicate["roles"]})
    members = group_members(entities, heads)
    found: dict[Participant, ChainData] = {}
    head_word: dict[Participant, str] = {}

    for predicate in predicates:
        roles: dict[tuple[str, Participant], None] = {}
        slots: dict[str, str] = {}
        for dep, token in predicate["roles"]:
            head = word_of[token]
            for entity in members.get(head) or filter(None, [entities.at(head)]):
                if entity not in found:
                    name, head_word[entity] = describe(tree, entity)
                    mentions = entity.mentions
                    found[entity] = {"name": name, "mentions": mentions, "events": [], "gaps": []}
                roles[dep, entity] = None
                slots.setdefault(dep, head_word[entity])
        token = predicate["token"]
        for dep, entity in roles:
            chain = found[entity]
            if predicate["verb"] == GAP:
                chain["gaps"].append({"token": token, "dep": dep, "position": len(chain["events"])})
                continue
            obliques = [word for role, word in slots.items() if role not in (dep, "nsubj", "dobj")]
            chain["events"].append(
                {
                    "token": token,
                    "verb": predicate["verb"],
                    "dep": dep,
                    "form": tree.lower[word_of[token]],
                    "particle": predicate["particle"],
                    "negated": predicate["negated"],
                    "subject": None if dep == "nsubj" else slots.get("nsubj"),
                    "object": None if dep == "dobj" else slots.get("dobj"),
                    "oblique": obliques[0] if obliques else None,
                }
            )
    return sorted(found.values(), key=lambda chain: chain["mentions"][0])
