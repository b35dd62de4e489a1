"""A reader corrects the page in a browser, and the downloaded cast file changes the next run."""

import csv
import json

import pytest

from narrative_spacy import render
from narrative_spacy.coref.cast.cast_table import CastRow, read_cast
from tests.coref.test_cast_scope import CHAPTERS, name_of, narrators, with_cast  # noqa: F401
from tests.display.test_in_browser import MARKUP

pytestmark = [pytest.mark.browser, pytest.mark.filterwarnings("error::UserWarning")]

VISIT = "Anna visited Beth. She baked a cake. Then she sang. Anna left."


class Reader:
    def __init__(self, browser, with_cast):  # noqa: F811
        self.browser, self._with_cast = browser, with_cast

    def open(self, text, cast=()):
        self.text, doc = text, self._with_cast(cast or [], text)
        self.browser.open(render(doc, page=True))
        return doc

    def give(self, words, to, scope=None, number=0):
        """Click a mention, or a speaker if `words` is None, and fill in the dialog."""
        self.browser.click("p mark" if words else "p .ns-speaker", words, number)
        self.browser.run(f"""
            const {{character, name}} = all("#ns-correct form")[0].elements, to = {json.dumps(to)};
            const known = [...character.options].findIndex(({{text}}) => text.startsWith(to));
            character.selectedIndex = Math.max(known, 0);
            character.dispatchEvent(new Event("change"));
            name.value = to;""")
        if scope:
            self.browser.click(f"input[value={scope}]")
        self.browser.click("button", "Apply")

    def download(self):
        file = self.browser.folder / "cast.csv"
        file.unlink(missing_ok=True)
        self.browser.click("#ns-corrections")
        self.browser.click("#ns-download")
        self.browser.wait_for(lambda: file.exists() and file.stat().st_size)
        return file

    def run_again(self):
        return self.open(self.text, read_cast(self.download()))


@pytest.fixture
def reader(browser, with_cast):  # noqa: F811
    yield Reader(browser, with_cast)
    browser.run("localStorage.clear()")


def names(doc, verbs):
    return [name_of(doc, verb) for verb in verbs.split()]


def test_a_corrected_pronoun_changes_the_next_run_and_can_be_corrected_again(reader):
    first = name_of(reader.open(VISIT), "bake")
    [other] = {"Anna", "Beth"} - {first}
    reader.give("She", other)
    reader.browser.reload()
    assert reader.browser.run("all('p .ns-corrected').map((mark) => mark.textContent)") == ["She"]
    assert names(reader.run_again(), "bake sing leave") == [other, other, "Anna"]
    assert reader.browser.run("all('p .ns-corrected').map((mark) => mark.textContent)") == ["She"]
    reader.give("She", first)
    assert names(reader.run_again(), "bake sing") == [first, first]


def test_the_rows_in_force_are_kept_unless_they_are_corrected(reader):
    cast = [
        CastRow("Anna", "Mrs. Holt", "she", "no. 1"),
        CastRow("she", "Beth", passage="she baked"),
        CastRow("she", "Beth", passage="then she sang"),
    ]
    reader.open(VISIT, cast)
    reader.give("She", "Mrs. Holt")
    rows = read_cast(reader.download())
    assert rows[:2] == [cast[0], cast[2]] and [row.character for row in rows[2:]] == ["Mrs. Holt"]


def test_characters_are_joined_and_parted(reader):
    doc = reader.open("Tom Holt sang. Mr. Holt danced. Sawyer wept. A sailor came, and he slept.")
    assert len(set(names(doc, "sing dance weep sleep"))) == 3
    reader.give("Mr. Holt", "The father", "alias")
    reader.give("he", "Sawyer", "join")
    reader.give("Sawyer", name_of(doc, "sing"), "join")
    doc = reader.run_again()
    assert name_of(doc, "dance") == "The father" != name_of(doc, "sing")
    assert len(set(names(doc, "sing weep come sleep"))) == 1


def test_a_speech_goes_to_a_character_without_a_name(reader):
    reader.open('A man came, and he sat. Tom rose, and he frowned.\n\n"I sold it," said Tom.')
    reader.give(None, "man")
    doc = reader.run_again()
    assert [doc._.quotes[0].speaker.name, *names(doc, "sell sit")] == ["man"] * 3


def test_narrators_are_corrected(reader):
    reader.open(f"{CHAPTERS}\nI cooked, and I washed. I dried it, and I left.")
    reader.give("I", "Ann", "section", number=1)
    reader.give("I", "Nelly", "narrator", number=3)
    doc = reader.run_again()
    assert names(doc, "eat cook leave") == ["Ann", "Nelly", "Nelly"]
    assert name_of(doc, "wake") == name_of(doc, "sleep") == "narrator (1)"


def test_a_refrain_gets_a_longer_passage(reader):
    refrain = "And then the bells of the town rang, and she sang, and all the birds flew away. "
    reader.open(f"Anna came. {refrain}Anna [sic] sat. {refrain}Anna left.")
    reader.give("she", "Zoe", number=1)
    [zoe] = [chain for chain in reader.run_again()._.event_chains if chain.name == "Zoe"]
    assert [span.start_char for span in zoe.mentions] == [reader.text.rindex("she sang")]


def test_next_doubt_goes_from_one_doubtful_mention_to_the_next(browser, meal):
    meal._.narrative["chains"][1]["confidences"] = [0.3, 0.9, 0.4]
    browser.open(render(meal, page=True))
    for words in ("Nina", "She", "Nina"):
        browser.click("button", "Next doubt")
        assert browser.run("document.activeElement.textContent") == words


def test_undo_and_the_keyboard(reader):
    reader.open(VISIT)
    browser = reader.browser
    browser.run("all('p mark')[0].focus()")
    browser.press("Enter")
    assert browser.run("document.activeElement.name") == "character"
    browser.press("Tab")
    browser.press("Enter")
    assert browser.run("all('p .ns-corrected').length") == 1
    browser.click("#ns-corrections")
    browser.click("button", "Undo")
    assert browser.run("all('p .ns-corrected, #ns-list li').length") == 0


def test_formulas_and_markup_stay_text(reader):
    name = f'=1+2,"{MARKUP}</script>'
    reader.open(f"-Anna sang, and she left. {MARKUP}")
    reader.give("she", name)
    file = reader.download()
    assert reader.browser.run("all('img').length") == 0
    cells = [cell for row in csv.reader(file.read_text("utf-8-sig").splitlines()) for cell in row]
    assert f"'{name}" in cells and not any(cell.startswith(("=", "-")) for cell in cells)
    assert name_of(reader.open(reader.text, read_cast(file)), "leave") == name
    assert reader.browser.run("[document.title, all('img').length]") == ["Event chains", 0]
