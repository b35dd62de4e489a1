import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.texts.decoding import MAX_CHARACTERS, TOO_LONG

CELL = st.text('ab é“,;|\t"\n', max_size=20)


@given(
    texts=st.lists(CELL, min_size=1, max_size=4),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    header=st.sampled_from([["id", "text"], ["ID", "Text "], ["Id", "TEXT", ""]]),
    title=st.sampled_from([[], [["Stories, by year"], []], [["Text", ""]], [["sep=;"]]]),
    blank=st.sampled_from([[], [[]], [["", ""]]]),
)
def test_a_sheet_as_people_save_it(
    read, texts, separator, encoding, line_end, header, title, blank
):
    stories = [(str(number), text) for number, text in enumerate(texts)]
    sheet = io.StringIO()
    rows = [*title, header, *(row for story in stories for row in [*blank, story])]
    csv.writer(sheet, delimiter=separator, lineterminator=line_end).writerows(rows)
    assert read("a.csv", sheet.getvalue().encode(encoding)) == stories


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("a.tsv", 'id\ttext\n1\t"Hi," she said.\n', '"Hi," she said.'),
        ("a.csv", 'id, text\n1, "Hi, Ben."\n', "Hi, Ben."),
        ("a.csv", ",id,text,kind\n0,1,Hi.,text\n", "Hi."),
        ("a.csv", "id,text\n1,Hi.\nid,text\n", "Hi."),
        ("a.txt", "id\ttext\r\n1\tHi.\r\n".encode("utf-16"), "Hi."),
    ],
)
def test_odd_but_clear_tables(read, name, data, text):
    assert read(name, data) == [("1", text)]


def test_one_column_needs_no_quotes(read):
    assert read("a.csv", "text\nHi, Ben; bye.\n") == [("a.csv:2", "Hi, Ben; bye.")]


def test_a_stray_quote_or_comma_costs_one_row(read):
    assert read("a.csv", 'id,text\n1,"Hi.\n2,"Bye."\n3,Oh, no.\n4\n5,Yes.\n') == [
        "2: unbalanced quotes",
        ("2", "Bye."),
        "4: 3 cells under 2 headers; put quotes around text that holds the separator",
        "5: field 'text' holds null, not text",
        ("5", "Yes."),
    ]


def test_a_missing_column_names_the_others(read):
    (failure,) = read("a.csv", "My stories\nid;story\n1;One day, a fox ran off, far away, alone.\n")
    assert "no field 'text'; the fields are 'id', 'story'" in failure


def test_two_text_columns_are_ambiguous(read):
    assert "2 fields are named 'text'" in read("a.csv", "text,text\na,b\n")[0]


def test_reading_goes_on_after_a_cell_past_the_limit(read):
    cell = ("a," * (MAX_CHARACTERS // 100) + "\n") * 52
    failure = f"2: the cell that runs to line 54 is {TOO_LONG}"
    assert read("a.csv", f'id,text\n1,"{cell}"\n2,Hi.\n') == [failure, ("2", "Hi.")]
