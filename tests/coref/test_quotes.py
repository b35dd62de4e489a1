from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.lang.en import English

from narrative_spacy.coref.dialogue.quote_marks import _costs, read_marks
from narrative_spacy.coref.dialogue.quotes import find_quotes
from narrative_spacy.parsing.repairs import tree_of

TOKENIZER = English().tokenizer


def flat_tree(text):
    """Quotations need no parse: every word hangs on the first."""
    doc = TOKENIZER(text)
    for token in doc:
        token.lemma_ = {"said": "say"}.get(token.lower_, token.lower_)
        token.pos_, token.tag_, token.dep_, token.head = "X", "XX", "dep", doc[0]
    return tree_of(doc)


def quoted(text):
    tree = flat_tree(text)
    return [
        " ".join(word for word in tree.text[quote.start : quote.end + 1] if word.isalpha())
        for quote in find_quotes(tree)
    ]


@pytest.mark.parametrize("opening, closing", ["“”", '""', "‘’", "''", "«»", ("``", "''")])
def test_every_kind_of_mark(opening, closing):
    text = f"{opening}Go home,{closing} he said, {opening}or I shout.{closing} She went."
    assert quoted(text) == ["Go home", "or I shout"]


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
        ("", []),
    ],
)
def test_awkward_marks(text, expected):
    assert quoted(text) == expected


def test_only_an_open_quotation_is_continued():
    quotes = find_quotes(flat_tree("“I left.\n\n“I came back.”\n\n“I know.”"))
    assert [quote.continues for quote in quotes] == [False, True, False]


@given(st.lists(st.sampled_from(['"', '"', "said", "go", ",", "."]), min_size=1, max_size=9))
def test_the_reading_is_the_cheapest_of_all(words):
    tree = flat_tree(" ".join(words))
    places = [word for word, text in enumerate(tree.text) if text == '"']

    def cost(readings):
        total, inside = 0.0, False
        for word, opens in zip(places, readings, strict=True):
            opening, closing, skipping = _costs(tree, word, '"')
            if opens is None:
                total += skipping
            elif opens:
                total, inside = total + opening + 2 * inside, True
            else:
                total, inside = total + closing + 99 * (not inside), False
        return total + 2 * inside

    chosen = {mark.word: mark.opens for mark in read_marks(tree)}
    best = min(map(cost, product([True, False, None], repeat=len(places))))
    assert cost([chosen.get(word) for word in places]) == best
