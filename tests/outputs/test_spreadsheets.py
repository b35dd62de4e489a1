import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import NarrativeError
from narrative_spacy.outputs.kinds import DRAFT
from narrative_spacy.outputs.spreadsheets import unescaped, write_csv
from narrative_spacy.texts.inputs import find_inputs


def test_the_bytes_that_excel_needs(tmp_path):
    write_csv(tmp_path / "t.csv", ["name", "bits"], [["Zoë", -1.5], ["=1+1", 2], ["a;=b", None]])
    expected = '\ufeffname,bits\r\n"Zoë",-1.5\r\n"\'=1+1",2\r\n"a;=b",""\r\n'
    assert (tmp_path / "t.csv").read_bytes() == expected.encode()
    assert pd.read_csv(tmp_path / "t.csv")["bits"].sum() == 0.5


@given(st.text("=+-@'\" \t\r\n,;a＝"))
def test_no_cell_is_a_formula_and_each_reads_back(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("csv") / "t.csv"
    write_csv(path, ["text"], [[text]])
    with path.open(encoding="utf-8-sig", newline="") as stream:
        _, [cell] = csv.reader(stream)
    assert not cell.lstrip().startswith(tuple("=+-@＝"))
    assert unescaped(cell) == text


def test_only_the_same_table_is_replaced_and_never_a_draft(tmp_path):
    path = tmp_path / "t.csv"
    write_csv(path, ["a"], [[1]])
    write_csv(path, ["a"], [[2]])
    with pytest.raises(NarrativeError, match="is not such a table"):
        write_csv(path, ["b"], [[3]])
    with pytest.raises(NarrativeError, match="may hold your changes"):
        write_csv(path, ["a"], [[3]], DRAFT)
    assert path.read_text("utf-8-sig").split() == ["a", "2"]


def test_a_table_is_replaced_by_the_same_with_passages_and_back(tmp_path):
    for header in (["a"], ["a", "passage"], ["a"]):
        write_csv(tmp_path / "t.csv", header, [])
        assert list(pd.read_csv(tmp_path / "t.csv")) == header


def test_our_table_in_a_corpus_folder_is_no_input(tmp_path):
    write_csv(tmp_path / "quotes.csv", ["text"], [["Go away."]])
    (tmp_path / "stories.csv").write_text("text\nTom left.\n")
    assert [file.path.name for file in find_inputs([tmp_path], tmp_path / "out")] == ["stories.csv"]
