"""The transformer encoder, after its own pipeline and after a small parser."""

import json
import pickle
from itertools import pairwise

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import narrative_spacy
from narrative_spacy import NarrativeError
from narrative_spacy.components.parser import parser_of
from narrative_spacy.coref.encoder.transformer import loading
from narrative_spacy.coref.mentions import GROUP
from narrative_spacy.coref.registry import find_resolver
from narrative_spacy.coref.rules import Draft
from narrative_spacy.parsing.repairs import tree_of
from tests.accuracy.gold import read_passages

TEXT = "A man drove a van into a shop. The vehicle was badly damaged, and the driver fled."
LINKS = [["A man", "the driver"], ["a van", "The vehicle"]]


def clusters(doc):
    return [[span.text for span in group] for group in doc.spans.values()]


@pytest.mark.parametrize(
    ("name", "version", "resolver"),
    [
        ("core_web_trf", "3.8.0", "transformer"),
        ("core_web_trf", "3.7.3", "builtin"),
        ("core_web_md", "3.8.0", "builtin"),
    ],
)
def test_the_default_resolver_follows_the_parser(name, version, resolver, tmp_path):
    (tmp_path / "meta.json").write_text(
        json.dumps({"lang": "en", "name": name, "version": version})
    )
    assert find_resolver("auto", tmp_path).name == resolver
    assert find_resolver("builtin", tmp_path).name == "builtin"


def test_a_missing_transformer_is_named(monkeypatch):
    monkeypatch.setattr(loading, "find_spec", lambda name: None)
    with pytest.raises(NarrativeError, match="transformer resolver needs en_core_web_trf"):
        narrative_spacy.load(coref="transformer", model=None)


def test_an_unknown_encoder_is_named():
    with pytest.raises(NarrativeError, match="encoder must be one of"):
        spacy.blank("en").add_pipe("narrative_coref", config={"encoder": "bert"})


@pytest.mark.trf
def test_it_links_nouns_by_their_meaning(transformer_nlp):
    assert clusters(transformer_nlp(TEXT)) == LINKS
    docs = transformer_nlp.pipe(["", "Hello!", TEXT, "It", TEXT])
    assert list(map(clusters, docs)) == [[], [], LINKS, [], LINKS]


@pytest.mark.trf
def test_a_saved_pipeline_and_another_process_keep_the_encoder(transformer_nlp, tmp_path):
    transformer_nlp.to_disk(tmp_path / "saved")
    loaded = spacy.load(tmp_path / "saved")
    assert clusters(loaded(TEXT)) == LINKS
    assert clusters(pickle.loads(pickle.dumps(loaded))(TEXT)) == LINKS


@pytest.mark.trf
def test_a_pipeline_saved_with_the_attention_reranker_gets_the_encoder(root):
    saved = root / "tests/data/format-2/pipeline"
    config = spacy.util.load_config(saved / "config.cfg", interpolate=False)
    assert config["components"]["narrative_parser"]["attention"] is True
    config["components"]["narrative_parser"]["pipeline"] = "en_core_web_trf"
    config["components"]["narrative_parser"]["precision"] = "float32"  # bfloat16 copies weights
    nlp = spacy.util.load_model_from_config(config, auto_fill=True, exclude=["script_model"])
    resolver = nlp.get_pipe("narrative_coref").from_disk(saved / "narrative_coref")
    resolver.cast = []
    parse = [(t.tag_, t.dep_) for t in nlp.get_pipe("narrative_parser")(nlp.make_doc(TEXT))]
    doc = nlp(TEXT)
    assert clusters(doc) == LINKS

    # The encoder shares the parser's weights where it has no adapter, and changes none of them.
    from narrative_spacy.parsing.fast.transformer import curated_encoders

    [theirs], ours = curated_encoders(parser_of(nlp)[0]), resolver.open_encoder().backbone.network
    assert ours.layers[0].ffn.output.weight is theirs.layers[0].ffn.output.weight
    assert not ours.layers[-1].ffn.output.weight.equal(theirs.layers[8].ffn.output.weight)
    assert len(theirs.layers) == 12 and [(t.tag_, t.dep_) for t in nlp(TEXT)] == parse


@pytest.mark.trf
def test_a_long_text_gets_a_distribution_over_earlier_words(transformer_nlp):
    text = "\n\n".join(passage.text for passage in read_passages()[:5])
    parsed = transformer_nlp.get_pipe("narrative_parser")(transformer_nlp.make_doc(text))
    dialogue = Draft(tree_of(parsed)).dialogue
    [found] = transformer_nlp.get_pipe("narrative_coref").open_encoder().antecedents([dialogue])
    for mention in dialogue.entities.mentions:
        new, earlier, antecedents, reach = found[mention]
        assert new + earlier + sum(antecedents.values()) == pytest.approx(1, abs=0.1)
        assert all(
            reach <= other.head <= mention.head
            for other in antecedents
            if other.kind != GROUP != mention.kind
        )
    assert found[dialogue.entities.mentions[-1]].reach > 0


@pytest.mark.trf
@given(st.lists(st.integers(0, 9), max_size=40), st.integers(1, 30))
def test_windows_fit_the_transformer_and_resolve_each_word_once(lengths, repeats):
    from narrative_spacy.coref.encoder.transformer.backbone import WINDOW, WordPieces
    from narrative_spacy.coref.encoder.transformer.encoder import TransformerEncoder, _word_ranges

    starts = np.cumsum([0, *lengths * repeats])
    pieces = WordPieces(np.zeros(starts[-1], int), starts)
    windows = list(_word_ranges(pieces, *TransformerEncoder.context))
    assert [word for _, resolved in windows for word in resolved] == list(range(len(starts) - 1))
    for read, resolved in windows:
        assert len(pieces.of_words(read)) <= WINDOW
        assert read.start <= resolved.start and resolved.stop <= read.stop
    assert all(one[0].start <= other[0].start for one, other in pairwise(windows))
