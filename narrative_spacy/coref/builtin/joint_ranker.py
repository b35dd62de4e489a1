"""Choosing entities and speakers by an encoder's probabilities together with the features'.

The weights are fixed, and were chosen on dev data. They cannot be learned on the training texts,
because the encoder is nearly always right there.
"""

from collections import defaultdict
from math import exp, log

import numpy as np

from narrative_spacy.coref.builtin.candidates import find_candidates
from narrative_spacy.coref.builtin.feature_ranker import FeatureRanker
from narrative_spacy.coref.builtin.obvious import is_obvious
from narrative_spacy.coref.builtin.profiles import Profile
from narrative_spacy.coref.choices import Choice
from narrative_spacy.coref.dialogue.turns import Turn
from narrative_spacy.coref.encoder.antecedents import Antecedents
from narrative_spacy.coref.encoder.markables import HEARER, SPEAKER, Markable
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, NAME, YOU, Mention
from narrative_spacy.coref.network import Options
from narrative_spacy.coref.owners import have_different_owners
from narrative_spacy.coref.rules import Draft
from narrative_spacy.coref.weights import Weights

# An entity's score is ln(encoder + _ENCODER_FLOOR) + weight * ln(features + _FEATURE_FLOOR).
_ENCODER_FLOOR, _FEATURE_FLOOR = 1e-3, 0.1
_FEATURE_WEIGHT, _FEATURE_WEIGHT_OF_NAMES = 0.5, 1.5
"""A wrong link of a new name can fuse two characters for a whole book, so it needs more support."""
_NEW_PENALTY = 0.4
"""Taken from the score of a new entity, for pronouns and common nouns."""
_OBVIOUS = 0.97
"""The features' probability of an obvious antecedent."""
# A speaker's or a hearer's score gains _PART_WEIGHT * ln(encoder + _PART_FLOOR).
_PART_WEIGHT, _PART_FLOOR = 0.7, 0.05
_LEAST_TO_JOIN = 0.45
"""The probability that `join_leftovers` needs."""

Probabilities = dict[Entity | None, float]
"""Of each earlier entity, and under None of a new one."""


class JointRanker(FeatureRanker):
    def __init__(self, draft: Draft, weights: Weights, antecedents: Antecedents) -> None:
        super().__init__(draft, weights.antecedents.choose)
        self._entities, self._weights, self._antecedents = draft.entities, weights, antecedents
        self._choices, self._corrected = draft.choices, draft.corrected

    def antecedent(self, profile: Profile) -> Entity | None:
        """The best entity that agrees with a mention, among those that either source proposes."""
        mention, own = profile.mention, self._entities.of[profile.mention]
        by_features = self._by_features(profile)
        if not self._antecedents:
            return self._record(mention, by_features)
        by_encoder = self._by_encoder(mention)
        by_encoder[None] += by_encoder.pop(own, 0)
        self._add_distant(by_encoder, by_features, mention)
        weight, penalty = (
            (_FEATURE_WEIGHT_OF_NAMES, 0)
            if mention.kind == NAME
            else (_FEATURE_WEIGHT, _NEW_PENALTY)
        )

        def score(entity: Entity | None) -> float:
            of_encoder = log(by_encoder[entity] + _ENCODER_FLOOR)
            of_features = log(by_features.get(entity, 0) + _FEATURE_FLOOR)
            return of_encoder + weight * of_features - (penalty if entity is None else 0)

        options = dict.fromkeys([*by_encoder, *by_features])
        allowed = (each for each in options if not each or self._may_join(own, each))
        return self._record(mention, {each: exp(score(each)) for each in allowed})

    def _record(self, mention: Mention, odds: Probabilities) -> Entity | None:
        """The entity with the highest odds, which is recorded with its share of all."""
        best = max(odds, key=odds.__getitem__)
        trace = self.memory.traces.get(best) if best else None
        antecedent = trace.last.mention if trace else best
        self._choices.antecedents[mention] = Choice(odds[best] / sum(odds.values()), antecedent)
        return best

    def part(self, options: Options, candidates: list[Entity], turn: Turn, hearer: bool) -> int:
        """The number of the best option for a turn's speaker or hearer, where 0 is nobody known.

        The encoder's evidence is the mean for the turn itself and for its first "I" or "you".
        """
        pronouns = [each for each in turn.mentions if each.kind == (YOU if hearer else FIRST)]
        of_turn: Markable = (turn, HEARER if hearer else SPEAKER)
        entities = [None, *(candidate.current for candidate in candidates)]
        found = map(self._by_encoder, [of_turn, *pronouns[:1]])
        shares = np.mean([[each[entity] for entity in entities] for each in found], axis=0)
        shares += self._antecedents[of_turn].earlier / len(entities)
        prior = _PART_WEIGHT * np.log(shares + _PART_FLOOR)
        options = options._replace(prior=prior)
        return self._choices.part(self._weights.speakers, options, candidates, turn, hearer)

    def join_leftovers(self) -> None:
        """Join each entity to the one in which the encoder finds its first mention's antecedent.

        This places the speakers whom the dialogue left unknown, and uses links that were made after
        that mention had been read.
        """
        entities, seen = self._entities, set()
        for mention in entities.mentions:
            if (own := entities.of[mention]) in seen or mention in self._corrected:
                continue
            found = self._by_encoder(mention)
            others = (entity for entity in found if entity and entity is not own)
            best = max(others, key=found.__getitem__, default=None)
            if best and found[best] > _LEAST_TO_JOIN and self._may_join(own, best):
                entities.merge(best, own)
                self._choices.antecedents[mention] = Choice(found[best], best)
            seen.add(entities.of[mention])

    def _may_join(self, one: Entity, other: Entity) -> bool:
        return one.agrees(other) and not have_different_owners(self._entities, one, other)

    def _by_features(self, profile: Profile) -> Probabilities:
        candidates = find_candidates(self.memory, profile)
        if not candidates:
            return {None: 1}
        if is_obvious(self.memory, profile, candidates):
            return {None: 1 - _OBVIOUS, candidates[0].entity: _OBVIOUS}
        scores = self._weights.antecedents.log_odds(self.options_for(profile, candidates))
        odds = np.exp(scores - scores.max())
        entities = [None, *(trace.entity for trace in candidates)]
        return dict(zip(entities, (odds / odds.sum()).tolist(), strict=True))

    def _by_encoder(self, markable: Markable) -> Probabilities:
        """The probabilities of a markable's antecedents, summed over each entity's mentions."""
        found = self._antecedents[markable]
        summed: Probabilities = defaultdict(float, {None: found.new})
        for antecedent, probability in found.antecedents:
            summed[self._entity_of(antecedent)] += probability
        return summed

    def _add_distant(
        self, by_encoder: Probabilities, by_features: Probabilities, mention: Mention
    ) -> None:
        """Share out the probability of an antecedent beyond the encoder's reach by the features."""
        found, traces = self._antecedents[mention], self.memory.traces
        distant = {
            entity: share
            for entity, share in by_features.items()
            if entity not in traces or traces[entity].last.head < found.reach
        }
        total = sum(distant.values()) or 1
        for entity, share in distant.items():
            by_encoder[entity] += found.earlier * share / total

    def _entity_of(self, markable: Markable) -> Entity:
        if isinstance(markable, Mention):
            return self._entities.of[markable]
        turn, part = markable
        return (turn.speaker if part == SPEAKER else turn.hearer).current
