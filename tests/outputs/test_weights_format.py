from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import NarrativeError
from narrative_spacy.outputs.weights import WeightsFormat

FORMAT = WeightsFormat("sample", version=2)
CONTENT = FORMAT.to_bytes({"words": ["a", "b"], "matrix": np.eye(3, dtype=np.float32)})


@given(st.lists(st.text()), st.lists(st.integers(-99, 99)))
def test_words_and_arrays_come_back_unchanged(words, numbers):
    with FORMAT.open(FORMAT.to_bytes({"a/words": words, "a/n": np.array(numbers)}), "") as stored:
        group = stored.group("a/")
    assert (group["words"], group["n"].tolist()) == (words, numbers)


@given(st.integers(0, len(CONTENT) - 1))
def test_a_file_cut_short_is_named(length):
    with (
        pytest.raises(NarrativeError, match="my-file: is damaged"),
        FORMAT.open(CONTENT[:length], "my-file"),
    ):
        pass


@pytest.mark.parametrize(
    ("reader", "name", "message"),
    [
        (replace(FORMAT, version=1), "words", "has format 2; upgrade"),
        (replace(FORMAT, kind="other"), "words", "is not a file of other weights"),
        (FORMAT, "absent", "is damaged"),
    ],
)
def test_what_cannot_be_read_is_named(reader, name, message):
    with pytest.raises(NarrativeError, match=message), reader.open(CONTENT, "my-file") as stored:
        stored[name]
