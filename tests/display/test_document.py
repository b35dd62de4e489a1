import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import NarrativeError, render


def text_panel(view):
    return re.search(r'<div class="ns-text">(.*?)</div>', view, re.DOTALL)[1]


def test_mentions_and_events_carry_their_chain(meal):
    panel = text_panel(render(meal))
    marks = re.findall(r'<mark class="ns-0" title="Nina">(\w+)<sub>1</sub>', panel)
    assert marks == ["Nina", "her", "She"]
    assert re.findall(r'class="ns-verb ns-0".*?>(\w+)<sub>1</sub>', panel) == [
        "order",
        "___",
        "eat",
    ]


def test_the_gap_stands_in_its_place_with_its_candidates(meal):
    view = render(meal)
    assert re.findall(r'class="ns-step.*?>(\S+) <small>', view) == ["order", "gap?", "eat"]
    assert "<b>pay</b>" in view and "order/nsubj + eat/nsubj <small>+0.25" in view


def test_a_long_text_folds_but_keeps_every_chain(crowd):
    view = render(crowd)
    assert view.count("<section") == 7 and "<summary>20 events</summary>" in view
    assert "23 minor chains" in view and view.count('<mark class="ns-minor"') == 22
    assert all(f"<b>p{number}</b>" in view for number in range(30))


def test_jupyter_gets_a_fragment_and_a_file_gets_a_page(meal):
    view, page = render(meal), render(meal, page=True, title="a<b")
    assert view._repr_html_() == view and "<html" not in view
    assert page.startswith("<!DOCTYPE html>") and "<title>a&lt;b</title>" in page
    assert view.strip() in page and "http:" not in page and "https:" not in page


def test_hard_wraps_fold_and_paragraphs_stay(make_doc):
    assert render(make_doc(["a", "\n", "b", "\n\n", "c"])).count('class="ns-break"') == 1
    assert render(make_doc(["a", "\n", "b", "\n", "c"])).count('class="ns-break"') == 2


@given(st.lists(st.text("ab<>&\"'{}% \n", min_size=1), min_size=3))
def test_any_text_comes_back_out(make_doc, words):
    doc = make_doc(words, (words[0], [(0, 2)], [(2, "nsubj")], []))
    bare = re.sub(r"<sub>.*?</sub>|<[^>]*>", "", text_panel(render(doc)))
    assert html.unescape(bare).split() == doc.text.split()


def test_a_string_is_refused():
    with pytest.raises(NarrativeError, match="needs a Doc"):
        render("Nina ate.")
