"""Choosing a mention's entity from hand-built features, without an encoder."""

from collections.abc import Callable

from narrative_spacy.coref.builtin.candidates import find_candidates
from narrative_spacy.coref.builtin.features import AntecedentOptions
from narrative_spacy.coref.builtin.memory import Memory, Trace
from narrative_spacy.coref.builtin.obvious import is_obvious
from narrative_spacy.coref.builtin.profiles import Profile
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import Mention
from narrative_spacy.coref.network import Options
from narrative_spacy.coref.rules import Draft

Chooser = Callable[[Options, list[Trace], Mention], int]
"""Returns the index of the best option, where 0 is a new entity."""


class FeatureRanker:
    """Obvious cases are settled without calling `choose`, unless `always_ask` is set."""

    def __init__(self, draft: Draft, choose: Chooser, *, always_ask: bool = False) -> None:
        self.memory = Memory(draft.entities)
        self.options_for = AntecedentOptions(draft.tree, self.memory, draft.census)
        self._choose, self._always_ask = choose, always_ask

    def antecedent(self, profile: Profile) -> Entity | None:
        """The earlier entity that a mention belongs to, or None if it is new."""
        candidates = find_candidates(self.memory, profile)
        if not candidates:
            return None
        if not self._always_ask and is_obvious(self.memory, profile, candidates):
            return candidates[0].entity
        choice = self._choose(self.options_for(profile, candidates), candidates, profile.mention)
        return candidates[choice - 1].entity if choice else None
