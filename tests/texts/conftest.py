import io
import zipfile

import pytest

from narrative_spacy.texts.documents import Document, ReadOptions
from narrative_spacy.texts.formats import read_file
from narrative_spacy.texts.headings import find_headings
from narrative_spacy.texts.inputs import InputFile


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Save a file and read it: (id, text) for a document, "line: cause" for a failure."""
    folder = tmp_path_factory.mktemp("texts")

    def read(name, data, whole=False, **options):
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        items = list(read_file(InputFile(folder / name, name), ReadOptions(**options)))
        if whole:
            return items
        return [
            (item.id, item.text) if isinstance(item, Document) else f"{item.line}: {item.cause}"
            for item in items
        ]

    return read


@pytest.fixture(scope="session")
def sample(root):
    return lambda name: (root / "tests/data/files" / name).read_bytes()


@pytest.fixture(scope="session")
def zipped():
    def zipped(members):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return data.getvalue()

    return zipped


@pytest.fixture(scope="session")
def text_of(read):
    """The text of a file that holds one document."""

    def text_of(name, data):
        [(_, text)] = read(name, data)
        return text

    return text_of


@pytest.fixture(scope="session")
def titles_of(text_of):
    return lambda name, data: [heading.title for heading in find_headings(text_of(name, data))]
