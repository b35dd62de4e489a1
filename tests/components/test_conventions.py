"""spaCy's own conventions: batches, error handlers, configs, joined Docs and other resolvers."""

import warnings

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from spacy.tokens import Doc, DocBin
from spacy.tokens.underscore import Underscore

from narrative_spacy.components.base import Batched
from narrative_spacy.components.pipeline import finish


class Fussy(Batched):
    name = "fussy"

    def __init__(self):
        self.sizes = []

    def annotate(self, docs):
        self.sizes.append(len(docs))
        if any(doc.text == "bad" for doc in docs):
            raise ValueError("bad")
        return docs


def docs(*texts):
    return list(spacy.blank("en").pipe(texts))


def chains(doc):
    return [(chain.name, [event.verb for event in chain.events]) for chain in doc._.event_chains]


def test_the_parser_reads_no_further_than_its_batch(nlp):
    texts = iter(docs(*["Tom ran."] * 10))
    parsed = nlp.get_pipe("narrative_parser").pipe(texts, batch_size=3)
    assert next(parsed)[1].lemma_ == "run"
    assert len(list(texts)) == 7


def test_long_documents_end_a_batch_sooner():
    component = Fussy()
    assert len(list(component.pipe(docs(*["a " * 12_000] * 3, "a", "a"), batch_size=3))) == 5
    assert component.sizes == [2, 1, 2]


def test_an_error_is_raised_by_default():
    with pytest.raises(ValueError, match="bad"):
        list(Fussy().pipe(docs("a", "bad")))


def test_a_handler_loses_only_the_document_that_fails(monkeypatch):
    nlp, failed = spacy.blank("en"), []
    parser = nlp.add_pipe("narrative_parser")
    monkeypatch.setattr(parser, "annotate", Fussy().annotate)
    nlp.set_error_handler(lambda name, _, batch, error: failed.append((name, batch[0].text)))
    assert [doc.text for doc in nlp.pipe(["a", "bad", "b"])] == ["a", "b"]
    assert failed == [("narrative_parser", "bad")]


@pytest.mark.parametrize("name", ["fast", "trf_coreferee"])
def test_spacy_accepts_the_config(root, name, capsys):
    paths = {"paths.train": "train.spacy", "paths.dev": "dev.spacy"}
    debug_config(root / f"pipelines/{name}.cfg", overrides=paths)
    assert "Config is valid" in capsys.readouterr().out


@pytest.mark.filterwarnings(r"ignore:\[W10[12]")
def test_joined_docs_keep_their_characters_apart(nlp):
    packed = DocBin(docs=nlp.pipe(["Tom sang. He left.", "Ida wept. She slept."]))
    joined = Doc.from_docs(list(packed.get_docs(nlp.vocab)))
    [doc] = finish(nlp, [joined])
    assert chains(doc) == [("Tom", ["sing", "leave"]), ("Ida", ["weep", "sleep"])]


def test_the_clusters_of_fastcoref_are_read(nlp, monkeypatch):
    monkeypatch.setattr(Underscore, "doc_extensions", dict(Underscore.doc_extensions))
    Doc.set_extension("coref_clusters", default=None)
    doc = nlp.make_doc("Tom sang. Ida left.")
    doc._.coref_clusters = [[(0, 3), (10, 13), None]]
    assert [verbs for _, verbs in chains(nlp(doc, disable=["narrative_coref"]))] == [
        ["sing", "leave"]
    ]


def test_a_missing_resolver_is_reported(nlp):
    with pytest.warns(UserWarning, match="no resolver's output"):
        nlp("Tom sang. He left.", disable=["narrative_coref"])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert chains(nlp("Tom sang.")) == [("Tom", ["sing"])]
