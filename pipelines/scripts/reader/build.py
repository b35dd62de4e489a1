"""Train the reader: run `python -m scripts.reader.build --help` in pipelines/."""

import logging
from collections.abc import Container, Iterator
from itertools import chain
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
from narrative_spacy.prediction.reader.weights import write_weights
from narrative_spacy.texts.documents import Document, ReadOptions
from narrative_spacy.texts.formats import read_file
from narrative_spacy.texts.inputs import find_inputs

from .attested_forms import attested_forms
from .corpus import SplitText, TrainingText
from .descent import descend
from .network import WINDOW, ReaderNetwork
from .questions import ask
from .tagging import tag
from .teacher import Teacher

TEACHER = "distilbert/distilroberta-base"
WINDOWS = 160  # in a step
SEED = 0


def build(
    corpora: Annotated[list[Path], typer.Argument(help="Corpora, as `extract` reads them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .npz file to write.")],
    checkpoint: Annotated[Path, typer.Option(help="A file from which the same command resumes.")],
    passes: Annotated[list[int], typer.Option(help="How often to read each corpus, in order.")],
    leave_out: Annotated[Path | None, typer.Option(help="Lists files and document ids.")] = None,
    teacher: Annotated[str, typer.Option(help="A RoBERTa model, or its folder.")] = TEACHER,
) -> None:
    """Train the reader of the words around a gap."""
    if len(passes) != len(corpora):
        raise NarrativeError(f"give one --passes for each of the {len(corpora)} corpora")
    check_file(output, READER_WEIGHTS)
    left_out = leave_out.read_text("utf-8").splitlines() if leave_out else []
    text, network = prepare([_texts(path, output, left_out) for path in corpora], passes, teacher)
    train(network, text, checkpoint)
    write_weights(output, {"lexicon": lexicon(text), **network.arrays()})


def prepare(
    corpora: list[Iterator[str]], passes: list[int], teacher: str
) -> tuple[TrainingText, ReaderNetwork]:
    """The tagged text, and an untrained network for its words."""
    torch.manual_seed(SEED)
    nlp, known = spacy.load(defaults.PARSER), Teacher(teacher)
    split = SplitText.of(corpora, passes, nlp)
    features = known.of_words(split.words)
    text = TrainingText.of(split, tag(split, features, nlp, np.random.default_rng(SEED)), nlp)
    return text, ReaderNetwork(features, known.of_verbs(text.forms), text.log_priors)


def train(network: ReaderNetwork, text: TrainingText, checkpoint: Path) -> None:
    starts = text.window_starts(WINDOW, np.random.default_rng(SEED))
    if len(starts) < WINDOWS:
        raise NarrativeError(f"the corpora are too small: a step reads {WINDOWS * WINDOW:,} tokens")

    def loss(step: int) -> torch.Tensor:
        torch.manual_seed(step)
        places = starts[step * WINDOWS :][:WINDOWS, None] + np.arange(WINDOW)
        return network.loss(ask(text.tokens[places], text, np.random.default_rng(step)))

    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    descend(network, loss, steps=len(starts) // WINDOWS, checkpoint=checkpoint)


def lexicon(text: TrainingText) -> dict[str, Any]:
    counts = np.zeros((len(text.verbs), len(VERB_TAGS)), np.int32)
    for row, forms in zip(counts, text.forms, strict=True):
        for (_, name), count in forms.items():
            row[VERB_TAGS.index(name)] += count
    written = chain.from_iterable(map(attested_forms, text.verbs, text.forms))
    return {"words": text.words, "forms": list(written), "tag_counts": counts}


def _texts(corpus: Path, output: Path, left_out: Container[str]) -> Iterator[str]:
    for file in find_inputs([corpus], output):
        for item in () if file.name in left_out else read_file(file, ReadOptions()):
            if not isinstance(item, Document):
                raise NarrativeError(str(item))
            if item.id not in left_out:
                yield item.text


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    typer.run(build)
