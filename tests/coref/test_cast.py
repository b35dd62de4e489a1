import csv

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from typer.testing import CliRunner

import narrative_spacy
from narrative_spacy.cli.app import app
from narrative_spacy.coref.cast.cast_table import CastRow, read_cast
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.spreadsheets import write_csv

DIARIES = """ANN HOLT’S JOURNAL

I left the village at dawn, and I reached the coast by night. The sea frightened me.

DR. MARSH’S DIARY

I examined the patient. Then I wrote to Ann, and I locked the door.

ANN HOLT’S JOURNAL

I sailed today. “You will drown,” said the captain. I laughed at him.
"""
MASKED = "Ida Brandt sang. The Nightingale bowed. The old lady clapped. Mrs. Gray wept."
ROWS = "alias,character,gender\nIda Brandt,Ida,she\nthe nightingale,Ida,\n"
ROWS += "the old lady,Granny,\nMrs. Gray,Granny,\n"


def verbs(doc):
    return {chain.name: [event.verb for event in chain.events] for chain in doc._.event_chains}


@pytest.fixture(scope="module")
def obedient(tmp_path_factory):
    path = tmp_path_factory.mktemp("cast") / "cast.csv"
    path.write_text(ROWS)
    nlp = narrative_spacy.load(model=None, cast=path)
    path.unlink()
    return nlp


def test_each_diarist_has_a_chain(nlp):
    doc = nlp(DIARIES)
    ann, marsh, again = doc._.sections
    assert [ann.title, marsh.title] == ["ANN HOLT’S JOURNAL", "DR. MARSH’S DIARY"]
    assert "".join(section.span.text_with_ws for section in doc._.sections) == DIARIES
    assert [event.verb for event in marsh.narrator.events] == ["examine", "write", "lock"]
    assert again.narrator.name == ann.narrator.name != marsh.narrator.name
    [quote] = doc._.quotes
    assert (quote.span.text, quote.speaker.name) == ("“You will drown,”", "captain")
    assert quote.addressee.name == ann.narrator.name


def test_a_chain_has_aliases_a_gender_and_personhood(nlp):
    doc = nlp("Ida Brandt baked a pie. She ate it. “Thank you, miss,” said Tom to Ida. Ida smiled.")
    ida, pie = doc._.event_chains[:2]
    assert (ida.name, ida.aliases) == ("Ida", ["Ida", "Ida Brandt"])
    assert (ida.gender, ida.person, pie.gender, pie.person) == ("she", True, "it", False)


@pytest.mark.parametrize(
    ("text", "chains"),
    [
        ("Colonel Forster bowed. Mrs. Forster laughed.", {"Colonel Forster", "Mrs. Forster"}),
        ("Lady Lucas sat. Miss Lucas stood. Lady Lucas rose.", {"Lady Lucas", "Miss Lucas"}),
        ("Mrs. ____ sang. Colonel ____ left. Mrs. ____ wept.", {"Mrs. ____", "Colonel ____"}),
        ("Elizabeth sat. “Lizzy, you sing well,” said Tom. Elizabeth rose.", {"Elizabeth", "Tom"}),
    ],
)
def test_who_is_who(nlp, text, chains):
    assert set(verbs(nlp(text))) == chains


def test_the_cast_file_is_obeyed_also_by_a_saved_pipeline(obedient, tmp_path):
    wanted = {"Ida": ["sing", "bow"], "Granny": ["clap", "weep"]}
    doc = obedient(MASKED)
    assert verbs(doc) == wanted
    assert doc._.event_chains[0].gender == "she"
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [stored] = DocBin(store_user_data=True).from_bytes(data).get_docs(obedient.vocab)
    assert verbs(stored) == wanted
    obedient.to_disk(tmp_path)
    assert verbs(spacy.load(tmp_path)(MASKED)) == wanted


def test_an_alias_that_never_occurs_is_reported(obedient):
    with pytest.warns(UserWarning, match="never occur: 'the old lady', 'Mrs. Gray'$"):
        obedient("Ida Brandt sang. The Nightingale bowed.")


@pytest.mark.filterwarnings("ignore:the cast file")
def test_rows_keep_to_their_section_and_document(obedient, monkeypatch):
    rows = [CastRow("I", "Holt"), CastRow("I", "Marsh", section="dr. marsh's diary")]
    rows += [CastRow("the captain", "Ahab", doc_id="whale")]
    rows += [CastRow("John Smith", "Senior"), CastRow("John", "Junior")]
    monkeypatch.setattr(obedient.get_pipe("narrative_coref"), "cast", rows)
    doc = obedient(DIARIES)
    assert [section.narrator.name for section in doc._.sections] == ["Holt", "Marsh", "Holt"]
    assert doc._.quotes[0].speaker.name == "captain"
    doc = obedient.make_doc(DIARIES)
    doc.user_data["id"] = "whale"
    assert obedient(doc)._.quotes[0].speaker.name == "Ahab"
    assert verbs(obedient("John Smith sang. John left.")) == {
        "Senior": ["sing"],
        "Junior": ["leave"],
    }


@pytest.mark.parametrize(
    "saved",
    [
        ROWS.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        ROWS.replace(",", "\t").encode("utf-16"),
        ("My cast\n\n" + ROWS.replace("alias,character", "Alias, Character") + ",,\n").encode(),
        (ROWS.replace(",she", ",F") + "the waiter,,\nIDA BRANDT,ida,\n").encode(),
    ],
)
def test_a_cast_file_as_people_save_it(tmp_path, saved):
    (tmp_path / "clean.csv").write_text(ROWS)
    (tmp_path / "saved.csv").write_bytes(saved)
    assert read_cast(tmp_path / "saved.csv") == read_cast(tmp_path / "clean.csv")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,character\nIda,Ida\n", "no field 'alias'"),
        ("alias,who\nIda,Ida\n", "needs the columns alias and character"),
        (ROWS + "Mrs Gray,Ida,\n", ":6: 'Mrs Gray' is both 'Granny' and 'Ida'"),
        (ROWS + "Idy,Ida,he\n", "'Ida' is both 'she' and 'he'"),
        (ROWS + "Tom,Tom,boy\n", "not 'boy'"),
        ("", "holds no aliases"),
    ],
)
def test_a_bad_cast_file_is_named(tmp_path, content, cause):
    (tmp_path / "cast.csv").write_text(content)
    with pytest.raises(NarrativeError, match=f"cast.csv.*{cause}"):
        read_cast(tmp_path / "cast.csv")


@given(st.text("=+-@'\",;Aé", min_size=1, max_size=8))
def test_an_alias_survives_a_spreadsheet(tmp_path_factory, alias):
    path = tmp_path_factory.mktemp("cast") / "cast.csv"
    write_csv(path, ["alias", "character"], [[alias, "Ida"]])
    assert read_cast(path) == [CastRow(alias, "Ida")]


def test_a_draft_gives_the_same_narrators_and_is_never_replaced(tmp_path, obedient, monkeypatch):
    text, draft = tmp_path / "diaries.txt", tmp_path / "cast.csv"
    text.write_text(DIARIES, "utf-8")
    command = ["cast", str(text), "-o", str(draft)]
    assert CliRunner().invoke(app, command).exit_code == 0
    rows = list(csv.DictReader(draft.read_text("utf-8-sig").splitlines()))
    narrators = [(r["section"], r["count"], r["first_line"]) for r in rows if r["alias"] == "I"]
    assert sorted(narrators) == [("#0", "3", "3"), ("#1", "3", "7"), ("#2", "2", "11")]
    monkeypatch.setattr(obedient.get_pipe("narrative_coref"), "cast", read_cast(draft))
    first, second, third = (section.narrator.name for section in obedient(DIARIES)._.sections)
    assert first == third != second
    assert isinstance(CliRunner().invoke(app, command).exception, NarrativeError)


def test_a_long_tale_keeps_its_teller_past_a_heading(nlp):
    tale = "I walked for many days, and I slept in barns. " * 20
    text = (
        f"CHAPTER I\n\n“Tell me,” said Ann.\n\nTom said, “{tale}”\n\nCHAPTER II\n\n“Then I sailed.”"
    )
    assert [quote.speaker.name for quote in nlp(text)._.quotes] == ["Ann", "Tom", "Tom"]


def test_a_letter_in_quotation_marks_is_by_the_writer_in_its_heading(nlp):
    text = "Letter from Ann Holt to Tom Gray.\n\n“I sold the farm, and I thank you.”\n\n"
    [letter] = nlp(text + "TOM GRAY’S DIARY\n\nI wept.")._.quotes
    assert (letter.speaker.name, letter.addressee.name) == ("Ann Holt", "Tom Gray")


def test_a_maiden_name_joins_the_married_one(nlp):
    text = (
        "Mina Murray sang. " * 3 + "Years passed. " + "Mina Harker wrote. Mrs. Harker slept. " * 3
    )
    assert [len(chain.events) for chain in nlp(text)._.event_chains if chain.person] == [9]


def test_a_standing_title_goes_to_its_one_bearer_and_a_date_is_nobody(nlp):
    text = (
        "The Professor smiled. Ann came. " * 20 + "Professor Holt left.\n\n3 October. He returned."
    )
    holt = nlp(text)._.event_chains[0]
    assert (holt.aliases, len(holt.events)) == (["Professor", "Professor Holt"], 22)


def test_a_diarist_is_a_third_person_in_anothers_diary(nlp):
    text = DIARIES + "\nDr. Marsh opened the door. “I am late,” he said."
    assert nlp(text)._.quotes[-1].speaker.name == nlp(text)._.sections[1].narrator.name


def test_a_character_is_its_own_alias_and_keeps_its_introduction(obedient, monkeypatch):
    monkeypatch.setattr(
        obedient.get_pipe("narrative_coref"), "cast", [CastRow("the sailor", "Reed")]
    )
    doc = obedient("A sailor arrived. The sailor sat. Reed paid.")
    assert verbs(doc) == {"Reed": ["arrive", "sit", "pay"]}
