"""A script and its parts, whether it comes from shards or from a model."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from narrative_spacy.analysis.sources import Excerpt, Origin, VerbToken
from narrative_spacy.corpus.schema import EventKey

# A script has at least this many steps, and each step is told in at least this many documents.
LEAST_STEPS, LEAST_DOCUMENTS = 3, 3

Counted = tuple[tuple[str, int], ...]
"""Strings with their counts, commonest first."""


@dataclass(frozen=True, slots=True)
class Instance:
    """A verb that tells a step, with its character offsets and the paraphrase that it uses."""

    doc_id: str
    start: int
    end: int
    wording: str
    _form: str | None = field(repr=False)
    _origin: Origin = field(repr=False)

    @property
    def source(self) -> str | None:
        return self._origin.source

    @property
    def passage(self) -> Excerpt | None:
        """The verb's sentence, if the source file is still there and unchanged."""
        return self._origin.excerpt([VerbToken(self.start, self.end, self._form)])


@dataclass(frozen=True, slots=True)
class ScriptRole:
    """A participant. `counts` says how many episodes call it by each of its usual `words`.

    "I" and "we" are the "narrator", and a role that no noun describes is X, Y, Z or W.
    """

    name: str
    words: tuple[str, ...] = ()
    counts: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Step:
    """One action of a script, with all its paraphrases.

    Attributes:
        label: Such as "waiter brings bill".
        event: Its commonest verb, and the dependency label that the script's first role has in it.
        stage: Its row in the graph, or None if it comes neither before nor after another step.
        roles: Each argument, such as "dobj", with the name of the role that fills it.
        episodes: How many of the script's episodes tell it.
        wordings: Its paraphrases with their counts, commonest first.
        instances: The verbs that tell it.
    """

    label: str
    event: EventKey
    stage: int | None
    roles: tuple[tuple[str, str], ...]
    episodes: int = 0
    wordings: Counted = ()
    instances: tuple[Instance, ...] = field(default=(), repr=False)

    @property
    def other_wordings(self) -> list[str]:
        """For each verb but the step's own, its commonest wording, if that occurs twice or more."""
        by_verb = {words.split()[0]: words for words, count in reversed(self.wordings) if count > 1}
        others = set(by_verb.values()) - {by_verb.get(self.event[0])}
        return [words for words, _ in self.wordings if words in others]


@dataclass(frozen=True, slots=True)
class Edge:
    """`before` came first `count` times, and second `reverse_count` times.

    `steps` are the two steps' indices in `Script.steps`.
    """

    before: EventKey
    after: EventKey
    count: int
    reverse_count: int
    steps: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Script:
    """A situation that recurs, with its roles and its steps.

    Attributes:
        name: What its tellers call it, such as "take bath", or else three of its words.
        score: What scripts are ranked by.
        roles: The most often filled role comes first.
        steps: In their usual order.
        edges: The partial order of the steps, without the edges that others imply.
        episodes: How many stories, or stretches of long ones, tell it. From a model it is 0.
    """

    name: str
    score: float
    roles: tuple[ScriptRole, ...]
    steps: tuple[Step, ...]
    edges: tuple[Edge, ...]
    episodes: int = 0

    @property
    def events(self) -> tuple[EventKey, ...]:
        """The event of each step."""
        return tuple(step.event for step in self.steps)

    @property
    def stages(self) -> tuple[tuple[EventKey, ...], ...]:
        """The ordered events in groups, from first to last."""
        return tuple(tuple(step.event for step in stage) for stage in self._stages())

    @property
    def unordered(self) -> tuple[EventKey, ...]:
        """The events of the steps that have no edge."""
        return tuple(step.event for step in self.steps if step.stage is None)

    def _stages(self) -> list[list[Step]]:
        stages = sorted({step.stage for step in self.steps if step.stage is not None})
        return [[step for step in self.steps if step.stage == stage] for stage in stages]

    def __str__(self) -> str:
        stages = " > ".join(map(_listed, self._stages()))
        unordered = _listed(step for step in self.steps if step.stage is None)
        return "; ".join(filter(None, [stages, unordered and f"any time: {unordered}"]))


def _listed(steps: Iterable[Step]) -> str:
    return ", ".join(step.label if step.instances else "/".join(step.event) for step in steps)
