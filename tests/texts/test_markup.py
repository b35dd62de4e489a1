import pytest

from narrative_spacy.texts.markup import html_text, markdown_text

STORY = "Nina ordered soup. She ate it and paid.\n\nTom stole a pie. Ida chased him, and he hid."


@pytest.mark.parametrize("name", ["a.html", "a.txt"])
def test_a_page(read, sample, name):
    assert read(name, sample("page.html")) == [(name, f"{STORY}\n\nOmar didn’t sing. He left.")]


def test_a_markdown_file(read, sample):
    assert read("a.md", sample("story.md")) == [("a.md", f"The tale\n\n{STORY}")]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p><b>N</b>ina\n  ran.<p>Tom <!-- no -->hid.", "Nina ran.\n\nTom hid."),
        ("One<br>two<br><br>three<div>four</div>five", "One\ntwo\n\nthree\n\nfour\n\nfive"),
        ("<table><tr><td>Ann ran.<td>Tom hid.</table>", "Ann ran.\n\nTom hid."),
        ("<nav><a>Home</a><script>x</script></nav><p hidden>No<p>Ann ran.", "Ann ran."),
        ('Ann<sup><a href="#n1">1</a></sup> <span class="pagenum">[9]</span>ran.', "Ann ran."),
        ("<pre>Ann\nran.\n\nTom <i>hid</i>.</pre>", "Ann\nran.\n\nTom hid."),
        ('<title/><script src="a.js"/><p>Ann ran.</p></html>Tom hid.', "Ann ran.\n\nTom hid."),
        pytest.param("<font>" * 3000 + "Ann ran.", "Ann ran.", id="unclosed"),
    ],
)
def test_html_gives_what_a_reader_sees(html, text):
    assert html_text(html) == text


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("Ann ___ it, then ___, and ___.", "Ann ___ it, then ___, and ___."),
        ("---\ntitle: Ann\n---\n\n    Ann *ran*.\n\n> ![a](a.png)Hi.", "Ann ran.\n\nHi."),
        ('"Go."\n"No."', '"Go."\n"No."'),
    ],
)
def test_markdown_keeps_gaps_and_lines(markdown, text):
    assert markdown_text(markdown) == text


def test_a_page_without_words_is_a_failure(read):
    assert read("a.html", "<script>load()</script>") == ["None: holds no text"]
