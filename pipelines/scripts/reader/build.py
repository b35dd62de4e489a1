"""Train the reader's network for typed gaps.

Run `python -m scripts.reader.build --help` in pipelines/.
"""

import logging
from collections.abc import Container, Iterator
from itertools import chain
from math import ceil
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import spacy
import torch
import typer

from narrative_spacy import defaults
from narrative_spacy.english.inflection import VERB_TAGS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.files import check_file
from narrative_spacy.outputs.kinds import READER_WEIGHTS
from narrative_spacy.prediction.reader.weights import read_weights, write_weights
from narrative_spacy.texts.documents import Document, ReadOptions
from narrative_spacy.texts.formats import read_file
from narrative_spacy.texts.inputs import find_inputs

from .attested_forms import attested_forms
from .corpus import SplitText, TrainingText
from .descent import descend
from .network import WINDOW, ReaderNetwork
from .questions import NOUN_SHARE, ask
from .tagging import tag
from .teacher import Teacher

TEACHER = "distilbert/distilroberta-base"
WINDOWS = 160  # in a step
SEED = 0
LATER_STAGE_RATE = 0.3  # times the learning rates of a first stage


def build(
    corpora: Annotated[list[Path], typer.Argument(help="Corpora, as `extract` reads them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .npz file to write.")],
    checkpoint: Annotated[Path, typer.Option(help="A file from which the same command resumes.")],
    passes: Annotated[
        list[float], typer.Option(help="How often to read each corpus. 0.3 is 30% of its texts.")
    ],
    leave_out: Annotated[Path | None, typer.Option(help="Lists files and document ids.")] = None,
    teacher: Annotated[str, typer.Option(help="A RoBERTa model, or its folder.")] = TEACHER,
    start_from: Annotated[Path | None, typer.Option(help="The reader of an earlier stage.")] = None,
) -> None:
    """Train the reader of the words around a gap."""
    if len(passes) != len(corpora):
        raise NarrativeError(f"give one --passes for each of the {len(corpora)} corpora")
    check_file(output, READER_WEIGHTS)
    left_out = leave_out.read_text("utf-8").splitlines() if leave_out else []
    earlier = read_weights(start_from, "lexicon") if start_from else {"words": [], "forms": []}
    random = np.random.default_rng(SEED)
    texts = [
        [item.text for item in documents(path, output, left_out) if random.random() < times]
        for path, times in zip(corpora, passes, strict=True)
    ]
    text, network = prepare(texts, list(map(ceil, passes)), teacher, earlier)
    if start_from:
        network.start_from(read_weights(start_from, "shared"), read_weights(start_from, "gaps"))
    train(network, text, checkpoint, is_later_stage=bool(start_from))
    write_weights(output, {"lexicon": lexicon(text, earlier), **network.arrays()})


def prepare(
    corpora: list[list[str]], passes: list[int], teacher: str, earlier: dict[str, Any]
) -> tuple[TrainingText, ReaderNetwork]:
    """The tagged text, and an untrained network for its words and those of an `earlier` lexicon."""
    torch.manual_seed(SEED)
    nlp, known = spacy.load(defaults.PARSER), Teacher(teacher)
    split = SplitText.of(corpora, passes, nlp, earlier["words"])
    features = known.of_words(split.words)
    tags = tag(split, features, nlp, np.random.default_rng(SEED))
    text = TrainingText.of(split, tags, nlp, earlier["forms"][:: len(VERB_TAGS)])
    return text, ReaderNetwork(features, known.of_verbs(text.verbs, text.forms), text.log_priors)


def train(
    network: ReaderNetwork, text: TrainingText, checkpoint: Path, *, is_later_stage: bool
) -> None:
    """A later stage guesses no nouns, since they serve only to train the embeddings."""
    rate_factor, noun_share = (LATER_STAGE_RATE, 0) if is_later_stage else (1, NOUN_SHARE)
    starts = text.window_starts(WINDOW, np.random.default_rng(SEED))
    if len(starts) < WINDOWS:
        raise NarrativeError(f"the corpora are too small: a step reads {WINDOWS * WINDOW:,} tokens")

    def loss(step: int) -> torch.Tensor:
        torch.manual_seed(step)
        places = starts[step * WINDOWS :][:WINDOWS, None] + np.arange(WINDOW)
        random = np.random.default_rng(step)
        return network.loss(ask(text.tokens[places], text, random, noun_share))

    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    steps = len(starts) // WINDOWS
    descend(network, loss, steps=steps, checkpoint=checkpoint, rate_factor=rate_factor)


def lexicon(text: TrainingText, earlier: dict[str, Any]) -> dict[str, Any]:
    """The word lists. The verbs of an `earlier` lexicon keep their forms, and add their counts."""
    counts = np.zeros((len(text.verbs), len(VERB_TAGS)), np.int32)
    for row, forms in zip(counts, text.forms, strict=True):
        for (_, name), count in forms.items():
            row[VERB_TAGS.index(name)] += count
    known = len(earlier["forms"]) // len(VERB_TAGS)
    counts[:known] += earlier.get("tag_counts", 0)
    written = chain.from_iterable(map(attested_forms, text.verbs[known:], text.forms[known:]))
    return {"words": text.words, "forms": [*earlier["forms"], *written], "tag_counts": counts}


def documents(corpus: Path, output: Path, left_out: Container[str] = ()) -> Iterator[Document]:
    """The documents of `corpus`, without the files and ids that are `left_out`."""
    for file in find_inputs([corpus], output):
        for item in () if file.name in left_out else read_file(file, ReadOptions()):
            if not isinstance(item, Document):
                raise NarrativeError(str(item))
            if item.id not in left_out:
                yield item


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    typer.run(build)
