import subprocess
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.cli.app import app
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.schema import Event
from narrative_spacy.evaluation.cloze import ClozeTests
from narrative_spacy.model.protocols import held_out_chains
from narrative_spacy.model.queries import Query
from narrative_spacy.rankers.learned.training import Examples
from tests.naive import UNFILTERED, chain

MEAL, TRIAL = chain("order eat pay leave"), chain("arrest/dobj charge/dobj plead convict/dobj")
SOUP = [Event("buy", "nsubj", object="soup"), Event("eat", "nsubj")]
BOOK = [Event("buy", "nsubj", object="book"), Event("read", "nsubj")]
CORPUS = [MEAL, TRIAL, SOUP, BOOK, MEAL[:3], TRIAL[1:]] * 12
KINDS = [*MEAL, *TRIAL, ("buy", "nsubj"), ("unseen", "nsubj")]
events = st.builds(
    lambda kind, form, word: Event(*kind, form=form, object=word),
    st.sampled_from(KINDS),
    st.sampled_from([None, "buy", "buying"]),
    st.sampled_from([None, "soup", "book"]),
)
chains = st.lists(events, min_size=2, max_size=30)


def train(corpus, protocol="all", **options):
    options = {"learned": {"vectors": None, "rounds": 3} | options}
    return ScriptModel.train(corpus, rankers=["learned"], protocol=protocol, options=options)


def arrays(model):
    return {
        name: np.asarray(array).tolist() for name, array in model.ranker("learned").arrays.items()
    }


@pytest.fixture(scope="module")
def model():
    return train(CORPUS, rounds=12)


@pytest.fixture(scope="module")
def novel_model():
    return train([chain("a b c d e f g h i j")] * 40 + CORPUS, "novel")


def test_it_learns_order_and_survives_saving(model, tmp_path):
    model.save(tmp_path / "model")
    for each in (model, ScriptModel.load(tmp_path / "model")):
        assert each.predict(MEAL[:2])[0].verb == "pay"
        assert each.predict([TRIAL[0], *TRIAL[2:]], 1)[0].verb == "charge"
        assert each.predict(MEAL[:2]) == model.predict(MEAL[:2])


def test_argument_words_decide(model):
    assert [model.predict(story[:1])[0].verb for story in (SOUP, BOOK)] == ["eat", "read"]


@given(st.lists(events, max_size=30), st.data())
def test_scores_are_probabilities(model, novel_model, context, data):
    position = data.draw(st.integers(0, len(context)))
    for each in (model, novel_model):
        scores = [c.score for c in each.predict(context, position, **UNFILTERED)]
        assert min(scores) >= 0
        assert sum(scores) == pytest.approx(1, abs=1e-4)


def test_evidence_names_context_events_and_rules(model):
    [best] = model.predict(MEAL[:2], top=1)
    reasons = [reason.events for reason in best.evidence]
    assert tuple(MEAL[:2]) in reasons
    assert (MEAL[1],) in reasons
    assert len(set(reasons)) == len(reasons)
    assert all(set(reason) <= set(MEAL[:2]) for reason in reasons)
    assert all(reason.weight > 0 for reason in best.evidence)


@given(chains, events, st.lists(chains, max_size=3), st.data())
def test_scores_ignore_the_answer_its_words_and_other_chains(model, story, other, rest, data):
    gap = data.draw(st.integers(0, len(story) - 1))

    def scores(corpus):
        document = replace(Chains.from_lists(corpus), documents=np.zeros(len(corpus), int))
        held_out = held_out_chains(document, model.settings, model.vocabulary)
        tests = ClozeTests(held_out, np.arange(len(held_out.events)))
        [(_, queries)] = tests.batches(len(tests), words=True)
        return model.score(model.ranker("learned"), queries)[gap]

    changed = [*story[:gap], other, *story[gap + 1 :]]
    assert scores([changed, *rest]) == pytest.approx(scores([story]), rel=1e-3)


def test_training_hides_events_on_the_answers_own_token():
    twins = replace(Chains.from_lists([chain("slip cut cut/dobj bleed")]), tokens=np.r_[0, 5, 5, 9])
    gaps = Examples(twins, np.empty((4, 0))).gaps(np.array([1, 2]))
    assert gaps.rows(np.array([-1, 1])).tolist() == [[0, 3], [0, 3]]


@given(st.lists(events, max_size=16))
def test_surprise_is_the_prediction_from_the_earlier_events(model, novel_model, story):
    for each in (model, novel_model):
        [_, found] = each.surprise_batch([MEAL, story])
        for place, (event, bits) in enumerate(zip(story, found, strict=True)):
            known = [event for event in story[:place] if event[:2] in each.vocabulary]
            candidates = each.predict(known, evidence=0, **UNFILTERED)
            chance = {(c.verb, c.dep): c.score for c in candidates}.get(event[:2])
            assert (None if bits is None else pytest.approx(2**-bits, rel=1e-3)) == chance


def test_surprise_peaks_where_a_story_leaves_its_script(model):
    bits = model.surprise([*MEAL[:2], ("go", "prep_to"), TRIAL[3]])
    assert bits[2] is None
    assert bits[3] > max(bits[:2]) + 2


def test_surprise_needs_the_learned_ranker():
    assert ScriptModel.train(CORPUS, rankers=["unigram"]).surprise(MEAL) == [None] * 4


def test_chains_of_thousands_of_events():
    model = train([MEAL * 1000, TRIAL * 1000], rounds=2)
    assert np.isfinite(model.surprise(MEAL * 1000)).all()
    [[best]] = model.predict_batch([Query(MEAL * 1000)], top=1, repeats=True)
    assert best[0] == "order"


@pytest.mark.parametrize("corpus", [[MEAL], [MEAL, TRIAL], [chain("eat eat")]])
def test_a_handful_of_chains_is_enough(corpus):
    [best] = train(corpus, rounds=12).predict(corpus[0][:1], **UNFILTERED | {"top": 1})
    assert (best.verb, best.dep) == corpus[0][1]


def test_the_seed_decides_the_weights_and_the_order_of_chains_does_not():
    first = arrays(train(CORPUS, rounds=2))
    assert arrays(train(Random(0).sample(CORPUS, len(CORPUS)), rounds=2)) == first
    assert arrays(train(CORPUS, rounds=2, seed=1)) != first


def test_starting_from_another_model_keeps_what_it_knew(model):
    silent = [[Event("buy", "nsubj"), story[1]] for story in (SOUP, BOOK)]
    child = train(silent, start_from=model, rounds=1)
    after_soup, after_book = (child.surprise([story[0], BOOK[1]])[1] for story in (SOUP, BOOK))
    assert after_book < after_soup - 2


def test_word_vectors_carry_over_to_a_verb_seen_once():
    meals = [chain(f"{verb} pay") for verb in ("eat", "dine", "drink", "feast", "munch", "sip")]
    fights = [chain(f"{verb} flee") for verb in ("stab", "shoot", "kill", "punch", "wound", "hit")]
    rare = [chain("wait devour"), chain("wait murder")]
    corpus = (meals + fights) * 5 + rare
    # On so few chains one seed's result is partly chance, so three are summed.
    models = [train(corpus, vectors="en_core_web_md", rounds=12, seed=seed) for seed in range(3)]

    def surprise(verbs):
        return sum(model.surprise(chain(verbs))[1] for model in models)

    assert surprise("devour pay") < surprise("devour flee") - 3
    assert surprise("murder flee") < surprise("murder pay") - 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rounds": 0}, "rounds must be at least 1"),
        ({"vectors": "no_such_pipeline"}, "no_such_pipeline is not installed"),
        ({"start_from": "nowhere"}, "nowhere: no such model"),
        ({"epochs": 3}, "unknown option 'epochs'"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(NarrativeError, match=message):
        train(CORPUS, **options)


def test_a_negative_limit_on_evidence_is_refused(model):
    with pytest.raises(NarrativeError, match="evidence must be at least 0"):
        model.predict(MEAL, evidence=-1)


def test_the_command_passes_its_options(model, tmp_path):
    model.save(tmp_path / "parent")
    (tmp_path / "chains.txt").write_text("order->nsubj eat->nsubj\n")
    options = ["--ranker", "learned", "--vectors", "none", "--rounds", "1", "--seed", "7"]
    paths = [tmp_path / "chains.txt", "-o", tmp_path / "child", "--start-from", tmp_path / "parent"]
    assert CliRunner().invoke(app, ["train", *map(str, paths), *options]).exit_code == 0
    expected = train([MEAL[:2]], start_from=model, rounds=1, seed=7)
    assert arrays(ScriptModel.load(tmp_path / "child")) == arrays(expected)


def test_predicting_imports_nothing_heavy(model, tmp_path):
    model.save(tmp_path / "model")
    code = (
        "import sys; from narrative_spacy import ScriptModel; "
        "model = ScriptModel.load(sys.argv[1]); meal = [('order', 'nsubj'), ('eat', 'nsubj')]; "
        "model.predict(meal), model.surprise(meal); "
        "print(sorted({'numba', 'scipy', 'spacy', 'torch'} & sys.modules.keys()))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code, tmp_path / "model"]).strip() == b"[]"
    )
