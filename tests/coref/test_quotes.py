from itertools import pairwise
from operator import itemgetter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.coref.dialogue import quote_pairs
from narrative_spacy.coref.dialogue.quote_marks import find_marks
from narrative_spacy.coref.dialogue.quotes import find_quotes
from narrative_spacy.parsing.language import NarrativeEnglish
from narrative_spacy.parsing.repairs import tree_of

TOKENIZER = NarrativeEnglish().make_doc


def flat_tree(text):
    """Quotations need no parse: every word hangs on the first."""
    doc = TOKENIZER(text)
    for token in doc:
        token.lemma_ = {"said": "say"}.get(token.lower_, token.lower_)
        token.pos_, token.tag_, token.dep_, token.head = "X", "XX", "dep", doc[0]
    return tree_of(doc)


def quoted(text):
    return words_of(flat_tree(text))


def words_of(tree):
    return [
        " ".join(word for word in tree.text[quote.first : quote.end + 1] if word.isalpha())
        for quote in find_quotes(tree)
    ]


NARRATION = "The day went by, and the rain fell on the fields of the farm.\n\n"
STYLES = ['""', "“”", "''", "‘’"]


def in_style(text, style):
    """`text` has < and > for its speech, ( and ) for inner marks, and straight apostrophes."""
    inner = {'""': "''", "“”": "‘’", "''": '""', "‘’": "“”"}[style]
    apostrophe = "'" if style.isascii() else "’"
    return text.translate(str.maketrans("<>()'", style + inner + apostrophe))


@pytest.mark.parametrize(
    "opening, closing",
    [*STYLES, *"«» »« „“ „” ‚‘ ‹› ›‹ 「」 『』 ””".split(), ("``", "''"), ("« ", " »")],
)
def test_every_kind_of_mark(opening, closing):
    text = f"{opening}Go home,{closing} he said, {opening}or I shout.{closing} She went."
    assert quoted(text) == ["Go home", "or I shout"]


@pytest.mark.parametrize("marks", ["„‚‘“", "»›‹«", "«“”»", "»„“«", "「『』」"])
def test_nested_marks_of_other_conventions(marks):
    text = "{}She said, {}I am ill,{} to me.{} He left.".format(*marks)
    assert quoted(text) == ["She said I am ill to me", "I am ill"]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "stray, speech",
    [
        ("<Now Eppie 'ull never be naughty,> said Silas.", ["Now Eppie ull never be naughty"]),
        ("<'Tis so, and 'twas so,> said he.", ["Tis so and twas so"]),
        ("<I came wi' the boys' mother,> said he.", ["I came wi the boys mother"]),
        ("The stuff wouldn't (jell).", []),
        ("The girls called them (muffs), for they had no others.", []),
        ("He was tried at the 'sizes in '76, and took a 'bus home.", []),
        ("She left with 'Liza and the boy.", []),
        ("'Twas a long way to the town.", []),
    ],
)
def test_an_apostrophe_or_a_scare_quote_opens_nothing(style, stray, speech):
    later = "<I was goin' out o' the house,> she said."
    text = in_style(f"{stray}\n\n{NARRATION * 3}{later}", style)
    assert quoted(text) == [*speech, "I was out o the house"]
    assert quoted(text.replace("\n\n", " ")) == quoted(text)


@pytest.mark.parametrize("style", STYLES)
def test_two_misprints_do_not_pair_over_pages(style):
    text = f"<I go.\n\n{NARRATION * 100}Stay,> she said."
    assert quoted(in_style(text, style)) == ["I go"]


@pytest.mark.parametrize("style", STYLES)
def test_an_unclosed_mark_does_not_take_a_text_without_paragraphs(style):
    text = f"<I go. {NARRATION * 100}<I stay,> she said.".replace("\n\n", " ")
    unclosed, closed = quoted(in_style(text, style))
    assert (len(unclosed.split()) < 400, closed) == (True, "I stay")


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("reopened", ["<", ""])
def test_a_speech_of_several_paragraphs_holds(style, reopened):
    middle = f"{reopened}I saw the boys' mother, and I was goin' on.\n\n" * 12
    text = f"He said: <I left.\n\n{middle}{reopened}I came back.> He sat."
    said = " ".join(quoted(in_style(text, style)))
    assert said == "I left " + "I saw the boys mother and I was on " * 12 + "I came back"


@pytest.mark.parametrize(
    "text, expected",
    [
        ("—Come in, said Ann. Sit down.\n\nHe sat.", ["Come in", "Sit down"]),
        ("It had:\n\n—two doors\n\n—a window", []),
    ],
)
def test_speech_that_opens_with_a_dash(text, expected):
    tree = flat_tree(text)
    tree.tag[:] = ["VBD" if word == "said" else "XX" for word in tree.text]
    assert words_of(tree) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        ("‘I know the boys’ mother,’ said she.", ["I know the boys mother"]),
        ("The boys’ dog and the girls’ cat ran.", []),
        ("‘I was goin’ home to ’em.’ He left.", ["I was home to"]),
        ("He called it a “miracle” at the time.", []),
        ("“She said, ‘I am ill,’ to me.”", ["She said I am ill to me", "I am ill"]),
        ("“I left.\n\n“I came back.” He sat.", ["I left", "I came back"]),
        ("“I left.\n\nHe sat. “I came back.”", ["I left", "I came back"]),
        ('He sat." Then: "I go," said he.', ["I go"]),
        ('" I go , " said he . " I stay . " " I too . "', ["I go", "I stay", "I too"]),
        ("“I called out “Stop!” and I ran.” He sat.", ["I called out Stop and I ran"]),
        ("'Call the boys' he said.\n\n'No,' said I.", ["Call the boys", "No"]),
        ("‘Yes--’tis so,’ said I.", ["Yes tis so"]),
        ("", []),
    ],
)
def test_awkward_marks(text, expected):
    assert quoted(text) == expected


def test_only_an_open_quotation_is_continued():
    quotes = find_quotes(flat_tree("“I left.\n\n“I came back.”\n\n“I know.”"))
    assert [quote.continues for quote in quotes] == [False, True, False]


@given(st.lists(st.sampled_from(['"', "'", "‘", "’", "said", "Go", ",", ".", " ", "\n\n"])))
def test_quotations_are_ordered_and_nested(pieces):
    quotes = find_quotes(flat_tree("".join(pieces)))
    assert all(quote.start <= quote.end for quote in quotes)
    outermost = [quote for quote in quotes if not quote.outer]
    assert all(one.end < other.start for one, other in pairwise(outermost))


@given(st.lists(st.sampled_from(['"', '"', "said", "go", ",", "."]), min_size=1, max_size=9))
def test_the_pairs_are_the_cheapest_of_all(words):
    tree = flat_tree(" ".join(words))
    for marks in find_marks(tree):
        inside = quote_pairs._inside_costs(tree, marks)

        def every_reading(number, marks=marks, inside=inside):
            if number == len(marks):
                yield 0.0, []
                return
            for cost, following, pair in quote_pairs._readings(tree, marks, number, inside):
                for rest, pairs in every_reading(following):
                    yield cost + rest, [pair] * bool(pair) + pairs

        assert quote_pairs.pair_marks(tree, marks) == min(every_reading(0), key=itemgetter(0))[1]


@pytest.mark.parametrize(
    "text", ['It lies at 46" N and 56" W.', "Use File » Save, or Edit » Copy."]
)
def test_a_mark_for_inches_or_a_menu_is_no_quotation(text):
    assert quoted(f'{text} "I am 46" he said.') == ["I am"]
