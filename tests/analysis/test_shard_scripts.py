import json
import random
import tempfile
import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from narrative_spacy import NarrativeError, induce_scripts
from narrative_spacy.analysis.scripts import routines, steps
from narrative_spacy.analysis.scripts.phrases import sentence
from narrative_spacy.cli.app import app
from tests.analysis.stories import tell, write_corpus

BUS = ["X walks to stop", "bus arrives", "X boards bus", "X pays fare", "X gets off bus"]
MEAL = [
    "X reads menu",
    "X orders soup",
    "waiter brings soup",
    "X eats soup",
    "X pays bill",
    "X tips waiter",
]
SIEGE = [
    "general orders attack",
    "soldier climbs wall",
    "soldier burns gate",
    "general captures town",
]


def mixture(**sizes):
    rng = random.Random(0)
    return {f"{name}-{n}": tell(name, rng) for name, size in sizes.items() for n in range(size)}


def labels(script):
    return [step.label.replace("gets on", "boards") for step in script.steps]


def by_routine(scripts):
    return {script.steps[0].instances[0].doc_id.split("-")[0]: script for script in scripts}


@pytest.fixture(scope="module")
def chains(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("mixed"), mixture(bus=60, meal=25, siege=9))


@pytest.fixture(scope="module")
def scripts(chains):
    return induce_scripts(chains)


def test_routines_of_any_size_are_found_apart_and_in_order(scripts):
    assert sorted(map(labels, scripts)) == sorted([BUS, MEAL, SIEGE])
    for name, script in by_routine(scripts).items():
        assert all(at.doc_id.startswith(name) for step in script.steps for at in step.instances)
    meal = by_routine(scripts)["meal"]
    assert [edge.steps for edge in meal.edges] == [(n, n + 1) for n in range(5)]
    assert str(meal) == " > ".join(MEAL) and meal.episodes == 25


def test_a_step_gathers_its_paraphrases_and_cites_each(scripts):
    step = by_routine(scripts)["bus"].steps[2]
    assert {words for words, _ in step.wordings} == {"board bus", "get on bus"}
    assert step.episodes == len(step.instances) == sum(count for _, count in step.wordings) > 50
    assert all(at.passage.endswith(f" {at.wording}.") for at in step.instances)


def test_one_role_runs_through_the_steps(scripts):
    meal = by_routine(scripts)["meal"]
    assert [role.name for role in meal.roles[:3]] == ["X", "soup", "waiter"]
    assert dict(meal.steps[2].roles) == {"nsubj": "waiter", "dobj": "soup"}
    assert dict(meal.steps[5].roles) == {"nsubj": "X", "dobj": "waiter"}


@pytest.mark.parametrize("realis", [True, False], ids=["format 2", "null columns"])
def test_one_routine_alone_is_one_script(tmp_path, realis):
    [script] = induce_scripts(write_corpus(tmp_path, mixture(meal=40), realis=realis))
    assert labels(script) == MEAL


def test_a_corpus_beyond_the_samples_keeps_its_instances(chains, scripts, monkeypatch):
    monkeypatch.setattr(routines, "SAMPLE", 70)
    monkeypatch.setattr(steps, "SAMPLE", 60)
    found, expected = (by_routine(own)["bus"] for own in (induce_scripts(chains), scripts))
    for step, whole in zip(found.steps, expected.steps, strict=True):
        assert len(set(step.instances) ^ set(whole.instances)) < len(whole.instances) / 10


@pytest.mark.parametrize("clause", ["!smoke pipe", "?want>smoke pipe", '"?smoke pipe'])
def test_what_did_not_happen_is_no_step(tmp_path, clause):
    stories = {name: f"{story}, Ida {clause}" for name, story in mixture(siege=20).items()}
    [script] = induce_scripts(write_corpus(tmp_path, stories))
    assert labels(script) == SIEGE


def test_a_routine_told_as_a_habit_is_still_one(tmp_path):
    rng = random.Random(0)
    stories = {str(n): tell("meal", rng, "I").replace("I ", "I ?") for n in range(20)}
    [script] = induce_scripts(write_corpus(tmp_path, stories))
    assert labels(script) == [label.replace("X", "narrator") for label in MEAL]


def test_the_title_names_the_script_and_is_no_step(tmp_path):
    rng = random.Random(0)
    aside = ", ".join(f"I v{n}x" + "{0}" for n in range(4))
    stories = {
        str(n): f"I ride bus, {aside.format(n)}, {tell('bus', rng, 'I')}" + ", I ride bus" * (n % 2)
        for n in range(30)
    }
    [script] = induce_scripts(write_corpus(tmp_path, stories))
    assert script.name == "ride bus" and "ride" not in dict(script.events)


def test_a_capitalised_title_is_a_roles_word_and_a_name_is_not(tmp_path):
    rng = random.Random(0)
    heroes = ["Prince", "Prince", "prince", "Ida"] * 4
    stories = {str(n): tell("meal", rng, hero) for n, hero in enumerate(heroes)}
    [script] = induce_scripts(write_corpus(tmp_path, stories))
    assert (script.roles[0].words, script.roles[0].counts) == (("prince",), (12,))


def test_reprints_make_no_script(tmp_path):
    story = tell("meal", random.Random(0))
    assert induce_scripts(write_corpus(tmp_path, dict.fromkeys("abcdefgh", story))) == []


def long_stories(*scenes):
    rng = random.Random(0)

    def filler():
        return ", ".join(f"Ida w{rng.randrange(150)}" for _ in range(rng.randint(50, 70)))

    return {
        str(n): ", ".join([filler(), *(f"{tell(r, rng, 'Ida')}, {filler()}" for r in scenes)])
        for n in range(40)
    }


def test_scenes_are_found_within_long_stories(tmp_path):
    found = induce_scripts(write_corpus(tmp_path, long_stories("meal", "bus")))
    told = [" ".join(step.event[0] for step in script.steps) for script in found[:2]]
    assert "read order bring eat pay tip" in told
    assert all(not verb[1:].isdigit() for script in found for verb, _ in script.events)


def test_a_scene_that_is_only_planned_is_not_cited(tmp_path):
    stories = long_stories("meal")
    stories["0"] = (
        stories["0"].replace("Ida pay", "Ida ?agree>pay").replace("Ida eat", "Ida ?go>eat")
    )
    [script] = induce_scripts(write_corpus(tmp_path, stories), about="tip")
    cited = {s.event[0] for s in script.steps if any(at.doc_id == "0" for at in s.instances)}
    assert "order" in cited and cited.isdisjoint({"pay", "eat"})


def test_long_stories_of_chance_events_have_no_script(tmp_path):
    stories = {name: f"{story}, {story}, {story}" for name, story in long_stories().items()}
    assert induce_scripts(write_corpus(tmp_path, stories)) == []


@pytest.mark.parametrize(
    "story", ["Ida sing", "Ida !sing", "Ida say, Ida go", "I get, I go, I put"]
)
def test_too_little_gives_no_script(tmp_path, story):
    stories = {str(n): f"{story}, P{n} !laugh" for n in range(5)}
    assert induce_scripts(write_corpus(tmp_path, stories)) == []


def test_about_and_size(chains):
    assert set(by_routine(induce_scripts(chains, about="order"))) == {"meal", "siege"}
    [script] = induce_scripts(chains, about=["order", "PAY/nsubj"])
    assert labels(script) == MEAL
    assert [len(script.steps) for script in induce_scripts(chains, size=3)] == [3, 3, 3]
    [script] = induce_scripts(chains, about="tip", size=3)
    assert labels(script)[-1] == "X tips waiter"


def test_refusals(chains, tmp_path):
    with pytest.raises(NarrativeError, match="no event 'fly'"):
        induce_scripts(chains, about="fly")
    (tmp_path / "c.txt").write_text("order->nsubj eat->nsubj pay->nsubj\n")
    with pytest.raises(NarrativeError, match="no offsets"):
        induce_scripts(tmp_path / "c.txt")


def test_the_command_gives_text_json_and_a_page(chains, tmp_path):
    command = ["scripts", str(chains), "--about", "tip"]
    text = CliRunner().invoke(app, [*command, "--html", str(tmp_path / "s.html")]).stdout
    assert "(25 episodes)\n    roles: X, soup, waiter" in text and " waiter brings soup\n" in text
    assert "Then waiter <mark>bring</mark> soup." in (tmp_path / "s.html").read_text("utf-8")
    [script] = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert [step["label"] for step in script["steps"]] == MEAL
    assert set(script["steps"][0]["instances"][0]) == {
        "doc_id",
        "source",
        "start",
        "end",
        "wording",
    }


@pytest.mark.parametrize(
    "expected", ["X washes", "X dries", "X pays", "X goes", "doors open", "bus stops", "men row"]
)
def test_a_label_agrees_with_its_subject(expected):
    subject, verb = expected.split()
    lemmas = {"washes": "wash", "dries": "dry", "pays": "pay", "goes": "go", "stops": "stop"}
    assert sentence(subject, lemmas.get(verb, verb)) == expected


clause = st.tuples(
    st.sampled_from(["I", "Ida", "waiter", "bus", "it"]),
    st.sampled_from(["", "", "", "?", "!"]),
    st.sampled_from(["get", "get+on", "eat", "pay", "take", "come", "say"]),
    st.sampled_from(["", "bus", "Ida", "soup on:bus", "to:stop", "time"]),
).map(lambda parts: "{} {}{} {}".format(*parts))


@given(
    st.lists(st.lists(clause, min_size=1, max_size=9), min_size=1, max_size=3),
    st.randoms(use_true_random=True),
)
def test_any_corpus_gives_whole_scripts_or_none(plots, rng):
    stories = {
        str(n): ", ".join([*(c for c in rng.choice(plots) if rng.random() < 0.9), f"P{n} !sing"])
        for n in range(rng.randint(1, 14))
    }
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        found = induce_scripts(write_corpus(Path(folder), stories))
    places = [(at.doc_id, at.start) for s in found for step in s.steps for at in step.instances]
    assert len(places) == len(set(places))
    for script in found:
        assert len(script.steps) >= 3 and script.edges and script.name
        assert all(3 <= step.episodes <= script.episodes for step in script.steps)
        names = {name for step in script.steps for _, name in step.roles}
        assert names == {role.name for role in script.roles}
