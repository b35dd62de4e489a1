"""The network that scores antecedents from the transformer's vectors."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from narrative_spacy.coref.encoder.antecedents import EARLIER, FIRST_ANTECEDENT, IMPOSSIBLE
from narrative_spacy.coref.encoder.markables import BUCKETS, KINDS, PAIR_FEATURES, Markables, bucket

_HIDDEN, _DOT_WIDTH, _PAIR_WIDTH = 512, 256, 64
_LARGEST_INPUT = 5
"""A few of the transformer's dimensions are far larger than the rest, and are clipped to this."""
_DROPOUT = 0.15


class Reach(NamedTuple):
    """Which of a text's markables one call scores."""

    anaphors: range
    antecedents: range
    """It ends where `anaphors` ends."""
    window: range
    """The markables that were encoded together with the anaphors."""


class AntecedentRanker(nn.Module):
    """A mention ranker (Lee et al. 2017) over head words (Dobrovolskii 2021).

    A pair's score is a dot product, plus a hidden layer over the pair's features.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.input = nn.Linear(width, _HIDDEN)
        self.kinds = nn.Parameter(torch.zeros(KINDS, _HIDDEN))
        self.as_anaphor = nn.Linear(_HIDDEN, _DOT_WIDTH + 2 * _PAIR_WIDTH)
        self.as_antecedent = nn.Linear(_HIDDEN, _DOT_WIDTH + 2 * _PAIR_WIDTH)
        self.features = nn.Parameter(torch.randn(sum(PAIR_FEATURES.values()), _PAIR_WIDTH) / 4)
        self.pair_output = nn.Linear(_PAIR_WIDTH, 1)
        self.without_antecedent = nn.Linear(_HIDDEN, FIRST_ANTECEDENT)
        self.by_reach = nn.Parameter(torch.zeros(BUCKETS, FIRST_ANTECEDENT))

    def states(self, vectors: Tensor, kinds: np.ndarray) -> Tensor:
        """(markables, hidden) from the transformer's (markables, width) `vectors`."""
        inputs = vectors.clamp(-_LARGEST_INPUT, _LARGEST_INPUT)
        hidden = self.input(functional.dropout(inputs, _DROPOUT, self.training))
        hidden = functional.gelu(hidden + self.kinds[self._tensor(kinds)])
        return functional.dropout(hidden, _DROPOUT, self.training)

    def forward(self, states: Tensor, markables: Markables, reach: Reach) -> Tensor:
        """(anaphors, 2 + antecedents) logits, from the `states` of `reach.antecedents`."""
        own = states[len(states) - len(reach.anaphors) :]
        widths = [_DOT_WIDTH, _PAIR_WIDTH, _PAIR_WIDTH]
        query, own_term, own_factor = self.as_anaphor(own).split(widths, dim=1)
        key, term, factor = self.as_antecedent(states).split(widths, dim=1)
        features = self._tensor(markables.pair_features(*reach))
        hidden = functional.embedding_bag(features.flatten(0, 1), self.features, mode="sum")
        hidden = hidden.view(len(own), len(states), -1) + own_term[:, None] + term
        hidden = functional.relu(hidden + own_factor[:, None] * factor)
        pairs = query @ key.T / _DOT_WIDTH**0.5 + self.pair_output(hidden)[..., 0]
        may_link = self._tensor(markables.may_link(reach.anaphors, reach.antecedents))

        in_reach = np.array(reach.anaphors) - reach.antecedents.start
        others = self.without_antecedent(own) + self.by_reach[self._tensor(bucket(in_reach))]
        if reach.antecedents.start == 0:
            others = others.index_fill(1, self._tensor(np.array([EARLIER])), IMPOSSIBLE)
        return torch.cat([others, pairs.masked_fill(~may_link, IMPOSSIBLE)], dim=1).float()

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.kinds.device)
