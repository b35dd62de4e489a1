"""`extract`: from files of text to a folder of chain shards."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from narrative_spacy import defaults
from narrative_spacy.coref.cast.cast_table import read_cast
from narrative_spacy.coref.registry import find_resolver
from narrative_spacy.errors import NarrativeError
from narrative_spacy.jobs.identity import pipeline_identity
from narrative_spacy.jobs.local_engine import LocalEngine
from narrative_spacy.jobs.ray_engine import RayEngine
from narrative_spacy.jobs.run import Engine, Summary, run_extraction
from narrative_spacy.jobs.worker import Pipeline
from narrative_spacy.parsing.installed import pipeline_folder
from narrative_spacy.texts.documents import ReadOptions

if TYPE_CHECKING:
    from spacy.language import Language


def extract(
    inputs: str | PathLike[str] | Iterable[str | PathLike[str]],
    output: str | PathLike[str],
    *,
    parser: str = defaults.PARSER,
    coref: str = defaults.COREF,
    coref_weights: str | PathLike[str] | None = None,
    cast: str | PathLike[str] | None = None,
    format: str | None = None,
    text_field: str = "text",
    id_field: str | None = None,
    encoding: str | None = None,
    narrative_only: bool = False,
    engine: str = "local",
    workers: int | None = None,
    gpu: bool = False,
    address: str | None = None,
    overwrite: bool = False,
) -> Summary:
    """Write the event chains of `inputs` (files, folders or globs) to the folder `output`.

    A second call finishes what the first left undone, and parses only new or changed documents.
    A bad document raises nothing: it is counted in the summary's `failed` and listed in
    _failures.jsonl. The keywords are the options of `narrative-spacy extract`.
    """
    return run_extraction(
        [inputs] if isinstance(inputs, str | PathLike) else inputs,
        Path(output),
        _pipeline(parser, coref, str(coref_weights) if coref_weights else None, gpu),
        _engine(engine, workers, gpu, address),
        ReadOptions(format, text_field, id_field, narrative_only, encoding),
        overwrite,
        read_cast(cast) if cast else None,
    )


def _pipeline(parser: str, coref: str, weights: str | None, gpu: bool) -> Pipeline:
    gigabytes = 1 + 2 * ("trf" in parser) + max(find_resolver(coref).gigabytes, "_lg" in parser)
    identity = pipeline_identity(parser, coref, weights)
    # A Ray worker starts in another folder.
    if pipeline_folder(parser) == Path(parser):
        parser = str(Path(parser).resolve())
    if weights and Path(weights).exists():
        weights = str(Path(weights).resolve())
    settings = {"parser": parser, "coref": coref, "coref_weights": weights}
    return Pipeline(partial(_load, settings, gpu, identity), identity, gigabytes << 30)


def _load(settings: dict[str, Any], gpu: bool, identity: dict[str, str]) -> "Language":
    from narrative_spacy.components.pipeline import load

    for key, found in pipeline_identity(**settings).items():
        if found != identity[key]:
            raise NarrativeError(f"a worker has {key} {found}, but the run has {identity[key]}")
    return load(**settings, model=None, gpu=gpu)


def _engine(name: str, workers: int | None, gpu: bool, address: str | None) -> Engine:
    if workers is not None and workers < 1:
        raise NarrativeError(f"workers must be 1 or more, not {workers}")
    if name == "ray":
        return RayEngine(workers, gpu, address)
    if name != "local":
        raise NarrativeError(f"engine must be local or ray, not {name!r}")
    if address:
        raise NarrativeError("--address names a Ray cluster, so it needs --engine ray")
    return LocalEngine(workers or (1 if gpu else None))
