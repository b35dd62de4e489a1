import pytest

from narrative_spacy.texts.markup import html_text

STORY = "Nina ordered soup. She ate it and paid.\n\nTom stole a pie. Ida chased him, and he hid."


@pytest.mark.parametrize("name", ["a.html", "a.txt"])
def test_a_page(read, sample, name):
    assert read(name, sample("page.html")) == [(name, f"{STORY}\n\nOmar didn’t sing. He left.")]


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
    "note",
    [
        '<a epub:type="noteref" href="n.xhtml#n">a</a>',
        '<a role="doc-noteref">a</a>',
        '<a href="#n">[1]</a>',
        "<sup>12</sup>",
        "<sup>1,2</sup>",
        "<sup>[3]</sup><sup>[4]</sup>",
        '<span epub:type="pagebreak">12</span>',
        '<span epub:type="pagebreak" title="12"/>',
        '<span epub:type="z:other footnote">Ed. died.</span>',
        '<span class="footnote">Ed. died.</span>',
    ],
)
def test_notes_and_page_numbers_are_left_out(note):
    assert html_text(f"<p>Mary <i>ran</i>{note} home.</p>") == "Mary ran home."


def test_other_superscripts_and_links_stay():
    html = (
        '<p><!-- a --><sup>1</sup>On the 2<sup>nd</sup>, 4 m<sup>2</sup> of lot <a href="#a">7</a>'
    )
    assert html_text(html) == "1On the 2nd, 4 m2 of lot 7"


def test_a_declared_charset(text_of, sample):
    text = text_of("a.html", sample("declared-charset.html"))
    assert text == "Łukasz met Dvořák and he said hello to Wałęsa."


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ('<meta http-equiv="Content-Type" content="text/html; charset=windows-1250">', "cp1250"),
        ('<?xml version="1.0" encoding="windows-1250"?><!DOCTYPE html>', "cp1250"),
        ('<meta charset="iso-8859-1">', "utf-8"),
        ('<meta charset="iso-8859-1">', "utf-16"),
    ],
)
def test_a_declaration_counts_unless_the_file_is_unicode(text_of, head, encoding):
    assert text_of("a.html", f"{head}<p>“Dvořák.”".encode(encoding)) == "“Dvořák.”"


@pytest.mark.parametrize("head", ["", '<meta charset="utf-8">', '<meta charset="iso-8859-1">'])
def test_a_page_saved_by_windows(text_of, head):
    assert text_of("a.html", f"{head}<p>“Zoë ran.”".encode("cp1252")) == "“Zoë ran.”"


@pytest.mark.parametrize(
    ("headings", "titles"),
    [
        (["<h2>Why me?</h2>", "<h3><p>the end</p></h3>"], ["Why me?", "the end"]),
        (["<h2>1</h2><h3>We set out.</h3>", "<h2>Home<br></h2>"], ["1 We set out.", "Home"]),
        (["", "<h2>Setting out</h2>", "<h2><img></h2>"], ["Setting out"]),
        (["<h1>My book</h1>", "<p>The Storm", "<p>The Calm"], ["The Storm", "The Calm"]),
    ],
)
def test_headings_are_known_by_their_tags(titles_of, headings, titles):
    assert titles_of("a.html", "".join(f"{h}<p>Tom ran.</p>" for h in headings)) == titles


def test_headings_that_need_no_mark_leave_the_text_plain(text_of):
    html = "<h2>Chapter 1</h2><p>Tom ran.<h2>Chapter 2</h2><p>Ann ran."
    assert text_of("a.html", html) == "Chapter 1\n\nTom ran.\n\nChapter 2\n\nAnn ran."


def test_a_page_without_words_is_a_failure(read):
    assert read("a.html", "<script>load()</script>") == ["None: holds no text"]


def test_a_line_of_tildes_is_a_scene_break(read):
    [(_, text)] = read("a.md", b"Tom ran.\n\n~~~\n\n*Ann* wept.\n")
    assert text.split() == ["Tom", "ran.", "Ann", "wept."]
