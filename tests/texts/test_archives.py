import io
import tarfile

import pytest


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


def test_a_truncated_archive_keeps_what_came_before(read):
    first, *failures = read("a.tar", tar({"a.txt": b"Hi.", "b.txt": b"b" * 5000})[:3000])
    assert first == ("a", "Hi.")
    assert "unexpected end of data" in failures[0]


def test_archives_nest_only_so_deep(read, zipped):
    data = zipped({"b.zip": zipped({"c.zip": zipped({"a.txt": "Hi."})})})
    assert read("a.zip", data) == ["None: lies inside 2 other archives; unpack it"]
