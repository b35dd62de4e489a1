import json
import os
import shutil
from contextlib import suppress
from dataclasses import replace
from itertools import count

import pandas as pd
import pytest

from narrative_spacy import NarrativeError
from narrative_spacy.coref.cast.cast_table import CastRow
from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.jobs import worker
from narrative_spacy.jobs.extract import extract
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

    def run(out="out", *, overwrite=False, inputs=texts, pipeline=pipeline, **options):
        run.parsed = []

        def noting(nlp, batch):
            run.parsed += [document.text.split()[0] for document in batch]
            return events(nlp, batch)

        monkeypatch.setattr(worker, "_events", noting)
        folder = tmp_path / out
        run_extraction([inputs], folder, pipeline, engine, ReadOptions(), overwrite, **options)
        return run.parsed

    run()
    return run


@pytest.fixture
def is_fresh(run, tmp_path):
    """Whether the folder is, byte for byte, that of a fresh run."""

    def files(folder):
        return {path.name: path.read_bytes() for path in (tmp_path / folder).glob("[!.]*")}

    def is_fresh(**options):
        run("fresh", **options)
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


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_renamed_folder_gives_new_sources(run, texts, tmp_path, is_fresh, overwrite):
    tales = texts.rename(tmp_path / "tales")
    assert run(inputs=tales, overwrite=overwrite) == []
    assert set(pd.read_parquet(tmp_path / "out").source) == {str(tales / "b.jsonl")}
    assert is_fresh(inputs=tales)


def test_a_rename_with_a_cast_edit_loses_no_document(run, texts, tmp_path, is_fresh):
    run(cast=[CastRow("Nina", "Hero")], overwrite=True)
    (texts / "b.jsonl").rename(texts / "c.jsonl")
    options = {"inputs": texts.rename(tmp_path / "tales"), "cast": [CastRow("Nina", "Heroine")]}
    assert sorted(run(**options)) == sorted(NAMES)
    assert is_fresh(**options)


def test_a_renamed_folder_with_an_edited_story_loses_no_document(run, save, texts, tmp_path):
    save(["Ida wept.", *STORIES[1:]])
    assert run(inputs=texts.rename(tmp_path / "tales")) == ["Ida"]


@pytest.mark.parametrize("option", ["prune", "overwrite"])
def test_chains_whose_input_is_gone_stay_until_the_user_says_so(
    run, save, tmp_path, is_fresh, option
):
    save(STORIES[:1] + STORIES[2:])
    with pytest.raises(NarrativeError, match=r"1 document no longer .*'b\.jsonl:2'.*--prune$"):
        run()
    assert len(read_chains(tmp_path / "out").doc_ids) == 5
    assert run(**{option: True}) == []
    assert is_fresh()


def test_prune_never_discards_a_whole_extraction(run, pipeline, tmp_path):
    (tmp_path / "other.txt").write_text("Tom sang.")
    with pytest.raises(NarrativeError, match=r"5 documents no longer .*--overwrite"):
        run(inputs=tmp_path / "other.txt", prune=True)
    other = replace(pipeline, identity=pipeline.identity | {"parser": "other"})
    with pytest.raises(NarrativeError, match="holds another extraction"):
        run(pipeline=other, prune=True)
    assert len(read_chains(tmp_path / "out").doc_ids) == 5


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


def stop_before_the_summary(run, monkeypatch, **options):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("narrative_spacy.jobs.run._sum_up", lambda *_: 1 / 0)
        run(**options)


def test_changes_that_a_stopped_run_accepted_are_not_losses(
    run, save, texts, is_fresh, monkeypatch
):
    save(["Ida wept.", *STORIES[1:]])
    stop_before_the_summary(run, monkeypatch)
    (texts / "b.jsonl").rename(texts / "c.jsonl")
    stop_before_the_summary(run, monkeypatch)
    (texts / "a.txt").write_text("Tom sang.")
    assert run() == ["Tom"]
    assert is_fresh()


def test_a_loss_after_a_stopped_run_is_still_refused(run, save, texts, monkeypatch):
    (texts / "a.txt").write_text("Tom sang.")
    stop_before_the_summary(run, monkeypatch)
    save(STORIES[:-1])
    with pytest.raises(NarrativeError, match=r"1 document no longer .*'b\.jsonl:5'"):
        run()


@pytest.mark.parametrize("change", ["a new story", "a lost shard", "a stop"])
def test_two_precisions_never_mix(run, texts, tmp_path, is_fresh, monkeypatch, change):
    if change == "a new story":
        (texts / "a.txt").write_text("Tom sang.")
    elif change == "a lost shard":
        (tmp_path / "out/chains-000001.parquet").unlink()
    else:
        shutil.rmtree(tmp_path / "out")
        # The machine changes after the first shard, as in a cluster of unlike machines.
        monkeypatch.setattr(worker, "precision_of", lambda _, used=["int8", "float32"]: used.pop())
        with pytest.raises(NarrativeError, match="in float32, but this run parses in int8"):
            run()
    monkeypatch.setattr(worker, "precision_of", lambda _: "int8")
    before = {path: path.read_bytes() for path in tmp_path.glob("out/*.parquet")}
    with pytest.raises(NarrativeError, match=r"parses in int8; .*--precision float32"):
        run()
    assert {path: path.read_bytes() for path in tmp_path.glob("out/*.parquet")} == before
    assert set(run(overwrite=True)) >= set(NAMES)
    assert is_fresh()


def test_a_named_precision_must_be_that_of_the_folder_and_of_the_parser(run, texts, tmp_path):
    assert extract(texts, tmp_path / "out", precision="float32").documents == 5
    with pytest.raises(NarrativeError, match="precision was 'float32' and is now 'int8'"):
        extract(texts, tmp_path / "out", precision="int8")
    with pytest.raises(NarrativeError, match="int8 needs a transformer"):
        extract(texts, tmp_path / "out", precision="int8", overwrite=True)
    assert len(read_chains(tmp_path / "out").doc_ids) == 5


def test_a_stop_at_any_step_costs_no_old_chain(run, texts, tmp_path, is_fresh, monkeypatch):
    out, before = tmp_path / "out", shutil.copytree(tmp_path / "out", tmp_path / "before")
    (texts / "a.txt").write_text("Tom sang.")
    (texts / "b.jsonl").rename(texts / "c.jsonl")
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
