import json
import os
import shutil
from contextlib import suppress
from dataclasses import replace
from itertools import count

import pandas as pd
import pytest

from narrative_spacy import NarrativeError
from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.jobs import worker
from narrative_spacy.jobs.run import run_extraction
from narrative_spacy.texts.documents import ReadOptions

NAMES = ["Nina", "Anna", "Maria", "Clara", "Julia"]
STORIES = [f"{name} ordered soup. She ate it." + " " * 8000 for name in NAMES]


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "texts").mkdir()
    return tmp_path / "texts"


@pytest.fixture
def save(texts):
    def save(stories):
        (texts / "b.jsonl").write_text("".join(json.dumps({"text": s}) + "\n" for s in stories))

    save(STORIES)
    return save


@pytest.fixture
def run(texts, save, tmp_path, pipeline, engine, monkeypatch):
    """Extract, and return the first word of each text that was parsed."""
    events = worker._events

    def run(out="out", *, overwrite=False, inputs=texts, pipeline=pipeline):
        run.parsed = []

        def noting(nlp, batch):
            run.parsed += [document.text.split()[0] for document in batch]
            return events(nlp, batch)

        monkeypatch.setattr(worker, "_events", noting)
        run_extraction([inputs], tmp_path / out, pipeline, engine, ReadOptions(), overwrite)
        return run.parsed

    run()
    return run


@pytest.fixture
def is_fresh(run, tmp_path):
    """Whether the folder is, byte for byte, that of a fresh run."""

    def files(folder):
        return {path.name: path.read_bytes() for path in (tmp_path / folder).glob("[!.]*")}

    def is_fresh():
        run("fresh")
        return files("out") == files("fresh")

    return is_fresh


def test_only_a_new_file_is_parsed(run, texts, is_fresh):
    (texts / "a.txt").write_text("Tom sang.")
    assert run() == ["Tom"]
    assert is_fresh()


def test_only_changed_and_new_records_are_parsed(run, save, is_fresh):
    save([STORIES[0], "Ida wept.", *STORIES[:1:-1], "Tom sang."])
    assert sorted(run()) == ["Ida", "Tom"]
    assert is_fresh()


def test_a_renamed_file_is_not_parsed(run, texts, is_fresh):
    (texts / "b.jsonl").rename(texts / "c.jsonl")
    assert run() == []
    assert is_fresh()


def test_chains_whose_input_is_gone_stay_until_the_user_says_so(run, save, tmp_path, is_fresh):
    save(STORIES[:1] + STORIES[2:])
    with pytest.raises(NarrativeError, match=r"1 document no longer .*'b\.jsonl:2'.*--overwrite"):
        run()
    assert len(read_chains(tmp_path / "out").doc_ids) == 5
    assert run(overwrite=True) == []
    assert is_fresh()


def test_another_corpus_with_the_same_ids_replaces_nothing(run, tmp_path):
    (tmp_path / "b.jsonl").write_text('{"text": "Tom sang."}\n' * 5)
    with pytest.raises(NarrativeError, match="5 documents no longer"):
        run(inputs=tmp_path / "b.jsonl")


def test_growth_with_a_pipeline_that_cannot_load_leaves_the_folder(run, texts, pipeline, tmp_path):
    (texts / "a.txt").write_text("Tom sang.")
    with pytest.raises(ZeroDivisionError):
        run(pipeline=replace(pipeline, load=lambda: 1 / 0))
    assert len(read_chains(tmp_path / "out").doc_ids) == 5


def test_a_shard_that_was_edited_is_not_taken_for_parsed_text(run, texts, tmp_path):
    shard = tmp_path / "out/chains-000000.parquet"
    pd.read_parquet(shard).head(1).to_parquet(shard)
    (texts / "a.txt").write_text("Tom sang.")
    with pytest.raises(NarrativeError, match=r"000000\.parquet: is not as `extract` left it"):
        run()


def test_a_stop_at_any_step_costs_no_old_chain(run, texts, tmp_path, is_fresh, monkeypatch):
    out, before = tmp_path / "out", shutil.copytree(tmp_path / "out", tmp_path / "before")
    (texts / "a.txt").write_text("Tom sang.")
    monkeypatch.setattr("gc.collect", lambda: None)
    for stop in count():
        steps = count()

        def stopping(change, steps=steps, stop=stop):
            def changed(path, *arguments, **options):
                if "lock" not in str(path) and next(steps) >= stop:  # nothing after it cleans up
                    raise KeyboardInterrupt
                return change(path, *arguments, **options)

            return changed

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            for name in ("rename", "replace", "unlink"):
                patch.setattr(os, name, stopping(getattr(os, name)))
            run()
            break
        with suppress(NarrativeError):  # unfinished, or else whole
            assert len(read_chains(out).doc_ids) in (5, 6)
        assert run() in ([], ["Tom"])
        assert is_fresh()
        shutil.rmtree(out)
        shutil.copytree(before, out)
    assert stop > 15
