"""From predicates and clusters to one chain of events for each entity."""

from collections.abc import Container, Iterable, Sequence
from typing import Any, TypedDict

from spacy.tokens import Span

from narrative_spacy.coref.outline import Outline
from narrative_spacy.extraction.characters import describe
from narrative_spacy.extraction.events import Predicate
from narrative_spacy.extraction.groups import group_members
from narrative_spacy.extraction.participants import Participant, Participants
from narrative_spacy.parsing.tidy import GAP
from narrative_spacy.parsing.tree import Tree, phrase_start

FilledRoles = dict[tuple[str, Participant], int]
"""Each role of a verb with an entity that fills it, and the word that stands for the entity."""
INFERRED_MEMBER = 0.45
"""The highest confidence of an event that a "they" gives to a member: 44 of 101 were right."""
UNSEEN_MENTION = 0.5
"""The confidence of the one argument in 500 that the resolver did not take for a mention."""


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
    confidences: list[float | None]
    """The confidence of each mention."""
    events: list[dict[str, Any]]
    """Each has the fields of `corpus.schema.Event` but the offsets, its verb's `token` and
    `sentence`, its `mention`, and as `others` the chains of its subject, object and oblique.
    """
    gaps: list[GapData]


class Story(TypedDict):
    """Quotations and sections are those of an `Outline`, with people as numbers of chains."""

    chains: list[ChainData]
    """One for each entity with an event or a role in a gap, in order of first mention."""
    quotes: list[tuple[int, int, int | None, int | None, float | None]]
    sections: list[tuple[int, int, str | None, int | None]]


def story(
    tree: Tree,
    predicates: Sequence[Predicate],
    clusters: Iterable[Iterable[Span]],
    outline: Outline,
) -> Story:
    """The chains of a text, and its quotations and sections with their people as chains."""
    entities = Participants(tree, clusters)
    word_of = dict(zip(tree.index, range(len(tree)), strict=True))
    heads = sorted({word_of[token] for predicate in predicates for _, token in predicate["roles"]})
    members = group_members(entities, heads)
    filled = [_roles(predicate, entities, members, word_of) for predicate in predicates]
    with_roles = dict.fromkeys(entity for roles in filled for _, entity in roles)
    built = _ChainBuilder(tree, sorted(with_roles, key=lambda entity: entity.mentions[0]), outline)
    for predicate, roles in zip(predicates, filled, strict=True):
        built.add(predicate, word_of[predicate["token"]], roles, members)

    def chain_at(token: int | None) -> int | None:
        return None if token is None else built.numbers.get(entities.known(word_of.get(token, -1)))

    def quote(
        start: int, end: int, speaker: int | None, addressee: int | None, sure: float | None = None
    ) -> tuple[int, int, int | None, int | None, float | None]:
        chain = chain_at(speaker)
        return start, end, chain, chain_at(addressee), 0.0 if sure and chain is None else sure

    for token, name, gender in outline["characters"]:  # as a cast file gives them
        if (number := chain_at(token)) is not None:
            chain = built.chains[number]
            chain["name"], chain["gender"] = name, gender or chain["gender"]
            chain["person"] |= gender in ("he", "she")
    return Story(
        chains=built.chains,
        quotes=[quote(*row) for row in outline["quotes"]],
        sections=[
            (start, end, title, chain_at(narrator))
            for start, end, title, narrator in outline["sections"]
        ],
    )


class _ChainBuilder:
    """One chain for each of `entities`, to which predicates are added in text order."""

    def __init__(self, tree: Tree, entities: list[Participant], outline: Outline) -> None:
        self._tree = tree
        known = outline.get("confidences")  # 0.2.0 stored none
        self._confidences = None if known is None else dict(known)
        self.chains = [
            _empty_chain(
                tree, entity, list(map(self._confidence_of, entity.mentions, entity.heads))
            )
            for entity in entities
        ]
        self.numbers: dict[Participant | None, int] = {e: n for n, e in enumerate(entities)}
        self._mention_at = {
            head: mention
            for entity in entities
            for head, mention in zip(entity.heads, entity.mentions, strict=True)
        }
        self._is_quoted = bytearray(tree.end[-1] if len(tree) else 0)
        for start, end, *_ in outline["quotes"]:
            self._is_quoted[start:end] = b"\1" * (end - start)

    def _confidence_of(self, mention: tuple[int, int], head: int) -> float | None:
        """The resolver's confidence in a mention. It may know a name by another of its words."""
        if (known := self._confidences) is None:
            return None
        if (found := known.get(self._tree.index[head])) is not None:
            return found
        others = (known[token] for token in reversed(range(*mention)) if token in known)
        return next(others, UNSEEN_MENTION)

    def add(
        self, predicate: Predicate, verb: int, roles: FilledRoles, groups: Container[int]
    ) -> None:
        """Add an event, or a gap, to the chain of each entity with a role.

        `verb` is its word. `groups` are the plural pronouns whose roles go to their members.
        """
        tree, chains, token = self._tree, self.chains, predicate["token"]
        first_in_role: dict[str, int] = {}
        for dep, entity in roles:
            first_in_role.setdefault(dep, self.numbers[entity])
        for (dep, entity), head in roles.items():
            chain = chains[self.numbers[entity]]
            if predicate["verb"] == GAP:
                chain["gaps"].append({"token": token, "dep": dep, "position": len(chain["events"])})
                continue
            others = _other_arguments(first_in_role, dep)
            words = [None if other is None else chains[other]["head"] for other in others]
            mention = self._mention_at.get(head)
            mention = mention or (tree.index[phrase_start(tree, head)], tree.end[head])
            confidence = self._confidence_of(mention, head)
            if confidence and head in groups:
                confidence = min(confidence, INFERRED_MEMBER)
            chain["events"].append(
                {
                    "token": token,
                    "verb": predicate["verb"],
                    "dep": dep,
                    "form": tree.lower[verb],
                    "particle": predicate["particle"],
                    "negated": predicate["negated"],
                    "realis": predicate.get("realis"),
                    "quoted": bool(self._is_quoted[token]),
                    "subject": words[0],
                    "object": words[1],
                    "oblique": words[2],
                    "governor": predicate.get("governor"),
                    "sentence": tree.sentence[verb],
                    "others": others,
                    "mention": mention,
                    "confidence": confidence,
                }
            )


def _roles(
    predicate: Predicate,
    entities: Participants,
    members: dict[int, list[Participant]],
    word_of: dict[int, int],
) -> FilledRoles:
    roles: FilledRoles = {}
    for dep, token in predicate["roles"]:
        head = word_of[token]
        for entity in members.get(head) or filter(None, [entities.at(head)]):
            roles.setdefault((dep, entity), head)
    return roles


def _empty_chain(tree: Tree, entity: Participant, confidences: list[float | None]) -> ChainData:
    name, aliases, gender, person, head = describe(tree, entity)
    return ChainData(
        name=name,
        head=head,
        aliases=aliases,
        gender=gender,
        person=person,
        mentions=entity.mentions,
        heads=[tree.index[word] for word in entity.heads],
        confidences=confidences,
        events=[],
        gaps=[],
    )


def _other_arguments(
    chain_in: dict[str, int], dep: str
) -> tuple[int | None, int | None, int | None]:
    """The chains of the subject, the object and the first oblique, apart from the role `dep`."""
    obliques = [chain for role, chain in chain_in.items() if role not in (dep, "nsubj", "dobj")]
    return (
        None if dep == "nsubj" else chain_in.get("nsubj"),
        None if dep == "dobj" else chain_in.get("dobj"),
        obliques[0] if obliques else None,
    )
