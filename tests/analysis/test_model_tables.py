import pytest

from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.analysis.model_tables import model_table
from narrative_spacy.analysis.rules import search_rules
from tests.naive import chain


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path, corpus = tmp_path_factory.mktemp("model"), [chain("b a c/dobj")] * 2 + [chain("b a b")]
    ScriptModel.train(corpus, rankers=["bigram", "arm"], skip=0).save(path)
    return ScriptModel.load(path)


def rows(model, name):
    return [tuple(row.values()) for row in model_table(model, name).to_pylist()]


def test_counts_in_words(model):
    assert rows(model, "events") == [
        ("b/nsubj", "b", "nsubj", 4, 4 / 9),
        ("a/nsubj", "a", "nsubj", 3, 3 / 9),
        ("c/dobj", "c", "dobj", 2, 2 / 9),
    ]
    assert rows(model, "skipgrams") == [
        ("b/nsubj", "a/nsubj", 3),
        ("a/nsubj", "c/dobj", 2),
        ("a/nsubj", "b/nsubj", 1),
    ]
    assert sorted(rows(model, "itemsets")) == [
        ("a/nsubj + c/dobj", 2, 2),
        ("b/nsubj + a/nsubj", 2, 3),
        ("b/nsubj + a/nsubj + c/dobj", 3, 2),
        ("b/nsubj + c/dobj", 2, 2),
    ]


def test_rules_are_those_that_the_command_lists(model):
    listed = search_rules(model.rules, model.vocabulary)
    found = rows(model, "rules")
    assert sorted((f"{given} -> {then}", *rest) for given, then, _, *rest in found) == sorted(
        (str(rule), rule.support, rule.interest, rule.lift) for rule in listed
    )
    assert ("b/nsubj + a/nsubj", "c/dobj", 2, 2, 1, pytest.approx(81 / 24)) in found


def test_a_table_that_is_not_there_is_named(model, tmp_path):
    with pytest.raises(NarrativeError, match="events, skipgrams, itemsets, rules, not 'quotes'"):
        model_table(model, "quotes")
    ScriptModel.train([chain("a b")], rankers=[]).save(tmp_path)
    with pytest.raises(NarrativeError, match="saved with no table 'itemsets"):
        model_table(ScriptModel.load(tmp_path), "rules")
