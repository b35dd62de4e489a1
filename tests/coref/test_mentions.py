"""What the spelling of a word says about a mention, on parses written by hand."""

import pytest

from narrative_spacy.coref.builtin.feature_ranker import FeatureRanker
from narrative_spacy.coref.builtin.features import FEATURES
from narrative_spacy.coref.builtin.resolver import read
from narrative_spacy.coref.mentions import find_mentions
from narrative_spacy.coref.rules import Draft
from narrative_spacy.english.nouns import FEMALE, MALE
from narrative_spacy.parsing.repairs import tree_of
from tests.extraction.parses import parse


def subject(noun, tag="NN"):
    return find_mentions(tree_of(parse(f"the/DT/det/1 {noun}/{tag}/nsubj/2 fell/VBD/ROOT/2")))[0]


def choices(*sentences):
    """For each word that is resolved, the features of each candidate, by its latest mention."""
    tree, asked = tree_of(parse(*sentences)), {}

    def choose(options, candidates, mention):
        rows = [options.features[len(FEATURES) * n :] for n in range(1, options.size)]
        asked[tree.text[mention.head]] = {
            tree.text[trace.last.head]: dict(zip(FEATURES, row, strict=False))
            for trace, row in zip(candidates, rows, strict=True)
        }
        return 0

    read(draft := Draft(tree), FeatureRanker(draft, choose), lambda *_: 0)
    return asked


@pytest.mark.parametrize("name", ["Hansel", "Russell", "Anselm", "Tom"])
def test_an_object_is_not_its_verbs_subject_however_that_is_spelled(name):
    asked = choices(
        "Jack/NNP/nsubj/1 fell/VBD/ROOT/1", f"{name}/NNP/nsubj/1 helped/VBD/ROOT/1 him/PRP/dobj/1"
    )
    assert list(asked["him"]) == ["Jack"]


def test_a_reflexive_is_its_verbs_subject():
    doc = parse(
        "Jack/NNP/nsubj/1 fell/VBD/ROOT/1", "Tom/NNP/nsubj/1 helped/VBD/ROOT/1 himself/PRP/dobj/1"
    )
    read(draft := Draft(tree_of(doc)), FeatureRanker(draft, lambda *_: 0), lambda *_: 0)
    [cluster] = draft.entities.clusters()
    assert [draft.tree.text[mention.head] for mention in cluster] == ["Tom", "himself"]


@pytest.mark.parametrize(
    "noun, tag, gender",
    [
        ("heiress", "NN", FEMALE),
        ("postman", "NN", MALE),
        ("Frenchman", "NNP", MALE),
        ("eyewitness", "NN", 0),
        ("human", "NN", 0),
        ("tomboy", "NN", 0),
        ("German", "NNP", 0),
    ],
)
def test_an_ending_gives_a_gender_only_where_it_means_one(noun, tag, gender):
    assert subject(noun, tag).likely_gender == gender


@pytest.mark.parametrize("word, animate", [("one", True), ("none", False), ("stone", False)])
def test_a_word_that_merely_ends_in_one_is_no_person(word, animate):
    assert subject(word, "JJ").animate is animate


@pytest.mark.parametrize(
    "first, second, related",
    [("postman", "man", True), ("huntress", "cook", False), ("person", "son", False)],
)
def test_a_noun_is_related_only_to_its_compounds(first, second, related):
    asked = choices(
        *(f"the/DT/det/1 {noun}/NN/nsubj/2 fell/VBD/ROOT/2" for noun in (first, second))
    )
    assert asked[second][first]["pair.noun_kinship"] == 2 + 2 * related
