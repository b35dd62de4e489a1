"""The built-in resolver: it reads mentions in order and picks an entity for each."""

from collections.abc import Sequence
from functools import partial

from narrative_spacy.coref.builtin.feature_ranker import FeatureRanker
from narrative_spacy.coref.builtin.joint_ranker import JointRanker
from narrative_spacy.coref.builtin.profiles import Profile, make_profiles
from narrative_spacy.coref.dialogue.speakers import PartChooser
from narrative_spacy.coref.dialogue.turns import NO_NARRATION, Dialogue
from narrative_spacy.coref.encoder.antecedents import Encoder
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import NAME, THEY, WE, Mention
from narrative_spacy.coref.rules import Draft
from narrative_spacy.coref.weights import Weights
from narrative_spacy.english.dependencies import SUBJECTS


def resolve(drafts: Sequence[Draft], weights: Weights, encoder: Encoder) -> None:
    """Link all that each draft leaves open."""
    found = encoder.antecedents([draft.dialogue for draft in drafts])
    for draft, antecedents in zip(drafts, found, strict=True):
        ranker = JointRanker(draft, weights, antecedents, encoder.feature_weight)
        read(draft, ranker, ranker.part)
        ranker.join_leftovers()
        draft.close(partial(draft.choices.host, weights.fragments))


def read(draft: Draft, ranker: FeatureRanker, choose_part: PartChooser) -> None:
    """Link each third-person mention to the entity that `ranker` picks, in reading order."""
    entities, dialogue, memory = draft.entities, draft.dialogue, ranker.memory
    unread = make_profiles(dialogue)

    def link(mention: Mention) -> None:
        profile = unread.pop(mention, None)
        if not profile or _is_linked_by_dialogue(dialogue, profile):
            return
        if mention.kind <= THEY and (subject := _cataphoric_subject(dialogue, mention)):
            link(subject)  # out of order, so that it is among the pronoun's candidates
        own = entities.of[mention]
        trace = memory.traces.get(own)
        is_in_cast_file = own.character and (mention.kind == NAME or mention in draft.corrected)
        if trace is None and not is_in_cast_file:
            chosen = _binder(entities, profile) or ranker.antecedent(profile)
            trace = memory.traces.get(chosen) if chosen and entities.merge(chosen, own) else None
        memory.add(profile, trace)

    for mention in draft.mentions(choose_part):
        link(mention)


def _binder(entities: Entities, profile: Profile) -> Entity | None:
    """The entity that a reflexive stands for, if the two agree."""
    binder = entities.at.get(profile.binder)
    if binder and entities.of[binder].agrees(entities.of[profile.mention]):
        return entities.of[binder]
    return None


def _is_linked_by_dialogue(dialogue: Dialogue, profile: Profile) -> bool:
    """Whether a mention is a "we" outside quoted dialogue, a vocative without a name, or a label
    that is known and has no narration after its turn.
    """
    mention, turn = profile.mention, profile.turn
    if turn and turn.is_labelled and profile.is_speaker:
        is_known = dialogue.entities.of[mention].met
        return is_known and (not turn.following or turn.following.gap == NO_NARRATION)
    if mention.kind == WE:
        return not profile.quote or profile.quote.label is not None or dialogue.is_report
    return profile.is_vocative and not mention.name


def _cataphoric_subject(dialogue: Dialogue, pronoun: Mention) -> Mention | None:
    """The subject after a fronted phrase or clause: "Before she left, Agnes locked the shed"."""
    tree, word = dialogue.tree, pronoun.head
    while tree.head[word] != word:
        below, word = word, tree.head[word]
        if tree.dep[below] not in ("advcl", "prep") or below > word:
            continue
        for subject in filter(None, map(dialogue.entities.at.get, tree.dependents(word, SUBJECTS))):
            if subject.head > below and subject.kind >= NAME and subject.possessor < 0:
                same_quotation = dialogue.quote_of[subject.head] is dialogue.quote_of[pronoun.head]
                return subject if same_quotation else None
    return None
