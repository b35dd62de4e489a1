from itertools import permutations

import pytest

from narrative_spacy import NarrativeError
from narrative_spacy.cli.data import train_coreferee
from narrative_spacy.coref.coreferee.linker import Linker
from narrative_spacy.coref.coreferee.weights import CorefereeWeights
from narrative_spacy.parsing.repairs import tree_of


def write_corpus(folder, marks):
    """Texts such as "Tom met John . He smiled .", with each word's entity from `marks`."""
    folder.mkdir()
    for first, second in permutations(["Tom", "John", "Peter", "Paul", "Henry"], 2):
        words = [first, "met", second, ".", "He", "smiled", "."]
        lines = [f"text\t0\t{i}\t{word}\t{marks.get(i, '_')}\n" for i, word in enumerate(words)]
        lines.insert(4, "\n")
        (folder / f"{first}-{second}.conll").write_text("".join(lines))
    return folder


@pytest.mark.parametrize("answer", [0, 2])
def test_it_learns_whom_the_corpus_prefers(md, tmp_path, answer):
    corpus = write_corpus(tmp_path / "corpus", {0: "(0)", 2: "(2)", 4: f"({answer})"})
    train_coreferee(corpus, tmp_path / "weights", "en_core_web_md")
    doc = md("George met Robert. He smiled.")
    linker = Linker(CorefereeWeights.load(tmp_path / "weights"))
    assert list(linker.links(doc, tree_of(doc))) == [(4, answer)]


def test_a_corpus_without_linked_pronouns_writes_nothing(tmp_path):
    corpus = write_corpus(tmp_path / "corpus", {0: "(0)"})
    with pytest.raises(NarrativeError, match="marked antecedent"):
        train_coreferee(corpus, tmp_path / "weights", "en_core_web_md")
    assert not (tmp_path / "weights").exists()


def test_a_folder_of_other_files_is_not_replaced(tmp_path):
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(NarrativeError, match="choose a new or empty folder"):
        train_coreferee(tmp_path / "corpus", tmp_path)
