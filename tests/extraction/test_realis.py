# ruff: noqa: E501
import json
from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from narrative_spacy import NarrativeError
from narrative_spacy.cli.app import app
from narrative_spacy.coref.training.datasets import text_digest
from narrative_spacy.extraction.events import predicates
from narrative_spacy.extraction.realis import classifier
from narrative_spacy.extraction.realis.features import reads_as_fiction
from narrative_spacy.extraction.realis.grammar import irrealis_cause
from narrative_spacy.extraction.realis.labels import read_marked_texts
from narrative_spacy.extraction.realis.training import train_realis
from narrative_spacy.outputs.weights import WeightsFormat
from narrative_spacy.parsing.repairs import tree_of
from tests.extraction.parses import parse

# fmt: off
CAUSES = [
    ("modal", "I/PRP/nsubj/2 would/MD/aux/2 flee/VB/ROOT/2 and/CC/cc/2 hide/VB/conj/2"),
    (None, "I/PRP/nsubj/2 could/MD/aux/2 flee/VB/ROOT/2 but/CC/cc/2 hid/VBD/conj/2"),
    ("condition", "if/IN/mark/2 I/PRP/nsubj/2 came/VBD/ROOT/2 and/CC/cc/2 hid/VBD/conj/2"),
    ("condition", "Go/VB/ROOT/0 had/VBD/aux/3 I/PRP/nsubj/3 known/VBN/advcl/0"),
    ("intention", "I/PRP/nsubj/1 refuse/VBP/ROOT/1 to/TO/aux/3 speak/VB/xcomp/1"),
    (None, "I/PRP/nsubj/1 manage/VBP/ROOT/1 to/TO/aux/3 speak/VB/xcomp/1"),
    ("intention", "I/PRP/nsubj/1 insist/VBP/ROOT/1 on/IN/prep/1 going/VBG/pcomp/2"),
    ("question", "Did/VBD/aux/2 I/PRP/nsubj/2 speak/VB/ROOT/2 ?/./punct/2"),
    ("supposition", "I/PRP/nsubj/1 dream/VBP/ROOT/1 I/PRP/nsubj/3 flew/VBD/ccomp/1"),
    ("habit", "I/PRP/nsubj/2 often/RB/advmod/2 sang/VBD/ROOT/2"),
]
# fmt: on


@pytest.mark.parametrize(("cause", "sentence"), CAUSES)
def test_grammar_rules_out_the_last_verb(cause, sentence):
    tree = tree_of(parse(sentence))
    verb = max(word for word, pos in enumerate(tree.pos) if pos == "VERB")
    assert irrealis_cause(tree, verb) == cause


@pytest.mark.parametrize(
    ("text", "happened"),
    [
        ("Tom swore to marry Ida. If he killed the squire, he would hang.", "swear"),
        ('"I sold the cow," said Michael. "Sell the goat too!"', "sell say"),
        ("She saw a puppy and managed to catch it. She left without paying.", "see manage catch leave"),
        ("The hunter fired. Wolves eat sheep.", "fire"),
        ("Acme acquired Beta on Monday. Its shares rose 5%. It owns two mills.", "acquire rise"),
        ("John enters the bank and shoots the guard. He flees.", "enter shoot flee"),
    ],
)  # fmt: skip
def test_what_happened(nlp, text, happened):
    found = predicates(tree_of(nlp(text)))
    assert [each["verb"] for each in found if each["realis"]] == happened.split()


@given(st.dictionaries(st.integers(0, 500), st.floats(-9, 9)))
def test_neighbour_means_are_weighted_means(scores):
    verbs = sorted(scores)
    for verb, share in zip(
        verbs, classifier.neighbour_means(verbs, [*map(scores.get, verbs)]), strict=True
    ):
        votes = [(classifier._PRIOR_WEIGHT, classifier._PRIOR)] + [
            (exp(-abs(verb - other) / classifier._DECAY_WORDS), 1 / (1 + exp(-scores[other])))
            for other in verbs
            if other != verb
        ]
        assert share == pytest.approx(sum(a * b for a, b in votes) / sum(a for a, _ in votes))


def test_training_learns_its_labels(tmp_path):
    lines = "Tom O\nsang {}\n. O\n\nIda O\nslept {}\n. O\n\n".format("EVENT", "O") * 9
    for number in range(5):
        (tmp_path / f"{number}.tsv").write_text(lines.replace(" ", "\t"), newline="\r\n")
    done = CliRunner().invoke(app, ["train-realis", str(tmp_path), "-o", str(tmp_path / "w.npz")])
    assert done.exit_code == 0
    weights = classifier.RealisClassifier.load(tmp_path / "w.npz").weights
    assert weights["verb=sing"] > 0 > weights["verb=sleep"]

    (tmp_path / "0.tsv").write_text("Tom\tB-PER\n")
    with pytest.raises(NarrativeError, match=r"0\.tsv: is not UTF-8 lines"):
        train_realis([tmp_path], "en_core_web_md")


def test_offsets_mark_a_text_that_is_found_by_its_digest(tmp_path, nlp):
    text, labels, texts = "Tom sang. Ida slept.", tmp_path / "l.jsonl", tmp_path / "t.jsonl"
    labels.write_text(json.dumps({"id": "a", "digest": text_digest(text), "end": 9, "realis": [4]}))
    texts.write_text(json.dumps({"text": text}))
    [(doc, events)] = read_marked_texts(labels, [texts], nlp)
    assert (doc.text, events) == ("Tom sang.", {1})
    with pytest.raises(NarrativeError, match="the text of a is in none of the --texts files"):
        read_marked_texts(labels, [], nlp)


def test_fiction_is_told_by_its_pronouns():
    assert reads_as_fiction(tree_of(parse(*["I/PRP/nsubj/1 ran/VBD/ROOT/1"] * 9)))
    assert not reads_as_fiction(tree_of(parse(*["Acme/NNP/nsubj/1 fell/VBD/ROOT/1"] * 9)))


def test_weights_for_fiction_are_stored_and_older_formats_serve_both_genres(tmp_path):
    general, path = classifier.RealisClassifier({"": 0.5}), tmp_path / "w.npz"
    both = classifier.RealisClassifier({"": 1.0}, for_fiction=general)
    both.save(path)
    assert classifier.RealisClassifier.load(path) == both
    assert both.for_genre(fiction=True) == general != both.for_genre(fiction=False)

    values = {"features": [""], "weights": np.float16([0.5]), "mixture": [1.0, 0.0, 0.0]}
    path.write_bytes(WeightsFormat("realis", version=1).to_bytes(values))
    assert classifier.RealisClassifier.load(path).for_genre(fiction=True) == general

    np.savez(path, realis_features=np.uint8([]), weights=values["weights"], mixture=[1.0, 0.0, 0.0])
    assert classifier.RealisClassifier.load(path) == general
