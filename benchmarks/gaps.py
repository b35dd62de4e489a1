"""Times a typed gap against a masked language model, and times the prediction of next events.

python -m benchmarks.gaps TALES.jsonl.gz STORIES.jsonl.gz

The peer needs the package transformers, and fetches distilroberta-base from Hugging Face.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from spacy.language import Language
from spacy.tokens import Doc
from threadpoolctl import threadpool_limits
from transformers import pipeline

import narrative_spacy
from benchmarks.corpora import read_texts, sample
from benchmarks.report import row, seconds

PEER = "distilbert/distilroberta-base"
PASSAGES, PEER_PASSAGES, PASSAGE_TOKENS = 200, 10, 110
TOKENS = 15_000


def cpu_seconds(work: Callable[[], object]) -> float:
    return seconds(work, repeats=3, clock=time.process_time)


def docs_with_chains(nlp: Language, texts: Sequence[str]) -> list[Doc]:
    return list(nlp.pipe(texts, disable=["script_model"]))


def predict(nlp: Language, docs: Sequence[Doc], batch_size: int = 1000) -> None:
    for doc in nlp.get_pipe("script_model").pipe(docs, batch_size=batch_size):
        [cloze.candidates for cloze in doc._.cloze_predictions]


def passages(nlp: Language, tales: list[str]) -> list[str]:
    """Stretches of text that end with a sentence whose main verb is taken out."""
    found = []
    for doc in docs_with_chains(nlp, sample(tales, TOKENS)):
        for verb in doc[PASSAGE_TOKENS:]:
            start, end = verb.sent.end - PASSAGE_TOKENS, verb.sent.end
            if verb.dep_ == "ROOT" and verb.pos_ == "VERB" and start < verb.i:
                left, right = doc[start : verb.i].text_with_ws, doc[verb.i + 1 : end].text
                found.append(f"{left}___{verb.whitespace_}{right}")
    return found[:PASSAGES]


def typed_gap(nlp: Language, tales: list[str]) -> None:
    """Print the time per passage, which includes the next events of its other chains."""
    texts, fill = passages(nlp, tales), pipeline("fill-mask", PEER)
    masked = [text.replace("___", fill.tokenizer.mask_token) for text in texts[:PEER_PASSAGES]]
    docs, theirs = (
        docs_with_chains(nlp, texts),
        1e3 * cpu_seconds(lambda: fill(masked)) / len(masked),
    )
    for name, size in (("many at once", len(docs)), ("one at a time", 1)):
        ours = 1e3 * cpu_seconds(partial(predict, nlp, docs, size)) / len(docs)
        row(f"A passage with a typed gap, {name}", ours, "ms", "distilroberta-base", theirs)


def growth(nlp: Language) -> None:
    few, many = (
        cpu_seconds(partial(nlp, "Ida ran. " + "She sang. She ___ and sat. " * gaps))
        for gaps in (200, 2000)
    )
    row("2,000 gaps in one chain, text to predictions", many, "s", "200 gaps", few)


def next_events(nlp: Language, name: str, texts: list[str]) -> None:
    texts = sample(texts, TOKENS)
    docs, earlier = docs_with_chains(nlp, texts), cpu_seconds(partial(docs_with_chains, nlp, texts))
    ours = cpu_seconds(partial(predict, nlp, docs))
    row(f"`script_model` on {name}", ours, "s", "text to chains", earlier)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tales", type=Path, help="long texts, as JSON Lines")
    parser.add_argument("stories", type=Path, help="short texts, likewise")
    options = parser.parse_args()
    tales, stories = read_texts(options.tales), read_texts(options.stories)
    nlp = narrative_spacy.load()
    torch.set_num_threads(1)
    with threadpool_limits(1):
        typed_gap(nlp, tales)
        growth(nlp)
        next_events(nlp, "tales", tales)
        next_events(nlp, "short stories", stories)


if __name__ == "__main__":
    main()
