import sys

import pytest

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
DOCUMENT = f"""<w:document xmlns:w="{WORD}"><w:body>
<w:p><w:r><w:t>Zo</w:t></w:r><w:r><w:rPr><w:i/></w:rPr><w:t>ë ran &amp; hid.</w:t></w:r></w:p>
<w:p/><w:p><w:del><w:r><w:delText>Ann </w:delText></w:r></w:del><w:r><w:t>Tom ___.</w:t></w:r></w:p>
</w:body></w:document>"""
EPUB = {
    "META-INF/container.xml": '<container xmlns="urn:c"><rootfiles>'
    '<rootfile full-path="book/a.opf"/></rootfiles></container>',
    "book/a.opf": '<package xmlns="urn:p"><manifest><item id="b" href="a.xhtml"/>'
    '<item id="a" href="text/z%201.xhtml"/></manifest>'
    '<spine><itemref idref="a"/><itemref idref="b"/></spine></package>',
    "book/a.xhtml": "<html><head><title/></head><body><p>Tom hid.</p></body></html>",
    "book/text/z 1.xhtml": "<html><body><h1>One</h1><p>Zoë ran.</p></body></html>",
}


def test_word(read, zipped):
    data = zipped({"word/document.xml": DOCUMENT})
    assert read("a.docx", data) == [("a.docx", "Zoë ran & hid.\n\nTom ___.")]


def test_rtf(read, sample):
    ((_, text),) = read("a.rtf", sample("note.rtf"))
    assert text.split("\n\n") == [
        "Nina didn’t order soup. She ate bread and paid.",
        "Tom stole a pie. Ida chased him, and he hid.",
    ]


def test_rtf_links_and_emoji(read):
    link = r'{\field{\*\fldinst{HYPERLINK "http://example.com"}}{\fldrslt Tom}}'
    data = r"{\rtf1\ansi " + link + r" ran \u-10179?\u-8704?}" + "\0"
    assert read("a.rtf", data) == [("a.rtf", "Tom ran 😀")]


def test_an_epub_is_read_in_the_order_of_its_spine(read, zipped):
    assert read("a.epub", zipped(EPUB)) == [("a.epub", "One\n\nZoë ran.\n\nTom hid.")]


def test_an_encrypted_epub_is_named(read, zipped):
    listing = '<encryption><CipherReference URI="book/a.xhtml"/></encryption>'
    data = zipped(EPUB | {"META-INF/encryption.xml": listing})
    assert read("a.epub", data) == ["None: the book is encrypted (DRM)"]


def test_a_package_that_unpacks_past_the_limit_is_refused(read, zipped, monkeypatch):
    monkeypatch.setattr("narrative_spacy.texts.office.MAX_FILE_BYTES", 100)
    assert "unpacks to more than" in read("a.epub", zipped(EPUB))[0]


@pytest.mark.parametrize(
    ("name", "module"),
    [
        ("a.docx", "mammoth"),
        ("a.rtf", "striprtf.striprtf"),
        ("a.pdf", "pdfminer.high_level"),
        ("a.xlsx", "python_calamine"),
    ],
)
def test_a_missing_extra_is_named(read, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    assert "pip install '.[documents]'" in read(name, "x")[0]
