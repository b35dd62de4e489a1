"""Run the resolver over labelled text, and record each choice with its right answers."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from narrative_spacy.coref.builtin.feature_ranker import Chooser, FeatureRanker
from narrative_spacy.coref.builtin.memory import Trace
from narrative_spacy.coref.builtin.resolver import read
from narrative_spacy.coref.cast.nouns import descriptions
from narrative_spacy.coref.dialogue.turns import Turn
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, NAME, THEY, YOU, Mention
from narrative_spacy.coref.network import Network, Options
from narrative_spacy.coref.rules import Draft
from narrative_spacy.coref.training.fit import Example
from narrative_spacy.coref.training.gold import Gold, majority_label
from narrative_spacy.coref.weights import FEATURES


@dataclass
class TrainingExamples:
    """The training examples of each network."""

    antecedents: list[Example] = field(default_factory=list)
    speakers: list[Example] = field(default_factory=list)
    fragments: list[Example] = field(default_factory=list)


class Oracle:
    """The right options of each choice in one text, or None where its labels do not say."""

    def __init__(self, text: Gold) -> None:
        self.text, self.draft = text, Draft(text.tree)
        entities = self.draft.entities
        self.gold = gold = text.entities(entities.mentions)
        sizes = Counter(gold.values())
        for described, description in descriptions(text.tree, entities):
            # LitBank labels "a baker" in "Tom was a baker" as a separate entity.
            if described in gold and sizes[gold.get(description, "")] < 2:
                gold[description] = gold[described]
        for turn in self.draft.dialogue.turns:
            if turn.tag and (parts := self.parts(turn)) and turn.tag.speaks:
                gold.setdefault(turn.tag.speaker, parts[0])

    def parts(self, turn: Turn) -> tuple[str, list[str]] | None:
        """The labelled speaker and addressees of a turn."""
        starts = (quote.start + step for quote in turn.quotes for step in (0, 1))
        return next(filter(None, map(self.text.parts.get, starts)), None)

    def antecedent(self, candidates: list[Trace], mention: Mention) -> list[bool] | None:
        """Which of "a new entity" and the candidates are right for a mention."""
        gold, coverage = self.gold, self.text.coverage
        entity = gold.get(mention)
        if coverage == "some":
            if entity is None or mention.kind == NAME:
                return None
            theirs = [majority_label(gold, trace.entity) for trace in candidates]
            if entity not in theirs:
                return _informative([True, *(other is None for other in theirs)])
        else:
            theirs = [gold.get(trace.last.mention) for trace in candidates]
        if entity is None and coverage == "people":
            # All that is known is that it is none of the marked entities.
            right = [True, *(other is None for other in theirs)]
            return _informative(right) if mention.kind <= THEY else None
        return _with_none_of_them([entity is not None and entity == other for other in theirs])

    def part(self, candidates: list[Entity], turn: Turn, hearer: bool) -> list[bool] | None:
        """A turn's speaker is known from its "I", and its hearer from its "you" or its vocative."""
        clues = [mention for mention in turn.mentions if mention.kind == (YOU if hearer else FIRST)]
        clues += [turn.vocative] if hearer and turn.vocative else []
        wanted = [entity for entity in [majority_label(self.gold, Entity(clues))] if entity]
        if parts := self.parts(turn):
            wanted = (wanted or parts[1]) if hearer else [parts[0]]
        if not wanted:
            return None
        right = [majority_label(self.gold, candidate) in wanted for candidate in candidates]
        if not any(right) and self.text.coverage == "some":
            return None
        return _with_none_of_them(
            right if any(right) else [not each.mentions for each in candidates]
        )

    def host(self, candidates: list[Entity], fragment: Entity) -> list[bool] | None:
        """Which of "no host" and the candidates are right for a fragment."""
        entity = majority_label(self.gold, fragment)
        if entity is None:
            return None
        return _with_none_of_them(
            [majority_label(self.gold, candidate) == entity for candidate in candidates]
        )


def _with_none_of_them(right: list[bool]) -> list[bool]:
    """Put the option "none of them" before the candidates."""
    return [not any(right), *right]


def _informative(right: list[bool]) -> list[bool] | None:
    """`right`, or None if every option is right and so nothing can be learned."""
    return None if all(right) else right


def record(
    text: Gold, antecedents: Chooser | None, speakers: Network | None, choices: TrainingExamples
) -> None:
    """Resolve `text`, and add each labelled choice to `choices`.

    The given networks make the choices, so that training sees the states that their errors lead
    to. Where a network is None, the labels make them.
    """
    oracle = Oracle(text)

    def note(network: str, options: Options, right: list[bool] | None) -> int:
        """Keep a labelled choice as an example, and return its first right option."""
        if right:
            FEATURES[network].check(options)
            getattr(choices, network).extend([Example(options, right)] * text.weight)
        return right.index(True) if right else 0

    def choose(options: Options, candidates: list[Trace], mention: Mention) -> int:
        choice = note("antecedents", options, oracle.antecedent(candidates, mention))
        return antecedents(options, candidates, mention) if antecedents else choice

    def choose_part(options: Options, candidates: list[Entity], turn: Turn, hearer: bool) -> int:
        right = oracle.part(candidates, turn, hearer)
        choice = note("speakers", options, right)
        return speakers.choose(options) if speakers else choice if right else 1

    def choose_host(options: Options, candidates: list[Entity], fragment: Entity) -> int:
        return note("fragments", options, oracle.host(candidates, fragment))

    read(oracle.draft, FeatureRanker(oracle.draft, choose), choose_part)
    if antecedents:
        oracle.draft.close(choose_host)


def noisy_chooser(network: Network, random: np.random.Generator, noise: float) -> Chooser:
    """Adds Gumbel noise to a network's scores, so that it errs on training text as on new text."""

    def choose(options: Options, *about: object) -> int:
        return network.choose(options._replace(prior=random.gumbel(0, noise, options.size)))

    return choose
