"""Penn Treebank tags for millions of tokens.

spaCy tags a sample. A network that sees five words learns from that, and tags the rest many
times as fast.
"""

import logging

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from torch import Tensor, nn

from narrative_spacy.prediction.reader.words import EDGE

from .corpus import SplitText
from .descent import low_precision

PIECES, PIECE = 7000, 128  # the sample at its largest
SAMPLE_SHARE, MIN_PIECES = 1 / 16, 200
WINDOW = np.arange(-2, 3)
WIDTH, HIDDEN = 64, 256
BATCH, EPOCHS, RATE = 1024, 3, 6e-3

logger = logging.getLogger(__name__)


def tag(
    text: SplitText, features: np.ndarray, nlp: Language, random: np.random.Generator
) -> np.ndarray:
    """(tokens,) tags as bytes. `features` holds a row for each of `text.words`."""
    pieces = int(np.clip(len(text.tokens) * SAMPLE_SHARE / PIECE, MIN_PIECES, PIECES))
    places, sample = _sample(text, nlp, random, pieces)
    names, answers = np.unique(sample, return_inverse=True)
    words = text.word_ids().astype(np.int64)
    capitals = np.array([spelling[0].isupper() for spelling in text.spellings], np.int64)
    of_word = nn.Embedding.from_pretrained(torch.tensor(features[:, :WIDTH]) / 4, freeze=False)
    of_capital = nn.Embedding.from_pretrained(torch.zeros(2, WIDTH), freeze=False)
    layers = nn.Sequential(
        nn.Flatten(),
        nn.Linear(len(WINDOW) * WIDTH, HIDDEN),
        nn.ReLU(),
        nn.Linear(HIDDEN, len(names)),
    )

    def logits(at: np.ndarray) -> Tensor:
        around = text.tokens.take(at[:, None] + WINDOW, mode="wrap")
        word, capital = torch.from_numpy(words[around]), torch.from_numpy(capitals[around])
        with low_precision():
            return layers(of_word(word) + of_capital(capital)).float()

    adam = torch.optim.AdamW(nn.ModuleList([of_word, of_capital, layers]).parameters(), fused=True)
    order = np.concatenate([random.permutation(len(places)) for _ in range(EPOCHS)])
    for start in range(0, len(order), BATCH):
        adam.param_groups[0]["lr"] = RATE * (1 - start / len(order))
        batch = order[start : start + BATCH]
        nn.functional.cross_entropy(logits(places[batch]), torch.tensor(answers[batch])).backward()
        adam.step()
        adam.zero_grad()
    with torch.no_grad():
        batches = np.array_split(np.arange(len(text.tokens)), len(text.tokens) // BATCH + 1)
        tags = np.concatenate([names[logits(at).numpy().argmax(1)] for at in batches])
    unseen, expected = _sample(text, nlp, random, pieces // 50 + 1)
    logger.info("%.1f%% of the tags are spaCy's", 100 * (tags[unseen] == expected).mean())
    return tags


def _sample(
    text: SplitText, nlp: Language, random: np.random.Generator, pieces: int
) -> tuple[np.ndarray, np.ndarray]:
    """The places of some tokens, drawn as often as training reads them, and spaCy's tags."""
    every = np.arange(0, len(text.tokens) - PIECE, PIECE)
    odds = text.passes[every] / text.passes[every].sum()
    places = random.choice(every, min(pieces, len(every)), False, odds)[:, None] + np.arange(PIECE)
    spellings = np.array(["\n" if word == EDGE else word for word in text.spellings], object)
    docs = (Doc(nlp.vocab, row) for row in spellings[text.tokens[places]].tolist())
    with nlp.select_pipes(enable=["tok2vec", "tagger"]):
        tags = [token.tag_ for doc in nlp.pipe(docs, batch_size=16) for token in doc]
    return places.ravel(), np.array(tags, "S4")
