"""The library as a program uses it: on data in memory, through the names at the top."""

import inspect
import json
from importlib import metadata

import pandas as pd
import pyarrow as pa
import pytest
import spacy
from typer.testing import CliRunner

import narrative_spacy
from narrative_spacy import NarrativeError, ScriptModel
from narrative_spacy.cli.app import app
from narrative_spacy.corpus import doc_tables
from narrative_spacy.display.findings import hit_record, script_record
from narrative_spacy.jobs import extract as extract_module

NAMES = ["Nina", "Anna", "Maria", "Clara", "Julia", "Laura"]
TEXTS = [
    text
    for name in NAMES
    for text in (
        f"{name} entered a café. She ordered soup. She ate it. She paid the bill and left.",
        f"{name} stole a hen.\nIt was dark. She ran away. The police caught {name} and jailed her.",
    )
] + ["No verbs here."]
RECORDS = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]


@pytest.fixture(scope="module", autouse=True)
def shared_pipeline(nlp):
    """`extract` parses so little in this process, and then need not load a pipeline."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(extract_module, "_load", lambda *_: nlp)
        patch.setattr(nlp, "max_length", nlp.max_length)  # the worker raises it
        patch.setattr(doc_tables, "_BATCH_TOKENS", 50)
        yield


@pytest.fixture(scope="module")
def docs(nlp):
    return list(nlp.pipe(TEXTS))


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shards")
    assert narrative_spacy.extract(iter(RECORDS), folder).documents == len(TEXTS)
    return folder


@pytest.mark.parametrize("given", [list, iter])
def test_docs_give_the_hits_and_scripts_of_shards(docs, shards, given):
    events = narrative_spacy.read_events(shards, texts=RECORDS)
    found, expected = (
        [hit_record(hit) | {"source": None} for hit in narrative_spacy.search(each, "steal > run")]
        for each in (given(docs), events)
    )
    assert found == expected and len(found) == len(NAMES)
    assert found[0]["passage"] == "Nina stole a hen. … She ran away."
    found, expected = (narrative_spacy.induce_scripts(each) for each in (given(docs), events))
    assert found and [
        json.dumps(script_record(script)).replace('"<records>"', "null") for script in expected
    ] == [json.dumps(script_record(script)) for script in found]
    assert found[0].steps[0].instances[0].passage


def test_docs_give_the_model_of_shards(docs, shards):
    models = [ScriptModel.train(each, rankers=["bigram"]) for each in (iter(docs), shards)]
    found, expected = (narrative_spacy.table(model, "skipgrams") for model in models)
    assert len(found) and found == expected
    assert models[0].was_trained_on(narrative_spacy.read_chains(shards)).all()


def test_a_doc_keeps_its_id(nlp):
    doc = nlp(TEXTS[1])
    doc.user_data["id"] = "hen"
    assert [hit.doc_id for hit in narrative_spacy.search(doc, "steal > run")] == ["hen"]


def test_docs_without_events_have_no_hits_and_no_scripts(docs):
    assert narrative_spacy.search(docs[-1], "steal > run") == []
    assert narrative_spacy.induce_scripts(docs[-1]) == []


@pytest.mark.parametrize(
    "call",
    [
        lambda source: narrative_spacy.search(source, "run"),
        narrative_spacy.induce_scripts,
        ScriptModel.train,
    ],
)
def test_a_wrong_source_is_one_line(nlp, docs, call):
    for source, message in [
        (nlp.make_doc("Tom ran."), "needs the chains"),
        ([docs[0], "chains"], "item 1 is a str"),
        (7, "not a int|not 7"),
    ]:
        with pytest.raises(NarrativeError, match=message):
            call(source)


@pytest.mark.parametrize(
    "table", [pd.DataFrame, pa.Table.from_pylist, lambda rows: pd.DataFrame(rows).itertuples()]
)
def test_a_table_gives_the_shards_of_its_records(shards, tmp_path, table):
    narrative_spacy.extract(table(RECORDS), tmp_path)
    assert narrative_spacy.table(tmp_path) == narrative_spacy.table(shards)


def test_a_bad_record_is_listed_and_a_folder_grows(tmp_path):
    frame = pd.DataFrame({"Story": [TEXTS[0], None], "when": pd.Timestamp(0), "id": [None, "b"]})
    summary = narrative_spacy.extract(frame, tmp_path, text_field="story")
    assert (summary.documents, summary.failed) == (1, 1)
    assert "holds null, not text" in (tmp_path / "_failures.jsonl").read_text()
    frame.loc[1, "Story"] = TEXTS[1]
    assert narrative_spacy.extract(frame, tmp_path, text_field="story").failed == 0
    assert set(narrative_spacy.table(tmp_path)["doc_id"].to_pylist()) == {"records:1", "b"}


@pytest.mark.parametrize(
    ("records", "message"),
    [([], "no input"), ([{"body": "Tom ran."}], "the fields are 'body'"), ([(1, "a")], "a tuple")],
)
def test_unusable_records_are_one_line(tmp_path, records, message):
    with pytest.raises(NarrativeError, match=message):
        narrative_spacy.extract(records, tmp_path)


def test_predict_takes_a_chain_and_written_events(nlp, docs):
    model, chain = nlp.get_pipe("script_model").model, docs[0]._.event_chains[0]
    assert model.predict(chain) == model.predict(chain.events)
    assert model.surprise(chain) == model.surprise(chain.events)
    best, second, *_ = model.predict([("rob", "nsubj"), ("arrest", "dobj")])
    written = ["rob/nsubj", "arrest/dobj"]
    assert model.predict(written)[:2] == [best, second]
    assert model.predict(written, exclude=[f"{best.verb}/{best.dep}"])[0].verb == second.verb
    assert model.predict("rob/nsubj") == model.predict(written[:1])
    with pytest.raises(NarrativeError, match="verb/dep"):
        model.predict(["rob"])


def test_top_0_is_all(docs):
    model = ScriptModel.train(docs, rankers=["bigram"])
    assert model.predict("order/nsubj", top=0) == model.predict("order/nsubj", top=999) != []
    assert len(narrative_spacy.induce_scripts(docs, top=0)) == 2


def test_entities_and_typed_gaps_come_together():
    nlp = narrative_spacy.load(entities=True, top=0, evidence=0, stop_verbs={"say"})
    doc = nlp("Maria Lopez flew to Paris. She ___ a hotel.")
    assert [entity.text for entity in doc.ents] == ["Maria Lopez", "Paris"]
    assert "nsubj" in [cloze.dep for cloze in doc._.cloze_predictions]
    assert all(len(cloze.candidates) > 100 for cloze in doc._.cloze_predictions)


def test_load_has_a_keyword_for_each_setting(nlp):
    keywords = inspect.signature(narrative_spacy.load).parameters
    for factory, renamed in ("narrative_parser", "pipeline"), ("script_model", "model"):
        for name, default in nlp.get_factory_meta(factory).default_config.items():
            assert name == renamed or keywords[name].default == default


def test_the_views_are_the_classes_at_the_top(nlp):
    doc = nlp('"I ate," said Tom.')
    [chain, *_], [cloze, *_] = doc._.event_chains, doc._.cloze_predictions
    views = [chain, chain.events[0], cloze, cloze.candidates[0], *doc._.quotes, *doc._.sections]
    names = ["Chain", "Event", "Cloze", "Candidate", "Quote", "Section"]
    for view, name in zip(views, names, strict=True):
        assert isinstance(view, getattr(narrative_spacy, name))


def test_to_json_needs_no_script_model(nlp):
    data = narrative_spacy.to_json(nlp(TEXTS[0], disable=["script_model"]))
    assert data == json.loads(json.dumps(data))
    assert data["event_chains"][0]["name"] == "Nina" and data["cloze_predictions"] == []


def test_the_version_is_the_installed_one():
    version = metadata.version("narrative-spacy")
    assert narrative_spacy.__version__ == version
    assert CliRunner().invoke(app, ["--version"]).output == f"narrative-spacy {version}\n"


def test_a_packaged_pipeline_requires_us(tmp_path):
    from spacy.cli.package import get_meta

    host = spacy.blank("en")
    host.add_pipe("event_tagger")
    host.add_pipe("chain_extractor")
    host.to_disk(tmp_path)
    saved = json.loads((tmp_path / "meta.json").read_text())
    expected = [f"narrative-spacy>={narrative_spacy.__version__}"]
    assert get_meta(tmp_path, saved)["requirements"] == expected


def test_other_records_with_the_same_ids_do_not_replace_a_corpus(tmp_path):
    narrative_spacy.extract(RECORDS[:4], tmp_path)
    others = [{"id": number, "text": text} for number, text in enumerate(TEXTS[4:9])]
    with pytest.raises(NarrativeError, match="for another corpus, choose a new folder"):
        narrative_spacy.extract(others, tmp_path)
    assert narrative_spacy.extract([others[0], *RECORDS[1:4]], tmp_path).documents == 4


@pytest.mark.parametrize("make", [dict, pd.DataFrame])
def test_columns_with_an_empty_id_keep_the_other_ids(tmp_path, make):
    narrative_spacy.extract(make({"id": [7, None, 9], "text": TEXTS[:3]}), tmp_path)
    assert {"7", "9"} < set(narrative_spacy.table(tmp_path, "events")["doc_id"].to_pylist())


@pytest.mark.parametrize("name", ["induce_scripts", "read_chains", "table", "to_json"])
def test_a_text_in_place_of_a_doc_is_refused_in_one_line(name):
    with pytest.raises(NarrativeError, match=r"nlp\(text\)|nlp\.pipe"):
        getattr(narrative_spacy, name)(" ".join(TEXTS))


def test_evaluate_takes_the_folder_of_a_model(tmp_path, nlp):
    docs = list(nlp.pipe(TEXTS))
    model = ScriptModel.train(docs[:8], rankers=["bigram"])
    model.save(tmp_path / "model")
    results = [narrative_spacy.evaluate(each, docs[8:]) for each in (model, tmp_path / "model")]
    assert str(results[0]) == str(results[1])
