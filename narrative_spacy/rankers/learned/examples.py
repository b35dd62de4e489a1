"""Training chains as cloze questions."""

import numpy as np

from narrative_spacy.model.chains import Chains
from narrative_spacy.model.ragged import owners, run_starts
from narrative_spacy.rankers.learned.gaps import Gaps

HELD_OUT_SHARE = 0.05
HELD_OUT_RANGE = (2_000, 20_000)  # events, and never much more than a fifth of them
LEAST_TO_SPLIT = 100


class Examples:
    """Example `i` asks for event `i` of the chains. Those from `split` on are held out.

    checks: the held-out examples whose answer the others have too.
    """

    def __init__(self, chains: Chains, words: np.ndarray) -> None:
        self.events, self.words = chains.events, words
        self._offsets, self._chain = chains.offsets, owners(chains.offsets)
        self._lefts, self._rights = chains.token_runs()
        size = len(self.events)
        wanted = int(min(np.clip(size * HELD_OUT_SHARE, *HELD_OUT_RANGE), size / 5))
        rests = size - chains.offsets[run_starts(chains.documents)]
        rest = rests[np.abs(rests - wanted).argmin()]
        if not wanted / 2 <= rest <= wanted * 2:  # a few long documents: cut through one
            rest = wanted
        self.split = size - int(rest) if size >= LEAST_TO_SPLIT else size
        met = np.isin(self.events[self.split :], self.events[: self.split])
        self.checks = self.split + np.flatnonzero(met)[: HELD_OUT_RANGE[1]]

    def gaps(self, examples: np.ndarray) -> Gaps:
        """The examples' gaps, which also swallow any event on the answer's own verb token."""
        chain = self._chain[examples]
        starts, ends = self._offsets[chain], self._offsets[chain + 1]
        lefts, rights = self._lefts[examples], self._rights[examples]
        return Gaps(self.events, self.words, starts, lefts, rights, ends)
