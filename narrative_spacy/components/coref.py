"""The `narrative_coref` and `narrative_coreferee` components."""

import json
import warnings
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, ClassVar
from zipfile import ZipFile, ZipInfo

from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.components.base import Batched
from narrative_spacy.components.parser import parser_of
from narrative_spacy.coref.builtin.resolver import resolve
from narrative_spacy.coref.cast.cast_table import (
    Cast,
    CastRow,
    check_passages,
    read_cast,
    unused_warnings,
)
from narrative_spacy.coref.cast.narrators import headings_of
from narrative_spacy.coref.confidence import confidences
from narrative_spacy.coref.encoder.small.encoder import SmallEncoder
from narrative_spacy.coref.encoder.transformer.loading import load_encoder
from narrative_spacy.coref.encoder.weights import ENCODER_FILES
from narrative_spacy.coref.outline import outline
from narrative_spacy.coref.registry import RESOLVERS, is_backbone
from narrative_spacy.coref.rules import Draft, complete
from narrative_spacy.coref.weights import Weights
from narrative_spacy.corpus.stored import write_clusters
from narrative_spacy.errors import NarrativeError
from narrative_spacy.parsing.host import tree_with_gaps

_CAST = "cast.json"
"""The name of the cast inside the archive of saved weights."""
_ENCODERS = ("auto", *ENCODER_FILES)


class CorefComponent(Batched):
    """Writes clusters to `doc.spans["coref_clusters_1"]` onward.

    `weights` and `cast` are read on first use, because a saved pipeline carries its own copies and
    must load where the originals are gone.
    """

    file: ClassVar[str]

    def __init__(
        self, nlp: Language, name: str, *, weights: str | None = None, cast: str | None = None
    ) -> None:
        self.nlp, self.name = nlp, name
        self._source, self._cast_file = weights, cast
        self.cast: Cast = []
        self._weights: Any = None

    @abstractmethod
    def _read(self, source: str | None) -> Any:
        """The weights that the `weights` setting names."""

    @abstractmethod
    def _decode(self, content: bytes, source: str) -> Any:
        """The weights that were saved as `content`. `source` is named in errors."""

    @abstractmethod
    def _link(self, docs: Sequence[Doc], drafts: Sequence[Draft]) -> None:
        """Link the mentions of each draft into entities."""

    def open(self) -> Any:
        """The weights. The first call reads them and the cast file."""
        if self._weights is None:
            self.cast = read_cast(self._cast_file) if self._cast_file else []
            self._weights = self._read(self._source)
        return self._weights

    def open_encoder(self) -> Any:
        """The encoder, or None if this resolver uses none. The first call loads it."""
        return None

    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        self.open()
        ids = [("", str(doc.user_data.get("id", ""))) for doc in docs]
        casts = [[row for row in self.cast if row.doc_id in own] for own in ids]
        for doc, rows, used in zip(docs, casts, self.resolve(docs, casts), strict=True):
            unused = [row for row in rows if row not in used]
            if "id" not in doc.user_data:  # The rows for named documents can then never apply.
                unused += [row._replace(passage="") for row in self.cast if row.doc_id]
            for warning in unused_warnings(unused):
                warnings.warn(warning, stacklevel=1)
        return docs

    def read(self, docs: Sequence[Doc], casts: Sequence[Cast]) -> list[Draft]:
        """The entities of each `Doc` under the rows of its cast."""
        drafts = []
        for doc, cast in zip(docs, casts, strict=True):
            tree = tree_with_gaps(self.nlp, doc, self.name)
            drafts.append(draft := Draft(tree, headings_of(doc, tree), cast, doc))
            check_passages(cast, draft.aliases_found)
        self._link(docs, drafts)
        return drafts

    def resolve(self, docs: Sequence[Doc], casts: Sequence[Cast]) -> list[set[CastRow]]:
        """Write the clusters of each `Doc` under its cast, and return the rows that occur in it."""
        drafts = self.read(docs, casts)
        for doc, cast, draft in zip(docs, casts, drafts, strict=True):
            tree = draft.tree
            clusters = ([m.words(tree) for m in mentions] for mentions in draft.entities.clusters())
            write_clusters(doc, tree, clusters, outline(draft, len(doc), cast, confidences(draft)))
        return [draft.aliases_found for draft in drafts]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        content = BytesIO(self.open().to_bytes())
        with ZipFile(content, "a") as archive:
            for name, member in self._attachments().items():
                archive.writestr(ZipInfo(name), member)
        return content.getvalue()

    def _attachments(self) -> dict[str, bytes]:
        """The files that are saved inside the archive of weights."""
        return {_CAST: json.dumps(self.cast).encode()} if self.cast else {}

    def _restore_attachments(self, archive: ZipFile) -> None:
        rows = json.loads(archive.read(_CAST)) if _CAST in archive.namelist() else []
        self.cast = [CastRow(*row) for row in rows]

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> "CorefComponent":
        return self._restore(content, self.name)

    def _restore(self, content: bytes, source: str) -> "CorefComponent":
        self._weights = self._decode(content, source)
        with ZipFile(BytesIO(content)) as archive:
            self._restore_attachments(archive)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, self.file).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "CorefComponent":
        file = Path(path, self.file)
        if not file.is_file():
            raise NarrativeError(f"{file}: is missing; save the pipeline again")
        return self._restore(file.read_bytes(), str(file))


class NarrativeCoref(CorefComponent):
    """The built-in resolver. `weights` is a file from `train-coref`.

    `encoder` is "small" or "transformer". With "auto", it is the latter after en_core_web_trf.
    """

    file = "weights.npz"

    def __init__(self, nlp: Language, name: str, *, encoder: str, **files: Any) -> None:
        super().__init__(nlp, name, **files)
        if encoder not in _ENCODERS:
            raise NarrativeError(f"encoder must be one of {_ENCODERS}, not {encoder!r}")
        self._encoder_name = encoder
        self._saved_encoders: dict[str, bytes] = {}
        self._encoder: Any = None

    def __getstate__(self) -> dict[str, Any]:
        """Another process loads the encoder again, from its own copy of the parser."""
        return self.__dict__ | {"_encoder": None}

    def open_encoder(self) -> Any:
        if self._encoder is None:
            name, weights = self._choose_encoder()
            if name == "small":
                self._encoder = SmallEncoder(weights)
            else:
                parser, settings = parser_of(self.nlp)
                self._encoder = load_encoder(parser, weights, settings)
        return self._encoder

    def _choose_encoder(self) -> tuple[str, bytes]:
        """The encoder's name, and its saved weights or else the bundled ones."""
        name = self._encoder_name
        if name == "auto":
            name = "transformer" if is_backbone(parser_of(self.nlp)[0].meta) else "small"
        return name, self._saved_encoders.get(name) or ENCODER_FILES[name].read_bytes()

    def _attachments(self) -> dict[str, bytes]:
        name, weights = self._choose_encoder()
        return super()._attachments() | {ENCODER_FILES[name].name: weights}

    def _restore_attachments(self, archive: ZipFile) -> None:
        super()._restore_attachments(archive)
        self._saved_encoders = {
            name: archive.read(file.name)
            for name, file in ENCODER_FILES.items()
            if file.name in archive.namelist()
        }
        self._encoder = None

    def _read(self, source: str | None) -> Weights:
        return Weights.load(Path(source or RESOLVERS["builtin"].weights))

    def _decode(self, content: bytes, source: str) -> Weights:
        return Weights.from_bytes(content, source)

    def _link(self, docs: Sequence[Doc], drafts: Sequence[Draft]) -> None:
        resolve(drafts, self.open(), self.open_encoder())


class NarrativeCoreferee(CorefComponent):
    """coreferee and the shared rules. `weights` is a folder, or "released" for coreferee's."""

    file = "coreferee.npz"

    def _read(self, source: str | None) -> Any:
        from narrative_spacy.coref.coreferee.linker import Linker
        from narrative_spacy.coref.coreferee.stock import choose_weights

        return Linker(choose_weights(source, lambda: parser_of(self.nlp)[0].meta))

    def _decode(self, content: bytes, source: str) -> Any:
        from narrative_spacy.coref.coreferee.linker import Linker
        from narrative_spacy.coref.coreferee.weights import CorefereeWeights

        return Linker(CorefereeWeights.from_bytes(content, source))

    def _link(self, docs: Sequence[Doc], drafts: Sequence[Draft]) -> None:
        for doc, draft in zip(docs, drafts, strict=True):
            complete(draft, self.open().links(doc, draft.tree))
