"""Measure how much of a script comes from one story or text that the corpus repeats."""

from collections import Counter
from collections.abc import Sequence

from narrative_spacy.analysis.scripts.clauses import Clause, Episode

# So many verbs in a row, at the same distances in characters, show that a passage was copied.
COPIED_RUN = 3


def copied_clauses(documents: Sequence[Episode]) -> set[int]:
    """The rows of the clauses in passages that several documents have word for word."""
    first_use: dict[tuple, Episode] = {}
    copied: set[int] = set()
    for document in documents:
        for first in range(len(document) - COPIED_RUN + 1):
            run = document[first : first + COPIED_RUN]
            key = tuple((clause.form or clause.verb, clause.start - run[0].start) for clause in run)
            earlier = first_use.setdefault(key, run)
            if earlier[0].document != run[0].document:
                copied.update(clause.row for clause in (*earlier, *run))
    return copied


def repeated_share(clauses: Sequence[Clause], copied: set[int]) -> float:
    """The share of a script's clauses that are `copied`, or of its documents that repeat a name."""
    uses = {(c.document, a.filler.word) for c in clauses for a in c.arguments if a.filler.is_name}
    repeats = max(Counter(name for _, name in uses).values(), default=1) - 1
    documents = len({clause.document for clause in clauses})
    return max(repeats / documents, sum(clause.row in copied for clause in clauses) / len(clauses))
