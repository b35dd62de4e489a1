"""How a mention stands to each entity that it could be, as features that the network reads."""

from bisect import bisect_right
from operator import attrgetter

from narrative_spacy.coref import words
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.memory import Memory, Trace
from narrative_spacy.coref.mentions import NAME, Mention
from narrative_spacy.coref.network import Options, bucket
from narrative_spacy.coref.profiles import SUBJECTS, Profile
from narrative_spacy.parsing.tree import Tree

_HEAD = attrgetter("head")
_NEVER = 20
_PAIR_FEATURES = 22
_ANCESTORS = 8
_CAUTION = 1.0
"""For a noun or name not heard before. A wrong merge harms chains more than a missed one."""


def antecedent_options(
    tree: Tree, memory: Memory, profile: Profile, candidates: list[Trace]
) -> Options:
    mention, word, sentence = profile.mention, profile.head, profile.sentence
    entities = memory.entities
    own = entities.of[mention]
    ancestors, commanders = _surroundings(tree, entities, profile)
    coming = _named_next(tree, memory, profile)
    voices = _voices(entities, profile)
    nouns = memory.by_noun.get(mention.key, {}) if mention.kind >= NAME else {}
    own_features = (
        profile.features
        + profile.kind_features
        + bytes((bucket(word), (mention.plural or 0) + 2 * (own in memory.traces)))
    )
    own_words = [mention.row, profile.predicate_row]
    blank = len(profile.features) + len(profile.kind_features) + _PAIR_FEATURES
    features = [own_features, b"\x1f" * blank]
    rows = [*own_words, 0, 0]
    subjects = sorted((t.subject.head for t in candidates if t.subject), reverse=True)
    for rank, trace in enumerate(candidates):
        entity, last, subject, pronoun = trace.entity, trace.last, trace.subject, trace.pronoun
        narrated, described = trace.narrated, trace.described
        same_noun = nouns.get(trace)
        pair = (
            rank,
            bucket(word - last.head),
            min(bucket(sentence - last.sentence), 8),
            min(bucket(sentence - subject.sentence), 8) if subject else _NEVER,
            min(subjects.index(subject.head), 4) if subject else _NEVER,
            min(bucket(sentence - pronoun.sentence), 8) if pronoun else _NEVER,
            min(bucket(sentence - narrated.sentence), 8) if narrated else _NEVER,
            min(bucket(sentence - described.sentence), 8),
            min(bucket(trace.count), 9),
            min(bucket(int(2 * trace.salience_at(word))), 9),
            entity.gender + 8 * entity.animate + 16 * bool(entity.name),
            _gender_fit(own, entity) + 4 * (entity.plural is None),
            commanders.get(entity, 0),
            (last.governor == profile.governor)
            + 2 * (last.head in ancestors)
            + 4 * (last.governor in ancestors)
            + 8 * (tree.head[last.governor] == profile.governor),
            (last.dep == profile.dep)
            + 2 * (last.governor_row == profile.governor_row)
            + 4 * (last.quote is profile.quote),
            voices.get(entity, 0),
            min(bucket(len(entity.mentions) - trace.count), 7),
            coming.get(entity, 0),
            _kind_fit(mention, described.mention),
            commanders.get(entity, 0) + 16 * (profile.dep == "poss" or profile.reflexive)
            if mention.kind < NAME
            else 15,
            _noun_fit(entities, mention, same_noun.mention) if same_noun else 0,
            min(bucket(word - same_noun.head), 16) // 2 if same_noun else _NEVER,
        )
        features += (own_features, last.features, described.kind_features, bytes(pair))
        rows += (*own_words, described.mention.row, last.predicate_row)
    unheard = mention.kind >= NAME and not nouns and mention.key not in words.GENERAL_NOUNS
    return Options(len(candidates) + 1, b"".join(features), rows, _CAUTION * unheard)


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


def _voices(entities: Entities, profile: Profile) -> dict[Entity, int]:
    """The part that entities take in the conversation around a mention."""
    voices: dict[Entity, int] = {}
    turn = profile.turn
    for back in range(3):
        if turn is None:
            break
        tag = turn.tag
        parts = (tag and tag.speaker, turn.vocative or (tag and tag.hearer))
        for part, mention in enumerate(parts, 1):
            if mention:
                voices.setdefault(entities.of[mention], 2 * back + part)
        turn = turn.previous
    return voices


def _gender_fit(own: Entity, other: Entity) -> int:
    """Whether first names bear out the genders: 0 if none tells, 1 if so, 2 if not."""
    one, two = (e.gender if e.gender < 3 else e.likely_gender for e in (own, other))
    return 0 if not one or not two else 1 if one == two else 2


def _kind_fit(mention: Mention, described: Mention) -> int:
    """Whether two different nouns name the same sort of thing: "the fisher", "the fisherman"."""
    if mention.kind < NAME or described.kind < NAME:
        return 0
    related = mention.key in described.key or described.key in mention.key
    return 1 + (mention.category == described.category) + 2 * related + 4 * (described.kind == NAME)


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
