"""Which events the cloze test holds out, and the ids of those tests."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np

from narrative_spacy.corpus.chain_sources import as_chains
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.ragged import offsets_of, owners, places
from narrative_spacy.errors import NarrativeError
from narrative_spacy.evaluation.contexts import Contexts
from narrative_spacy.model.protocols import held_out_chains
from narrative_spacy.model.queries import Queries
from narrative_spacy.model.settings import FIXED, Selection
from narrative_spacy.model.vocabulary import UNKNOWN
from narrative_spacy.outputs.text import counted

if TYPE_CHECKING:
    from narrative_spacy.prediction.script_model import ScriptModel

logger = logging.getLogger(__name__)

ORIGIN = np.dtype([("document", "<u8"), ("chain", "<i8"), ("position", "<i8")])
"""Where an event stood in the input: its document's digest, its chain there and its place."""


@dataclass(frozen=True, eq=False)
class ClozeTests:
    """Test `i` holds out `chains.events[held_out[i]]`. A chain's tests lie together, in order.

    chains: as `held_out_chains` gives them, with the documents numbered as in the input.
    origins: (tests,) each held-out event's ORIGIN.
    made_for: what decided the tests, of the model that they were made for.
    left_out: how many documents that model was trained on.
    """

    chains: Chains
    held_out: np.ndarray
    origins: np.ndarray | None = None
    made_for: tuple = ()
    left_out: int = 0

    def __post_init__(self) -> None:
        if not len(self.held_out):
            raise NarrativeError(
                "no tests: no test chain has two events left under the model's roles and protocol"
            )

    def __len__(self) -> int:
        return len(self.held_out)

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'cloze test')}>"

    def check_model(self, model: "ScriptModel") -> None:
        if self.made_for != _traits(model):
            raise NarrativeError("these tests were made for another model; give it the chains")

    @cached_property
    def ids(self) -> list[str]:
        """Each test's name, which no model and no order of the input changes."""
        assert self.origins is not None
        return [f"{digest:016x}-{chain}-{place}" for digest, chain, place in self.origins.tolist()]

    @cached_property
    def owners(self) -> np.ndarray:
        """(tests,) each one's chain."""
        return owners(self.chains.offsets)[self.held_out]

    @cached_property
    def answers(self) -> np.ndarray:
        """(tests,) the held-out event's id, or UNKNOWN."""
        return np.maximum(self.chains.events[self.held_out], UNKNOWN)

    @cached_property
    def whole_contexts(self) -> Contexts:
        """Each test's chain without the events of the held-out verb token."""
        lefts, rights = (ends[self.held_out] for ends in self.chains.token_runs())
        starts, ends = self.chains.offsets[self.owners], self.chains.offsets[self.owners + 1]
        return Contexts(self.chains, np.column_stack([starts, lefts, rights, ends]))

    @cached_property
    def contexts(self) -> Contexts:
        """The contexts as rankers see them, which is without unknown events."""
        known = self.chains.events > UNKNOWN
        bounds = offsets_of(known)[self.whole_contexts.bounds]
        return Contexts(self.chains.keep_events(known), bounds)

    def batches(self, size: int, *, words: bool) -> Iterator[tuple[np.ndarray, Queries]]:
        """The numbers of `size` tests at a time, and their queries."""
        return self.contexts.batches(np.arange(len(self)), size, words=words)


def cloze_tests(
    model: "ScriptModel",
    chains: Any,
    *,
    selection: Selection = "all",
    sample: int | None = None,
    include_training: bool = False,
    seed: int = 0,
) -> ClozeTests:
    """One test for each event that the model's protocol keeps, or a seeded `sample` of them.

    `chains` are as for `ScriptModel.train`. Documents that the model was trained on are left out,
    unless `include_training`.
    """
    given = as_chains(chains, words=True)
    seen = np.zeros(len(given.doc_ids), bool) if include_training else model.was_trained_on(given)
    unseen = ~seen[given.documents]
    left_out = len(np.unique(given.documents[~unseen]))
    if left_out and not unseen.any():
        raise NarrativeError(
            f"the model was trained on every test document ({left_out:,}); "
            "test on others, as `split` sets aside, or pass --include-training"
        )
    if left_out:
        logger.warning("left out %s that the model was trained on", counted(left_out, "document"))

    # Every step carries `tokens` along, so numbers put there tell which events are left.
    numbered = replace(given, tokens=np.arange(len(given.events)), words=None).take(unseen)
    kept = held_out_chains(numbered, model.settings, model.vocabulary, selection)
    rows = kept.tokens_or_blanks()
    words = None if given.words is None else given.words[rows]
    kept = replace(kept, tokens=given.tokens_or_blanks()[rows], words=words)

    origins = _origins(given)
    turns = np.empty(len(origins), np.int64)
    turns[np.argsort(origins["document"], kind="stable")] = np.arange(len(origins))
    held_out = np.flatnonzero(kept.tested_or_all())
    if sample is not None and sample < len(held_out):
        lots = np.random.default_rng(seed).random(len(turns))[turns[rows[held_out]]]
        held_out = held_out[np.argpartition(lots, sample)[:sample]]
    held_out = held_out[np.argsort(turns[rows[held_out]])]
    return ClozeTests(kept, held_out, origins[rows[held_out]], _traits(model), left_out)


def _traits(model: "ScriptModel") -> tuple:
    fixed = [getattr(model.settings, name) for name in FIXED]
    vocabulary, trained_on = model.vocabulary, model.statistics.document_keys
    return fixed, vocabulary.events, vocabulary.dropped, trained_on.tobytes()


def _origins(chains: Chains) -> np.ndarray:
    """(events,) ORIGIN. A document's digest is of its id and its chains of (verb, dep)."""
    codes = [crc32(ascii(tuple(kind[:2])).encode()) for kind in chains.types]
    chain = owners(chains.offsets)
    content = np.column_stack([np.array(codes)[chains.events], places(chain)]).astype("<u4")
    bounds = chains.offsets[np.searchsorted(chains.documents, np.arange(len(chains.doc_ids) + 1))]
    names = chains.doc_ids.tolist() if chains.named else [""] * len(chains.doc_ids)
    hashed = (
        blake2b(ascii(name).encode() + content[start:end].tobytes(), digest_size=8).digest()
        for name, (start, end) in zip(names, pairwise(bounds.tolist()), strict=True)
    )
    digests = np.frombuffer(b"".join(hashed), "<u8").copy()
    order = np.argsort(digests, kind="stable")
    digests[order] += places(digests[order]).astype(np.uint64)  # copies count up
    origins = np.empty(len(chain), ORIGIN)
    origins["document"] = digests[chains.documents[chain]]
    origins["chain"], origins["position"] = places(chains.documents)[chain], content[:, 1]
    return origins
