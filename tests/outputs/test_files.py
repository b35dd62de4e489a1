import errno
import os
from pathlib import Path

import pytest

from narrative_spacy import NarrativeError
from narrative_spacy.outputs.files import (
    check_file,
    check_folder,
    new_file,
    new_folder,
    output_file,
)
from narrative_spacy.outputs.kinds import DRAWING


def contents(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("*") if p.is_file()}


def test_a_failed_write_leaves_the_old_output(tmp_path):
    (tmp_path / "ours").write_text("old")
    with pytest.raises(KeyboardInterrupt), new_file(tmp_path / "ours") as path:
        path.write_text("new")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"ours": "old"}


def test_an_edit_during_the_write_is_kept(tmp_path):
    target, drawing = tmp_path / "a.svg", '<svg class="narrative-spacy" />'
    with output_file(target, DRAWING) as path:
        path.write_text(drawing)
    with pytest.raises(NarrativeError, match="your changes"), output_file(target, DRAWING) as path:
        path.write_text(drawing)
        target.write_text(drawing + "mine")
    assert target.read_text() == drawing + "mine"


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


@pytest.fixture
def mounted(tmp_path, monkeypatch):
    """A folder that renames as a mount point does: neither itself, nor across its edge."""
    folder, rename = tmp_path / "mounted", Path.rename
    (folder / "lost+found").mkdir(parents=True)

    def within(source, destination):
        if source == folder or (folder in source.parents) != (folder in destination.parents):
            raise OSError(errno.EXDEV, os.strerror(errno.EXDEV), str(source))
        return rename(source, destination)

    monkeypatch.setattr(Path, "rename", within)
    return folder


def fill(target, text, *names):
    with new_folder(target, "ours", stale="part/*.npy") as folder:
        (folder / "part").mkdir()
        for name in names:
            (folder / name).write_text(text)


def test_a_mount_point_is_filled_and_filled_again(mounted):
    fill(mounted, "old", "ours", "part/a.npy", "part/b.npy")
    (mounted / "notes").write_text("mine")
    fill(mounted, "new", "ours", "part/a.npy")
    assert contents(mounted) == {"ours": "new", "part/a.npy": "new", "notes": "mine"}


@pytest.mark.parametrize("stop", range(4))
def test_a_mount_point_keeps_its_old_files_when_stopped(mounted, monkeypatch, stop):
    fill(mounted, "old", "ours", "part/a.npy")
    rename, moves = Path.rename, iter(range(-1, 99))

    def stopping(source, destination):
        if next(moves) == stop:
            raise KeyboardInterrupt
        return rename(source, destination)

    monkeypatch.setattr(Path, "rename", stopping)
    with pytest.raises(KeyboardInterrupt):
        fill(mounted, "new", "ours", "part/a.npy")
    assert contents(mounted) == {"ours": "old", "part/a.npy": "old"}


def test_a_destination_that_cannot_be_written_is_found_first(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(NarrativeError, match=r"file/a\.svg: cannot write in .*: Not a directory"):
        check_file(tmp_path / "file/a.svg", DRAWING)
    with pytest.raises(NarrativeError, match=r"file/a/b: cannot write in .*: Not a directory"):
        check_folder(tmp_path / "file/a/b", "ours")


def test_a_link_is_written_through_and_a_pipe_is_refused(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    with output_file(tmp_path / "link", DRAWING) as path:
        path.write_text("new")
    assert (tmp_path / "real").read_text() == "new"
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(NarrativeError, match="not a regular file"):
        check_file(tmp_path / "pipe", DRAWING)


@pytest.mark.parametrize("writing", [new_file, lambda path: new_folder(path, "ours")])
def test_a_full_disk_names_the_output(tmp_path, writing):
    with pytest.raises(OSError, match="No space left") as caught, writing(tmp_path / "out"):
        raise OSError(errno.ENOSPC, "Error writing bytes to file")
    assert caught.value.filename == str(tmp_path / "out")
