"""Choosing entities and speakers by an encoder's probabilities together with the features'.

The weights are fixed, and were chosen on dev data. They cannot be learned on the training texts,
because the encoder is nearly always right there.
"""

from collections import defaultdict
from math import exp

import numpy as np

from narrative_spacy.coref.builtin.candidates import find_candidates, is_ruled_out
from narrative_spacy.coref.builtin.feature_ranker import FeatureRanker
from narrative_spacy.coref.builtin.profiles import Profile, coargument
from narrative_spacy.coref.choices import Choice
from narrative_spacy.coref.dialogue.turns import Turn
from narrative_spacy.coref.encoder.antecedents import Antecedents
from narrative_spacy.coref.encoder.markables import HEARER, SPEAKER, Markable
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, NAME, THEY, WE, YOU, Mention
from narrative_spacy.coref.network import Options
from narrative_spacy.coref.owners import have_different_owners
from narrative_spacy.coref.rules import Draft
from narrative_spacy.coref.weights import Weights

# An entity's score is ln(encoder + _ENCODER_FLOOR) + weight * ln(features + _FEATURE_FLOOR).
_ENCODER_FLOOR, _FEATURE_FLOOR = 1e-3, 0.01
_FEATURE_WEIGHT_OF_NAMES = 1.5
"""A wrong link of a new name can fuse two characters for a whole book, so it needs more support."""
_NEW_PENALTY = 0.4
"""Taken from the score of a new entity, for pronouns and common nouns."""
_SURE, _SURE_OF_PRONOUNS = 0.9, 0.98
"""If the encoder gives an option more than this, the features are not computed.

The bar is higher for pronouns, since the features often correct the encoder there.
"""
_SINGULAR_THEY = 0.6
"""The encoder's probability above which "they" may be one firm, or someone of unknown gender."""
# A speaker's or a hearer's score gains _PART_WEIGHT / weight * ln(encoder + _PART_FLOOR).
_PART_WEIGHT, _PART_FLOOR = 0.6, 0.05
_LEAST_TO_JOIN = 0.45
"""The encoder's probability that `join_leftovers` needs."""
_LEAST_TO_JOIN_NEW_WORD, _MENTIONS_SEARCHED = 0.8, 30
"""What it needs for a noun or name that none of the host's last `_MENTIONS_SEARCHED` has."""

Probabilities = dict[Entity | None, float]
"""Of each earlier entity, and under None of a new one."""


class JointRanker(FeatureRanker):
    def __init__(
        self, draft: Draft, weights: Weights, antecedents: Antecedents, feature_weight: float
    ) -> None:
        super().__init__(draft, weights.antecedents.choose)
        self._entities, self._weights, self._antecedents = draft.entities, weights, antecedents
        self._choices, self._corrected = draft.choices, draft.corrected
        self._tree, self._is_report = draft.tree, draft.dialogue.is_report
        self._feature_weight = feature_weight
        self._overruled: set[Mention] = set()
        """The mentions whose likeliest entity by the encoder was ruled out."""

    def antecedent(self, profile: Profile) -> Entity | None:
        """The best entity that agrees with a mention, among those that either source proposes."""
        mention, own = profile.mention, self._entities.of[profile.mention]
        by_encoder = self._by_encoder(mention)
        by_encoder[None] += by_encoder.pop(own, 0)
        if other := self._entities.at.get(profile.coargument):
            by_encoder.pop(self._entities.of[other], 0)
        best = max(by_encoder, key=by_encoder.__getitem__)
        while best and is_ruled_out(self.memory, profile, best):
            del by_encoder[best]
            self._overruled.add(mention)
            best = max(by_encoder, key=by_encoder.__getitem__)
        if mention.kind == THEY and best and not best.sex and by_encoder[best] > _SINGULAR_THEY:
            own.plural = best.plural
        is_allowed = not best or (mention.kind != NAME and self._may_join(own, best))
        sure = _SURE_OF_PRONOUNS if mention.kind <= THEY else _SURE
        if is_allowed and by_encoder[best] > sure:
            return self._record(mention, best, by_encoder[best])
        odds = self._joint_odds(profile, by_encoder)
        best = max(odds, key=odds.__getitem__)
        return self._record(mention, best, odds[best] / sum(odds.values()))

    def _joint_odds(self, profile: Profile, by_encoder: Probabilities) -> Probabilities:
        """The exponential of the score of each option that is allowed."""
        mention, own = profile.mention, self._entities.of[profile.mention]
        by_features = self._by_features(profile)
        self._add_distant(by_encoder, by_features, mention)
        is_name = mention.kind == NAME
        weight = _FEATURE_WEIGHT_OF_NAMES if is_name else self._feature_weight

        def is_allowed(entity: Entity) -> bool:
            """The features' candidates have already passed the checks of the text's form."""
            if not self._may_join(own, entity):
                return False
            return entity in by_features or not is_ruled_out(self.memory, profile, entity)

        odds = {
            entity: (by_encoder[entity] + _ENCODER_FLOOR)
            * (by_features.get(entity, 0) + _FEATURE_FLOOR) ** weight
            for entity in dict.fromkeys([*by_encoder, *by_features])
            if not entity or is_allowed(entity)
        }
        odds[None] *= 1 if is_name else exp(-_NEW_PENALTY)
        return odds

    def _record(self, mention: Mention, chosen: Entity | None, probability: float) -> Entity | None:
        trace = self.memory.traces.get(chosen) if chosen else None
        antecedent = trace.last.mention if trace else chosen
        self._choices.antecedents[mention] = Choice(probability, antecedent)
        return chosen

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
        prior = _PART_WEIGHT / self._feature_weight * np.log(shares + _PART_FLOOR)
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
            if best and self._belongs_to(mention, best, found[best]):
                entities.merge(best, own)
                self._choices.antecedents[mention] = Choice(found[best], best)
            seen.add(entities.of[mention])

    def _belongs_to(self, first: Mention, host: Entity, probability: float) -> bool:
        """Whether the entity that starts with `first` is `host`, by the encoder's `probability`.

        Narrators, the user's characters and the "we" of a report have been placed by rules.
        """
        if probability <= _LEAST_TO_JOIN:
            return False
        own = self._entities.of[first]
        if own.narrator or host.narrator or own.character or own.label:
            return False
        if first in self._overruled or (first.kind == WE and self._is_report):
            return False
        if not self._may_join(own, host) or self._share_a_verb(own, host):
            return False
        if first.kind < NAME or probability > _LEAST_TO_JOIN_NEW_WORD:
            return True
        return any(first.key == each.key for each in host.mentions[-_MENTIONS_SEARCHED:])

    def _may_join(self, one: Entity, other: Entity) -> bool:
        return one.agrees(other) and not have_different_owners(self._entities, one, other)

    def _share_a_verb(self, one: Entity, other: Entity) -> bool:
        """Whether one is the subject of a verb whose object is the other, as in "I thank you"."""
        fewer, more = sorted((one, other), key=lambda entity: len(entity.mentions))
        found = (self._entities.at.get(coargument(self._tree, each)) for each in fewer.mentions)
        return any(self._entities.of[mention] is more for mention in found if mention)

    def _by_features(self, profile: Profile) -> Probabilities:
        candidates = find_candidates(self.memory, profile)
        if not candidates:
            return {None: 1}
        scores = self._weights.antecedents.log_odds(self.options_for(profile, candidates))
        odds = np.exp(scores - scores.max())
        entities = [None, *(trace.entity for trace in candidates)]
        return dict(zip(entities, (odds / odds.sum()).tolist(), strict=True))

    def _by_encoder(self, markable: Markable) -> Probabilities:
        """The probabilities of a markable's antecedents, summed over each entity's mentions."""
        found = self._antecedents[markable]
        summed: Probabilities = defaultdict(float, {None: found.new})
        for antecedent, probability in found.antecedents.items():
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
