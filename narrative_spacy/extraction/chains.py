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
from narrative_spacy.parsing.tree import Tree, phrase_start


class GapData(TypedDict):
    token: int
    dep: str
    position: int


class ChainData(TypedDict):
    name: str
    head: str
    aliases: list[str]
    gender: str | None
    person: bool
    mentions: list[tuple[int, int]]
    heads: list[int]
    """The head token of each mention."""
    events: list[dict[str, Any]]
    """Each has the fields of `corpus.schema.Event` but the offsets, its verb's `token` and
    `sentence`, its `mention`, and as `others` the chains of its subject, object and oblique.
    """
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
    cast = [_roles(predicate, entities, members, word_of) for predicate in predicates]
    order = sorted(
        dict.fromkeys(entity for roles in cast for _, entity in roles),
        key=lambda entity: entity.mentions[0],
    )
    numbers: dict[Participant | None, int] = {entity: n for n, entity in enumerate(order)}
    chains = [_chain(tree, entity) for entity in order]
    extents = {
        head: mention
        for entity in order
        for head, mention in zip(entity.heads, entity.mentions, strict=True)
    }
    quoted = bytearray(tree.end[-1] if len(tree) else 0)
    for start, end, *_ in outline["quotes"]:
        quoted[start:end] = b"\1" * (end - start)

    for predicate, roles in zip(predicates, cast, strict=True):
        token, slots = predicate["token"], dict[str, int]()
        for dep, entity in roles:
            slots.setdefault(dep, numbers[entity])
        for (dep, entity), head in roles.items():
            chain = chains[numbers[entity]]
            if predicate["verb"] == GAP:
                chain["gaps"].append({"token": token, "dep": dep, "position": len(chain["events"])})
                continue
            others = _others(slots, dep)
            words = [None if other is None else chains[other]["head"] for other in others]
            chain["events"].append(
                {
                    "token": token,
                    "verb": predicate["verb"],
                    "dep": dep,
                    "form": tree.lower[word_of[token]],
                    "particle": predicate["particle"],
                    "negated": predicate["negated"],
                    "realis": predicate.get("realis"),
                    "quoted": bool(quoted[token]),
                    "subject": words[0],
                    "object": words[1],
                    "oblique": words[2],
                    "governor": predicate.get("governor"),
                    "sentence": tree.sentence[word_of[token]],
                    "others": others,
                    "mention": extents.get(head)
                    or (tree.index[phrase_start(tree, head)], tree.end[head]),
                }
            )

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


def _roles(
    predicate: Predicate,
    entities: Participants,
    members: dict[int, list[Participant]],
    word_of: dict[int, int],
) -> dict[tuple[str, Participant], int]:
    """Who has each of the verb's roles, with the word that stands for them there."""
    roles: dict[tuple[str, Participant], int] = {}
    for dep, token in predicate["roles"]:
        head = word_of[token]
        for entity in members.get(head) or filter(None, [entities.at(head)]):
            roles.setdefault((dep, entity), head)
    return roles


def _chain(tree: Tree, entity: Participant) -> ChainData:
    name, aliases, gender, person, head = describe(tree, entity)
    return ChainData(
        name=name,
        head=head,
        aliases=aliases,
        gender=gender,
        person=person,
        mentions=entity.mentions,
        heads=[tree.index[word] for word in entity.heads],
        events=[],
        gaps=[],
    )


def _others(slots: dict[str, int], dep: str) -> tuple[int | None, int | None, int | None]:
    """The subject, the object and the first oblique, apart from the role `dep`."""
    obliques = [chain for role, chain in slots.items() if role not in (dep, "nsubj", "dobj")]
    return (
        None if dep == "nsubj" else slots.get("nsubj"),
        None if dep == "dobj" else slots.get("dobj"),
        obliques[0] if obliques else None,
    )
