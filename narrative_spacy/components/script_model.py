"""The `script_model` component."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import resolve_dot_names

from narrative_spacy import defaults
from narrative_spacy.components import stored
from narrative_spacy.components.base import Archived, Batched, collector_paused
from narrative_spacy.components.pipeline import finish
from narrative_spacy.components.predictions import predictions
from narrative_spacy.components.records import chain_events
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.document_keys import fingerprint, fingerprints
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.repairs import tree_of
from narrative_spacy.prediction.options import PredictionOptions
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.prediction.text_predictor import TextPredictor

SCORES = ("recall@50", "mrr", "average_rank")
_NO_EXAMPLES = ["x", "y", "z"]  # what spaCy passes when `initialize` is given no data


class ScriptModelComponent(Batched, Archived):
    """Predict the event in each gap, and what happens next in every other chain.

    `model` is a model's folder, or None for the bundled one. A saved pipeline carries its model
    with it, so the folder is opened only when first needed.
    """

    def __init__(self, name: str, *, model: str | None, **options: Any) -> None:
        self.name = name
        self._source = model or defaults.BUNDLED_MODEL
        self._options = PredictionOptions(**options)
        self._predictor: TextPredictor | None = None
        self._learned_texts: set[str] = set()

    @property
    def model(self) -> ScriptModel:
        """The `ScriptModel` in use. Assign another to predict with that."""
        try:
            return self.open().model
        except NarrativeError as error:  # spaCy asks `hasattr` before it loads a saved model
            raise AttributeError(str(error)) from error

    @model.setter
    def model(self, model: ScriptModel) -> None:
        self._predictor = TextPredictor(model, self._options)
        self._learned_texts = set()

    def open(self) -> TextPredictor:
        if self._predictor is None:
            self.from_disk(self._source)
        assert self._predictor
        return self._predictor

    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        self.set_annotations(docs, self.predict(docs))
        return docs

    @collector_paused()
    def predict(self, docs: Sequence[Doc]) -> list[dict[str, Any]]:
        """Each `Doc`'s predictions, as they are stored."""
        chains = [stored.read(doc, "chains", self.name) for doc in docs]
        return predictions(self.open(), [tree_of(doc, self.name) for doc in docs], chains)

    def set_annotations(self, docs: Sequence[Doc], found: Sequence[dict[str, Any]]) -> None:
        for doc, own in zip(docs, found, strict=True):
            stored.write(doc, "predictions", own)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language,
        settings: dict[str, Any] | None = None,
    ) -> None:
        """Train on the examples' texts. `settings` are keywords of `ScriptModel.train`."""
        if nlp.config["training"]["max_epochs"] == -1:  # spaCy then passes only 100 examples
            config = nlp.config.interpolate()
            [corpus] = resolve_dot_names(config, [config["training"]["train_corpus"]])
            examples = corpus(nlp)
        else:
            examples = get_examples()
        references = (example.reference for example in examples)
        docs = (doc.copy() for doc in references if len(doc) != 3 or _words(doc) != _NO_EXAMPLES)
        later = nlp.pipe_names[nlp.pipe_names.index(self.name) :]
        learned: set[str] = set()
        chains = _chains(finish(nlp, _noted(docs, learned), skip=later))
        if len(chains.doc_ids):
            self.model = ScriptModel.train(chains, **(settings or {}))
            self._learned_texts = learned

    def update(self, examples: Iterable[Example], **_: Any) -> None:
        """The model learns from a whole corpus at once, so new texts get a warning."""
        if any(fingerprint(example.text) not in self._learned_texts for example in examples):
            warnings.warn(
                f"nlp.update does not train {self.name}, which learns from all texts at once: "
                "call nlp.initialize(lambda: examples), or ScriptModel.train",
                stacklevel=3,
            )

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
        """The cloze test on the chains that the pipeline found in texts that are new to it."""
        from narrative_spacy.evaluation.cloze import evaluate

        model = self.open().model
        ranker = self._options.ranker or model.default_ranker
        chains = _chains(example.predicted for example in examples)
        is_testable = not model.was_trained_on(chains)[chains.documents].all()
        found = evaluate(model, chains, [ranker]).metrics(ranker) if is_testable else {}
        return {f"cloze_{name}": found.get(name) for name in SCORES}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.open().model.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ScriptModelComponent":
        self.model = ScriptModel.load(path)
        return self


def _words(doc: Doc) -> list[str]:
    return [token.text for token in doc]


def _noted(docs: Iterable[Doc], seen: set[str]) -> Iterator[Doc]:
    for doc in docs:
        seen.add(fingerprint(doc.text))
        yield doc


def _chains(docs: Iterable[Doc]) -> Chains:
    return Chains.from_documents(
        (fingerprints(doc.text), filter(None, chain_events(doc, "training"))) for doc in docs
    )
