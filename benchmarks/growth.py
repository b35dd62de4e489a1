"""What growth costs: a chain ten times as long in `evaluate`, and one more story in `extract`.

python -m benchmarks.growth STORIES
"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import typer

from benchmarks.report import row, seconds
from narrative_spacy import ScriptModel, defaults, extract
from narrative_spacy.evaluation.cloze import evaluate

HERO = 9_000  # the events of a long novel's main character


def chain_length() -> None:
    model = ScriptModel.load(defaults.BUNDLED_MODEL)
    vocabulary = model.vocabulary
    drawn = np.random.default_rng(0).choice(len(vocabulary), HERO, p=vocabulary.probabilities)
    chain = [vocabulary[event] for event in drawn]
    for ranker in model.rankers:
        short, long = (
            seconds(partial(evaluate, model, [events], [ranker], baseline=False), repeats=3)
            for events in (chain[: HERO // 10], chain)
        )
        row(f"`{ranker}`, one chain of {HERO:,} events", long, "s", "a tenth of it", short)


def one_more_story(stories: Path) -> None:
    with TemporaryDirectory() as folder:
        story, chains = Path(folder, "story.txt"), Path(folder, "chains")
        story.write_text("Nina ordered soup. She ate it and paid.")
        whole = seconds(lambda: extract(stories, chains, workers=1))
        added = seconds(lambda: extract([story, stories], chains, workers=1))
    row("`extract`, with one more story", added, "s", "the first run", whole)


def main(stories: Path) -> None:
    chain_length()
    one_more_story(stories)


if __name__ == "__main__":
    typer.run(main)
