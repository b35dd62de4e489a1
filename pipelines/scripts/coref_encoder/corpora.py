"""The labelled corpora that the encoder learns from, and how often it reads each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from narrative_spacy import defaults
from narrative_spacy.coref.encoder.transformer.backbone import Backbone
from narrative_spacy.coref.training.corpora import Annotated, read_file
from narrative_spacy.coref.training.datasets import (
    Labelled,
    parse_labelled,
    read_labels,
    without_paragraphs,
)

from .examples import TrainingDocument

LABELS = Path(__file__).parents[2] / "labels"
SCORED_NOVELS = {76, 84, 110, 120, 233, 345, 514, 541, 550, 1260, 1342}
"""The Gutenberg numbers of the LitBank training openings whose whole novels are dev data."""
OPENING_CHARACTERS = 15_000
"""A whole novel is read without its opening, which may be in LitBank's dev or test split."""
PASSES = {
    "litbank": 3,
    "gum": 4,
    "gap": 2,
    "tne": 1,
    "novels": 0.35,
    "tales": 3,
    "news": 3,
    "talk": 3,
}
GAP_WEIGHT = 4
"""A GAP passage has one labelled pronoun, where other texts have a label every few words."""
WITHOUT_PARAGRAPHS = 4
"""One text in this many loses its paragraph breaks, as users' tokenized texts have."""


@dataclass(frozen=True)
class Corpus:
    documents: list[TrainingDocument]
    passes: float


@dataclass(frozen=True)
class Sources:
    """The training splits that docs/model-card.md names. `texts` hold those of our own labels."""

    litbank: Path
    gum: Path
    gap: Path
    tne: Path
    novels: Path
    texts: Sequence[Path]


def labelled_texts(sources: Sources) -> dict[str, Sequence[Annotated | Labelled]]:
    """The texts of each corpus in `PASSES`."""

    def own(name: str) -> list[Labelled]:
        return _labelled(LABELS / f"{name}.jsonl", sources.texts)

    return {
        "litbank": _litbank(sources.litbank),
        "gum": read_labels(sources.gum),
        "gap": read_labels(sources.gap),
        # TNE marks neither "it" nor possessives.
        "tne": [replace(text, coverage="some") for text in _labelled(sources.tne)],
        "novels": list(map(_without_opening, _labelled(sources.novels))),
        "tales": [*own("tales"), *own("more-tales")],
        "news": own("news"),
        "talk": own("talk"),
    }


def read_corpora(sources: Sources, backbone: Backbone) -> list[Corpus]:
    corpora = []
    for name, texts in labelled_texts(sources).items():
        parsed = (
            text if number % WITHOUT_PARAGRAPHS or text.parts else without_paragraphs(text)
            for number, text in enumerate(parse_labelled(texts, defaults.PARSER))
        )
        weight = GAP_WEIGHT if name == "gap" else 1
        documents = [TrainingDocument.of(text, backbone, weight) for text in parsed]
        corpora.append(Corpus(documents, PASSES[name]))
    return corpora


def _labelled(path: Path, texts: Sequence[Path] = ()) -> list[Labelled]:
    return [text for text in read_labels(path, texts) if isinstance(text, Labelled)]


def _litbank(folder: Path) -> list[Annotated]:
    files = sorted(folder.glob("*.conll*"))
    kept = (file for file in files if int(file.name.partition("_")[0]) not in SCORED_NOVELS)
    return [text for file in kept for text in read_file(file)]


def _without_opening(novel: Labelled) -> Labelled:
    cut = novel.text.index("\n\n", OPENING_CHARACTERS)
    return replace(
        novel,
        text=novel.text[cut:],
        spans=[(start - cut, end - cut, who) for start, end, who in novel.spans if start >= cut],
        parts=[(start - cut, *people) for start, *people in novel.parts if start >= cut],  # type: ignore[misc]
    )
