import html
import json
import os
import random
import re
import subprocess

import pytest

from narrative_spacy import render
from narrative_spacy.reproduce.report import write_report

pytestmark = pytest.mark.browser

MARKUP = '"><img/src=x/onerror=document.title=1><script>document.title=2</script>&amp;'
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom""".split()
# The pages allow no script of their own, so a page around them reads them.
READER = """<iframe src="page.html" width="1200" height="800" onload="
  const page = contentDocument, all = (selector) => [...page.querySelectorAll(selector)];
  document.body.textContent = JSON.stringify({
    title: page.title,
    text: page.body.innerText,
    scripts: all('script, [onerror]').length,
    images: all('img').map((image) => image.naturalWidth),
    marks: all('mark').map((mark) => [mark.title, getComputedStyle(mark).backgroundColor]),
    picked: all('.ns-chain label').slice(0, 1).flatMap((label) => (label.click(), all('mark')))
      .map((mark) => [mark.title, !getComputedStyle(mark).backgroundColor.endsWith('/ 0)')]),
    lost: all('a').filter((link) => !page.querySelector(link.hash)).length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  })"></iframe>"""


@pytest.fixture
def browse(tmp_path):
    def read(page):
        (tmp_path / "page.html").write_text(page, "utf-8")
        (tmp_path / "reader.html").write_text(READER)
        root = hasattr(os, "geteuid") and os.geteuid() == 0
        command = ["chromium", *FLAGS, f"--user-data-dir={tmp_path / 'profile'}"]
        command += [*["--no-sandbox"] * root, (tmp_path / "reader.html").as_uri()]
        dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
        return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))

    return read


def test_the_document_view(browse, nlp):
    doc = nlp(f"Nina ordered soup, and she ___ it. Tom laughed, and he left.\n\nCafé {MARKUP}")
    seen = browse(render(doc, page=True, title=MARKUP))
    assert seen["title"] == MARKUP and "Café" in seen["text"] and "___1" in seen["text"]
    assert seen["scripts"] == seen["lost"] == seen["overflow"] == 0 and not seen["images"]
    colours = {name: {c for other, c in seen["marks"] if other == name} for name in ("Nina", "Tom")}
    assert len(colours["Nina"]) == len(colours["Tom"]) == 1 and colours["Nina"] != colours["Tom"]
    assert {name for name, tinted in seen["picked"] if tinted} == {"Nina"}
    assert re.search(r"order nsubj [+-]\d\.\d gap\? nsubj", seen["text"])
    for cloze in doc._.cloze_predictions:
        if cloze.chain.name == "Nina":
            assert f"1\t{cloze.candidates[0].verb} nsubj" in seen["text"]


def test_markup_in_names_and_verbs_stays_text_in_a_notebook(browse, make_doc):
    doc = make_doc([MARKUP] * 3, (MARKUP, [(0, 1)], [(1, "nsubj")], [(1, None, None)]))
    seen = browse(render(doc))
    assert (seen["title"], seen["scripts"], seen["images"]) == ("", 0, [])
    assert seen["text"].count(MARKUP) == 5 and seen["marks"][0][0] == MARKUP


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
