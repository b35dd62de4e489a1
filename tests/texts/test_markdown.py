import pytest

from narrative_spacy.texts.formats import read_text


def test_a_file(text_of, sample):
    assert text_of("a.md", sample("story.md")).split("\n\n") == [
        "The tale",
        "Nina ordered soup. She ate it and paid.",
        "Tom stole a pie. Ida chased him, and he hid.",
    ]


@pytest.mark.parametrize(
    "prose",
    [
        "Ann ___ it, then ___, and ___.",
        'She said "___" and (___) and "___".',
        "Mr. ____, it seems, met Lord B____.",
        '"Go."\n"No."',
        "He typed <script> and <Enter>.\n\nShe typed <select>. Ann ran.",
        "<textarea> was on the board.\n\nAnn ran.",
        "<!-- was on the board.\n\nAnn ran.",
    ],
)
def test_gaps_lines_and_tags_in_prose_are_kept(text_of, prose):
    assert text_of("a.md", prose) == prose


def test_a_tag_in_prose_hides_nothing(text_of, sample):
    assert text_of("a.md", sample("tag-in-prose.md")) == sample("tag-in-prose.md").decode().strip()


def test_two_typed_gaps_are_predicted(nlp, root):
    doc = nlp(read_text(root / "tests/data/files/two-gaps.md"))
    assert doc.text == 'She ___, and he said "___" twice.'
    assert doc._.cloze_predictions[0].token.i == 1


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("---\ntitle: Ann\n---\n\n    Ann *ran*.\n\n> ![a](a.png)Hi.", "Ann ran.\n\nHi."),
        ("--- \ntitle: Ann \n--- \n#\u00a0Ann\n\nShe ran.", "Ann\n\nShe ran."),
        ("___Ann ran!___ _She ___ it_ and **___**.", "Ann ran! She ___ it and ___."),
        ("Ann <i>ran</i>.<br>Tom<!-- no --> typed `<b>`.", "Ann ran.\nTom typed <b>."),
        ("<style>\np {}\n\n</style>\n\n<div>\n\nAnn ran.\n\n</div>", "Ann ran."),
        ("Ann ran[^1].\n\n[^1]: Ed. died\n\n    in 1901.\n\nTom hid.", "Ann ran.\n\nTom hid."),
    ],
)
def test_markup_is_left_out(text_of, markdown, text):
    assert text_of("a.md", markdown) == text
