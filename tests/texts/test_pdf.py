import io

import matplotlib
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure


def pdf(pages, spacing):
    """Each page has a running head and a number. A line that opens with a space is indented."""
    data = io.BytesIO()
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(data) as book:
        for number, lines in enumerate(pages, 1):
            page = Figure(figsize=(6, 8))
            placed = [(0.8 - n * spacing, line) for n, line in enumerate(lines)]
            for y, line in [(0.95, "THE MILL"), *placed, (0.05, str(number))] if lines else []:
                page.text(0.15 if line[0] == " " else 0.1, y, line.strip(), family="monospace")
            book.savefig(page)
    return data.getvalue()


def test_a_simple_pdf(read, sample):
    ((_, text),) = read("a.pdf", sample("story.pdf"))
    assert (
        text
        == "Nina ordered soup. She ate it and paid.\nTom stole a pie. Ida chased him, and he hid."
    )


@pytest.mark.parametrize("spacing", [0.022, 0.044])
def test_paragraphs_run_over_lines_and_pages(read, spacing):
    pages = [
        [
            " Tom walked to the mill and there he met",
            "Ida, who gave him a sack of her best flour.",
            " He thanked her and carried it home to",
        ],
        ["Omar, who baked a loaf of brown bread with", "it.", "They ate it."],
    ]
    ((_, text),) = read("a.pdf", pdf(pages, spacing))
    assert [" ".join(paragraph.split()) for paragraph in text.split("\n\n")] == [
        "Tom walked to the mill and there he met Ida, who gave him a sack of her best flour.",
        "He thanked her and carried it home to Omar, who baked a loaf of brown bread with it.",
        "They ate it.",
    ]


def test_a_scan_is_named(read):
    assert read("a.pdf", pdf([[]], 0)) == ["None: the PDF holds no text; a scan needs OCR first"]
