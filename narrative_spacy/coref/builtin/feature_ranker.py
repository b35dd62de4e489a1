"""Choosing a mention's entity from the features alone, as their training does."""

from collections.abc import Callable

from narrative_spacy.coref.builtin.candidates import find_candidates
from narrative_spacy.coref.builtin.features import AntecedentOptions
from narrative_spacy.coref.builtin.memory import Memory, Trace
from narrative_spacy.coref.builtin.profiles import Profile
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import Mention
from narrative_spacy.coref.network import Options
from narrative_spacy.coref.rules import Draft

Chooser = Callable[[Options, list[Trace], Mention], int]
"""Returns the index of the best option, where 0 is a new entity."""


class FeatureRanker:
    def __init__(self, draft: Draft, choose: Chooser) -> None:
        self.memory = Memory(draft.entities)
        self.options_for = AntecedentOptions(draft.tree, self.memory, draft.census)
        self._choose = choose

    def antecedent(self, profile: Profile) -> Entity | None:
        """The earlier entity that a mention belongs to, or None if it is new."""
        candidates = find_candidates(self.memory, profile)
        if not candidates:
            return None
        choice = self._choose(self.options_for(profile, candidates), candidates, profile.mention)
        return candidates[choice - 1].entity if choice else None
