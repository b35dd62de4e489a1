"""Which events the cloze test holds out, and the ids of those tests."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from narrative_spacy.corpus.chain_sources import as_chains
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.document_keys import cloze_keys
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
"""Where an event stood in the input: its document's cloze key, its chain and its position."""


@dataclass(frozen=True, eq=False)
class ClozeTests:
    """Test `i` holds out `chains.events[held_out[i]]`. A chain's tests lie together, in order.

    chains: as `held_out_chains` gives them, with the documents numbered as in the input.
    origins: (tests,) each held-out event's ORIGIN.
    made_for: the `_test_settings` of the model that the tests were made for.
    left_out: how many documents were left out because that model was trained on them.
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
        """Refuse a model that would get other tests from the same chains."""
        if self.made_for != _test_settings(model):
            raise NarrativeError("these tests were made for another model; give it the chains")

    @cached_property
    def ids(self) -> list[str]:
        """Each test's id, which depends neither on the model nor on the order of the input."""
        assert self.origins is not None
        return [f"{key:016x}-{chain}-{place}" for key, chain, place in self.origins.tolist()]

    @cached_property
    def owners(self) -> np.ndarray:
        """(tests,) the index of each test's chain."""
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
        """Yield the indices of `size` tests at a time, with their queries."""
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
    """Return a test for each event that the model's protocol keeps, or a seeded `sample` of them.

    `chains` are as for `ScriptModel.train`. Documents that the model was trained on are left out,
    unless `include_training`.
    """
    given = as_chains(chains, words=True)
    is_new = np.ones(len(given), bool) if include_training else _new_chains(model, given)
    left_out = len(np.unique(given.documents[~is_new]))
    if left_out and not is_new.any():
        raise NarrativeError(
            f"the model was trained on every test document ({left_out:,}); "
            "test on others, as `split` sets aside, or pass --include-training"
        )
    if left_out:
        logger.warning("left out %s that the model was trained on", counted(left_out, "document"))
    kept, rows = _apply_protocol(model, given, is_new, selection)
    origins = _origins(given)
    held_out = _choose(np.flatnonzero(kept.tested_or_all()), rows, origins, sample, seed)
    return ClozeTests(kept, held_out, origins[rows[held_out]], _test_settings(model), left_out)


def _new_chains(model: "ScriptModel", chains: Chains) -> np.ndarray:
    """Return a mask of the chains whose documents the model was not trained on."""
    return ~model.was_trained_on(chains)[chains.documents]


def _apply_protocol(
    model: "ScriptModel", given: Chains, is_used: np.ndarray, selection: Selection
) -> tuple[Chains, np.ndarray]:
    """Return the used chains under the model's protocol, and each event's index in `given`."""
    # Filters keep `tokens` aligned with the events, so indices stored there survive them.
    numbered = replace(given, tokens=np.arange(len(given.events)), words=None).take(is_used)
    kept = held_out_chains(numbered, model.settings, model.vocabulary, selection)
    rows = kept.tokens_or_blanks()
    words = None if given.words is None else given.words[rows]
    return replace(kept, tokens=given.tokens_or_blanks()[rows], words=words), rows


def _choose(
    candidates: np.ndarray, rows: np.ndarray, origins: np.ndarray, sample: int | None, seed: int
) -> np.ndarray:
    """Return the `candidates`, or a seeded `sample` of them, sorted by document key.

    Candidate `i` has the origin `origins[rows[i]]`. Each event's random number goes by its rank in
    that order, so that neither the order of the input nor the model changes it.
    """
    ranks = np.empty(len(origins), np.int64)
    ranks[np.argsort(origins["document"], kind="stable")] = np.arange(len(origins))
    if sample is not None and sample < len(candidates):
        draws = np.random.default_rng(seed).random(len(ranks))[ranks[rows[candidates]]]
        candidates = candidates[np.argpartition(draws, sample)[:sample]]
    return candidates[np.argsort(ranks[rows[candidates]])]


def _test_settings(model: "ScriptModel") -> tuple:
    """Return all the properties of a model that decide which tests it gets."""
    fixed = [getattr(model.settings, name) for name in FIXED]
    vocabulary, trained_on = model.vocabulary, model.statistics.document_keys
    return fixed, vocabulary.events, vocabulary.dropped, trained_on.tobytes()


def _origins(chains: Chains) -> np.ndarray:
    """Return each event's ORIGIN."""
    chain = owners(chains.offsets)
    origins = np.empty(len(chain), ORIGIN)
    origins["document"] = cloze_keys(chains)[chains.documents[chain]]
    origins["chain"], origins["position"] = places(chains.documents)[chain], places(chain)
    return origins
