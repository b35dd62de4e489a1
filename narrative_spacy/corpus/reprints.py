"""Deciding that two documents are the same, in two inputs or in training and test data.

Two documents that both have a fingerprint are the same only if they share it. Their events do not
count, because two texts may differ only in a character's name and gender. If either has none, as
in a Nachos file, they are the same if they have the same id and the same events.
"""

import numpy as np

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.document_keys import MIXER, NO_KEY, id_keys, long_event_keys, text_keys
from narrative_spacy.corpus.ragged import run_starts


def training_keys(chains: Chains) -> np.ndarray:
    """Return the sorted keys that a model stores, so that `is_among` can find these documents.

    The id key of a document with a fingerprint is stored scrambled. `is_among` looks for the
    scrambled form only for documents without one, so ids never overrule two fingerprints.
    """
    texts, ids = text_keys(chains), id_keys(chains)
    has_text = texts[:, 0] != NO_KEY
    return distinct_keys(np.column_stack([texts, np.where(has_text, ids * MIXER, ids)]))


def is_among(chains: Chains, keys: np.ndarray) -> np.ndarray:
    """Return a mask of the documents that are the same as one of those behind `training_keys`."""
    texts, ids = text_keys(chains), id_keys(chains)
    lacks_text = texts[:, 0] == NO_KEY
    found = _is_in(np.column_stack([texts, ids, ids * MIXER * lacks_text]), keys)
    return found.sum(axis=1) > 0


def distinct_keys(keys: np.ndarray) -> np.ndarray:
    """Return each key other than NO_KEY once, in rising order."""
    ordered = np.sort(keys[keys != NO_KEY])
    return ordered[run_starts(ordered)]


def _is_in(keys: np.ndarray, distinct: np.ndarray) -> np.ndarray:
    """Return `np.isin(keys, distinct)`, by a binary search in the sorted `distinct`."""
    if not len(distinct):
        return np.zeros(keys.shape, bool)
    return distinct[np.searchsorted(distinct, keys) % len(distinct)] == keys


def first_printings(keys: np.ndarray) -> np.ndarray:
    """Return the first document of each document's group, given (documents, n) keys.

    The groups are the connected components of the graph that links documents with a common key.
    """
    first = np.arange(len(keys))
    ordered = np.sort(keys[keys != NO_KEY])
    shared = distinct_keys(ordered[1:][ordered[1:] == ordered[:-1]])
    documents, columns = np.nonzero(_is_in(keys, shared))
    links = np.searchsorted(shared, keys[documents, columns])
    while True:
        least = np.full(len(shared), len(keys))
        np.minimum.at(least, links, first[documents])
        if (least[links] == first[documents]).all():
            return first
        np.minimum.at(first, documents, least[links])


def content_keys(chains: Chains) -> np.ndarray:
    """Return (documents, 3) keys for `copies_by_content`: two text keys, and an event key.

    Only a long document without a fingerprint has the third. It finds the reprints of a news story
    in several Nachos files, where they have different ids.
    """
    texts = text_keys(chains)
    lacks_text = texts[:, 0] == NO_KEY
    events = np.zeros(len(texts), np.uint64)
    if lacks_text.any():
        events[lacks_text] = long_event_keys(chains)[lacks_text]
    return np.column_stack([texts, events])


def copies_by_content(
    keys: np.ndarray, inputs: np.ndarray, doc_ids: np.ndarray | None
) -> np.ndarray:
    """Return a mask of the documents that share a content key with one of an earlier input.

    With `doc_ids`, it also marks a repeat of both text and id within one input. A reprint under
    another id within one input is not marked, because it is part of that corpus.
    """
    first = first_printings(keys)
    copies = inputs != inputs[first]
    if doc_ids is not None:
        is_reprinted = (np.bincount(first)[first] > 1) & (keys[:, 0] != NO_KEY)
        earliest: dict[tuple[int, str], int] = {}
        for number in np.flatnonzero(is_reprinted & ~copies).tolist():
            copies[number] = earliest.setdefault((first[number], doc_ids[number]), number) < number
    return copies


def copies_by_id(ids: np.ndarray, has_text: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """Return a mask of the documents without a fingerprint that are copies, given their id keys.

    The copy that is kept is the one with a fingerprint, or else the one in the earliest input.
    """
    group = first_printings(ids[:, None])
    priority = np.where(has_text, -1, inputs)
    best = priority.copy()
    np.minimum.at(best, group, priority)
    return best[group] < priority
