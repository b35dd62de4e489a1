"""`induce_scripts`, from shards or from a model."""

import os
import sys
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from narrative_spacy import defaults
from narrative_spacy.analysis.scripts.script import LEAST_STEPS, Script
from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.storage import MANIFEST
from narrative_spacy.prediction.script_model import ScriptModel

if TYPE_CHECKING:
    from narrative_spacy.analysis.rows import EventRows
    from narrative_spacy.corpus.chain_files import Paths
    from narrative_spacy.corpus.given import Docs

# The default and the allowed values of `size`, and the most events in `about`.
SIZE_FROM_MODEL, SIZE_FROM_SHARDS = 7, 25
SIZES_FROM_MODEL, SIZES_FROM_SHARDS = range(LEAST_STEPS, 21), range(LEAST_STEPS, 51)
MOST_ABOUT = 4


def is_model(source: object) -> bool:
    """Whether `source` is a model or the folder of one, and not chains."""
    if isinstance(source, str | PathLike):
        return any(os.path.exists(Path(source, part)) for part in (MANIFEST, "arrays"))
    return isinstance(source, ScriptModel)


def induce_scripts(
    model: "ScriptModel | EventRows | Paths | Docs" = defaults.BUNDLED_MODEL,
    *,
    about: str | Iterable[str] = (),
    top: int = 30,
    size: int | None = None,
) -> list[Script]:
    """The scripts of shards, `Doc`s or a model, best first.

    Args:
        model: `Doc`s, the paths of shards or of chain files with offsets, what `read_events`
            returns, or a model or its folder. A model's scripts have one role, and no paraphrases
            or instances.
        about: Up to four events that each script holds, written "verb/dep" or "verb". Several tell
            a verb's senses apart.
        top: How many scripts to give, or 0 for all.
        size: The most steps in a script, of which the commonest stay. It is from 3 to 50, and 25 by
            default. From a model it is at most 20, and 7 by default.
    """
    of_model = is_model(model)
    if size is None:
        size = SIZE_FROM_MODEL if of_model else SIZE_FROM_SHARDS
    about = [about] if isinstance(about, str) else list(about)
    _check_options(about, top, size, SIZES_FROM_MODEL if of_model else SIZES_FROM_SHARDS)
    top = top or sys.maxsize
    if of_model and isinstance(model, str | PathLike):
        model = ScriptModel.load(Path(model))
    if isinstance(model, ScriptModel):
        from narrative_spacy.analysis.scripts.from_model import scripts_from_model

        return scripts_from_model(model, about, top, size)
    # Imported here, so that scripts from a model do not load Arrow and scikit-learn.
    from narrative_spacy.analysis.rows import read_events
    from narrative_spacy.analysis.scripts.from_shards import scripts_from_shards

    rows = read_events(model)
    return scripts_from_shards(rows, about, top, size) if len(rows) else []


def _check_options(about: list[str], top: int, size: int, sizes: range) -> None:
    if top < 0 or size not in sizes:
        raise NarrativeError(
            f"top must be at least 0 and size from {sizes[0]} to {sizes[-1]}, not {top} and {size}"
        )
    if len(about) > MOST_ABOUT:
        raise NarrativeError(f"about takes at most {MOST_ABOUT} events, not {len(about)}")
