import pytest


def test_a_file_from_textedit(text_of, sample):
    assert text_of("a.rtf", sample("note.rtf")).split("\n\n") == [
        "Nina didn’t order soup. She ate bread and paid.",
        "Tom stole a pie. Ida chased him, and he hid.",
    ]


def test_links_and_emoji(text_of):
    link = r'{\field{\*\fldinst{HYPERLINK "http://example.com"}}{\fldrslt Tom}}'
    assert (
        text_of("a.rtf", r"{\rtf1\ansi " + link + r" ran \u-10179?\u-8704?}" + "\0") == "Tom ran 😀"
    )


def test_a_tracked_deletion(text_of, sample):
    assert text_of("a.rtf", sample("tracked-deletion.rtf")) == "Tom kissed Anna."


@pytest.mark.parametrize(
    "middle",
    [
        r"ran {\v far }",
        r"ran \v far \v0 ",
        r"ran \deleted far \plain ",
        r"ran {\rtlch\fcs1 \ltrch\fcs0 \deleted\revauthdel1 caf\'e9 {\i \u8212?\emdash\{}\par }",
        r"{\v far {\v0 ran }far }",
        r"{\mvf\mvauth1 far }{\mvt ran }",
        r"ran {\super\chftn}{\footnote\pard\plain {\super\chftn} Ed. died.\par}",
        r"{\field{\*\fldinst MERGEFIELD verb}{\fldrslt ran }}",
        r"ran\page ",
        r"ran\column ",
        r"ran\cell ",
    ],
)
def test_only_the_shown_words_of_the_body_are_read(text_of, middle):
    data = r"{\rtf1\ansi{\stylesheet{\*\cs9\v Secret;}}Tom " + middle + r"home.\par}"
    assert text_of("a.rtf", data).split() == ["Tom", "ran", "home."]


def test_headings_are_known_by_their_outline_level(titles_of):
    titles = ["Setting out", "Over the café"]
    body = "".join(
        rf"\pard\outlinelevel0 {{\b {title}}}\par\pard Tom ran.\par " for title in titles
    )
    assert titles_of("a.rtf", rf"{{\rtf1\ansi {body}}}".replace("é", r"\'e9")) == titles


def test_a_file_that_is_cut_short_is_named(read, sample):
    assert read("a.rtf", sample("note.rtf")[:-20]) == ["None: the RTF file is cut short"]
