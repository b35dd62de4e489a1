"""Run the resolver over annotated text, and record each choice with its right answers."""

from bisect import bisect_left, bisect_right
from collections import Counter

import numpy as np

from narrative_spacy.coref.builtin.memory import Trace
from narrative_spacy.coref.builtin.resolver import link_third_persons
from narrative_spacy.coref.cast.fragments import join_fragments
from narrative_spacy.coref.cast.nouns import descriptions
from narrative_spacy.coref.dialogue.speakers import link_speakers
from narrative_spacy.coref.dialogue.turns import Turn
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, GROUP, THEY, YOU, Mention
from narrative_spacy.coref.network import Network, Options
from narrative_spacy.coref.rules import certain_links
from narrative_spacy.coref.training.corpora import Annotated
from narrative_spacy.coref.training.fit import Example
from narrative_spacy.parsing.tree import Tree


def gold_entities(document: Annotated, tree: Tree, mentions: list[Mention]) -> dict[Mention, str]:
    """The entity of each mention that heads an annotated span. The shortest span owns a head."""
    single = {mention.head: mention for mention in mentions if mention.kind != GROUP}
    groups = {mention.head: mention for mention in mentions if mention.kind == GROUP}
    gold: dict[Mention, str] = {}
    for first, last, entity in sorted(document.spans, key=lambda span: span[1] - span[0]):
        span = range(bisect_left(tree.index, first), bisect_right(tree.index, last))
        heads = [word for word in span if word in single and tree.head[word] not in span]
        heads = heads or [word for word in span if word in single and tree.head[word] == word]
        if not heads:
            continue
        head = next((word for word in heads if tree.dep[word] != "poss"), heads[0])
        joined = head in groups and any(word in span for word in tree.dependents(head, ("conj",)))
        gold.setdefault(groups[head] if joined else single[head], entity)
    return gold


def antecedent_examples(document: Annotated, tree: Tree, network: Network | None) -> list[Example]:
    """With a `network`, entities grow by its choices, so that it learns to follow its own slips."""
    dialogue = certain_links(tree)
    gold = gold_entities(document, tree, dialogue.entities.mentions)
    sizes = Counter(gold.values())
    for described, description in descriptions(tree, dialogue.entities):
        # LitBank leaves "a baker" in "Tom was a baker" an entity apart.
        if described in gold and sizes[gold.get(description, "")] < 2:
            gold[description] = gold[described]
    examples = []

    def choose(options: Options, candidates: list[Trace], mention: Mention) -> int:
        entity = gold.get(mention)
        theirs = [gold.get(trace.last.mention) for trace in candidates]
        if entity is None and not document.things_marked:
            # All that is known is that it is none of the marked entities.
            right = [True, *(other is None for other in theirs)]
            if mention.kind <= THEY and not all(right):
                examples.append(Example(options, right))
            return network.choose(options) if network else 0
        right = [entity is not None and entity == other for other in theirs]
        right.insert(0, not any(right))
        examples.append(Example(options, right))
        return network.choose(options) if network else right.index(True)

    link_third_persons(dialogue, choose, always_ask=True)
    return examples


def speaker_examples(
    document: Annotated, tree: Tree, antecedents: Network, network: Network | None
) -> list[Example]:
    """A turn's speaker is known from its "I", and its hearer from its "you" or its vocative."""
    dialogue = certain_links(tree)
    gold = gold_entities(document, tree, dialogue.entities.mentions)
    link_third_persons(dialogue, antecedents.choose)
    examples = []

    def choose(options: Options, candidates: list[Entity], turn: Turn, hearer: bool) -> int:
        clues = [mention for mention in turn.mentions if mention.kind == (YOU if hearer else FIRST)]
        entity = _likeliest(gold, [*clues, turn.vocative] if hearer and turn.vocative else clues)
        if entity is None:
            return network.choose(options) if network else 1
        right = [_likeliest(gold, candidate.mentions) == entity for candidate in candidates]
        if not any(right):
            right = [not candidate.mentions for candidate in candidates]
        right.insert(0, not any(right))
        examples.append(Example(options, right))
        return network.choose(options) if network else right.index(True)

    link_speakers(dialogue, choose)
    return examples


def fragment_examples(
    document: Annotated,
    tree: Tree,
    antecedents: Network,
    speakers: Network,
    random: np.random.Generator,
) -> list[Example]:
    """`antecedents` should not have seen the document, so that it slips as it will on new text.

    A little noise in its scores makes each call's fragments different.
    """

    def waver(options: Options, *about: object) -> int:
        return int((antecedents.scores(options) + random.gumbel(0, 0.4, options.size)).argmax())

    dialogue = certain_links(tree)
    gold = gold_entities(document, tree, dialogue.entities.mentions)
    link_third_persons(dialogue, waver)
    link_speakers(dialogue, speakers.choose)
    examples = []

    def choose(options: Options, candidates: list[Entity], fragment: Entity) -> int:
        entity = _likeliest(gold, fragment.mentions)
        if entity is None:
            return 0
        right = [_likeliest(gold, candidate.mentions) == entity for candidate in candidates]
        right.insert(0, not any(right))
        examples.append(Example(options, right))
        return right.index(True)

    join_fragments(dialogue, choose)
    return examples


def _likeliest(gold: dict[Mention, str], mentions: list[Mention]) -> str | None:
    votes = Counter(gold[mention] for mention in mentions if mention in gold)
    return max(votes, key=votes.__getitem__, default=None)
