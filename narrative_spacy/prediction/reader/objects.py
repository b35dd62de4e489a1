"""What the reader knows of each verb's objects, and of how often it is denied."""

from collections.abc import Sequence
from itertools import count, repeat

import numpy as np

from narrative_spacy.corpus.schema import Event
from narrative_spacy.english.pronouns import PRONOUNS, STAND_INS
from narrative_spacy.model.statistics import Arrays
from narrative_spacy.networks.layers import Layers
from narrative_spacy.prediction.reader.words import CLASSES

NO_OBJECT = 0  # the first noun. The others of the first few are the classes of unknown words.
UNNAMED = PRONOUNS.keys() | STAND_INS
"""Head words that say nothing of an entity, and so are never guessed as an object."""
NO_OBJECT_PENALTY = 0.5  # taken from the logit of no object, which would beat each single noun


class Objects(Layers):
    """P(object | verb, scene), as the product of a verb's vector plus a scene's with a noun's.

    It is `ObjectHead` in training. `words` is the reader's list.
    """

    def __init__(self, weights: Arrays, words: Sequence[str], verb_ids: dict[str, int]) -> None:
        super().__init__(weights)
        self._verb_ids = verb_ids
        self._names: list[str | None] = [words[word] for word in weights["words"].tolist()]
        self._noun_ids = dict(zip(self._names, count()))
        self._names[NO_OBJECT] = None
        self._choices = np.insert(weights["usual"], 0, NO_OBJECT, axis=1).astype(np.intp)

    def likeliest(
        self, states: np.ndarray, verbs: np.ndarray, things: Sequence[Sequence[tuple[str, str]]]
    ) -> list[list[str | None]]:
        """The likeliest object of each of the (B, top) `verbs`, or None.

        `things` holds each scene's other entities, the latest first, as their head word and its
        `head_spelling`. They compete with the verb's usual objects.
        """
        table, bias, bonuses = (
            self.weights["nouns"],
            self.weights["bias"],
            self.linear("things", states),
        )
        queries = self.weights["verbs"][verbs] + self.linear("topic", states)[:, None]
        choices = self._choices[verbs]
        of_usual = (table.take(choices, axis=0) @ queries[..., None])[..., 0] + bias[choices]
        of_usual[:, :, 0] -= NO_OBJECT_PENALTY
        nouns, unknown = np.full(bonuses.shape, NO_OBJECT), CLASSES.index("<word>")
        for row, own in zip(nouns, things, strict=True):
            row[: len(own)] = [
                NO_OBJECT if head in UNNAMED else self._noun_ids.get(spelling, unknown)
                for head, spelling in own
            ]
        bonuses = np.logaddexp(0, bonuses) + bias[nouns]
        bonuses[nouns == NO_OBJECT] = -np.inf
        of_things = queries @ table[nouns].swapaxes(1, 2) + bonuses[:, None]
        usual = np.take_along_axis(choices, of_usual.argmax(axis=2)[..., None], axis=2)[..., 0]
        is_thing = of_things.max(axis=2) > of_usual.max(axis=2)
        best = np.where(is_thing, ~of_things.argmax(axis=2), usual).tolist()
        return [
            [self._names[choice] if choice >= 0 else own[~choice][0] for choice in row]
            for row, own in zip(best, things, strict=True)
        ]

    def fits(self, events: Sequence[Event]) -> list[float]:
        """The bits that each event's object and negation add to its expectedness.

        An object adds log2(2r / (1 + r)), where r is P(object | verb) / P(object). A denial adds
        the log odds that the verb is denied, if those are negative. Unknown words add nothing.
        """
        if not events:
            return []
        weights = self.weights
        verbs = np.array([self._verb_ids.get(event.verb, -1) for event in events])
        objects = (event.object for event in events)
        nouns = np.array([*map(self._noun_ids.get, objects, repeat(NO_OBJECT))])
        logits = (weights["verbs"][verbs] * weights["nouns"][nouns]).sum(axis=1)
        lifts = logits + weights["bias"][nouns] - weights["log_totals"][verbs]
        of_objects = np.log(2) - np.logaddexp(0, weights["log_priors"][nouns] - lifts)
        of_denials = np.minimum(weights["denials"][verbs], 0) * [bool(e.negated) for e in events]
        nats = (of_objects * (nouns != NO_OBJECT) + of_denials) * (verbs >= 0)
        return (nats / np.log(2)).tolist()
