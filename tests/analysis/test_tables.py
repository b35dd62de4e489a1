import csv

import pandas as pd
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from narrative_spacy import NarrativeError, ScriptModel, extract, table
from narrative_spacy.analysis.story_tables import STORY_TABLES
from narrative_spacy.analysis.tables import export_table
from narrative_spacy.cli.app import app
from narrative_spacy.corpus.chain_export import export_chains
from narrative_spacy.corpus.chain_split import split_chains

TEXTS = [
    """CHAPTER I

Mary Holt baked a pie. Tom stole it from her, and he fled.

"I have eaten the pie, Mary," said Tom.

CHAPTER II

"You will hang," said Mary. She did not forgive him.
""",
    'The miller sold a horse. "I cheated the buyer," he said.',
]
NAMES = ["doc_id", "source", "text", "surprise", "expectedness"]


@pytest.fixture(scope="module")
def docs(nlp):
    return list(nlp.pipe(TEXTS))


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for name, text in zip(("a.txt", "b.txt"), TEXTS, strict=True):
        (folder / name).write_text(text)
    extract([str(folder / "a.txt"), str(folder / "b.txt")], folder / "chains", workers=1)
    return folder / "chains"


def rows(source, name, *columns):
    found = table(source, name)
    kept = columns or [column for column in found.column_names if column not in NAMES]
    return [tuple(row.values()) for row in found.select(kept).to_pylist()]


def test_events_know_their_place_and_their_participants(docs):
    columns = "character", "verb", "dep", "realis", "section_title", "speaker", "object_chain"
    found = rows(docs[0], "events", *columns)
    chains = {name: number for number, name in rows(docs[0], "characters", "chain", "character")}
    assert ("Tom", "steal", "nsubj", True, "CHAPTER I", None, chains["pie"]) in found
    assert ("Tom", "hang", "nsubj", False, "CHAPTER II", next(iter(chains)), None) in found


def test_the_tables_agree_with_the_views(docs):
    [doc, _], chains = docs, docs[0]._.event_chains
    assert rows(doc, "characters", "character", "aliases", "gender", "mentions", "events") == [
        (each.name, each.aliases, each.gender, len(each.mentions), len(each.events))
        for each in chains
    ]
    assert rows(doc, "mentions", "character", "text") == [
        (each.name, span.text) for each in chains for span in each.mentions
    ]
    assert rows(doc, "quotes", "text", "speaker", "section") == [
        (quote.span.text, quote.speaker.name, section)
        for quote, section in zip(doc._.quotes, (0, 1), strict=True)
    ]
    assert rows(doc, "events", "mention_start", "surprise") == [
        (event.mention.start_char, event.surprise) for each in chains for event in each.events
    ]


@pytest.mark.parametrize("name", STORY_TABLES)
def test_every_store_gives_the_table_of_the_docs(name, docs, shards, tmp_path):
    export_chains(shards, tmp_path / "chains.jsonl")
    split_chains(shards, tmp_path / "split", dev=0, test=0)
    pd.read_parquet(shards).sample(frac=1, random_state=0).to_parquet(tmp_path / "pandas.parquet")
    stores = [tmp_path / each for each in ("chains.jsonl", "split/train", "pandas.parquet")]
    for source in (shards, *stores):
        assert rows(source, name) == rows(docs, name) != []


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("events", "Tom stole it from her, and he fled."),
        ("mentions", "The miller sold a horse."),
        ("quotes", '"I have eaten the pie, Mary," said Tom.'),
    ],
)
def test_rows_have_their_sentences(name, sentence, docs, shards):
    passages = table(shards, name, passages=True)["passage"].to_pylist()
    assert sentence in passages and None not in passages
    assert table(docs, name, passages=True)["passage"].to_pylist() == passages


def test_passages_come_only_from_an_unchanged_text(shards, tmp_path, caplog):
    (tmp_path / "a.txt").write_text(TEXTS[0].replace("baked a", "baked  a"))
    (tmp_path / "moved.txt").write_text(TEXTS[1])
    command = ["export", str(shards), "--table", "quotes", "-o", str(tmp_path / "q.csv")]
    result = CliRunner().invoke(app, [*command, "--texts", str(tmp_path / "*.txt")])
    passages = pd.read_csv(tmp_path / "q.csv").passage.fillna("").tolist()
    assert passages == ["", "", '"I cheated the buyer," he said.']
    assert "no passage for 2 rows" in caplog.text + result.output
    with pytest.raises(NarrativeError, match="only these tables of texts have passages"):
        table(shards, "characters", passages=True)


def test_shards_are_events_and_hold_no_running_text(shards):
    assert len(pd.read_parquet(shards)) == len(table(shards, "events"))
    content = str(pq.read_table(shards).to_pylist()).lower()
    assert "mary holt" in content and "the pie" not in content and "will" not in content


@pytest.mark.parametrize("name", STORY_TABLES)
def test_a_doc_without_events_has_empty_tables(name, nlp, docs):
    for text in ("", "Hello!"):
        found = table(nlp(text), name)
        assert (len(found), found.schema) == (0, table(docs[0], name).schema)


def test_format_1_has_nulls_and_says_what_it_lacks(root, shards):
    old = root / "tests/data/format-1/shards"
    events = table(old, "events")
    assert events["verb"].null_count == 0 < events["realis"].null_count == len(events)
    assert len(table([old, shards], "characters")) > len(table(shards, "characters"))
    for name in ("mentions", "quotes"):
        with pytest.raises(NarrativeError, match=f"stored without their {name}"):
            table([old, shards], name)


def test_export_writes_text_as_text(shards, tmp_path):
    command = ["export", str(shards), "--table", "characters", "-o", str(tmp_path / "c.csv")]
    for _ in range(2):
        assert CliRunner().invoke(app, command).exit_code == 0
    with (tmp_path / "c.csv").open(encoding="utf-8-sig", newline="") as stream:
        written = list(csv.DictReader(stream))
    assert len(written) == len(table(shards, "characters"))
    assert set(written[0]["aliases"].split("; ")) == {"Mary", "Mary Holt"}

    frame = pd.read_parquet(shards).assign(character="=1+1")
    frame.to_parquet(tmp_path / "formulas.parquet")
    export_table(tmp_path / "formulas.parquet", "mentions", tmp_path / "m.csv")
    assert set(pd.read_csv(tmp_path / "m.csv").character) == {"'=1+1"}


def test_export_replaces_no_other_file(shards, tmp_path):
    (tmp_path / "mine.csv").write_text("a,b\n")
    with pytest.raises(NarrativeError, match=r"mine\.csv"):
        export_table(shards, "events", tmp_path / "mine.csv")
    with pytest.raises(NarrativeError, match=r"must end in \.csv"):
        export_table(shards, "events", tmp_path / "events.xlsx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["a,b\n"]


def test_a_model_and_its_folder(tmp_path):
    model = ScriptModel.train([[("a", "nsubj"), ("b", "nsubj")]], rankers=["bigram"])
    model.save(tmp_path / "model")
    assert table(model, "skipgrams") == table(tmp_path / "model", "skipgrams")
    assert export_table([tmp_path / "model"], "events", tmp_path / "events.csv") == 2


@pytest.mark.parametrize(
    ("source", "name", "cause"),
    [("x", "rules", "texts have the tables"), (7, "events", "not int"), ("x", "events", "no such")],
)
def test_mistakes_are_named(source, name, cause):
    with pytest.raises(NarrativeError, match=cause):
        table(source, name)
