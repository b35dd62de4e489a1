"""The built-in resolver: it reads mentions in order and picks an entity for each."""

from collections.abc import Callable

from narrative_spacy.coref.builtin.candidates import find_candidates
from narrative_spacy.coref.builtin.features import AntecedentOptions
from narrative_spacy.coref.builtin.memory import Memory, Trace
from narrative_spacy.coref.builtin.obvious import is_obvious
from narrative_spacy.coref.builtin.profiles import Profile, make_profiles
from narrative_spacy.coref.builtin.reranking import Reranker
from narrative_spacy.coref.dialogue.speakers import PartChooser
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.mentions import NAME, THEY, WE, Mention
from narrative_spacy.coref.network import Options
from narrative_spacy.coref.rules import Draft
from narrative_spacy.coref.weights import Weights
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.parsing.attention import Attention

Chooser = Callable[[Options, list[Trace], Mention], int]
"""Returns the index of the best option, where 0 is a new entity."""


def resolve(draft: Draft, weights: Weights, attention: Attention | None = None) -> None:
    """Link all that `draft` leaves open, with the transformer's `attention` where there is some."""
    network = weights.attention
    if attention and network and attention.length == len(draft.tree) and len(attention.words):
        second_look = Reranker(attention, weights.antecedents).options

        def choose(options: Options, candidates: list[Trace], mention: Mention) -> int:
            return network.choose(second_look(options, candidates, mention))

        read(draft, choose, weights.speakers.choose)
    else:
        read(draft, weights.antecedents.choose, weights.speakers.choose)
    draft.close(weights.fragments.choose)


def read(
    draft: Draft, choose: Chooser, choose_part: PartChooser, *, always_ask: bool = False
) -> None:
    """Link each third-person mention to the antecedent that `choose` picks, in reading order.

    Obvious cases are linked without calling `choose`, unless `always_ask` is set.
    """
    entities, dialogue = draft.entities, draft.dialogue
    memory, unread = Memory(entities), make_profiles(dialogue)
    options_for = AntecedentOptions(draft.tree, memory, draft.census)

    def antecedent(profile: Profile) -> Trace | None:
        candidates = find_candidates(memory, profile)
        if not candidates:
            return None
        if not always_ask and is_obvious(memory, profile, candidates):
            return candidates[0]
        choice = choose(options_for(profile, candidates), candidates, profile.mention)
        return candidates[choice - 1] if choice else None

    def link(mention: Mention) -> None:
        profile = unread.pop(mention, None)
        if not profile or _is_linked_by_dialogue(profile):
            return
        if mention.kind <= THEY and (subject := _cataphoric_subject(dialogue, mention)):
            link(subject)  # out of order, so that it is among the pronoun's candidates
        own = entities.of[mention]
        trace = memory.traces.get(own)
        is_in_cast_file = own.character and mention.kind == NAME
        if trace is None and not is_in_cast_file:
            chosen = antecedent(profile)
            trace = chosen if chosen and entities.merge(chosen.entity, own) else None
        memory.add(profile, trace)

    for mention in draft.mentions(choose_part):
        link(mention)


def _is_linked_by_dialogue(profile: Profile) -> bool:
    """Whether a mention is the narration's "we" or a vocative without a name."""
    mention = profile.mention
    if mention.kind == WE and not profile.quote:
        return True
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
