"""What prediction adds to the pipeline's time, and how soon the bundled model opens."""

from functools import partial
from pathlib import Path

import spacy
import typer
from threadpoolctl import threadpool_limits

import narrative_spacy
from benchmarks.corpora import read_texts, sample
from benchmarks.report import row, seconds
from narrative_spacy import ScriptModel, defaults

TOKENS = 50_000


def first_answer() -> None:
    model = ScriptModel.load(defaults.BUNDLED_MODEL)
    model.predict([("order", "nsubj")])
    model.surprise([("order", "nsubj")])


def main(corpora: list[Path]) -> None:
    """CORPORA are JSON Lines with a `text` field."""
    nlp = narrative_spacy.load()
    parser = seconds(partial(spacy.load, defaults.PARSER), 3)
    row("Bundled model, to its first answer", seconds(first_answer, 3), "s", "parser load", parser)
    for path in corpora:
        prediction_share(nlp, path)


def prediction_share(nlp: spacy.Language, path: Path) -> None:
    texts, docs = sample(read_texts(path), TOKENS), []
    with threadpool_limits(1):
        nlp(texts[0])
        rest = seconds(lambda: docs.extend(nlp.pipe(texts, disable=["script_model"])))
        added = seconds(lambda: list(nlp.get_pipe("script_model").pipe(docs)), 3)
    row(f"Prediction and surprise, {path.name}", added, "s", "the rest of nlp.pipe", rest)


if __name__ == "__main__":
    typer.run(main)
