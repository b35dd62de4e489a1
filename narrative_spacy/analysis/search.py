"""`search`: the characters whose chains match a pattern of events."""

import logging
from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from narrative_spacy.analysis.matching import Candidates, event_times, find_matches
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
from narrative_spacy.corpus.confident import are_confident, check_min_confidence
from narrative_spacy.corpus.given import Docs
from narrative_spacy.corpus.ragged import run_starts
from narrative_spacy.corpus.schema import EventKey
from narrative_spacy.english.stop_verbs import STOP_VERBS

logger = logging.getLogger(__name__)

# The column that each of these marks of a pattern asks about.
MARKED_COLUMNS = {"real": "realis", "quoted": "quoted"}


class Hit(NamedTuple):
    """One character's events that match a pattern, with their verbs' character offsets.

    `starts` and `ends` are empty if the chain file has no offsets.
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


def search(
    chains: "Paths | Docs | EventRows",
    pattern: str,
    *,
    within: int | None = None,
    min_confidence: float = 0,
) -> list[Hit]:
    """Every match of `pattern` in one character's chain, such as "steal > catch/dobj".

    Each first event is followed to its nearest completion, and of the hits that end in one event,
    only the one that starts last is kept. Hits come in the order of the corpus. Time and memory
    grow with the number of events in the corpus times the number in the pattern.

    Args:
        chains: `Doc`s, the paths of shards or chain files, or what `read_events` returns. Shards of
            format 1 know neither realis nor quotations, so there the marks "real" and "quoted"
            allow any event, with a warning.
        pattern: Up to 20 events, in any letter case.
        within: Limits each plain ">" to so many of the character's verbs.
        min_confidence: An event of lower confidence matches nothing, but still counts in a gap.
    """
    terms = parse_pattern(pattern, within)
    check_min_confidence(min_confidence)
    rows = read_events(chains)
    _warn_of_unknown_words(rows, terms)
    _warn_of_missing_columns(rows, terms)
    return _hits(rows, find_matches(_candidates(rows, terms, min_confidence)))


def _fits(rows: EventRows, alternative: Alternative) -> np.ndarray:
    """A mask of the events that one alternative describes."""
    fits = (rows.numbers["negated"] == 1) == ("not" in alternative.marks)
    for mark in alternative.marks & MARKED_COLUMNS.keys():
        fits &= rows.numbers[MARKED_COLUMNS[mark]] != 0
    if alternative.verbs.isdisjoint({ANY_VERB, VARIABLE}):
        fits &= rows.words["verb"].among(alternative.verbs)
    elif VARIABLE in alternative.verbs and not alternative.nouns:
        fits &= ~rows.words["verb"].among(STOP_VERBS)
    for column, wanted in ("particle", alternative.particles), ("dep", alternative.deps):
        if wanted:
            fits &= rows.words[column].among(wanted)
    if alternative.nouns:
        fits &= _has_noun(rows, alternative.nouns)
    return fits


def _has_noun(rows: EventRows, nouns: frozenset[str]) -> np.ndarray:
    """A mask of the events with one of `nouns` as another argument. X is any complement."""
    if VARIABLE in nouns:
        return rows.words["complement"].is_present()
    masks = (rows.words[column].among(nouns) for column in ("subject", "object", "oblique"))
    return reduce(np.logical_or, masks)


def _warn_of_unknown_words(rows: EventRows, terms: list[Term]) -> None:
    alternatives = [alternative for term in terms for alternative in term.alternatives]
    columns = {
        "verb": ([a.verbs for a in alternatives], "the verb {!r}; write it as a lemma"),
        "particle": ([a.particles for a in alternatives], "the particle {!r}"),
        "dep": ([a.deps for a in alternatives], "the role {!r}; try nsubj or dobj"),
    }
    for column, (wanted, message) in columns.items():
        known = {value.lower() for value in rows.words[column].values if value}
        for word in sorted(set().union(*wanted) - known - {ANY_VERB, VARIABLE}):
            logger.warning("no event has %s", message.format(word))


def _warn_of_missing_columns(rows: EventRows, terms: list[Term]) -> None:
    marks = {mark for term in terms for option in term.alternatives for mark in option.marks}
    for mark, column in MARKED_COLUMNS.items():
        if mark in marks and ABSENT in rows.numbers[column]:
            logger.warning("some chains lack %s, so any event is %s; extract again", column, mark)


def _candidates(rows: EventRows, terms: list[Term], min_confidence: float) -> list[Candidates]:
    """The events that fit each term, leaving out the chains that lack one for any term."""
    chain_starts = run_starts(rows.numbers["document"], rows.numbers["chain"])
    fitting = {}  # a long pattern often repeats a term
    is_complete = np.ones(len(chain_starts), bool)
    is_sure = are_confident(rows.confidences, min_confidence) if min_confidence else True
    for alternatives in {term.alternatives for term in terms}:
        fits = reduce(np.logical_or, (_fits(rows, a) for a in alternatives))
        found = np.flatnonzero(fits & is_sure)
        chains = np.searchsorted(chain_starts, found, side="right") - 1
        is_complete &= np.bincount(chains, minlength=len(chain_starts)) > 0
        fitting[alternatives] = found, chains
    x_values = _x_values(rows, terms)
    candidates = []
    for term in terms:
        found, chains = fitting[term.alternatives]
        found, chains = found[is_complete[chains]], chains[is_complete[chains]]
        times = event_times(chains, rows.verb_numbers[found])
        values = x_values[found].astype(np.int64) if term.is_variable else None
        candidates.append(Candidates(found, times, term.within, values))
    return candidates


def _x_values(rows: EventRows, terms: list[Term]) -> np.ndarray:
    """(rows,) a number for each event's verb, or for its verb and noun if the pattern has X:X."""
    verbs = rows.words["verb"]
    if not any(term.binds_noun for term in terms):
        return verbs.codes
    pairs = rows.words["complement"].codes * np.int64(len(verbs.values)) + verbs.codes
    return np.unique(pairs, return_inverse=True)[1]


def _hits(rows: EventRows, matches: np.ndarray) -> list[Hit]:
    """A `Hit` for each row of `matches`, which is (matches, terms) row numbers."""
    documents = rows.numbers["document"][matches[:, 0]]
    origins = list(map(rows.origins(documents).__getitem__, documents.tolist()))
    return list(
        map(
            Hit,
            (origin.doc_id for origin in origins),
            rows.words["character"][matches[:, 0]],
            _tuples(_event_keys(rows, matches)),
            _offsets(rows.numbers["start"][matches]),
            _offsets(rows.numbers["end"][matches]),
            _tuples(rows.words["form"][matches]),
            origins,
        )
    )


def _event_keys(rows: EventRows, matches: np.ndarray) -> np.ndarray:
    """(matches, terms) each (verb, dep). Equal events share one tuple, to save memory."""
    verbs, deps = rows.words["verb"], rows.words["dep"]
    codes = verbs.codes[matches] * np.int64(len(deps.values)) + deps.codes[matches]
    _, firsts, inverse = np.unique(codes, return_index=True, return_inverse=True)
    examples = matches.flat[firsts]
    events = np.fromiter(zip(verbs[examples], deps[examples], strict=True), object)
    return events[inverse.reshape(matches.shape)]


def _offsets(offsets: np.ndarray) -> list[tuple[int, ...]]:
    """Each row as a tuple, or an empty tuple if one of its offsets is absent."""
    are_known = (offsets != ABSENT).all(axis=1).tolist()
    return [row if known else () for row, known in zip(_tuples(offsets), are_known, strict=True)]


def _tuples(matrix: np.ndarray) -> Iterator[tuple[Any, ...]]:
    return zip(*matrix.T.tolist(), strict=True)
