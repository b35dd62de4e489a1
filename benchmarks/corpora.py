"""Texts for benchmarks, of any size, from a corpus of any size."""

from itertools import cycle
from pathlib import Path

import srsly

CHARACTERS_A_TOKEN = 4.5


def read_texts(path: Path) -> list[str]:
    """The `text` fields of JSON Lines, last first: profiling has looked at a corpus's start."""
    read = srsly.read_gzip_jsonl if path.suffix == ".gz" else srsly.read_jsonl
    return [record["text"] for record in read(path)][::-1]


def sample(texts: list[str], tokens: float) -> list[str]:
    """Leading texts with about this many tokens in all. Too few texts are repeated."""
    chosen, source = [], cycle(texts)
    while tokens > 0:
        chosen.append(next(source))
        tokens -= len(chosen[-1]) / CHARACTERS_A_TOKEN
    return chosen


def one_text(texts: list[str], tokens: int) -> str:
    return "\n\n".join(sample(texts, tokens))[: int(tokens * CHARACTERS_A_TOKEN)]
