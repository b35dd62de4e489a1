"""Texts and their shards, as the scenes and next events that the reader trains on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import spacy

from narrative_spacy.corpus.chain_files import read_tables
from narrative_spacy.corpus.ragged import offsets_of, run_starts
from narrative_spacy.prediction.reader.reader import GapReader
from narrative_spacy.prediction.reader.scenes import DENIED, NOBODY, ROLE_MARKS, SceneMark, Stories
from narrative_spacy.prediction.reader.words import head_spelling

AHEAD = 4  # the events after a scene that training asks for
NONE = -1
_COLUMNS = ("doc_id", "character", "head", "negated", "start", "object_chain", "mentions")
_CHUNK = re.compile(r"(\n\s*\n)|--|(?:[^\s_-]|-(?!-))+")
_STOPS, _CLOSERS = (".", "!", "?"), ('"', "'", ")")
_CONJUNCTIONS = ("and", "but", "so", "then", ";")


class Events(NamedTuple):
    """Subjects' and objects' events in the order of their chains.

    keys: the reader's verb id times two, plus 1 for `dobj`.
    objects: the entity that is a subject's object, or NOBODY.
    """

    entities: np.ndarray
    places: np.ndarray
    keys: np.ndarray
    objects: np.ndarray
    is_denied: np.ndarray


@dataclass(frozen=True)
class SceneCorpus:
    """Example `i` asks what follows for `entities[i]` after the words before `cuts[i]`.

    A cut is at the end of a sentence, or else `is_inside` one, before a conjunction.
    following: (examples, AHEAD) the rows of `events` that follow, or NONE.
    """

    stories: Stories
    events: Events
    entities: np.ndarray
    cuts: np.ndarray
    is_inside: np.ndarray
    following: np.ndarray

    @classmethod
    def read(cls, texts: Mapping[str, str], shards: Path, reader: GapReader) -> "SceneCorpus":
        """`texts` holds the text of each of the shards' documents, by id."""
        table = pa.concat_tables(read_tables(shards, _COLUMNS))
        ids = table["doc_id"].to_numpy()
        listed = dict.fromkeys(ids.tolist())
        words, offsets, paragraphs = _split("".join(f"{texts[id]}\n\n" for id in listed), reader)
        firsts = offsets_of([len(texts[id]) + 2 for id in listed]).tolist()
        first_of = dict(zip(listed, firsts, strict=False))
        shifts = np.array([first_of[id] for id in ids.tolist()])
        stories, events = _stories(table, shifts, words, offsets, paragraphs, reader)
        opens_sentence = np.diff(stories.sentences, prepend=-1) > 0
        places = np.arange(len(words))
        latest_verb = np.maximum.accumulate(np.isin(places, events.places) * places)
        joins = np.isin(words, reader.encode(_CONJUNCTIONS))
        joins &= stories.sentences[latest_verb] == stories.sentences
        cuts = np.maximum.accumulate((opens_sentence | joins) * places)[events.places]
        rows = run_starts(events.entities, cuts)
        rows = rows[stories.last_mentions(events.entities[rows], cuts[rows]) >= 0]
        ahead = rows[:, None] + np.arange(AHEAD)
        is_own = np.append(events.entities, [NOBODY] * AHEAD)[ahead] == events.entities[rows, None]
        following, cuts = np.where(is_own, ahead, NONE), cuts[rows]
        return cls(stories, events, events.entities[rows], cuts, ~opens_sentence[cuts], following)


def _split(text: str, reader: GapReader) -> tuple[np.ndarray, ...]:
    """(words,) each word's id, its offset in `text` and its paragraph's number."""
    tokenizer = spacy.blank("en").tokenizer

    @cache
    def split(chunk: str) -> tuple[list[int], list[int]]:
        tokens = tokenizer(chunk)
        return reader.encode(t.text for t in tokens).tolist(), [t.idx for t in tokens]

    words: list[int] = []
    offsets: list[int] = []
    breaks = []
    for match in _CHUNK.finditer(text):
        if match[1]:
            breaks.append(match.start())
            continue
        ids, within = split(match[0])
        words += ids
        offsets += map(match.start().__add__, within)
    return np.array(words, np.int32), np.array(offsets), np.searchsorted(breaks, offsets)


def _sentences(words: np.ndarray, paragraphs: np.ndarray, reader: GapReader) -> np.ndarray:
    """Each word's sentence. One ends with a stop, or with a closing mark after a stop."""
    stops = np.isin(words, reader.encode(_STOPS))
    closes = np.roll(stops, 1) & np.isin(words, reader.encode(_CLOSERS))
    ends = stops & ~np.roll(closes, -1) | closes
    return np.cumsum(np.roll(ends, 1) | (np.diff(paragraphs, prepend=0) > 0))


def _stories(
    table: pa.Table,
    shifts: np.ndarray,
    words: np.ndarray,
    offsets: np.ndarray,
    paragraphs: np.ndarray,
    reader: GapReader,
) -> tuple[Stories, Events]:
    """`shifts` holds, for each row of `table`, the offset of its text among all the texts."""
    documents, chains = table["document"].to_numpy(), table["chain"].to_numpy()
    stride = int(chains.max()) + 1
    numbers = documents.astype(np.int64) * stride
    listed, first_rows, entities = np.unique(numbers + chains, True, True)
    names = (table[column].take(first_rows).to_pylist() for column in ("character", "head"))
    heads = reader.encode(map(head_spelling, *names))

    mentions = table["mentions"].combine_chunks()
    rows = pc.list_parent_indices(mentions).to_numpy()
    last_words = offsets.searchsorted(shifts[rows] + mentions.flatten().field("end").to_numpy()) - 1
    places = offsets.searchsorted(shifts + table["start"].to_numpy(), "right") - 1
    roles = np.array(
        [ROLE_MARKS.get(dep, SceneMark.AS_OBLIQUE) for dep in table["dep"].to_pylist()]
    )
    is_denied = table["negated"].to_numpy().astype(bool)
    marks = np.hstack(
        [
            [entities[rows], last_words, np.full(len(rows), SceneMark.MENTION)],
            [entities, places, roles + DENIED * is_denied],
        ]
    )
    stories = Stories(words, _sentences(words, paragraphs, reader), paragraphs, heads, marks)

    verbs = np.array([reader.verb_ids.get(verb, NONE) for verb in table["verb"].to_pylist()])
    object_chains = table["object_chain"].fill_null(NOBODY).to_numpy()
    objects = np.where(object_chains < 0, NOBODY, listed.searchsorted(numbers + object_chains))
    kept = np.flatnonzero((verbs != NONE) & (roles != SceneMark.AS_OBLIQUE))
    kept = kept[np.lexsort((places[kept], entities[kept]))]
    keys = 2 * verbs + (roles == SceneMark.AS_OBJECT)
    return stories, Events(*(each[kept] for each in (entities, places, keys, objects, is_denied)))
