"""Build the small encoder: run `python -m scripts.small_encoder --help` in pipelines/."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from filelock import FileLock, Timeout

from narrative_spacy.coref.encoder.weights import ENCODER_FILES, SMALL_FORMAT

from ..coref_encoder.corpora import Sources, labelled_texts
from .labels import label_part
from .texts import Text, parse_into_parts, sample, stories

SEED = 0
NOVEL_WORDS = 500_000
TEACHER_CONTEXT = (32, 0)
"""The teacher's `context`. It is less than in prediction, so labelling is a third faster."""

app = typer.Typer()
logger = logging.getLogger(__name__)
Folder = Annotated[Path, typer.Argument(help="The folder of the parses and their labels.")]


@app.command()
def parse(
    folder: Folder,
    litbank: Annotated[Path, typer.Option(help="The folder of LitBank's training files.")],
    gum: Annotated[Path, typer.Option(help="The folder of GUM's training files.")],
    gap: Annotated[Path, typer.Option(help="GAP's development table.")],
    tne: Annotated[Path, typer.Option(help="TNE's texts and mentions, as JSON Lines.")],
    novels: Annotated[Path, typer.Option(help="The labelled novels, as JSON Lines.")],
    texts: Annotated[list[Path], typer.Option(help="JSON Lines with the texts of our labels.")],
    corpus: Annotated[list[Path], typer.Option(help="Gzipped JSON Lines with further texts.")],
    words: Annotated[list[int], typer.Option(help="How many words to take from each --corpus.")],
) -> None:
    """Parse the teacher's own training texts, and a sample of each corpus. It resumes."""
    random = np.random.default_rng(SEED)
    own = labelled_texts(Sources(litbank, gum, gap, tne, novels, texts))
    whole_novels = [novel.text for novel in own.pop("novels")]  # type: ignore[union-attr]
    chosen: list[Text] = [text for each in own.values() for text in each]
    chosen += sample(whole_novels, NOVEL_WORDS, random)
    for path, count in zip(corpus, words, strict=True):
        chosen += sample(stories(path), count, random)
    folder.mkdir(parents=True, exist_ok=True)
    parse_into_parts(chosen, folder, random)


@app.command()
def label(folder: Folder, teacher: Path = ENCODER_FILES["transformer"]) -> None:
    """Label the parses on one core. It resumes, and several copies can run side by side."""
    import spacy
    import torch

    from narrative_spacy.coref.encoder.transformer.loading import load_encoder

    torch.set_num_threads(1)
    encoder = load_encoder(spacy.blank("en"), teacher.read_bytes(), {"gpu": False})
    encoder.context = TEACHER_CONTEXT
    for part in sorted(folder.glob("*.trees")):
        with suppress(Timeout), FileLock(part.with_suffix(".lock"), timeout=0):
            if not part.with_suffix(".labels").exists():
                label_part(part, encoder)
                logger.info("labelled %s", part.name)


@app.command()
def train(
    folder: Folder,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .npz file to write.")],
    passes: int = 6,
) -> None:
    """Train on the parts that have labels."""
    import torch

    from .network import initial_weights
    from .training import Examples, count_vocabulary, fit, word_vectors

    torch.manual_seed(SEED)
    parts = [labels.with_suffix(".trees") for labels in sorted(folder.glob("*.labels"))]
    vocabulary = count_vocabulary(parts)
    examples = Examples.read(parts, vocabulary)
    logger.info("%d parts, %d markables", len(parts), len(examples.rows))
    weights = initial_weights(vocabulary, word_vectors(list(vocabulary["lower"])))
    fit(weights, examples, passes, SEED)
    arrays = {f"network/{name}": value.detach().numpy() for name, value in weights.items()}
    values = {name: list(ids) for name, ids in vocabulary.items()}
    output.write_bytes(SMALL_FORMAT.to_bytes({"vocabulary": values, **arrays}))


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    app()
