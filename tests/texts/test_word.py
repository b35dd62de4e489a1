import pytest

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = f"""<w:styles {WORD}>
<w:style w:type="character" w:styleId="Secret"><w:name w:val="Secret"/><w:rPr><w:vanish/></w:rPr>
</w:style>
<w:style w:type="character" w:styleId="Aside"><w:name w:val="Aside"/><w:basedOn w:val="Secret"/>
</w:style>
<w:style w:type="paragraph" w:styleId="Heading2"><w:name w:val="heading 2"/></w:style>
<w:style w:type="paragraph" w:styleId="Own"><w:name w:val="Chapter Title"/>
<w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>
<w:style w:type="paragraph" w:styleId="TOC1"><w:name w:val="toc 1"/></w:style>
</w:styles>"""


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def styled(style, text):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{run(text)}</w:p>'


@pytest.fixture
def docx(zipped):
    def docx(body):
        parts = {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": STYLES,
        }
        for kind in ("footnote", "endnote"):
            note = f'<w:{kind} w:id="1"><w:p>{run("Ed. died.")}</w:p></w:{kind}>'
            parts[f"word/{kind}s.xml"] = f"<w:{kind}s {WORD}>{note}</w:{kind}s>"
        return zipped(parts)

    return docx


def test_runs_and_paragraphs(text_of, docx):
    first = run("Zo") + run("ë ran &amp; hid.", "<w:i/>")
    data = docx(f"<w:p>{first}</w:p><w:p/><w:p>{run('Tom ___.')}</w:p>")
    assert text_of("a.docx", data) == "Zoë ran & hid.\n\nTom ___."


def test_a_file_with_changes_a_field_and_hidden_text(text_of, sample):
    assert text_of("a.docx", sample("field-and-hidden-text.docx")).split("\n\n")[1:4] == [
        "Tom kissed Anna. Struck out.",
        "Moves: Anna fled.",
        "Field: Peter wept.",
    ]


@pytest.mark.parametrize(
    "middle",
    [
        run("ran ") + run("far ", "<w:vanish/>"),
        run("ran ") + run("far ", '<w:rStyle w:val="Secret"/>'),
        run("ran ") + run("far ", '<w:rStyle w:val="Aside"/>'),
        run("ran ", '<w:rStyle w:val="Secret"/><w:vanish w:val="0"/>'),
        run("ran ") + "<w:del><w:r><w:delText>far </w:delText></w:r></w:del>",
        run("ran ") + '<w:r><w:footnoteReference w:id="1"/></w:r>',
        run("ran ") + '<w:r><w:endnoteReference w:id="1"/></w:r>',
        f'<w:fldSimple w:instr="REF verb">{run("ran ")}</w:fldSimple>',
        f'<w:dir w:val="ltr">{run("ran ")}</w:dir>',
        f"<w:ruby><w:rt>{run('far')}</w:rt><w:rubyBase>{run('ran ')}</w:rubyBase></w:ruby>",
        run("ran") + '<w:r><w:br w:type="page"/></w:r>',
        run("ran") + '<w:r><w:br w:type="column"/></w:r>',
        run("ran") + "<w:r><w:cr/></w:r>",
    ],
)
def test_only_the_shown_words_of_the_body_are_read(text_of, docx, middle):
    data = docx(f"<w:p>{run('Tom ')}{middle}{run('home.')}</w:p>")
    assert text_of("a.docx", data).split() == ["Tom", "ran", "home."]


@pytest.mark.parametrize("style", ["Heading2", "Own"])
def test_headings_are_known_by_their_style(titles_of, text_of, docx, style):
    titles = ["Setting out", "Over the water"]
    contents = "".join(styled("TOC1", f"{title} 3") for title in titles)
    data = docx(
        contents + "".join(f"{styled(style, t)}<w:p>{run('Tom ran.')}</w:p>" for t in titles)
    )
    assert titles_of("a.docx", data) == titles
    assert "3" not in text_of("a.docx", data)
