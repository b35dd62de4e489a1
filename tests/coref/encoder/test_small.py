"""The small encoder: its band against a plain twin, and its results in any batch."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.coref.encoder.markables import SPEAKER, Markables
from narrative_spacy.coref.encoder.small import encoder
from narrative_spacy.coref.encoder.small.band import AHEAD, BACK, PAIR_VALUES, make_band
from narrative_spacy.coref.encoder.small.inputs import ROW
from narrative_spacy.coref.rules import Draft
from tests.coref.passages import parsed, small_encoder

STORY = (
    "The miller had a daughter. “I am hungry,” she told him. He gave her a loaf and she ate it. "
)


def dialogue(nlp, text):
    return Draft(parsed(nlp, text)).dialogue


@given(st.lists(st.integers(1, 150), min_size=1, max_size=3), st.integers(0, 100))
def test_the_band_holds_just_the_near_pairs_of_each_text(lengths, seed):
    rows = np.zeros(sum(lengths), ROW)
    rows["number"] = np.concatenate([np.arange(length) for length in lengths])
    rows["kind"] = np.random.default_rng(seed).choice([0, SPEAKER], len(rows))
    band, text = make_band(rows), np.repeat(np.arange(len(lengths)), lengths)

    def pairs(mask):
        blocks, own, columns = np.nonzero(mask == 0)
        places = zip(blocks * mask.shape[1] + own, band.columns[blocks, columns], strict=True)
        return sorted((row, column) for row, column in places if row < len(rows))

    near = [
        (row, column)
        for row in range(len(rows))
        for column in range(max(row - BACK, 0), min(row + AHEAD + 1, len(rows)))
        if text[row] == text[column]
    ]
    kinds = rows["kind"].tolist()
    assert pairs(band.attends) == near
    assert pairs(band.links) == [(r, c) for r, c in near if c < r and kinds[c] <= kinds[r]]
    assert all(each.min() >= 0 and each.max() < PAIR_VALUES for each in band.features)


def test_each_markable_of_a_long_text_gets_earlier_antecedents(nlp, monkeypatch):
    monkeypatch.setattr(encoder, "_PART", 100)
    text = dialogue(nlp, STORY * 25)
    [found] = small_encoder().antecedents([text])
    places = {item: place for place, item in enumerate(Markables.of(text).items)}
    assert list(found) == list(places)
    for item, (new, earlier, antecedents, _) in found.items():
        assert all(0 < places[item] - places[other] <= BACK for other in antecedents)
        assert 0.85 < new + earlier + sum(antecedents.values()) < 1.001


def test_a_text_gets_the_same_probabilities_in_any_batch(nlp):
    texts = [dialogue(nlp, text) for text in (STORY * 9, "", "Stop!", STORY, "Ann ran. She fell.")]
    for text, together in zip(texts, small_encoder().antecedents(texts), strict=True):
        [alone] = small_encoder().antecedents([text])
        assert list(alone) == list(together)
        wanted = [each.new for each in alone.values()]
        assert [each.new for each in together.values()] == pytest.approx(wanted, abs=1e-4)


def test_it_finds_a_pronouns_antecedent_by_itself(nlp):
    text = dialogue(nlp, "The queen gave the boy a ring. He lost it, and she wept.")
    [found] = small_encoder().antecedents([text])
    words = text.tree.text
    likeliest = {
        words[mention.head]: words[max(each.antecedents, key=each.antecedents.get).head]
        for mention, each in found.items()
        if each.new < 0.5
    }
    assert likeliest == {"He": "boy", "it": "ring", "she": "queen"}
