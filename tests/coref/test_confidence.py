import pytest
from hypothesis import given
from hypothesis import strategies as st

import narrative_spacy
from narrative_spacy.coref.confidence import probability
from narrative_spacy.coref.confidence_features import SUREST, NounEvidence
from narrative_spacy.extraction.chains import INFERRED_MEMBER

TALK = 'Tom came in with Peter, and Simon followed.\n\n"I will go."\n\n"I am cold," said Ida.\n'


def confidence_of(doc, verb):
    events = (event for chain in doc._.event_chains for event in chain.events)
    return min(event.confidence for event in events if event.verb == verb)


def test_a_plain_story_is_sure_and_an_ambiguous_pronoun_is_not(nlp):
    plain = nlp("Nina ordered soup. She paid the bill.")
    assert min(confidence_of(plain, "order"), confidence_of(plain, "pay")) >= 0.85
    rivals = nlp("Nina called Clara, and Clara called Ida. Then Tom paid her.")
    [paid] = [e for c in rivals._.event_chains for e in c.events if e[:2] == ("pay", "dobj")]
    assert paid.confidence < confidence_of(plain, "pay")


def test_it_falls_along_a_run_of_pronouns_and_recovers_after_a_name(nlp):
    run = "She opened the door. She waited. " * 15
    doc = nlp(f"Nina woke. {run} Nina slept. She dreamed.")
    nina = doc._.event_chains[0]
    waits = [event.confidence for event in nina.events if event.verb == "wait"]
    assert len(waits) == 15 and waits == sorted(waits, reverse=True)
    assert waits[-1] < min(waits[0], confidence_of(doc, "dream"))


def test_a_guessed_speaker_is_less_sure_than_a_named_one(nlp):
    doc = nlp(TALK)
    guessed, tagged = doc._.quotes
    assert guessed.confidence < 0.8 < tagged.confidence
    assert confidence_of(doc, "go") == guessed.confidence or guessed.speaker is None


def test_a_labelled_speaker_is_sure(nlp):
    doc = nlp("ANN: I baked a pie.\nTOM: I ate it.\nANN: I saw that.\nTOM: I paid.\n")
    assert [quote.confidence for quote in doc._.quotes] == [SUREST] * 4


def test_the_inferred_members_of_a_group_are_doubtful(nlp):
    doc = nlp("Tom married Mary. They moved to Leeds.")
    assert confidence_of(doc, "move") <= INFERRED_MEMBER < confidence_of(doc, "marry")


@pytest.mark.parametrize("text", [TALK, "It is too late. Let's go.", "Three came."])
def test_everything_has_one_in_the_tables_and_the_json(nlp, text):
    doc = nlp(text)
    plain = narrative_spacy.to_json(doc)
    for name in ("events", "mentions", "quotes"):
        values = narrative_spacy.table(doc, name)["confidence"].to_pylist()
        owners = [plain] if name == "quotes" else plain["event_chains"]
        assert values == [row["confidence"] for owner in owners for row in owner[name]]
        assert all(0 <= value <= SUREST for value in values)


def test_it_is_unknown_after_another_librarys_resolver(nlp):
    doc = nlp("Nina ordered soup. She paid.", disable=nlp.pipe_names[1:])
    doc.spans["coref_clusters_1"] = [doc[0:1], doc[4:5]]
    nina = nlp.get_pipe("chain_extractor")(nlp.get_pipe("event_tagger")(doc))._.event_chains[0]
    assert nina.confidences == [event.confidence for event in nina.events] == [None, None]


@given(st.tuples(*[st.floats(0, 6)] * len(NounEvidence._fields)))
def test_only_a_correction_is_certain(values):
    assert 0 <= probability(NounEvidence(*values)) <= SUREST
