"""Learn scripts from English text: event chains, narrative cloze and script induction."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from narrative_spacy.errors import NarrativeError

if TYPE_CHECKING:
    from narrative_spacy.analysis.rows import read_events
    from narrative_spacy.analysis.scripts.induce import induce_scripts
    from narrative_spacy.analysis.search import search
    from narrative_spacy.analysis.tables import table
    from narrative_spacy.components.pipeline import load
    from narrative_spacy.components.views import Chain, Cloze, Quote, Section, to_json
    from narrative_spacy.corpus.chain_files import read_chains
    from narrative_spacy.corpus.schema import Event
    from narrative_spacy.display.document import render
    from narrative_spacy.display.script_graphs import draw_scripts
    from narrative_spacy.evaluation.cloze import evaluate
    from narrative_spacy.jobs.extract import extract
    from narrative_spacy.model.queries import Candidate, Evidence
    from narrative_spacy.prediction.script_model import ScriptModel

    __version__: str

__all__ = [
    "Candidate",
    "Chain",
    "Cloze",
    "Event",
    "Evidence",
    "NarrativeError",
    "Quote",
    "ScriptModel",
    "Section",
    "draw_scripts",
    "evaluate",
    "extract",
    "induce_scripts",
    "load",
    "read_chains",
    "read_events",
    "render",
    "search",
    "table",
    "to_json",
]

# spaCy imports this package for every pipeline that it builds, so heavy names load on first use.
_MODULE_OF = {
    "draw_scripts": "narrative_spacy.display.script_graphs",
    "induce_scripts": "narrative_spacy.analysis.scripts.induce",
    "read_events": "narrative_spacy.analysis.rows",
    "search": "narrative_spacy.analysis.search",
    "extract": "narrative_spacy.jobs.extract",
    "load": "narrative_spacy.components.pipeline",
    "render": "narrative_spacy.display.document",
    "table": "narrative_spacy.analysis.tables",
    "ScriptModel": "narrative_spacy.prediction.script_model",
    "Candidate": "narrative_spacy.model.queries",
    "Evidence": "narrative_spacy.model.queries",
    "Chain": "narrative_spacy.components.views",
    "Cloze": "narrative_spacy.components.views",
    "Quote": "narrative_spacy.components.views",
    "Section": "narrative_spacy.components.views",
    "to_json": "narrative_spacy.components.views",
    "Event": "narrative_spacy.corpus.schema",
    "evaluate": "narrative_spacy.evaluation.cloze",
    "read_chains": "narrative_spacy.corpus.chain_files",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("narrative-spacy")
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return sorted({*__all__, "__version__", *(name for name in globals() if name.startswith("__"))})
