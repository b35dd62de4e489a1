"""The built-in resolver: it reads mentions in order and picks an entity for each."""

from collections.abc import Callable

from narrative_spacy.coref.builtin.features import antecedent_options
from narrative_spacy.coref.builtin.memory import Memory, Trace
from narrative_spacy.coref.builtin.profiles import Profiler
from narrative_spacy.coref.builtin.reranking import Reranker
from narrative_spacy.coref.dialogue.speakers import PartChooser
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.mentions import FIRST, NAME, THEY, WE, YOU, Mention
from narrative_spacy.coref.network import Options
from narrative_spacy.coref.rules import Draft
from narrative_spacy.coref.weights import Weights
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.parsing.attention import Attention

Chooser = Callable[[Options, list[Trace], Mention], int]
"""Gives the number of the best option, where 0 is a new entity."""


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
    """Plain cases are settled without `choose`, unless it is to be asked always."""
    tree, entities, dialogue = draft.tree, draft.entities, draft.dialogue
    memory, profiler = Memory(entities, draft.census), Profiler(tree, dialogue)
    unread = {mention: profiler(mention) for mention in entities.mentions}

    def link(mention: Mention | None) -> None:
        profile = unread.pop(mention, None) if mention else None
        if not profile or not mention or mention.kind in (FIRST, YOU):
            return
        if (profile.calls and not mention.name) or (mention.kind == WE and not profile.quote):
            return
        if mention.kind <= THEY:
            link(_subject_to_come(dialogue, mention))
        own = entities.of[mention]
        trace = memory.traces.get(own)
        is_settled = own.character and mention.kind == NAME
        if trace is None and not is_settled and (candidates := memory.candidates(profile)):
            choice = 1
            if always_ask or not memory.is_plain(profile, candidates):
                options = antecedent_options(tree, memory, profile, candidates)
                choice = choose(options, candidates, mention)
            if choice and entities.merge(candidates[choice - 1].entity, own):
                trace = candidates[choice - 1]
        memory.add(profile, trace)

    for mention in draft.mentions(choose_part):
        link(mention)


def _subject_to_come(dialogue: Dialogue, pronoun: Mention) -> Mention | None:
    """The "Agnes" of "Before she left, Agnes locked the shed"."""
    tree, word = dialogue.tree, pronoun.head
    while tree.head[word] != word:
        below, word = word, tree.head[word]
        if tree.dep[below] in ("advcl", "prep") and below < word:
            for subject in map(dialogue.entities.at.get, tree.dependents(word, SUBJECTS)):
                if (
                    subject
                    and subject.head > below
                    and subject.kind >= NAME
                    and subject.possessor < 0
                ):
                    same = dialogue.quote_of[subject.head] is dialogue.quote_of[pronoun.head]
                    return subject if same else None
    return None
