import bz2
import gzip
import io
import lzma
import sys

import pytest

from narrative_spacy import NarrativeError
from narrative_spacy.texts.formats import read_text


@pytest.mark.parametrize(
    ("suffix", "compress"),
    [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress), (".xz", lzma.compress)],
)
def test_plain_text(read, suffix, compress):
    assert read(f"fox.txt{suffix}", compress(b"[1] A fox\r\nran.")) == [("fox", "[1] A fox\nran.")]


def test_the_format_can_be_named(read):
    assert read("a.dat", "id,text\n1,Hi.\n", format="csv") == [("1", "Hi.")]
    assert read("a.jsonl", '{"Hi"}', format="text") == [("a.jsonl", '{"Hi"}')]


@pytest.mark.parametrize(
    "suffix", "txt gz xz zip tar parquet spacy xml csv html md docx epub pdf xlsx rtf".split()
)
def test_junk_under_any_name_is_one_failure(read, suffix):
    (failure,) = read(f"junk.{suffix}", b"\x89PNG\0\1\2\3" * 9)
    assert isinstance(failure, str)


@pytest.mark.parametrize(("name", "data"), [("a.jsonl", "\n"), ("a.csv", ""), ("a.csv", "id,text")])
def test_a_failed_export_is_noticed(read, name, data):
    assert read(name, data) == ["None: holds no documents"]


@pytest.mark.parametrize("name", ["page.html", "note.rtf", "story.pdf", "two-volumes.txt"])
def test_one_text_is_read_as_a_corpus_is(read, sample, root, monkeypatch, name):
    (document,) = read(name, sample(name), whole=True)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(sample(name))))
    for path in (root / "tests/data/files" / name, "-"):
        assert read_text(path) == " " * document.offset + document.text


def test_a_corpus_is_not_one_text(root):
    with pytest.raises(NarrativeError, match=r"dialogue\.tsv: holds several documents"):
        read_text(root / "tests/data/files/dialogue.tsv")


@pytest.mark.parametrize(
    ("name", "module"),
    [
        ("a.docx", "mammoth"),
        ("a.rtf", "striprtf.striprtf"),
        ("a.pdf", "pdfminer.converter"),
        ("a.xlsx", "python_calamine"),
    ],
)
def test_a_missing_extra_is_named(read, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    assert "pip install '.[documents]'" in read(name, "x")[0]
