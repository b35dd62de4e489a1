import random
import re

import pytest

from narrative_spacy import render
from narrative_spacy.reproduce.report import write_report

pytestmark = pytest.mark.browser

MARKUP = '"><img/src=x/onerror=document.title=1><script>document.title=2</script>&amp;'
READER = """({
  title: document.title,
  text: document.body.innerText,
  scripts: all('script:not([type]), [onerror]').length,
  images: all('img').map((image) => image.naturalWidth),
  marks: all('p mark, li mark').map((mark) => [mark.title, getComputedStyle(mark).backgroundColor]),
  lost: all('a').filter((link) => !document.querySelector(link.hash)).length,
  overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
})"""
TINTED = """all('p mark').filter((mark) => !getComputedStyle(mark).backgroundColor.endsWith('/ 0)'))
  .map((mark) => mark.textContent)"""
CHOSEN = "all('.ns-chosen').filter((a) => a.checkVisibility()).map((a) => a.firstChild.data.trim())"


@pytest.fixture
def browse(browser):
    def read(page, **settings):
        browser.open(page, **settings)
        return browser.run(READER)

    return read


@pytest.fixture(scope="module")
def long_page(nlp):
    days = [f"Nina sang on day {day}. Then Tom greeted her." for day in range(30)]
    return render(nlp("\n\n".join([*days, "Tom wept.", *days[:20]])), page=True)


def is_in_sight(selector):
    return f"""const box = all('{selector}')[0].getClientRects()[0];
      all('{selector}')[0].contains(document.elementFromPoint(box.x + 4, box.y + box.height / 2))"""


@pytest.mark.parametrize("scripts", [True, False])
def test_the_document_view(browse, browser, nlp, scripts):
    doc = nlp(f"Nina ordered soup, and she ___ it. Tom laughed, and he left.\n\nCafé {MARKUP}")
    seen = browse(render(doc, page=True, title=MARKUP), width=390, scripts=scripts)
    assert seen["title"] == MARKUP and "Café" in seen["text"]
    assert seen["scripts"] == seen["lost"] == seen["overflow"] == 0 and not seen["images"]
    assert ("Corrections" in seen["text"]) == scripts
    assert re.search(r"orders [+-]\d\.\d gap: ___", seen["text"])
    assert browser.run("find('Nina ordered soup, and she ___ it. Tom laughed')")
    browser.run("getSelection().empty(); all('input')[0].focus()")
    browser.press("ArrowRight")
    assert browser.run(TINTED) == ["Nina", "she"]
    assert (
        browser.run("getComputedStyle(document.activeElement.parentNode).outlineStyle") == "solid"
    )


def test_markup_in_names_and_verbs_stays_text_in_a_notebook(browse, make_doc):
    doc = make_doc([MARKUP] * 3, (MARKUP, [(0, 1)], [(1, "nsubj")], [(1, None, None)]))
    seen = browse(render(doc))
    assert (seen["title"], seen["scripts"], seen["images"]) == ("", 0, [])
    assert seen["text"].count(MARKUP) == 6 and seen["marks"][0][0] == MARKUP


@pytest.mark.parametrize("width", [390, 1200])
def test_a_verb_leads_to_its_chain_and_back_and_reload_keep_the_place(browser, long_page, width):
    browser.open(long_page, width=width)
    assert browser.run(is_in_sight(".ns-picker .ns-0"))
    browser.click("p .ns-verb", "wept")
    assert browser.run(CHOSEN) == ["weeps", "wept"]
    in_text, in_chain = is_in_sight("p .ns-chosen"), is_in_sight(".ns-step.ns-chosen")
    assert browser.run(in_text) and browser.run(in_chain)
    browser.reload()
    assert browser.run(in_text) and browser.run(in_chain)
    browser.run("all('.ns-chosen')[0].closest('.ns-chain').querySelector('a').click()")
    assert browser.run(CHOSEN) == ["greets", "greeted"] and browser.run("scrollY < 100")
    browser.run("history.back()")
    browser.wait_for(f"{CHOSEN}.includes('wept')")
    assert browser.run(in_text) and browser.run(in_chain)


def test_a_verb_leads_to_its_chain_without_scripts(browser, long_page):
    browser.open(long_page, scripts=False)
    browser.click("p .ns-verb", "wept")
    assert browser.run(is_in_sight(".ns-step:target"))
    assert browser.run("all(':target')[0].textContent").startswith("weeps")


def test_the_dark_theme_has_light_text_on_a_dark_ground(browser, long_page):
    browser.open(long_page, dark=True)
    colours = "const style = getComputedStyle(all('.ns-view')[0]); [style.color, style.background]"
    ink, paper = (int(re.search(r"\d+", colour)[0]) for colour in browser.run(colours))
    assert ink > 200 and paper < 50


def test_the_report(browse, tmp_path):
    draw = random.Random(0).choices
    chains = [" ".join(f"v{v}->nsubj" for v in draw(range(80), k=2 + n % 12)) for n in range(200)]
    (tmp_path / "c.txt").write_text("".join(f"<DOCNAME>{n}\n{c}\n" for n, c in enumerate(chains)))
    report, _ = write_report(tmp_path / "c.txt", tmp_path, only=["jans", "belyy"], title=MARKUP)
    seen = browse((tmp_path / "report.html").read_text("utf-8"))
    assert seen["title"] == MARKUP and seen["text"].startswith(MARKUP)
    assert seen["scripts"] == seen["overflow"] == 0
    assert len(seen["images"]) == 5 and all(seen["images"])
    for row in report["jans"]["combinations"]:
        assert "{value:.3f} ({low:.3f} to {high:.3f})".format_map(row["recall@50"]) in seen["text"]
    for finding in report["jans"]["findings"] + report["belyy"]["findings"]:
        assert f"{finding['verdict']}\t{finding['claim']}" in seen["text"]
    assert "0.3376 / 1,650" in seen["text"] and "RCV1" in seen["text"]
