import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy import NarrativeError
from narrative_spacy.coref.coreferee.stock import read_stock
from narrative_spacy.coref.coreferee.weights import BUNDLED, FILE, CorefereeWeights

DATA = (BUNDLED / FILE).read_bytes()


def test_the_bundled_weights_are_small_and_need_no_vectors():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) < 8_000_000
    assert CorefereeWeights.load(BUNDLED).vectors is None


def test_bytes_survive_a_round_trip():
    assert CorefereeWeights.from_bytes(DATA, "file").to_bytes() == DATA


@given(st.integers(0, len(DATA) - 1))
def test_a_file_cut_short_is_named(length):
    with pytest.raises(NarrativeError, match="my-file: is damaged"):
        CorefereeWeights.from_bytes(DATA[:length], "my-file")


@pytest.mark.parametrize(("name", "version"), [("core_web_md", "3.7.1"), ("core_web_sm", "3.8.0")])
def test_a_parser_without_a_stock_model_is_named(stock_package, name, version):
    with pytest.raises(NarrativeError, match=f"no coreferee model for en_{name} {version}"):
        read_stock(stock_package, {"name": name, "version": version})


@pytest.mark.parametrize("file", ["feature_table.bin", "model"])
def test_a_damaged_stock_model_is_named(md, stock_package, file):
    path = stock_package / "md_3_8_0" / file
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(NarrativeError, match="md_3_8_0: damaged"):
        read_stock(stock_package, md.meta)


class MakesAFile:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_stock_model_runs_no_code(md, stock_package, tmp_path):
    pickled = pickle.dumps(MakesAFile(tmp_path / "made"))
    (stock_package / "md_3_8_0" / "feature_table.bin").write_bytes(pickled)
    with pytest.raises(NarrativeError, match="md_3_8_0: damaged"):
        read_stock(stock_package, md.meta)
    assert not (tmp_path / "made").exists()
