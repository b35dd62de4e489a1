"""Every key by which a document is identified. `reprints` compares them.

    Key          A digest of                          Used to
    fingerprint  the text, normalised                 find the same text in shards and in a model
    text key     a fingerprint                        do the same in arrays
    event key    the chains of (verb, dep)            find near copies of a long document
    id key       the id and the event key             match a document that has no fingerprint
    split key    the seed and the fingerprint         choose the document's part of a split
    cloze key    the id and the chains                name the document's cloze tests
    ledger keys  the exact text, settings and path    tell what `extract` has already parsed

A fingerprint is a hexadecimal string, and the other keys are uint64. Shards, models, splits and
files of tests that users have stored depend on these values, so none of them may change.
"""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import fields
from hashlib import blake2b
from itertools import pairwise
from operator import attrgetter
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.ragged import owners, places, run_starts
from narrative_spacy.english.typography import with_keyboard_marks

if TYPE_CHECKING:
    from narrative_spacy.texts.documents import Document

NO_KEY = 0
"""The key of a document that lacks what the key is made from. It matches nothing."""
LONG_DOCUMENT_EVENTS = 20
MIXER = np.uint64(0x9E3779B97F4A7C15)
"""An odd constant. Multiplying by it scrambles a key, and leaves NO_KEY as it is."""
LEDGER = np.dtype([("parse", "<u8"), ("text", "<u8"), ("folder", "<u8"), ("name", "<u8")])
"""A document's ledger keys.

parse: all that decides its chains: its text, its cast and the extraction's settings.
text: its exact text.
folder: the absolute path of the folder that holds its file.
name: its file's name and its id.
"""
_KEY_BYTES = 8
_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\u2060\ufeff"))


def fingerprint(text: str) -> str:
    """Return a digest that ignores the text's case, whitespace and typography."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", with_keyboard_marks(text).translate(_INVISIBLE))
    return _literal_fingerprint(text)


def fingerprints(text: str) -> tuple[str, str | None]:
    """Return the text's `fingerprint`, and its literal fingerprint if that differs.

    The literal one does not ignore typography. Release 0.1.0 stored it as the fingerprint.
    """
    normalised, literal = fingerprint(text), _literal_fingerprint(text)
    return normalised, None if literal == normalised else literal


def _literal_fingerprint(text: str) -> str:
    folded = " ".join(text.casefold().split())
    return blake2b(folded.encode("utf-8", "surrogatepass"), digest_size=_KEY_BYTES).hexdigest()


def text_keys(chains: Chains) -> np.ndarray:
    """Return (documents, 2) keys: of the fingerprint, and of the literal fingerprint."""
    columns = chains.fingerprints, chains.literal_fingerprints_or_blanks()
    return np.column_stack([_keys_where_present(column) for column in columns])


def event_keys(chains: Chains) -> np.ndarray:
    """Return a key of each document's chains of (verb, dep), or NO_KEY if it has no event."""
    keys = np.zeros(len(chains.doc_ids), np.uint64)
    if not chains.lengths.all():
        chains = chains.take(chains.lengths > 0)
    if not len(chains):
        return keys
    first_chains = run_starts(chains.documents)
    starts = chains.offsets[first_chains]
    pairs: dict[tuple, int] = {}
    pair_of_type = [pairs.setdefault(kind[:2], len(pairs)) for kind in chains.types]
    values = _string_keys(map("/".join, pairs))[pair_of_type][chains.events]
    # Mix in where each chain starts and where each event stands, so that the sum depends on both.
    values[chains.offsets[:-1]] += MIXER
    lengths = np.diff(starts, append=len(values))
    values += (np.arange(len(values)) - np.repeat(starts, lengths)).view(np.uint64)
    for shift in (np.uint64(32), np.uint64(29)):
        values *= MIXER
        values ^= values >> shift
    keys[chains.documents[first_chains]] = np.add.reduceat(values, starts)
    return keys


def long_event_keys(chains: Chains) -> np.ndarray:
    """Return `event_keys`, with NO_KEY for documents so short that they may agree by chance."""
    return event_keys(chains) * (np.diff(chains.document_offsets()) >= LONG_DOCUMENT_EVENTS)


def id_keys(chains: Chains) -> np.ndarray:
    """Return a key of each document's id and events together, or NO_KEY if it has no event.

    Chains that were made in Python have no real ids, so all their keys are NO_KEY.
    """
    if not chains.named:
        return np.zeros(len(chains.doc_ids), np.uint64)
    events = event_keys(chains)
    return (events + _keys_where_present(chains.doc_ids)) * (events != NO_KEY)


def split_keys(chains: Chains, seed: int) -> np.ndarray:
    """Return a key of `seed` and each document's fingerprint, or its events if it has none."""
    contents = chains.fingerprints.tolist()
    if not all(contents):
        names = np.array(["/".join(kind[:2]) for kind in chains.types], object)
        events = names[chains.events].tolist()
        bounds = pairwise(chains.document_offsets().tolist())
        contents = [
            content or " ".join(events[start:end])
            for content, (start, end) in zip(contents, bounds, strict=True)
        ]
    return _string_keys(f"{seed} {content}" for content in contents)


def cloze_keys(chains: Chains) -> np.ndarray:
    """Return a key of each document's id and chains. Copies of a document get successive keys."""
    codes = np.array([crc32(ascii(tuple(kind[:2])).encode()) for kind in chains.types])
    events = np.column_stack([codes[chains.events], places(owners(chains.offsets))]).astype("<u4")
    ids = chains.doc_ids.tolist() if chains.named else [""] * len(chains.doc_ids)
    bounds = pairwise(chains.document_offsets().tolist())
    keys = _byte_keys(
        ascii(doc_id).encode() + events[start:end].tobytes()
        for doc_id, (start, end) in zip(ids, bounds, strict=True)
    )
    order = np.argsort(keys, kind="stable")
    keys[order] += places(keys[order]).astype(np.uint64)
    return keys


def ledger_keys(documents: Sequence["Document"], settings: str) -> np.ndarray:
    """Return the LEDGER of one or more documents, for an extraction with these settings."""
    not_parsed = ("source", "line", "id", "text")
    details = attrgetter(*(f.name for f in fields(documents[0]) if f.name not in not_parsed))
    paths = [os.path.split(os.path.abspath(document.source)) for document in documents]
    ledger = np.empty(len(documents), LEDGER)
    ledger["text"] = _string_keys(document.text for document in documents)
    ledger["parse"] = _string_keys(
        ascii((settings, text, details(document)))
        for text, document in zip(ledger["text"].tolist(), documents, strict=True)
    )
    ledger["folder"] = _string_keys(ascii(folder) for folder, _ in paths)
    ledger["name"] = _string_keys(
        ascii((file, document.id)) for (_, file), document in zip(paths, documents, strict=True)
    )
    return ledger


def _keys_where_present(strings: np.ndarray) -> np.ndarray:
    """Return a key of each string, and NO_KEY for each None or empty string."""
    keys, present = np.zeros(len(strings), np.uint64), strings.astype(bool)
    keys[present] = _string_keys(strings[present].tolist())
    return keys


def _string_keys(strings: Iterable[str]) -> np.ndarray:
    return _byte_keys(string.encode("utf-8", "replace") for string in strings)


def _byte_keys(items: Iterable[bytes]) -> np.ndarray:
    empty, digests = blake2b(digest_size=_KEY_BYTES), bytearray()
    for item in items:
        hasher = empty.copy()  # twice as fast as making a new one
        hasher.update(item)
        digests += hasher.digest()
    return np.frombuffer(digests, "<u8")
