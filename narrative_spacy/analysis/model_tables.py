"""A model's stored statistics as Arrow tables, with events written as verb/dep."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from narrative_spacy.corpus.ragged import offsets_of, owners
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.itemsets import PAD

if TYPE_CHECKING:
    from narrative_spacy.prediction.script_model import ScriptModel


def _event_names(model: "ScriptModel") -> pa.Array:
    return pa.array(map("/".join, model.vocabulary), pa.string())


def _set_names(model: "ScriptModel", members: np.ndarray) -> pa.Array:
    """Padded rows of ids as "eat/nsubj + pay/nsubj", the commonest event first."""
    members = members[:, ::-1]
    present = members != PAD
    offsets = offsets_of(present.sum(axis=1))
    return pc.binary_join(
        pa.ListArray.from_arrays(offsets, _event_names(model).take(members[present])), " + "
    )


def _events(model: "ScriptModel") -> dict:
    vocabulary = model.vocabulary
    return {
        "event": _event_names(model),
        "verb": [verb for verb, _ in vocabulary],
        "dep": [dep for _, dep in vocabulary],
        "count": vocabulary.counts.astype(np.int64),
        "probability": vocabulary.probabilities,
    }


def _skipgrams(model: "ScriptModel") -> dict:
    pairs, names = model.statistics.pair_arrays(model.settings), _event_names(model)
    return {
        "first": names.take(owners(pairs["indptr"])),
        "second": names.take(pairs["indices"]),
        "count": pairs["data"].astype(np.int64),
    }


def _itemsets(model: "ScriptModel") -> dict:
    itemsets = model.itemsets
    return {
        "events": _set_names(model, itemsets.members),
        "size": itemsets.sizes,
        "support": itemsets.support.astype(np.int64),
    }


def _rules(model: "ScriptModel") -> dict:
    rules = model.rules
    return {
        "antecedent": _set_names(model, rules.antecedents),
        "consequent": _event_names(model).take(rules.consequents),
        "size": rules.sizes,
        "support": rules.support.astype(np.int64),
        "interest": rules.interest,
        "lift": rules.lifts(model.vocabulary.probabilities),
    }


MODEL_TABLES: dict[str, Callable[["ScriptModel"], dict]] = {
    "events": _events,
    "skipgrams": _skipgrams,
    "itemsets": _itemsets,
    "rules": _rules,
}


def model_table(model: "ScriptModel", name: str) -> pa.Table:
    """One of the `MODEL_TABLES`, with the most frequent rows first."""
    if name not in MODEL_TABLES:
        raise NarrativeError(f"a model has the tables {', '.join(MODEL_TABLES)}, not {name!r}")
    columns = MODEL_TABLES[name](model)
    return pa.table(columns).sort_by([("count" if "count" in columns else "support", "descending")])
