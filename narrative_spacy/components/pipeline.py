"""Build the pipeline, and run the rest of it on `Doc`s that are already partly annotated."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy import defaults
from narrative_spacy.coref.registry import FACTORIES, find_resolver
from narrative_spacy.corpus.stored import is_resolved
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.installed import pipeline_folder
from narrative_spacy.parsing.language import NarrativeEnglish


def load(
    parser: str | Path = defaults.PARSER,
    coref: str = defaults.COREF,
    model: str | Path | None = defaults.BUNDLED_MODEL,
    *,
    coref_weights: str | Path | None = None,
    cast: str | Path | None = None,
    entities: bool = False,
    precision: str = "auto",
    gpu: bool | None = None,
    fast_paths: bool = True,
    ranker: str | None = None,
    top: int = 10,
    evidence: int | None = 3,
    reader: bool = True,
    repeats: bool | None = None,
    stop_verbs: Collection[str] | None = None,
    specificity: float | None = None,
) -> Language:
    """Build the pipeline from text to `doc._.event_chains` and `doc._.cloze_predictions`.

    `parser` is an installed English spaCy pipeline or its folder. `coref` is "builtin",
    "transformer" or "coreferee"; "auto" is "transformer" after en_core_web_trf, and otherwise
    "builtin". `model` is a script model's folder, or None to stop at the chains. `cast` is
    a cast file, which says who is who. `entities` also sets `doc.ents`. `precision`, `gpu` and
    `fast_paths` are settings of `narrative_parser`, and the rest are those of `script_model`.
    """
    resolver = find_resolver(coref, pipeline_folder(str(parser)))
    if not isinstance(model, str | PathLike | None):
        raise NarrativeError(f"model must be a folder, not a {type(model).__name__}: save it first")
    nlp = NarrativeEnglish.from_config(
        {"nlp": {"after_creation": {"@callbacks": "narrative_spacy.english.v1"}}}
    )
    parser_settings = {
        "pipeline": str(parser),
        "entities": entities or resolver.needs_entities,
        "precision": precision,
        "gpu": gpu,
        "fast_paths": fast_paths,
    }
    nlp.add_pipe("narrative_parser", config=parser_settings)
    files = {"weights": coref_weights, "cast": cast}
    paths = {key: file and str(file) for key, file in files.items()}
    nlp.add_pipe(resolver.factory, config={**paths, **resolver.settings})
    nlp.add_pipe("event_tagger")
    nlp.add_pipe("chain_extractor")
    if model is not None:
        is_plain = stop_verbs is None or isinstance(stop_verbs, str)
        model_settings = {
            "model": None if model == defaults.BUNDLED_MODEL else str(model),
            "ranker": ranker,
            "top": top,
            "evidence": evidence,
            "reader": reader,
            "repeats": repeats,
            "stop_verbs": stop_verbs if is_plain else sorted(stop_verbs or ()),
            "specificity": specificity,
        }
        nlp.add_pipe("script_model", config=model_settings)
    # Open every file now, the slow parser last, so that a wrong name is reported at once.
    components: list[Any] = [component for _, component in nlp.pipeline]
    for component in reversed(components[1:]):
        if hasattr(component, "open"):
            component.open()
    components[0].open(share_vocab=True)  # which gives the `Doc`s the parser's word vectors
    components[1].open_encoder()  # which shares the parser's transformer
    return nlp


def finish(nlp: Language, docs: Iterable[Doc | str], skip: Collection[str] = ()) -> Iterator[Doc]:
    """Run `nlp` less the components in `skip`, keeping any parse and clusters that `docs` have."""
    for done, run in groupby(docs, _finished_factories):
        disable = [name for name, factory in nlp.pipe_factories.items() if factory in done]
        yield from nlp.pipe(run, disable=[*disable, *skip])


def _finished_factories(doc: Doc | str) -> tuple[str, ...]:
    """The factories of the components whose annotations `doc` already has."""
    if isinstance(doc, str) or not all(map(doc.has_annotation, ("DEP", "TAG", "POS", "LEMMA"))):
        return ()
    return ("narrative_parser", *(FACTORIES if is_resolved(doc) else ()))
