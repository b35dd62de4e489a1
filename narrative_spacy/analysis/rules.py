"""Listing and searching the mined rules."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from narrative_spacy.corpus.ragged import run_starts
from narrative_spacy.corpus.schema import EventKey
from narrative_spacy.english.stop_verbs import STOP_VERBS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.itemsets import PAD, Rules
from narrative_spacy.model.vocabulary import Vocabulary

# The prior count of the order "telling" is this many chains plus this share of the best support.
PRIOR_SUPPORT, PRIOR_SHARE = 5, 0.005


@dataclass(frozen=True, slots=True)
class Rule:
    """A rule S -> e. `support` is sup(S + e), and `interest` is int(S -> e).

    `lift` is the interest divided by the probability of drawing the events of S by chance.
    """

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
    order: str = "telling",
    top: int = 0,
) -> list[Rule]:
    """The rules with each of `about` on either side, each of `given` in S, and `then` as e.

    Events are written "verb/dep", or "verb" for any role. `size` is the size of S. The order is
    "telling" (see `_telling_key`), "association" (support times ln lift), "support" or "interest".
    """
    both_sides = np.column_stack([rules.antecedents, rules.consequents])
    kept = _has_events(both_sides, about, vocabulary)
    kept &= _has_events(rules.antecedents, given, vocabulary)
    kept &= _has_events(rules.consequents[:, None], then or (), vocabulary)
    if size is not None:
        kept &= rules.sizes == size
    rules = rules.take(kept)
    lift = rules.lifts(vocabulary.probabilities)
    keys = {
        "telling": lambda: _telling_key(rules, lift, vocabulary),
        "association": lambda: rules.support * np.log(lift),
        "support": lambda: rules.support,
        "interest": lambda: rules.interest,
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
        for row in np.argsort(-keys[order](), kind="stable")[: top or None]
    ]


def _has_events(sets: np.ndarray, names: Iterable[str], vocabulary: Vocabulary) -> np.ndarray:
    """A mask of the rows of `sets` that have an event for each of the `names`."""
    kept = np.ones(len(sets), bool)
    for name in [names] if isinstance(names, str) else names:
        kept &= np.isin(sets, event_ids(name, vocabulary)).any(axis=1)
    return kept


def _telling_key(rules: Rules, lift: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    """(rules,) a sort key that is higher for a rule that is more worth reading.

    The measure is ln lift for each event of S, with a prior count added to both the support and
    the support that chance would give. After all others come the rules with a light or reporting
    verb, then those with the same events as another rule, then those with one verb in two roles.
    """
    prior = PRIOR_SUPPORT + PRIOR_SHARE * rules.support.max(initial=0)
    strength = np.log((rules.support + prior) / (rules.support / lift + prior)) / rules.sizes
    events = np.sort(np.column_stack([rules.antecedents, rules.consequents]))
    verbs = np.sort(np.where(events == PAD, PAD, vocabulary.same_verb[events, 0]))
    repeats_verb = ((verbs[:, 1:] == verbs[:, :-1]) & (verbs[:, 1:] != PAD)).any(axis=1)
    light = vocabulary.ids_of_verbs(STOP_VERBS)
    # Of one itemset's rules, keep the one whose consequent is commonest, and so has the lowest id.
    by_itemset = np.lexsort([rules.consequents, *events.T])
    is_repeat = np.ones(len(rules), bool)
    is_repeat[by_itemset[run_starts(*events[by_itemset].T)]] = False
    is_light = np.isin(events, light).any(axis=1)
    return -np.argsort(np.lexsort([-strength, is_light, is_repeat, repeats_verb]))


def event_ids(name: str, vocabulary: Vocabulary) -> list[int]:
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
