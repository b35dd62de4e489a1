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
    assert re.findall(r'<mark class="ns-0" title="Nina">(\w+)<', panel) == ["Nina", "her", "She"]
    assert re.findall(r'class="ns-verb ns-0[ "].*?>(\w+)<', panel) == ["order", "___", "eat"]
    assert 'title="Nina: orders"' in panel


def test_the_gap_stands_in_its_place_with_its_candidates(meal):
    view = render(meal)
    assert re.findall(r'<a [^>]*"ns-step.*?>(.*?)<', view) == ["orders", "gap: ___", "eats"]
    assert "<b>pays</b>" in view and "orders + eats <small>+0.25" in view


def test_doubtful_mentions_and_events_look_doubtful(meal):
    nina = meal._.narrative["chains"][1]
    nina["confidences"] = [1.0, 0.9, 0.4]
    nina["events"][1]["confidence"] = 0.4
    view = render(meal)
    assert re.findall(r'ns-doubtful" title="(.*?)">(\w+)', view) == [
        ("eat/nsubj, 40% sure, surprise 1.0 bits", "eats"),
        ("Nina, 40% sure", "She"),
    ]


def test_a_long_text_folds_but_keeps_every_chain(crowd):
    view = render(crowd)
    assert view.count('<details class="ns-chain') == 7 and "<summary>20 events</summary>" in view
    assert "23 minor chains" in view and text_panel(view).count('<mark class="ns-minor') == 22
    assert all(f"<b>p{number}</b>" in view for number in range(30))


def test_jupyter_gets_a_fragment_and_a_file_gets_a_page(meal):
    view, page = render(meal), render(meal, page=True, title="a<b")
    assert view._repr_html_() == view and "<html" not in view
    assert page.startswith("<!DOCTYPE html>") and "<title>a&lt;b</title>" in page
    assert (
        "<script" not in view
        and text_panel(view) in page
        and "http:" not in page
        and "https:" not in page
    )


def test_hard_wraps_fold_and_paragraphs_stay(make_doc):
    assert text_panel(render(make_doc(["a", "\n", "b", "\n\n", "c"]))).count("<p>") == 2
    assert text_panel(render(make_doc(["a", "\n", "b", "\n", "c"]))).count("<p>") == 3


@given(st.lists(st.text("ab<>&\"'{}% \n", min_size=1), min_size=3))
def test_any_text_comes_back_out(make_doc, words):
    doc = make_doc(words, (words[0], [(0, 2)], [(2, "nsubj")], []))
    bare = re.sub(r"<[^>]*>", "", text_panel(render(doc)))
    assert html.unescape(bare).split() == doc.text.split()


def test_a_string_is_refused():
    with pytest.raises(NarrativeError, match="needs a Doc"):
        render("Nina ate.")


def test_speakers_sections_and_what_did_not_happen(nlp):
    text = 'CHAPTER I\n\n"I sold it, Tom," said Mary. Tom wept.\n\nCHAPTER II\n\nHe would flee.'
    doc = nlp(text)
    view = render(doc)
    assert re.findall(r'data-speaker="(.*?)" data-to=" → (.*?)"', text_panel(view)) == [
        ("Mary", "Tom")
    ]
    assert re.findall(r'class="ns-verb[^"]* ns-unreal" title.*?>(\w+)', view) == ["flee"]
    contents = re.search(r'ns-contents">(.*?)</div>', view, re.DOTALL)[1]
    links = re.findall(r'href="#(.*?)">(.*?)<', contents)
    assert [title for _, title in links] == ["CHAPTER I", "CHAPTER II"]
    assert all(f'<section id="{target}">' in view for target, _ in links)
    sale = next(chain for chain in doc._.event_chains if chain.name == "Mary").events[-1]
    assert f">{sale.expectedness:+.1f}</small>" in view


def test_every_character_has_a_colour_and_comes_before_things(crowd):
    for number, chain in enumerate(crowd._.narrative["chains"][:25]):
        chain |= {"person": True, "name": f"P{number}", "aliases": [f"P{number}", f"a{number}"]}
    view = render(crowd)
    assert re.findall(r'class="ns-pick">.*?</small> (\w+)', view) == [
        f"P{number}" for number in reversed(range(25))
    ]
    assert len(set(re.findall(r"\.ns-\d+ \{ --own: (.*?);", view))) == 25
    assert "Also called: a24<" in view and "5 more characters" in view and "5 minor chains" in view
