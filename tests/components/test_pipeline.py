import json

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import narrative_spacy
from narrative_spacy import NarrativeError
from narrative_spacy.components.parser import parser_of
from narrative_spacy.components.views import to_json

TEXT = "Nina went to a restaurant. She ordered soup and ___ it.\n\nThe cook did not give up."
KNOWN_MISSES = {
    "core_web_md": {
        "I overslept. I missed the bus, so my boss called me.",
        "The wolf that ate the goat slept.",
    },
    "core_web_trf": set(),
}
PIPELINES = ["nlp", pytest.param("trf_nlp", marks=pytest.mark.trf)]


@pytest.fixture(params=PIPELINES)
def pipeline(request):
    return request.getfixturevalue(request.param)


def outline(doc):
    chains = [(c.name, [(e.verb, e.dep) for e in c.events]) for c in doc._.event_chains]
    clozes = [(c.position, [k.verb for k in c.candidates[:3]]) for c in doc._.cloze_predictions]
    return chains, clozes


def events_of(doc, word):
    token = next(token for token in doc if token.text == word)
    covering = [
        (len(mention), number, chain)
        for number, chain in enumerate(doc._.event_chains)
        for mention in chain.mentions
        if mention.start <= token.i < mention.end
    ]
    events = min(covering)[-1].events if covering else []
    return [f"{event.verb}/{event.dep}" for event in events if event.dep in ("nsubj", "dobj")]


def test_model_labelled_passages(pipeline, root):
    cases = list(
        map(json.loads, (root / "tests/data/chains.jsonl").read_text("utf-8").splitlines())
    )
    docs = pipeline.pipe(case["text"] for case in cases)
    misses = [
        case["text"]
        for case, doc in zip(cases, docs, strict=True)
        if {word: events_of(doc, word) for word in case["expect"]} != case["expect"]
    ]
    assert set(misses) <= KNOWN_MISSES[parser_of(pipeline)[0].meta["name"]]


def test_other_roles_particles_and_negation(pipeline):
    doc = pipeline("Tom gave Ida a ring. She did not pick it up. She ran to the river.")
    [ida] = [chain for chain in doc._.event_chains if chain.name == "Ida"]
    assert [(e.verb, e.dep, e.particle, e.negated) for e in ida.events] == [
        ("give", "dative", None, False),
        ("pick", "nsubj", "up", True),
        ("run", "nsubj", None, False),
    ]
    assert doc._.event_chains[-1].events[0].dep == "prep_to"


def test_a_gap_is_predicted_for_each_role_in_it(pipeline):
    doc = pipeline("Nina ordered a steak. She ___ it and left. The cook smiled.")
    found = [(c.chain.name, c.position, c.dep) for c in doc._.cloze_predictions]
    assert found == [("Nina", 1, "nsubj"), ("steak", 1, "dobj"), ("cook", 1, None)]
    for cloze in doc._.cloze_predictions[:2]:
        assert [candidate.dep for candidate in cloze.candidates] == [cloze.dep] * 10
        assert doc.text[cloze.token.idx :].startswith("___ it")
    assert [event.verb for event in doc._.event_chains[0].events] == ["order", "leave"]


def test_a_passive_gap_asks_for_an_object(pipeline):
    [cloze] = pipeline("The thief ran, but he was ___.")._.cloze_predictions
    assert (cloze.position, cloze.dep) == (1, "dobj")


@pytest.mark.parametrize("text", ["", " ", "\r\n\r\n\t", "___", "..."])
def test_text_without_words_has_no_chains(pipeline, text):
    for doc in (pipeline(text), *pipeline.pipe([text, text])):
        assert doc._.event_chains == doc._.cloze_predictions == []


def test_worker_processes_keep_everything(pipeline):
    texts = [TEXT, "", "Tom met Ida."]
    expected = [outline(pipeline(text)) for text in texts]
    assert list(map(outline, pipeline.pipe(texts, n_process=2, batch_size=1))) == expected


def test_docbin_and_json_keep_everything(pipeline):
    doc, vocab = pipeline(TEXT), spacy.blank("en").vocab
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [unpacked] = DocBin().from_bytes(data).get_docs(vocab)
    decoded = Doc(vocab).from_json(json.loads(json.dumps(doc.to_json(underscore=["narrative"]))))
    assert to_json(unpacked) == to_json(decoded) == to_json(doc)


def test_a_saved_pipeline_needs_no_other_files(pipeline, tmp_path):
    pipeline.to_disk(tmp_path)
    elsewhere = {
        "components.narrative_parser.pipeline": "gone",
        "components.script_model.model": "gone",
    }
    loaded = spacy.load(tmp_path, config=elsewhere)
    assert outline(loaded(TEXT)) == outline(pipeline(TEXT))
    loaded.max_length = 10
    with pytest.raises(NarrativeError, match="narrative-spacy extract"):
        loaded(TEXT)


def test_a_pipeline_as_bytes_needs_no_other_files(nlp):
    config = nlp.config.copy()
    config["components"]["narrative_parser"]["pipeline"] = "gone"
    config["components"]["script_model"]["model"] = "gone"
    loaded = spacy.lang.en.English.from_config(config).from_bytes(nlp.to_bytes())
    assert outline(loaded(TEXT)) == outline(nlp(TEXT))


def test_a_doc_from_another_vocabulary(nlp):
    foreign = spacy.blank("en")(TEXT)
    foreign.user_data["id"] = "nina"
    [(doc, context)] = nlp.pipe([(foreign, 7)], as_tuples=True)
    assert (outline(doc), doc.user_data["id"], context) == (outline(nlp(TEXT)), "nina", 7)


def test_merged_tokens_never_give_stale_chains(nlp):
    doc = nlp("The old king found a ring. He sold it.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    with pytest.raises(NarrativeError, match="merged or split"):
        outline(doc)
    assert [event.token.text for event in nlp(doc)._.event_chains[0].events] == ["found", "sold"]


def test_a_long_run_of_marks_is_one_token(nlp):
    assert len(nlp.make_doc("Tom ran " + "!?" * 200)) == 3


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["event_tagger"], "after narrative_parser"),
        (["narrative_coref"], "after narrative_parser"),
        (["chain_extractor"], "event_tagger"),
        (["script_model"], "chain_extractor"),
        (["narrative_parser", "event_tagger", "chain_extractor", "narrative_coref"], "after narr"),
    ],
)
def test_a_wrong_order_is_named(names, message):
    nlp = spacy.blank("en")
    for name in names:
        nlp.add_pipe(name)
    with pytest.raises(NarrativeError, match=message):
        nlp("Tom ran.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"parser": "en_core_web_xl"}, "spacy download en_core_web_xl"),
        ({"parser": "no/such/folder"}, "no/such/folder"),
        ({"coref": "neural"}, "coreferee or auto"),
        ({"model": "no/such/model"}, "no/such/model"),
        ({"model": object()}, "save it first"),
    ],
)
def test_a_missing_part_is_one_line(options, message):
    with pytest.raises(NarrativeError, match=message) as caught:
        narrative_spacy.load(**options)
    assert "\n" not in str(caught.value)


def test_curly_apostrophes_are_parsed_like_straight_ones(nlp):
    text = "He can't swim. They've eaten. She'd left, and he's gone."
    straight, curly = nlp(text), nlp(text.replace("'", "’"))
    assert [(t.dep_, t.lemma_) for t in curly] == [(t.dep_, t.lemma_) for t in straight]


def test_a_chain_without_modelled_roles_gets_the_opening_events(nlp):
    ida, river = nlp("Ida ran to the river.")._.cloze_predictions
    opening = nlp.get_pipe("script_model").model.predict([])
    assert [c.verb for c in river.candidates] == [c.verb for c in opening]
    assert [c.verb for c in ida.candidates] != [c.verb for c in opening]
