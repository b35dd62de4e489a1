import weakref

import pytest
from spacy.tokens import DocBin

TEXT = 'Hans and Greta gave the old witch a cake. "I hope to eat you," she said. They fled.'


def events_of(doc):
    return {
        (chain.name, event.verb): event for chain in doc._.event_chains for event in chain.events
    }


def test_an_event_knows_its_mention_and_participants(nlp):
    events = events_of(nlp(TEXT))
    gift = events["Greta", "give"]
    names = {dep: chain.name for dep, chain in gift.participants.items()}
    assert names == {"nsubj": "Greta", "dative": "old witch", "dobj": "cake"}
    assert gift in gift.participants["nsubj"].events
    assert events["cake", "give"].participants["nsubj"].name == "Hans"
    assert events["old witch", "give"].mention.text == "the old witch"
    assert [events[name, "flee"].mention.text for name in ("Hans", "Greta")] == ["They", "They"]


def test_an_event_knows_its_quote_after_storage(nlp):
    [doc] = DocBin(docs=[nlp(TEXT)], store_user_data=True).get_docs(nlp.vocab)
    events = events_of(doc)
    spoken, told = events["old witch", "eat"], events["old witch", "say"]
    assert spoken.quote == doc._.quotes[0] and spoken.quote.speaker.name == "old witch"
    assert (spoken.realis, spoken.quoted, spoken.governor) == (False, True, "hope")
    assert (told.realis, told.quoted, told.quote) == (True, False, None)


@pytest.mark.parametrize("recipient", ["her", "Ida", "the boy"])
def test_a_typed_gap_keeps_its_dative(nlp, recipient):
    chains = nlp(f"Tom ___ {recipient} a ring.")._.narrative["chains"]
    assert [gap["dep"] for chain in chains for gap in chain["gaps"]] == ["nsubj", "dative", "dobj"]


def test_chains_are_equal_by_their_values(nlp):
    doc = nlp(TEXT)
    first, second = doc._.event_chains[:2]
    assert first == doc._.event_chains[0] != second
    assert first != first.name
    assert {first: "found"}[doc._.event_chains[0]] == "found"
    assert len({*doc._.event_chains, *doc._.event_chains}) == len(doc._.event_chains)


def test_a_chain_has_a_short_repr(nlp):
    [chain] = nlp("Ida woke. She washed. She dressed. She ate. She left.")._.event_chains
    assert repr(chain) == "<Chain 'Ida': wake/nsubj, wash/nsubj, dress/nsubj, ...>"


def test_an_event_leads_back_to_its_chain_without_a_cycle(nlp):
    chain = nlp(TEXT)._.event_chains[0]
    assert chain.events[0].participants["nsubj"] is chain
    reference = weakref.ref(chain)
    del chain
    assert reference() is None
