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
    [("predict - --top 0", "--top"), ("predict - --tpo", "--tpo"), ("evaluate m", "CHAINS")],
)
def test_a_wrong_command_line_is_one_line(status, capsys, command, cause):
    assert status(command) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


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
    assert [path.name for path in tmp_path.glob("model/arrays/*")] == ["events.counts.npy"]
    (tmp_path / "model/model.json").write_text('{"layers": []}')
    assert "another program's" in status("train chains.txt -o model --ranker unigram")
    assert (tmp_path / "model/model.json").read_text() == '{"layers": []}'
