"""Load a spaCy pipeline, and parse texts of any length and layout with it."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from spacy.attrs import DEP, LEMMA, POS, TAG
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import get_model_meta, load_config, load_model_from_path, registry
from spacy.vocab import Vocab
from thinc.api import Config

from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.dictionary import Dictionary
from narrative_spacy.parsing.fast.paths import FastPaths, is_stock
from narrative_spacy.parsing.hardware import Hardware
from narrative_spacy.parsing.labels import check_labels
from narrative_spacy.parsing.tidied import (
    DEPENDENCY_PARSERS,
    SYNTAX_FACTORIES,
    TRANSFORMERS,
    Tables,
    by_length,
    parse_tidied,
    run_components,
)

_NO_TOKENIZER = {"nlp.tokenizer": {"@tokenizers": "narrative_spacy.no_rules.v1"}}


@registry.tokenizers("narrative_spacy.no_rules.v1")
def _tokenizer_without_rules() -> Callable[[Language], Tokenizer]:
    """For a pipeline that never tokenizes: spaCy's rules take a tenth of a second to build."""
    return lambda nlp: Tokenizer(nlp.vocab)


class Parser:
    """The pipeline saved in `folder`. `narrative_spacy.load` explains the keywords.

    With a `vocab`, the pipeline's vectors and norms are loaded into it and replace its own. With
    None the pipeline gets a new one. Either way it parses `Doc`s of any vocabulary.
    """

    def __init__(
        self,
        folder: Path,
        vocab: Vocab | None,
        *,
        entities: bool,
        precision: str,
        gpu: bool | None,
        fast_paths: bool = True,
    ) -> None:
        config = load_config(folder / "config.cfg", interpolate=False)
        factories = _enabled_factories(config, folder)
        # A ruler, a merger or a user's own component may read or write entities.
        self._has_other_components = not {*factories.values()} <= SYNTAX_FACTORIES | {"ner"}
        self._entities = entities or self._has_other_components
        is_transformer = not TRANSFORMERS.isdisjoint(factories.values())
        self.hardware = Hardware(transformer=is_transformer, precision=precision, gpu=gpu)
        with self.hardware.device():
            self.pipeline = self._load(folder, config, vocab, factories)
        self._dictionary = Dictionary(self.pipeline)
        is_fast = fast_paths and is_stock(self.pipeline)
        self.hardware.tune(self.pipeline, fast_paths=is_fast)
        self.fast_paths = FastPaths(self.pipeline, gpu=self.hardware.gpu) if is_fast else None

    def _load(
        self, folder: Path, config: Config, vocab: Vocab | None, factories: dict[str, str]
    ) -> Language:
        """The pipeline with only the components in use."""
        unused = [name for name in config["nlp"]["pipeline"] if name not in factories]
        if not self._entities and factories[last := [*factories][-1]] == "ner":
            unused.append(last)
        if not (self._has_other_components and (folder / "tokenizer").exists()):
            unused.append("tokenizer")
        pipeline = load_model_from_path(
            folder,
            meta=get_model_meta(folder),
            vocab=True if vocab is None else vocab,
            exclude=unused,
            config={} if self._has_other_components else _NO_TOKENIZER,
        )
        pipeline.config["nlp"]["tokenizer"] = config["nlp"]["tokenizer"]  # for `save`
        for name, factory in factories.items():
            if factory in DEPENDENCY_PARSERS:
                check_labels(pipeline.pipe_labels[name], str(folder))
        return pipeline

    def save(self, folder: str | Path) -> None:
        """Save the pipeline with its vocabulary, so that it needs nothing outside `folder`."""
        self.pipeline.to_disk(folder, exclude=[] if self._has_other_components else ["tokenizer"])

    def parse(self, docs: Sequence[Doc]) -> None:
        """Annotate `docs` in place."""
        docs = [doc for doc in docs if not _has_merged_phrases(doc)]
        with self.hardware.running(self.pipeline):
            parse_tidied(
                docs, self.pipeline, self._dictionary, self._annotate, entities=self._entities
            )

    def _annotate(self, pieces: list[Doc]) -> Tables:
        """The table of each piece."""
        run = self.fast_paths or partial(run_components, self.pipeline)
        tables = {}
        # Pieces of about one length need little padding.
        for batch in by_length(sorted(pieces, key=len), self.hardware.batch_words):
            for piece, table in zip(batch, run(batch), strict=True):
                tables[piece] = table
                # The networks' outputs are most of a piece's memory.
                piece.tensor = np.zeros((0,), np.float32)
                piece.user_data.clear()
        return [tables[piece] for piece in pieces]


def _enabled_factories(config: Config, folder: Path) -> dict[str, str]:
    """The factory of each enabled component, in order. Raises for a pipeline that cannot serve."""
    nlp, components = config["nlp"], config["components"]
    enabled = (name for name in nlp["pipeline"] if name not in nlp.get("disabled", ()))
    factories = {name: components[name].get("factory") for name in enabled}
    if nlp["lang"] != "en" or DEPENDENCY_PARSERS.isdisjoint(factories.values()):
        raise NarrativeError(f"{folder}: not an English pipeline with a dependency parser")
    if "curated_transformer" in factories.values() and not find_spec("spacy_curated_transformers"):
        raise NarrativeError(
            f"{folder.name} needs PyTorch: run `make setup-trf`, or install the extra [trf]"
        )
    return factories


def _has_merged_phrases(doc: Doc) -> bool:
    """Whether `doc` is parsed and has a token such as "the old king", which no parser knows."""
    parsed = all(doc.has_annotation(name, require_complete=True) for name in (DEP, TAG, POS, LEMMA))
    return parsed and any(len(token.text.split()) > 1 for token in doc)
