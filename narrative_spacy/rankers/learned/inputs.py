"""What the network reads: gaps in chains, with events and words as rows of its tables."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from narrative_spacy.model.vocabulary import Vocabulary
from narrative_spacy.rankers.learned.network import EMPTY


class Gaps(NamedTuple):
    """B gaps in flat chains. Gap `i` lies between `starts[i]:lefts[i]` and `rights[i]:ends[i]`."""

    events: np.ndarray  # (events,) vocabulary ids
    words: np.ndarray  # (events, fields) word rows, or EMPTY
    starts: np.ndarray
    lefts: np.ndarray
    rights: np.ndarray
    ends: np.ndarray

    def rows(self, distances: np.ndarray) -> np.ndarray:
        """(B, distances) the index of the event at each distance, or EMPTY. 0 is the gap."""
        rows = np.where(distances < 0, self.lefts[:, None], self.rights[:, None] - 1) + distances
        inside = (rows >= self.starts[:, None]) & (rows < self.ends[:, None]) & (distances != 0)
        return np.where(inside, rows, EMPTY)

    def events_at(self, rows: np.ndarray) -> np.ndarray:
        """The vocabulary id at each of `rows`, or EMPTY."""
        found, filled = np.full(rows.shape, EMPTY, np.int32), rows != EMPTY
        found[filled] = self.events[rows[filled]]
        return found


MAX_WORDS = 8_000
MIN_WORD_COUNT = 3


def word_tokens(vocabulary: Vocabulary, events: np.ndarray, words: np.ndarray) -> list[str | None]:
    """`Chains.words` as a flat list of tokens. A form is like "<-ing>", a particle "give up"."""
    tokens, fields = words.ravel().tolist(), words.shape[1]
    verbs = [vocabulary.events[event][0] for event in events.tolist()]
    tokens[::fields] = map(_form_token, verbs, tokens[::fields])
    particles = zip(verbs, tokens[1::fields], strict=True)
    tokens[1::fields] = [particle and f"{verb} {particle}" for verb, particle in particles]
    return tokens


def _form_token(verb: str, form: str | None) -> str | None:
    """The token for a verb's written form: <bare>, <-ing> or <-s>.

    A bare or -ing form often follows another verb, as in "wanted to leave". The past tense, in
    which most stories are told, gives None, as does an event with no form.
    """
    if not form:
        return None
    if form == verb:
        return "<bare>"
    return "<-ing>" if form.endswith("ing") else "<-s>" if form.endswith("s") else None


def common_words(tokens: Sequence[str | None]) -> list[str]:
    """The words that occur often enough to be given an embedding."""
    counts = Counter(filter(None, tokens))
    ranked = sorted((-count, word) for word, count in counts.items() if count >= MIN_WORD_COUNT)
    return [word for _, word in ranked[:MAX_WORDS]]


def word_rows(tokens: Sequence[str | None], rows: Mapping[Any, int]) -> np.ndarray:
    """Each token's row, or EMPTY."""
    return np.fromiter(map(rows.get, tokens, repeat(EMPTY)), np.int32, len(tokens))


def pointer_targets(vocabulary: Vocabulary, *, repeats: bool) -> np.ndarray:
    """(events + 1, 2) the two events that a context event votes for.

    They are the event itself, if `repeats`, and its verb in the other role. EMPTY is no vote. The
    last row is all EMPTY, so that an EMPTY slot indexes it.
    """
    targets = np.full((len(vocabulary) + 1, 2), EMPTY)
    if repeats:
        targets[:-1, 0] = np.arange(len(vocabulary))
    targets[:-1, 1] = vocabulary.encode(
        (verb, "dobj" if dep == "nsubj" else "nsubj") for verb, dep in vocabulary.events
    )
    return targets
