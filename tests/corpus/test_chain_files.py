import gzip
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.corpus import chain_files
from narrative_spacy.corpus.chain_export import export_chains
from narrative_spacy.corpus.chain_files import read_chains, read_tables
from narrative_spacy.corpus.chain_split import PARTS, split_chains
from narrative_spacy.corpus.chain_tables import SCHEMA, VERSION_KEY, chains_of, whole_documents
from narrative_spacy.corpus.chains import Chains
from narrative_spacy.evaluation.cloze import evaluate
from tests import naive
from tests.naive import chain

NACHOS = """\
### a comment
<DOCNAME>one
<UUID>1234
order->nsubj  eat->nsubj\tpay->prep_for\x20

sauté->dobj
<DOCNAME> empty
<DOCNAME>two
a->b->nsubj
"""
CHAINS = [chain("order eat pay/prep_for"), chain("sauté/dobj"), [("a->b", "nsubj")]]


def shard(documents):
    """A table with every column, from (fingerprint, chains) pairs."""
    rows = [
        {"document": number, "doc_id": "same", "source": "in.txt", "fingerprint": fingerprint}
        | {"chain": c, "character": "Ida", "position": p, "verb": verb, "dep": dep}
        | {"form": f"{verb}s", "particle": "up", "negated": p == 1, "object": f"thing{p}"}
        | {"start": p, "end": p + 1}
        for number, (fingerprint, chains) in enumerate(documents)
        for c, events in enumerate(chains)
        for p, (verb, dep) in enumerate(events)
    ]
    return pa.Table.from_pylist(rows, SCHEMA)


def stories(count):
    return [(f"print{n}", [chain(f"a{n} b"), chain("c d e")]) for n in range(count)]


def write(path, content):
    path.parent.mkdir(exist_ok=True)
    if isinstance(content, pa.Table):
        pq.write_table(content, path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("block", [41, 1 << 20])
@pytest.mark.parametrize(
    "content",
    [
        NACHOS,
        NACHOS.rstrip(),
        NACHOS.replace("\n", "\r\n"),
        NACHOS.replace("\n", "\r"),
        NACHOS.replace("DOCNAME", "docname"),
        NACHOS.encode("utf-8-sig"),
        NACHOS.encode("utf-16"),
        NACHOS.encode("cp1252"),
        gzip.compress(NACHOS.encode(), mtime=0),
    ],
    ids=range(9),
)
def test_nachos_files_as_people_save_them(tmp_path, monkeypatch, content, block):
    monkeypatch.setattr(chain_files, "BLOCK_CHARACTERS", block)
    chains = read_chains(write(tmp_path / "chains.txt", content))
    assert chains.to_lists() == CHAINS
    assert chains.doc_ids[chains.documents].tolist() == ["one", "one", "two"]


def test_chains_without_a_header_are_documents(tmp_path):
    chains = read_chains(write(tmp_path / "x.txt", "a->nsubj\nb->dobj\n<DOCNAME>d\nc->dobj\n"))
    assert chains.doc_ids[chains.documents].tolist() == ["line-1", "line-2", "d"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("x.txt", NACHOS * 9 + "eat->nsubj pay\n", r"x.txt:82: .*'pay'"),
        ("x.txt", "", "x.txt: no chains found"),
        ("x.txt", "<DOCNAME>d\n", "x.txt: no chains found"),
        ("x.txt", "eat->\n", r"x.txt:1: .*'eat->'"),
        ("x.txt", b"\x00\xff\x00\x01" * 9, r"x.txt"),
        ("x.txt.gz", gzip.compress(NACHOS.encode())[:-20], r"x.txt.gz: cannot be read"),
        ("x.txt", "<CLOZE> a->nsubj\n", r"x.txt:1: .*<ANSWER>"),
        ("x.jsonl", '{"events": []}\n\n{"text": "Hi"}\n', r"x.jsonl:3: expected a chain"),
        ("x.jsonl", '{"events": [{"verb": 1, "dep": "x"}]}', r"x.jsonl:1: .*verb cannot be int"),
        ("x.parquet", "junk", r"x.parquet: cannot be read"),
        ("x.parquet", pa.table({"text": ["Hi"]}), r"x.parquet: not a chain shard"),
        ("x.parquet", shard([]).replace_schema_metadata({VERSION_KEY: "9"}), "shard format 9"),
    ],
    ids=range(12),
)
def test_bad_files_are_named(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(chain_files, "BLOCK_CHARACTERS", 64)
    with pytest.raises(NarrativeError, match=message):
        read_chains(write(tmp_path / name, content))


def test_missing_files_and_unfinished_or_empty_folders(tmp_path):
    with pytest.raises(NarrativeError, match="no such file"):
        read_chains(tmp_path / "x")
    with pytest.raises(NarrativeError, match="holds no chain shards"):
        read_chains(tmp_path)
    write(tmp_path / "_extraction.json", "{}")
    with pytest.raises(NarrativeError, match="unfinished"):
        read_chains(tmp_path)


@given(st.lists(naive.corpora, min_size=1, max_size=3), st.integers(1, 20))
def test_batches_may_end_anywhere(documents, size):
    table = shard([(None, chains) for chains in documents])
    tables = whole_documents(map(pa.table, table.to_batches(size)))
    chains = Chains.concatenate(chains_of(rows, words=True) for rows in tables)
    assert chains.to_lists() == [events for document in documents for events in document]
    assert chains.documents.tolist() == [n for n, found in enumerate(documents) for _ in found]
    assert chains.words[:, 3].tolist() == table["object"].to_pylist()


def test_folders_stay_apart_and_bookkeeping_is_ignored(tmp_path):
    for folder, story in zip("ab", stories(2), strict=True):
        write(tmp_path / folder / "0.parquet", shard([story]))
        write(tmp_path / folder / "1.parquet", shard([]))
        write(tmp_path / folder / "_notes.parquet", "junk")
    chains = read_chains([tmp_path / "a", tmp_path / "b", tmp_path / "a/0.parquet"])
    assert chains.documents.tolist() == [0, 0, 1, 1]
    assert chains.words is None


@pytest.mark.parametrize("column", ["document", "verb"])
def test_a_large_shard_saved_in_any_order_reads_the_same(tmp_path, monkeypatch, column):
    monkeypatch.setattr(chain_files, "BATCH_ROWS", 4)
    table = shard(stories(5))
    path = write(tmp_path / "x.parquet", table.sort_by(column))
    assert read_chains(path).to_lists() == chains_of(table, words=False).to_lists()


def test_a_cloze_file_gives_only_its_own_tests(tmp_path):
    test = "<TEST>\n<ANSWER> {}->nsubj\n<INSERT_INDEX> 1\n<CLOZE> x->prep_in a->nsubj b->nsubj\n"
    path = write(tmp_path / "cloze", "<DOCNAME> d\n\n" + test.format("c") + test.format("new"))
    model = ScriptModel.train([chain("c a b"), chain("a b")], rankers=["bigram"], strength=1)
    results = evaluate(model, read_chains(path))
    assert results.lengths.tolist() == [2, 2]
    assert results.ranks["bigram"].tolist() == [1, 4]
    with pytest.raises(NarrativeError, match="cloze tests"):
        ScriptModel.train(read_chains(path))


@pytest.mark.parametrize("name", ["x.jsonl", "x.jsonl.gz"])
def test_json_lines_keep_every_column(tmp_path, name):
    table = shard(stories(3))
    assert export_chains(write(tmp_path / "x.parquet", table), tmp_path / name) == len(table)
    assert pa.concat_tables(read_tables(tmp_path / name)).equals(table)


@pytest.mark.parametrize("name", ["x.txt", "x.txt.gz"])
def test_nachos_export_loses_no_chain(tmp_path, name):
    table = shard([(None, [[("<3", "nsubj"), ("ad lib", "dobj")], chain("###")]), *stories(1)])
    export_chains(write(tmp_path / "x.parquet", table), tmp_path / name)
    chains = read_chains(tmp_path / name)
    assert chains.to_lists() == [chain("<3 ad_lib/dobj"), chain("###"), *stories(1)[0][1]]
    assert chains.documents.tolist() == [0, 0, 1, 1]


def test_nachos_reads_only_events_from_an_export(tmp_path):
    export_chains(write(tmp_path / "x.txt", NACHOS), tmp_path / "out.txt")
    lines = (tmp_path / "out.txt").read_text("utf-8").splitlines()
    # Nachos takes every other line for a chain, even a blank one.
    chains = [line.split() for line in lines if not line.startswith(("###", "<DOCNAME>"))]
    assert chains == [[f"{verb}->{dep}" for verb, dep in events] for events in CHAINS]


@pytest.mark.parametrize(("name", "pack"), [("old.txt", bytes), ("old.txt.gz", gzip.compress)])
def test_an_export_of_release_0_2_is_read_and_replaced_by_the_same_chains(tmp_path, name, pack):
    old = write(tmp_path / name, pack(b"<DOCNAME>d\n<WRITTEN_BY>narrative-spacy\na->nsubj\n"))
    assert read_chains(old).to_lists() == [chain("a")]
    with pytest.raises(NarrativeError, match="may hold your changes"):
        export_chains(write(tmp_path / "x.txt", "<DOCNAME>d\nb->nsubj\n"), old)
    assert read_chains(old).to_lists() == [chain("a")]
    export_chains(write(tmp_path / "x.txt", "<DOCNAME>d\na->nsubj\n"), old)
    assert export_chains(write(tmp_path / "x.txt", NACHOS), old) == 5


def test_inputs_are_never_overwritten(tmp_path):
    path = write(tmp_path / "x.txt", NACHOS)
    with pytest.raises(NarrativeError, match="is also an input"):
        export_chains(path, path)
    with pytest.raises(NarrativeError, match="must end in"):
        export_chains(path, tmp_path / "x.csv")
    split_chains(write(tmp_path / "x.parquet", shard(stories(9))), tmp_path / "out")
    with pytest.raises(NarrativeError, match="holds an input"):
        split_chains(tmp_path / "out/train", tmp_path / "out")


def test_a_split_is_whole_stable_and_keeps_reprints_together(tmp_path):
    def split(documents, **options):
        split_chains(write(tmp_path / "x.parquet", shard(documents)), tmp_path / "out", **options)
        tables = [pq.read_table(tmp_path / "out" / part).drop(["document"]) for part in PARTS]
        rows = pa.concat_tables(tables).to_pylist()
        original = shard(documents).drop(["document"]).to_pylist()
        assert sorted(map(json.dumps, rows)) == sorted(map(json.dumps, original))
        return [set(table["fingerprint"].to_pylist()) for table in tables]

    parts = split(stories(30))
    assert list(map(len, parts)) == [24, 3, 3]
    assert split(stories(30)[::-1] + stories(30)) == parts
    assert split(stories(30), seed=1) != parts
    assert list(map(len, split(stories(3)))) == [1, 1, 1]
    with pytest.raises(NarrativeError, match="too few documents"):
        split(stories(2) * 2)


def test_a_split_that_the_user_has_edited_is_not_replaced(tmp_path):
    source = write(tmp_path / "x.parquet", shard(stories(9)))
    split_chains(source, tmp_path / "out")
    [path] = (tmp_path / "out/train").iterdir()
    pq.write_table(pq.read_table(path).slice(0, 2), path)
    with pytest.raises(NarrativeError, match=r"train/chains-000000\.parquet: may hold your"):
        split_chains(source, tmp_path / "out")
    assert len(pq.read_table(path)) == 2


def test_nachos_reprints_are_known_by_their_events(tmp_path):
    text = "".join(f"<DOCNAME>{n}\nv{n % 10}->nsubj w->dobj\n" for n in range(50))
    counts = split_chains(write(tmp_path / "x.txt", text), tmp_path / "out")
    assert counts == {"train": 40, "dev": 5, "test": 5}
    assert len({events[0] for events in read_chains(tmp_path / "out/test").to_lists()}) == 1
