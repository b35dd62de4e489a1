"""The built-in resolver: it reads mentions in order and picks an entity for each."""

from collections.abc import Callable

from narrative_spacy.coref.dialogue import Dialogue
from narrative_spacy.coref.features import antecedent_options
from narrative_spacy.coref.memory import Memory, Trace
from narrative_spacy.coref.mentions import FIRST, NAME, YOU, Mention
from narrative_spacy.coref.network import Options
from narrative_spacy.coref.profiles import Profiler
from narrative_spacy.coref.rules import certain_links
from narrative_spacy.coref.speakers import link_speakers
from narrative_spacy.coref.weights import Weights
from narrative_spacy.parsing.tree import Tree

Chooser = Callable[[Options, list[Trace], Mention], int]
"""Gives the number of the best option, where 0 is a new entity."""


def resolve(tree: Tree, weights: Weights) -> list[list[int]]:
    """The head words of each entity that is mentioned more than once."""
    dialogue = certain_links(tree)
    link_third_persons(dialogue, weights.antecedents.choose)
    link_speakers(dialogue, weights.speakers.choose)
    return dialogue.entities.clusters()


def link_third_persons(dialogue: Dialogue, choose: Chooser) -> None:
    tree, entities = dialogue.tree, dialogue.entities
    memory, profiler = Memory(entities), Profiler(tree, dialogue)
    for mention in entities.mentions:
        profile = profiler(mention)
        if FIRST <= mention.kind <= YOU:
            continue
        known = memory.traces.get(entities.of[mention])
        if known is None:
            candidates = memory.candidates(profile)
        else:
            candidates = memory.strangers(known) if mention.kind == NAME else []
        if candidates:
            options = antecedent_options(tree, memory, profile, candidates)
            if choice := choose(options, candidates, mention):
                known = memory.join(mention, known, candidates[choice - 1])
        memory.add(profile, known)
