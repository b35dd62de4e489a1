import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.parsing.dictionary import Dictionary
from narrative_spacy.parsing.language import NarrativeEnglish
from narrative_spacy.parsing.pieces import LONGEST_PIECE, PIECE_WORDS, cut
from narrative_spacy.parsing.tidy import tidy

BLANK = NarrativeEnglish()
LEMMAS = {"verb": ["disappear", "buy", "write", "spot-check", "check"], "adj": ["known"]}
LEMMAS["noun"] = ["day", "today", "mill"]


def dictionary():
    pipeline = NarrativeEnglish()
    lookups = pipeline.add_pipe("lemmatizer").lookups
    lookups.add_table("lemma_index", LEMMAS)
    lookups.add_table("lemma_rules", {"verb": [("ed", "")]})
    return Dictionary(pipeline)


DICTIONARY = dictionary()


def pieces(text):
    doc = BLANK(text)
    return [piece.text.strip() for piece in cut(doc, tidy(doc, DICTIONARY), doc.vocab)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        (" \n\t", []),
        ("\n The  old\r\nmiller\tleft. ", ["The old miller left."]),
        ("Title\r\n \r\nHe left.", ["Title", "He left."]),
        ("Title\r\rHe left.", ["Title", "He left."]),
        ("He _really_ left.", ["He really left."]),
        ("She ___ it.", ["She watched it."]),
        ("She didn't _____.", ["She didn't watch."]),
        ("Mr. ___ left.", ["Mr. Smith left."]),
        ("Colonel ____ met Lord B____.", ["Colonel Smith met Lord Smith."]),
        ("The Colonel ___ it.", ["The Colonel watched it."]),
        ("Mother ___ it.", ["Mother watched it."]),
        ("He disap-\r\npeared.", ["He disappeared."]),
        ("He gal\u00ad\nloped.", ["He galloped."]),
        ("It is well-\nknown.", ["It is well-known."]),
        ("Go to-\nday.", ["Go today."]),
        ("Go to-\nday, to-day.", ["Go to-day, to-day."]),
        ("He met Eliza-\nbeth.", ["He met Elizabeth."]),
        ("\ufeffMr.\u00a0Dunn\u200b ﬂed a\u00adway.\u200b", ["Mr. Dunn fled away."]),
        ("Hale left,[4] and died.[note 2] So² it ends.[a]", ["Hale left, and died. So it ends."]),
        ("It has 4 m² and [he] left.", ["It has 4 m² and [he] left."]),
        ("Ida ran.\n\n[Illustration: Ida\n\nruns [sic]]\n\nShe fell.", ["Ida ran.", "She fell."]),
        ("„Say ‚no‘,“ he said. »Go.«", ['"Say \'no\'," he said. "Go."']),
        ("We co-write and spot-checked a to-buy list.", ["We write and checked a to-buy list."]),
        ("Acme <ACM> (Nasdaq: ACM) met <Bo Ltd> (BO.L) today.", ["Acme met Bo Ltd today."]),
        ("He (a) ran, as 2 < 3 (NATO).", ["He ran, as 2 < 3 (NATO)."]),
        ("ACME TO BUY A CTS MILL\nAcme likes CTS.", ["Acme to buy a CTS mill", "Acme likes CTS."]),
    ],
)
def test_what_the_parser_sees(text, expected):
    assert pieces(text) == expected


def test_a_long_paragraph_is_cut_between_sentences():
    found = pieces('He said, "Mr. Holt left." ' * 100)
    assert all(piece.startswith("He said") and piece.endswith('left."') for piece in found)
    assert PIECE_WORDS / 2 < len(BLANK(found[0])) <= PIECE_WORDS


def test_text_without_full_stops_is_cut_too():
    assert [len(piece.split()) for piece in pieces("la " * 2500)] == [LONGEST_PIECE] * 2 + [500]


@given(st.lists(st.sampled_from(["a", "Bo", ".", " ", "\n", "\n\n", "_", "___", "-", '"'])))
def test_pieces_hold_every_kept_word_once(parts):
    doc = BLANK("".join(parts))
    words = tidy(doc)
    seen = [token for piece in cut(doc, words, doc.vocab) for token in piece]
    assert len(seen) == len(words.index)
    for token, index, is_gap in zip(seen, words.index.tolist(), words.is_gap, strict=True):
        assert not token.is_space
        assert is_gap or token.text == doc[index].text


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("coins,--she didn't--Tom's—“no”", "coins , -- she did n't -- Tom 's — “ no ”"),
        ("“Go,”—Ida said", "“ Go , ” — Ida said"),
        ("said I. He left", "said I . He left"),
        ("met I. M. Pei and Charles I. there", "met I. M. Pei and Charles I. there"),
        ("›Go home,‹ she said:„Go.“Then", "› Go home , ‹ she said : „ Go . “ Then"),
        ("「Go,」said Ida", "「 Go , 」 said Ida"),
        ("Why go?He owed (a lot).He fled", "Why go ? He owed ( a lot ) . He fled"),
        ("a school.[3]She", "a school . [ 3 ] She"),
    ],
)
def test_glued_words_are_parted(text, tokens):
    doc = BLANK(text)
    assert ([token.text for token in doc], doc.text) == (tokens.split(), text)
