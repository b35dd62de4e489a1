"""The built-in resolver: it reads mentions in order and picks an entity for each."""

from collections.abc import Callable

from narrative_spacy.coref.builtin.features import antecedent_options
from narrative_spacy.coref.builtin.memory import Memory, Trace
from narrative_spacy.coref.builtin.profiles import Profiler
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.mentions import FIRST, YOU, Mention
from narrative_spacy.coref.network import Options
from narrative_spacy.coref.rules import certain_links, closing_links
from narrative_spacy.coref.weights import Weights
from narrative_spacy.parsing.tree import Tree

Chooser = Callable[[Options, list[Trace], Mention], int]
"""Gives the number of the best option, where 0 is a new entity."""


def resolve(tree: Tree, weights: Weights) -> list[list[int]]:
    """The head words of each entity that is mentioned more than once."""
    dialogue = certain_links(tree)
    link_third_persons(dialogue, weights.antecedents.choose)
    return closing_links(dialogue, weights)


def link_third_persons(dialogue: Dialogue, choose: Chooser, *, always_ask: bool = False) -> None:
    """Plain cases are settled without `choose`, unless training wants them as examples."""
    tree, entities = dialogue.tree, dialogue.entities
    memory, profiler = Memory(entities), Profiler(tree, dialogue)
    for mention in entities.mentions:
        profile = profiler(mention)
        if FIRST <= mention.kind <= YOU or (mention in profiler.vocatives and not mention.name):
            continue
        own = entities.of[mention]
        trace = memory.traces.get(own)
        if trace is None and (candidates := memory.candidates(profile)):
            choice = 1
            if always_ask or not memory.is_plain(profile, candidates):
                options = antecedent_options(tree, memory, profile, candidates)
                choice = choose(options, candidates, mention)
            if choice:
                trace = candidates[choice - 1]
                entities.merge(trace.entity, own)
        memory.add(profile, trace)
