"""Telling that two documents are one: across extractions, and between training and test."""

from collections.abc import Iterable
from hashlib import blake2b
from zlib import crc32

import numpy as np

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.ragged import run_starts

NO_KEY = 0
TELLING_EVENTS = 20
"""Two documents that agree in this many events are one, whatever their ids and fingerprints."""
_ODD = np.uint64(0x9E3779B97F4A7C15)


def document_keys(chains: Chains) -> np.ndarray:
    """(documents, 3) uint64 or NO_KEY. Documents that share any key are reprints of each other.

    The keys are the two fingerprints, either of which may be the one that an older shard has, and
    a digest of the events. Few events may agree by chance, so they count only where there is no
    fingerprint, and then together with the document's id.
    """
    texts = [_digests(chains.fingerprints), _digests(chains.literal_fingerprints_or_blanks())]
    events, sizes = _event_digests(chains)
    bare = (texts[0] == NO_KEY) & chains.named & (sizes > 0)
    few = sizes < TELLING_EVENTS
    ids = chains.doc_ids[bare & few].tolist()
    events[bare & few] += np.fromiter(map(crc32, map(str.encode, ids)), np.uint64, len(ids))
    events[~bare & (few | (texts[0] == NO_KEY))] = NO_KEY
    return np.column_stack([*texts, events])


def training_keys(chains: Chains) -> np.ndarray:
    """The distinct keys by which `is_among` knows these documents again."""
    texts, names, bare = _identities(chains)
    return distinct_keys(np.column_stack([*texts, np.where(bare, names, names * _ODD)]))


def is_among(chains: Chains, keys: np.ndarray) -> np.ndarray:
    """A mask of the documents whose `training_keys` are among `keys`.

    A document is known by its fingerprint or, where either side has none, by its id together with
    its events. Events alone are no match, so that a published split is scored as published.
    """
    texts, names, bare = _identities(chains)
    return has_key(np.column_stack([*texts, names, names * _ODD * bare]), keys)


def _identities(chains: Chains) -> tuple[list[np.ndarray], np.ndarray, np.ndarray]:
    """Each document's two fingerprints, a key of its id and events, and whether it is bare."""
    texts = [_digests(chains.fingerprints), _digests(chains.literal_fingerprints_or_blanks())]
    events, sizes = _event_digests(chains)
    names = (events + _digests(chains.doc_ids)) * ((sizes > 0) & chains.named)
    return texts, names, texts[0] == NO_KEY


def _digests(strings: np.ndarray) -> np.ndarray:
    keys, present = np.zeros(len(strings), np.uint64), strings.astype(bool)
    keys[present] = _hashed(strings[present].tolist())
    return keys


def _hashed(strings: Iterable[str]) -> np.ndarray:
    fresh, digests = blake2b(digest_size=8).copy, []  # a copy takes half the time of a new one
    for string in strings:
        (state := fresh()).update(string.encode("utf-8", "replace"))
        digests.append(state.digest())
    return np.frombuffer(b"".join(digests), "<u8")


def _event_digests(chains: Chains) -> tuple[np.ndarray, np.ndarray]:
    """For each document, a digest of its chains of (verb, dep), and its number of events."""
    digests, sizes = np.zeros((2, len(chains.doc_ids)), np.uint64)
    chains = chains if chains.lengths.all() else chains.take(chains.lengths > 0)
    if len(chains):
        firsts = run_starts(chains.documents)
        starts, present = chains.offsets[firsts], chains.documents[firsts]
        sizes[present] = lengths = np.diff(starts, append=len(chains.events))
        pairs: dict[tuple, int] = {}
        numbers = [pairs.setdefault(kind[:2], len(pairs)) for kind in chains.types]
        values = _hashed(map("/".join, pairs))[numbers][chains.events]
        values[chains.offsets[:-1]] += _ODD
        values += (np.arange(len(values)) - np.repeat(starts, lengths)).view(np.uint64)
        for shift in (np.uint64(32), np.uint64(29)):  # so that the sum depends on the order
            values *= _ODD
            values ^= values >> shift
        digests[present] = np.add.reduceat(values, starts)
    return digests, sizes


def distinct_keys(keys: np.ndarray) -> np.ndarray:
    """Each key once, in rising order."""
    ordered = np.sort(keys[keys != NO_KEY])
    return ordered[run_starts(ordered)]


def has_key(keys: np.ndarray, distinct: np.ndarray) -> np.ndarray:
    """A mask of the documents that have one of the `distinct_keys`."""
    if not len(distinct):
        return np.zeros(len(keys), bool)
    return (distinct[np.searchsorted(distinct, keys) % len(distinct)] == keys).any(axis=1)


def first_printings(keys: np.ndarray) -> np.ndarray:
    """For each document, the first one that a path of shared keys leads to, perhaps itself."""
    first = np.arange(len(keys))
    ordered = np.sort(keys[keys != NO_KEY])
    shared = distinct_keys(ordered[1:][ordered[1:] == ordered[:-1]])
    documents, columns = np.nonzero(has_key(keys.reshape(-1, 1), shared).reshape(keys.shape))
    links = np.searchsorted(shared, keys[documents, columns])
    while True:
        least = np.full(len(shared), len(keys))
        np.minimum.at(least, links, first[documents])
        if (least[links] == first[documents]).all():
            return first
        np.minimum.at(first, documents, least[links])


def second_copies(keys: np.ndarray, inputs: np.ndarray, doc_ids: np.ndarray | None) -> np.ndarray:
    """A mask of the documents that an earlier input holds, or their own with the same text and id.

    Reprints under other ids within one input stay: they are part of that corpus.
    """
    first = first_printings(keys)
    copies = inputs != inputs[first]
    if doc_ids is not None:
        reprinted = (np.bincount(first)[first] > 1) & (keys[:, 0] != NO_KEY)
        met: dict[tuple[int, str], int] = {}
        for number in np.flatnonzero(reprinted & ~copies).tolist():
            copies[number] = met.setdefault((first[number], doc_ids[number]), number) < number
    return copies
