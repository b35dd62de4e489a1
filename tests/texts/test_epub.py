import pytest

from narrative_spacy.texts.formats import read_text

EPUB = {
    "META-INF/container.xml": '<container xmlns="urn:c"><rootfiles>'
    '<rootfile full-path="book/a.opf"/></rootfiles></container>',
    "book/a.opf": '<package xmlns="urn:p"><manifest><item id="b" href="a.xhtml"/>'
    '<item id="a" href="text/z%201.xhtml"/></manifest>'
    '<spine><itemref idref="a"/><itemref idref="b"/></spine></package>',
    "book/a.xhtml": "<html><head><title/></head><body><p>Tom hid.</p></body></html>",
    "book/text/z 1.xhtml": "<html><body><h1>One</h1><p>Zoë ran.</p></body></html>",
}


def edited(old, new):
    return EPUB | {"book/a.opf": EPUB["book/a.opf"].replace(old, new)}


def test_pages_are_read_in_the_order_of_the_spine(text_of, zipped):
    assert text_of("a.epub", zipped(EPUB)) == "One\n\nZoë ran.\n\nTom hid."


def test_notes_and_their_marks_are_left_out(text_of, sample):
    chapters = [f"Chapter {number}\n\nMary ran home. She wept." for number in (1, 2)]
    assert text_of("a.epub", sample("note-marks.epub")) == "\n\n".join(chapters)


def test_a_picture_in_the_spine_is_passed_over(text_of, sample, zipped):
    assert text_of("a.epub", sample("picture-in-spine.epub")) == "Tom ran."
    book = edited('id="a"', 'id="a" media-type="image/png"')
    assert text_of("a.epub", zipped(book)) == "Tom hid."


def test_a_page_outside_the_reading_order_is_left_out(text_of, zipped):
    assert text_of("a.epub", zipped(edited('idref="a"', 'idref="a" linear="no"'))) == "Tom hid."


@pytest.mark.parametrize(
    ("name", "titles"),
    [
        ("titled-chapters.epub", ["Clocks", "A stranger calls", "What the spring brought"]),
        ("titled-chapters.md", ["Setting out", "Over the water", "Arrival"]),
    ],
)
def test_headings_in_markup_become_sections(nlp, root, name, titles):
    doc = nlp(read_text(root / "tests/data/files" / name))
    assert [section.title for section in doc._.sections] == titles


@pytest.mark.parametrize(
    ("attribute", "entry"),
    [
        ('properties="nav"', "<nav><a>{}</a></nav>"),
        ('media-type="application/x-dtbncx+xml"', "<navPoint><text>{}</text></navPoint>"),
    ],
)
def test_a_title_without_a_heading_tag_is_known_from_the_contents(
    titles_of, zipped, attribute, entry
):
    titles = ["Setting out", "Over the water"]
    book = edited("</manifest>", f'<item id="c" href="toc" {attribute}/></manifest>')
    book["book/toc"] = "".join(map(entry.format, titles))
    for name, title in zip(["book/text/z 1.xhtml", "book/a.xhtml"], titles, strict=True):
        book[name] = f'<p class="c7">{title}</p><p>Tom ran.</p>'
    assert titles_of("a.epub", zipped(book)) == titles


def test_an_encrypted_book_is_named(read, zipped):
    listing = '<encryption><CipherReference URI="book/a.xhtml"/></encryption>'
    data = zipped(EPUB | {"META-INF/encryption.xml": listing})
    assert read("a.epub", data) == ["None: the book is encrypted (DRM)"]


def test_a_package_that_unpacks_past_the_limit_is_refused(read, zipped, monkeypatch):
    monkeypatch.setattr("narrative_spacy.texts.archives.MAX_FILE_BYTES", 100)
    assert "unpacks to more than" in read("a.epub", zipped(EPUB))[0]
