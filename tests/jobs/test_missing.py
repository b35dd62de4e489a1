import pytest

from narrative_spacy.corpus.document_keys import ledger_keys
from narrative_spacy.jobs.missing import missing_documents
from narrative_spacy.texts.documents import Document


def ledger(files):
    """From words like "folder/file=text"."""
    pairs = (file.split("=") for file in files.split())
    return ledger_keys([Document(path, None, "id", text) for path, text in pairs], "")


@pytest.mark.parametrize(
    ("before", "now", "missing"),
    [
        ("a/1=x a/2=y", "a/1=y a/2=x", 0),
        ("a/1=x a/2=y", "a/1=x a/2=edited", 0),
        ("a/1=x a/2=y", "b/1=x b/2=edited", 0),
        ("a/1=x a/2=y", "b/1=x a/2=edited", 0),
        ("a/1=x a/2=x", "b/1=edited b/2=x", 0),
        ("a/1=x a/2=y", "a/1=y", 1),
        ("a/1=x a/2=x", "a/1=x", 1),
        ("a/1=x a/2=y", "b/1=x b/3=new", 1),
        ("a/1=x a/2=y", "b/1=p b/2=q", 2),
        ("a/1=x c/1=shared", "b/1=p c/1=shared", 1),
        ("a/1=x a/2=y a/3=licence", "b/1=p b/2=q b/3=licence", 2),
    ],
)
def test_moves_and_edits_are_told_from_losses(before, now, missing):
    assert len(missing_documents(ledger(before), ledger(now))) == missing
