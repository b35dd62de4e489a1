"""Listing and searching the mined rules."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from narrative_spacy.corpus.schema import EventKey
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.itemsets import PAD, Rules
from narrative_spacy.model.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Rule:
    """S -> e, with sup(S + e), int(S -> e), and how many times chance that interest is."""

    antecedent: tuple[EventKey, ...]
    consequent: EventKey
    support: int
    interest: float
    lift: float

    def __str__(self) -> str:
        return f"{' + '.join(map('/'.join, self.antecedent))} -> {'/'.join(self.consequent)}"


def search_rules(
    rules: Rules,
    vocabulary: Vocabulary,
    *,
    about: Iterable[str] = (),
    given: Iterable[str] = (),
    then: str | None = None,
    size: int | None = None,
    order: str = "association",
    top: int | None = None,
) -> list[Rule]:
    """The rules with each of `about` on either side, each of `given` in S, and `then` as e.

    Events are written "verb/dep", or "verb" for any role. `size` is the size of S. The order
    "association" is by support times ln lift: neither rare nor merely common events win.
    """
    kept = np.ones(len(rules.support), bool) if size is None else rules.sizes == size
    both = np.column_stack([rules.antecedents, rules.consequents])
    sides = (about, both), (given, rules.antecedents), ([then] if then else [], both[:, -1:])
    for names, side in sides:
        for name in [names] if isinstance(names, str) else names:
            kept &= np.isin(side, matching(name, vocabulary)).any(axis=1)
    rules = rules.take(kept)
    # The chance of drawing the set S, in any order, from the unigram distribution.
    orderings = np.arange(1, rules.antecedents.shape[1] + 1)
    factors = vocabulary.probabilities[rules.antecedents] * orderings
    lift = rules.interest / factors.prod(axis=1, where=rules.antecedents != PAD)
    keys = {
        "association": rules.support * np.log(lift),
        "support": rules.support,
        "interest": rules.interest,
    }
    if order not in keys:
        raise NarrativeError(f"order must be {' or '.join(keys)}, not {order!r}")
    return [
        Rule(
            tuple(vocabulary[event] for event in rules.antecedents[row, ::-1] if event != PAD),
            vocabulary[rules.consequents[row]],
            int(rules.support[row]),
            float(rules.interest[row]),
            float(lift[row]),
        )
        for row in np.argsort(-keys[order], kind="stable")[:top]
    ]


def matching(name: str, vocabulary: Vocabulary) -> list[int]:
    """The ids of the events that "verb/dep", or "verb" in any role, names."""
    wanted = name.replace("->", "/").lower()
    ids = [
        number
        for (verb, dep), number in vocabulary.ids.items()
        if wanted in (verb.lower(), f"{verb}/{dep}".lower())
    ]
    if not ids:
        raise NarrativeError(f"the model has no event {name!r}; write one as verb or verb/dep")
    return ids
