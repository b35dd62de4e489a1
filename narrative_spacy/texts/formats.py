"""Open an input file and hand it to the reader for its format."""

import bz2
import gzip
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.decoding import MAX_CHARACTERS, TOO_LONG, peek, read_document
from narrative_spacy.texts.documents import Document, Item, OpenFile, ReadOptions, Skipped, describe
from narrative_spacy.texts.gutenberg import book_span
from narrative_spacy.texts.inputs import InputFile, is_hidden
from narrative_spacy.texts.news import DOC_START, read_gigaword, read_newsml
from narrative_spacy.texts.records import fold, read_json, read_json_lines, read_parquet
from narrative_spacy.texts.tables import read_table


def read_plain(file: OpenFile) -> Iterator[Item]:
    text = read_document(file.stream)
    start, end = book_span(text)
    doc_id = re.sub(r"\.txt$", "", file.name, flags=re.IGNORECASE)
    yield Document(file.source, None, doc_id, text[start:end], offset=start)


def read_docbin(file: OpenFile) -> Iterator[Item]:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    docs = DocBin(store_user_data=True).from_bytes(file.stream.read()).get_docs(Vocab())
    for number, doc in enumerate(docs, 1):
        doc_id = str(doc.user_data.get(file.options.id_field or "id", f"{file.name}:{number}"))
        alone = DocBin(store_user_data=True, docs=[doc]).to_bytes()
        yield Document(file.source, number, doc_id, doc.text, docbin=alone)


READERS: dict[str, Callable[[OpenFile], Iterator[Item]]] = {
    "text": read_plain,
    "jsonl": read_json_lines,
    "json": read_json,
    "csv": read_table,
    "parquet": read_parquet,
    "docbin": read_docbin,
    "newsml": read_newsml,
    "gigaword": read_gigaword,
}
_SUFFIXES = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".parquet": "parquet",
    ".spacy": "docbin",
    ".docbin": "docbin",
    ".xml": "newsml",
}
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_WHOLE_JSON = re.compile(r'\s*(\[\s*\{|\{\s*\n)\s*"')
_INDENTED_ARRAY = re.compile(r"\s*\[\s*\n")
_JSON_RECORD = re.compile(r'\s*\{\s*"')


def read_file(file: InputFile, options: ReadOptions) -> Iterator[Item]:
    """Every document of `file`. What cannot be read comes as `Skipped`, never as an error."""
    source, item = _printable(str(file.path)), None
    for item in _read(lambda: file.path.open("rb"), source, _printable(file.name), options):
        if isinstance(item, Document) and len(item.text) > MAX_CHARACTERS:
            item = Skipped(item.source, item.line, item.id, TOO_LONG)
        yield item
    if item is None:
        yield Skipped(source, None, None, "holds no documents")


def _printable(name: str) -> str:
    """A file name need not be UTF-8, but a shard's strings must."""
    return name.encode("utf-8", "backslashreplace").decode()


def _read(
    opener: Callable[[], IO[bytes]],
    source: str,
    name: str,
    options: ReadOptions,
    in_archive: bool = False,
) -> Iterator[Item]:
    line = None
    try:
        with ExitStack() as stack:
            file = OpenFile(stack.enter_context(opener()), source, name, options)
            if decompress := _DECOMPRESSORS.get(suffix := _suffix(name)):
                stream = stack.enter_context(decompress(file.stream))
                file = replace(file, stream=stream, name=name[: -len(suffix)])
            is_archive = suffix == ".zip" and not in_archive
            reader = _read_zip if is_archive else READERS[options.format or _format(file)]
            for item in reader(file):
                line = item.line
                yield item
    except Exception as error:  # each format's library has errors of its own for a damaged file
        cause = (
            str(error) if isinstance(error, NarrativeError) else f"unreadable: {describe(error)}"
        )
        yield Skipped(source, line and line + 1, None, f"from here on, {cause}" if line else cause)


def _read_zip(file: OpenFile) -> Iterator[Item]:
    with zipfile.ZipFile(file.stream) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            name = member.filename
            if not member.is_dir() and not any(map(is_hidden, PurePosixPath(name).parts)):
                opener = partial(archive.open, member)
                yield from _read(opener, f"{file.source}/{name}", name, file.options, True)


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _format(file: OpenFile) -> str:
    named = _SUFFIXES.get(_suffix(file.name))
    # The markers are ASCII, so dropping all else finds them in any encoding.
    head = peek(file.stream, 512).decode("ascii", "ignore").replace("\0", "")
    if named in (None, "newsml") and DOC_START.match(head):
        return "gigaword"
    if named:
        return "json" if named == "jsonl" and _INDENTED_ARRAY.match(head) else named
    if _WHOLE_JSON.match(head):
        return "json"
    if _JSON_RECORD.match(head) or _suffix(file.name) == ".json":
        return "jsonl"
    # Excel saves a sheet "as text" with tabs.
    cells = [fold(cell.strip('"')) for cell in re.split("[\r\n]", head)[0].split("\t")]
    return "csv" if len(cells) > 1 and fold(file.options.text_field) in cells else "text"
