"""The cloze test on running text, which measures the pipeline with and without the reader.

The tests are up to ten verbs from the first 2,000 characters of each text, until there are 1,000.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from narrative_spacy.corpus.chains import Chains
from narrative_spacy.corpus.document_keys import fingerprints
from narrative_spacy.errors import NarrativeError
from narrative_spacy.evaluation.bootstrap import Resamples
from narrative_spacy.outputs.text import aligned
from narrative_spacy.parsing.tidy import GAP

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from narrative_spacy.prediction.script_model import ScriptModel

MAX_TESTS = 1000
TESTS_PER_TEXT = 10
CHARACTERS_PER_TEXT = 2000  # tests come from each text's opening, which keeps parsing short
_SETTINGS = {"top": 50, "evidence": 0, "repeats": True, "stop_verbs": [], "specificity": 0}


class TextTest(NamedTuple):
    """A sentence's first verb whose subject is mentioned `before` it, at the offset `subject`."""

    text_number: int
    before: str
    gapped_sentence: str
    verb: str
    subject: int


def evaluate_on_texts(
    nlp: "Language", model: "ScriptModel", texts: Iterable[str], *, include_training: bool = False
) -> dict[str, dict[str, Any]]:
    """For typed gaps and next events, the MRR by default and without the reader, unfiltered.

    `nlp` is a pipeline that stops at the chains.
    """
    unseen = (text for text in texts if include_training or not _was_trained_on(model, text))
    docs = nlp.pipe(text[:CHARACTERS_PER_TEXT] for text in unseen)
    found = (test for number, doc in enumerate(docs) for test in _tests(number, doc))
    if not (tests := list(islice(found, MAX_TESTS))):
        raise NarrativeError(
            "no tests in --texts: none that is new to the model has a character who is mentioned "
            "in one sentence and acts in a later one"
        )
    _, documents = np.unique([test.text_number for test in tests], return_inverse=True)
    resamples, summary = Resamples(documents.max() + 1, seed=0), {}
    for task, passages, clozes_of in (
        ("typed gaps", [test.before + test.gapped_sentence for test in tests], _gap_clozes),
        ("next events", [test.before.rstrip() for test in tests], _subject_clozes),
    ):
        parsed, estimates = list(nlp.pipe(passages)), []
        for reader in (True, False):
            component: Any = nlp.create_pipe("script_model", config=_SETTINGS | {"reader": reader})
            component.model = model
            pairs = zip(tests, component.pipe(parsed), strict=True)
            values = [_reciprocal_rank(test, clozes_of(test, doc)) for test, doc in pairs]
            estimates.append(resamples.mean(np.array(values), documents))
        default, alone = estimates
        summary[task] = {
            "tests": len(tests),
            "default": default.value,
            "no_reader": alone.value,
            "difference": (default - alone).figure(),
        }
    return summary


def text_table(summary: dict[str, dict[str, Any]]) -> str:
    """The result of `evaluate_on_texts` as a table."""
    rows = [["mrr on texts", "tests", "default", "--no-reader", "difference", "95%"]]
    for task, found in summary.items():
        value, low, high = found["difference"].values()
        interval = "" if low is None else f"{low:+.4f} to {high:+.4f}"
        mrrs = f"{found['default']:.4f}", f"{found['no_reader']:.4f}"
        rows.append([task, f"{found['tests']:,}", *mrrs, f"{value:+.4f}", interval])
    return aligned(rows)


def _was_trained_on(model: "ScriptModel", text: str) -> bool:
    return bool(model.was_trained_on(Chains.from_documents([(fingerprints(text), [])]))[0])


def _tests(number: int, doc: "Doc") -> Iterator[TextTest]:
    acts = [(e.token, e.verb, c) for c in doc._.event_chains for e in c.events if e.dep == "nsubj"]
    by_sentence: dict[int, TextTest] = {}
    text = doc.text
    for token, verb, chain in sorted(acts, key=lambda act: act[0].i):
        start, end = token.sent.start_char, token.sent.end_char
        if earlier := [mention for mention in chain.mentions if mention.end_char <= start]:
            gapped = text[start : token.idx] + GAP + text[token.idx + len(token) : end]
            test = TextTest(number, text[:start], gapped, verb, earlier[-1].root.idx)
            by_sentence.setdefault(start, test)
    return islice(by_sentence.values(), TESTS_PER_TEXT)


def _gap_clozes(test: TextTest, doc: "Doc") -> list:
    typed = (cloze for cloze in doc._.cloze_predictions if cloze.dep == "nsubj")
    return [cloze for cloze in typed if cloze.token.idx >= len(test.before)]


def _subject_clozes(test: TextTest, doc: "Doc") -> list:
    return [
        cloze
        for cloze in doc._.cloze_predictions
        if any(mention.root.idx == test.subject for mention in cloze.chain.mentions)
    ]


def _reciprocal_rank(test: TextTest, clozes: list) -> float:
    """1 / the rank of the test's verb in the first cloze, or 0 if it is no candidate there."""
    candidates = clozes[0].candidates if clozes else []
    events = [(candidate.verb, candidate.dep) for candidate in candidates]
    answer = test.verb, "nsubj"
    return 1 / (events.index(answer) + 1) if answer in events else 0
