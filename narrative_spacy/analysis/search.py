"""`search`: the characters whose chains hold a pattern of events."""

import logging
from collections.abc import Iterator
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from narrative_spacy.analysis.patterns import (
    ANY_VERB,
    VARIABLE,
    Alternative,
    Term,
    parse_pattern,
)
from narrative_spacy.analysis.rows import ABSENT, EventRows, read_events
from narrative_spacy.analysis.sources import Excerpt, Origin, VerbToken
from narrative_spacy.corpus.chain_files import Paths
from narrative_spacy.corpus.ragged import ranges, run_starts
from narrative_spacy.corpus.schema import EventKey
from narrative_spacy.errors import NarrativeError
from narrative_spacy.rankers.filters import STOP_VERBS

logger = logging.getLogger(__name__)

MOST_CANDIDATES = 50_000_000
MARKED_COLUMNS = {"real": "realis", "quoted": "quoted"}
_LANE = 1 << 32


class Hit(NamedTuple):
    """One character's events that fit a pattern, with their verbs' character offsets.

    A chain file without offsets gives no `starts` and no `ends`.
    """

    doc_id: str
    character: str | None
    events: tuple[EventKey, ...]
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    forms: tuple[str | None, ...]
    origin: Origin

    @property
    def source(self) -> str | None:
        return self.origin.source

    @property
    def passage(self) -> Excerpt | None:
        """The verbs' sentences, if the source file is still there and unchanged."""
        verbs = list(map(VerbToken, self.starts, self.ends, self.forms))
        return self.origin.excerpt(verbs) if verbs else None


def search(chains: Paths | EventRows, pattern: str, *, within: int | None = None) -> list[Hit]:
    """Every place where one character goes through `pattern`, such as "steal > catch/dobj".

    `within` limits each gap to so many of the character's verbs. Hits come in the order of the
    corpus, and of those that end in one event, only the one that starts last is kept.
    """
    terms = parse_pattern(pattern, within)
    rows = read_events(chains)
    return _hits(rows, _matches(rows, terms))


def _fitting(rows: EventRows, option: Alternative) -> np.ndarray:
    """A mask of the events that one alternative describes."""
    words = rows.words
    fits = (rows.numbers["negated"] == 1) == ("not" in option.marks)
    for mark, column in MARKED_COLUMNS.items():
        if mark in option.marks:
            fits &= rows.numbers[column] != 0
    if option.verbs.isdisjoint({ANY_VERB, VARIABLE}):
        fits &= words["verb"].among(option.verbs)
    elif VARIABLE in option.verbs and not option.nouns:
        fits &= ~words["verb"].among(STOP_VERBS)
    for name, wanted in ("particle", option.particles), ("dep", option.deps):
        if wanted:
            fits &= words[name].among(wanted)
    if VARIABLE in option.nouns:
        fits &= words["complement"].is_present()
    elif option.nouns:
        others = (words[name].among(option.nouns) for name in ("subject", "object", "oblique"))
        fits &= reduce(np.logical_or, others)
    return fits


def _warn_of_unknown_words(rows: EventRows, terms: list[Term]) -> None:
    options = [option for term in terms for option in term.alternatives]
    kinds = {
        "verb": ({v for o in options for v in o.verbs}, "the verb {!r}; write it as a lemma"),
        "particle": ({p for o in options for p in o.particles}, "the particle {!r}"),
        "dep": ({d for o in options for d in o.deps}, "the role {!r}; try nsubj or dobj"),
    }
    for name, (wanted, message) in kinds.items():
        known = {value.lower() for value in rows.words[name].values if value}
        for word in sorted(wanted - known - {ANY_VERB, VARIABLE}):
            logger.warning("no event has %s", message.format(word))
    for mark, column in MARKED_COLUMNS.items():
        if any(mark in option.marks for option in options) and ABSENT in rows.numbers[column]:
            logger.warning("some chains lack %s, so any event is %s; extract again", column, mark)


def _matches(rows: EventRows, terms: list[Term]) -> np.ndarray:
    """(hits, terms) the rows of each hit."""
    _warn_of_unknown_words(rows, terms)
    candidates = [
        np.flatnonzero(reduce(np.logical_or, (_fitting(rows, o) for o in term.alternatives)))
        for term in terms
    ]
    lanes, candidates = _in_lanes(rows, terms, candidates)
    times = [lane * _LANE + rows.moments[own] for lane, own in zip(lanes, candidates, strict=True)]
    # From the end, keep the events whose nearest kept successor is near enough.
    paths, later = candidates[-1][:, None], times[-1]
    for place in range(len(terms) - 2, -1, -1):
        nearest = np.searchsorted(later, times[place], side="right")
        gaps = np.append(later, np.iinfo(np.int64).max)[nearest] - times[place]
        kept = gaps <= min(terms[place + 1].within or _LANE, _LANE // 2)
        paths = np.column_stack([candidates[place][kept], paths[nearest[kept]]])
        later = times[place][kept]
    paths = paths[np.lexsort([-paths[:, 0], rows.moments[paths[:, -1]]])]
    return paths[run_starts(rows.moments[paths[:, -1]])]


def _in_lanes(
    rows: EventRows, terms: list[Term], candidates: list[np.ndarray]
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """For each term, its candidates' lanes in rising order, and those candidates.

    A hit stays in one lane: a chain or, if the pattern has an X, a chain with one value for X.
    """
    starts = run_starts(rows.numbers["document"], rows.numbers["chain"])
    chains = [np.searchsorted(starts, own, side="right") for own in candidates]
    has_all = np.all([np.bincount(own, minlength=len(starts) + 1) for own in chains], axis=0)
    candidates = [own[has_all[chain]] for own, chain in zip(candidates, chains, strict=True)]
    chains = [chain[has_all[chain]] for chain in chains]
    acts = rows.words["verb"].codes
    if any(term.binds_noun for term in terms):
        acts = np.unique(
            rows.words["complement"].codes * np.int64(_LANE) + acts, return_inverse=True
        )[1]
    bound = {
        place: chains[place] * _LANE + acts[candidates[place]]
        for place, term in enumerate(terms)
        if term.is_variable
    }
    if not bound:
        return chains, candidates
    distinct = (values[run_starts(values)] for values in map(np.sort, bound.values()))
    keys = reduce(partial(np.intersect1d, assume_unique=True), distinct)
    lanes, members = [], []
    for place, own in enumerate(candidates):
        # An event of any other term belongs to every lane of its chain.
        values, wanted = (bound[place], keys) if place in bound else (chains[place], keys // _LANE)
        order = np.argsort(values, kind="stable")
        firsts = np.searchsorted(values[order], wanted)
        sizes = np.searchsorted(values[order], wanted, side="right") - firsts
        if sizes.sum() > MOST_CANDIDATES:
            raise NarrativeError("the pattern is too loose for these chains; name a verb beside X")
        lanes.append(np.repeat(np.arange(len(keys)), sizes))
        members.append(own[order[ranges(firsts, sizes)]])
    return lanes, members


def _hits(rows: EventRows, paths: np.ndarray) -> list[Hit]:
    def tuples(values: np.ndarray) -> Iterator[tuple[Any, ...]]:
        return zip(*values.T.tolist(), strict=True)

    def offsets(name: str) -> list[tuple[int, ...]]:
        found = rows.numbers[name][paths]
        are_known = (found != ABSENT).all(axis=1).tolist()
        return [
            own if is_known else () for own, is_known in zip(tuples(found), are_known, strict=True)
        ]

    documents = rows.numbers["document"][paths[:, 0]]
    origins = list(map(rows.origins(documents).__getitem__, documents.tolist()))
    # Hits share one tuple for each event, since a loose pattern has very many.
    verbs, deps = rows.words["verb"], rows.words["dep"]
    codes = verbs.codes[paths] * np.int64(len(deps.values)) + deps.codes[paths]
    _, examples, kinds = np.unique(codes, return_index=True, return_inverse=True)
    events = np.fromiter(
        zip(verbs[paths.flat[examples]], deps[paths.flat[examples]], strict=True), object
    )
    return list(
        map(
            Hit,
            (origin.doc_id for origin in origins),
            rows.words["character"][paths[:, 0]],
            tuples(events[kinds.reshape(paths.shape)]),
            offsets("start"),
            offsets("end"),
            tuples(rows.words["form"][paths]),
            origins,
        )
    )
