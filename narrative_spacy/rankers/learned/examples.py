"""Training chains as cloze questions."""

import numpy as np

from narrative_spacy.model.chains import Chains
from narrative_spacy.model.ragged import owners, run_starts
from narrative_spacy.rankers.learned.network import DISTANCES, EMPTY
from narrative_spacy.rankers.learned.predictor import Contexts

HELD_OUT_SHARE = 0.05
HELD_OUT_RANGE = (2_000, 20_000)  # events, and never more than a fifth of them
EVENT_DROPOUT = 0.1
OPEN_ENDED = 0.3  # the share of gaps that see no later event, as in "what happens next?"


class Examples:
    """Example `i` asks for event `i` of the chains. Those from `split` on are held out."""

    def __init__(self, chains: Chains, words: np.ndarray) -> None:
        self.events, self.offsets, self.words = chains.events, chains.offsets, words
        self._chain = owners(chains.offsets)
        size = len(self.events)
        wanted = min(np.clip(size * HELD_OUT_SHARE, *HELD_OUT_RANGE), size / 5)
        starts = chains.offsets[run_starts(chains.documents)]
        cuts = starts[starts >= size / 2]
        self.split = int(cuts[np.abs(size - wanted - cuts).argmin()]) if len(cuts) else size

    def checks(self) -> np.ndarray:
        """The held-out examples whose answer training has met."""
        met = np.isin(self.events[self.split :], self.events[: self.split])
        return self.split + np.flatnonzero(met)[: HELD_OUT_RANGE[1]]

    def contexts(self, examples: np.ndarray, random: np.random.Generator | None = None) -> Contexts:
        """The events around each example; with `random`, some are hidden."""
        chain, places = self._chain[examples, None], examples[:, None] + DISTANCES
        shown = (places >= self.offsets[chain]) & (places < self.offsets[chain + 1])
        if random is not None:
            shown &= random.random(shown.shape) >= EVENT_DROPOUT
            shown &= (DISTANCES < 0) | (random.random((len(examples), 1)) >= OPEN_ENDED)
        rows = places[shown]
        slots = np.full(shown.shape, EMPTY)
        slots[shown] = np.arange(len(rows))
        return Contexts(self.events[rows], self.words[rows], slots)
