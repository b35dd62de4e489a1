import json
from dataclasses import replace

import numpy as np
import pytest

from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.schema import Event
from narrative_spacy.model.protocols import training_chains
from narrative_spacy.model.queries import Queries, Query
from narrative_spacy.model.settings import Settings
from tests.naive import chain

COMMON = " ".join(f"top{i}" for i in range(10))


def kept(lists, documents=None, **settings):
    chains = Chains.from_lists(lists)
    if documents:
        chains = replace(chains, documents=np.array(documents))
    return training_chains(chains, Settings(**settings))[0].to_lists()


def test_roles_are_filtered_before_length():
    lists = [chain("a b/prep_to"), chain("c d/dative e/dobj")]
    assert kept(lists) == [chain("c e/dobj")]
    assert kept(lists, roles="nsubj, dative") == [chain("c d/dative")]
    assert kept(lists, roles="all") == lists


def test_surface_forms_and_particles_are_options():
    lists = [[("give", "nsubj", "gave", "up"), ("go", "nsubj")]]
    assert kept(lists) == [chain("give go")]
    assert kept(lists, surface=True) == [chain("gave go")]
    assert kept(lists, particles=True) == [chain("give_up go")]


def test_chain_selection():
    lists = [chain(text) for text in ("a b", "a b c d e", "e d c b a", "x y z w", "x y")]
    documents = [0, 0, 0, 1, 1]
    assert kept(lists, documents, selection="long") == lists[1:3]
    assert kept(lists, documents, selection="longest") == [lists[1], lists[3]]


def test_novel_drops_the_ten_commonest_events_and_repeats():
    lists = [chain(COMMON)] * 5 + [chain("b top3 a b c"), chain("a top1 a")]
    assert kept(lists, protocol="novel") == [chain("b a c")]


def test_min_count_leaves_out_rare_events():
    assert kept([chain("a x b"), chain("b a"), chain("a y")], min_count=2) == [
        chain("a b"),
        chain("b a"),
    ]


@pytest.mark.parametrize(
    ("lists", "settings", "message"),
    [
        ([], {}, "no training chain has two events"),
        ([chain("a b")], {"protocol": "novel"}, "no training chain is left"),
        ([chain("a b")], {"selection": "long"}, "no training chain is left"),
        ([["eat", "pay"]], {}, "a .verb, dep. pair"),
        ([], {"protocol": "new"}, "protocol must be all or novel, not 'new'"),
        ([], {"min_support": 0}, "min_support must be a 32-bit whole number of at least 1"),
        ([], {"strength": float("nan")}, "strength must be above 0"),
    ],
)
def test_faults_are_named(lists, settings, message):
    with pytest.raises(NarrativeError, match=message):
        kept(lists, **settings)


MARKED = [
    Event("eat", "nsubj", negated=False, realis=True, quoted=False),
    Event("pay", "nsubj", negated=True, realis=False, quoted=False),
    Event("steal", "nsubj", negated=False, realis=True, quoted=True),
    Event("flee", "nsubj", negated=False, realis=True, quoted=False),
]


@pytest.mark.parametrize(
    ("setting", "verbs"),
    [
        ("realis", "eat flee steal"),
        ("narration", "eat flee pay"),
        ("negation", "eat flee pay_not steal"),
    ],
)
def test_settings_for_what_happened(setting, verbs, tmp_path):
    lines = json.dumps({"events": [event._asdict() for event in MARKED]})
    (tmp_path / "chains.jsonl").write_text(lines)
    for source in ([MARKED], tmp_path / "chains.jsonl"):
        model = ScriptModel.train(source, rankers=["bigram"], **{setting: True})
        assert [verb for verb, _ in model.vocabulary] == verbs.split()
    context = Queries.encode([Query(MARKED)], model.settings, model.vocabulary, words=False)
    assert sorted(model.vocabulary[event][0] for event in context.events) == verbs.split()
    with pytest.raises(NarrativeError, match=f"the setting {setting} needs"):
        ScriptModel.train([[event[:2] for event in MARKED]], **{setting: True})
