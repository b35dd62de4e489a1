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
    top: int = defaults.TOP,
    evidence: int | None = 3,
    reader: bool = True,
    repeats: bool | None = None,
    stop_verbs: Collection[str] | None = None,
    specificity: float | None = None,
) -> Language:
    """Build the pipeline from text to `doc._.event_chains` and `doc._.cloze_predictions`.

    By default it has en_core_web_md, the built-in resolver and the bundled model.

    The last three arguments are filters. One that is None applies to what happens next, and not to
    a typed gap.

    Args:
        parser: An installed spaCy pipeline or its folder, with the tags and dependency labels of
            spaCy's English pipelines. Universal Dependencies labels are refused.
        coref: The resolver: "builtin", "transformer" or "coreferee". "auto" is "transformer" after
            en_core_web_trf 3.8, and otherwise "builtin".
        model: A script model's folder, or None to stop at the chains.
        coref_weights: What `train-coref` or `train-coreferee` wrote, or None for the bundled ones.
        cast: A cast file, which says who is who.
        entities: Also set `doc.ents`, which coreferee needs and which doubles a small parser's
            time. Entities that are already set are kept.
        precision: "float32", "bfloat16" or "int8", for a transformer on a CPU. "auto" is bfloat16
            where the CPU has `avx512_bf16`, int8 for the unmodified en_core_web_trf 3.8 on other
            x86 processors with AVX2, and otherwise float32. Choose float32 where results must not
            depend on the processor. A saved pipeline is the same at any precision.
        gpu: True demands a GPU, and False keeps to the CPU. None takes one for a transformer if
            CuPy and PyTorch both find it, and for any parser after `spacy.require_gpu()`.
        fast_paths: Run an unmodified en_core_web_sm, md, lg or trf 3.8 on our faster code. With
            False, and for any other parser, spaCy runs every component itself.
        ranker: The ranker's name. None is the model's best, which is "learned" if it has that.
        top: How many candidates each gap gets, or 0 for all.
        evidence: How many reasons each candidate gets, or None for all.
        reader: Read the text's words as well as the chains.
        repeats: Also predict verbs that the chain already has, in any role.
        stop_verbs: Lemmas never to predict. For what happens next, None stands for the light and
            reporting verbs in `english.stop_verbs.STOP_VERBS`.
        specificity: The power of an event's frequency by which its probability is divided. 0 gives
            plain probabilities, and 1 favours the events that the context raises most. For what
            happens next, None stands for 0.3.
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
