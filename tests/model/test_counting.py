import re
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.analysis.rules import search_rules
from tests import naive
from tests.naive import chain


def train(corpus, **settings):
    return ScriptModel.train(corpus, rankers=[], **settings)


def named(model, ids):
    return frozenset(model.vocabulary[event] for event in ids if event >= 0)


def itemsets(model):
    found = model.itemsets
    return {named(model, ids): n for ids, n in zip(found.members, found.support, strict=True)}


@given(naive.corpora, st.integers(-1, 4), st.sampled_from(["skipgrams", "chains"]), st.booleans())
def test_pair_counts(corpus, skip, counting, ordered):
    model = train(corpus, skip=skip, counting=counting)
    counts = model.statistics.pairs(model.settings, ordered=ordered).todok()
    found = {(model.vocabulary[a], model.vocabulary[b]): n for (a, b), n in counts.items()}
    assert found == naive.pair_counts(corpus, skip, counting, ordered)


@pytest.mark.parametrize(("skip", "pairs"), [(0, 3), (1, 5), (2, 6)])
def test_the_skip_grams_of_jans_figure_1(skip, pairs):
    model = train([chain("saw/dobj smiled kissed blushed")], skip=skip)
    assert model.statistics.pairs(model.settings).sum() == pairs


@given(naive.corpora, st.integers(1, 4), st.integers(2, 8))
def test_itemsets(corpus, support, size):
    expected = {
        s: n for s, n in naive.supports(corpus).items() if n >= support and 1 < len(s) <= size
    }
    assert itemsets(train(corpus, min_support=support, max_size=size)) == expected


@given(naive.corpora, st.integers(2, 4))
def test_long_chains_can_be_mined_in_pieces(corpus, length):
    pieces = [events[i : i + length] for events in corpus for i in range(0, len(events), length)]
    expected = {s: n for s, n in naive.supports(pieces).items() if len(s) > 1}
    assert itemsets(train(corpus, min_support=1, max_length=length)) == expected


@given(naive.corpora)
def test_weighted_support_is_the_sum_of_supports_lemma_1(corpus):
    model, support = train(corpus, min_support=1), naive.supports(corpus)
    for (event, order), value in np.ndenumerate(model.itemsets.weighted):
        name = model.vocabulary[event]
        assert value == sum(n for s, n in support.items() if name in s and len(s) == order + 1)


def test_weighted_support_does_not_overflow_on_long_chains():
    shared = [(f"v{i}", "nsubj") for i in range(8)]
    corpus = [shared + [(f"{side}{i}", "dobj") for i in range(4000)] for side in "xy"]
    weighted = train(corpus, min_support=2).itemsets.weighted
    assert weighted[0, 7] == pytest.approx(2 * comb(4007, 7))
    assert weighted[0, 7] > 2**64


@given(naive.corpora, st.integers(1, 3), st.sampled_from([0, 0.1, 0.3]))
def test_rules_algorithm_1(corpus, support, interest):
    model = train(corpus, min_support=support, min_interest=interest)
    found = search_rules(model.rules, model.vocabulary)
    assert len(found) == len(naive.rules(corpus, support, interest))
    assert {(frozenset(r.antecedent), r.consequent): r.interest for r in found} == naive.rules(
        corpus, support, interest
    )


@given(naive.corpora, st.integers(1, 30))
def test_a_refusal_names_the_least_support_that_works(corpus, limit):
    counts = [n for s, n in naive.supports(corpus).items() if len(s) > 1]
    least = next(s for s in range(1, 99) if sum(n >= s for n in counts) <= limit)
    model = train(corpus, min_support=1, max_itemsets=limit)
    if least == 1:
        assert len(itemsets(model)) == len(counts)
    else:
        with pytest.raises(NarrativeError, match=f"--min-support {least} "):
            itemsets(model)
    assert len(itemsets(train(corpus, max_itemsets=limit))) <= limit


def test_an_explosion_is_refused_and_the_default_avoids_it():
    rng = np.random.default_rng(0)
    corpus = [[(f"v{i}", "nsubj") for i in rng.choice(150, 100)] for _ in range(30)]
    with pytest.raises(NarrativeError, match="more than 20,000 itemsets") as refusal:
        itemsets(train(corpus, min_support=2, max_itemsets=20_000))
    advised = int(re.search(r"--min-support (\d+)", str(refusal.value))[1])
    assert itemsets(train(corpus, min_support=advised, max_itemsets=20_000))
    assert 0 < len(itemsets(train(corpus, max_itemsets=20_000))) <= 20_000


@pytest.mark.parametrize(("shared", "largest"), [(8, 8), (60, 3), (300, 2)])
def test_two_long_tales_give_rules_by_default(shared, largest):
    itemsets = train([[(f"v{i}", "nsubj") for i in range(shared)]] * 2).itemsets
    assert (itemsets.min_support, itemsets.sizes.max()) == (2, largest)


def test_rules_are_searched_by_event_side_and_size():
    model = train([chain("order eat pay")] * 2 + [chain("arrest/dobj charge/dobj")] * 2)

    def search(**query):
        return sorted(map(str, search_rules(model.rules, model.vocabulary, **query)))

    assert search(about=["Arrest"]) == ["arrest/dobj -> charge/dobj", "charge/dobj -> arrest/dobj"]
    assert search(given=["arrest/dobj"]) == ["arrest/dobj -> charge/dobj"]
    assert search(then="pay", size=2) == ["eat/nsubj + order/nsubj -> pay/nsubj"]
    assert len(search(top=3)) == 3
    with pytest.raises(NarrativeError, match="no event 'arrest/nsubj'"):
        search(about=["arrest/nsubj"])
