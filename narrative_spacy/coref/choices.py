"""The record of a resolver's choices, from which confidences are computed."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from narrative_spacy.coref.dialogue.turns import Turn
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import Mention
from narrative_spacy.coref.network import Network, Options


class Choice(NamedTuple):
    probability: float
    """Of the chosen option among all options."""
    antecedent: Mention | Entity | None
    """The chosen entity's latest mention, or else that entity. None if no entity was chosen."""


@dataclass
class Choices:
    """A link that a rule made, such as one between two forms of a name, is not recorded."""

    antecedents: dict[Mention, Choice] = field(default_factory=dict)
    speakers: dict[Turn, Choice] = field(default_factory=dict)
    hearers: dict[Turn, Choice] = field(default_factory=dict)
    hosts: list[tuple[list[Mention], Choice]] = field(default_factory=list)
    """The mentions of each fragment, and the choice of the character for whom it stands."""

    def part(
        self, network: Network, options: Options, entities: list[Entity], turn: Turn, hearer: bool
    ) -> int:
        """Record and return the best option for a turn's speaker or hearer."""
        best, (self.hearers if hearer else self.speakers)[turn] = _best(network, options, entities)
        return best

    def host(
        self, network: Network, options: Options, entities: list[Entity], fragment: Entity
    ) -> int:
        """Record and return the best option for a fragment's host."""
        best, choice = _best(network, options, entities)
        self.hosts.append((list(fragment.mentions), choice))
        return best


def _best(network: Network, options: Options, entities: list[Entity]) -> tuple[int, Choice]:
    scores = network.log_odds(options)
    best = int(scores.argmax())
    probability = 1 / float(np.exp(scores - scores[best]).sum())
    return best, Choice(probability, entities[best - 1] if best else None)
