"""`extract`: from files of text to a folder of chain shards."""

from collections.abc import Iterable, Mapping
from functools import partial
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from narrative_spacy import defaults
from narrative_spacy.coref.cast.cast_table import read_cast
from narrative_spacy.coref.registry import Resolver, find_resolver
from narrative_spacy.errors import NarrativeError
from narrative_spacy.jobs.identity import pipeline_identity
from narrative_spacy.jobs.local_engine import LocalEngine
from narrative_spacy.jobs.prepare import Engine
from narrative_spacy.jobs.ray_engine import RayEngine
from narrative_spacy.jobs.run import Summary, run_extraction
from narrative_spacy.jobs.worker import Pipeline, precision_of
from narrative_spacy.parsing.installed import pipeline_folder, pipeline_meta
from narrative_spacy.texts.documents import ReadOptions

if TYPE_CHECKING:
    from spacy.language import Language

_BASE_GIGABYTES, _TRANSFORMER_GIGABYTES, _LARGE_VECTORS_GIGABYTES = 1, 2, 1
_MANY_VECTORS = 100_000


def extract(
    inputs: str | PathLike[str] | Iterable[str | PathLike[str]] | Iterable[Mapping[str, Any]],
    output: str | PathLike[str],
    *,
    parser: str | PathLike[str] = defaults.PARSER,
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
    gpu: bool | None = None,
    precision: str = "auto",
    address: str | None = None,
    prune: bool = False,
    overwrite: bool = False,
) -> Summary:
    """Write the event chains of `inputs` to the folder `output`.

    `inputs` are files, folders or globs, or else a data frame, an Arrow table, a Hugging Face data
    set or any iterable of records with a text. Records are copied to a temporary file and read as
    JSON Lines, and their `source` is `<records>`.

    A second call finishes what the first left undone, and parses only new or changed documents. A
    bad document raises nothing: it is counted in the summary's `failed` and listed in
    `_failures.jsonl`. The keywords are the options of `narrative-spacy extract`.
    """
    parser = str(parser)
    if gpu is None:
        gpu = _takes_gpu(parser, coref)
    return run_extraction(
        inputs,
        Path(output),
        _pipeline(parser, coref, str(coref_weights) if coref_weights else None, precision, gpu),
        _engine(engine, workers, gpu, address),
        ReadOptions(format, text_field, id_field, narrative_only, encoding),
        overwrite,
        read_cast(cast) if cast else None,
        prune,
    )


def _takes_gpu(parser: str, coref: str) -> bool:
    """Return whether `load` would use a GPU on this machine, if it is not told."""
    if not find_spec("cupy"):  # asking thinc takes seconds
        return False
    from narrative_spacy.parsing.hardware import uses_gpu

    return uses_gpu(None, transformer=_has_transformer(parser) or coref == "transformer")


def _pipeline(parser: str, coref: str, weights: str | None, precision: str, gpu: bool) -> Pipeline:
    resolver = find_resolver(coref, pipeline_folder(parser))
    coref, memory = resolver.name, _gigabytes(parser, resolver) << 30
    identity = pipeline_identity(parser, coref, weights)
    # A Ray worker starts in another folder, so it needs absolute paths.
    if pipeline_folder(parser) == Path(parser):
        parser = str(Path(parser).resolve())
    if weights and Path(weights).exists():
        weights = str(Path(weights).resolve())
    settings = {"parser": parser, "coref": coref, "coref_weights": weights}
    return Pipeline(partial(_load, settings, gpu, identity, precision), identity, memory, precision)


def _gigabytes(parser: str, resolver: Resolver) -> int:
    """Return an estimate of the memory that a loaded pipeline needs."""
    transformer = _TRANSFORMER_GIGABYTES if _has_transformer(parser) else 0
    rows = pipeline_meta(pipeline_folder(parser)).get("vectors", {}).get("vectors", 0)
    vectors = _LARGE_VECTORS_GIGABYTES if rows > _MANY_VECTORS else 0
    return _BASE_GIGABYTES + transformer + max(resolver.gigabytes, vectors)


def _has_transformer(parser: str) -> bool:
    return "transformer" in pipeline_meta(pipeline_folder(parser)).get("pipeline", ())


def _load(
    settings: dict[str, Any], gpu: bool, identity: dict[str, Any], precision: str
) -> "Language":
    """Return the pipeline in a worker, or refuse if its machine would give other chains."""
    from narrative_spacy.components.pipeline import load

    for key, found in pipeline_identity(**settings).items():
        if found != identity[key]:
            raise NarrativeError(f"a worker has {key} {found}, but the run has {identity[key]}")
    nlp = load(**settings, model=None, gpu=gpu, precision=precision)
    if precision not in ("auto", used := precision_of(nlp)):
        raise NarrativeError(
            f"precision {precision} needs a transformer on a CPU; this parser runs in {used}"
        )
    return nlp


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
