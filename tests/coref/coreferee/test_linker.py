"""Stock coreferee is the naive twin: with the same weights and word lists, the answers agree."""

import numpy as np
import pytest
from coreferee.annotation import Annotator
from coreferee.tendencies import ENSEMBLE_SIZE, DocumentPairInfo
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from narrative_spacy.coref.coreferee import passage as passage_module
from narrative_spacy.coref.coreferee.linker import Linker, PassageRules
from narrative_spacy.coref.coreferee.network import candidates_in, pair_features, probabilities
from narrative_spacy.coref.coreferee.passage import passages
from narrative_spacy.coref.coreferee.stock import read_stock
from narrative_spacy.coref.coreferee.weights import BUNDLED, CorefereeWeights
from narrative_spacy.parsing.repairs import tree_of


class PronounsOnly(Annotator):
    def temp_annotate_any_coreferring_noun_link(self, *arguments):
        pass


@pytest.fixture(scope="module")
def linker():
    return Linker(CorefereeWeights.load(BUNDLED))


def links(linker, doc):
    return dict(linker.links(doc, tree_of(doc)))


def named_links(linker, doc):
    text = tree_of(doc).text
    return [(text[one], text[other]) for one, other in sorted(links(linker, doc).items())]


def test_scores_and_chains_are_those_of_stock_coreferee(
    md, story, stock_model, stock_package, monkeypatch
):
    monkeypatch.setattr(PassageRules, "correct_animacy", lambda *_: None)
    stock, ours = PronounsOnly(md, md, *stock_model), Linker(read_stock(stock_package, md.meta))
    sentences = list(md(story).sents)

    @settings(max_examples=10)
    @given(st.permutations(sentences))
    def check(shuffled):
        doc = Doc.from_docs([sentence.as_doc() for sentence in shuffled])
        [(passage, _)] = passages(doc, tree_of(doc))
        PassageRules(passage)
        found = links(ours, doc)
        stock.rules_analyzer.initialize(doc)
        assert candidates_in(passage) and [c for _, c in candidates_in(passage)] == [
            candidates for _, candidates in candidates_in(doc)
        ]

        pairs = pair_features(passage, ours.weights.features, ours.vectors)
        info = DocumentPairInfo.from_doc(doc, stock.tendencies_analyzer, ENSEMBLE_SIZE)
        inputs = [pairs.mentions[pairs.pronoun], pairs.mentions[pairs.antecedent], pairs.between]
        np.testing.assert_allclose(np.hstack(inputs), info.static_infos, atol=1e-5)
        expected = np.vstack(stock.thinc_ensemble.predict([info])).mean(axis=1)
        np.testing.assert_allclose(probabilities(ours.weights.arrays, pairs), expected, atol=1e-4)

        chains = [{m.root_index for m in chain} for chain in stock.annotate(doc)._.coref_chains]
        assert all(any(set(link) <= chain for chain in chains) for link in found.items())
        assert len(found) == sum(len(chain) - 1 for chain in chains)

    check()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("When she woke, Ann smiled.", [("she", "Ann")]),
        ("Tom and Ann came in. They sat down.", [("They", "Tom")]),
        ("Ann ordered a steak and ate it.", [("it", "steak")]),
        ("A miller died. Then the King came, and he wept.", [("he", "King")]),
        ("The queen smiled. He left.", []),
        ("The world was wide. She left.", []),
        ("It rained.", []),
    ],
)
def test_links(md, linker, text, expected):
    assert named_links(linker, md(text)) == expected


def test_windows_lose_no_link(md, linker, monkeypatch):
    doc = md("Ann baked a cake. She sold it. Tom lost a coin. He wept. " * 20)
    whole = links(linker, doc)
    monkeypatch.setattr(passage_module, "WINDOW", 30)
    assert len(list(passages(doc, tree_of(doc)))) > 5
    assert links(linker, doc) == whole
    assert len(whole) == 60


def test_an_endless_sentence_is_cut(md, linker):
    count = 3000
    doc = Doc(
        md.vocab,
        words=["cat"] * count,
        lemmas=["cat"] * count,
        tags=["NN"] * count,
        pos=["NOUN"] * count,
        deps=["ROOT"] + ["conj"] * (count - 1),
        heads=[0, *range(count - 1)],
    )
    sentences = [s for passage, _ in passages(doc, tree_of(doc)) for s in passage.sents]
    assert max(map(len, sentences)) == passage_module.LONGEST_SENTENCE
    assert links(linker, doc) == {}
