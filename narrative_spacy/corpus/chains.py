"""`Chains`: many event chains, stored as flat arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from narrative_spacy.corpus.ragged import offsets_of, owners, ranges, run_starts
from narrative_spacy.corpus.schema import TYPE_FIELDS, WORD_FIELDS, as_events, words_of

NO_TOKEN = -1


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Chains:
    """Chain `i` is `events[offsets[i]:offsets[i + 1]]`. A document's chains lie together.

    types: the distinct events, each (verb, dep) or all of `TYPE_FIELDS`.
    events: (events,) int32 indices into `types`.
    documents: (chains,) rising indices into `doc_ids` and `fingerprints` (None where unknown).
    literal_fingerprints: (documents,) as in a shard. None where no document has one.
    named: False for chains made in Python, whose `doc_ids` are only their numbers.
    words: (events, 5) str or None: form, particle, subject, object, oblique. None unless asked for.
    tokens: (events,) the verb's offset in its text, or NO_TOKEN. None where no event has one.
    confidences: (events,) each event's `confidence`, or NaN. None where no event has one.
    tested: (events,) bool, the events that a file of cloze tests holds out. None for plain chains.
    """

    types: Sequence[tuple]
    events: np.ndarray
    offsets: np.ndarray
    documents: np.ndarray
    doc_ids: np.ndarray
    fingerprints: np.ndarray
    literal_fingerprints: np.ndarray | None = None
    named: bool = True
    words: np.ndarray | None = None
    tokens: np.ndarray | None = None
    confidences: np.ndarray | None = None
    tested: np.ndarray | None = None

    @classmethod
    def from_lists(cls, chains: Iterable[Iterable[Sequence]]) -> "Chains":
        """Return chains from lists of (verb, dep) pairs or `Event`s, one document per chain."""
        return cls.from_documents((None, [chain]) for chain in chains)

    @classmethod
    def from_documents(
        cls, documents: Iterable[tuple[str | tuple | None, Iterable[Iterable[Sequence]]]]
    ) -> "Chains":
        """Return chains from (fingerprint, chains) pairs, one pair per document.

        The fingerprint is the result of `fingerprints` or of `fingerprint`, or None if unknown.
        """
        fingerprints, lists, sizes = [], [], []
        for fingerprint, chains in documents:
            own = [as_events(chain) for chain in chains]
            fingerprints.append(
                fingerprint if isinstance(fingerprint, tuple) else (fingerprint, None)
            )
            lists += own
            sizes.append(len(own))
        flat = [event for chain in lists for event in chain]
        index: dict[tuple, int] = {}
        events = [index.setdefault(event[: len(TYPE_FIELDS)], len(index)) for event in flat]
        return cls(
            types=list(index),
            events=np.array(events, np.int32),
            offsets=offsets_of([len(chain) for chain in lists]),
            documents=owners(offsets_of(sizes)),
            doc_ids=np.array([str(number) for number in range(len(sizes))], object),
            fingerprints=np.array([folded for folded, _ in fingerprints], object),
            literal_fingerprints=np.array([literal for _, literal in fingerprints], object),
            named=False,
            words=np.array([*map(words_of, flat)], object).reshape(-1, len(WORD_FIELDS)),
            tokens=np.array([NO_TOKEN if e.start is None else e.start for e in flat], np.int32),
            confidences=np.array([event.confidence for event in flat], float),
        )

    @classmethod
    def concatenate(cls, parts: Iterable["Chains"]) -> "Chains":
        """Return the chains of all the parts, with their documents numbered consecutively."""
        index: dict[tuple, int] = {}
        renumbered = []
        documents = 0
        for part in parts:
            ids = np.array([index.setdefault(kind, len(index)) for kind in part.types], np.int32)
            renumbered.append(
                replace(
                    part, types=(), events=ids[part.events], documents=part.documents + documents
                )
            )
            documents += len(part.doc_ids)
        if not renumbered:
            return cls.from_lists([])
        columns = {
            name: np.concatenate([getattr(part, name) for part in renumbered])
            for name in ("events", "documents", "doc_ids", "fingerprints")
        }
        optional = {
            "literal_fingerprints": cls.literal_fingerprints_or_blanks,
            "tokens": cls.tokens_or_blanks,
            "confidences": cls.confidences_or_blanks,
            "tested": cls.tested_or_all,
            "words": cls.words_or_blanks,
        }
        for name, filled in optional.items():
            if any(getattr(part, name) is not None for part in renumbered):
                columns[name] = np.concatenate([filled(part) for part in renumbered])
        return cls(
            types=list(index),
            offsets=offsets_of(np.concatenate([part.lengths for part in renumbered])),
            named=all(part.named for part in renumbered),
            **columns,
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return f"Chains({len(self)} chains, {len(self.events)} events)"

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def document_offsets(self) -> np.ndarray:
        """Return (documents + 1,) offsets at which each document's events start in `events`."""
        return self.offsets[np.searchsorted(self.documents, np.arange(len(self.doc_ids) + 1))]

    def words_or_blanks(self) -> np.ndarray:
        """Return `words`, or an array of None of the same shape if the chains have none."""
        if self.words is None:
            return np.full((len(self.events), len(WORD_FIELDS)), None)
        return self.words

    def literal_fingerprints_or_blanks(self) -> np.ndarray:
        """Return `literal_fingerprints`, or None for every document if the chains have none."""
        if self.literal_fingerprints is None:
            return np.full(len(self.doc_ids), None)
        return self.literal_fingerprints

    def tokens_or_blanks(self) -> np.ndarray:
        """Return `tokens`, or NO_TOKEN for every event where the chains have none."""
        return np.full(len(self.events), NO_TOKEN, np.int32) if self.tokens is None else self.tokens

    def confidences_or_blanks(self) -> np.ndarray:
        """Return `confidences`, or NaN for every event where the chains have none."""
        return np.full(len(self.events), np.nan) if self.confidences is None else self.confidences

    def token_runs(self) -> tuple[np.ndarray, np.ndarray]:
        """Return for each event the start and end of the run of events with its verb token.

        "Paul cut himself" gives one chain two events, so a cloze test must hide both.
        """
        tokens = self.tokens_or_blanks()
        distinct = np.where(tokens == NO_TOKEN, -1 - np.arange(len(tokens)), tokens)
        bounds = np.append(run_starts(owners(self.offsets), distinct), len(tokens))
        run = owners(bounds)
        return bounds[run], bounds[run + 1]

    def tested_or_all(self) -> np.ndarray:
        """Return `tested`, or True for every event of plain chains."""
        return np.ones(len(self.events), bool) if self.tested is None else self.tested

    def to_lists(self) -> list[list[tuple[str, str]]]:
        """Return each chain as (verb, dep) pairs."""
        flat = [self.types[event][:2] for event in self.events.tolist()]
        return [flat[start:end] for start, end in pairwise(self.offsets.tolist())]

    def take(self, chains: np.ndarray) -> "Chains":
        """Return the chains that a mask or an index array picks."""
        lengths = self.lengths[chains]
        rows = ranges(self.offsets[:-1][chains], lengths)
        return self._with_rows(rows, offsets_of(lengths), self.documents[chains])

    def keep_documents(self, kept: np.ndarray) -> "Chains":
        """Return the documents that the mask `kept` picks, renumbered from 0."""
        if kept.all():
            return self
        chains = self.take(kept[self.documents])
        return replace(
            chains,
            documents=offsets_of(kept)[chains.documents],
            doc_ids=self.doc_ids[kept],
            fingerprints=self.fingerprints[kept],
            literal_fingerprints=self.literal_fingerprints_or_blanks()[kept],
        )

    def keep_events(self, kept: np.ndarray) -> "Chains":
        """Return the same chains with only the events that the mask `kept` picks."""
        if kept.all():
            return self
        return self._with_rows(kept, offsets_of(kept)[self.offsets], self.documents)

    def _with_rows(self, rows: np.ndarray, offsets: np.ndarray, documents: np.ndarray) -> "Chains":
        return replace(
            self,
            events=self.events[rows],
            offsets=offsets,
            documents=documents,
            words=None if self.words is None else self.words[rows],
            tokens=None if self.tokens is None else self.tokens[rows],
            confidences=None if self.confidences is None else self.confidences[rows],
            tested=None if self.tested is None else self.tested[rows],
        )

    def in_content_order(self) -> "Chains":
        """Return the documents sorted by a digest of their events, whatever order they came in.

        `events` must index a vocabulary, whose order does not depend on the input's.
        """
        bounds = np.append(run_starts(self.documents), len(self))
        lengths, digests = self.lengths, []
        for first, last in pairwise(bounds.tolist()):
            rows = slice(self.offsets[first], self.offsets[last])
            words = [] if self.words is None else self.words[rows].ravel().tolist()
            content = self.events[rows].tobytes() + lengths[first:last].tobytes()
            text = ascii([(place, word) for place, word in enumerate(words) if word])
            digests.append(blake2b(content + text.encode(), digest_size=8).digest())
        order = np.argsort(np.frombuffer(b"".join(digests), "<u8"), kind="stable")
        sizes = np.diff(bounds)[order]
        old = self.documents[bounds[:-1]][order]
        return replace(
            self.take(ranges(bounds[:-1][order], sizes)),
            documents=np.repeat(np.arange(len(order)), sizes),
            doc_ids=self.doc_ids[old],
            fingerprints=self.fingerprints[old],
            literal_fingerprints=self.literal_fingerprints_or_blanks()[old],
        )
