import random

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.corpus.chain_export import export_chains
from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.corpus.chain_split import PARTS, split_chains
from narrative_spacy.corpus.chain_tables import SCHEMA
from narrative_spacy.corpus.document_keys import fingerprint, fingerprints
from narrative_spacy.corpus.reprints import first_printings, is_among, training_keys
from tests.naive import chain

CURLY = "“I don’t,” said the café’s \ufb01rst cook—and left…"
STRAIGHT = "\"I don't,\" said the cafe\u0301's  first cook--and left..."


def shard(path, documents, *, released=False):
    """From (id, text, events). `released` gives the fingerprints and columns of release 0.1.0."""
    rows = []
    for number, (doc_id, text, events) in enumerate(documents):
        folded, literal = fingerprints(text)
        key = {"fingerprint": (released and literal) or folded, "literal_fingerprint": literal}
        rows += [
            {"document": number, "doc_id": doc_id, "chain": 0, "position": position}
            | {"verb": verb, "dep": dep, **key}
            for position, (verb, dep) in enumerate(chain(events))
        ]
    table = pa.Table.from_pylist(rows, SCHEMA)
    pq.write_table(table.drop_columns(["literal_fingerprint"] * released), path)
    return path


def test_typography_does_not_change_a_fingerprint():
    assert fingerprint(CURLY) == fingerprint(STRAIGHT) != fingerprint(STRAIGHT + "x")


def test_the_released_fingerprint_is_kept():
    assert fingerprints("Nina sang.") == ("45640a167330149b", None)
    assert fingerprints("Nina didn’t.")[1] == "b130f1cef139af92"


@pytest.mark.parametrize(("old_model", "old_test"), [(True, False), (False, True), (True, True)])
def test_a_model_knows_its_documents_in_old_and_new_shards(tmp_path, old_model, old_test):
    train = shard(tmp_path / "a.parquet", [("a", CURLY, "say leave")], released=old_model)
    documents = [("b", CURLY, "say go"), ("a", "Another text", "say leave")]
    test = shard(tmp_path / "b.parquet", documents, released=old_test)
    ScriptModel.train(train, rankers=[]).save(tmp_path / "model")
    known = ScriptModel.load(tmp_path / "model").was_trained_on(read_chains(test))
    assert known.tolist() == [True, False]


def test_without_fingerprints_a_document_is_its_id_and_events(tmp_path):
    many, few = [f"v{n}->nsubj" for n in range(20)], "a->nsubj b->nsubj"
    (tmp_path / "train").write_text(f"<DOCNAME>1\n{few}\n<DOCNAME>2\n{' '.join(many)}\n")
    tests = [(1, few), (3, few), (4, " ".join(many)), (2, " ".join(many[::-1]))]
    (tmp_path / "test").write_text("".join(f"<DOCNAME>{n}\n{line}\n" for n, line in tests))
    keys = training_keys(read_chains(tmp_path / "train"))
    assert is_among(read_chains(tmp_path / "test"), keys).tolist() == [1, 0, 0, 0]


def test_a_shard_and_its_export_know_each_other(tmp_path):
    shards = read_chains(shard(tmp_path / "a.parquet", [("1", "A", "a b"), ("2", "B", "c d")]))
    (tmp_path / "b.txt").write_text("<DOCNAME>1\na->nsubj b->nsubj\n<DOCNAME>2\nc->nsubj\n")
    export = read_chains(tmp_path / "b.txt")
    assert is_among(export, training_keys(shards)).tolist() == [True, False]
    assert is_among(shards, training_keys(export)).tolist() == [True, False]


def test_two_extractions_count_once_and_a_corpus_keeps_its_own_reprints(tmp_path, caplog):
    first = shard(tmp_path / "a.parquet", [("1", CURLY, "a b"), ("2", CURLY, "a b")])
    second = shard(tmp_path / "b.parquet", [("x", STRAIGHT, "a b"), ("y", "New", "a c")])
    assert read_chains([first, second]).doc_ids.tolist() == ["1", "2", "y"]
    assert caplog.messages == ["left out 1 document that the input holds twice"]
    assert sum(split_chains([first, second], tmp_path / "parts", dev=0).values()) == 3


LONG = " ".join(f"v{n}" for n in range(25))


@pytest.mark.parametrize("ids", ["aa", "ab"])
def test_two_texts_with_the_same_events_are_two_documents_in_one_part(tmp_path, caplog, ids):
    others = [(str(n), str(n), f"a{n} b") for n in range(9)]
    john = shard(tmp_path / "john.parquet", [(ids[0], "John said he would", LONG), *others])
    mary = shard(tmp_path / "mary.parquet", [(ids[1], "Mary said she would", LONG)])
    assert read_chains([john, mary]).to_lists().count(chain(LONG)) == 2
    for seed in range(4):
        split_chains([john, mary], tmp_path / "parts", dev=0.3, test=0.3, seed=seed)
        parts = [read_chains(tmp_path / "parts" / name).to_lists() for name in PARTS]
        assert sorted(part.count(chain(LONG)) for part in parts) == [0, 0, 2]
    assert caplog.messages == []


@pytest.mark.parametrize("events", ["a b", LONG])
def test_an_export_is_a_copy_of_its_own_document_only(tmp_path, events):
    john = shard(tmp_path / "john.parquet", [("john", "John said he would", events)])
    mary = shard(tmp_path / "mary.parquet", [("mary", "Mary said she would", events)])
    export_chains(john, tmp_path / "john.txt")
    assert read_chains([mary, tmp_path / "john.txt"]).doc_ids.tolist() == ["mary", "john"]
    both = read_chains([tmp_path / "john.txt", john, mary])
    assert both.doc_ids.tolist() == ["john", "mary"]
    assert all(both.fingerprints)


def test_in_nachos_files_only_a_long_document_is_known_under_another_id(tmp_path):
    lines = {"long": LONG.replace(" ", "->nsubj ") + "->nsubj", "short": "a->nsubj"}
    for file, suffix in [("a", 1), ("b", 2), ("c", 1)]:
        text = "".join(f"<DOCNAME>{name}{suffix}\n{line}\n" for name, line in lines.items())
        (tmp_path / file).write_text(text)
    found = read_chains([tmp_path / file for file in "abc"])
    assert found.doc_ids.tolist() == ["long1", "short1", "short2"]


@pytest.mark.parametrize("seed", range(3))
def test_a_split_keeps_old_and_new_reprints_together(tmp_path, seed):
    def stories(text, name):
        return [(f"{name}{n}", f"{text} {n}", f"a{n} b") for n in range(12)]

    old = shard(tmp_path / "old.parquet", stories(CURLY, "old"), released=True)
    new = shard(tmp_path / "new.parquet", stories(CURLY, "new") + stories(STRAIGHT, "plain"))
    pd.concat(map(pd.read_parquet, [old, new])).to_parquet(tmp_path / "all.parquet")
    split_chains(tmp_path / "all.parquet", tmp_path / "parts", dev=0.25, test=0.25, seed=seed)
    parts = [read_chains(tmp_path / "parts" / name) for name in PARTS]
    assert [len(part) for part in parts] == [18, 9, 9]
    assert [len({events[0] for events in part.to_lists()}) for part in parts] == [6, 3, 3]


@given(st.lists(st.lists(st.integers(0, 12), min_size=3, max_size=3), min_size=1, max_size=9))
def test_first_printings_are_connected_components(rows):
    linked = [[bool(set(a) & set(b) - {0}) for b in rows] for a in rows]
    labels = connected_components(np.array(linked))[1].tolist()
    assert first_printings(np.array(rows, np.uint64)).tolist() == [*map(labels.index, labels)]


@pytest.mark.parametrize("shuffled", [False, True])
def test_tables_joined_in_pandas_keep_their_stories_apart(tmp_path, shuffled):
    first = shard(tmp_path / "a.parquet", [("1", "A", "a b"), ("2", "B", "c d")])
    second = shard(tmp_path / "b.parquet", [("1", "C", "e f g")])
    joined = pd.concat(map(pd.read_parquet, [first, second]))
    (joined.sample(frac=1, random_state=0) if shuffled else joined).to_parquet(first)
    assert sorted(read_chains(first).to_lists()) == [chain("a b"), chain("c d"), chain("e f g")]


def test_joined_stories_with_one_id_are_told_apart_by_their_order_or_refused(tmp_path):
    paths = [shard(tmp_path / name, [("1", name, name)]) for name in ("a b", "e f g")]
    joined = pd.concat(map(pd.read_parquet, paths)).drop(columns="fingerprint")
    joined.to_parquet(paths[0])
    assert read_chains(paths[0]).to_lists() == [chain("a b"), chain("e f g")]
    joined.sort_values("position").to_parquet(paths[0])
    with pytest.raises(NarrativeError, match=r"a b: .*documents called '1' are mixed"):
        read_chains(paths[0])


def test_a_table_joined_to_itself_counts_once(tmp_path):
    path = shard(tmp_path / "a.parquet", [("1", "A", "a b")])
    pd.concat([pd.read_parquet(path)] * 2).to_parquet(path)
    assert read_chains(path).to_lists() == [chain("a b")]


def test_no_flipped_bit_changes_the_chains_unnoticed(tmp_path):
    stories = [(str(n), str(n), f"a{n} b c{n % 7}") for n in range(200)]
    split_chains(shard(tmp_path / "a.parquet", stories), tmp_path / "parts")
    [path] = (tmp_path / "parts/train").iterdir()
    content, expected, refused = path.read_bytes(), read_chains(path).to_lists(), 0
    for bit in random.Random(0).sample(range(8 * len(content)), 300):
        damaged = bytearray(content)
        damaged[bit // 8] ^= 1 << bit % 8
        path.write_bytes(damaged)
        try:
            assert read_chains(path).to_lists() == expected
        except NarrativeError as error:
            refused += str(path) in str(error)
    assert refused > 290


def test_a_shard_that_is_filtered_and_saved_again_is_not_damaged(tmp_path):
    stories = [(str(n), str(n), "a b c") for n in range(3)]
    split_chains(shard(tmp_path / "a.parquet", stories), tmp_path / "parts")
    [path] = (tmp_path / "parts/train").iterdir()
    for table in (pq.read_table(path), pq.ParquetFile(path).read()):
        pq.write_table(table.slice(0, 2), tmp_path / "b.parquet")
        assert read_chains(tmp_path / "b.parquet").to_lists() == [chain("a b")]
