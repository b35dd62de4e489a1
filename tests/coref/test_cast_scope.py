"""Where the rows of a cast file hold."""

import csv
import warnings
from itertools import permutations

import pytest

from narrative_spacy.analysis.cast_draft import HEADER, draft_cast
from narrative_spacy.coref.cast.cast_sections import SectionIndex
from narrative_spacy.coref.cast.cast_table import CastRow, read_cast
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.spreadsheets import write_csv

pytestmark = pytest.mark.filterwarnings("ignore:the cast file")

CHAPTERS = """CHAPTER I

I woke. The sailor sang.

CHAPTER II

I ate. The sailor danced.

CHAPTER III

I slept. The sailor wept.
"""
COLUMNS = "alias,character,gender,section,doc_id\n"


@pytest.fixture
def with_cast(nlp, tmp_path, monkeypatch):
    """Runs the pipeline on a text, as document "a", with the content of a cast file or its rows."""

    def run(cast, text=CHAPTERS):
        if isinstance(cast, str):
            (tmp_path / "cast.csv").write_text(cast, "utf-8")
            cast = read_cast(tmp_path / "cast.csv")
        resolver = nlp.get_pipe("narrative_coref")
        resolver.open()
        monkeypatch.setattr(resolver, "cast", cast)
        doc = nlp.make_doc(text)
        doc.user_data["id"] = "a"
        return nlp(doc)

    return run


def narrators(doc):
    return [section.narrator and section.narrator.name for section in doc._.sections]


def name_of(doc, verb):
    return next(c.name for c in doc._.event_chains if verb in [event.verb for event in c.events])


@pytest.mark.parametrize(
    "rows", list(permutations(["sailor,Any,,,", "sailor,Own,,,a", "sailor,Second,,CHAPTER II,a"]))
)
def test_the_more_specific_row_wins_in_any_order(with_cast, rows):
    with warnings.catch_warnings():
        warnings.simplefilter("error")  # the row that loses is not reported as never occurring
        doc = with_cast(COLUMNS + "\n".join(rows))
    assert [name_of(doc, verb) for verb in ("sing", "dance", "weep")] == ["Own", "Second", "Own"]


@pytest.mark.parametrize("rows", list(permutations(["I,Any,,Chapter,", "I,Ann,,Chapter 2,"])))
def test_the_narrower_section_wins_in_any_order(with_cast, rows):
    assert narrators(with_cast(COLUMNS + "\n".join(rows))) == ["Any", "Ann", "Any"]


@pytest.mark.parametrize(
    "rows", list(permutations(["sailor,Sam,he,,", "Sam,Sam,she,,a", "I,Sam,,#9,"]))
)
def test_a_documents_gender_wins_in_any_order(with_cast, rows):
    chains = with_cast(COLUMNS + "\n".join(rows))._.event_chains
    assert [chain.gender for chain in chains if chain.name == "Sam"] == ["she"]


def test_two_equally_specific_rows_must_agree(with_cast):
    with pytest.raises(NarrativeError, match=r"both 'Ann' and 'Tom' in #1 \(CHAPTER II\)"):
        with_cast(COLUMNS + "I,Ann,,CHAPTER II,\nI,Tom,,#1,")


def test_a_narrators_row_holds_in_its_section_alone(with_cast):
    assert narrators(with_cast(COLUMNS + "I,Ann,,CHAPTER I,")) == ["Ann", "I", "I"]


@pytest.mark.parametrize("section", ["2", "2.0", "II", "Chapter 2", "chapter two", "#1"])
def test_each_way_to_name_the_second_chapter(with_cast, section):
    assert narrators(with_cast(COLUMNS + f"I,Ann,,{section},")) == ["I", "Ann", "I"]


@pytest.mark.parametrize(
    ("titles", "name", "places"),
    [
        (["CHAPTER I. The Storm", "CHAPTER II", "CHAPTER IX"], "CHAPTER I", {0}),
        (["CHAPTER TWENTY Home", "CHAPTER TWENTY-ONE Away"], "Chapter Twenty", {0}),
        (["Chapter 1 Home", "Chapter 1.5", "Chapter 15"], "Chapter 1", {0}),
        ([None, "PART II", "The First Chapter", "The Second Chapter"], "no. 2", {3}),
        ([None, "Letter 1", "Letter 2"], "no. 1", {1}),
        (["CHAPTER V", "CHAPTER VI"], "no. 1", set()),
        ([None, "The Two Brothers", "The Frog", "The Well"], "no. 2", {2}),
        (["Ann’s Diary", "ANN'S DIARY.", "Ann's Diary, continued"], "ann's diary", {0, 1}),
        ([None, "Chapter 1"], "...", set()),
    ],
)
def test_the_sections_that_a_name_stands_for(titles, name, places):
    assert SectionIndex(titles).places(name) == places


def test_a_number_that_two_chapters_have_is_refused(with_cast):
    with pytest.raises(NarrativeError, match=r"may be #1 \(CHAPTER II\) or #4 \(CHAPTER II\)"):
        with_cast(COLUMNS + "I,Ann,,2,", f"{CHAPTERS}\n{CHAPTERS}")


def test_a_number_that_release_0_2_0_read_otherwise_is_reported(with_cast):
    with pytest.warns(UserWarning, match=r"section 2 is taken as #1 \(CHAPTER II\)"):
        with_cast(COLUMNS + "I,Ann,,2,")


@pytest.mark.parametrize(
    "cast",
    [
        "alias,character,gender,section,count,first_line,first_context\nI,Ann,,2,1,11,I slept",
        COLUMNS + "I,Ann,,2,\nsailor,Ned,,0,",
        [CastRow("I", "Ann", section="2")],  # as a saved pipeline holds it
    ],
)
def test_the_numbers_of_release_0_2_0_stay_places(with_cast, cast):
    assert narrators(with_cast(cast)) == ["I", "I", "Ann"]


def test_a_number_stays_a_place_if_the_alias_occurs_only_there(with_cast):
    text = CHAPTERS.replace("sailor wept", "cook wept")
    assert name_of(with_cast(COLUMNS + "cook,Ned,,2,", text), "weep") == "Ned"


def test_a_number_typed_into_a_new_draft_is_a_chapter(nlp, with_cast, tmp_path):
    [row] = [row for row in draft_cast(nlp(CHAPTERS)) if row.alias == "I"]
    write_csv(tmp_path / "draft.csv", HEADER, [row._replace(character="Ann", section="2")])
    content = (tmp_path / "draft.csv").read_text("utf-8")
    assert next(csv.DictReader(content.splitlines()))["first_heading"] == "CHAPTER I"
    assert narrators(with_cast(content)) == ["I", "Ann", "I"]


@pytest.mark.parametrize(
    ("column", "meant"),
    [
        *[(name, "section") for name in ("chapter", "Chapters", "Chapter No.", "only in chapter")],
        *[(name, "section") for name in ("sections", "sectoin", "section_title", "part", "from")],
        *[(name, "section") for name in ("chapter range", "chapter_from", "Section start")],
        *[(name, "doc_id") for name in ("document", "Doc", "docid", "story_id", "File name")],
    ],
)
def test_a_column_that_looks_like_a_limit_is_refused(tmp_path, column, meant):
    (tmp_path / "cast.csv").write_text(f"alias,character,{column}\nI,Ann,2\n")
    with pytest.raises(NarrativeError, match=f"cast.csv.*'{column}' is not read.*to '{meant}'"):
        read_cast(tmp_path / "cast.csv")


def test_notes_and_empty_columns_are_ignored(tmp_path):
    header = "alias,character,notes,first chapter,title,id,faction,total,chapter"
    (tmp_path / "cast.csv").write_text(f"{header}\nI,Ann,a,2,Miss,1,red,3,\n")
    assert read_cast(tmp_path / "cast.csv") == [CastRow("I", "Ann")]


@pytest.mark.parametrize(
    "rows",
    [
        "Tom,Sawyer,,,\nSawyer,Tom,,,",
        "Tom,Sawyer,,,\nsawyer,Tom,,,a",
        "Tom,Sawyer,,,\nSawyer,Huck,,,\nHuck,Tom,,,",
    ],
)
def test_aliases_that_name_each_other_are_refused(with_cast, rows):
    with pytest.raises(NarrativeError, match=r"cast\.csv: the aliases .*'Tom'.* name each other"):
        with_cast(COLUMNS + rows)


def test_two_characters_can_trade_names_in_one_section(with_cast):
    text = "CHAPTER I\n\nTom sang. Ned wept.\n\nCHAPTER II\n\nTom danced. Ned left."
    doc = with_cast(COLUMNS + "Tom,Ned,,CHAPTER II,\nNed,Tom,,CHAPTER II,", text)
    assert [name_of(doc, verb) for verb in ("sing", "dance", "leave")] == ["Tom", "Ned", "Tom"]


def test_a_name_that_is_typed_again_in_another_form_is_one_character(with_cast):
    rows = "I,Zoe\u0308 O’Neil,,,\nthe sailor,Zoë O'Neil.,,,\nRene\u0301,Ned,,,"
    doc = with_cast(COLUMNS + rows, "I woke. The sailor sang. René left.")
    assert name_of(doc, "wake") == name_of(doc, "sing")
    assert name_of(doc, "leave") == "Ned"
