"""Join each fragment, a nameless entity such as "the child ... she ... she", to its character.

In reading order, the resolver must place "the child" before it has seen the twenty pronouns that
follow. Afterwards it can tell that Mary went unmentioned for as long as the child was there. The
character that a fragment joins is its host.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Annotated, NamedTuple

from narrative_spacy.coref.cast.census import NAMING_LEVELS, RIVALRY, Census
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import (
    FIRST,
    INDEFINITE,
    NAME,
    NOUN,
    SHE,
    YOU,
    Mention,
    clause_of,
)
from narrative_spacy.coref.network import (
    ABSENT,
    FEW,
    LIKENESSES,
    MANY,
    NEVER,
    Features,
    Few,
    Options,
    OrNever,
    Packed,
    likeness,
)
from narrative_spacy.coref.owners import have_different_owners
from narrative_spacy.english.nouns import GENERAL_NOUNS

FragmentChooser = Callable[[Options, list[Entity], Entity], int]
"""Given the options, the hosts and the fragment, returns the best option's index. 0 is no host."""

_WINDOW, _LONGEST = 50, 150
"""Mentions of people that are read on either side of a fragment, and within it."""
_MOST_HOSTS, _MOST_NAMESAKES = 5, 2
_DETERMINERS = ("", "the", "a", "this", "every", "own", "another")

_FIRST_KIND = Packed(kind=16, is_quoted=2)
_DETERMINER = Packed(determiner=8, is_general_noun=2)
_PRESENCE = Packed(is_narrated=2, converses=2, sex_is_known=2)
_FIRST_ROLE = Packed(is_subject=2, has_modifiers=2)
_NOUNS_AND_VOICE = Packed(nouns=10, is_mostly_i_and_you=2)
_CONTACTS = Packed(shared_clauses=3, shared_turns=3)
_SHARED_NOUN = Packed(shares_a_noun=2, has_a_noun=2)
_STATUS = Packed(has_name=2, is_narrator=2, is_narrated=2)
_SPECIFIC_NOUNS = Packed(fragment_has_one=2, host_has_one=2, they_share_one=2)
_STANDING = Packed(is_person=2, is_absent_before=2, size_of_fragment=8)
_MAIN_NOUN = Packed(is_same=2, host_has_one_mention=2)


class FragmentFeatures(NamedTuple):
    """A fragment by itself."""

    mentions: Few
    third_persons: Annotated[int, 7]
    first_kind: Annotated[int, _FIRST_KIND]
    determiner: Annotated[int, _DETERMINER]
    narrated_talking_and_sexed: Annotated[int, _PRESENCE]
    first_role: Annotated[int, _FIRST_ROLE]
    naming: Annotated[int, NAMING_LEVELS]
    nouns_and_voice: Annotated[int, _NOUNS_AND_VOICE]
    share_of_noun: Annotated[int, 6]  # 1 + its quarters of all uses of its main noun, or 0


class HostFeatures(NamedTuple):
    """A possible host, by its mentions in the window around a fragment.

    Stored weights go by these names. The `Packed` value beside a name says what it holds.
    """

    rank: Annotated[int, _MOST_HOSTS]
    size: Annotated[int, 7]
    mentions_before: Few
    mentions_after: Few
    mentions_within: Annotated[int, 7]  # in thirds of the fragment's own
    words_before: OrNever
    words_after: OrNever
    shared_sentences: Annotated[int, 5]
    clashes_and_talks: Annotated[int, _CONTACTS]
    shared_noun: Annotated[int, _SHARED_NOUN]
    named_narrator_and_narrated: Annotated[int, _STATUS]
    sex_agreement: Annotated[int, 3]
    pronoun_share: Annotated[int, 5]  # in quarters
    last_kind: OrNever
    callings: Annotated[int, _SPECIFIC_NOUNS]
    likeness: Annotated[int, LIKENESSES]  # of their nouns
    standing: Annotated[int, _STANDING]
    rivalry: Annotated[int, RIVALRY]  # of their main nouns
    same_main_noun: Annotated[int, _MAIN_NOUN]


FEATURES = Features(fragment=FragmentFeatures, pair=HostFeatures)


def join_fragments(dialogue: Dialogue, census: Census, choose: FragmentChooser) -> None:
    """Merge each nameless person with two or more mentions into the host that `choose` picks."""
    people = _People(dialogue, census)
    by_main_noun: dict[str, list[Entity]] = defaultdict(list)
    for entity, places in people.places.items():
        if len(places) < 2:
            continue
        noun = people.main_nouns[entity]
        namesakes = [each.current for each in by_main_noun[noun][-_MOST_NAMESAKES:]]
        if noun:
            by_main_noun[noun].append(entity)
        if entity.current.name or entity.current.narrator:
            continue
        fragment = _Fragment(people, entity)
        hosts = fragment.hosts(namesakes)
        if hosts and (choice := choose(fragment.options(hosts), list(hosts), fragment.entity)):
            dialogue.entities.merge(list(hosts)[choice - 1], fragment.entity)


class _People:
    """The mentions of single people and animals, by their entities before any fragment joins."""

    def __init__(self, dialogue: Dialogue, census: Census) -> None:
        self.dialogue, self.census, of = dialogue, census, dialogue.entities.of
        mentions = dialogue.entities.mentions
        self.mentions = [m for m in mentions if of[m].animate and not of[m].plural]
        self.places: dict[Entity, list[int]] = defaultdict(list)
        """Each entity's indices in `mentions`."""
        for place, mention in enumerate(self.mentions):
            self.places[of[mention]].append(place)
        self.main_nouns = {entity: _main_noun(entity) for entity in self.places}
        self.partners: dict[Entity, list[Entity]] = defaultdict(list)
        """The other party of each turn that an entity speaks or hears."""
        for turn in dialogue.turns:
            self.partners[turn.speaker.current].append(turn.hearer)
            self.partners[turn.hearer.current].append(turn.speaker)


class _Fragment:
    """One nameless entity with the mentions around it, from which its hosts are found."""

    def __init__(self, people: _People, entity: Entity) -> None:
        self.people, self.entity, self.tree = people, entity.current, people.dialogue.tree
        start = people.places[entity][0]
        places = [place for place in people.places[entity] if place < start + _LONGEST]
        self.mentions = [people.mentions[place] for place in places]
        self.window = people.mentions[max(0, start - _WINDOW) : places[-1] + _WINDOW]
        self.partners = Counter(partner.current for partner in people.partners[entity])
        self.main_noun = _main_noun(self.entity)
        nouns = [mention for mention in self.mentions if mention.kind == NOUN]
        self.first_noun = (nouns or self.mentions)[0]
        self.nouns = {noun.key for noun in nouns}
        self.sentences = {self.tree.sentence[mention.head] for mention in self.mentions}
        self.clauses = set(self._clauses(self.mentions))

    def hosts(self, namesakes: list[Entity]) -> dict[Entity, list[Mention]]:
        """The possible hosts, each with its mentions in the window.

        `namesakes` are earlier entities with the same main noun. They come first, however far off
        they are, and then the entities that the window mentions most.
        """
        entities = self.people.dialogue.entities
        around: dict[Entity, list[Mention]] = defaultdict(list)
        for mention in self.window:
            around[entities.of[mention]].append(mention)
        for namesake in namesakes:
            around.setdefault(namesake, namesake.mentions[-1:])
        excluded = {self.entity, *map(entities.owner, self.mentions)}  # Ann is not "Ann's mother"
        hosts = [e for e in around if e not in excluded and self._can_join(e, around[e][0])]
        hosts.sort(key=lambda host: (host not in namesakes, -len(around[host])))
        return {host: around[host] for host in hosts[:_MOST_HOSTS]}

    def _can_join(self, host: Entity, hosts_first: Mention) -> bool:
        """Whether the two agree, and the later one is not introduced with "a" or "another"."""
        own, first = self.entity, self.mentions[0]
        if not own.agrees(host) or own.differs_in_sex(host):
            return False
        if (own.label or host.label) and not (own.narrated and host.narrated):
            return False  # a transcript's speakers are seldom among those whom they speak of
        if have_different_owners(self.people.dialogue.entities, own, host):
            return False
        host_is_later = hosts_first.head > first.head
        if first.determiner in INDEFINITE:
            return host_is_later
        return not (host_is_later and hosts_first.determiner in INDEFINITE)

    def options(self, hosts: dict[Entity, list[Mention]]) -> Options:
        own_features = bytes(self._own_features())
        features = [own_features.ljust(len(FEATURES), ABSENT)]
        for rank, (host, mentions) in enumerate(hosts.items()):
            features += (own_features, bytes(self._host_features(rank, host, mentions)))
        return Options(len(hosts) + 1, b"".join(features), [])

    def _own_features(self) -> FragmentFeatures:
        entity, mentions, census = self.entity, self.mentions, self.people.census
        first, noun = mentions[0], self.first_noun
        kinds = [mention.kind for mention in mentions]
        is_quoted = self.people.dialogue.quote_of[first.head] is not None
        is_mostly_i_and_you = 2 * sum(FIRST <= kind <= YOU for kind in kinds) > len(kinds)
        own_uses = sum(mention.key == self.main_noun for mention in mentions)
        all_uses = len(census.uses.get(self.main_noun, ()))
        return FragmentFeatures(
            mentions=FEW[len(mentions)],
            third_persons=min(MANY[sum(kind <= SHE for kind in kinds)], 6),
            first_kind=_FIRST_KIND[first.kind, is_quoted],
            determiner=_DETERMINER[_DETERMINERS.index(noun.determiner), noun.key in GENERAL_NOUNS],
            narrated_talking_and_sexed=_PRESENCE[
                entity.narrated, bool(self.partners), bool(entity.sex)
            ],
            first_role=_FIRST_ROLE[self.tree.dep[first.head] == "nsubj", bool(noun.modifiers)],
            naming=census.naming,
            nouns_and_voice=_NOUNS_AND_VOICE[FEW[kinds.count(NOUN)], is_mostly_i_and_you],
            share_of_noun=1 + min(4 * own_uses // all_uses, 4) if all_uses else 0,
        )

    def _host_features(self, rank: int, host: Entity, theirs: list[Mention]) -> HostFeatures:
        first, last = self.mentions[0].head, self.mentions[-1].head
        before = [mention for mention in theirs if mention.head < first]
        after = [mention for mention in theirs if mention.head > last]
        within = len(theirs) - len(before) - len(after)
        together = [m for m in theirs if self.tree.sentence[m.head] in self.sentences]
        shared_clauses = sum(clause in self.clauses for clause in self._clauses(together))
        nouns = [mention for mention in theirs if mention.kind == NOUN]
        own_specific = self.nouns - GENERAL_NOUNS
        their_specific = {noun.key for noun in nouns} - GENERAL_NOUNS
        main_noun, their_main_noun = self.main_noun, self.people.main_nouns.get(host, "")
        own_size = min(MANY[len(self.entity.mentions)] // 2, 7)
        return HostFeatures(
            rank=rank,
            size=min(MANY[len(host.mentions)] // 2, 6),
            mentions_before=FEW[len(before)],
            mentions_after=FEW[len(after)],
            mentions_within=min(3 * within // len(self.mentions), 6),
            words_before=MANY[first - before[-1].head] // 2 if before else NEVER,
            words_after=MANY[after[0].head - last] // 2 if after else NEVER,
            shared_sentences=min(MANY[len(together)], 4),
            clashes_and_talks=_CONTACTS[min(shared_clauses, 2), min(self.partners[host], 2)],
            shared_noun=_SHARED_NOUN[any(m.key in self.nouns for m in theirs), bool(nouns)],
            named_narrator_and_narrated=_STATUS[bool(host.name), host.narrator, host.narrated],
            sex_agreement=1 + (host.sex == self.entity.sex) if host.sex and self.entity.sex else 0,
            pronoun_share=4 * sum(mention.kind <= SHE for mention in theirs) // len(theirs),
            last_kind=before[-1].kind if before else NEVER,
            callings=_SPECIFIC_NOUNS[
                bool(own_specific), bool(their_specific), bool(own_specific & their_specific)
            ],
            likeness=max((likeness(self.first_noun.row, noun.row) for noun in nouns), default=0),
            standing=_STANDING[host.is_person, not before, own_size],
            rivalry=self.people.census.rivalry(main_noun, their_main_noun),
            same_main_noun=_MAIN_NOUN[main_noun == their_main_noun != "", len(theirs) == 1],
        )

    def _clauses(self, mentions: list[Mention]) -> list[int]:
        """The governor of each mention that is no possessive."""
        return [clause_of(self.tree, m) for m in mentions if self.tree.dep[m.head] != "poss"]


def _main_noun(entity: Entity) -> str:
    """An entity's commonest noun or name, or "" if it has only pronouns."""
    keys = [mention.key for mention in entity.mentions[:_LONGEST] if mention.kind in (NOUN, NAME)]
    return max(dict.fromkeys(keys), key=keys.count, default="")
