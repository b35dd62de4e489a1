import json

import pytest
from typer.testing import CliRunner

from narrative_spacy.cli.app import app, main

TEXT = "Zoë ordered a steak. She ___ it."


def test_json_has_the_fields_of_the_views(tmp_path):
    page = tmp_path / "view.html"
    arguments = ["predict", "-", "--json", "--top", "3", "--html", str(page)]
    found = json.loads(CliRunner().invoke(app, arguments, input=TEXT.encode("cp1252")).stdout)
    chain, cloze = found["event_chains"][0], found["cloze_predictions"][0]
    assert chain["name"] == "Zoë"
    assert 0.5 < chain["mentions"][1].pop("confidence") < 1
    assert chain["mentions"][1] == {"text": "She", "start": 21, "end": 24}
    assert (chain["events"][0]["verb"], chain["events"][0]["dep"]) == ("order", "nsubj")
    assert (cloze["chain"], cloze["position"], cloze["token"]["start"]) == (0, 1, 25)
    names = {"verb", "dep", "score", "evidence", "form", "object"}
    assert [set(c) for c in cloze["candidates"]] == [names] * 3
    assert "Zoë" in page.read_text("utf-8")


def test_piped_output_is_plain(root):
    printed = CliRunner().invoke(app, ["predict", str(root / "data/samples/restaurant.txt")]).stdout
    assert "Nina" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(("content", "cause"), [(None, "No such file"), (b"\0\1\2" * 9, "binary")])
def test_a_bad_file_is_one_line(tmp_path, monkeypatch, content, cause):
    path = tmp_path / "story.txt"
    if content:
        path.write_bytes(content)
    monkeypatch.setattr("sys.argv", ["narrative-spacy", "predict", str(path)])
    with pytest.raises(SystemExit, match=rf"^error: .*story.txt: {cause}[^\n]*$"):
        main()


@pytest.mark.parametrize(
    ("file", "page", "cause"),
    [
        ("a.txt", "a.txt", "overwrite"),
        ("a.html", "a.txt", "overwrite"),
        ("a.html", "a.html", "input"),
    ],
)
def test_the_page_never_replaces_a_text(tmp_path, monkeypatch, file, page, cause):
    monkeypatch.chdir(tmp_path)
    for name in (file, page):
        (tmp_path / name).write_text(TEXT, "utf-8")
    assert cause in str(CliRunner().invoke(app, ["predict", file, "--html", page]).exception)
    assert (tmp_path / page).read_text("utf-8") == TEXT
