"""The features of a mention and of each candidate antecedent, as options for the network."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter
from typing import Annotated, NamedTuple

from narrative_spacy.coref.builtin import conversation, noun_fit
from narrative_spacy.coref.builtin.candidates import MOST_CANDIDATES
from narrative_spacy.coref.builtin.memory import FAST_DECAY, SLOW_DECAY, Memory, Trace
from narrative_spacy.coref.builtin.profiles import NounFeatures, Profile, UseFeatures
from narrative_spacy.coref.cast.census import GENRE, RIVALRY, Census
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import IT, NAME, Mention
from narrative_spacy.coref.network import (
    ABSENT,
    FEW,
    MANY,
    NEVER,
    Features,
    Few,
    Many,
    Options,
    OrNever,
    Packed,
    likeness,
)
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.kinship import KIN
from narrative_spacy.parsing.tree import Tree

_HEAD = attrgetter("head")
_ROLES = {"nsubj": 1, "nsubjpass": 2, "dobj": 3, "pobj": 4, "poss": 5, "appos": 6, "conj": 7}
_ANCESTORS_SEARCHED, _OWNERS_SEARCHED = 8, 3
_LAST_RANK, _SHARES = 8, 8
_HAS_OWNED_ONE, _IS_THE_OWNED_NOUN = 1, 2
_NEVER_NARRATED, _NO_PARAGRAPHS = 3, 4
"""Distances in paragraphs, after 0, 1 and "2 or more"."""

_PRONOUN_MARGIN, _ACTING_IT_MARGIN = -1.0, -2.0
_NEW_NOUN_MARGIN, _REPEATED_PERSON_MARGIN, _REPEATED_THING_MARGIN = 0.5, -0.5, -1.0

_NAMING = Packed(naming=8, is_noun=2)
_GENRE = Packed(genre=GENRE.size, is_noun=2)
_GENDER = Packed(gender=8, is_animate=2, has_name=2)
_SEX_AGREEMENT = Packed(unknown_same_or_other=4, number_is_unknown=2)
_COMMAND = Packed(1, subject_object_or_other=3, distance=4)
_PATH = Packed(same_governor=2, is_ancestor=2, under_ancestor=2, under_sibling=2)
_PARALLELISM = Packed(same_dep=2, same_verb=2, same_quotation=2)
_NAMED_NEXT = Packed(1, clause_sentence_or_next=3, is_subject=2)
_BINDING = Packed(command=16, is_possessive_or_reflexive=2)
_STANDING = Packed(is_person=2, is_narrator=2, is_narrated=2, sex_is_known=2)
_LIKENESS = Packed(likeness=16, is_pronoun=2)
_NOUN_ROLE = Packed(role=8, comes_later=2, is_latest_mention=2)
_SIZE_RANK = Packed(rank=16, is_large=2)
_NARRATED_RANK = Packed(rank=16, in_narration=2)
_PARAGRAPHS = Packed(since_narrated=5, since_narrated_subject=5)
_BINDING_OF_NOUN, _NO_NARRATED_RANK = _BINDING[15, False], _NARRATED_RANK[15, True]


class PlaceFeatures(NamedTuple):
    """Where a mention stands in the text, and how the whole text uses its noun."""

    words_so_far: Many
    plural: Annotated[int, 2]
    naming: Annotated[int, _NAMING]
    genre: Annotated[int, _GENRE]
    uses_in_text: Few
    introductions_in_text: Few
    words_until_next_use: OrNever


class PairFeatures(NamedTuple):
    """How a mention relates to one candidate. Stored weights depend on the names and their order.

    Ranks and shares are among the candidates, so that they do not depend on the text's length.
    """

    rank: Annotated[int, MOST_CANDIDATES]
    words_since_mention: Many
    sentences_since_mention: Few
    sentences_since_subject: OrNever
    subject_rank: Annotated[int, MOST_CANDIDATES]  # by how lately it was a subject, or NEVER
    sentences_since_pronoun: OrNever
    sentences_since_narrated: OrNever
    sentences_since_noun: Few
    mentions_so_far: Few
    salience: Few
    gender_animacy_and_name: Annotated[int, _GENDER]
    sex_agreement: Annotated[int, _SEX_AGREEMENT]
    commanding_role: Annotated[int, _COMMAND]
    syntactic_path: Annotated[int, _PATH]  # to the candidate's latest mention
    parallelism: Annotated[int, _PARALLELISM]  # with that mention
    voice: Annotated[int, conversation.VOICE]
    mentions_to_come: Few
    named_next: Annotated[int, _NAMED_NEXT]
    kinship: Annotated[int, _IS_THE_OWNED_NOUN + 1]  # see `_earlier_owners`
    noun_kinship: Annotated[int, noun_fit.SIMILARITY]
    binding: Annotated[int, _BINDING]
    same_noun_fit: Annotated[int, noun_fit.SAME_NOUN_FIT]
    words_since_same_noun: OrNever
    part: Annotated[int, conversation.PART_BEFORE_TAG]  # or the lower values of PART_IN_TURN
    part_to_come: Annotated[int, conversation.PART_TO_COME]
    standing: Annotated[int, _STANDING]
    words_since_spoken_of: OrNever
    words_since_noun: Many
    likeness: Annotated[int, _LIKENESS]  # of the noun, or a pronoun's predicate, to its nouns
    uses_of_noun: OrNever
    tie: Annotated[int, noun_fit.RELATIVE_FIT]
    noun_role: Annotated[int, _NOUN_ROLE]  # of the candidate's latest noun or name
    rivalry: Annotated[int, RIVALRY]
    words_until_its_noun: OrNever
    uses_of_its_noun: Few
    size_rank: Annotated[int, _SIZE_RANK]
    narrated_rank: Annotated[int, _NARRATED_RANK]
    interest_share: Annotated[int, _SHARES]
    viewpoint_share: Annotated[int, _SHARES]
    beat: Annotated[int, _PARAGRAPHS]


FEATURES = Features(
    use=UseFeatures,
    noun=NounFeatures,
    place=PlaceFeatures,
    last_use=UseFeatures,
    last_noun=NounFeatures,
    pair=PairFeatures,
)


class AntecedentOptions:
    """Makes the network's options for the mentions of one text."""

    def __init__(self, tree: Tree, memory: Memory, census: Census) -> None:
        self.tree, self.memory, self.census = tree, memory, census
        self.names = [mention for mention in memory.entities.mentions if mention.kind == NAME]

    def __call__(self, profile: Profile, candidates: list[Trace]) -> Options:
        own_features = profile.use_features + profile.noun_features + bytes(self._place(profile))
        own_words = [profile.mention.row, profile.predicate_row]
        features, words = [own_features.ljust(len(FEATURES), ABSENT)], [*own_words, 0, 0]
        pair_features = _Choice(self, profile, candidates).pair_features
        for rank, trace in enumerate(candidates):
            last, described = trace.last, trace.described
            pair = bytes(pair_features(rank, trace))
            features += (own_features, last.use_features, described.noun_features, pair)
            words += (*own_words, described.mention.row, last.predicate_row)
        margin = self._margin(profile.mention)
        return Options(len(candidates) + 1, b"".join(features), words, margin)

    def _place(self, profile: Profile) -> PlaceFeatures:
        census, mention = self.census, profile.mention
        return PlaceFeatures(
            words_so_far=MANY[profile.head],
            plural=bool(mention.plural),
            naming=_NAMING[census.naming, mention.kind >= NAME],
            genre=_GENRE[census.genre, mention.kind >= NAME],
            uses_in_text=FEW[len(census.uses.get(mention.key, ()))],
            introductions_in_text=FEW[census.introductions.get(mention.key, 0)],
            words_until_next_use=census.next_use(mention.key, profile.head),
        )

    def _margin(self, mention: Mention) -> float:
        """The lead in log odds that an antecedent needs over a new entity.

        A wrong link harms chains more than a missed one. But a pronoun nearly always has an
        antecedent, "it yelped" even more than "it is late", and "the ring" is seldom a new ring.
        """
        if mention.kind < NAME:
            acts = mention.kind == IT and self.tree.pos[self.tree.head[mention.head]] == "VERB"
            return _ACTING_IT_MARGIN if acts else _PRONOUN_MARGIN
        if not self.memory.by_noun.get(mention.key):
            return _NEW_NOUN_MARGIN
        if mention.determiner not in ("the", "own"):
            return 0.0
        return _REPEATED_PERSON_MARGIN if mention.animate else _REPEATED_THING_MARGIN


class _Choice:
    """One mention's context, which is computed once and then compared with each candidate."""

    def __init__(self, text: AntecedentOptions, profile: Profile, candidates: list[Trace]) -> None:
        self.tree, self.memory, self.census = text.tree, text.memory, text.census
        entities, self.profile = text.memory.entities, profile
        self.sex = entities.of[profile.mention].sex
        self.ancestors, self.commanders = _ancestors_and_commanders(text.tree, entities, profile)
        self.named_next = _named_next(text, profile)
        self.owners = _earlier_owners(text.memory, profile) if profile.dep == "poss" else {}
        self.voices = conversation.voices_around(entities, profile) if profile.turn else {}
        self.no_part, self.parts = conversation.parts_in_turn(entities, profile)
        self.parts_to_come = conversation.parts_in_next_turn(entities, profile)
        self.subjects = sorted([t.subject.head for t in candidates if t.subject], reverse=True)
        self.narrated = sorted([t.narrated.head for t in candidates if t.narrated], reverse=True)
        self.sizes = sorted([len(trace.entity.mentions) for trace in candidates], reverse=True)
        self.decays = [SLOW_DECAY ** abs(profile.head - trace.last.head) for trace in candidates]
        decayed = list(zip(candidates, self.decays, strict=True))
        self.interest = 1 + sum([trace.interest * decay for trace, decay in decayed])
        self.viewpoint = 1 + sum([trace.viewpoint * decay for trace, decay in decayed])

    def pair_features(self, rank: int, trace: Trace) -> PairFeatures:
        profile, census, ancestors = self.profile, self.census, self.ancestors
        word, sentence, governor = profile.head, profile.sentence, profile.governor
        entity, last, described = trace.entity, trace.last, trace.described
        subject, pronoun, narrated = trace.subject, trace.pronoun, trace.narrated
        size, sex, decay = len(entity.mentions), entity.sex, self.decays[rank]
        fit = self._noun_fit(trace) if profile.mention.kind >= NAME else self._pronoun_fit(trace)
        return PairFeatures(
            rank=rank,
            words_since_mention=MANY[word - last.head],
            sentences_since_mention=FEW[sentence - last.sentence],
            sentences_since_subject=FEW[sentence - subject.sentence] if subject else NEVER,
            subject_rank=self.subjects.index(subject.head) if subject else NEVER,
            sentences_since_pronoun=FEW[sentence - pronoun.sentence] if pronoun else NEVER,
            sentences_since_narrated=FEW[sentence - narrated.sentence] if narrated else NEVER,
            sentences_since_noun=FEW[sentence - described.sentence],
            mentions_so_far=FEW[trace.count],
            salience=FEW[int(2 * trace.salience * FAST_DECAY ** abs(word - last.head))],
            gender_animacy_and_name=_GENDER[entity.gender, entity.animate, bool(entity.name)],
            sex_agreement=_SEX_AGREEMENT[_sex_agreement(self.sex, sex), entity.plural is None],
            commanding_role=self.commanders.get(entity, 0),
            syntactic_path=_PATH[
                last.governor == governor,
                last.head in ancestors,
                last.governor in ancestors,
                self.tree.head[last.governor] == governor,
            ],
            parallelism=_PARALLELISM[
                last.dep == profile.dep,
                last.governor_row == profile.governor_row,
                last.quote is profile.quote,
            ],
            voice=self.voices.get(entity, 0),
            mentions_to_come=FEW[size - trace.count],
            named_next=self.named_next.get(entity, 0),
            kinship=self.owners.get(entity, 0),
            noun_kinship=fit.similarity,
            binding=fit.binding,
            same_noun_fit=fit.same_noun,
            words_since_same_noun=fit.words_since_same_noun,
            part=self.parts.get(entity, self.no_part),
            part_to_come=self.parts_to_come.get(entity, 0),
            standing=_STANDING[entity.is_person, entity.narrator, entity.narrated, bool(sex)],
            words_since_spoken_of=MANY[word - trace.spoken_of.head] if trace.spoken_of else NEVER,
            words_since_noun=MANY[word - described.head],
            likeness=fit.likeness,
            uses_of_noun=fit.uses_of_noun,
            tie=fit.relative,
            noun_role=_NOUN_ROLE[
                _ROLES.get(described.dep, 0), described.head > word, described is last
            ],
            rivalry=fit.rivalry,
            words_until_its_noun=census.next_use(described.mention.key, word),
            uses_of_its_noun=FEW[len(census.uses.get(described.mention.key, ()))],
            size_rank=_SIZE_RANK[min(self.sizes.index(size), _LAST_RANK), size > self.sizes[0] / 4],
            narrated_rank=self._narrated_rank(narrated) if narrated else _NO_NARRATED_RANK,
            interest_share=int(_SHARES * trace.interest * decay / self.interest),
            viewpoint_share=int(_SHARES * trace.viewpoint * decay / self.viewpoint),
            beat=_PARAGRAPHS[self._paragraphs(narrated), self._paragraphs(trace.narrated_subject)],
        )

    def _pronoun_fit(self, trace: Trace) -> "_Fit":
        profile = self.profile
        may_be_bound = profile.dep == "poss" or profile.is_reflexive
        return _Fit(
            _BINDING[self.commanders.get(trace.entity, 0), may_be_bound],
            _LIKENESS[likeness(profile.predicate_row, trace.described.mention.row), True],
        )

    def _noun_fit(self, trace: Trace) -> "_Fit":
        memory, mention, described = self.memory, self.profile.mention, trace.described.mention
        alike = max([likeness(mention.row, row) for row in trace.nouns], default=0)
        fit = _Fit(_BINDING_OF_NOUN, _LIKENESS[alike, False])
        fit.similarity = noun_fit.similarity(mention, described)
        fit.uses_of_noun = FEW[trace.nouns.get(mention.row, 0)]
        fit.rivalry = self.census.rivalry(mention.key, described.key)
        if use := memory.by_noun.get(mention.key, {}).get(trace):
            fit.same_noun = noun_fit.same_noun_fit(memory.entities, mention, use.mention)
            fit.words_since_same_noun = MANY[mention.head - use.head] // 2
        if mention.key in KIN and (owner := memory.entities.owner(mention)):
            fit.relative = noun_fit.relative_fit(memory, owner, mention.key, trace)
        return fit

    def _narrated_rank(self, narrated: Profile) -> int:
        rank = min(self.narrated.index(narrated.head), _LAST_RANK)
        return _NARRATED_RANK[rank, not self.profile.quote]

    def _paragraphs(self, earlier: Profile | None) -> int:
        """The distance in paragraphs to an earlier mention, up to 2."""
        paragraph = self.tree.paragraph
        if not earlier:
            return _NEVER_NARRATED
        if not paragraph[-1]:
            return _NO_PARAGRAPHS
        return min(abs(paragraph[self.profile.head] - paragraph[earlier.head]), 2)


@dataclass(slots=True)
class _Fit:
    """The pair features that differ for nouns and pronouns. The defaults are a pronoun's."""

    binding: int
    likeness: int
    similarity: int = 0
    uses_of_noun: int = NEVER
    rivalry: int = 0
    same_noun: int = 0
    words_since_same_noun: int = NEVER
    relative: int = 0


def _sex_agreement(one: int, other: int) -> int:
    """0 if either sex is unknown, 1 if they are the same and 2 if they differ."""
    return 1 + (one != other) if one and other else 0


def _ancestors_and_commanders(
    tree: Tree, entities: Entities, profile: Profile
) -> tuple[list[int], dict[Entity, int]]:
    """The words above a mention, and the `_COMMAND` of their dependents that precede it.

    The distance is 0 under its own governor and 3 in a higher clause. Elsewhere in its clause it is
    2 if the mention is a verb's argument, and otherwise 1.
    """
    ancestors: list[int] = []
    commanders: dict[Entity, int] = {}
    word, in_higher_clause = profile.head, False
    within_clause = 1 + (tree.pos[profile.governor] == "VERB")
    while tree.head[word] != word and len(ancestors) < _ANCESTORS_SEARCHED:
        below, word = word, tree.head[word]
        ancestors.append(word)
        distance = 3 if in_higher_clause else 0 if word == profile.governor else within_clause
        for child in tree.children[word]:
            dep = tree.dep[child]
            in_higher_clause |= dep in SUBJECTS
            if child < profile.head and child != below and child in entities.at:
                role = 0 if dep in SUBJECTS else 1 if dep == "dobj" else 2
                commanders.setdefault(entities.of[entities.at[child]], _COMMAND[role, distance])
    return ancestors, commanders


def _named_next(text: AntecedentOptions, profile: Profile) -> dict[Entity, int]:
    """The `_NAMED_NEXT` of the next two names, such as the "Tom" of "he asked Tom"."""
    tree, of = text.tree, text.memory.entities.of
    values: dict[Entity, int] = {}
    place = bisect_right(text.names, profile.head, key=_HEAD)
    for name in text.names[place : place + 2]:
        sentences = tree.sentence[name.head] - profile.sentence
        if sentences > 1:
            break
        governor = tree.head[name.head]
        above = governor, tree.head[governor], tree.head[tree.head[governor]]
        distance = 0 if profile.governor in above else 1 + sentences
        values.setdefault(of[name], _NAMED_NEXT[distance, tree.dep[name.head] in SUBJECTS])
    return values


def _earlier_owners(memory: Memory, profile: Profile) -> dict[Entity, int]:
    """For the "her" of "her mother": the latest entities that have had a mother or been one."""
    owned = memory.entities.at.get(profile.governor)
    uses = memory.by_noun.get(owned.key, {}) if owned else {}
    values: dict[Entity, int] = {}
    for trace, use in islice(reversed(uses.items()), _OWNERS_SEARCHED):
        values[trace.entity] = _IS_THE_OWNED_NOUN
        if owner := memory.entities.owner(use.mention):
            values[owner] = _HAS_OWNED_ONE
    return values
