import gzip
import re

import pytest
from typer.testing import CliRunner

import narrative_spacy
from narrative_spacy.cli.app import app
from narrative_spacy.coref import lexicon
from narrative_spacy.coref.training.corpora import read_folder
from narrative_spacy.english.nouns import FEMALE, MALE
from narrative_spacy.errors import NarrativeError

CONLL = """#begin document (x); part 0
x\t0\t0\tHer\t_\t(0|(1)
x\t0\t1\tson\t_\t0)
x\t0\t2\tran\t_\t

x\t0\t0\tHe\t_\t(0)
#end document
"""
CONLLU = """# text = Her son's gone
1\tHer\t_\t_\t_\t_\t2\t_\t_\tEntity=(4-person-new(5-person-new)
2-3\tson's\t_\t_\t_\t_\t_\t_\t_\t_
2\tson\t_\t_\t_\t_\t4\t_\t_\tEntity=4)|SpaceAfter=No
3\t's\t_\t_\t_\t_\t4\t_\t_\t_
"""


@pytest.mark.parametrize("saved", [CONLL, "\ufeff" + CONLL.replace("\n", "\r\n")])
def test_reads_litbank(tmp_path, saved):
    (tmp_path / "a.conll.gz").write_bytes(gzip.compress(saved.encode()))
    (document,) = read_folder(tmp_path)
    assert document.spans == [(0, 0, "1"), (0, 1, "0"), (3, 3, "0")]
    assert document.sent_starts == [True, False, False, True]
    assert not document.things_marked


def test_reads_gum(tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    (document,) = read_folder(tmp_path)
    assert (document.words, document.spaces) == (["Her", "son", "'s"], [True, False, True])
    assert document.spans == [(0, 0, "5"), (0, 1, "4")]
    assert document.things_marked


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.txt", CONLL, "not a folder with .conll"),
        ("a.conll", CONLL.replace("(0|", ""), "a.conll: is not UTF-8 CoNLL"),
        ("a.conll.gz", CONLL, "a.conll.gz: is not UTF-8 CoNLL"),
        ("a.conll", "", "a.conll: has no coreference"),
    ],
)
def test_bad_annotation_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(NarrativeError, match=cause):
        read_folder(tmp_path)


def test_the_command_writes_weights_that_resolve(tmp_path):
    story = (
        'Ida1 met Tom2 . " I1 like you2 , " she1 said . " You1 amuse me2 . " He2 bowed . '
        "Ida1 left . The child1 ran . She1 fell and she1 wept . Ida1 slept ."
    )
    words = (re.fullmatch(r"(\D+)(\d)?", word).groups() for word in story.split())
    lines = [
        f"x\t0\t0\t{word}\t_\t{f'({n})' if n else ''}\n" + "\n" * (word == ".") for word, n in words
    ]
    for name in "abc":
        (tmp_path / f"{name}.conll").write_text("".join(lines))
    weights = tmp_path / "out" / "coref.npz"
    result = CliRunner().invoke(app, ["train-coref", str(tmp_path), "-o", str(weights)])
    assert result.exit_code == 0, result.output
    doc = narrative_spacy.load(model=None, coref_weights=weights)("Ida met Tom. He bowed.")
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Tom", "He"]


def test_too_little_annotation_is_named(tmp_path):
    (tmp_path / "a.conll").write_text(CONLL)
    result = CliRunner().invoke(app, ["train-coref", str(tmp_path), "-o", str(tmp_path / "w.npz")])
    assert "too little annotation" in str(result.exception)


def test_the_bundled_lexicon():
    assert [lexicon.is_animate(w) for w in ("miller", "fox", "steak", "zzz")] == [1, 1, 0, 0]
    genders = [lexicon.name_gender(name) for name in ("HANS", "Greta", "London")]
    assert genders == [MALE, FEMALE, 0]
