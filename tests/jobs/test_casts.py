import json

import pandas as pd
import pytest
from spacy.tokens import DocBin

import narrative_spacy
from narrative_spacy import NarrativeError
from narrative_spacy.coref.cast.cast_table import CastRow
from narrative_spacy.jobs.run import run_extraction
from narrative_spacy.texts.documents import ReadOptions

TEXT = "Tom sang. Sawyer danced."
BOTH = [CastRow("Tom", "Hero", doc_id="a"), CastRow("Sawyer", "Hero", doc_id="a")]
NOBODY = CastRow("Becky", "Becky")


@pytest.fixture
def stories(tmp_path):
    lines = [json.dumps({"id": name, "text": TEXT}) + "\n" for name in "abc"]
    (tmp_path / "stories.jsonl").write_text("".join(lines))
    return tmp_path / "stories.jsonl"


@pytest.fixture
def run(stories, tmp_path, pipeline, engine, caplog):
    def run(cast, out="out", source=stories):
        caplog.clear()
        run_extraction([source], tmp_path / out, pipeline, engine, ReadOptions(), cast=cast)
        return characters(tmp_path / out)

    return run


def characters(folder):
    return pd.read_parquet(folder).dropna(subset="verb").groupby("doc_id").character.agg(" ".join)


def test_a_row_applies_to_its_document_and_unused_ones_are_reported_once(run, caplog):
    assert run([*BOTH, NOBODY]).tolist() == ["Hero Hero", "Tom Sawyer", "Tom Sawyer"]
    assert caplog.messages == ["the cast file has aliases that never occur: 'Becky'"]


def test_an_edit_redoes_only_its_documents(run, tmp_path, caplog):
    caplog.set_level("INFO", "narrative_spacy.jobs")
    run(BOTH)
    edited = [*BOTH, CastRow("Tom", "Thomas", doc_id="b")]
    assert run(edited).tolist() == ["Hero Hero", "Thomas Sawyer", "Tom Sawyer"]
    assert caplog.messages == ["parsing 1 document, and keeping the chains of 2"]
    run(edited, "fresh")
    grown, fresh = (tmp_path / name / "chains-000000.parquet" for name in ("out", "fresh"))
    assert grown.read_bytes() == fresh.read_bytes()
    with pytest.raises(NarrativeError, match="use of a cast was True and is now False"):
        run(None)


def test_a_passage_is_corrected_and_a_missing_one_is_reported(run, caplog, tmp_path):
    rows = [
        CastRow("Sawyer", "Tom", doc_id="a", passage="Sawyer danced"),
        CastRow("Sawyer", "Tom", doc_id="b", passage="Sawyer wept"),
        CastRow("Sawyer", "Tom", passage="Sawyer swam"),
    ]
    assert run(rows).to_dict() == {"a": "Tom Tom", "c": "Tom Sawyer"}
    assert "not in the text: 'Sawyer wept'" in (tmp_path / "out" / "_failures.jsonl").read_text()
    assert "'Sawyer swam'" in caplog.messages[-1]


def test_a_resolved_docbin_is_resolved_again(run, pipeline, tmp_path):
    doc = pipeline.load()(TEXT)
    doc.user_data["id"] = "a"
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "a.spacy")
    assert run(BOTH, source=tmp_path / "a.spacy").tolist() == ["Hero Hero"]


def test_the_file_is_read_before_the_work(stories, tmp_path):
    cast, out = tmp_path / "cast.csv", tmp_path / "out"
    cast.write_text("alias,name\nTom,Hero\n")
    with pytest.raises(NarrativeError, match="needs the columns alias and character"):
        narrative_spacy.extract(stories, out, cast=cast)
    assert not out.exists()
    cast.write_text("alias,character\nTom,Hero\nSawyer,Hero\n")
    narrative_spacy.extract(stories, out, cast=cast, workers=1)
    assert characters(out).tolist() == ["Hero Hero"] * 3
