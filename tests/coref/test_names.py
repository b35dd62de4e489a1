"""Which names are one character's. The passages are model-written.

Equal marks (¹, ², ³) follow the heads of mentions of one entity, and different marks of different.
"""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.coref.cast.cooccurrence import scene_overlap
from narrative_spacy.coref.cast.name_forms import Form
from narrative_spacy.coref.mentions import NAME, Mention
from narrative_spacy.coref.proper_names import find_names
from narrative_spacy.coref.rules import Draft
from narrative_spacy.english.nouns import FEMALE, MALE
from narrative_spacy.parsing.repairs import tree_of
from tests.coref.passages import parsed
from tests.extraction.parses import parse

MARKS = "¹²³"
ELSEWHERE = "Somebody sang and nobody listened. " * 180


def entities_by_mark(nlp, passage):
    """For each mark, the entities of the names that end before it."""
    tree = parsed(nlp, re.sub(f"[{MARKS}]", "", passage))
    entities = Draft(tree).entities
    ending_at = {m.proper.end - 1: entities.of[m] for m in entities.mentions if m.proper}
    found, rest = {}, "".join(passage.split())
    for word, text in enumerate(tree.text):
        rest = rest.removeprefix(text)
        if rest and rest[0] in MARKS:
            found.setdefault(rest[0], set()).add(ending_at[word])
            rest = rest[1:]
    return found


# fmt: off
PASSAGES = {
    "doctor and mister": "We saw Mr. Holt¹. We saw Dr. Holt². " * 3,
    "a doctor once called mister": "We saw Dr. Holt¹. " * 3 + "We saw Mr. Holt¹.",
    "aunt and wife": "We saw Mrs. Holt¹. We saw Aunt Holt². " * 3,
    "a rank in a family": "We saw John Holt¹. We saw Peter Holt². " * 10 + "We saw Squire Holt³.",
    "a wife beside a daughter": "We saw Ida Holt¹. We saw Miss Holt¹. " * 2
        + "We saw Joan Holt². We saw Mrs. Holt².",
    "a title in other scenes": "We saw Aunt Holt¹. " * 10 + ELSEWHERE + "We saw Ida Holt². " * 10,
    "a saint in a name": "We saw St. John Holt¹. We saw John Gray². We saw St. John¹. "
        "We saw John².",
    "an elided particle": "We saw Hugh d'Arcy¹. We thanked Hugh¹. We paid Mr. d'Arcy¹.",
    "a diminutive": "Then Joan Holt¹ came in. “Sit down, Joanie¹,” said Tom.",
    "another spelling of a nickname": "We saw Ellen Holt¹. We saw Nelly Holt¹.",
    "sisters with alike names": "We saw Mary Holt¹. We saw Martha Holt².",
    "a quoted nickname": 'We saw Gerald "Moose" Tully¹. We thanked Moose¹.',
    "a surname that is also a first name": "We saw Mary Clark¹. We thanked Clark¹.",
    "a described name": "They rescued retired teacher Paul Okafor¹. We thanked Okafor¹.",
    "generations": "We saw Amos Reed Jr.¹ there. We saw Amos Reed, Senior², there. "
        "We paid Reed Jr.¹ there.",
    "an acronym": "The Rural Teachers Union¹ met. We blamed the RTU¹ and the NHA².",
    "an acronym with a connector": "The Department¹ of Justice sued. We blamed the DOJ¹.",
    "bodies with one noun": "The Bank¹ of England paused. The Bank² of Japan cut rates.",
    "no capitals": "so i met susan webb¹ at noon. then susan¹ called tom².",
    "an answer among others": "“Come in, Miss Holt¹,” said Ann.\n\n“Yes,” said Lucy¹.\n\n" * 3
        + "“Stay, Miss Holt¹,” said Ann.\n\n“Do,” said Mr. Gray².\n\nNobody spoke.\n\n" * 3,
}
# fmt: on


@pytest.mark.parametrize("kind", PASSAGES)
def test_names_are_grouped_by_character(nlp, kind):
    groups = entities_by_mark(nlp, PASSAGES[kind]).values()
    assert {len(group) for group in groups} == {1}
    assert len(set().union(*groups)) == len(groups)


def test_the_pronouns_of_a_book_outweigh_the_list_of_first_names(nlp):
    text = "Then Hazel¹ raised his hat. " * 9 + "Then Hazel took her hand. " * 3
    found = entities_by_mark(nlp, text + "We saw Hazel Holt¹. We saw Mrs. Hazel Holt².")
    assert [[entity.gender for entity in group] for group in found.values()] == [[MALE], [FEMALE]]


def test_a_number_tells_names_apart_and_is_shown(nlp):
    doc = nlp("Flight 210 landed safely. Flight 340 crashed. Flight 210 departed again.")
    chains = {chain.name: len(chain.events) for chain in doc._.event_chains}
    assert chains == {"Flight 210": 2, "Flight 340": 1}


@pytest.mark.parametrize(
    ("noun", "number", "suffix"),
    [("Witness", "2", "2"), ("Sept.", "11", ""), ("March", "3", ""), ("Euro", "2008", "")],
)
def test_a_date_is_no_numbered_name(noun, number, suffix):
    tree = tree_of(parse(f"{noun}/NNP/nsubj/2 {number}/CD/nummod/0 came/VBD/ROOT/2"))
    assert [name.suffix for name in find_names(tree)] == [suffix]


places = st.lists(st.integers(0, 9999), min_size=1, max_size=20)


@given(places, places)
def test_scene_overlap_is_symmetric_and_greatest_for_equal_names(one, other):
    a, b = ([Form("", ("x",), "", [Mention(w, NAME, "x") for w in ws])] for ws in (one, other))
    assert scene_overlap(a, b) == pytest.approx(scene_overlap(b, a))
    assert 0 <= scene_overlap(a, b) <= scene_overlap(a, a) + 1e-9 == pytest.approx(1)
