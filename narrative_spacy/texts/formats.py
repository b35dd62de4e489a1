"""Open an input file and hand it to the reader for its format."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

from narrative_spacy.errors import NarrativeError
from narrative_spacy.texts.archives import ARCHIVES, Opener
from narrative_spacy.texts.decoding import (
    MAX_CHARACTERS,
    TOO_LONG,
    decode,
    peek,
    read_document,
    read_whole,
)
from narrative_spacy.texts.documents import (
    Document,
    Item,
    OpenFile,
    ReadOptions,
    Skipped,
    describe_error,
)
from narrative_spacy.texts.epub import epub_text
from narrative_spacy.texts.gutenberg import strip_gutenberg
from narrative_spacy.texts.headings import without_needless_marks
from narrative_spacy.texts.inputs import InputFile, is_hidden
from narrative_spacy.texts.language import foreign_language
from narrative_spacy.texts.markdown import markdown_text
from narrative_spacy.texts.markup import decode_html, html_text
from narrative_spacy.texts.news import GIGAWORD_START, read_gigaword, read_newsml
from narrative_spacy.texts.pdf import pdf_text
from narrative_spacy.texts.records import fold, read_json, read_json_lines, read_parquet
from narrative_spacy.texts.rtf import rtf_text
from narrative_spacy.texts.subtitles import SUBTITLES_START, subtitles_text
from narrative_spacy.texts.tables import read_table, read_workbook
from narrative_spacy.texts.word import docx_text

DEEPEST_ARCHIVE = 2
"""RCV1 comes as a tar archive, or as discs of zip archives."""
_OPENING_BYTES = 512
"""How much of a file is looked at to tell its format."""
_EXTRA_MODULES = ("mammoth", "pdfminer", "python_calamine", "striprtf")


def read_plain(file: OpenFile) -> Iterator[Item]:
    """Yield a text file as one document."""
    start, text = strip_gutenberg(read_document(file.stream, file.options.encoding))
    doc_id = re.sub(r"\.txt$", "", file.name, flags=re.IGNORECASE)
    yield Document(file.source, None, doc_id, text, offset=start)


def read_html(file: OpenFile) -> Iterator[Item]:
    return read_formatted(lambda data: html_text(decode_html(data, file.options.encoding)), file)


def read_markdown(file: OpenFile) -> Iterator[Item]:
    encoding = file.options.encoding
    return read_formatted(lambda data: markdown_text(decode(data, None, encoding)), file)


def read_subtitles(file: OpenFile) -> Iterator[Item]:
    encoding = file.options.encoding
    return read_formatted(lambda data: subtitles_text(decode(data, None, encoding)), file)


def read_formatted(convert: Callable[[bytes], str], file: OpenFile) -> Iterator[Item]:
    """Yield the text that `convert` finds in the file's bytes, as one document."""
    _, text = strip_gutenberg(convert(read_whole(file.stream)))
    if not text:
        raise NarrativeError("holds no text")
    yield Document(file.source, None, file.name, without_needless_marks(text))


def read_docbin(file: OpenFile) -> Iterator[Item]:
    """Yield each `Doc` of a DocBin as a document that keeps its annotations."""
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    docs = DocBin(store_user_data=True).from_bytes(file.stream.read()).get_docs(Vocab())
    for number, doc in enumerate(docs, 1):
        doc_id = str(doc.user_data.get(file.options.id_field or "id", f"{file.name}:{number}"))
        alone = DocBin(store_user_data=True, docs=[doc]).to_bytes()
        yield Document(file.source, number, doc_id, doc.text, docbin=alone)


Readers = dict[str, Callable[[OpenFile], Iterator[Item]]]
READERS: Readers = {
    "text": read_plain,
    "jsonl": read_json_lines,
    "json": read_json,
    "csv": read_table,
    "xlsx": read_workbook,
    "html": read_html,
    "markdown": read_markdown,
    "docx": partial(read_formatted, docx_text),
    "rtf": partial(read_formatted, rtf_text),
    "epub": partial(read_formatted, epub_text),
    "pdf": partial(read_formatted, pdf_text),
    "subtitles": read_subtitles,
    "parquet": read_parquet,
    "docbin": read_docbin,
    "newsml": read_newsml,
    "gigaword": read_gigaword,
}
_SUFFIXES = {
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv", ".tab"], "csv"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], "xlsx"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".srt", ".vtt"], "subtitles"),
    **dict.fromkeys([".spacy", ".docbin"], "docbin"),
    **{f".{name}": name for name in ("docx", "rtf", "epub", "pdf", "parquet")},
    ".xml": "newsml",
}
_OPENINGS = {
    "gigaword": GIGAWORD_START,
    "html": re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html[\s>])", re.IGNORECASE),
    "rtf": re.compile(r"\{\\rtf"),
    "pdf": re.compile(r"%PDF-"),
    "subtitles": SUBTITLES_START,
}
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_WHOLE_JSON = re.compile(r'\s*(\[\s*\{|\{\s*\n)\s*"')
_INDENTED_ARRAY = re.compile(r"\s*\[\s*\n")
_JSON_RECORD = re.compile(r'\s*\{\s*"')


def check_format(name: str | None) -> None:
    """Raise unless `name` is None or names one of the `READERS`."""
    if name not in (None, *READERS):
        raise NarrativeError(f"format must be one of {', '.join(READERS)}, not {name!r}")


def read_file(file: InputFile, options: ReadOptions, readers: Readers = READERS) -> Iterator[Item]:
    """Yield every document of `file`. What cannot be read comes as `Skipped`, not as an error."""
    source = file.source
    return _checked(
        _read(lambda: file.path.open("rb"), source, file.name, options, readers), source
    )


def read_text(path: str | PathLike[str], options: ReadOptions | None = None) -> str:
    """Return the one document of a file, or of standard input for "-".

    Spaces stand in for a Project Gutenberg header, so that offsets count from the file's start.
    """
    options = options or ReadOptions()
    check_format(options.format)
    source = "standard input" if str(path) == "-" else str(path)
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else open(path, "rb") as stream:
        opener = partial(io.BytesIO, read_whole(stream))  # a pipe cannot go back to its start
    items = _read(opener, source, Path(path).name, options, READERS)
    first, *more = islice(_checked(items, source), 2)
    if isinstance(first, Skipped):
        raise NarrativeError(str(first))
    if more:
        raise NarrativeError(f"{source}: holds several documents; give one, or use extract")
    return " " * first.offset + first.text


def _checked(items: Iterator[Item], source: str) -> Iterator[Item]:
    """Yield `items`, with a failure for each unusable document, and one if there are none."""
    item = None
    for item in items:
        if isinstance(item, Document) and (cause := _why_unusable(item.text)):
            item = Skipped(item.source, item.line, item.id, cause)
        yield item
    if item is None:
        yield Skipped(_escaped_name(source), None, None, "holds no documents")


def _why_unusable(text: str) -> str | None:
    if len(text) > MAX_CHARACTERS:
        return TOO_LONG
    language = foreign_language(text)
    return language and f"not English (its language looks like {language!r})"


def _escaped_name(name: str) -> str:
    """Return a file name with any bytes that are not UTF-8 escaped, as a shard needs it."""
    return name.encode("utf-8", "backslashreplace").decode()


def _read(
    opener: Opener, source: str, name: str, options: ReadOptions, readers: Readers, depth: int = 0
) -> Iterator[Item]:
    """Yield the items of a file that lies inside `depth` archives. An error becomes the last."""
    source, name, line = _escaped_name(source), _escaped_name(name), None
    try:
        with ExitStack() as stack:
            file = OpenFile(stack.enter_context(opener()), source, name, options)
            if decompress := _DECOMPRESSORS.get(suffix := _suffix(name)):
                stream = stack.enter_context(decompress(file.stream))
                file = replace(file, stream=stream, name=name[: -len(suffix)])
            if _suffix(file.name) in ARCHIVES:
                yield from _read_archive(file, readers, depth)
                return
            for item in readers[options.format or _format(file)](file):
                line = item.line
                yield item
    except Exception as error:  # each format's library has errors of its own for a damaged file
        cause = _cause(error)
        yield Skipped(source, line and line + 1, None, f"from here on, {cause}" if line else cause)


def _cause(error: Exception) -> str:
    """Return what to tell the user about an error from a reader."""
    if isinstance(error, zipfile.BadZipFile):  # Word, Excel and EPUB files are zip archives too
        return f"damaged, cut short, locked by a password or in another format: {error}"
    if isinstance(error, ImportError) and (error.name or "").startswith(_EXTRA_MODULES):
        return "this format needs an extra: in the checkout, pip install '.[documents]'"
    if isinstance(error, NarrativeError):
        return str(error)
    return f"unreadable: {describe_error(error)}"


def _read_archive(file: OpenFile, readers: Readers, depth: int) -> Iterator[Item]:
    if depth == DEEPEST_ARCHIVE:
        raise NarrativeError(f"lies inside {depth} other archives; unpack it")
    for name, opener in ARCHIVES[_suffix(file.name)](file.stream):
        if not any(is_hidden(part) for part in PurePosixPath(name).parts if part != ".."):
            yield from _read(
                opener, f"{file.source}/{name}", name, file.options, readers, depth + 1
            )


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _format(file: OpenFile) -> str:
    """Return the name of a file's format, by its suffix and its first bytes."""
    named = _SUFFIXES.get(_suffix(file.name))
    # The markers are ASCII, so dropping all else finds them in any encoding.
    head = peek(file.stream, _OPENING_BYTES).decode("ascii", "ignore").replace("\0", "")
    if named in (None, "newsml"):
        named = next((name for name, start in _OPENINGS.items() if start.match(head)), named)
    if named:
        return "json" if named == "jsonl" and _INDENTED_ARRAY.match(head) else named
    return _format_of_records(file, head) or "text"


def _format_of_records(file: OpenFile, head: str) -> str | None:
    """Return "json", "jsonl" or "csv" if the file's opening `head` is that of such records."""
    if _WHOLE_JSON.match(head):
        return "json"
    if _JSON_RECORD.match(head) or _suffix(file.name) == ".json":
        return "jsonl"
    # Excel saves a sheet "as text" with tabs.
    cells = [fold(cell.strip('"')) for cell in re.split("[\r\n]", head)[0].split("\t")]
    return "csv" if len(cells) > 1 and fold(file.options.text_field) in cells else None
