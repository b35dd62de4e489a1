"""Scripts from a corpus: situations, then their steps, roles and order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from narrative_spacy.analysis.rows import EventRows
from narrative_spacy.analysis.scripts.clauses import Clause, Episode, documents_of
from narrative_spacy.analysis.scripts.clustering import NONE, grouped, presence, spread
from narrative_spacy.analysis.scripts.grouping import LEAST_EVENTS
from narrative_spacy.analysis.scripts.labels import (
    commonest,
    keywords,
    label,
    title,
    typical,
    wording,
)
from narrative_spacy.analysis.scripts.ordering import in_order, precedes
from narrative_spacy.analysis.scripts.roles import find_roles
from narrative_spacy.analysis.scripts.scenes import scenes
from narrative_spacy.analysis.scripts.script import Instance, Script, Step
from narrative_spacy.analysis.scripts.situations import LEAST_DOCUMENTS, situations
from narrative_spacy.analysis.scripts.steps import commonest_steps, find_steps, titles
from narrative_spacy.analysis.scripts.tellings import Tellings
from narrative_spacy.analysis.sources import Origin
from narrative_spacy.corpus.schema import EventKey
from narrative_spacy.errors import NarrativeError

# Documents tell a routine if on average each has this many steps, in this share of its clauses.
ROUTINE_STEPS, ROUTINE_CLAUSES = 2.5, 0.25
# Documents that only share a vocabulary tell it in no regular order.
REGULARITY = 0.04
# A step adds little to the score until its verbs are this much commoner here than in the corpus.
PLAIN_LIFT = 8

VerbCounts = Counter[tuple[str, str | None]]


@dataclass(frozen=True)
class Sketch:
    """A situation with the step of each of its clauses, and a mask of its titles."""

    tellings: Tellings
    labels: np.ndarray
    titles: np.ndarray


def scripts_from_shards(rows: EventRows, about: Sequence[str], top: int, size: int) -> list[Script]:
    wanted = [_event(name, rows) for name in about]
    documents = list(documents_of(rows))
    verbs = Counter((c.verb, c.phrasal_part) for document in documents for c in document)
    sketchs = filter(None, (_fitted(sketch, wanted, size) for sketch in _sketchs(documents)))
    scored = [(_score(sketch, verbs), sketch) for sketch in sketchs]
    chosen = sorted((pair for pair in scored if pair[0]), key=lambda pair: -pair[0])[:top]
    cited = [sketch.tellings.documents[sketch.labels != NONE] for _, sketch in chosen]
    origins = rows.origins(np.concatenate(cited)) if chosen else {}
    return [_script(sketch, score, rows, origins) for score, sketch in chosen]


def _event(name: str, rows: EventRows) -> EventKey:
    verb, _, dep = name.replace("->", "/").lower().partition("/")
    if not (rows.words["verb"].among({verb}) & (not dep or rows.words["dep"].among({dep}))).any():
        raise NarrativeError(f"the chains have no event {name!r}; write one as verb or verb/dep")
    return verb, dep


def _sketchs(documents: list[Episode]) -> Iterator[Sketch]:
    """First the routines that whole documents tell, then the scenes within all the others."""
    told: set[int] = set()
    for episodes in situations(documents):
        tellings = Tellings(episodes, are_whole=True)
        if tellings.regularity() >= REGULARITY and _fills_its_documents(
            sketch := _sketch(tellings)
        ):
            told.update(sketch.tellings.documents.tolist())
            yield sketch
    others = [document for document in documents if document[0].document not in told]
    yield from (_sketch(Tellings(episodes, are_whole=False)) for episodes in scenes(others))


def _sketch(tellings: Tellings) -> Sketch:
    barred = titles(tellings)
    return Sketch(tellings, find_steps(tellings, barred), barred)


def _fitted(sketch: Sketch, events: list[EventKey], size: int) -> Sketch | None:
    """The sketch cut to `size` steps, if it is a script and has all the `events`."""
    wanted = np.zeros(sketch.labels.max() + 1, bool)
    for verb, dep in events:
        tells = [
            clause.verb == verb and any(dep in ("", a.dep) for a in clause.arguments)
            for clause in sketch.tellings.clauses
        ]
        steps = np.where(tells, sketch.labels, NONE)
        documents = spread(steps, sketch.tellings.documents)
        if documents.max(initial=0) >= LEAST_DOCUMENTS:
            wanted[documents.argmax()] = True
        elif not sketch.titles[tells].any():
            return None
    if len(wanted) > size:
        sketch = replace(
            sketch, labels=commonest_steps(sketch.tellings, sketch.labels, size, wanted)
        )
    return sketch if sketch.labels.max() + 1 >= LEAST_EVENTS else None


def _fills_its_documents(sketch: Sketch) -> bool:
    steps = spread(sketch.labels, sketch.tellings.episodes).sum() / sketch.tellings.size
    return steps >= ROUTINE_STEPS and (sketch.labels != NONE).mean() >= ROUTINE_CLAUSES


def _score(sketch: Sketch, verbs: VerbCounts) -> float:
    """An episode's mean evidence, times the root of their number and the share of ordered steps.

    A step's evidence is the log of its lift over the corpus. An episode has the sum of its
    steps' without the strongest, which may be all that drew it in.
    """
    groups = grouped(sketch.tellings.clauses, sketch.labels)
    here = np.array(list(map(len, groups)))
    anywhere = np.array([np.mean([verbs[c.verb, c.phrasal_part] for c in own]) for own in groups])
    lifts = here / here.sum() / (anywhere / verbs.total())
    told = presence(sketch.labels, sketch.tellings.episodes).toarray()
    evidence = told[:, told.any(axis=0)] * np.log1p(lifts / PLAIN_LIFT)[:, None]
    each = evidence.sum(axis=0) - evidence.max(axis=0)
    ordered = sum(degree > 0 for _, degree in precedes(_precedence(sketch)[0]).degree) / len(groups)
    return float(each.mean() * np.sqrt(len(each)) * ordered)


def _precedence(sketch: Sketch) -> tuple[np.ndarray, np.ndarray]:
    """(steps, steps) how many episodes tell one before another, and each step's usual position."""
    tellings, inside = sketch.tellings, sketch.labels != NONE
    firsts = np.full((sketch.labels.max() + 1, tellings.size), np.nan)
    np.fmin.at(
        firsts, (sketch.labels[inside], tellings.episodes[inside]), tellings.positions[inside]
    )
    return (firsts[:, None] < firsts).sum(axis=2), np.nanmedian(firsts, axis=1)


def _script(sketch: Sketch, score: float, rows: EventRows, origins: dict[int, Origin]) -> Script:
    tellings, labels = sketch.tellings, sketch.labels
    roles, names = find_roles(tellings, labels)
    told = spread(labels, tellings.episodes).tolist()
    steps = []
    for number, clauses in enumerate(grouped(tellings.clauses, labels)):
        own = {slot.dep: name for slot, name in names.items() if slot.step == number}
        usual = typical(clauses)
        deps = [dep for dep, name in own.items() if name == roles[0].name]
        event = usual[0].verb, commonest(deps or (a.dep for c in usual for a in c.arguments))
        instances = _instances(clauses, rows, origins)
        wordings = tuple(Counter(instance.wording for instance in instances).most_common())
        filled = tuple(own.items())
        steps.append(
            Step(label(usual, own), event, None, filled, told[number], wordings, instances)
        )
    inside = labels != NONE
    ordered, edges = in_order(steps, *_precedence(sketch))
    if sketch.titles.any():
        name = title(list(compress(tellings.clauses, sketch.titles)))
    else:
        name = keywords(list(compress(tellings.clauses, inside)))
    episodes = len(np.unique(tellings.episodes[inside]))
    return Script(name, score, tuple(roles), ordered, edges, episodes)


def _instances(
    clauses: list[Clause], rows: EventRows, origins: dict[int, Origin]
) -> tuple[Instance, ...]:
    at = np.array([clause.row for clause in clauses])
    starts, ends = (rows.numbers[name][at].tolist() for name in ("start", "end"))
    return tuple(
        Instance(origins[c.document].doc_id, start, end, wording(c), form, origins[c.document])
        for c, start, end, form in zip(clauses, starts, ends, rows.words["form"][at], strict=True)
    )
