"""The MCNC of a model's rankers, beside cues that could tell the answer without any script."""

import json
from collections import Counter
from collections.abc import Callable
from math import log
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from narrative_spacy import ScriptModel
from narrative_spacy.corpus.chain_files import read_chains
from narrative_spacy.evaluation.cloze import evaluate
from narrative_spacy.evaluation.results import difference_table, metric_table

SLOTS = ("subject", "object", "oblique")
PRIOR = 20  # in events: how far P(word | event) is smoothed towards P(word)

Cue = Callable[[dict, tuple, dict], float]
"""A score from a written test, one of its choices, and that choice's arguments."""


def cues(train: Path) -> dict[str, Cue]:
    chains = read_chains([train], words=True)
    events = [chains.types[event][:2] for event in chains.events.tolist()]
    counts: Counter = Counter()
    for event, words in zip(events, chains.words_or_blanks()[:, 2:].tolist(), strict=True):
        for slot, word in zip(SLOTS, words, strict=True):
            if word:
                counts.update([(event, slot, word), (event, slot), (slot, word), slot])

    def no_context(test: dict, event: tuple, words: dict) -> float:
        """The PMI of the verb with its arguments, which swapping an argument would lower."""
        total = 0.0
        for slot in words.keys() & set(SLOTS):
            chance = (counts[slot, words[slot]] + 0.5) / counts[slot]
            seen = counts[event, slot, words[slot]]
            total += log((seen / chance + PRIOR) / (counts[event, slot] + PRIOR))
        return total

    def same_role(test: dict, event: tuple, words: dict) -> float:
        return sum(dep == event[1] for _, dep in test["context"])

    def recency(test: dict, event: tuple, words: dict) -> float:
        """Whether one of the context's last two events has one of the arguments."""
        recent = {earlier.get(slot) for earlier in test["arguments"][-2:] for slot in SLOTS}
        return any(words[slot] in recent for slot in words.keys() & set(SLOTS))

    verbs = [verb for verb, _ in events]
    runs = {frozenset(verbs[first : first + 4]) for first in range(len(verbs))}

    def reprint(test: dict, event: tuple, words: dict) -> float:
        """Whether a training chain has the verb next to the context's last three."""
        return frozenset([event[0], *(verb for verb, _ in test["context"][-3:])]) in runs

    return {
        "no-context": no_context,
        "same-role": same_role,
        "recency": recency,
        "reprint": reprint,
    }


def best_choices(cue: Cue, test: dict) -> list[list[str]]:
    """The choices that tie for the cue's best score."""
    pairs = zip(test["choices"], test["choice_arguments"], strict=True)
    scores = [cue(test, tuple(event), words) for event, words in pairs]
    return [c for c, score in zip(test["choices"], scores, strict=True) if score == max(scores)]


def main(split: Path, model: Path, part: str = "dev") -> None:
    """SPLIT is a folder from `narrative-spacy split`, and MODEL was trained on its train part."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "tests.jsonl")
        results = evaluate(ScriptModel.load(model), split / part, mcnc=True, write_tests=file)
        tests = [json.loads(line) for line in file.read_text().splitlines()]
    summary = results.summary()
    print(metric_table(summary), difference_table(summary, ["learned"]), sep="\n\n")
    for name, cue in cues(split / "train").items():
        picks = [best_choices(cue, test) for test in tests]
        credit = sum((t["answer"] in own) / len(own) for t, own in zip(tests, picks, strict=True))
        print(f"{name}: {credit / len(tests):.4f}")


if __name__ == "__main__":
    typer.run(main)
