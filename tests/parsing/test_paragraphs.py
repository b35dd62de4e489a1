import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.parsing.paragraphs import paragraph_starts

PARAGRAPHS = [
    "The miller had three sons. He left them a mill, an ass and a cat. "
    "The eldest son took the mill at once.",
    '"What shall I do?" asked the youngest. "I shall starve." Mr. Holt, who heard him, laughed.',
    '"Give me some boots," said the cat. "You will see. I am worth more than the mill."',
    "He did so.",
]


def paragraphs(text):
    edges = pairwise([0, *paragraph_starts(text), len(text)])
    return [" ".join(text[start:end].split()) for start, end in edges]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n\t", "\n\n"])
def test_a_paragraph_a_line(newline):
    assert paragraphs(newline.join(["Puss in Boots", *PARAGRAPHS])) == [
        "Puss in Boots",
        *PARAGRAPHS,
    ]


@given(st.integers(20, 100))
def test_wrapping_makes_no_paragraph(width):
    assert paragraphs("\n\n".join(textwrap.fill(p, width) for p in PARAGRAPHS)) == PARAGRAPHS
    assert len(paragraphs(textwrap.fill(" ".join(PARAGRAPHS), width))) == 1


@given(st.integers(30, 80))
def test_an_indent_opens_a_paragraph_of_wrapped_text(width):
    text = "\n".join(textwrap.fill(p, width, initial_indent="    ") for p in PARAGRAPHS)
    assert paragraphs(text) == PARAGRAPHS


@pytest.mark.parametrize(
    "lines",
    [
        ['"Did you take it?" asked Ida.', '"I ate it," said Tom.', '"I baked it."', '"I know."'],
        ["IRAQ SAYS IT HIT TWO SHIPS IN THE GULF", "Iraq said that its\nplanes hit two ships."],
        ["He said that Doyle:", "(a) forged it;", "(b) hid it; and", "(c) fled."],
        ["Man bites dog", "A man from Leeds bit a dog on Monday, the police said."],
        ['"I came.\nI saw.\nI left," he said.', "She laughed.", "He did not."],
    ],
)
def test_lines_that_are_paragraphs(lines):
    assert paragraphs("\n".join(lines)) == [" ".join(line.split()) for line in lines]
