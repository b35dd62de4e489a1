from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.corpus.ragged import offsets_of, owners
from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.rankers.learned import votes as votes_module
from narrative_spacy.rankers.learned.inputs import Gaps
from narrative_spacy.rankers.learned.training import fit_vote_weights
from narrative_spacy.rankers.learned.votes import ExactMatches, count_rules

VOCABULARY = Vocabulary([(verb, "nsubj") for verb in "abcde"], np.arange(5, 0, -1))
corpora = st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=9), min_size=1, max_size=6)


def every_gap(corpus):
    events, offsets = np.concatenate(corpus), offsets_of(list(map(len, corpus)))
    chain, rows = owners(offsets), np.arange(len(events))
    return Gaps(events, None, offsets[chain], rows, rows + 1, offsets[chain + 1])


def places(corpus):
    return [(chain, place) for chain in corpus for place in range(len(chain))]


def at(chain, gap, place):
    return chain[place] if 0 <= place < len(chain) and place != gap else None


def antecedents(chain, gap):
    found = [
        (n, *(at(chain, gap, gap + d) for d in two)) for n, two in enumerate(votes_module.PATTERNS)
    ]
    return [key for key in found if key[1:] != (None, None)]


def votes(training, asked):
    gaps = every_gap(training)
    rules = count_rules(gaps, gaps.events, VOCABULARY)
    return ExactMatches(rules, VOCABULARY).votes(every_gap(asked))


@given(corpora, corpora)
def test_rules_vote_for_what_training_saw_with_its_count(training, asked):
    seen = Counter((key, c[gap]) for c, gap in places(training) for key in antecedents(c, gap))
    expected = [
        (number, event, count)
        for number, (chain, gap) in enumerate(places(asked))
        for (key, event), count in seen.items()
        if key in antecedents(chain, gap)
    ]
    found = votes(training, asked)["rule_weights"]
    counts = np.exp(found.features[:, 1]).round()
    assert sorted(zip(found.gaps, found.events, counts, strict=True)) == sorted(expected)


@given(corpora)
def test_echoes_vote_for_events_that_share_a_neighbour_with_the_gap(asked):
    expected = [
        (number, event)
        for number, (chain, gap) in enumerate(places(asked))
        for place, event in enumerate(chain)
        if place != gap
        and any(None is not at(chain, gap, gap + d) == at(chain, gap, place + d) for d in (-1, 1))
    ]
    found = votes(asked, asked)["repetition_weights"]
    assert list(zip(found.gaps, found.events, strict=True)) == expected


def test_of_too_many_rules_the_rarest_go(monkeypatch):
    monkeypatch.setattr(votes_module, "MAX_RULES", 7)
    gaps = every_gap([[0, 1], [0, 1], [2, 3]])
    rules = count_rules(gaps, gaps.events, VOCABULARY)
    assert set(rules["rule_events"]) == {0, 1}


def test_votes_are_trusted_as_far_as_they_are_right():
    answers, ones = np.zeros(200, int), np.ones((200, 1))
    right, wrong = (votes_module.Votes(np.arange(200), answers + e, ones, None) for e in (0, 1))
    vote_weights = fit_vote_weights(
        {"right": right, "wrong": wrong}, answers, np.log([[0.01] * 200, [1] * 200])
    )
    assert vote_weights["right"] > 0 > -5 > vote_weights["wrong"]
