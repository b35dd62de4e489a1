import json
import random
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from narrative_spacy import NarrativeError, ScriptModel, induce_scripts
from narrative_spacy.cli.app import app

ODD = "<b>&$x$"
PLANTED = [["sit", "order", "eat", "pay"], ["peel", "chop", "fry", ODD], ["meet", "date", "marry"]]
PLANTED += [[f"s{script}-{step}" for step in range(5)] for script in range(9)]


def subjects(verbs):
    return tuple((verb, "nsubj") for verb in verbs)


@pytest.fixture(scope="module")
def chains():
    """Twelve scripts, with common verbs and chance events scattered through them."""
    rng, chains = random.Random(0), []
    for _ in range(3000):
        verbs = [verb for verb in rng.choice(PLANTED) if rng.random() < 0.9]
        for noise in "say", "walk", f"v{rng.randrange(100)}":
            verbs.insert(rng.randint(0, len(verbs)), noise)
        chains.append(subjects(verbs))
    return chains


@pytest.fixture(scope="module")
def model(chains):
    return ScriptModel.train(chains, rankers=["arm", "bigram"])


def test_planted_scripts_come_first_whole_and_in_order(model):
    found = induce_scripts(model)
    assert {script.events for script in found[:12]} == set(map(subjects, PLANTED))
    assert [script.score for script in found] == sorted((s.score for s in found), reverse=True)
    assert not {verb for script in found for verb, _ in script.events} & {"say", "walk"}
    for rank, script in enumerate(found):
        better = {event for other in found[:rank] for event in other.events}
        assert 3 * len(better.intersection(script.events)) <= len(script.events)


@pytest.mark.parametrize("about", ["eat", "EAT/nsubj", ["order", "pay/nsubj"]])
def test_about(model, about):
    [script] = induce_scripts(model, about=about, top=1)
    assert str(script) == "sit/nsubj > order/nsubj > eat/nsubj > pay/nsubj"
    assert [(edge.before[0], edge.reverse_count) for edge in script.edges] == [
        ("sit", 0),
        ("order", 0),
        ("eat", 0),
    ]


def test_events_of_different_scripts_have_none_together(model):
    assert induce_scripts(model, about=["eat", "marry"]) == []


def test_events_in_no_steady_order_are_unordered():
    chains = [subjects(verbs) for verbs in ["abc", "cba", "xyz", "zyx"] * 20]
    [script] = induce_scripts(ScriptModel.train(chains, rankers=[]), about="a")
    assert str(script) == "any time: a/nsubj, b/nsubj, c/nsubj"


def test_a_corpus_of_one_pair_has_no_script():
    assert induce_scripts(ScriptModel.train([subjects("ab")], rankers=[])) == []


def test_refusals(model, chains, tmp_path):
    with pytest.raises(NarrativeError, match="no event 'fly'"):
        induce_scripts(model, about="fly")
    with pytest.raises(NarrativeError, match="size from 3 to 20"):
        induce_scripts(model, size=2)
    with pytest.raises(NarrativeError, match="at most 4 events"):
        induce_scripts(model, about=["eat"] * 5)
    ScriptModel.train(chains, rankers=["unigram"]).save(tmp_path)
    with pytest.raises(NarrativeError, match="train with the ranker bigram"):
        induce_scripts(tmp_path)


def test_the_command_gives_text_json_and_a_graph(model, tmp_path):
    model.save(tmp_path / "model")
    command = ["scripts", str(tmp_path / "model"), "--about", "fry", "--top", "1"]
    text = CliRunner().invoke(app, [*command, "--svg", str(tmp_path / "g.svg")]).stdout
    assert text.startswith(" 1. ") and f"chop/nsubj > fry/nsubj > {ODD}/nsubj\n" in text
    [script] = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert script["stages"] == [[[verb, "nsubj"]] for verb in PLANTED[1]]
    labels = ElementTree.parse(tmp_path / "g.svg").iterfind(".//{*}text")
    places = {label.text: float(label.get("y")) for label in labels}
    steps = [step["label"] for step in script["steps"]]
    assert steps[:3] == ["X peels", "X chops", "X fries"]
    assert sorted(steps, key=places.__getitem__) == steps


@pytest.mark.parametrize(
    ("about", "expected"),
    [
        (["sit", "order/nsubj"], {"wait", "eat", "drink", "enjoy", "pay"}),
        ("arrest/dobj", {"steal", "catch", "charge", "convict", "sentence", "jail"}),
        ("cook/nsubj", {"heat", "boil", "mix", "pour", "stir", "prepare", "eat", "burn"}),
        ("propose/nsubj", {"meet", "date", "love", "marry", "plan"}),
    ],
)
def test_the_bundled_model_knows_everyday_scripts(about, expected):
    verbs = [{verb for verb, _ in script.events} for script in induce_scripts(about=about, top=2)]
    assert any(len(expected & found) >= 3 for found in verbs), verbs
