"""Floors for who is who and who speaks. Each lies a little under today's score.

The passages are few and easy. They show that a change has broken something, and are no benchmark.
"""

from collections import Counter
from statistics import harmonic_mean, mean

import pytest

import narrative_spacy
from tests.accuracy.gold import read_passages

PASSAGES = read_passages()
FLOORS = {
    "builtin": {"tale": 0.86, "novel": 0.82, "news": 0.83, "everyday": 0.97, "speakers": 0.8},
    "transformer": {"tale": 0.89, "novel": 0.86, "news": 0.9, "everyday": 0.95, "speakers": 0.8},
    "coreferee": {"tale": 0.68, "novel": 0.73, "news": 0.76, "everyday": 0.91, "speakers": 0.65},
}


@pytest.fixture(
    scope="module",
    params=["builtin", "coreferee", pytest.param("transformer", marks=pytest.mark.trf)],
)
def resolved(request, nlp):
    """A resolver's floors, and each passage with its `Doc`."""
    if request.param == "transformer":
        nlp = request.getfixturevalue("transformer_nlp")
    elif request.param == "coreferee":
        nlp = narrative_spacy.load(coref=request.param, model=None)
    docs = nlp.pipe(passage.text for passage in PASSAGES)
    return FLOORS[request.param], list(zip(PASSAGES, docs, strict=True))


def token_at(doc, offset):
    return doc.char_span(offset, offset + 1, alignment_mode="expand")[0].i


def gold_entities(passage, doc):
    return {token_at(doc, offset): name for offset, name in passage.mentions.items()}


def entity_of(span, gold):
    return gold.get(span.root.i) or gold.get(span.end - 1)


def b_cubed(passage, doc):
    """The precision and the recall of each gold mention (Bagga and Baldwin 1998)."""
    spans = [(span, name) for name, group in doc.spans.items() for span in group]
    spans.sort(key=lambda pair: -len(pair[0]))
    cluster = {head: name for span, name in spans for head in (span.end - 1, span.root.i)}
    pairs = [(name, cluster.get(head, head)) for head, name in gold_entities(passage, doc).items()]
    both, true, found = Counter(pairs), *map(Counter, zip(*pairs, strict=True))
    return [(both[pair] / found[pair[1]], both[pair] / true[pair[0]]) for pair in pairs]


def speaker_at(doc, offset, gold):
    """The gold entity that most mentions of the speaker's chain belong to."""
    token = token_at(doc, offset)
    for quote in doc._.quotes:
        if quote.span.start <= token < quote.span.end and quote.speaker:
            votes = Counter(filter(None, (entity_of(m, gold) for m in quote.speaker.mentions)))
            return max(votes, key=votes.get, default=None)
    return None


@pytest.mark.parametrize("genre", ["tale", "novel", "news", "everyday"])
def test_coreference(resolved, genre):
    floors, pairs = resolved
    rows = [row for pair in pairs if pair[0].id.startswith(genre) for row in b_cubed(*pair)]
    assert harmonic_mean(list(map(mean, zip(*rows, strict=True)))) >= floors[genre]


def test_speakers(resolved):
    floors, pairs = resolved
    right = [
        speaker_at(doc, offset, gold_entities(passage, doc)) == name
        for passage, doc in pairs
        for offset, name in passage.speakers.items()
    ]
    assert mean(right) >= floors["speakers"]
