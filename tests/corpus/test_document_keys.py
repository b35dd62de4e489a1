"""Stored models, splits and test ids depend on these keys. The values are release 0.2.0's."""

from dataclasses import replace

import numpy as np

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.document_keys import cloze_keys, fingerprints, split_keys
from narrative_spacy.corpus.reprints import training_keys
from tests.naive import chain

DOCUMENTS = [
    (fingerprints("Nina didn’t."), [chain("a b"), chain("c/dobj")]),
    (None, [chain("d é")]),
]
CHAINS = replace(Chains.from_documents(DOCUMENTS), doc_ids=np.array(["x", "y"], object), named=True)


def hexadecimal(keys):
    return [f"{key:016x}" for key in keys.tolist()]


def test_the_keys_that_a_model_stores():
    assert hexadecimal(training_keys(CHAINS)) == [
        "0c614e717f9e5e5e",
        "4b399e827d4af797",
        "943a4875be3a3b83",
        "e34cd504988c7aa7",
    ]


def test_the_keys_that_decide_a_split():
    assert hexadecimal(split_keys(CHAINS, seed=7)) == ["351f2418decec744", "4ee873872eb3a8bd"]


def test_the_keys_in_the_ids_of_cloze_tests():
    assert hexadecimal(cloze_keys(CHAINS)) == ["70b4aa806d3aa8f5", "4e53a1bffb485d28"]
