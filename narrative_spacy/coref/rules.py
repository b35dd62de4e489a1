"""The rules that both resolvers share."""

from collections.abc import Iterable

from narrative_spacy.coref.cast.fragments import join_fragments
from narrative_spacy.coref.cast.names import link_epithets, link_names, settle_genders
from narrative_spacy.coref.cast.nouns import descriptions, link_relatives, repeated_nouns
from narrative_spacy.coref.dialogue.speakers import link_narrator, link_speakers
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entities
from narrative_spacy.coref.mentions import FIRST, GROUP, IT, THEY, YOU, Mention, find_mentions
from narrative_spacy.coref.weights import Weights, bundled_weights
from narrative_spacy.english.nouns import NEUTER
from narrative_spacy.parsing.tree import Tree

_REACH = 40
"""Mentions searched for the antecedent of a pronoun that has none."""


def certain_links(tree: Tree) -> Dialogue:
    """A document's entities and quotations, with its names and its narrator already joined."""
    entities = Entities(find_mentions(tree))
    link_names(tree, entities)
    settle_genders(tree, entities)
    for described, description in descriptions(tree, entities):
        if not entities.of[described].differs_in_sex(entities.of[description]):
            entities.link(described, description)
    dialogue = Dialogue(tree, entities)
    link_narrator(dialogue)
    return dialogue


def closing_links(dialogue: Dialogue, weights: Weights) -> list[list[int]]:
    """The clusters, after every link that depends on knowing the third persons."""
    link_epithets(dialogue.tree, dialogue.entities)
    link_speakers(dialogue, weights.speakers.choose)
    link_relatives(dialogue.entities)
    join_fragments(dialogue, weights.fragments.choose)
    return dialogue.entities.clusters()


def complete_clusters(tree: Tree, links: Iterable[tuple[int, int]]) -> list[list[int]]:
    """Final clusters, from another resolver's (pronoun, antecedent) head words and the rules.

    A link that would give an entity two genders, numbers or names is dropped. For a "they" whose
    antecedent is "Hans and Greta", give either member.
    """
    dialogue = certain_links(tree)
    entities = dialogue.entities
    antecedents = dict(links)
    repeats = dict(repeated_nouns(entities))
    groups = {mention.head: mention for mention in entities.mentions if mention.kind == GROUP}
    for place, mention in enumerate(entities.mentions):
        if mention in repeats and entities.link(mention, repeats[mention]):
            continue
        if mention.kind > THEY:
            continue
        word = antecedents.get(mention.head, -1)
        antecedent = entities.at.get(word)
        if antecedent and mention.kind == THEY:
            first = tree.head[word] if tree.dep[word] == "conj" else word
            antecedent = groups.get(first, antecedent)
        if antecedent and entities.link(mention, antecedent):
            continue
        if mention.kind != IT:
            earlier = entities.mentions[max(0, place - _REACH) : place]
            _link_nearest(tree, entities, mention, earlier)
    return closing_links(dialogue, bundled_weights())


def _link_nearest(tree: Tree, entities: Entities, pronoun: Mention, earlier: list[Mention]) -> None:
    """Take the latest person that fits, a sentence's subject before its other mentions."""
    own = entities.of[pronoun]
    earlier.sort(key=lambda m: (tree.sentence[m.head], tree.dep[m.head] == "nsubj", m.head))
    for mention in reversed(earlier):
        entity = entities.of[mention]
        if FIRST <= mention.kind <= YOU or not (entity.animate or mention.kind == pronoun.kind):
            continue
        if (
            tree.head[mention.head] == tree.head[pronoun.head]
            and "sel" not in tree.lower[pronoun.head]
        ):
            continue
        if own.gender & (entity.likely_gender or ~NEUTER) and entities.merge(own, entity):
            return
