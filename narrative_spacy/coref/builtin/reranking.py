"""A second look at each choice of antecedent, by how the transformer's heads relate the words."""

from typing import Annotated, NamedTuple

import numpy as np

from narrative_spacy.coref.builtin.candidates import MOST_CANDIDATES
from narrative_spacy.coref.builtin.memory import Trace
from narrative_spacy.coref.mentions import KINDS, Mention
from narrative_spacy.coref.network import ABSENT, Features, Network, Options
from narrative_spacy.parsing.attention import HEAD_WIDTH, Attention

_FIRST_OPINION = 0.7
"""The weight of the scores from syntax alone, which are too sure of themselves on training text."""
_LOGIT_SPREAD = 2.5


class AttentionFeatures(NamedTuple):
    """Beside these, the network reads each head's attention logits between the mention and an
    entity's latest mention, latest noun and latest subject, in both directions.
    """

    kind: Annotated[int, KINDS]
    last_kind: Annotated[int, KINDS]
    same_piece: Annotated[int, 8]  # for each of those three
    rank: Annotated[int, MOST_CANDIDATES]


FEATURES = Features(pair=AttentionFeatures)


class Reranker:
    def __init__(self, attention: Attention, antecedents: Network) -> None:
        self.attention, self.antecedents = attention, antecedents
        self.rows = dict(zip(attention.words.tolist(), range(len(attention.words)), strict=True))

    def options(self, first: Options, candidates: list[Trace], mention: Mention) -> Options:
        """The same choice as `first`, with its scores as the prior."""
        own = self.rows.get(mention.head, -1)
        heads = [[p.head for p in (t.last, t.described, t.subject or t.last)] for t in candidates]
        rows = np.array([[self.rows.get(head, -1) for head in each] for each in heads])
        vectors, starts = self.attention.vectors, self.attention.piece_starts
        theirs, ours = vectors[rows].astype(np.float32), vectors[own, ::-1].astype(np.float32)
        logits = (theirs * ours).sum(axis=-1) / (HEAD_WIDTH**0.5 * _LOGIT_SPREAD)
        logits[(rows < 0) | (own < 0)] = 0
        together = starts.searchsorted(heads, "right") == starts.searchsorted(mention.head, "right")
        features = [bytes([mention.kind]).ljust(len(FEATURES), ABSENT)]
        for rank, (trace, same) in enumerate(zip(candidates, together @ (1, 2, 4), strict=True)):
            features.append(
                bytes(AttentionFeatures(mention.kind, trace.last.mention.kind, same, rank))
            )
        inputs = np.pad(logits.reshape(len(candidates), -1), ((1, 0), (0, 0)))
        prior = _FIRST_OPINION * self.antecedents.scores(first)
        return Options(
            first.size, b"".join(features), [], first.margin * _FIRST_OPINION, inputs, prior
        )
