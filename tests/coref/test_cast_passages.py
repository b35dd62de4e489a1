"""Rows of a cast file for one passage, and ranges of sections."""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from narrative_spacy import NarrativeError
from narrative_spacy.analysis.cast_draft import draft_cast
from narrative_spacy.cli.app import app
from narrative_spacy.coref.builtin.resolver import resolve
from narrative_spacy.coref.cast.cast_sections import SectionIndex, place_ranges, range_name
from narrative_spacy.coref.cast.cast_table import CastRow, MissingPassage
from narrative_spacy.coref.encoder.antecedents import Distribution
from narrative_spacy.coref.encoder.markables import Markables
from narrative_spacy.coref.rules import Draft, complete
from narrative_spacy.coref.weights import bundled_weights
from narrative_spacy.parsing.repairs import tree_of
from tests.coref.passages import encoder_that_finds
from tests.coref.test_cast_scope import CHAPTERS, name_of, narrators, with_cast  # noqa: F401

HEADER = "alias,character,passage,section,doc_id\n"
VISIT = "Anna visited Beth. She baked a cake. Then she sang, and she danced. Anna left."
TALK = """Anna met Beth and Clara at the gate.

"I sold the horse," said she.

"I bought a cow, and you milked it."

Clara laughed.
"""


@pytest.fixture
def corrected(with_cast):  # noqa: F811
    return lambda rows, text=VISIT: with_cast(HEADER + rows, text)


def names(doc, verbs):
    return [name_of(doc, verb) for verb in verbs.split()]


@pytest.mark.parametrize("who", ["Anna", "Beth", "Someone New"])
def test_the_pronouns_that_follow_go_with_a_corrected_one(corrected, who):
    doc = corrected(f"she,{who},She baked a cake")
    assert names(doc, "sing dance leave") == [who, who, "Anna"]


def test_only_what_is_corrected_has_confidence_1(corrected):
    chains = corrected("she,Beth,She baked a cake")._.event_chains
    assert [e.verb for chain in chains for e in chain.events if e.confidence == 1] == ["bake"]
    sold, bought = corrected("speaker,Clara,I bought a cow", TALK)._.quotes
    assert sold.confidence < bought.confidence == 1


@pytest.mark.parametrize("links", [[], [(4, 0), (10, 4), (14, 10)]])
def test_they_follow_with_another_resolvers_links(nlp, links):
    doc = nlp(VISIT)
    draft = Draft(tree_of(doc), (), [CastRow("she", "Beth", passage="she baked")], doc)
    complete(draft, links)
    at, of = draft.entities.at, draft.entities.of
    assert [of[at[word]].character for word in (0, 4, 10, 14)] == ["", "Beth", "Beth", "Beth"]


def test_they_follow_where_an_encoder_prefers_someone_else(nlp):
    doc = nlp("A girl came. She baked a cake. Then she sang.")
    draft = Draft(tree_of(doc), (), [CastRow("she", "Beth", passage="she baked")], doc)
    at, of = draft.entities.at, draft.entities.of
    found = dict.fromkeys(Markables.of(draft.dialogue).items, Distribution(1, 0, {}, 0))
    found |= {at[word]: Distribution(0, 0, {at[to]: 1}, 0) for word, to in ((4, 1), (10, 4))}
    resolve([draft], bundled_weights(), encoder_that_finds(found))
    assert [of[at[word]].character for word in (1, 4, 10)] == ["", "Beth", "Beth"]


@pytest.mark.filterwarnings("ignore:the cast file has aliases")
def test_predict_follows_a_row_and_stops_if_its_passage_is_gone(tmp_path):
    (tmp_path / "cast.csv").write_text(f"{HEADER}she,Zoe,she baked\nshe,Ann,she swam,,other")
    page = tmp_path / "page.html"
    arguments = ["predict", "-", "--cast", str(tmp_path / "cast.csv"), "--html", str(page)]
    for _ in range(2):  # the second run replaces the first one's page
        assert "Zoe: bakes, sings, dances" in CliRunner().invoke(app, arguments, VISIT).stdout
    error = CliRunner().invoke(app, arguments, VISIT.replace("baked", "ate")).exception
    assert isinstance(error, NarrativeError) and "not in the text: 'she baked'" in str(error)


@pytest.mark.parametrize(
    "passage", ["then [she] sang and she danced", "“A CAKE.  Then she…”", "cake.\nThen [she]"]
)
def test_case_spaces_and_punctuation_do_not_count(corrected, passage):
    assert names(corrected(f'she,Zoe,"{passage}"'), "visit sing") == ["Anna", "Zoe"]


def test_what_is_corrected_is_certain(corrected):
    doc = corrected("speaker,Beth,I sold the horse\nyou,Anna,you milked it", TALK)
    sure = {e.verb: e.confidence for c in doc._.event_chains if c.person for e in c.events}
    assert doc._.quotes[0].confidence == sure["sell"] == sure["milk"] == 1 > sure["buy"]


def test_one_use_of_a_name_leaves_the_others_alone(corrected):
    text = "Catherine sang. Catherine wept. Catherine danced, and she fell. Catherine left."
    doc = corrected("Catherine,Young Catherine,Catherine danced", text)
    assert names(doc, "sing weep leave") == ["Catherine"] * 3
    assert names(doc, "dance fall") == ["Young Catherine"] * 2


def test_a_phrase_means_its_head(corrected):
    doc = corrected("her father,Tom,her father wept", "Tom sang. Ann left, and her father wept.")
    assert names(doc, "weep leave") == ["Tom", "Ann"]


@pytest.mark.parametrize("who", ["Beth", "Clara"])
@pytest.mark.parametrize("alias", ["speaker", "I", "she"])
def test_a_speech_goes_with_its_i_and_its_tag(corrected, alias, who):
    doc = corrected(f"{alias},{who},I sold the horse said she", TALK)
    assert [doc._.quotes[0].speaker.name, *names(doc, "sell say")] == [who] * 3


def test_a_speaker_overrules_a_tag_with_a_name_which_stays_its_own(corrected):
    doc = corrected("speaker,Beth,I sold", TALK.replace("said she", "said Anna"))
    assert [doc._.quotes[0].speaker.name, *names(doc, "sell say")] == ["Beth", "Beth", "Anna"]


def test_a_corrected_you_is_the_addressee(corrected):
    doc = corrected("speaker,Beth,I bought a cow\nyou,Clara,you milked it", TALK)
    assert (doc._.quotes[1].speaker.name, doc._.quotes[1].addressee.name) == ("Beth", "Clara")


def test_two_speeches_of_one_paragraph_can_have_two_speakers(corrected):
    text = 'Anna met Beth.\n\n"I sold it." There was a pause. "I bought it."\n\nAnna left.'
    doc = corrected("speaker,Anna,I sold it\nspeaker,Beth,pause [I] bought", text)
    assert [q.speaker.name for q in doc._.quotes] == names(doc, "sell buy") == ["Anna", "Beth"]


@pytest.mark.parametrize(
    ("passage", "tellers"),
    [
        ("I was born", "Lockwood Nelly Nelly"),
        ("I was born ... I cooked", "Lockwood Nelly Lockwood"),
    ],
)
def test_a_narrator_holds_to_the_end_of_the_passage_or_the_section(corrected, passage, tellers):
    text = "CHAPTER I\n\nI rode.\n\nI was born. I cooked.\n\nI yawned.\n\nCHAPTER II\n\nI slept."
    doc = corrected(f"I,Lockwood\nnarrator,Nelly,{passage}", text)
    assert names(doc, "ride cook yawn sleep") == [*tellers.split(), "Lockwood"]
    assert len(doc._.sections) == 2


def test_the_character_i_is_the_narrator(corrected):
    doc = corrected("she,I,She laughed", "I sang. Anna left. She laughed.")
    chain = next(chain for chain in doc._.event_chains if chain.name == "I")
    assert [event.verb for event in chain.events] == ["sing", "laugh"]


def test_a_section_tells_equal_passages_apart(corrected):
    doc = corrected("sailor,Ned,the sailor,Chapter 2", CHAPTERS)
    assert name_of(doc, "dance") == "Ned" != name_of(doc, "sing")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("she,Beth,she", "cast.csv:2.*too short"),
        (",Beth,she baked", "cast.csv:2.*needs an alias"),
        ("he,Beth,she baked", "lacks the word 'he'"),
        ("she,Beth,she sang and she danced", r"has 'she' 2 times.*as \[she\]"),
        ("baked,Beth,she baked", "no mention"),
        ("speaker,Beth,she baked", "has no speech"),
        ("she,Beth,she baked\nshe,Anna,she baked a cake", "both 'Beth' and 'Anna'"),
        ("she,Beth,she cooked,,a", "not in the text: 'she cooked' in 'a'"),
    ],
)
def test_a_row_that_cannot_be_followed_is_refused(corrected, rows, message):
    with pytest.raises(NarrativeError, match=message):
        corrected(rows)


def test_a_changed_text_is_never_corrected_at_another_word(corrected):
    with pytest.raises(NarrativeError, match="occurs 2 times"):
        corrected("she,Zoe,she baked", f"{VISIT} She baked bread.")
    for old, new in [("baked", "bakeded"), ("She", "Ashe"), ("baked", "had baked")]:
        with pytest.warns(MissingPassage, match="not in the text: 'she baked'"):
            doc = corrected("she,Zoe,she baked", VISIT.replace(old, new))
        assert "Zoe" not in [chain.name for chain in doc._.event_chains]


def test_a_speaker_whom_the_text_never_mentions_is_reported(corrected):
    with pytest.warns(UserWarning, match="speaker 'Bteh' is never mentioned"):
        corrected("speaker,Bteh,go home", 'Beth frowned.\n\n"Go home!"')


def test_a_saved_resolver_keeps_the_rows(nlp, corrected):
    corrected("she,Zoe,she baked")
    restored = spacy.blank("en").add_pipe("narrative_coref")
    restored.from_bytes(nlp.get_pipe("narrative_coref").to_bytes())
    assert restored.cast == [CastRow("she", "Zoe", passage="she baked")]


BOOK = [None, "Letter 1", "Letter 2", "CHAPTER I", "CHAPTER II", "CHAPTER III", "Ann to Tom"]


@pytest.mark.parametrize(
    ("name", "places"),
    [
        *[(name, {3, 4}) for name in ("1-2", "1 to 2", "I–II", "#3 to #4", "#3-4", "1..2")],
        *[(name, {4, 5}) for name in ("Chapters 2-3", "chapter two to Chapter III")],
        ("Letters 1-2", {1, 2}),
        ("Letter 2 to Chapter 1", {2, 3}),
        ("Chapter 3 - Ann to Tom", {5, 6}),
        ("Ann to Tom", {6}),
        *[(name, set()) for name in ("2-1", "2-9", "5-Feb")],
    ],
)
def test_ranges_of_sections(name, places):
    assert SectionIndex(BOOK).places(name) == places


def test_a_range_with_an_unclear_end_is_refused():
    with pytest.raises(NarrativeError, match="write their places"):
        SectionIndex(BOOK + BOOK).places("1 to 2")


@given(st.sets(st.integers(0, 11)))
def test_written_ranges_are_read_back(places):
    index = SectionIndex(["Chapter"] * 12)
    found = [place for run in place_ranges(places) for place in index.places(range_name(run))]
    assert sorted(found) == sorted(places)


def test_the_draft_gives_a_narrator_a_range(with_cast):  # noqa: F811
    doc = with_cast("alias,character,section\nI,Ann,1 to 2\nI,Tom,3", f"{CHAPTERS}I woke.")
    assert narrators(doc) == ["Ann", "Ann", "Tom"]
    rows = [(row.section, row.uses) for row in draft_cast(doc) if row.alias == "I"]
    assert rows == [("#0 to #1", 2), ("#2", 2)]


def test_a_character_that_is_only_part_of_a_name_in_the_text_is_reported(corrected):
    with pytest.warns(UserWarning, match="'Beth' is taken as another character than 'Beth March'"):
        corrected("she,Beth,she baked a cake\n", VISIT.replace("Beth", "Beth March"))


@pytest.mark.parametrize("name", ["2-", "2 to end", "Chapter 2 to the end", "#1 onwards"])
def test_a_range_may_run_to_the_last_section(name):
    index = SectionIndex(["Chapter 1", "Chapter 2", "Chapter 3", "Epilogue"])
    assert index.places(name) == {1, 2, 3}
