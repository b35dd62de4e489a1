import gzip
import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import NarrativeError
from narrative_spacy.texts.decoding import MAX_BYTES, MAX_CHARACTERS, decode, read_text

TEXT = "“Zoë,” he said – and paid £5 at the café.\nShe didn’t stay.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_text(encoding, line_end):
    assert decode(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


@given(
    st.text(st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufeff")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_is_never_taken_for_another_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("opening", ["+/v8 ", "", "x" * 100_000])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_anywhere_is_read_right(opening, encoding):
    assert decode(f"{opening}café".encode(encoding)) == f"{opening}café"


@pytest.mark.parametrize("data", [random.Random(0).randbytes(500), b"a\0b", bytes(range(1, 32))])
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
    with pytest.raises(NarrativeError, match=r"cut\.gz: damaged gzip"):
        read_text(tmp_path / "cut.gz")
