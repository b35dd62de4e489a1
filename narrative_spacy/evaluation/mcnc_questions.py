"""The questions of the multiple-choice narrative cloze (Granroth-Wilding and Clark 2016).

Each wrong choice is the answer to another document's question. The five choices then come from
one distribution, and only the context can tell them apart.

We differ from the authors' code as follows:

- They ask about one event of a document, with four to eight before it. We ask about every event
  with eight before it, since a small corpus needs all its questions.
- They draw a wrong choice from any chain, which makes the events of long chains likely answers.
- They let a wrong choice have a verb of the context, which the answer never has. We give a question
  thirteen different verbs.
- They replace each entity of a wrong choice with a random one of the document, which makes odd
  phrases, and seldom recent ones. We replace only an argument that its own context named, with one
  that this context named as recently.
- They count a predicative adjective as an event, and shards hold none.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np

from narrative_spacy.corpus.ragged import offsets_of
from narrative_spacy.corpus.schema import WORD_FIELDS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.evaluation.choices import CHOICES
from narrative_spacy.evaluation.held_out import ClozeTests
from narrative_spacy.model.protocols import DROPPED_BY_NOVEL
from narrative_spacy.model.queries import ARGUMENTS, Queries
from narrative_spacy.model.vocabulary import UNKNOWN, Vocabulary

CONTEXT = 8
MOST_DRAWS = 200  # for one question's wrong choices; a question that needs more is left out


@dataclass(frozen=True, eq=False)
class Questions:
    """One question for each of `tests`. Events index `tests.chains.types`; unknown ones are < 0.

    context, choices: (questions, CONTEXT) and (questions, CHOICES) events. The answer is choice 0.
    context_words, choice_words: their WORD_FIELDS, along a last axis.
    """

    tests: ClozeTests
    context: np.ndarray
    context_words: np.ndarray
    choices: np.ndarray
    choice_words: np.ndarray

    def __len__(self) -> int:
        return len(self.tests)

    def queries(self, questions: slice) -> Queries:
        """The contexts as rankers see them, which is without unknown events."""
        known = self.context[questions] > UNKNOWN
        lengths = known.sum(axis=1)
        words = self.context_words[questions][known]
        return Queries(self.context[questions][known], offsets_of(lengths), lengths, words)

    def without_arguments(self) -> "Questions":
        """The same questions with no subject, object or oblique, in a context or a choice."""
        context, choices = self.context_words.copy(), self.choice_words.copy()
        context[..., ARGUMENTS] = choices[..., ARGUMENTS] = None
        return replace(self, context_words=context, choice_words=choices)


class Stem(NamedTuple):
    """A possible question, before it has wrong choices. Events are rows of the tests' chains."""

    test: int
    document: int
    context: list[int]
    answer: int


def make_questions(
    tests: ClozeTests, vocabulary: Vocabulary, *, sample: int | None = None, seed: int = 0
) -> Questions:
    """A question for each test that has CONTEXT earlier events, or for a `sample` of those."""
    random, chains = Random(seed), tests.chains
    verbs = [chains.types[event][0] for event in chains.events.tolist()]
    words = chains.words_or_blanks().copy()
    words[:, WORD_FIELDS.index("form")] = None  # or the context's tense would point to the answer
    stop_events = 0 if vocabulary.dropped else min(DROPPED_BY_NOVEL, len(vocabulary))
    pool = list(_stems(tests, verbs, stop_events))
    asked = pool if sample is None else sorted(random.sample(pool, min(sample, len(pool))))
    drawer = _Distractors(pool, verbs, words[:, ARGUMENTS].tolist(), random)
    drawn = [(stem, wrong) for stem in asked if (wrong := drawer.draw(stem))]
    if not drawn:
        raise NarrativeError(
            f"no questions: --mcnc needs chains of {CONTEXT + 1} different verbs from several "
            f"documents, without counting the model's {DROPPED_BY_NOVEL} commonest events"
        )
    numbers = [stem.test for stem, _ in drawn]
    context = np.array([stem.context for stem, _ in drawn])
    choices = np.array([[stem.answer, *wrong] for stem, wrong in drawn])
    choice_words = words[choices]
    choice_words[:, 1:, ARGUMENTS] = [list(wrong.values()) for _, wrong in drawn]
    assert tests.origins is not None
    kept = replace(tests, held_out=tests.held_out[numbers], origins=tests.origins[numbers])
    events = chains.events
    return Questions(kept, events[context], words[context], events[choices], choice_words)


def _stems(tests: ClozeTests, verbs: list[str], stop_events: int) -> Iterator[Stem]:
    """Each test's answer, with the latest use of each of the CONTEXT other verbs before it.

    The `stop_events` commonest events are neither answers nor context.
    """
    chains = tests.chains
    test_at = {row: test for test, row in enumerate(tests.held_out.tolist())}
    is_used = ((chains.events < 0) | (chains.events >= stop_events)).tolist()
    first_of_token = chains.token_runs()[0].tolist()
    for chain in dict.fromkeys(tests.owners.tolist()):
        latest: dict[str, int] = {}
        for row in filter(is_used.__getitem__, range(*chains.offsets[chain : chain + 2])):
            # "He cut himself" is asked once, though the chain has two events for that verb.
            is_asked = latest.pop(verbs[row], -1) < first_of_token[row] and row in test_at
            if is_asked and len(latest) >= CONTEXT:
                context = list(islice(reversed(latest.values()), CONTEXT))[::-1]
                yield Stem(test_at[row], int(chains.documents[chain]), context, row)
            latest[verbs[row]] = row


Arguments = list[str | None]


@dataclass(frozen=True)
class _Distractors:
    """Draws wrong choices from the answers of the `pool`. The two lists have one entry a row."""

    pool: list[Stem]
    verbs: list[str]
    arguments: list[Arguments]
    random: Random

    def draw(self, stem: Stem) -> dict[int, Arguments] | None:
        """The rows of the wrong choices with their new arguments, or None if too few are found.

        The answer's verb is never in the context, so a wrong choice's verb must not be either.
        """
        barred = {self.verbs[row] for row in (*stem.context, stem.answer)}
        found: dict[int, Arguments] = {}
        for _ in range(MOST_DRAWS):
            other = self.random.choice(self.pool)
            if other.document == stem.document or self.verbs[other.answer] in barred:
                continue
            if (arguments := self._moved(other, stem)) is not None:
                found[other.answer] = arguments
                barred.add(self.verbs[other.answer])
            if len(found) == CHOICES - 1:
                return found
        return None

    def _moved(self, source: Stem, target: Stem) -> Arguments | None:
        """The arguments of the answer of `source`, as a wrong choice for `target`.

        An argument that its own context names becomes one that the target's context names, as
        nearly as possible as recently and in the same slot. A new one must be new there too.
        None means that it cannot be done.
        """
        there, here = self._last_named(source), self._last_named(target)
        moved = []
        for word in self.arguments[source.answer]:
            if word in there and here:
                moved.append(_nearest(here, *there[word]))
            elif word in there or word in here:
                return None
            else:
                moved.append(word)
        return moved

    def _last_named(self, stem: Stem) -> dict[str | None, tuple[int, int]]:
        """For each argument of the context, the place of the last event with it, and its slot."""
        return {
            word: (place, slot)
            for place, row in enumerate(stem.context)
            for slot, word in enumerate(self.arguments[row])
            if word
        }


def _nearest(named: dict[str | None, tuple[int, int]], place: int, slot: int) -> str | None:
    return min(named, key=lambda word: (abs(named[word][0] - place), named[word][1] != slot))
