"""How a mention stands to each entity that it could be, as features that the network reads."""

from bisect import bisect_right
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from narrative_spacy.coref.builtin.conversation import (
    parts_in_next_turn,
    parts_in_turn,
    voices_around,
)
from narrative_spacy.coref.builtin.memory import FADING, SLOW_FADING, Memory, Trace
from narrative_spacy.coref.builtin.profiles import NounFeatures, Profile, UseFeatures
from narrative_spacy.coref.cast.nouns import family_fit
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.lexicon import lexicon
from narrative_spacy.coref.mentions import IT, NAME, Mention
from narrative_spacy.coref.network import (
    ABSENT,
    FEW,
    MANY,
    NEVER,
    Options,
    feature_names,
    likeness,
)
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.nouns import KIN
from narrative_spacy.parsing.tree import Tree

_HEAD = attrgetter("head")
_NOT_A_PRONOUN = 15
_INVERSE = {"parent": "child", "child": "parent", "spouse": "spouse", "sibling": "sibling"}
_ROLES = {"nsubj": 1, "nsubjpass": 2, "dobj": 3, "pobj": 4, "poss": 5, "appos": 6, "conj": 7}
_ANCESTORS = 8
_PRONOUN_MARGIN, _NEW_WORD_MARGIN, _REPEAT_MARGINS = -1.0, 0.5, {True: -0.5, False: -1.0}


class PlaceFeatures(NamedTuple):
    words_so_far: int
    plural: int
    naming: int  # see `Census`, as for the next four
    genre: int
    uses_in_text: int
    introductions_in_text: int
    words_until_next_use: int


class PairFeatures(NamedTuple):
    """How a mention stands to one entity. Distances and counts are on the scales FEW and MANY."""

    rank: int  # among the candidates, nearest first
    words_since_mention: int
    sentences_since_mention: int
    sentences_since_subject: int
    subject_rank: int
    sentences_since_pronoun: int
    sentences_since_narrated: int
    sentences_since_noun: int
    mentions_so_far: int
    salience: int
    gender_animacy_and_name: int
    sex_agreement: int
    commanding_role: int  # see `_surroundings`
    syntactic_path: int  # to the entity's last mention
    parallelism: int  # the same role, verb and quotation as that mention
    voice: int  # see `voices_around`
    mentions_to_come: int
    named_next: int
    kinship: int  # see `_owners`
    noun_kinship: int  # see `_kind_fit`
    binding: int  # a pronoun's commanding role, and whether it may be bound there
    same_noun_fit: int
    words_since_same_noun: int
    part: int  # see `parts_in_turn`
    part_to_come: int  # named as the speaker or the hearer of the next turn
    standing: int  # a person, a narrator, narrated, of known sex
    words_since_spoken_of: int
    words_since_noun: int
    likeness: int  # of this noun to its nouns, or of a pronoun's predicate to its noun
    uses_of_noun: int
    tie: int  # see `_tie`
    noun_role: int  # of its latest noun or name, and whether that comes later
    rivalry: int  # see `Census`, as for the next two
    words_until_its_noun: int
    uses_of_its_noun: int
    size_rank: int  # among the candidates, like the next three, so that tales teach novels
    narrated_rank: int
    interest_share: int
    viewpoint_share: int
    beat: int  # the paragraphs since the narration had it, and had it as a subject


FEATURES = feature_names(
    use=UseFeatures,
    noun=NounFeatures,
    place=PlaceFeatures,
    last_use=UseFeatures,
    last_noun=NounFeatures,
    pair=PairFeatures,
)


def antecedent_options(
    tree: Tree, memory: Memory, profile: Profile, candidates: list[Trace]
) -> Options:
    mention, word, sentence = profile.mention, profile.head, profile.sentence
    entities = memory.entities
    sex = entities.of[mention].sex
    ancestors, commanders = _surroundings(tree, entities, profile)
    coming = _named_next(tree, memory, profile)
    owners = _owners(memory, profile) if profile.dep == "poss" else {}
    voices = voices_around(entities, profile) if profile.turn else {}
    nominal, bound = mention.kind >= NAME, 16 * (profile.dep == "poss" or profile.reflexive)
    nouns = memory.by_noun.get(mention.key, {}) if nominal else {}
    census = memory.census
    place = PlaceFeatures(
        words_so_far=MANY[word],
        plural=mention.plural or 0,
        naming=census.naming + 8 * nominal,
        genre=census.genre + 12 * nominal,
        uses_in_text=FEW[len(census.uses.get(mention.key, ()))],
        introductions_in_text=FEW[census.introductions.get(mention.key, 0)],
        words_until_next_use=census.next_use(mention.key, word),
    )
    own_features = profile.use_features + profile.noun_features + bytes(place)
    own_words = [mention.row, profile.predicate_row]
    features = [own_features.ljust(len(FEATURES), ABSENT)]
    rows = [*own_words, 0, 0]
    subjects = sorted((t.subject.head for t in candidates if t.subject), reverse=True)
    setting, parts = parts_in_turn(entities, profile)
    parts_to_come = parts_in_next_turn(entities, profile)
    owner, paragraph = entities.owner(mention), tree.paragraph
    sizes = sorted((len(trace.entity.mentions) for trace in candidates), reverse=True)
    told = sorted((trace.narrated.head for trace in candidates if trace.narrated), reverse=True)
    fading = [SLOW_FADING ** abs(word - trace.last.head) for trace in candidates]
    interest = 1 + sum(t.interest * left for t, left in zip(candidates, fading, strict=True))
    viewpoint = 1 + sum(t.viewpoint * left for t, left in zip(candidates, fading, strict=True))
    for rank, trace in enumerate(candidates):
        entity, last, subject, pronoun = trace.entity, trace.last, trace.subject, trace.pronoun
        narrated, described, leading = trace.narrated, trace.described, trace.narrated_subject
        same_noun, role = nouns.get(trace), commanders.get(entity, 0)
        pair = PairFeatures(
            rank=rank,
            words_since_mention=MANY[word - last.head],
            sentences_since_mention=FEW[sentence - last.sentence],
            sentences_since_subject=FEW[sentence - subject.sentence] if subject else NEVER,
            subject_rank=subjects.index(subject.head) if subject else NEVER,
            sentences_since_pronoun=FEW[sentence - pronoun.sentence] if pronoun else NEVER,
            sentences_since_narrated=FEW[sentence - narrated.sentence] if narrated else NEVER,
            sentences_since_noun=FEW[sentence - described.sentence],
            mentions_so_far=FEW[trace.count],
            salience=FEW[int(2 * trace.salience * FADING ** abs(word - last.head))],
            gender_animacy_and_name=entity.gender + 8 * entity.animate + 16 * bool(entity.name),
            sex_agreement=(sex and entity.sex and 1 + (sex != entity.sex))
            + 4 * (entity.plural is None),
            commanding_role=role,
            syntactic_path=(
                (last.governor == profile.governor)
                + 2 * (last.head in ancestors)
                + 4 * (last.governor in ancestors)
                + 8 * (tree.head[last.governor] == profile.governor)
            ),
            parallelism=(
                (last.dep == profile.dep)
                + 2 * (last.governor_row == profile.governor_row)
                + 4 * (last.quote is profile.quote)
            ),
            voice=voices.get(entity, 0),
            mentions_to_come=FEW[len(entity.mentions) - trace.count],
            named_next=coming.get(entity, 0),
            kinship=owners.get(entity, 0),
            noun_kinship=_kind_fit(mention, described.mention) if nominal else 0,
            binding=_NOT_A_PRONOUN if nominal else role + bound,
            same_noun_fit=_noun_fit(entities, mention, same_noun.mention) if same_noun else 0,
            words_since_same_noun=MANY[word - same_noun.head] // 2 if same_noun else NEVER,
            part=parts.get(entity, 0) + setting,
            part_to_come=parts_to_come.get(entity, 0),
            standing=entity.is_person
            + 2 * entity.narrator
            + 4 * entity.narrated
            + 8 * bool(entity.sex),
            words_since_spoken_of=MANY[word - trace.spoken_of.head] if trace.spoken_of else NEVER,
            words_since_noun=MANY[word - described.head],
            likeness=max((likeness(mention.row, row) for row in trace.nouns), default=0)
            if nominal
            else 16 + likeness(profile.predicate_row, described.mention.row),
            uses_of_noun=FEW[trace.nouns.get(mention.row, 0)] if nominal else NEVER,
            tie=_tie(memory, owner, mention, trace) if owner and mention.key in KIN else 0,
            noun_role=_ROLES.get(described.dep, 0)
            + 8 * (described.head > word)
            + 16 * (described is last),
            rivalry=census.rivalry(mention.key, described.mention.key) if nominal else 0,
            words_until_its_noun=census.next_use(described.mention.key, word),
            uses_of_its_noun=FEW[len(census.uses.get(described.mention.key, ()))],
            size_rank=min(sizes.index(len(entity.mentions)), 8)
            + 16 * (len(entity.mentions) > sizes[0] / 4),
            narrated_rank=min(told.index(narrated.head), 8) + 16 * (not profile.quote)
            if narrated
            else 31,
            interest_share=int(8 * trace.interest * fading[rank] / interest),
            viewpoint_share=int(8 * trace.viewpoint * fading[rank] / viewpoint),
            beat=_paragraphs(paragraph, word, narrated) + 5 * _paragraphs(paragraph, word, leading),
        )
        features += (own_features, last.use_features, described.noun_features, bytes(pair))
        rows += (*own_words, described.mention.row, last.predicate_row)
    return Options(
        len(candidates) + 1, b"".join(features), rows, _margin(tree, mention, bool(nouns))
    )


def _paragraphs(paragraph: list[int], word: int, earlier: Profile | None) -> int:
    """From 0 for the same paragraph to 2, then 3 for never and 4 for a text without any."""
    if not earlier or not paragraph[-1]:
        return 4 if earlier else 3
    return min(abs(paragraph[word] - paragraph[earlier.head]), 2)


def _margin(tree: Tree, mention: Mention, heard: bool) -> float:
    """In log odds. A wrong merge harms chains more than a missed one, but a pronoun nearly always
    has an antecedent, and "the ring" is seldom a new ring.
    """
    if mention.kind < NAME:
        acts = mention.kind == IT and tree.pos[tree.head[mention.head]] == "VERB"
        return _PRONOUN_MARGIN * (2 if acts else 1)  # "it is late", but "it yelped"
    if not heard:
        return _NEW_WORD_MARGIN
    return _REPEAT_MARGINS[mention.animate] if mention.determiner in ("the", "own") else 0.0


def _surroundings(
    tree: Tree, entities: Entities, profile: Profile
) -> tuple[list[int], dict[Entity, int]]:
    """The words above a mention, and the entities that are their subjects, objects or owners."""
    ancestors: list[int] = []
    commanders: dict[Entity, int] = {}
    word, clauses = profile.head, 0
    argument = tree.pos[profile.governor] == "VERB"
    while tree.head[word] != word and len(ancestors) < _ANCESTORS:
        below, word = word, tree.head[word]
        ancestors.append(word)
        has_subject = False
        for child in tree.children[word]:
            dep = tree.dep[child]
            has_subject = has_subject or dep in SUBJECTS
            if child < profile.head and child != below and child in entities.at:
                role = 1 if dep in SUBJECTS else 2 if dep == "dobj" else 3
                near = 3 if clauses else 0 if word == profile.governor else 1 + argument
                commanders.setdefault(entities.of[entities.at[child]], role + 3 * near)
        clauses += has_subject
    return ancestors, commanders


def _named_next(tree: Tree, memory: Memory, profile: Profile) -> dict[Entity, int]:
    """The entities that are named just after a mention, and how closely: "he asked Tom"."""
    coming: dict[Entity, int] = {}
    place = bisect_right(memory.named, profile.head, key=_HEAD)
    for name in memory.named[place : place + 2]:
        sentences = tree.sentence[name.head] - profile.sentence
        if sentences > 1:
            break
        governor = tree.head[name.head]
        clause = profile.governor in (governor, tree.head[governor], tree.head[tree.head[governor]])
        closeness = 1 if clause else 2 + sentences
        coming.setdefault(
            memory.entities.of[name], closeness + 3 * (tree.dep[name.head] in SUBJECTS)
        )
    return coming


def _owners(memory: Memory, profile: Profile) -> dict[Entity, int]:
    """For "her mother": 1 for whoever has had a mother so far, and 2 for the mothers."""
    at, of = memory.entities.at, memory.entities.of
    owned = at.get(profile.governor)
    owners: dict[Entity, int] = {}
    if owned:
        for trace, use in islice(reversed(memory.by_noun.get(owned.key, {}).items()), 3):
            owners[trace.entity] = 2
            if owner := at.get(use.mention.possessor):
                owners[of[owner]] = 1
    return owners


def _tie(memory: Memory, owner: Entity, mention: Mention, trace: Trace) -> int:
    """For "her aunt": whose relative the entity is known to be, and how their names fit."""
    theirs = memory.traces.get(owner)
    if owner in trace.ties:
        known = 2
    elif theirs and trace.entity in theirs.ties:
        known = 3 + (KIN[theirs.ties[trace.entity]] == _INVERSE.get(KIN[mention.key]))
    else:
        known = 5 if mention.key in trace.ties.values() else 6 if trace.ties else 1
    return known + 7 * family_fit(owner, mention.key, trace.entity)


def _kind_fit(mention: Mention, described: Mention) -> int:
    """Whether two different nouns name the same sort of thing: "the fisher", "the fisherman"."""
    if described.kind < NAME:
        return 0
    related = _share_a_stem(mention.key, described.key)
    return 1 + (mention.category == described.category) + 2 * related + 4 * (described.kind == NAME)


def _share_a_stem(one: str, other: str) -> bool:
    """Whether two nouns are equal or one is a compound of the other, as "fisherman" is of "man".

    The rest of the compound must be a word, so "person" is no compound of "son".
    """
    shorter, longer = sorted((one, other), key=len)
    if shorter not in longer:
        return False
    rests = longer.removeprefix(shorter), longer.removesuffix(shorter).removesuffix("s")
    words = lexicon().rows
    is_compound = any(2 < len(rest) < len(longer) - 1 and rest in words for rest in rests)
    return is_compound or shorter == longer or shorter in longer.split()


def _noun_fit(entities: Entities, mention: Mention, earlier: Mention) -> int:
    """How the modifiers and the owners of two uses of one noun compare."""
    own, theirs = mention.modifiers, earlier.modifiers
    if own == theirs:
        modifiers = 1 + bool(own)
    elif not own:
        modifiers = 3
    else:
        modifiers = 4 if set(own) <= set(theirs) else 5 if not theirs else 6
    one, two = entities.at.get(mention.possessor), entities.at.get(earlier.possessor)
    if not one or not two:
        return modifiers
    same = entities.of[one] is entities.of[two] or (one.key == two.key and one.key in ("i", "we"))
    return modifiers + (7 if same else 14)
