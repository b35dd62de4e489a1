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
from narrative_spacy.components.base import SMALL_BATCH_TOKENS, Archived, Batched
from narrative_spacy.components.pipeline import finish
from narrative_spacy.components.predictions import predictions
from narrative_spacy.corpus import stored
from narrative_spacy.corpus.chain_sources import as_chains
from narrative_spacy.corpus.document_keys import fingerprint
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.host import has_unparsed_gap
from narrative_spacy.parsing.repairs import tree_of
from narrative_spacy.prediction.options import PredictionOptions
from narrative_spacy.prediction.script_model import ScriptModel
from narrative_spacy.prediction.text_predictor import TextPredictor

SCORES = ("recall@50", "mrr", "average_rank")
_STAND_IN = ["x", "y", "z"]


class ScriptModelComponent(Batched, Archived):
    """Predict the event in each gap, and what happens next in every other chain.

    `model` is a model's folder, or None for the bundled one. A saved pipeline carries its model
    with it, so the folder is opened only when first needed.
    """

    batch_tokens = SMALL_BATCH_TOKENS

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
        """The predictor. The first call loads the model."""
        if self._predictor is None:
            self.from_disk(self._source)
        assert self._predictor
        return self._predictor

    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        self.set_annotations(docs, self.predict(docs))
        return docs

    def predict(self, docs: Sequence[Doc]) -> list[dict[str, Any]]:
        """Each `Doc`'s predictions, as they are stored."""
        chains = [stored.read(doc, "chains", self.name) for doc in docs]
        trees = [tree_of(doc, self.name) for doc in docs]
        if any(map(has_unparsed_gap, trees)):
            warnings.warn(
                f"{self.name} cannot fill a ___ that was parsed as punctuation, and the pipeline "
                'has no parser to parse it again: add "narrative_parser" first',
                stacklevel=1,
            )
        return predictions(self.open(), trees, chains)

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
        docs = (doc.copy() for doc in references if not _is_stand_in(doc))
        later = nlp.pipe_names[nlp.pipe_names.index(self.name) :]
        learned: set[str] = set()
        finished = finish(nlp, _with_fingerprints_added(docs, learned), skip=later)
        chains = as_chains(finished, words=True)
        if learned:
            self.model = ScriptModel.train(chains, **(settings or {}))
            self._learned_texts = learned

    def update(self, examples: Iterable[Example], **_: Any) -> None:
        """Warn about texts that `initialize` has not seen: the model cannot learn step by step."""
        if any(fingerprint(example.text) not in self._learned_texts for example in examples):
            warnings.warn(
                f"nlp.update does not train {self.name}, which learns from all texts at once: "
                "call nlp.initialize(lambda: examples), or ScriptModel.train",
                stacklevel=3,
            )

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
        """The cloze test on the chains of the texts that the model was not trained on.

        As with spaCy's own scorers, each score is None if there is nothing to test.
        """
        from narrative_spacy.evaluation.cloze import evaluate
        from narrative_spacy.evaluation.held_out import cloze_tests

        model = self.open().model
        ranker = self._options.ranker or model.default_ranker
        docs = (example.predicted for example in examples)
        chains = as_chains((doc for doc in docs if stored.has(doc, "chains")), words=True)
        try:
            tests = cloze_tests(model, chains)
        except NarrativeError:  # no new text has a chain of two events
            found = {}
        else:
            found = evaluate(model, tests, [ranker]).metrics(ranker)
        return {f"cloze_{name}": found.get(name) for name in SCORES}

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.open().model.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ScriptModelComponent":
        self.model = ScriptModel.load(path)
        return self


def _is_stand_in(doc: Doc) -> bool:
    """Whether `doc` is the one that spaCy passes when `initialize` is given no data."""
    return len(doc) == len(_STAND_IN) and [token.text for token in doc] == _STAND_IN


def _with_fingerprints_added(docs: Iterable[Doc], seen: set[str]) -> Iterator[Doc]:
    """Yield `docs`, and add the fingerprint of each to `seen`."""
    for doc in docs:
        seen.add(fingerprint(doc.text))
        yield doc
