from hypothesis import given
from hypothesis import strategies as st

from narrative_spacy.jobs.plan import LARGEST_JOB, _cut
from narrative_spacy.texts.documents import Document


def documents(sizes):
    return [Document("a", line, "a", "x" * size) for line, size in enumerate(sizes)]


@given(st.lists(st.integers(0, 2 * LARGEST_JOB), max_size=60))
def test_jobs_hold_every_document_once_and_are_bounded(sizes):
    jobs = list(_cut(documents(sizes)))
    assert [document.line for job in jobs for document in job] == list(range(len(sizes)))
    for job in jobs:
        assert len(job) == 1 or 0 < sum(len(document.text) for document in job) <= LARGEST_JOB


def test_a_book_of_tales_makes_work_for_many_cores():
    assert len(list(_cut(documents([15_000] * 37)))) >= 16
