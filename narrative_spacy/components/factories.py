"""spaCy's entry points. Every `Language()` imports this file, so factories import on use."""

from collections.abc import Callable
from functools import partial
from importlib import metadata
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry

from narrative_spacy import defaults
from narrative_spacy.rankers.registry import rankers

_PACKAGE = "narrative-spacy"


@registry.callbacks("narrative_spacy.english.v1")
def make_language_callback() -> Callable[[Language], Language]:
    from narrative_spacy.parsing.language import narrative_english

    return narrative_english


@Language.factory(
    "narrative_parser",
    default_config={
        "pipeline": defaults.PARSER,
        "entities": False,
        "precision": "auto",
        "gpu": None,
        "fast_paths": True,
    },
    assigns=["token.tag", "token.pos", "token.morph", "token.lemma", "token.dep", "token.head"],
)
def make_parser(
    nlp: Language,
    name: str,
    pipeline: str,
    entities: bool,
    precision: str,
    gpu: bool | None,
    fast_paths: bool,
    attention: bool | None = None,
) -> Any:
    """`attention` has no effect. It is in the config of each pipeline that release 0.2.0 saved."""
    from narrative_spacy.components.parser import NarrativeParser

    _add_requirement(nlp)
    return NarrativeParser(
        nlp,
        name,
        pipeline=pipeline,
        entities=entities,
        precision=precision,
        gpu=gpu,
        fast_paths=fast_paths,
    )


@Language.factory(
    "narrative_coref",
    default_config={"weights": None, "cast": None, "encoder": "auto"},
    requires=["token.dep", "token.lemma"],
    assigns=["doc.spans"],
)
def make_coref(
    nlp: Language, name: str, weights: str | None, cast: str | None, encoder: str
) -> Any:
    from narrative_spacy.components.coref import NarrativeCoref

    _add_requirement(nlp)
    return NarrativeCoref(nlp, name, weights=weights, cast=cast, encoder=encoder)


@Language.factory(
    "narrative_coreferee",
    default_config={"weights": None, "cast": None},
    requires=["token.dep", "token.lemma"],
    assigns=["doc.spans"],
)
def make_coreferee(nlp: Language, name: str, weights: str | None, cast: str | None) -> Any:
    from narrative_spacy.components.coref import NarrativeCoreferee

    _add_requirement(nlp)
    return NarrativeCoreferee(nlp, name, weights=weights, cast=cast)


@Language.factory(
    "event_tagger", requires=["token.dep", "token.lemma"], assigns=["doc._.narrative"]
)
def make_event_tagger(nlp: Language, name: str) -> Any:
    from narrative_spacy.components.events import EventTagger

    _add_requirement(nlp)
    return EventTagger(nlp, name)


@Language.factory(
    "chain_extractor",
    requires=["doc._.narrative", "doc.spans"],
    assigns=["doc._.event_chains", "doc._.quotes", "doc._.sections"],
)
def make_chain_extractor(nlp: Language, name: str) -> Any:
    from narrative_spacy.components.events import ChainExtractor

    _add_requirement(nlp)
    return ChainExtractor(nlp, name)


@Language.factory(
    "script_model",
    default_config={
        "model": None,
        "ranker": None,
        "top": defaults.TOP,
        "evidence": 3,
        "repeats": None,
        "stop_verbs": None,
        "specificity": None,
        "reader": True,
    },
    requires=["doc._.event_chains"],
    assigns=["doc._.cloze_predictions"],
    default_score_weights={"cloze_recall@50": 0.5, "cloze_mrr": 0.5, "cloze_average_rank": None},
)
def make_script_model(
    nlp: Language,
    name: str,
    model: str | None,
    ranker: str | None,
    top: int,
    evidence: int | None,
    repeats: bool | None,
    stop_verbs: list[str] | str | None,
    specificity: float | None,
    reader: bool,
) -> Any:
    settings = {key: value for key, value in locals().items() if key not in ("nlp", "name")}
    from narrative_spacy.components.script_model import ScriptModelComponent

    _add_requirement(nlp)
    return ScriptModelComponent(name, **settings)


def _add_requirement(nlp: Language) -> None:
    """Name this package in `nlp.meta`, from which `spacy package` takes a pipeline's requirements.

    spaCy would find it by itself only in a wheel that setuptools built.
    """
    listed = nlp.meta.get("requirements", [])
    if not any(each.replace("_", "-").startswith(_PACKAGE) for each in listed):
        nlp.meta["requirements"] = [*listed, f"{_PACKAGE}>={metadata.version(_PACKAGE)}"]


def _view(name: str, doc: Doc) -> Any:
    """The getter of the extension `name`."""
    from narrative_spacy.components import views

    return getattr(views, name)(doc)


Doc.set_extension("narrative", default=None, force=True)
for _name in ("event_chains", "quotes", "sections", "cloze_predictions"):
    Doc.set_extension(_name, getter=partial(_view, _name), force=True)
registry.narrative_rankers = rankers  # type: ignore[attr-defined]
