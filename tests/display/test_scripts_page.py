import random

import pytest

from narrative_spacy import induce_scripts
from narrative_spacy.display.script_graphs import scripts_page
from tests.analysis.stories import tell, write_corpus
from tests.display.test_in_browser import MARKUP, browse  # noqa: F401


@pytest.mark.browser
def test_every_step_leads_to_passages_and_markup_stays_text(browse, browser, tmp_path):  # noqa: F811
    rng = random.Random(0)
    stories = {f"{MARKUP}{n}": tell("meal", rng).replace("soup", MARKUP) for n in range(12)}
    [script] = induce_scripts(write_corpus(tmp_path, stories))
    page = scripts_page([script], MARKUP)
    seen = browse(page.replace("<details>", "<details open>"), width=390)
    assert seen["title"] == MARKUP and seen["scripts"] == seen["overflow"] == 0
    assert not seen["images"] and f" eat {MARKUP}. {MARKUP}" in seen["text"]
    assert len(seen["marks"]) == sum(len(step.instances) for step in script.steps)
    listed = "all('.stages a').filter((a) => a.checkVisibility()).map((a) => a.firstChild.data)"
    assert sorted(map(str.strip, browser.run(listed))) == sorted(s.label for s in script.steps)
    for number in range(1, len(script.steps) + 1):
        assert f'href="#s1-{number}"' in page and f'id="s1-{number}"' in page
