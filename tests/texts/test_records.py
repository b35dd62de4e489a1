import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from narrative_spacy.texts.decoding import MAX_BYTES, MAX_CHARACTERS, TOO_LONG

STORIES = [("a", "Zoë said “no”.\nShe left."), ("2", "Ben paid £5.")]
RECORDS = [{"id": "a", "text": STORIES[0][1]}, {"id": 2, "text": STORIES[1][1]}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.jsonl", LINES),
        ("a.JSONL", LINES.encode("utf-8-sig")),
        ("a.jsonl", LINES.encode("utf-8-sig").replace(b"\n", b"\n\xef\xbb\xbf")),
        ("a.jsonl", LINES.encode("utf-16")),
        ("a.jsonl", LINES.encode("utf-16-be")),
        ("a.jsonl", LINES.encode("cp1252")),
        ("a.jsonl", LINES.replace("\n", "\r\n \r\n")),
        ("a.jsonl", LINES.replace("\n", "\r").rstrip()),
        ("a.jsonl", LINES.replace('"text"', '"Text"').replace('"id"', '"ID"')),
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("a.json", LINES),
        ("a.jsonl", json.dumps(RECORDS, indent=2)),
        ("a.txt", LINES),
        ("a.json", json.dumps(RECORDS, indent=2).encode("utf-16")),
    ],
)
def test_json_as_people_save_it(read, name, data):
    assert read(name, data) == STORIES


def test_a_bad_line_is_listed_and_spoils_no_other(read):
    bad = (
        b'{"text": "cut\n\xff\x00\x81\n[1]\n{"body": "x", "id": 1}\n{"text": null}\n' + b"[" * 10**5
    )
    *failures, first, second = read("a.jsonl", bad + b"\n" + LINES.encode())
    assert [first, second] == STORIES
    causes = ["broken JSON", "binary", "expected an object", "no field", "field 'text' holds null"]
    for line, (failure, cause) in enumerate(zip(failures, [*causes, "broken"], strict=True), 1):
        assert failure.startswith(f"{line}: {cause}")
    assert "the fields are 'body', 'id'; choose one with --text-field" in failures[3]


def test_fields_can_be_chosen(read):
    line = '{"Story ID": 0, "body": "Hi."}'
    assert read("a.jsonl", line, text_field="body", id_field="story_id") == [("0", "Hi.")]
    assert read("a.jsonl", line, text_field="body") == [("a.jsonl:1", "Hi.")]
    assert "--id-field" in read("a.jsonl", line, text_field="body", id_field="key")[0]


def test_half_an_emoji_keeps_its_place(read):
    assert read("a.jsonl", r'{"id": "\ud83d", "text": "a\ud83db"}') == [("\ufffd", "a\ufffdb")]


@pytest.mark.parametrize("size", [MAX_CHARACTERS + 1, MAX_BYTES + 1])
def test_reading_goes_on_after_a_line_past_the_limit(read, size):
    data = gzip.compress(b'{"text": "' + b"a" * size + b'"}\n' + LINES.encode(), 1)
    assert read("a.jsonl.gz", data) == [f"1: {TOO_LONG}", *STORIES]


def test_a_truncated_file_keeps_what_came_before(read):
    *documents, failure = read("a.jsonl.gz", gzip.compress(LINES.encode() * 5000)[:-200])
    assert documents[:2] == STORIES
    assert failure.startswith(f"{len(documents) + 1}: from here on, unreadable: EOFError")


def test_parquet(read):
    sink = io.BytesIO()
    pq.write_table(pa.table({"ID": [1, 2], "Text": ["Hi.", None]}), sink)
    assert read("a.parquet", sink.getvalue()) == [
        ("1", "Hi."),
        "2: field 'Text' holds null, not text",
    ]
    assert "the fields are 'ID', 'Text'" in read("a.parquet", sink.getvalue(), text_field="b")[0]
