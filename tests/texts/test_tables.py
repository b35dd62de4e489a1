import csv
import io
from functools import partial

import openpyxl
import pytest
from hypothesis import assume, given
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
    # With tabs between cells, such a cell is also two rows of an unquoted table.
    assume(separator != "\t" or not any("\n" in text and "\t" in text for text in texts))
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
        "5: the row ends before the column 'text'",
        ("5", "Yes."),
    ]


def test_a_missing_column_names_the_others(read):
    (failure,) = read("a.csv", "My stories\nid;story\n1;One day, a fox ran off, far away, alone.\n")
    assert "no field 'text'; the fields are 'id', 'story'" in failure


def test_two_text_columns_are_ambiguous(read):
    assert "2 fields are named 'text'" in read("a.csv", "text,text\na,b\n")[0]


def test_reading_goes_on_after_a_cell_past_the_limit(read, monkeypatch, request):
    monkeypatch.setattr("narrative_spacy.texts.tables.MAX_BYTES", 5000)
    request.addfinalizer(partial(csv.field_size_limit, csv.field_size_limit(5000)))
    cell = ("a," * 50 + "\n") * 52
    failure = f"2: the cell that runs to line 54 is {TOO_LONG}"
    assert read("a.csv", f'id,text\n1,"{cell}"\n2,Hi.\n') == [failure, ("2", "Hi.")]


@pytest.mark.parametrize(
    ("name", "row"), [("a.csv", "2,{}"), ("a.csv", '2,"{}"'), ("a.tsv", '2,He said "{}')]
)
def test_an_oversized_cell_on_one_line_costs_one_row(read, name, row):
    table = f"id,text\n1,Hi.\n{row.format('a' * (MAX_CHARACTERS + 1))}\n3,Bye.\n"
    data = table.replace(",", "\t") if name == "a.tsv" else table
    assert read(name, data) == [("1", "Hi."), f"3: {TOO_LONG}", ("3", "Bye.")]


def test_speech_in_an_unquoted_table_swallows_no_row(read, sample):
    rows = [("1", '"Stop, Tom said. He hid.'), ("2", "Ida baked bread."), ("3", 'Omar said no"')]
    assert read("a.tsv", sample("dialogue.tsv")) == [*rows, ("4", '"Run!" cried Ann.')]
    late = "id\ttext\n" + "0\tHi.\n" * 60 + "".join("\t".join(row) + "\n" for row in rows)
    assert read("a.tsv", late)[60:] == rows


def test_quotes_stay_in_an_unquoted_table_and_go_in_a_quoted_one(read):
    assert read("a.tsv", 'id\ttext\n1\t"No."\n2\tHe said "yes".\n')[0] == ("1", '"No."')
    assert read("a.tsv", 'id\ttext\n1\t"Hi.\n\tSay ""no""."\n') == [("1", 'Hi.\n\tSay "no".')]


def workbook(**sheets):

    book, data = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "old" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def test_a_workbook(read):
    rows = [["My stories"], [], [None, "ID", "Text "], [None, 7, "Hi,\nBen.", "check"], []]
    data = workbook(notes=[["by Ann"]], tales=[*rows, [None, None, "Bye."]], old=rows)
    assert read("a.xlsx", data) == [("7", "Hi,\nBen."), ("a.xlsx:6", "Bye.")]
    assert "no field 'body'" in read("a.xlsx", data, text_field="body")[0]


def test_every_sheet_with_the_column_is_read(read):
    data = workbook(one=[["text"], ["Hi."]], two=[["text"], ["Bye."]])
    assert read("a.xlsx", data) == [("a.xlsx/one:2", "Hi."), ("a.xlsx/two:2", "Bye.")]


def test_a_short_row_and_an_empty_workbook_are_named(read):
    found = read("a.csv", "id,text,year\n1,Ida sang.\n```\n")
    assert found == [("1", "Ida sang."), "3: the row ends before the column 'text'"]
    assert read("a.xlsx", b"") == ["None: holds no documents"]
