import pytest
from jinja2 import Template

from narrative_spacy import NarrativeError, ScriptModel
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


@pytest.mark.parametrize(
    "clutter",
    ["~$story.docx", "~WRL0001.tmp", "story.txt~", "#story.txt#", "a.txt:Zone.Identifier"],
)
def test_lock_files_and_backups_are_passed_over(tmp_path, read, zipped, clutter):
    for name in (clutter, "story.txt"):
        (tmp_path / name).touch()
    for inputs in ([tmp_path], [tmp_path / "*"], sorted(tmp_path.iterdir())):
        assert [file.name for file in find_inputs(inputs, tmp_path / "out")] == ["story.txt"]
    assert [file.name for file in find_inputs([tmp_path / clutter], tmp_path / "out")] == [clutter]
    assert read("a.zip", zipped({clutter: "\0", "a.txt": "Hi."})) == [("a", "Hi.")]


def test_our_own_outputs_are_no_documents(tmp_path, root):
    chains = [[("eat", "nsubj"), ("pay", "nsubj")]]
    ScriptModel.train(chains, rankers=["bigram"]).save(tmp_path / "model")
    page = root / "narrative_spacy/display/templates/page.html"
    files = {
        "chains/_extraction.json": "{}",
        "chains/_failures.jsonl": "",
        "chains/chains-000000.parquet": "PAR1",
        "chains/mine.txt": "Hi.",
        "split/_split.json": "{}",
        "split/train/chains.parquet": "PAR1",
        "chains.txt": "<DOCNAME>a\n<WRITTEN_BY>narrative-spacy\n",
        "story.html": Template(page.read_text("utf-8")).render(),
        "story.json": '{"text": "Say \\"hi\\".", "event_chains": []}',
        "tales.jsonl": '{"id": "a/b", "book": "A", "title": "B", "text": "Hi."}',
        "train/model.json": '{"text": "Hi."}',
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, "utf-8")
    for inputs in ([tmp_path], sorted(tmp_path.iterdir())):
        found = find_inputs(inputs, tmp_path / "new")
        assert [file.path.name for file in found] == ["mine.txt", "tales.jsonl", "model.json"]
    with pytest.raises(NarrativeError, match="model: is an output of narrative-spacy"):
        find_inputs([tmp_path / "model"], tmp_path / "new")
