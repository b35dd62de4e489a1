"""`narrative_parser` around a pipeline that its user has changed."""

import pytest
import spacy
from spacy.tokens import Doc, Span

import narrative_spacy
from narrative_spacy import NarrativeError

TEXTS = [
    "Ida sang to Barack Obama in New York. The two foxes ran off.",
    "Tom can't swim, so he left St. Mary's Bay. He met Ann Lee Holt.",
]


def annotations(doc):
    return [
        (t.text, t.tag_, t.pos_, t.lemma_, t.dep_, t.head.i, t.ent_iob_, t.ent_type_, t.ent_id_)
        for t in doc
    ]


def wrapping(pipeline, **settings):
    nlp = spacy.blank("en")
    nlp.add_pipe("narrative_parser", config={"pipeline": str(pipeline), **settings})
    return nlp


@pytest.fixture(scope="module")
def changed(tmp_path_factory):
    nlp = spacy.load("en_core_web_md")
    nlp.get_pipe("attribute_ruler").add([[{"LOWER": "ida"}]], {"TAG": "NN", "LEMMA": "heroine"})
    patterns = [
        {"label": "ANIMAL", "pattern": [{"LEMMA": "fox"}], "id": "vulpes"},
        {"label": "BAY", "pattern": "St. Mary's Bay"},
    ]
    nlp.add_pipe("entity_ruler", before="ner", config={"overwrite_ents": True}).add_patterns(
        patterns
    )
    nlp.add_pipe("merge_entities")
    nlp.to_disk(folder := tmp_path_factory.mktemp("changed"))
    return nlp, folder


@pytest.fixture(scope="module")
def wrapper(changed):
    return narrative_spacy.load(changed[1], model=None)


@pytest.fixture(scope="module")
def with_entities():
    return wrapping("en_core_web_md", entities=True)


def test_rulers_and_mergers_work_as_in_spacy(changed, wrapper):
    first, second = wrapper.pipe(TEXTS)
    assert [annotations(first), annotations(second)] == [annotations(changed[0](t)) for t in TEXTS]
    assert (first[0].tag_, first[3].text) == ("NN", "Barack Obama")
    assert [ent.text for ent in first.ents if ent.label_ == "ANIMAL"] == ["foxes"]
    assert [ent.text for ent in second.ents if ent.label_ == "BAY"] == ["St. Mary's Bay"]
    assert second._.event_chains[-1].name == "Ann Lee Holt"


def test_a_ruler_may_overwrite_a_preset_entity(changed, wrapper):
    def run(nlp):
        doc = nlp.make_doc("Ida fed the old fox twice.")
        doc.ents = [Span(doc, 3, 5, "PET")]
        return nlp(doc)

    assert annotations(run(wrapper)) == annotations(run(changed[0]))
    assert "PET" not in [ent.label_ for ent in run(wrapper).ents]


def test_a_merged_name_keeps_its_line_break(wrapper):
    doc = wrapper("Yesterday I met Barack\nObama in\nNew York.")
    assert [ent.text for ent in doc.ents if len(ent) == 1][1:] == ["Barack\nObama", "New York"]


def test_a_changed_pipeline_is_saved_whole(wrapper, tmp_path):
    wrapper.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert list(map(annotations, loaded.pipe(TEXTS))) == list(map(annotations, wrapper.pipe(TEXTS)))


def test_a_component_that_splits_tokens_is_refused(wrapper):
    inner = wrapper.get_pipe("narrative_parser").open().pipeline
    inner.add_pipe("token_splitter", config={"min_length": 6, "split_length": 3}, first=True)
    try:
        with pytest.raises(NarrativeError, match="splits tokens"):
            wrapper("The elephant left.")
    finally:
        inner.remove_pipe("token_splitter")


@pytest.mark.parametrize(
    ("text", "preset"),
    [
        ("Ida fed the old fox in Paris.", "old fox"),
        ("Ida fed the old\nfox in Paris.", "old\nfox"),
        ("Ida fed the _old fox_ in Paris.", "_old fox_"),
        ("Ida fed the old\n\nfox in Paris.", "old\n\nfox"),
    ],
)
def test_preset_entities_are_kept(with_entities, text, preset):
    doc = with_entities.make_doc(text)
    start = text.index(preset)
    doc.set_ents([doc.char_span(start, start + len(preset), "PET", "Q8331")], default="missing")
    found = {(ent.text, ent.label_, ent.kb_id_) for ent in with_entities(doc).ents}
    assert {(preset, "PET", "Q8331"), ("Paris", "GPE", "")} <= found


def test_blocked_tokens_stay_outside_entities(with_entities):
    doc = with_entities.make_doc("I left Paris for London.")
    doc.set_ents([], blocked=[Span(doc, 2, 3)], default="unmodified")
    assert [ent.text for ent in with_entities(doc).ents] == ["London"]


def test_a_parser_with_universal_labels_is_refused(tmp_path):
    universal = spacy.blank("en")
    parser = universal.add_pipe("parser")
    for label in ("nsubj", "obj", "nsubj:pass"):
        parser.add_label(label)
    universal.initialize()
    universal.to_disk(tmp_path)
    with pytest.raises(NarrativeError, match="Universal Dependencies labels, such as 'nsubj:pass'"):
        narrative_spacy.load(tmp_path)


@pytest.mark.parametrize("component", ["narrative_coref", "event_tagger"])
def test_a_parse_with_universal_labels_is_refused(component):
    nlp = spacy.blank("en")
    nlp.add_pipe(component)
    words = ["Ida", "ate", "soup"]
    parse = {"heads": [1, 1, 1], "deps": ["nsubj", "ROOT", "obj"], "lemmas": words}
    doc = Doc(nlp.vocab, words, tags=["NNP", "VBD", "NN"], pos=["PROPN", "VERB", "NOUN"], **parse)
    with pytest.raises(NarrativeError, match=f"{component}: the parse has Universal Dependencies"):
        nlp(doc)


def test_merging_tokens_between_coreference_and_chains_is_an_error():
    nlp = narrative_spacy.load(model=None, entities=True)
    nlp.add_pipe("merge_entities", after="narrative_coref")
    with pytest.raises(narrative_spacy.NarrativeError, match="retokenize before coreference"):
        nlp("Tom Smith went to Paris. Then he paid the bill and left.")
