"""Scripts from a corpus: its routines and scenes, and then their steps, roles and order.

1. The rows of one verb are joined into a clause. Verbs of having, thinking and wanting are left
   out, and so is what is denied, intended, or only spoken of. Realis is false for habits, and
   people tell routines as habits, so a routine keeps those. Reprints count once, and a compound
   that was parsed as a clause ("to post office") is dropped.
2. Routines are told by whole documents of up to 120 clauses. Average linkage on TF-IDF vectors of
   verbs and things gives first clusters, from a sample of 5,000 documents. Two clusters join if
   their documents are over half as similar between them as within them, and each document then
   moves to its nearest cluster. A cluster is a routine if it is cohesive, its verbs come in a
   regular order, and its average document tells three steps, in a quarter of its clauses.
3. Scenes come from all other documents. An action is a verb, with its noun where eight documents
   have the pair. A light or reporting verb needs that noun. Two actions are linked if they share a
   participant within ten clauses more often than by chance, by a G-test. Each Louvain community of
   that graph is a scene. An episode is a run of its clauses, each of them realis or at least an
   inflected verb that depends on no other.
4. Clauses are clustered into wordings by verb, particle and nouns, and in a routine by their time,
   which is the usual position of the words in and near them. Wordings join into a step if they
   share senses in WordNet or nouns, come at one time, and seldom share an episode. Antonyms and
   opposite particles stay apart. A step needs 15% of a routine's episodes or 8% of a scene's, and
   three documents, or up to five in a scene of a corpus of thousands. A verb that other documents
   use as often is no step of a routine unless half its episodes tell it. The phrase that announces
   the whole routine becomes its name.
5. Roles are the steps' arguments, clustered by coreference and by their words.
6. One step precedes another if a sign test says so at about the 10% level. The clearest pairs are
   fixed first, and one that would close a cycle is dropped.
7. The score grows with the number of episodes, with how many steps each tells, with how peculiar
   their verbs are to the script, and with the share of steps that are ordered. It falls with the
   share of documents that name the same person or firm, or that copy a passage word for word.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from math import log10

import numpy as np

from narrative_spacy.analysis.rows import EventRows
from narrative_spacy.analysis.scripts.clauses import Clause, Episode, clauses_by_document
from narrative_spacy.analysis.scripts.clustering import (
    NONE,
    distinct_counts,
    grouped,
    keep_clusters,
    presence,
)
from narrative_spacy.analysis.scripts.episodes import EpisodeClauses
from narrative_spacy.analysis.scripts.labels import (
    commonest,
    name_from_keywords,
    name_from_titles,
    step_label,
    typical_clauses,
    wording,
)
from narrative_spacy.analysis.scripts.ordering import in_order, precedes
from narrative_spacy.analysis.scripts.retellings import copied_clauses, repeated_share
from narrative_spacy.analysis.scripts.roles import find_roles
from narrative_spacy.analysis.scripts.routines import cluster_documents
from narrative_spacy.analysis.scripts.scenes import find_scenes
from narrative_spacy.analysis.scripts.script import (
    LEAST_DOCUMENTS,
    LEAST_STEPS,
    Instance,
    Script,
    Step,
)
from narrative_spacy.analysis.scripts.steps import (
    commonest_steps,
    find_steps,
    find_titles,
    recurring_steps,
)
from narrative_spacy.analysis.sources import Origin
from narrative_spacy.corpus.schema import EventKey
from narrative_spacy.errors import NarrativeError

# Similar documents tell a routine if this share of their clauses are steps, and their verbs come
# in so regular an order. Reports on one market, for example, share only a vocabulary.
ROUTINE_CLAUSES, LEAST_REGULARITY = 0.25, 0.04
# The share of a script that repeats if it is one story retold, and what is then left of its score.
ONE_STORY_SHARE, ONE_STORY_WEIGHT = 0.5, 0.01
# A verb that makes a step alone, in under half the episodes, must be this much commoner there.
LEAST_LIFT = 3
# More actions meet by chance in a larger corpus, so a scene's step needs this many documents for
# each factor of ten in the corpus's size: four of a thousand, and five of ten thousand.
DOCUMENTS_PER_DECADE = 1.3

VerbCounts = Counter[tuple[str, str | None]]


@dataclass(frozen=True)
class CandidateScript:
    """A possible script: its clauses, the step of each clause, and a mask of its titles."""

    told: EpisodeClauses
    steps: np.ndarray
    titles: np.ndarray

    def keep(self, kept: np.ndarray) -> "CandidateScript":
        """The candidate with only the steps of the mask `kept`."""
        return replace(self, steps=recurring_steps(self.told, keep_clusters(self.steps, kept)))


def scripts_from_shards(rows: EventRows, about: Sequence[str], top: int, size: int) -> list[Script]:
    """The `top` scripts that hold every event in `about`, each with at most `size` steps."""
    wanted = [_parse_event(name, rows) for name in about]
    documents = list(clauses_by_document(rows))
    verbs = Counter((c.verb, c.phrasal_part) for document in documents for c in document)
    trimmed = (
        _trimmed(candidate, wanted, size) for candidate in _candidate_scripts(documents, verbs)
    )
    copied = copied_clauses(documents)
    scored = [(_score(candidate, verbs, copied), candidate) for candidate in trimmed if candidate]
    chosen = sorted((pair for pair in scored if pair[0]), key=lambda pair: -pair[0])[:top]
    if not chosen:
        return []
    origins = rows.origins(np.concatenate([c.told.documents[c.steps != NONE] for _, c in chosen]))
    return [_script(candidate, score, rows, origins) for score, candidate in chosen]


def _parse_event(name: str, rows: EventRows) -> EventKey:
    """(verb, dep) for "verb/dep", with an empty dep for "verb". The corpus must have the event."""
    verb, _, dep = name.replace("->", "/").lower().partition("/")
    if not (rows.words["verb"].among({verb}) & (not dep or rows.words["dep"].among({dep}))).any():
        raise NarrativeError(f"the chains have no event {name!r}; write one as verb or verb/dep")
    return verb, dep


def _candidate_scripts(documents: list[Episode], verbs: VerbCounts) -> Iterator[CandidateScript]:
    """First the routines that whole documents tell, then the scenes within all the others."""
    used: set[int] = set()
    for episodes in cluster_documents(documents):
        told = EpisodeClauses(episodes, is_routine=True)
        if told.regularity() < LEAST_REGULARITY:
            continue
        candidate = _candidate(told)
        if _fills_its_documents(candidate):
            used.update(told.documents.tolist())
            yield _without_generic_steps(candidate, verbs)
    others = [document for document in documents if document[0].document not in used]
    least = max(LEAST_DOCUMENTS, round(log10(len(others) + 1) * DOCUMENTS_PER_DECADE))
    for episodes in find_scenes(others):
        candidate = _candidate(EpisodeClauses(episodes, is_routine=False))
        yield candidate.keep(distinct_counts(candidate.steps, candidate.told.documents) >= least)


def _candidate(told: EpisodeClauses) -> CandidateScript:
    titles = find_titles(told)
    return CandidateScript(told, find_steps(told, titles), titles)


def _fills_its_documents(candidate: CandidateScript) -> bool:
    """Whether the average document tells enough steps, in enough of its clauses, for a routine."""
    told, steps = candidate.told, candidate.steps
    mean_steps = distinct_counts(steps, told.episodes).sum() / told.size
    return mean_steps >= LEAST_STEPS and (steps != NONE).mean() >= ROUTINE_CLAUSES


def _without_generic_steps(candidate: CandidateScript, verbs: VerbCounts) -> CandidateScript:
    """The routine without steps such as "X comes", which other documents tell nearly as often."""
    told = candidate.told
    here = Counter((clause.verb, clause.phrasal_part) for clause in told.clauses)
    scale = here.total() / max(verbs.total() - here.total(), 1)
    kept = 2 * distinct_counts(candidate.steps, told.episodes) >= told.size
    for step, clauses in enumerate(grouped(told.clauses, candidate.steps)):
        verb = commonest((clause.verb, clause.phrasal_part) for clause in clauses)
        words, count = Counter(map(wording, clauses)).most_common(1)[0]
        is_phrase = words != verb[0] and count >= LEAST_DOCUMENTS
        kept[step] |= is_phrase or here[verb] >= LEAST_LIFT * scale * (verbs[verb] - here[verb])
    return candidate.keep(kept)


def _trimmed(
    candidate: CandidateScript, events: list[EventKey], size: int
) -> CandidateScript | None:
    """The candidate cut to `size` steps, or None if it has too few or lacks one of `events`."""
    told, steps = candidate.told, candidate.steps
    wanted = np.zeros(steps.max() + 1, bool)
    for event in events:
        has_event = [_has_event(clause, event) for clause in told.clauses]
        documents = distinct_counts(np.where(has_event, steps, NONE), told.documents)
        if documents.max(initial=0) >= LEAST_DOCUMENTS:
            wanted[documents.argmax()] = True
        elif not candidate.titles[has_event].any():
            return None
    if len(wanted) > size:
        steps = commonest_steps(told, steps, size, wanted)
    return replace(candidate, steps=steps) if steps.max() + 1 >= LEAST_STEPS else None


def _has_event(clause: Clause, event: EventKey) -> bool:
    verb, dep = event
    return clause.verb == verb and any(dep in ("", argument.dep) for argument in clause.arguments)


def _score(candidate: CandidateScript, verbs: VerbCounts, copied: set[int]) -> float:
    """The episodes' evidence × the share of steps that are ordered, less for one story retold.

    A step's evidence is ln(1 + the lift of its verbs over the corpus). An episode's is the
    sum over its steps except the strongest, since that step alone may have selected the episode.
    """
    steps = grouped(candidate.told.clauses, candidate.steps)
    here = np.array(list(map(len, steps)))
    in_corpus = np.array([np.mean([verbs[c.verb, c.phrasal_part] for c in step]) for step in steps])
    lifts = here / here.sum() / (in_corpus / verbs.total())
    is_told = presence(candidate.steps, candidate.told.episodes).toarray()
    evidence = is_told[:, is_told.any(axis=0)] * np.log1p(lifts)[:, None]
    by_episode = evidence.sum(axis=0) - evidence.max(axis=0)
    counts, _ = _precedence(candidate)
    ordered_share = np.mean([degree > 0 for _, degree in precedes(counts).degree])
    score = float(by_episode.sum() * ordered_share)
    repeated = repeated_share([clause for step in steps for clause in step], copied)
    return score * max(1 - repeated / ONE_STORY_SHARE, ONE_STORY_WEIGHT)


def _precedence(candidate: CandidateScript) -> tuple[np.ndarray, np.ndarray]:
    """(steps, steps) how many episodes tell one before another, and each step's median position."""
    told, steps = candidate.told, candidate.steps
    is_step = steps != NONE
    firsts = np.full((steps.max() + 1, told.size), np.nan)
    np.fmin.at(firsts, (steps[is_step], told.episodes[is_step]), told.positions[is_step])
    return (firsts[:, None] < firsts).sum(axis=2), np.nanmedian(firsts, axis=1)


def _script(
    candidate: CandidateScript, score: float, rows: EventRows, origins: dict[int, Origin]
) -> Script:
    told, is_step = candidate.told, candidate.steps != NONE
    roles, role_of = find_roles(told, candidate.steps)
    episodes = distinct_counts(candidate.steps, told.episodes).tolist()
    steps = []
    for number, clauses in enumerate(grouped(told.clauses, candidate.steps)):
        names = {slot.dep: name for slot, name in role_of.items() if slot.step == number}
        typical = typical_clauses(clauses)
        main_deps = [dep for dep, name in names.items() if name == roles[0].name]
        dep = commonest(main_deps or (a.dep for clause in typical for a in clause.arguments))
        instances = _instances(clauses, rows, origins)
        step = Step(
            label=step_label(typical, names),
            event=(typical[0].verb, dep),
            stage=None,
            roles=tuple(names.items()),
            episodes=episodes[number],
            wordings=tuple(Counter(instance.wording for instance in instances).most_common()),
            instances=instances,
        )
        steps.append(step)
    ordered, edges = in_order(steps, *_precedence(candidate))
    count = len(np.unique(told.episodes[is_step]))
    return Script(_name(candidate), score, tuple(roles), ordered, edges, count)


def _name(candidate: CandidateScript) -> str:
    clauses = candidate.told.clauses
    if candidate.titles.any():
        return name_from_titles(list(compress(clauses, candidate.titles)))
    return name_from_keywords(list(compress(clauses, candidate.steps != NONE)))


def _instances(
    clauses: list[Clause], rows: EventRows, origins: dict[int, Origin]
) -> tuple[Instance, ...]:
    ends = rows.numbers["end"][[clause.row for clause in clauses]].tolist()
    return tuple(
        Instance(origins[c.document].doc_id, c.start, end, wording(c), c.form, origins[c.document])
        for c, end in zip(clauses, ends, strict=True)
    )
