"""The texts that the teacher labels, parsed and stored in parts that each mix all sources."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from narrative_spacy import defaults
from narrative_spacy.coref.training.corpora import Annotated
from narrative_spacy.coref.training.datasets import Labelled, parse_labelled, without_paragraphs
from narrative_spacy.outputs.files import new_file
from narrative_spacy.parsing.tidy import LabelledTurn
from narrative_spacy.parsing.tree import Tree

Text = Annotated | Labelled
LEFT_OUT = "Household Tales by Brothers Grimm"
"""The book whose tales are dev data."""
LONGEST = 12_000
"""A longer text is cut at the first paragraph break after each so many characters."""
TEXTS_A_PART = 250
WITHOUT_PARAGRAPHS = 6
"""One text in this many loses its paragraph breaks, as users' tokenized texts have."""


def stories(path: Path) -> list[str]:
    """The texts of a JSON Lines file, which may be gzipped."""
    records = srsly.read_gzip_jsonl(path) if path.suffix == ".gz" else srsly.read_jsonl(path)
    return [record["text"] for record in records if record.get("book") != LEFT_OUT]


def sample(texts: Sequence[str], words: int, random: np.random.Generator) -> Iterator[Text]:
    """Random texts, or pieces of long ones, until they hold so many words."""
    pieces = [piece for text in texts for piece in _pieces(text)]
    for number in random.permutation(len(pieces)):
        if words <= 0:
            return
        words -= len(pieces[number].split())
        yield Labelled(pieces[number], [], "some")


def _pieces(text: str) -> Iterator[str]:
    while (cut := text.find("\n\n", LONGEST)) >= 0:
        yield text[:cut]
        text = text[cut:].lstrip()
    yield text


def parse_into_parts(texts: Sequence[Text], folder: Path, random: np.random.Generator) -> None:
    """Write `NUMBER.trees` for each part that `folder` lacks."""
    order = random.permutation(len(texts))
    parts = {
        folder / f"{number:04}.trees": order[start : start + TEXTS_A_PART]
        for number, start in enumerate(range(0, len(texts), TEXTS_A_PART))
    }
    missing = {path: numbers for path, numbers in parts.items() if not path.exists()}
    wanted = [texts[number] for numbers in missing.values() for number in numbers]
    parsed = parse_labelled(wanted, defaults.PARSER)
    for path, numbers in missing.items():
        trees = (
            (text if number % WITHOUT_PARAGRAPHS else without_paragraphs(text)).tree
            for number, text in zip(numbers, parsed, strict=False)
        )
        with new_file(path) as file:
            file.write_bytes(srsly.msgpack_dumps(list(map(_plain, trees))))


def _plain(tree: Tree) -> dict[str, Any]:
    values = {field.name: getattr(tree, field.name) for field in fields(Tree)}
    turns = [[(words.start, words.stop) for words in turn] for turn in tree.turns]
    return values | {"gaps": list(tree.gaps), "turns": turns}


def read_trees(path: Path) -> Iterator[Tree]:
    for values in srsly.msgpack_loads(path.read_bytes()):
        turns = [LabelledTurn(*starmap(range, turn)) for turn in values["turns"]]
        yield Tree(**values | {"gaps": frozenset(values["gaps"]), "turns": turns})
