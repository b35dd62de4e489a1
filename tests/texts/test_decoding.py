import gzip
import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import NarrativeError
from narrative_spacy.texts.decoding import MAX_BYTES, MAX_CHARACTERS, decode
from narrative_spacy.texts.documents import ReadOptions
from narrative_spacy.texts.formats import read_text

TEXT = "“Zoë,” he said – and paid £5 at the café.\nShe didn’t stay.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_way_of_saving_gives_the_same_text(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


@given(
    st.lists(st.sampled_from([*TEXT.split(), "naïve", "CAFÉ", "—", "😀", "東京"])).map(" ".join),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_is_never_taken_for_another_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("opening", ["+/v8 ", "", "x" * 100_000])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_anywhere_is_read_right(opening, encoding):
    assert decode(f"{opening}café".encode(encoding)) == f"{opening}café"


@pytest.mark.parametrize("data", [random.Random(0).randbytes(500), b"a\0b"])
def test_binary_data_is_an_error(data):
    with pytest.raises(NarrativeError, match=r"^junk: binary data"):
        decode(data, "junk")


def test_files_gzip_and_standard_input(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_bytes(TEXT.encode("utf-16"))
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(TEXT.encode()))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("cp1252"))))
    assert {read_text(path) for path in (tmp_path / "a.txt", tmp_path / "a.txt.gz", "-")} == {TEXT}


@pytest.mark.parametrize("size", [MAX_CHARACTERS + 1, MAX_BYTES + 1])
def test_a_text_past_the_limit_is_refused(tmp_path, size):
    (tmp_path / "big.gz").write_bytes(gzip.compress(b"a" * size, 1))
    with pytest.raises(NarrativeError, match=r"big\.gz: longer than the limit of 10,000,000"):
        read_text(tmp_path / "big.gz")


def test_a_truncated_gzip_file_is_named(tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(TEXT.encode())[:30])
    with pytest.raises(NarrativeError, match=r"cut\.gz: unreadable: EOFError"):
        read_text(tmp_path / "cut.gz")


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_one_stray_byte_spoils_nothing(sample, mark):
    assert decode(mark + sample("one-stray-byte-quoted.txt")) == "“Stop!” said Ida. Tom paid £5.\n"
    assert decode(mark + sample("one-stray-byte.txt")).startswith("Zoë didn’t pay the waiter.")
    assert decode(mark + TEXT.encode() + b"\xa35") == TEXT + "£5"


@pytest.mark.parametrize("encoding", ["utf-8", "mac-roman"])
def test_line_ends_of_an_old_mac(read, encoding):
    assert decode(TEXT.replace("\n", "\r").encode(encoding)) == TEXT
    assert read("a.csv", "id,text\r1,Zoë\r".encode(encoding)) == [("1", "Zoë")]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-32", "utf-16-le", "utf-8-sig"])
@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.txt", "%s"),
        ("a.csv", "id,text\n1,%s\n"),
        ("a.jsonl", '{"text": "%s"}\n'),
        ("a.json", '[{"text": "%s"}]'),
        ("a.html", "<p>%s"),
    ],
)
def test_the_encoding_can_be_named(read, encoding, name, form):
    ((_, text),) = read(name, (form % "Dvořák left.").encode(encoding), encoding=encoding)
    assert text == "Dvořák left."


def test_a_wrong_encoding_is_never_guessed_around(read):
    assert "'utf-8' codec can't decode byte 0xe9" in read("a.txt", b"caf\xe9!", encoding="utf-8")[0]
    assert read("a.jsonl", b'{"text": "\xe9"}', encoding="utf-8") == [
        "1: holds bytes that are not utf-8"
    ]
    assert "--encoding" in read("a.txt", TEXT.encode("utf-32"))[0]


@pytest.mark.parametrize("name", ["klingon", "base64", ""])
def test_an_unknown_encoding_is_an_error(name):
    with pytest.raises(NarrativeError, match=f"no encoding is named '{name}'"):
        ReadOptions(encoding=name)
