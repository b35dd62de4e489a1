import pytest

from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.corpus.schema import Event
from narrative_spacy.model.queries import Query
from tests.naive import chain

CORPUS = [chain("arrest/dobj charge/dobj plead"), chain("order eat zorp tidy")] * 3


@pytest.fixture(scope="module")
def model():
    return ScriptModel.train(CORPUS, rankers=["bigram", "arm"])


@pytest.mark.parametrize("ranker", [None, "bigram"])
@pytest.mark.parametrize(
    ("context", "message"),
    [
        ("arrested/dobj", "lacks arrested/dobj; did you mean ('arrest', 'dobj')?"),
        ("Arrest/dobj fly", "did you mean ('arrest', 'dobj')?"),
        ("arest/dobj", "did you mean ('arrest', 'dobj')?"),
        ("arrest", "lacks arrest/nsubj; did you mean ('arrest', 'dobj')?"),
        ("ate", "did you mean ('eat', 'nsubj')?"),
        ("zorping", "did you mean ('zorp', 'nsubj')?"),
        ("fly", "lacks fly/nsubj; narrative_spacy.table"),
        ("eat/prep_at", "no event with the role 'prep_at'"),
    ],
)
def test_a_chain_with_no_known_event_is_refused_with_its_cause(model, ranker, context, message):
    with pytest.raises(NarrativeError, match="knows no event of this chain") as refusal:
        model.predict(chain(context), ranker=ranker)
    assert message in str(refusal.value)


def test_events_that_the_settings_leave_out_are_named_as_such():
    common = [chain(" ".join(f"top{number}" for number in range(10)))] * 9
    novel = ScriptModel.train(CORPUS + common, rankers=["bigram"], protocol="novel")
    with pytest.raises(NarrativeError, match="`novel` leaves out top1/nsubj"):
        novel.predict(chain("top1"))
    told = [Event(verb, "nsubj", quoted=False) for verb in ("order", "eat")]
    narrated = ScriptModel.train([told], rankers=["bigram"], narration=True)
    with pytest.raises(NarrativeError, match="`narration` leaves out eat/nsubj"):
        narrated.predict([Event("eat", "nsubj", quoted=True)])


def test_a_batch_gives_such_a_chain_no_candidates(model):
    queries = [Query(chain(context)) for context in ("arrested/dobj", "arrest/dobj", "")]
    unknown, known, empty = model.predict_batch(queries)
    assert unknown == [] and known[0][0] in ("charge", "plead") and empty


def test_frequencies_can_still_be_asked_for(model):
    frequencies = model.predict([], ranker="unigram")
    assert model.predict(chain("fly"), ranker="unigram") == frequencies != []


@pytest.mark.parametrize(("form", "lemma"), [("ordered", "order"), ("Tidies", "tidy")])
def test_an_inflected_verb_among_known_ones_is_pointed_out(model, caplog, form, lemma):
    assert model.predict(chain(f"{form} fly eat")) == model.predict(chain("eat"))
    assert caplog.messages == [f"passed over the unknown verb {form!r}; did you mean {lemma!r}?"]
