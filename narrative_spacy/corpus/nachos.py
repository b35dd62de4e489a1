"""The text formats of Nachos (Rudinger et al. 2015): chain files and cloze-test files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from narrative_spacy.corpus.chain_tables import malformed
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.ragged import offsets_of, run_starts
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.kinds import NACHOS_SIGNATURES

DOCNAME, ARROW, COMMENT = "<DOCNAME>", "->", "###"
_CLOZE_LINE = re.compile(r"<(DOCNAME|ANSWER|INSERT_INDEX|CLOZE)>(.*)", re.IGNORECASE)
_UP_TO_LAST_DOCUMENT = re.compile(f".*^(?={DOCNAME})", re.IGNORECASE | re.DOTALL | re.MULTILINE)


def read_nachos(blocks: Iterable[str], path: Path) -> Iterator[Chains]:
    """Yield the chains of whole documents, given a chain file as blocks of whole lines.

    A chain before the first <DOCNAME> is a document of its own.
    """
    first_line = 1
    for text in _whole_documents(blocks):
        lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
        yield _parse(lines, path, first_line, is_ascii=text.isascii())
        first_line += len(lines) - 1


def _whole_documents(blocks: Iterable[str]) -> Iterator[str]:
    """Yield the same text in pieces that never end inside a document."""
    unfinished: list[str] = []
    for block in blocks:
        if match := _UP_TO_LAST_DOCUMENT.match(block):
            yield "".join([*unfinished, block[: match.end()]])
            unfinished = [block[match.end() :]]
        elif unfinished:
            unfinished.append(block)
        else:
            yield block
    yield "".join(unfinished)


def _parse(lines: pa.Array, path: Path, first_line: int, *, is_ascii: bool) -> Chains:
    """Return the chains in `lines`, the first of which has the number `first_line` in its file."""
    is_tag = _mask(pc.starts_with(lines, "<"))
    trimmed = pc.utf8_trim_whitespace(lines)
    is_blank = pc.binary_length(trimmed).to_numpy() == 0
    is_chain = ~(is_blank | is_tag | _mask(pc.starts_with(lines, COMMENT)))
    chain_lines = np.flatnonzero(is_chain)
    split = pc.ascii_split_whitespace if is_ascii else pc.utf8_split_whitespace
    tokens = split(trimmed.filter(is_chain))
    encoded = pc.dictionary_encode(tokens.flatten())
    events = encoded.indices.to_numpy()
    offsets = offsets_of(pc.list_value_length(tokens).to_numpy())

    distinct = encoded.dictionary.to_pylist()
    types = [_event(token) for token in distinct]
    if None in types:
        bad = types.index(None)
        chain = np.searchsorted(offsets, np.argmax(events == bad), side="right") - 1
        raise _malformed(path, first_line + chain_lines[chain], distinct[bad])

    header_lines, names = _headers(lines, is_tag)
    headers_before = np.searchsorted(header_lines, chain_lines)
    unnamed = int((headers_before == 0).sum())
    ids = [f"line-{first_line + line}" for line in chain_lines[:unnamed].tolist()]
    doc_ids = np.concatenate([np.array(ids, object), names])
    return Chains(
        types=types,  # type: ignore[arg-type]
        events=events,
        offsets=offsets,
        documents=np.concatenate([np.arange(unnamed), headers_before[unnamed:] - 1 + unnamed]),
        doc_ids=doc_ids,
        fingerprints=np.full(len(doc_ids), None),
    )


def _headers(lines: pa.Array, is_tag: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices of the <DOCNAME> lines, and the id on each."""
    tags = lines.filter(is_tag)
    openings = pc.ascii_upper(pc.utf8_slice_codeunits(tags, 0, len(DOCNAME)))
    is_header = _mask(pc.equal(openings, DOCNAME))
    names = pc.utf8_trim_whitespace(pc.utf8_slice_codeunits(tags.filter(is_header), len(DOCNAME)))
    return np.flatnonzero(is_tag)[is_header], names.to_numpy(zero_copy_only=False)


def _mask(values: pa.Array) -> np.ndarray:
    return values.to_numpy(zero_copy_only=False)


def _event(token: str) -> tuple[str, str] | None:
    """Return the (verb, dep) of "verb->dep", or None for any other token."""
    verb, _, dep = token.rpartition(ARROW)
    return (verb, dep) if verb and dep else None


def _malformed(path: Path, line: int, token: str) -> NarrativeError:
    return malformed(path, line, f"events like verb->dep, not {token[:40]!r}")


def write_nachos(table: pa.Table) -> str:
    """Return whole documents as Nachos text. Whitespace inside an event becomes an underscore.

    Document 0 gets a comment that tells our export from other files in the same format.
    """
    document, chain = table["document"].to_numpy(), table["chain"].to_numpy()
    starts = run_starts(document, chain)
    events = pc.binary_join_element_wise(table["verb"], table["dep"], ARROW).combine_chunks()
    events = pc.replace_substring_regex(events, r"[\s\pZ\pC]", "_")
    chains = pc.binary_join(pa.ListArray.from_arrays(np.append(starts, len(events)), events), " ")
    # Indent a chain whose first verb, such as "<3", would be read as a tag or a comment.
    lines = pc.replace_substring_regex(chains, f"^(<|{COMMENT})", r" \1").to_pylist()
    firsts = run_starts(document[starts])
    for first, name in zip(firsts, table["doc_id"].take(starts[firsts]).to_pylist(), strict=True):
        signature = NACHOS_SIGNATURES[0].decode() if document[starts[first]] == 0 else ""
        lines[first] = f"{DOCNAME}{' '.join(name.split())}\n{signature}{lines[first]}"
    return "".join(f"{line}\n" for line in lines)


def read_cloze(lines: Iterable[str], path: Path) -> Chains:
    """Return a chain for each test, with the answer put back and marked as `tested`."""
    chains: list[list] = []
    documents, indices, names = [], [], [""]
    fields: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        match = _CLOZE_LINE.match(line)
        if not match:
            continue
        tag, value = match[1].upper(), match[2].strip()
        if tag == "DOCNAME":
            names.append(value)
        fields[tag] = value
        if tag != "CLOZE":
            continue
        events, index = _cloze_test(fields, path, number)
        chains.append(events)
        documents.append(len(names) - 1)
        indices.append(index)
        fields = {}
    found = Chains.from_lists(chains)
    tested = np.zeros(len(found.events), bool)
    tested[found.offsets[:-1] + np.array(indices, np.int64)] = True
    return replace(
        found,
        documents=np.array(documents, np.int64),
        doc_ids=np.array(names, object),
        fingerprints=np.full(len(names), None),
        literal_fingerprints=None,
        named=True,
        words=None,
        tested=tested,
    )


def _cloze_test(fields: dict[str, str], path: Path, line: int) -> tuple[list, int]:
    """Return one test's events with the answer put back, and the answer's index among them."""
    tokens, index = fields["CLOZE"].split(), fields.get("INSERT_INDEX", "")
    if "ANSWER" not in fields or not index.isdecimal() or int(index) > len(tokens):
        raise NarrativeError(
            f"{path}:{line}: a <CLOZE> line needs an <ANSWER> before it, "
            f"and an <INSERT_INDEX> from 0 to {len(tokens)}"
        )
    tokens.insert(int(index), fields["ANSWER"])
    events = [_event(token) for token in tokens]
    if None in events:
        raise _malformed(path, line, tokens[events.index(None)])
    return events, int(index)
