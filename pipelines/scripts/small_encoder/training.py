"""Fitting the small encoder to the teacher's labels."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from spacy.util import load_model
from torch import Tensor

from narrative_spacy.coref.encoder.markables import Markables
from narrative_spacy.coref.encoder.small.band import AHEAD, BACK
from narrative_spacy.coref.encoder.small.inputs import (
    ATTRIBUTES,
    UNKNOWN,
    Rows,
    Vocabulary,
    read_rows,
)
from narrative_spacy.coref.mentions import NOUN, STAND_IN
from narrative_spacy.coref.rules import Draft

from .labels import LABEL
from .network import WORD_WIDTH, TorchNetwork
from .texts import read_trees

VOCABULARY_SIZE = 24_000
VECTORS = "en_core_web_lg"
BATCH, BATCHES_A_STEP = 768, 2
"""A batch is a run of markables. Those of one step are read side by side, in a thread each."""
MATRIX_RATE, WEIGHT_DECAY = 3e-3, 0.03
TABLE_RATES = {"lower": 6e-3, "tag": 6e-3, "dep": 6e-3, "traits": 6e-3, "pairs": 3e-2}
WARM_UP_STEPS, DECAY = 100, 0.7
"""`DECAY` is the share of the run, at its end, in which the learning rates fall to zero."""
WORD_DROPOUT = 0.04
REPORT_STEPS = 500

logger = logging.getLogger(__name__)


def count_vocabulary(parts: Sequence[Path]) -> dict[str, dict[str, int]]:
    """The ids of the values that occur in most texts."""
    counts: dict[str, Counter[str]] = {name: Counter() for name in ATTRIBUTES}
    for tree in (tree for part in parts for tree in read_trees(part)):
        for name, counter in counts.items():
            counter.update(sorted(set(getattr(tree, name))))
    return {
        name: {
            value: number
            for number, value in enumerate(
                ["<outside>", "<unknown>", *dict(counter.most_common(VOCABULARY_SIZE))]
            )
        }
        for name, counter in counts.items()
    }


def word_vectors(words: Sequence[str]) -> np.ndarray:
    """The principal components of the words' vectors, half whitened."""
    vocab = load_model(VECTORS, exclude=["tok2vec", "tagger", "parser", "ner", "senter"]).vocab
    vectors = np.array([vocab.get_vector(word) for word in words])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-6)
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    reduced = left[:, :WORD_WIDTH] * sizes[:WORD_WIDTH] ** 0.5
    return reduced / reduced.std()


@dataclass(frozen=True)
class Examples:
    """The markables of all texts, one text after another."""

    rows: Rows
    labels: np.ndarray

    @classmethod
    def read(cls, parts: Sequence[Path], vocabulary: Vocabulary) -> "Examples":
        dialogues = (Draft(tree).dialogue for part in parts for tree in read_trees(part))
        rows = np.concatenate([read_rows(d, Markables.of(d), vocabulary) for d in dialogues])
        labels = np.concatenate([np.fromfile(part.with_suffix(".labels"), LABEL) for part in parts])
        if len(rows) != len(labels):
            raise ValueError("the mentions have changed since they were labelled: label them again")
        return cls(rows, labels)

    def batch(self, start: int, random: np.random.Generator) -> tuple[Rows, np.ndarray, np.ndarray]:
        """The rows, labels and weights from `start`. A row whose context is cut off weighs 0."""
        rows, labels = self.rows[start : start + BATCH].copy(), self.labels[start : start + BATCH]
        rows["lower"][random.random(rows["lower"].shape) < WORD_DROPOUT] = UNKNOWN
        is_whole = rows["number"].clip(max=BACK) <= np.arange(len(rows))
        is_whole[-AHEAD // 2 :] = False
        is_noun = (rows["kind"] == NOUN) | (rows["kind"] == STAND_IN)
        return rows, labels, (is_whole * np.where(is_noun, 0.7, 1.3)).astype(np.float32)

    def starts(self, passes: int, random: np.random.Generator) -> Iterator[int]:
        """Where each batch starts. Each pass cuts the texts in other places."""
        for _ in range(passes):
            last = len(self.rows) - BATCH
            yield from random.permutation(np.arange(random.integers(BATCH), last, BATCH)).tolist()


def fit(weights: dict[str, Tensor], examples: Examples, passes: int, seed: int) -> None:
    """Muon (Jordan et al. 2024) trains the matrices, and Adam the tables and the biases."""
    network, parameters = TorchNetwork(weights), list(weights.values())  # type: ignore[arg-type]
    optimizers = _optimizers(weights)
    starts = list(examples.starts(passes, np.random.default_rng(seed)))
    steps, losses = len(starts) // BATCHES_A_STEP, []
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / WARM_UP_STEPS, 1, (1 - step / steps) / DECAY)
        )
        for optimizer in optimizers
    ]
    has_bfloat16 = torch.cpu._is_avx512_bf16_supported()

    def gradients(number: int) -> Sequence[Tensor]:
        torch.set_num_threads(1)
        batch = examples.batch(starts[number], np.random.default_rng([seed, number]))
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
            loss = network.loss(*batch) / BATCH
        losses.append(loss.item())
        return torch.autograd.grad(loss, parameters)

    with ThreadPoolExecutor(BATCHES_A_STEP) as threads:
        for step in range(1, steps + 1):
            own = threads.map(gradients, range((step - 1) * BATCHES_A_STEP, step * BATCHES_A_STEP))
            for parameter, first, *others in zip(parameters, *own, strict=True):
                parameter.grad = sum(others, first).contiguous()
            torch.nn.utils.clip_grad_norm_(parameters, 2)
            for optimizer, schedule in zip(optimizers, schedules, strict=True):
                optimizer.step()
                schedule.step()
            if step % REPORT_STEPS == 0 or step == steps:
                logger.info("step %d of %d, loss %.4f", step, steps, np.mean(losses))
                losses.clear()


def _optimizers(weights: dict[str, Tensor]) -> list[Any]:
    matrices = [value for name, value in weights.items() if name.endswith(".weight")]
    biases = [value for name, value in weights.items() if name.endswith(".bias")]
    groups: list[dict[str, Any]] = [{"params": biases}]
    groups += [{"params": [weights[name]], "lr": rate} for name, rate in TABLE_RATES.items()]
    return [
        torch.optim.Muon(matrices, MATRIX_RATE, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam(groups, MATRIX_RATE, (0.9, 0.99), fused=True),
    ]
