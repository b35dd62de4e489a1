"""Add the network for next events and their objects to a reader.

Run `python -m scripts.reader.build_scenes --help` in pipelines/.
"""

import logging
from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import torch
import typer

from narrative_spacy.english.pronouns import PRONOUNS, STAND_INS
from narrative_spacy.errors import NarrativeError
from narrative_spacy.outputs.files import check_file
from narrative_spacy.outputs.kinds import READER_WEIGHTS
from narrative_spacy.prediction.reader.reader import GapReader
from narrative_spacy.prediction.reader.scenes import NOBODY, SCENE_WORDS, Scenes
from narrative_spacy.prediction.reader.weights import read_weights, write_weights
from narrative_spacy.prediction.reader.words import CLASSES

from .build import SEED, documents
from .descent import descend
from .scene_corpus import AHEAD, NONE, SceneCorpus
from .scene_network import ObjectHead, SceneNetwork, SceneQuestions

BATCH = 768
AHEAD_DECAY = 0.4  # the weight of each following event, against the one before it
MIN_EVENTS = 5  # of an event that is to be guessed
NOUNS = 4000
USUAL_OBJECTS = 16  # of each verb, among which prediction chooses when no thing of the text fits
WORD_DROPOUT = 0.15
WITHOUT_SCENE = 0.25  # the share of objects that are guessed from their verb alone
DENIAL_SMOOTHING = 30  # events at the overall rate of denial that are added to each verb's


def build(
    reader: Annotated[Path, typer.Argument(help="The file that `scripts.reader.build` wrote.")],
    texts: Annotated[list[Path], typer.Option(help="A corpus, as `extract` reads it.")],
    chains: Annotated[list[Path], typer.Option(help="Each corpus's shards, or some of them.")],
    passes: Annotated[list[float], typer.Option(help="How often to read each corpus's scenes.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .npz file to write.")],
    checkpoint: Annotated[Path, typer.Option(help="A file from which the same command resumes.")],
) -> None:
    """Train the reader of a character's last scene."""
    if not len(texts) == len(chains) == len(passes):
        raise NarrativeError("give one --chains and one --passes for each --texts")
    check_file(output, READER_WEIGHTS)
    lexicon = GapReader(reader)
    corpora = [
        SceneCorpus.read({item.id: item.text for item in documents(path, output)}, shards, lexicon)
        for path, shards in zip(texts, chains, strict=True)
    ]
    groups = {name: read_weights(reader, name) for name in ("lexicon", "shared", "gaps")}
    training = Training(corpora, passes, lexicon, groups["shared"])
    training.run(checkpoint)
    write_weights(output, groups | training.arrays())


class Training:
    """The events and nouns that the corpora give to choose from, and a network for them.

    keys: the events as in `Events`, those of subjects first.
    nouns: word ids. The first is no word, and stands for an event without an object.
    """

    def __init__(
        self,
        corpora: Sequence[SceneCorpus],
        passes: Sequence[float],
        reader: GapReader,
        shared: dict[str, np.ndarray],
    ) -> None:
        self._corpora, self._passes, self._reader = corpora, passes, reader
        words, verbs = shared["words"], shared["verbs"]
        keys = np.concatenate([corpus.events.keys for corpus in corpora])
        weights = np.repeat(passes, [len(corpus.events.keys) for corpus in corpora])
        event_counts = np.bincount(keys, weights, 2 * len(verbs))
        listed = np.flatnonzero(np.bincount(keys) >= MIN_EVENTS)
        self.keys = listed[np.argsort(listed % 2, kind="stable")]
        self._event_of = np.full(len(event_counts), NONE)
        self._event_of[self.keys] = np.arange(len(self.keys))
        is_denied = np.concatenate([corpus.events.is_denied for corpus in corpora])
        self._denials = _denial_log_odds(keys // 2, is_denied, len(verbs))

        objects = np.concatenate([_heads(corpus, corpus.events.objects) for corpus in corpora])
        counts = np.bincount(objects[keys % 2 == 0], weights[keys % 2 == 0], len(words))
        commonest = np.argsort(-counts, kind="stable")[: min(NOUNS, np.count_nonzero(counts))]
        self.nouns = np.union1d(np.arange(len(CLASSES)), commonest)
        self._noun_of = np.full(len(words), CLASSES.index("<word>"))
        self._noun_of[self.nouns] = np.arange(len(self.nouns))
        self._noun_priors = _log_shares(np.bincount(self._noun_of, counts) + 1)

        torch.manual_seed(SEED)
        head = ObjectHead(torch.tensor(verbs), torch.tensor(words[self.nouns]), self._noun_priors)
        log_priors = _log_shares(event_counts[self.keys])
        self.network = SceneNetwork(words, verbs, self.keys, log_priors, head)

    def run(self, checkpoint: Path) -> None:
        random, rows = np.random.default_rng(SEED), []
        for number, (corpus, passes) in enumerate(zip(self._corpora, self._passes, strict=True)):
            known = np.flatnonzero(self._event_of[corpus.events.keys[corpus.following[:, 0]]] >= 0)
            chosen = np.tile(random.permutation(known), ceil(passes))[: int(passes * len(known))]
            rows.append(np.column_stack([np.full(len(chosen), number), chosen]))
        examples = random.permutation(np.vstack(rows))
        batches = np.array_split(examples, ceil(len(examples) / BATCH))

        def loss(step: int) -> torch.Tensor:
            torch.manual_seed(step)
            random, (numbers, chosen) = np.random.default_rng(step), batches[step].T
            parts = [
                self.ask(self._corpora[number], chosen[numbers == number], random)
                for number in np.unique(numbers)
            ]
            return self.network.loss(_joined(parts))

        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        descend(self.network, loss, steps=len(batches), checkpoint=checkpoint)

    def ask(
        self, corpus: SceneCorpus, examples: np.ndarray, random: np.random.Generator
    ) -> SceneQuestions:
        scenes = corpus.stories.scenes(corpus.entities[examples], corpus.cuts[examples])
        scenes.is_read[:, 1:] &= random.random(scenes.is_read[:, 1:].shape) >= WORD_DROPOUT
        following = corpus.following[examples]
        keys = corpus.events.keys[following]
        events = np.where(following == NONE, NONE, self._event_of[keys])
        weights = (events != NONE) * AHEAD_DECAY ** np.arange(AHEAD, dtype=np.float32)
        objects = self._noun_of[_heads(corpus, corpus.events.objects[following[:, 0]])]
        return SceneQuestions(
            scenes,
            corpus.is_inside[examples],
            np.maximum(events, 0),
            weights / weights.sum(axis=1, keepdims=True),
            keys[:, 0] // 2,
            np.where(keys[:, 0] % 2, NONE, objects),
            np.where(scenes.things == NOBODY, NONE, self._noun_of[_heads(corpus, scenes.things)]),
            random.random(len(examples)) >= WITHOUT_SCENE,
        )

    @torch.no_grad()
    def arrays(self) -> dict[str, dict[str, Any]]:
        """The weights that prediction needs, in the groups that it opens one by one."""
        scenes = {
            name: weights.numpy()
            for name, weights in self.network.state_dict().items()
            if name != "inside" and not name.startswith("objects.")
        }
        head = self.network.objects
        scenes["keys"] = self.keys.astype(np.int16)
        verbs, nouns = head.tables()
        logits = verbs @ nouns.T + head.bias
        is_common_noun = (self.nouns >= len(CLASSES)) & ~np.isin(
            self.nouns, self._reader.encode([*PRONOUNS, *STAND_INS])
        )
        usual = logits.masked_fill(torch.from_numpy(~is_common_noun), -torch.inf)
        listed = min(USUAL_OBJECTS, int(is_common_noun.sum()))
        with_object = np.logaddexp.reduce(self._noun_priors[1:])
        layers = head.topic.state_dict(prefix="topic.") | head.things.state_dict(prefix="things.")
        objects = {name: weights.numpy() for name, weights in layers.items()} | {
            "words": self.nouns.astype(np.int16),
            "verbs": verbs.numpy(),
            "nouns": nouns.numpy(),
            "bias": head.bias.detach().numpy(),
            "log_priors": self._noun_priors - with_object,
            "log_totals": logits[:, 1:].logsumexp(1).numpy(),
            "usual": usual.topk(listed).indices.numpy().astype(np.int16),
            "denials": self._denials,
        }
        return {"scenes": scenes, "objects": objects}


def _heads(corpus: SceneCorpus, entities: np.ndarray) -> np.ndarray:
    """The word id of each entity's head, or 0 for NOBODY."""
    return np.where(entities == NOBODY, 0, corpus.stories.heads[entities])


def _log_shares(counts: np.ndarray) -> np.ndarray:
    return np.log(counts / counts.sum()).astype(np.float32)


def _denial_log_odds(verbs: np.ndarray, is_denied: np.ndarray, size: int) -> np.ndarray:
    """(size,) the log odds that each verb is denied."""
    denied = np.bincount(verbs, is_denied, size) + DENIAL_SMOOTHING * is_denied.mean()
    stated = np.bincount(verbs, ~is_denied, size) + DENIAL_SMOOTHING * (~is_denied).mean()
    return np.log(denied / stated).astype(np.float32)


def _joined(parts: list[SceneQuestions]) -> SceneQuestions:
    """One batch, in which every scene is padded at its end to the greatest length."""

    def padded(array: np.ndarray) -> np.ndarray:
        return np.pad(array, [(0, 0)] * (array.ndim - 1) + [(0, SCENE_WORDS + 1 - array.shape[-1])])

    scenes, *others = zip(*parts, strict=True)
    *by_word, things = zip(*scenes, strict=True)
    joined = (np.concatenate([*map(padded, arrays)], axis=-2) for arrays in by_word)
    return SceneQuestions(Scenes(*joined, np.vstack(things)), *map(np.concatenate, others))  # type: ignore[call-arg]


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    typer.run(build)
