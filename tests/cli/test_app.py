from types import SimpleNamespace

import pytest

from narrative_spacy.cli.app import main


@pytest.fixture
def status(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chains.txt").write_text("order->nsubj eat->nsubj\n")

    def status(command):
        monkeypatch.setattr("sys.argv", ["narrative-spacy", *command.split()])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code or 0

    return status


@pytest.mark.parametrize(
    ("command", "cause"),
    [("predict - --top -1", "--top"), ("predict - --tpo", "--tpo"), ("evaluate m", "CHAINS")],
)
def test_a_wrong_command_line_is_one_line(status, capsys, command, cause):
    assert status(command) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_quotes_that_a_project_leaves_on_windows_are_taken_off(status, tmp_path, monkeypatch):
    monkeypatch.setattr("narrative_spacy.cli.app.os", SimpleNamespace(name="nt"))
    assert status('export "chains.txt" -o "out.txt"') == 0
    assert "eat->nsubj" in (tmp_path / "out.txt").read_text()


def test_no_command_gives_the_help(status, capsys):
    assert status("") == 0
    assert "evaluate" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("\nimport no_such", "chains.txt --code file", "file:2: ModuleNotFoundError"),
        ("def (", "chains.txt --code file", "file: SyntaxError"),
        ("", "chains.txt --roles nsubj,dboj", "the role 'dboj'"),
        ("Once upon a time", "file", "`narrative-spacy extract` first"),
        ('{"text": "Once upon a time"}', "file", "`narrative-spacy extract` first"),
    ],
)
def test_slips_in_training_are_named(status, tmp_path, content, options, message):
    (tmp_path / "file").write_text(content)
    assert message in status(f"train {options} -o model --ranker bigram")


def test_training_again_replaces_only_our_own_model(status, tmp_path):
    assert status("train chains.txt -o model --ranker bigram") == 0
    assert status("train chains.txt -o model --ranker unigram") == 0
    assert not any(tmp_path.glob("model/arrays/skipgrams*"))
    (tmp_path / "model/model.json").write_text('{"layers": []}')
    assert "another program's" in status("train chains.txt -o model --ranker unigram")
    assert (tmp_path / "model/model.json").read_text() == '{"layers": []}'


BOOK = "".join(
    f"{title}\n\n\n{'The fox ran far. ' * 80}\n\n\n\n" for title in ("THE FOX", "THE HEN")
)
WRITERS = [
    ("export chains.txt -o out.txt", "out.txt", "Once upon a time"),
    ("export chains.txt -o out.txt", "out.txt", "<DOCNAME>mine\nsing->nsubj\n"),
    ("export chains.txt -o out.txt.gz", "out.txt.gz", "Once upon a time"),
    ("export chains.txt -o out.jsonl", "out.jsonl", '{"id": 1, "text": "Once"}\n'),
    ("scripts --top 1 --svg out.svg", "out.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>'),
    ("scripts --top 1 --html out.html", "out.html", "<!DOCTYPE html>\n<p>Mine"),
    ("predict story.txt --html out.html", "out.html", "<!DOCTYPE html>\n<p>Mine"),
    ("split-tales book.txt -o out.jsonl", "out.jsonl", '{"id": 1, "text": "Once"}\n'),
]


@pytest.mark.parametrize(("command", "name", "mine"), WRITERS)
def test_a_command_replaces_its_own_output_and_no_other(status, tmp_path, command, name, mine):
    (tmp_path / "story.txt").write_text("Nina sang.")
    (tmp_path / "book.txt").write_text(BOOK)
    assert (status(command), status(command)) == (0, 0)
    (tmp_path / name).write_text(mine)
    assert status(command).startswith(f"error: {name}: exists and is not")
    assert (tmp_path / name).read_text() == mine


EDITABLE = [
    ("export chains.txt -o out.csv", "out.csv"),
    ("export chains.txt -o out.txt", "out.txt"),
    ("export chains.txt -o out.jsonl", "out.jsonl"),
    ("scripts --top 1 --svg out.svg", "out.svg"),
    ("scripts --top 1 --html out.html", "out.html"),
    ("split-tales book.txt -o out.jsonl", "out.jsonl"),
    ("evaluate model chains.txt --include-training --write-tests out.jsonl", "out.jsonl"),
]


@pytest.mark.parametrize(("command", "name"), EDITABLE)
def test_an_edited_output_is_never_replaced(status, tmp_path, command, name):
    (tmp_path / "book.txt").write_text(BOOK)
    assert status("train chains.txt -o model --ranker bigram") == status(command) == 0
    edited = (tmp_path / name).read_bytes() + b"my note\n"
    (tmp_path / name).write_bytes(edited)
    assert str(status(command)).startswith(f"error: {name}: exists and may hold your changes")
    assert (tmp_path / name).read_bytes() == edited
    (tmp_path / name).unlink()
    assert status(command) == 0


def test_an_unedited_table_is_replaced_when_the_chains_change(status, tmp_path):
    assert status("export chains.txt -o out.csv") == 0
    (tmp_path / "chains.txt").write_text("sing->nsubj\n")
    assert status("export chains.txt -o out.csv") == 0
    assert '"sing"' in (tmp_path / "out.csv").read_text()


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("grid chains.txt -o .", "report.html"),
        ("grid chains.txt -o .", "report.json"),
        ("train-coref no-such-folder -o weights.npz", "weights.npz"),
        ("scripts no-such-model --svg a.svg", "a.svg"),
        ("scripts no-such-chains --html a.html", "a.html"),
    ],
)
def test_another_file_is_refused_before_the_work(status, tmp_path, command, name):
    (tmp_path / name).write_text('{"format": 1}')
    assert status(command).startswith(f"error: {name}: exists and is not")


def test_terminal_escapes_never_reach_the_screen(status, tmp_path, capsys):
    (tmp_path / "chains.txt").write_text("o\x1b]0;x\x07->nsubj eat->nsubj\n")
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text("Nina sang.")
    (tmp_path / "texts/\x1b]0;x\x07.jsonl").write_text("{broken\n")
    assert status("train chains.txt -o model --ranker arm") == status("rules model") == 0
    assert status("extract texts -o chains") == 3
    shown = "".join(capsys.readouterr()) + status("export \x1b]0;x\x07 -o a.txt")
    assert "\x1b" not in shown
    assert shown.count("?]0;x?") == 4


def test_extract_takes_an_encoding(status, tmp_path):
    (tmp_path / "a.txt").write_bytes("Dvořák sang.".encode("cp1250"))
    assert status("extract a.txt -o chains --encoding cp1250 --workers 1") == 0
    assert status("export chains -o out.jsonl") == 0
    assert '"character": "Dvořák"' in (tmp_path / "out.jsonl").read_text("utf-8")
