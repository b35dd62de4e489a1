"""From files of text to a folder of chain shards."""

from collections.abc import Iterable
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import narrative_spacy
from narrative_spacy import defaults
from narrative_spacy.corpus.jobs.identity import pipeline_identity
from narrative_spacy.corpus.jobs.local_engine import LocalEngine
from narrative_spacy.corpus.jobs.ray_engine import RayEngine
from narrative_spacy.corpus.jobs.run import Engine, Summary, run_extraction
from narrative_spacy.corpus.jobs.worker import Pipeline
from narrative_spacy.corpus.texts.documents import ReadOptions
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.locate import pipeline_folder

if TYPE_CHECKING:
    from spacy.language import Language

_GIB = 1 << 30


def extract(
    inputs: str | PathLike[str] | Iterable[str | PathLike[str]],
    output: str | PathLike[str],
    *,
    parser: str = defaults.PARSER,
    coref: str = defaults.COREF,
    format: str | None = None,
    text_field: str = "text",
    id_field: str | None = None,
    narrative_only: bool = False,
    engine: str = "local",
    workers: int | None = None,
    gpu: bool = False,
    address: str | None = None,
    overwrite: bool = False,
) -> Summary:
    """Write the event chains of `inputs` (files, folders or globs) to the folder `output`.

    A second call finishes what the first left undone. A bad document raises nothing: it is counted
    in the summary's `failed` and listed in _failures.jsonl. The keywords are the options of
    `narrative-spacy extract`.
    """
    return run_extraction(
        [inputs] if isinstance(inputs, str | PathLike) else inputs,
        Path(output),
        _pipeline(parser, coref, gpu),
        _engine(engine, workers, gpu, address),
        ReadOptions(format, text_field, id_field, narrative_only),
        overwrite,
    )


def _pipeline(parser: str, coref: str, gpu: bool) -> Pipeline:
    identity = pipeline_identity(parser, coref)
    memory = _GIB * (1 + 2 * ("trf" in parser) + (coref == "coreferee" or "_lg" in parser))
    if pipeline_folder(parser) == Path(parser):  # a Ray worker starts in another folder
        parser = str(Path(parser).resolve())
    return Pipeline(partial(_load, parser, coref, gpu, identity), identity, memory)


def _load(parser: str, coref: str, gpu: bool, identity: dict[str, str]) -> "Language":
    for key, found in pipeline_identity(parser, coref).items():
        if found != identity[key]:
            raise NarrativeError(f"a worker has {key} {found}, but the run has {identity[key]}")
    return narrative_spacy.load(parser=parser, coref=coref, model=None, gpu=gpu)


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
