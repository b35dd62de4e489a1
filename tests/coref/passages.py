"""Passages that carry their answer: a number after a mention's head is its cluster."""

import re
from functools import cache
from types import SimpleNamespace

from narrative_spacy.coref.builtin.resolver import resolve
from narrative_spacy.coref.encoder.small.encoder import SmallEncoder
from narrative_spacy.coref.encoder.weights import ENCODER_FILES
from narrative_spacy.coref.rules import Draft, complete
from narrative_spacy.coref.weights import bundled_weights
from narrative_spacy.parsing.repairs import tree_of

FILLER = "Somebody sang and nobody listened. " * 250


def parsed(nlp, text):
    return tree_of(nlp(text, disable=nlp.pipe_names[1:]))


def heads(draft):
    return [[mention.head for mention in cluster] for cluster in draft.entities.clusters()]


@cache
def small_encoder():
    return SmallEncoder(ENCODER_FILES["small"].read_bytes())


def encoder_that_finds(antecedents):
    return SimpleNamespace(feature_weight=0.5, antecedents=lambda dialogues: [antecedents])


def resolved(tree):
    """The clusters of the built-in resolver."""
    resolve([draft := Draft(tree)], bundled_weights(), small_encoder())
    return heads(draft)


def completed(tree, links=()):
    """The clusters of the rules that complete coreferee's links."""
    complete(draft := Draft(tree), links)
    return heads(draft)


def numbered(tree, clusters):
    number = {head: str(n) for n, heads in enumerate(sorted(clusters), 1) for head in heads}
    return "".join(text + number.get(word, "") for word, text in enumerate(tree.text))


def marked_groups(nlp, passage, resolver):
    """The numbered words as `resolver` groups them, and as the passage does.

    Words without a number may be linked in any way.
    """
    tree = parsed(nlp, re.sub(r"\d", "", passage))
    cluster_of = {head: min(cluster) for cluster in resolver(tree) for head in cluster}
    found, wanted, rest = {}, {}, "".join(passage.split())
    for word, text in enumerate(tree.text):
        rest = rest.removeprefix(text)
        if rest[:1].isdigit():
            wanted.setdefault(rest[0], []).append(f"{text}@{word}")
            found.setdefault(cluster_of.get(word, word), []).append(f"{text}@{word}")
            rest = rest[1:]
    assert wanted and not rest
    return list(found.values()), list(wanted.values())
