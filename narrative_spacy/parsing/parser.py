"""Parse texts of any length and layout with an ordinary spaCy pipeline."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, LEMMA, POS, TAG
from spacy.language import Language
from spacy.lookups import Lookups
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import get_model_meta, load_config, load_model_from_path, registry
from spacy.vocab import Vocab

from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.arc_eager import ArcEager, has_known_parser
from narrative_spacy.parsing.attention import (
    WAITING,
    Attention,
    HeadReader,
    has_known_heads,
    joined,
)
from narrative_spacy.parsing.broken_words import Dictionary
from narrative_spacy.parsing.encoder import Encoder, has_known_encoder
from narrative_spacy.parsing.hardware import Hardware
from narrative_spacy.parsing.pieces import ANNOTATIONS, copy_back, cut
from narrative_spacy.parsing.tidy import tidy
from narrative_spacy.parsing.word_rules import WORD_COMPONENTS, WordRules, has_known_rules

GROUP_WORDS = 20_000
"""Pieces are parsed about this many words at a time, which bounds memory."""
_BATCH_WORDS = {False: 4000, True: 300}  # by whether the network is a transformer
_GPU_BATCH_WORDS = 10_000
_NO_TOKENIZER = {"nlp.tokenizer": {"@tokenizers": "narrative_spacy.no_rules.v1"}}


@registry.tokenizers("narrative_spacy.no_rules.v1")
def _tokenizer_without_rules() -> Callable[[Language], Tokenizer]:
    """The wrapped pipeline is given tokens, and its own rules take a tenth of a second to build."""
    return lambda nlp: Tokenizer(nlp.vocab)


class Parser:
    """The pipeline saved in `folder`, loaded into `vocab` with only the components in use."""

    def __init__(
        self,
        folder: Path,
        vocab: Vocab,
        *,
        entities: bool,
        precision: str,
        gpu: bool | None,
        attention: bool = True,
    ) -> None:
        config = load_config(folder / "config.cfg", interpolate=False)
        factories = {block.get("factory") for block in config["components"].values()}
        if config["nlp"]["lang"] != "en" or "parser" not in factories:
            raise NarrativeError(f"{folder}: not an English pipeline with a dependency parser")
        if "curated_transformer" in factories and not find_spec("spacy_curated_transformers"):
            raise NarrativeError(
                f"{folder.name} needs PyTorch: run `make setup-trf`, or install the extra [trf]"
            )
        self._entities = entities
        self._hardware = Hardware(
            transformer=bool(factories & {"curated_transformer", "transformer"}),
            precision=precision,
            gpu=gpu,
        )
        on_cpu = _BATCH_WORDS[self._hardware.transformer]
        self._batch_words = _GPU_BATCH_WORDS if self._hardware.gpu else on_cpu
        unused = ["senter", "tokenizer"] + ([] if entities else ["ner"])
        if not (folder / "vocab").exists():  # saved inside one of our pipelines, which holds it
            unused.append("vocab")
        with self._hardware.device():
            self.pipeline = load_model_from_path(
                folder,
                meta=get_model_meta(folder),
                vocab=vocab,
                exclude=unused,
                config=_NO_TOKENIZER,
            )
        self.pipeline.config["nlp"]["tokenizer"] = config["nlp"]["tokenizer"]  # for saving
        is_read = attention and has_known_heads(self.pipeline)
        self._heads = HeadReader(self.pipeline) if is_read else None
        self._hardware.tune(self.pipeline)
        stock = self.pipeline.meta["name"].startswith("core_web_") and has_known_rules(
            self.pipeline
        )
        self._word_rules = WordRules(self.pipeline) if stock else None
        self._quicker: dict[str, Callable[[Sequence[Doc]], None]] = {}
        """What runs in place of the components with these names."""
        if not self._hardware.gpu and has_known_encoder(self.pipeline):
            self._quicker["tok2vec"] = Encoder(self.pipeline)
            if has_known_parser(self.pipeline):
                self._quicker["parser"] = ArcEager(self.pipeline)
        lemmatizer = dict(self.pipeline.pipeline).get("lemmatizer")
        self._dictionary = Dictionary(getattr(lemmatizer, "lookups", Lookups()))

    def parse(self, docs: Sequence[Doc]) -> None:
        """Annotate `docs` in place."""
        docs = [doc for doc in docs if not _has_merged_phrases(doc)]
        words = [tidy(doc, self._dictionary) for doc in docs]
        pieces = (piece for doc, kept in zip(docs, words, strict=True) for piece in cut(doc, kept))
        heard: deque[Attention] = deque()
        with self._hardware.running(self.pipeline):
            tables = [self._annotate(group, heard) for group in by_length(pieces, GROUP_WORDS)]
        if tables:
            ends = np.cumsum([len(kept.index) for kept in words])
            each = np.split(np.concatenate(tables), ends[:-1])
            for doc, kept, rows in zip(docs, words, each, strict=True):
                copy_back(doc, kept, rows, entities=self._entities)
                own, left = [], len(rows)
                while heard and left:
                    own.append(heard.popleft())
                    left -= own[-1].length
                if own:
                    WAITING[doc] = joined(own)

    def _annotate(self, pieces: list[Doc], heard: deque[Attention]) -> NDArray[np.uint64]:
        """The pieces' `ANNOTATIONS`. Their attention, if it is read, is added to `heard`."""
        attention: dict[Doc, Attention] = {}
        # Pieces of one length need no padding.
        ordered = sorted(pieces, key=len)
        for batch in [ordered] if self._quicker else by_length(iter(ordered), self._batch_words):
            self._run(batch)
            for piece in batch:  # the networks' outputs are most of a piece's memory
                if self._heads:
                    attention[piece] = self._heads(piece)
                piece.tensor = np.zeros((0,), np.float32)
                piece.user_data.clear()
        heard.extend(attention[piece] for piece in pieces if attention)
        if self._word_rules:
            return self._word_rules.annotate(pieces)
        return np.concatenate([piece.to_array(ANNOTATIONS) for piece in pieces])

    def _run(self, pieces: list[Doc]) -> None:
        names = [
            name
            for name in self.pipeline.pipe_names
            if not (self._word_rules and name in WORD_COMPONENTS)
        ]
        for name in names:
            if name in self._quicker:
                self._quicker[name](pieces)
                continue
            others = [other for other in self.pipeline.pipe_names if other != name]
            for batch in by_length(iter(pieces), self._batch_words):
                deque(self.pipeline.pipe(batch, batch_size=len(batch), disable=others), maxlen=0)


def _has_merged_phrases(doc: Doc) -> bool:
    """No parser knows the token "the old king", so a parse from before the merge is kept."""
    parsed = all(doc.has_annotation(name, require_complete=True) for name in (DEP, TAG, POS, LEMMA))
    return parsed and any(len(token.text.split()) > 1 for token in doc)


def by_length(docs: Iterator[Doc], tokens: int) -> Iterator[list[Doc]]:
    """Batches in order, each closed once it holds `tokens`. An empty `Doc` counts as one."""
    batch: list[Doc] = []
    size = 0
    for doc in docs:
        batch.append(doc)
        size += max(len(doc), 1)
        if size >= tokens:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
