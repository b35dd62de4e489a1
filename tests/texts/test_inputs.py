import pytest

from narrative_spacy import NarrativeError
from narrative_spacy.texts.inputs import find_inputs


@pytest.fixture
def tree(tmp_path):
    for name in ["b.txt", "a[1].txt", "deep/c.txt", ".git/config", "Thumbs.db", "out/x.parquet"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("inputs", "names"),
    [
        (["."], ["a[1].txt", "b.txt", "deep/c.txt"]),
        (["b.txt", "*.txt"], ["b.txt", "a[1].txt"]),
        (["a[1].txt"], ["a[1].txt"]),
    ],
)
def test_each_file_is_found_once(tree, inputs, names):
    found = find_inputs([tree / name for name in inputs], tree / "out")
    assert [file.name for file in found] == names


@pytest.mark.parametrize(("name", "cause"), [("*.csv", "no such file"), ("out", "holds no files")])
def test_an_input_that_gives_nothing_is_an_error(tree, name, cause):
    with pytest.raises(NarrativeError, match=cause):
        find_inputs([tree / "b.txt", tree / name], tree / "out")
