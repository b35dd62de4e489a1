import bz2
import gzip
import io
import lzma
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

STORIES = {f"{n}.txt": f"Tom ran {n}.".encode() for n in range(3)}


def tar(members, mode="w"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if content is None:
                member.type, member.linkname = tarfile.SYMTYPE, "a.txt"
            else:
                member.size = len(content)
            archive.addfile(member, io.BytesIO(content or b""))
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "mode"), [("a.tar", "w"), ("a.tar.xz", "w:xz"), ("a.tgz", "w:gz")]
)
def test_a_tar_archive_of_files_and_zips(read, zipped, name, mode):
    members = {
        "./a.txt": b"Hi.",
        "./._a.txt": b"\0",
        "day.zip": zipped({"b.csv": "id,text\n7,Bye."}),
        "link.txt": None,
    }
    assert read(name, tar(members, mode)) == [
        ("a", "Hi."),
        ("7", "Bye."),
        "None: is a link or a device, not a file",
    ]


def test_a_truncated_archive_keeps_what_came_before(read, sample):
    assert read("a.tar", tar({"a.txt": b"Hi.", "b.txt": b"b" * 5000})[:3000]) == [
        ("a", "Hi."),
        "None: the archive is cut short in 'b.txt', and any later files are missing",
    ]
    assert read("a.tar", sample("cut-short.tar")) == [
        ("s0", "Tom ran 0."),
        ("s1", "Tom ran 1."),
        "None: the archive is cut short, and any later files are missing",
    ]


@pytest.mark.parametrize("junk", [b"x" * 512, b"\0" * 512])
def test_reading_goes_on_after_a_damaged_header(read, junk):
    data = tar(STORIES)
    assert read("a.tar", data[:1024] + junk + data[1536:]) == [
        ("0", "Tom ran 0."),
        ("2", "Tom ran 2."),
        "None: the archive is damaged, and some of its files could not be found",
    ]


def test_joined_archives_are_read_whole(read):
    assert len(read("a.tar", tar(STORIES) + tar({"a.txt": b"Hi."}))) == 4


@given(share=st.floats(0, 1), kind=st.integers(0, 7))
def test_no_cut_loses_a_document_in_silence(read, zipped, share, kind):
    lines = b"".join(b'{"text": "%s"}\n' % story for story in STORIES.values())
    name, data = [
        ("a.tar", tar(STORIES)[:3584]),
        ("a.tgz", tar(STORIES, "w:gz")),
        ("a.tar.gz", gzip.compress(tar(STORIES))),
        ("a.txz", tar(STORIES, "w:xz")),
        ("a.zip", zipped(STORIES)),
        ("a.jsonl.gz", gzip.compress(lines)),
        ("a.jsonl.bz2", bz2.compress(lines)),
        ("a.jsonl.xz", lzma.compress(lines)),
    ][kind]
    items = read(name, data[: int(share * len(data))])
    texts = [item[1].encode() for item in items if isinstance(item, tuple)]
    assert texts == list(STORIES.values())[: len(texts)]
    assert len(texts) == len(STORIES) or len(items) == len(texts) + 1


def test_a_cut_zip_archive_is_named(read, zipped):
    [failure] = read("a.zip", zipped(STORIES)[:-30])
    assert "cut short" in failure


def test_archives_nest_only_so_deep(read, zipped):
    data = zipped({"b.zip": zipped({"c.zip": zipped({"a.txt": "Hi."})})})
    assert read("a.zip", data) == ["None: lies inside 2 other archives; unpack it"]


def test_a_member_that_is_all_zeros_is_a_failure(read):
    data = tar(STORIES)
    *texts, failure = read("a.tar", data[:1024] + bytes(1024) + data[2048:])
    assert (len(texts), "damaged" in failure) == (2, True)
