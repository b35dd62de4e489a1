"""From predicates and clusters to one chain of events for each entity."""

from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from spacy.tokens import Span

from narrative_spacy.coref.outline import Outline
from narrative_spacy.extraction.characters import describe
from narrative_spacy.extraction.events import Predicate
from narrative_spacy.extraction.groups import group_members
from narrative_spacy.extraction.participants import Participant, Participants
from narrative_spacy.parsing.tidy import GAP
from narrative_spacy.parsing.tree import Tree


class GapData(TypedDict):
    token: int
    dep: str
    position: int


class ChainData(TypedDict):
    name: str
    aliases: list[str]
    gender: str | None
    person: bool
    mentions: list[tuple[int, int]]
    events: list[dict[str, Any]]
    """Each has its verb's `token`, and the fields of `corpus.schema.Event` but the offsets."""
    gaps: list[GapData]


class Story(TypedDict):
    """Quotations and sections are those of an `Outline`, with people as numbers of chains."""

    chains: list[ChainData]
    """One for each entity with an event or a role in a gap, in order of first mention."""
    quotes: list[tuple[int, int, int | None, int | None]]
    sections: list[tuple[int, int, str | None, int | None]]


def story(
    tree: Tree,
    predicates: Sequence[Predicate],
    clusters: Iterable[Iterable[Span]],
    outline: Outline,
) -> Story:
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
                    name, aliases, gender, person, head_word[entity] = describe(tree, entity)
                    found[entity] = ChainData(
                        name=name,
                        aliases=aliases,
                        gender=gender,
                        person=person,
                        mentions=entity.mentions,
                        events=[],
                        gaps=[],
                    )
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
    order = sorted(found, key=lambda entity: entity.mentions[0])
    numbers: dict[Participant | None, int] = {entity: n for n, entity in enumerate(order)}
    chains = [found[entity] for entity in order]

    def number(token: int | None) -> int | None:
        return None if token is None else numbers.get(entities.known(word_of.get(token, -1)))

    for token, name, gender in outline["characters"]:
        if (place := number(token)) is not None:
            chains[place]["name"] = name
            chains[place]["gender"] = gender or chains[place]["gender"]
            chains[place]["person"] |= gender in ("he", "she")
    return Story(
        chains=chains,
        quotes=[(a, b, number(one), number(other)) for a, b, one, other in outline["quotes"]],
        sections=[(a, b, title, number(teller)) for a, b, title, teller in outline["sections"]],
    )
