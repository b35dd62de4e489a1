"""Fit the bundled weights of the confidence to what the default pipeline gets right.

The resolver has learned from these texts, so it is right there more often than in new ones. The fit
therefore adds a constant, the optimism, to the log odds of the examples from whole short texts.
Prediction leaves it out, and it is chosen on dev texts. Novels need none: the resolver does no
better on its training novels than on others.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import expit
from spacy.language import Language

import narrative_spacy
from narrative_spacy.coref.confidence import FORMAT, WEIGHTS_FILE
from narrative_spacy.coref.confidence_features import ConfidenceEvidence, Features
from narrative_spacy.coref.dialogue.turns import Turn
from narrative_spacy.coref.mentions import GROUP, Mention
from narrative_spacy.coref.rules import Draft
from narrative_spacy.coref.training.corpora import Annotated
from narrative_spacy.coref.training.datasets import Labelled, gold_text, read_labels, unparsed_doc
from narrative_spacy.coref.training.gold import Gold

LABELS = Path(__file__).parents[1] / "labels"
NOVEL_CHARACTERS = 160_000
"""Only so much of each novel is read, since more novels teach more than longer ones."""
OPENING_SENTENCES = 5
"""The openings of the short texts stand for texts as short as an everyday story."""
OPTIMISMS = np.arange(0, 1.55, 0.1)
PENALTY, NEWTON_STEPS = 1e-5, 8
KINDS = get_args(Features)
_SENTENCE_END = re.compile(r"(?<=[a-z][.!?])\s")

Text = Annotated | Labelled
Weights = dict[type, np.ndarray]


@dataclass
class Corpus:
    """For each kind of features, an (examples, features) matrix, and whether each is right."""

    features: dict[type, np.ndarray]
    right: dict[type, np.ndarray]
    share: float
    """Of the whole weight of the fit."""
    is_optimistic: bool

    def __len__(self) -> int:
        return sum(map(len, self.right.values()))


def judge(gold: Gold, draft: Draft) -> dict[Mention | Turn, bool]:
    """Whether each labelled mention and speaker is in the entity that is paired with its label.

    Labels and entities are paired one to one, so that the most mentions agree, and of equal
    pairings the earliest mentions. So a split character and a fused one both lose.
    """
    entities, labels = draft.entities, gold.entities(draft.entities.mentions)
    groups = {mention.head for mention in labels if mention.kind == GROUP}
    label_of = {
        mention: labels.get(mention, mention)
        for head, mention in entities.at.items()
        if mention in labels or (gold.coverage == "everything" and head not in groups)
    }
    counts = Counter((label, entities.of[mention]) for mention, label in label_of.items())
    rows = {label: row for row, label in enumerate(dict.fromkeys(label_of.values()))}
    columns = {entity: n for n, entity in enumerate(dict.fromkeys(entity for _, entity in counts))}
    overlap = np.zeros((len(rows), len(columns)))
    for place, ((label, entity), count) in enumerate(counts.items()):
        overlap[rows[label], columns[entity]] = count + 0.01 * (1 - place / len(counts))
    paired = dict(zip(*linear_sum_assignment(overlap, maximize=True), strict=True))
    agreeing = {pair for pair in counts if paired.get(rows[pair[0]]) == columns[pair[1]]}
    judged: dict[Mention | Turn, bool] = {
        mention: (label, entities.of[mention]) in agreeing for mention, label in label_of.items()
    }
    for turn in draft.dialogue.outer_turns:
        if part := gold.parts.get(turn.start) or gold.parts.get(turn.start + 1):
            judged[turn] = (part[0], turn.speaker.current) in agreeing
    return judged


def read_corpus(
    nlp: Language, texts: Iterable[Text], share: float = 0, *, is_optimistic: bool = True
) -> Corpus:
    """The examples of `texts`, as the parser and the resolver of `nlp` read them."""
    parser, resolver = (component for _, component in nlp.pipeline[:2])
    features, right = defaultdict(list), defaultdict(list)
    for text in texts:
        doc = parser(unparsed_doc(nlp, text))
        [draft] = resolver.read([doc], [[]])  # type: ignore[attr-defined]
        gold = gold_text(text, draft.tree, doc.to_array("IDX")[draft.tree.index].tolist())
        found = ConfidenceEvidence(draft, lambda own: own).found
        for key, is_right in judge(gold, draft).items():
            features[type(found[key])].append(found[key])
            right[type(found[key])].append(is_right)
    return Corpus(
        {kind: np.array(features[kind], float).reshape(-1, len(kind._fields)) for kind in KINDS},
        {kind: np.array(right[kind], bool) for kind in KINDS},
        share,
        is_optimistic,
    )


def cut(text: Labelled, end: int) -> Labelled:
    """The first `end` characters, without the cast, whose names would outnumber the pronouns."""
    spans, parts = [s for s in text.spans if s[1] <= end], [p for p in text.parts if p[0] < end]
    return replace(text, text=text.text[:end], spans=spans, parts=parts, cast={})


def opening(text: Text) -> Text:
    """The first `OPENING_SENTENCES`."""
    if isinstance(text, Labelled):
        ends = [match.start() for match in _SENTENCE_END.finditer(text.text)]
        return cut(text, [*ends, len(text.text)][:OPENING_SENTENCES][-1])
    end = [*np.flatnonzero(text.sent_starts), len(text.words)][: OPENING_SENTENCES + 1][-1]
    tokens = text.words[:end], text.spaces[:end], text.sent_starts[:end]
    return Annotated(text.things_marked, *tokens, [span for span in text.spans if span[1] < end])


def fit(corpora: Sequence[Corpus], optimism: float) -> Weights:
    """Logistic regression with an offset for each example, by Newton's method."""
    fitted = {}
    for kind in KINDS:
        x = np.concatenate([corpus.features[kind] for corpus in corpora])
        y = np.concatenate([corpus.right[kind] for corpus in corpora])
        sizes = [len(corpus.right[kind]) for corpus in corpora]
        shares = np.repeat([corpus.share / len(corpus) for corpus in corpora], sizes)
        offsets = np.repeat([optimism * corpus.is_optimistic for corpus in corpora], sizes)
        weights = np.zeros(x.shape[1])
        for _ in range(NEWTON_STEPS):
            p = expit(x @ weights + offsets)
            hessian = (x.T * (shares * p * (1 - p))) @ x + PENALTY * np.eye(len(weights))
            weights += np.linalg.solve(hessian, x.T @ (shares * (y - p)) - PENALTY * weights)
        fitted[kind] = weights.round(3)
    return fitted


def scores(corpus: Corpus, weights: Weights) -> dict[str, float]:
    sure = np.concatenate([expit(corpus.features[kind] @ weights[kind]) for kind in KINDS])
    right = np.concatenate([corpus.right[kind] for kind in KINDS])
    surest = np.argsort(-sure)[: len(sure) * 6 // 10]
    return {
        "right": right.mean(),
        "mean confidence": sure.mean(),
        "surest 60%": right[surest].mean(),
        "loss": -np.log(np.where(right, sure, 1 - sure)).mean(),
    }


def training_corpora(
    nlp: Language, gum: Path, novels: Path, texts: list[Path]
) -> dict[str, Corpus]:
    def own(name: str, step: int) -> list[Any]:
        return read_labels(LABELS / f"{name}.jsonl", texts)[::step]

    books: list[Any] = read_labels(novels)
    tales, news, talk, genres = (
        own("more-tales", 1),
        own("news", 3),
        own("talk", 3),
        read_labels(gum),
    )
    openings = map(opening, [*tales, *news, *genres])
    return {
        "novels": read_corpus(
            nlp, (cut(b, NOVEL_CHARACTERS) for b in books), 0.45, is_optimistic=False
        ),
        "tales": read_corpus(nlp, tales, 0.2),
        "GUM": read_corpus(nlp, genres, 0.1),
        "news": read_corpus(nlp, news, 0.07),
        "transcripts": read_corpus(nlp, talk, 0.03),
        "openings": read_corpus(nlp, openings, 0.15, is_optimistic=False),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gum", type=Path, required=True)
    parser.add_argument("--novels", type=Path, required=True)
    parser.add_argument("--texts", type=Path, action="append", required=True)
    parser.add_argument("--dev", type=Path, action="append", required=True)
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS_FILE)
    given = parser.parse_args()
    nlp = narrative_spacy.load(model=None)
    dev = {str(path): read_corpus(nlp, read_labels(path)) for path in given.dev}
    corpora = training_corpora(nlp, given.gum, given.novels, given.texts)
    fits = {optimism: fit(list(corpora.values()), optimism) for optimism in OPTIMISMS}
    best = min(fits, key=lambda each: sum(scores(own, fits[each])["loss"] for own in dev.values()))
    values = {
        kind.__name__: dict(zip(kind._fields, fits[best][kind].tolist(), strict=True))
        for kind in KINDS
    }
    given.output.write_bytes(FORMAT.to_bytes(values))
    print(f"optimism {best:.1f}", *values.items(), sep="\n")
    for name, corpus in (corpora | dev).items():
        print(name, *(f"{key} {value:.3f}" for key, value in scores(corpus, fits[best]).items()))


if __name__ == "__main__":
    main()
