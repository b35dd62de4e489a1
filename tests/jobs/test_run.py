import errno
import json
import shutil
from dataclasses import replace

import pandas as pd
import pyarrow.parquet as pq
import pytest
from spacy.tokens import DocBin

from narrative_spacy import NarrativeError
from narrative_spacy.corpus.chain_tables import SCHEMA, VERSION_KEY
from narrative_spacy.corpus.shard_folder import ShardFolder, check_finished
from narrative_spacy.jobs import worker
from narrative_spacy.jobs.run import run_extraction
from narrative_spacy.texts.documents import ReadOptions

STORY = "Nina went to a restaurant. She ordered soup and ate it."


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def run(out, pipeline, engine):
    def run(*inputs, pipeline=pipeline, overwrite=False, **options):
        return run_extraction(inputs, out, pipeline, engine, ReadOptions(**options), overwrite)

    return run


@pytest.fixture
def save(tmp_path):
    def save(*texts):
        lines = [json.dumps({"id": "same", "text": text}) + "\n" for text in texts]
        (tmp_path / "in.jsonl").write_text("".join(lines))
        return tmp_path / "in.jsonl"

    return save


def test_pandas_opens_the_folder(unbroken):
    events = pd.read_parquet(unbroken)
    assert list(events.columns) == SCHEMA.names
    assert events.document.is_monotonic_increasing
    assert list(events.doc_id.unique()) == [str(number) for number in range(30)]
    nina = events[events.character == "Nina"].head(3)
    assert list(nina.verb) == ["go", "order", "eat"]
    assert [STORY[row.start : row.end] for row in nina.itertuples()] == ["went", "ordered", "ate"]
    assert pq.read_schema(unbroken / "chains-000000.parquet").metadata[VERSION_KEY] == b"3"


def test_repeated_ids_stay_apart_and_empty_texts_count(run, save, out):
    assert run(save(STORY, " ", STORY)).documents == 3
    assert set(pd.read_parquet(out).document) == {0, 2}


def test_offsets_into_a_gutenberg_book_are_the_files(run, tmp_path, out):
    text = f"You agree.\n*** START OF THE PROJECT GUTENBERG EBOOK SOUP ***\n{STORY}"
    (tmp_path / "book.txt").write_text(text)
    run(tmp_path / "book.txt")
    forms = {text[row.start : row.end] for row in pd.read_parquet(out).itertuples()}
    assert forms == {"went", "ordered", "ate"}


def test_a_character_is_carried_through_a_text_past_spacys_limit(run, save, out):
    run(save("Nina sang.\n\n" + "\n" * 1_100_000 + "Nina danced."))
    events = pd.read_parquet(out)
    assert list(zip(events.chain, events.verb, strict=True)) == [(0, "sing"), (0, "dance")]


def test_a_docbin_keeps_its_parse_and_its_clusters(run, pipeline, tmp_path, out):
    nlp = pipeline.load()
    docs = [nlp("Tom sang. Anna danced.", disable=nlp.pipe_names[1:]) for _ in range(2)]
    docs[0][1].lemma_ = "warble"
    docs[0].user_data["id"] = "first"
    docs[1].spans["coref_clusters_1"] = [docs[1][0:1], docs[1][3:4]]
    DocBin(docs=[*docs, nlp.make_doc("Ida ran.")], store_user_data=True).to_disk(
        tmp_path / "a.spacy"
    )
    run(tmp_path / "a.spacy")
    assert list(pd.read_parquet(out)[["doc_id", "chain", "verb"]].itertuples(False, None)) == [
        ("first", 0, "warble"),
        ("first", 1, "dance"),
        ("a.spacy:2", 0, "sing"),
        ("a.spacy:2", 0, "dance"),
        ("a.spacy:3", 0, "run"),
    ]


def test_failed_and_dropped_documents_are_listed(run, save, pipeline, out, monkeypatch):
    nlp = pipeline.load()
    monkeypatch.setattr(nlp, "make_doc", lambda text: nlp.tokenizer(text) if text != "!" else 1 / 0)
    summary = run(save(STORY, None, "!", "Tin 1 2\nGold 3 4", STORY), narrative_only=True)
    assert (summary.documents, summary.failed, summary.dropped) == (2, 2, {"table of figures": 1})
    failures = pd.read_json(out / "_failures.jsonl", lines=True)
    assert list(failures.line) == [2, 3]
    assert "ZeroDivisionError" in failures.cause[1]
    assert json.loads((out / "_dropped.jsonl").read_text())["line"] == 4


def test_a_full_disk_loses_nothing(run, corpus, engine, out, unbroken, contents, monkeypatch):
    def fsync(_):
        if len(engine.jobs) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fsync)
        with pytest.raises(OSError, match=r"No space left.*chains-000002"):
            run(corpus)
    with pytest.raises(NarrativeError, match="unfinished"):
        check_finished(out)
    run(corpus)
    check_finished(out)
    assert engine.jobs == [0, 1, 2, 2, 3, 4, 5]
    assert contents(out) == contents(unbroken)


def test_only_a_lost_shard_is_made_again(run, corpus, engine, out, unbroken, contents):
    shutil.copytree(unbroken, out)
    run(corpus)
    (out / "chains-000004.parquet").unlink()
    with pytest.raises(NarrativeError, match="unfinished"):
        check_finished(out)
    run(corpus)
    assert engine.jobs == [4]
    assert contents(out) == contents(unbroken)


def test_fresh_pipelines_give_the_same_shards(run, save, pipeline, out, monkeypatch):
    loads = []
    monkeypatch.setattr(worker, "_NEW_STRINGS", 0)
    counted = replace(pipeline, load=lambda: loads.append(1) or pipeline.load())
    run(save(*[f"Qzx{n} sang." + " " * 15_000 for n in range(3)]), pipeline=counted)
    assert len(loads) == 3
    assert list(pd.read_parquet(out).document) == [0, 1, 2]


def test_other_input_or_settings_never_mix_with_old_shards(run, save, pipeline, out):
    path = save("Nina sang.")
    run(path)
    (out / "notes.txt").write_text("mine")
    other = replace(pipeline, identity=pipeline.identity | {"parser": "other"})
    with pytest.raises(NarrativeError, match=r"parser was 'en_core_web_md.*is now 'other'"):
        run(path, pipeline=other)
    with pytest.raises(NarrativeError, match="narrative_only was False"):
        run(path, narrative_only=True)
    save("Nina wept.")
    with pytest.raises(NarrativeError, match="no field 'body'"):
        run(path, text_field="body", overwrite=True)
    check_finished(out)
    assert list(pd.read_parquet(out / "chains-000000.parquet").verb) == ["sing"]
    run(path, overwrite=True)
    assert list(pd.read_parquet(out / "chains-000000.parquet").verb) == ["weep"]
    assert (out / "notes.txt").read_text() == "mine"


def test_a_pipeline_that_cannot_load_replaces_nothing(run, save, pipeline, out, contents):
    def load():
        raise NarrativeError("no such parser")

    path = save(STORY)
    run(path)
    before = contents(out)
    broken = replace(pipeline, load=load, identity=pipeline.identity | {"parser": "other"})
    with pytest.raises(NarrativeError, match="no such parser"):
        run(path, pipeline=broken, overwrite=True)
    assert contents(out) == before


@pytest.mark.parametrize("name", ["_summary.json", "_extraction.json"])
def test_damaged_bookkeeping_is_named(run, save, out, name):
    run(save(STORY))
    (out / name).write_text("{}")
    with pytest.raises(NarrativeError, match=f"{name}: is damaged"):
        run(save(STORY))


def test_an_empty_list_of_inputs_is_named(run):
    with pytest.raises(NarrativeError, match="no input"):
        run()


def test_a_wrong_field_can_be_put_right_in_the_same_folder(run, save):
    with pytest.raises(NarrativeError, match=r"in\.jsonl:1: no field 'body'.*'id', 'text'"):
        run(save(STORY), text_field="body")
    assert run(save(STORY)).documents == 1


def test_a_folder_that_is_not_ours_is_left_alone(run, corpus, out):
    out.mkdir()
    (out / "chains-000000.parquet").write_text("mine")
    with pytest.raises(NarrativeError, match="choose a new or empty folder"):
        run(corpus, overwrite=True)
    assert [path.read_text() for path in out.iterdir()] == ["mine"]


def test_a_second_run_on_one_folder_is_refused(run, corpus, out):
    with ShardFolder(out).locked(), pytest.raises(NarrativeError, match="another extraction is"):
        run(corpus)
