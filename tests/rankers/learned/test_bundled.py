import csv
from pathlib import Path

import pytest

from narrative_spacy import ScriptModel, defaults
from narrative_spacy.rankers.registry import BUILT_IN
from tests.naive import chain

KNOWN_MISSES = {
    "The youth killed the giant and rescued the princess. He brought her back to the palace."
}


def next_events(nlp, text, character):
    [cloze] = [c for c in nlp(text)._.cloze_predictions if character in c.chain.name]
    return {(candidate.verb, candidate.dep) for candidate in cloze.candidates}


def test_most_openings_get_a_natural_next_event(nlp):
    with Path(__file__).with_name("openings.tsv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file, delimiter="\t")
    missed = [
        text for name, text, natural in rows if not next_events(nlp, text, name) & {*chain(natural)}
    ]
    assert len(rows) == 30
    assert set(missed) <= KNOWN_MISSES


@pytest.mark.parametrize(
    ("context", "natural"),
    [
        ("order eat", "pay tip leave"),
        ("arrest/dobj", "charge/dobj release/dobj convict/dobj"),
    ],
)
def test_bare_events_get_their_script(context, natural):
    found = ScriptModel.load(defaults.BUNDLED_MODEL).predict(chain(context))
    assert {(candidate.verb, candidate.dep) for candidate in found} & {*chain(natural)}


@pytest.mark.parametrize("ranker", BUILT_IN)
def test_every_ranker_works(ranker):
    assert len(ScriptModel.load(defaults.BUNDLED_MODEL).predict(chain("eat"), ranker=ranker)) == 10


def test_it_takes_at_most_ten_megabytes():
    assert sum(path.stat().st_size for path in defaults.BUNDLED_MODEL.rglob("*.*")) <= 10_000_000
