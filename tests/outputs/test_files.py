from pathlib import Path

import pytest

from narrative_spacy import NarrativeError
from narrative_spacy.outputs.files import new_file, new_folder


def contents(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}


def test_a_failed_write_leaves_the_old_output(tmp_path):
    (tmp_path / "ours").write_text("old")
    with pytest.raises(KeyboardInterrupt), new_file(tmp_path / "ours") as path:
        path.write_text("new")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"ours": "old"}


def test_a_folder_is_replaced_and_keeps_the_users_files(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/ours").write_text("old")
    (tmp_path / "out/notes").write_text("mine")
    with new_folder(tmp_path / "out", "ours") as folder:
        (folder / "ours").write_text("new")
    assert contents(tmp_path) == {"out/ours": "new", "out/notes": "mine"}


def test_a_folder_that_is_not_ours_is_refused(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(NarrativeError, match="new or empty folder"), new_folder(tmp_path, "ours"):
        pass
    assert contents(tmp_path) == {"notes": "mine"}


def test_the_users_files_stay_at_any_depth_and_stale_ones_go(tmp_path):
    (tmp_path / "part/model").mkdir(parents=True)
    for name in ("ours", "part/rows", "part/left.npy", "part/model/notes"):
        (tmp_path / name).write_text("old")
    with new_folder(tmp_path, "ours", stale="part/*.npy") as folder:
        (folder / "part").mkdir()
        (folder / "part/rows").write_text("new")
    assert contents(tmp_path) == {"ours": "old", "part/rows": "new", "part/model/notes": "old"}


def test_the_current_folder_is_not_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(NarrativeError, match="current folder"), new_folder(Path(), "ours"):
        pass
