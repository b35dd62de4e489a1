"""The model-written passages of passages.txt, with their model-labelled mentions and speakers.

There, `{name}` follows the head word of a mention, and `{>name}` precedes a speech.
"""

import re
from dataclasses import dataclass
from pathlib import Path

LABEL = re.compile(r"\{(>?)(\w+)\}")
WORD = re.compile(r"\w")


@dataclass
class Passage:
    id: str
    text: str
    mentions: dict[int, str]
    """The entity of each head word, by the offset of its last letter."""
    speakers: dict[int, str]
    """The speaker of each speech, by the offset of its first letter."""


def read_passages():
    content = Path(__file__).with_name("passages.txt").read_text("utf-8")
    _, *parts = re.split(r"^=== (\S+)\n", content, flags=re.MULTILINE)
    return [read_passage(*pair) for pair in zip(parts[::2], parts[1::2], strict=True)]


def read_passage(name, marked):
    passage = Passage(name, LABEL.sub("", marked).strip(), {}, {})
    for label in LABEL.finditer(marked):
        offset = len(LABEL.sub("", marked[: label.start()]))
        if label[1]:
            passage.speakers[WORD.search(passage.text, offset).start()] = label[2]
        else:
            passage.mentions[offset - 1] = label[2]
    return passage
