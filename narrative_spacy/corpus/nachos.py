"""The text formats of Nachos (Rudinger et al. 2015): chain files and cloze-test files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from narrative_spacy.errors import NarrativeError
from narrative_spacy.model.chains import Chains
from narrative_spacy.model.ragged import offsets_of, run_starts

DOCNAME, ARROW = "<DOCNAME>", "->"
BLOCK = 1 << 23  # characters read at a time
_CLOZE_LINE = re.compile(r"<(DOCNAME|ANSWER|INSERT_INDEX|CLOZE)>(.*)", re.IGNORECASE)


def read_nachos(text: TextIO, path: Path) -> Iterator[Chains]:
    """Whole documents, a block at a time. A chain before any <DOCNAME> is a document of its own."""
    first_line, rest = 1, ""
    while block := text.read(max(BLOCK, len(rest))):
        block = rest + block + text.readline()
        # The last document may go on in the next block.
        names = (block.rfind(f"\n{name}") for name in (DOCNAME, DOCNAME.lower()))
        cut = max(names) + 1
        if cut:
            yield _parse(block[:cut], path, first_line)
            first_line += block.count("\n", 0, cut)
        rest = block[cut:]
    yield _parse(rest, path, first_line)


def _parse(block: str, path: Path, first_line: int) -> Chains:
    lines = pc.split_pattern(pa.array([block], pa.large_string()), "\n").flatten()
    tagged = _mask(pc.starts_with(lines, "<"))
    tags = lines.filter(tagged)
    opens = _mask(pc.equal(pc.ascii_upper(pc.utf8_slice_codeunits(tags, 0, len(DOCNAME))), DOCNAME))
    names = pc.utf8_trim_whitespace(pc.utf8_slice_codeunits(tags.filter(opens), len(DOCNAME)))
    opening_lines = np.flatnonzero(tagged)[opens]

    trimmed = pc.utf8_trim_whitespace(lines)
    filled = pc.binary_length(trimmed).to_numpy() > 0
    is_chain = filled & ~tagged & ~_mask(pc.starts_with(lines, "###"))
    chain_lines = np.flatnonzero(is_chain)
    split = pc.ascii_split_whitespace if block.isascii() else pc.utf8_split_whitespace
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

    opened = np.searchsorted(opening_lines, chain_lines)
    loose = int((opened == 0).sum())
    ids = [f"line-{first_line + line}" for line in chain_lines[:loose].tolist()]
    doc_ids = np.concatenate([np.array(ids, object), names.to_numpy(zero_copy_only=False)])
    return Chains(
        types=types,  # type: ignore[arg-type]
        events=events,
        offsets=offsets,
        documents=np.concatenate([np.arange(loose), opened[loose:] - 1 + loose]),
        doc_ids=doc_ids,
        fingerprints=np.full(len(doc_ids), None),
    )


def _mask(values: pa.Array) -> np.ndarray:
    return values.to_numpy(zero_copy_only=False)


def _event(token: str) -> tuple[str, str] | None:
    verb, _, dep = token.rpartition(ARROW)
    return (verb, dep) if verb and dep else None


def _malformed(path: Path, line: int, token: str) -> NarrativeError:
    return NarrativeError(f"{path}:{line}: expected events like verb->dep, not {token[:40]!r}")


def write_nachos(table: pa.Table) -> str:
    """Whole documents as Nachos text. Whitespace inside an event becomes an underscore."""
    document, chain = table["document"].to_numpy(), table["chain"].to_numpy()
    starts = run_starts(document, chain)
    events = pc.binary_join_element_wise(table["verb"], table["dep"], ARROW).combine_chunks()
    events = pc.replace_substring_regex(events, r"[\s\pZ\pC]", "_")
    lines = pc.binary_join(pa.ListArray.from_arrays(np.append(starts, len(table)), events), " ")
    # A space keeps a verb such as "<3" from hiding its line.
    lines = pc.replace_substring_regex(lines, "^(<|###)", r" \1").to_pylist()
    firsts = run_starts(document[starts])
    for first, name in zip(firsts, table["doc_id"].take(starts[firsts]).to_pylist(), strict=True):
        lines[first] = f"{DOCNAME}{' '.join(name.split())}\n{lines[first]}"
    return "".join(f"{line}\n" for line in lines)


def read_cloze(text: TextIO, path: Path) -> Iterator[tuple[int, list[tuple[str, str]], int]]:
    """Each test's document number, its chain with the answer put back, and the answer's index."""
    document, fields = 0, {}
    for number, line in enumerate(text, 1):
        match = _CLOZE_LINE.match(line)
        if not match:
            continue
        tag, value = match[1].upper(), match[2].strip()
        document += tag == "DOCNAME"
        fields[tag] = value
        if tag != "CLOZE":
            continue
        tokens, index = value.split(), fields.get("INSERT_INDEX", "")
        if "ANSWER" not in fields or not index.isdecimal() or int(index) > len(tokens):
            raise NarrativeError(
                f"{path}:{number}: a <CLOZE> line needs an <ANSWER> before it, "
                f"and an <INSERT_INDEX> from 0 to {len(tokens)}"
            )
        tokens.insert(int(index), fields["ANSWER"])
        events = [_event(token) for token in tokens]
        if None in events:
            raise _malformed(path, number, tokens[events.index(None)])
        yield document, events, int(index)  # type: ignore[misc]
        fields = {}
