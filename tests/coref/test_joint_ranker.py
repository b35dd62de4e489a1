"""The resolver with an encoder's probabilities, which these tests give by hand."""

from narrative_spacy.coref.builtin.resolver import resolve
from narrative_spacy.coref.encoder.antecedents import Distribution
from narrative_spacy.coref.encoder.markables import SPEAKER, Markables
from narrative_spacy.coref.mentions import Mention
from narrative_spacy.coref.rules import Draft
from narrative_spacy.coref.weights import bundled_weights
from narrative_spacy.parsing.repairs import tree_of
from tests.coref.passages import encoder_that_finds

EARLIER = "earlier"


def resolved(nlp, text, links):
    """The draft after an encoder that is sure of `links`, and calls all else new.

    `links` maps a word, or SPEAKER for the last turn, to an earlier word or to EARLIER.
    """
    tree = tree_of(nlp(text))
    draft = Draft(tree)
    items = Markables.of(draft.dialogue).items
    named = {tree.text[item.head]: item for item in reversed(items) if isinstance(item, Mention)}
    for turn in draft.dialogue.turns:
        named[SPEAKER] = turn, SPEAKER
    found = dict.fromkeys(items, Distribution(1, 0, {}, 0))
    for anaphor, target in links.items():
        found[named[anaphor]] = (
            Distribution(0, 1, {}, named[anaphor].head)
            if target == EARLIER
            else Distribution(0, 0, {named[target]: 1}, 0)
        )
    resolve([draft], bundled_weights(), encoder_that_finds(found))
    return draft


def clusters(nlp, text, links):
    draft = resolved(nlp, text, links)
    return [[draft.tree.text[m.head] for m in cluster] for cluster in draft.entities.clusters()]


def test_the_encoder_chooses_between_two_people(nlp):
    for name in ("Tom", "Peter"):
        assert clusters(nlp, "Tom met Peter at noon. He smiled.", {"He": name}) == [[name, "He"]]


def test_it_links_nouns_that_the_features_never_consider(nlp):
    text = "Ida bought a van. The vehicle broke down."
    assert clusters(nlp, text, {}) == []
    assert clusters(nlp, text, {"vehicle": "van"}) == [["van", "vehicle"]]


def test_it_cannot_give_an_entity_two_genders(nlp):
    found = clusters(nlp, "The queen met the king. He smiled.", {"He": "queen"})
    assert found == [["king", "He"]]


def test_they_may_be_one_firm_but_not_one_man(nlp):
    links = {"They": "bank"}
    assert clusters(nlp, "The bank called. They want money.", links) == [["bank", "They"]]
    assert clusters(nlp, "The king called. They want money.", {"They": "king"}) == []


def test_it_cannot_join_nouns_with_different_owners(nlp):
    text, links = "Ann shook her head. Tom bent his Head.", {"her": "Ann", "his": "Tom"}
    assert clusters(nlp, text, links | {"Head": "head"}) == [["Ann", "her"], ["Tom", "his"]]


def test_the_features_choose_among_entities_beyond_its_reach(nlp):
    text = "A miller owned a mill. Rain fell. The Miller slept."
    assert clusters(nlp, text, {}) == []
    assert clusters(nlp, text, {"Miller": EARLIER}) == [["miller", "Miller"]]


def test_it_places_a_pronoun_that_the_dialogue_leaves_unknown(nlp):
    text = "Ida sat alone. The sign said that you must wait."
    assert clusters(nlp, text, {}) == []
    assert clusters(nlp, text, {"you": "Ida"}) == [["Ida", "you"]]


def test_it_chooses_the_speaker_of_an_untagged_turn(nlp):
    for name in ("Tom", "Ann"):
        draft = resolved(nlp, 'Tom sat down beside Ann.\n\n"I am tired."', {SPEAKER: name})
        [turn] = draft.dialogue.turns
        assert name in [draft.tree.text[m.head] for m in turn.speaker.current.mentions]


def test_it_cannot_join_the_subject_of_a_verb_with_its_object(nlp):
    assert clusters(nlp, "Ida sat alone. I thank you.", {"you": "I"}) == []
    assert clusters(nlp, "A van hit the vehicle.", {"vehicle": "van"}) == []
