"""A last look at each nameless character, who may be a named one under another description.

Reading in order, the resolver must place "the child" before it has seen the twenty pronouns that
follow. Afterwards it can tell that Mary went unmentioned for as long as the child was there.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from narrative_spacy.coref.cast.census import Census
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, NAME, NOUN, SHE, YOU, Mention, clause_of
from narrative_spacy.coref.network import ABSENT, FEW, MANY, NEVER, Options, feature_names, likeness
from narrative_spacy.coref.owners import have_different_owners
from narrative_spacy.english.nouns import GENERAL_NOUNS

FragmentChooser = Callable[[Options, list[Entity], Entity], int]

_WINDOW, _LONGEST = 50, 150
"""Mentions of people that are read on either side of a fragment, and within it."""
_CANDIDATES, _NAMESAKES = 5, 2
_DETERMINERS = ("", "the", "a", "this", "every", "own", "another")


class FragmentFeatures(NamedTuple):
    """A nameless character by itself."""

    mentions: int
    third_persons: int
    first_kind: int
    determiner: int
    narrated_talking_and_sexed: int
    first_role: int
    naming: int  # see `Census`
    nouns_and_voice: int  # its nouns, and whether it is mostly "I" and "you"
    share_of_noun: int  # of the uses in the whole text


class HostFeatures(NamedTuple):
    """Another character, in the stretch of text around a fragment."""

    rank: int
    size: int
    mentions_before: int
    mentions_after: int
    mentions_within: int
    words_before: int
    words_after: int
    shared_sentences: int
    clashes_and_talks: int  # in one clause, or in conversation, with the fragment
    shared_noun: int
    named_narrator_and_narrated: int
    sex_agreement: int
    pronoun_share: int
    last_kind: int
    callings: int  # whether each has a telling noun such as "miller", and they share one
    likeness: int  # of their nouns
    standing: int
    rivalry: int  # of their commonest nouns or names; see `Census`
    same_main_noun: int  # and whether the stretch has just one mention of it


FEATURES = feature_names(fragment=FragmentFeatures, pair=HostFeatures)


def join_fragments(dialogue: Dialogue, census: Census, choose: FragmentChooser) -> None:
    entities = dialogue.entities
    of = entities.of
    people = [m for m in entities.mentions if of[m].animate and not of[m].plural]
    places: dict[Entity, list[int]] = defaultdict(list)
    for place, mention in enumerate(people):
        places[of[mention]].append(place)
    partners: dict[Entity, list[Entity]] = defaultdict(list)
    for turn in dialogue.turns:
        partners[turn.speaker.current].append(turn.hearer)
        partners[turn.hearer.current].append(turn.speaker)
    nouns = {entity: _main_noun(entity) for entity in places}
    namesakes: dict[str, list[Entity]] = defaultdict(list)
    for entity, own in places.items():
        fragment, earlier = entity.current, namesakes[nouns[entity]]
        far = [each.current for each in earlier[-_NAMESAKES:]] if nouns[entity] else []
        if len(own) > 1:
            earlier.append(entity)
        if fragment.name or fragment.narrator or len(own) < 2:
            continue
        talks = Counter(partner.current for partner in partners[entity])
        surroundings = _Surroundings(people, own, talks, far, nouns)
        candidates, options = _options(dialogue, census, fragment, surroundings)
        if candidates and (choice := choose(options, candidates, fragment)):
            entities.merge(candidates[choice - 1], fragment)


class _Surroundings(NamedTuple):
    people: list[Mention]
    own: list[int]
    """The fragment's places among them."""
    talks: Counter[Entity]
    namesakes: list[Entity]
    """Earlier characters with the same main noun, however far off."""
    nouns: dict[Entity, str]


def _main_noun(entity: Entity) -> str:
    keys = [m.key for m in entity.mentions[:_LONGEST] if m.kind == NOUN or m.kind == NAME]
    return max(dict.fromkeys(keys), key=keys.count, default="")


def _options(
    dialogue: Dialogue, census: Census, fragment: Entity, surroundings: _Surroundings
) -> tuple[list[Entity], Options]:
    people, own, talks, namesakes, main_nouns = surroundings
    tree, of = dialogue.tree, dialogue.entities.of
    own = [place for place in own if place < own[0] + _LONGEST]
    mentions = [people[place] for place in own]
    first, last = mentions[0], mentions[-1]
    around: dict[Entity, list[Mention]] = defaultdict(list)
    for mention in people[max(0, own[0] - _WINDOW) : own[-1] + _WINDOW]:
        around[of[mention]].append(mention)
    for namesake in namesakes:
        around[namesake] = around[namesake] or namesake.mentions[-1:]
    candidates = [other for other in around if other is not fragment and fragment.agrees(other)]
    at = dialogue.entities.at
    owners = {of[at[m.possessor]] for m in mentions if m.possessor in at}  # of "Ann's mother"
    candidates = [o for o in candidates if o not in owners and not fragment.differs_in_sex(o)]
    candidates = [
        o for o in candidates if not have_different_owners(dialogue.entities, fragment, o)
    ]
    if first.determiner in ("a", "another"):
        candidates = [other for other in candidates if around[other][0].head > first.head]
    else:
        candidates = [o for o in candidates if not _is_introduced(around[o][0], first)]
    callings = _callings(mentions)
    candidates.sort(key=lambda other: (other not in namesakes, -len(around[other])))
    del candidates[_CANDIDATES:]

    noun = next((mention for mention in mentions if mention.kind == NOUN), first)
    nouns = {mention.key for mention in mentions if mention.kind == NOUN}
    sentences = {tree.sentence[mention.head] for mention in mentions}
    governors = {
        clause_of(tree, mention) for mention in mentions if tree.dep[mention.head] != "poss"
    }
    third = sum(mention.kind <= SHE for mention in mentions)
    main = _main_noun(fragment)
    voiced = 2 * sum(FIRST <= mention.kind <= YOU for mention in mentions) > len(mentions)
    own_features = bytes(
        FragmentFeatures(
            mentions=FEW[len(mentions)],
            third_persons=min(MANY[third], 6),
            first_kind=first.kind + 16 * (dialogue.quote_of[first.head] is not None),
            determiner=_DETERMINERS.index(noun.determiner) + 8 * (noun.key in GENERAL_NOUNS),
            narrated_talking_and_sexed=fragment.narrated + 2 * bool(talks) + 4 * bool(fragment.sex),
            first_role=(tree.dep[first.head] == "nsubj") + 2 * bool(noun.modifiers),
            naming=census.naming,
            nouns_and_voice=FEW[sum(m.kind == NOUN for m in mentions)] + 10 * voiced,
            share_of_noun=1 + 4 * sum(m.key == main for m in mentions) // len(census.uses[main]) % 5
            if main in census.uses
            else 0,
        )
    )
    features = [own_features.ljust(len(FEATURES), ABSENT)]
    for rank, other in enumerate(candidates):
        theirs, known = around[other], _callings(around[other])
        before = [m for m in theirs if m.head < first.head]
        after = [m for m in theirs if m.head > last.head]
        within = len(theirs) - len(before) - len(after)
        together = [m for m in theirs if tree.sentence[m.head] in sentences]
        clashes = sum(
            tree.dep[m.head] != "poss" and clause_of(tree, m) in governors for m in together
        )
        pair = HostFeatures(
            rank=rank,
            size=min(MANY[len(other.mentions)], 12) // 2,
            mentions_before=FEW[len(before)],
            mentions_after=FEW[len(after)],
            mentions_within=min(3 * within // len(mentions), 6),
            words_before=MANY[first.head - before[-1].head] // 2 if before else NEVER,
            words_after=MANY[after[0].head - last.head] // 2 if after else NEVER,
            shared_sentences=min(MANY[len(together)], 4),
            clashes_and_talks=min(clashes, 2) + 3 * min(talks[other], 2),
            shared_noun=any(m.key in nouns for m in theirs)
            + 2 * any(m.kind == NOUN for m in theirs),
            named_narrator_and_narrated=bool(other.name) + 2 * other.narrator + 4 * other.narrated,
            sex_agreement=1 + (other.sex == fragment.sex) if other.sex and fragment.sex else 0,
            pronoun_share=4 * sum(m.kind <= SHE for m in theirs) // len(theirs),
            last_kind=before[-1].kind if before else NEVER,
            callings=bool(callings) + 2 * bool(known) + 4 * bool(known & callings),
            likeness=max((likeness(noun.row, m.row) for m in theirs if m.kind == NOUN), default=0),
            standing=other.is_person
            + 2 * (not before)
            + 4 * min(MANY[len(fragment.mentions)] // 2, 7),
            rivalry=census.rivalry(main, main_nouns.get(other, "")),
            same_main_noun=bool(main and main == main_nouns.get(other)) + 2 * (len(theirs) == 1),
        )
        features += (own_features, bytes(pair))
    return candidates, Options(len(candidates) + 1, b"".join(features), [])


def _is_introduced(mention: Mention, after: Mention) -> bool:
    return mention.determiner in ("a", "another") and mention.head > after.head


def _callings(mentions: list[Mention]) -> set[str]:
    """The nouns that tell characters apart."""
    return {m.key for m in mentions if m.kind == NOUN and m.key not in GENERAL_NOUNS}
