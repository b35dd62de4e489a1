from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.evaluation.bootstrap import BLOCKS, Estimate, Resamples
from narrative_spacy.reproduce.findings import finding, verdict
from narrative_spacy.reproduce.tables import other_verdict

ABOVE, BELOW, ACROSS, NONE = (0.1, 0.2), (-0.2, -0.1), (-0.1, 0.1), (None, None)


@pytest.mark.parametrize(
    ("intervals", "expected"),
    [
        ([ABOVE, ABOVE], "holds"),
        ([ABOVE, ACROSS], "holds in part"),
        ([ABOVE, BELOW], "does not hold"),
        ([ACROSS, (0.0, 0.0)], "not settled"),
        ([ABOVE, NONE], "too little data"),
        ([], "too little data"),
    ],
)
def test_verdicts(intervals, expected):
    assert verdict({"low": low, "high": high} for low, high in intervals) == expected


@given(st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=4), min_size=10, max_size=14))
def test_a_resample_is_the_mean_over_the_drawn_documents(documents):
    resamples = Resamples(len(documents), seed=0)
    numbers = np.repeat(np.arange(len(documents)), [len(tests) for tests in documents])
    estimate = resamples.mean(np.concatenate(documents), numbers)
    for times, found in zip(resamples.times[:5].astype(int), estimate.resampled, strict=False):
        drawn = [value for tests, n in zip(documents, times, strict=True) for value in tests * n]
        assert found == pytest.approx(np.mean(drawn))


def test_pairing_finds_a_small_steady_gain():
    values, documents = np.random.default_rng(0).random(3 * BLOCKS), np.arange(3 * BLOCKS)
    resamples = Resamples(len(documents), seed=0)
    better, worse = resamples.mean(values + 0.001, documents), resamples.mean(values, documents)
    width = 2 * 1.96 * values.std() / np.sqrt(len(values))
    assert worse.figure()["high"] - worse.figure()["low"] == pytest.approx(width, rel=0.15)
    assert (better - worse).figure()["low"] == pytest.approx(0.001)


def test_a_few_documents_give_no_interval():
    estimate = Resamples(20, seed=0).mean(np.arange(9), np.arange(9))
    assert estimate.figure() == {"value": 4, "low": None, "high": None}


def test_a_metric_that_disagrees_is_named():
    def outcome(*values):
        estimates = (Estimate(value, np.full(9, value)) for value in values)
        names = ("recall@50", "mrr", "average_rank")
        return SimpleNamespace(metrics=dict(zip(names, estimates, strict=True)))

    found = finding("", "", {"a vs b": (outcome(0.5, 0.1, 300), outcome(0.4, 0.2, 400))})
    assert found["verdict"] == "holds"
    assert [*map(other_verdict, found["other_metrics"])] == [
        "But in MRR: does not hold (a vs b -0.100)"
    ]
