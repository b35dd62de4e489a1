"""The network for next events in PyTorch. `reader.scene_layers` is its twin for prediction."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from narrative_spacy.prediction.reader.scene_layers import (
    HEADS,
    HIDDEN,
    LATER_HEADS,
    MARK_GAIN,
    PLACE_GAIN,
)
from narrative_spacy.prediction.reader.scenes import FEATURES, MARKS, THINGS, Scenes

from .network import Block, integers, normalised

WIDTH, OBJECT_WIDTH = 256, 64
OBJECT_WEIGHT = 0.4


class SceneQuestions(NamedTuple):
    """B scenes, with what follows each.

    events, weights: (B, ahead) the following events, and their weights, which sum to 1.
    verbs, objects: (B,) the verb and the noun of the first one. The noun is -1 if none is asked.
    things: (B, THINGS) the nouns of the scenes' things, or -1.
    sees_scene: (B,) False where the object is to be guessed from its verb alone.
    """

    scenes: Scenes
    is_inside: np.ndarray
    events: np.ndarray
    weights: np.ndarray
    verbs: np.ndarray
    objects: np.ndarray
    things: np.ndarray
    sees_scene: np.ndarray


class ObjectHead(nn.Module):
    """P(object | verb, scene): one softmax over all nouns, and over the scene's things again."""

    def __init__(self, verbs: Tensor, nouns: Tensor, log_priors: np.ndarray) -> None:
        super().__init__()
        self._features = normalised(verbs), normalised(nouns)
        self.of_verb, self.of_noun = (nn.Linear(verbs.shape[1], OBJECT_WIDTH) for _ in range(2))
        self.verbs = nn.Parameter(torch.zeros(len(verbs), OBJECT_WIDTH))
        self.nouns = nn.Parameter(torch.zeros(len(nouns), OBJECT_WIDTH))
        self.bias = nn.Parameter(torch.tensor(log_priors))
        self.topic, self.things = nn.Linear(WIDTH, OBJECT_WIDTH), nn.Linear(WIDTH, THINGS)
        nn.init.constant_(self.things.bias, 3)

    def tables(self) -> tuple[Tensor, Tensor]:
        verbs, nouns = self._features
        return self.of_verb(verbs) + 4 * self.verbs, self.of_noun(nouns) / 4 + self.nouns

    def forward(self, state: Tensor, questions: SceneQuestions) -> tuple[Tensor, Tensor]:
        """(B, nouns) and (B, THINGS) logits."""
        verbs, nouns = self.tables()
        sees_scene = torch.from_numpy(questions.sees_scene)[:, None]
        query = verbs[integers(questions.verbs)] + self.topic(state) * sees_scene
        logits, things = functional.linear(query, nouns, self.bias), integers(questions.things)
        of_things = logits.gather(1, things.clamp(min=0)) + self.things(state)
        return logits, of_things.masked_fill((things < 0) | ~sees_scene, HIDDEN)

    def loss(self, state: Tensor, questions: SceneQuestions) -> Tensor:
        logits = torch.cat(self(state, questions)[::-1], 1).log_softmax(1)
        objects = integers(questions.objects)[:, None]
        of_things = logits[:, :THINGS].masked_fill(integers(questions.things) != objects, HIDDEN)
        right = torch.cat([of_things, logits.gather(1, THINGS + objects.clamp(min=0))], 1)
        return -(right.float().logsumexp(1) * (objects[:, 0] >= 0)).mean()


class SceneNetwork(nn.Module):
    """Attention heads pool a scene's words twice: by their features, then by the first reading.

    The embeddings of `words` and `verbs` are those of the network for typed gaps, and stay fixed.
    `keys` lists the events to choose from, as in `Events`.
    """

    def __init__(
        self,
        words: np.ndarray,
        verbs: np.ndarray,
        keys: np.ndarray,
        log_priors: np.ndarray,
        objects: ObjectHead,
    ) -> None:
        super().__init__()
        size = words.shape[1]
        self._words = torch.tensor(words)
        self._verbs = [torch.tensor(verbs[keys[keys % 2 == role] // 2]) for role in (0, 1)]
        self.salience = nn.Linear(size, HEADS)
        self.places = nn.Parameter(_initial_places())
        self.join = nn.Linear(HEADS * (size + MARKS), WIDTH)
        self.inside = nn.Parameter(torch.zeros(WIDTH))
        self.query = nn.Linear(WIDTH, LATER_HEADS * size)
        self.heard = nn.Linear(LATER_HEADS * (size + MARKS), WIDTH)
        self.first, self.second = Block(WIDTH), Block(WIDTH)
        self.answer, self.passive = nn.Linear(WIDTH, size), nn.Linear(size, size)
        self.bias = nn.Parameter(torch.tensor(log_priors))
        self.objects = objects

    def forward(self, scenes: Scenes, is_inside: np.ndarray) -> Tensor:
        """(B, WIDTH) the state of each scene."""
        words, features = integers(scenes.words), integers(scenes.features)
        if torch.is_autocast_enabled("cpu"):
            self._words = self._words.bfloat16()
        # A product with a matrix of zeros and ones has a faster backward pass than a look-up.
        active = self._words.new_zeros(*words.shape, len(self.places))
        places = PLACE_GAIN * (active.scatter_(2, features.permute(1, 2, 0), 1) @ self.places).mT
        places = places + HIDDEN * torch.from_numpy(~scenes.is_read)[:, None]
        embedded, marks = (
            functional.embedding(words, self._words),
            active[:, :, :MARKS].contiguous(),
        )

        def pooled(logits: Tensor) -> Tensor:
            attention = logits.softmax(-1).to(embedded.dtype)
            return torch.cat([attention @ embedded, MARK_GAIN * attention @ marks], 2).flatten(1)

        state = self.join(pooled(self.salience(embedded).mT + places[:, :HEADS]))
        state = self.first(state + torch.from_numpy(is_inside)[:, None] * self.inside)
        queries = self.query(normalised(state)).view(len(words), LATER_HEADS, -1)
        logits = queries @ embedded.mT / embedded.shape[2] ** 0.5 + places[:, HEADS:]
        return normalised(self.second(state + self.heard(pooled(logits))))

    def answers(self) -> Tensor:
        """(events, size) the embedding of each event, those of subjects first."""
        active, passive = self._verbs
        return torch.cat([active, passive + self.passive(passive)])

    def loss(self, questions: SceneQuestions) -> Tensor:
        state = self(questions.scenes, questions.is_inside)
        logits = functional.linear(self.answer(state), self.answers(), self.bias)
        right = logits.log_softmax(1).gather(1, integers(questions.events)).float()
        of_events = -(right * torch.from_numpy(questions.weights)).sum(1).mean()
        return of_events + OBJECT_WEIGHT * self.objects.loss(state, questions)


def _initial_places() -> Tensor:
    """(features' values, heads) logits, with which the heads start on different words.

    They start on the last of its verbs, the one before, the last clause, all verbs, the mentions,
    and all words.
    """
    places = torch.zeros(sum(FEATURES.values()), HEADS + LATER_HEADS)
    marks, _, verbs_after, own_after, _, words_after = places.split([*FEATURES.values()])
    marks[[5, 6, 9, 10], :2] = marks[4:, 3] = marks[1:4, 4] = 3
    own_after[0, 0] = own_after[1, 1] = verbs_after[0, 2] = 3
    words_after[:, 2:] = -torch.arange(len(words_after))[:, None] / 20
    return places / PLACE_GAIN
