import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.parsing.fast import memo
from narrative_spacy.parsing.fast.memo import Memo


@given(st.lists(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1), max_size=9))
def test_a_memo_gives_the_functions_values_when_it_overflows(batches):
    remembered = Memo()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(memo, "MOST_KEYS", 8)
        for batch in batches:
            keys = np.array(batch, np.uint64)
            found = remembered(keys, lambda rows, keys=keys: keys[rows] @ [10, 1])
            assert found.tolist() == [10 * tens + ones for tens, ones in batch]


def test_a_memo_computes_a_key_once_in_each_process():
    remembered, asked = Memo(), []

    def compute(rows):
        asked.append(len(rows))
        return np.zeros(len(rows))

    keys = np.array([[1], [2], [1]], np.uint64)
    for each in (remembered, remembered, pickle.loads(pickle.dumps(remembered))):
        each(keys, compute)
    assert asked == [2, 2]
