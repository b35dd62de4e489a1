"""The network for typed gaps in PyTorch. `reader.layers` is its twin for prediction."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from narrative_spacy.english.inflection import VERB_TAGS
from narrative_spacy.model.statistics import Arrays
from narrative_spacy.prediction.reader.layers import LSTM_GAIN, NEIGHBOURS
from narrative_spacy.prediction.reader.words import EDGE_ID

from .questions import NOUNS, Questions

WINDOW = 72
WIDTH, LEFT_WIDTH, RIGHT_WIDTH, GAP_WIDTH = 256, 192, 320, 384
HEADS = 4
DROPOUT = 0.06
TAG_WEIGHT, NOUN_WEIGHT = 0.2, 0.25
_OWN_GAIN = 2  # how fast a word's own part moves, against the layers
_RIDGE = 100
_ANSWER_SIZE = 1 / 8  # of an embedding that gives logits, against one that is read


class ProjectedTable(nn.Module):
    """Embeddings: a projection of the teacher's features, plus a part of each row's own.

    A rare word thus learns from the words that are like it.
    """

    features: Tensor

    def __init__(self, features: np.ndarray) -> None:
        super().__init__()
        self.register_buffer("features", torch.tensor(features), persistent=False)
        self.weight = nn.Parameter(torch.eye(WIDTH, features.shape[1]))
        self.own = nn.Parameter(torch.zeros(len(features), WIDTH))

    def forward(self, rows: Tensor | None = None) -> Tensor:
        features: Tensor = self.features
        own: Tensor = self.own
        if rows is not None:
            features, own = features.index_select(0, rows), own.index_select(0, rows)
        projected = functional.linear(features / 3, self.weight)
        return projected + (_OWN_GAIN * own).to(projected.dtype)


class FixedTable(nn.Module):
    """Embeddings that training leaves as they are.

    The first rows are `trained`. The others are predicted from their features by ridge regression.
    """

    def __init__(self, trained: Tensor, features: Tensor) -> None:
        super().__init__()
        known, new = features[: len(trained)], features[len(trained) :]
        gram = known.T @ known + _RIDGE * torch.eye(known.shape[1])
        self._table = torch.cat([trained, new @ torch.linalg.solve(gram, known.T @ trained)])

    def forward(self, rows: Tensor | None = None) -> Tensor:
        return self._table if rows is None else self._table.index_select(0, rows)


class Block(nn.Module):
    """A residual feed-forward layer with a gate."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.up = nn.Linear(width, 2 * width)
        self.down = nn.Linear(width, width)

    def forward(self, state: Tensor) -> Tensor:
        gate, value = self.up(normalised(state)).chunk(2, -1)
        return state + self.down(functional.relu(gate) * value)


class GapHead(nn.Module):
    """An LSTM reads up to the gap from each side, as in context2vec (Melamud et al. 2016).

    Neither sees the gap's own word, so one pass serves every verb of a window. The joined state
    then attends to the other words, wherever they stand.
    """

    def __init__(self, log_priors: np.ndarray) -> None:
        super().__init__()
        self.right = nn.LSTM(WIDTH, RIGHT_WIDTH)
        self.join = nn.Linear(LEFT_WIDTH + RIGHT_WIDTH + len(NEIGHBOURS) * WIDTH, GAP_WIDTH)
        self.query = nn.Linear(GAP_WIDTH, HEADS * WIDTH // 2)
        slopes = torch.linspace(0, 1.5, HEADS)[:, None]  # at the start, some heads attend close by
        self.distance = nn.Parameter(-torch.arange(-WINDOW, WINDOW + 1).abs().log1p() * slopes)
        self.heard = nn.Linear(HEADS * WIDTH // 2, GAP_WIDTH)
        self.first, self.second = Block(GAP_WIDTH), Block(GAP_WIDTH)
        self.answer = nn.Linear(GAP_WIDTH, WIDTH)
        self.bias = nn.Parameter(torch.tensor(log_priors))
        self.tag = nn.Linear(GAP_WIDTH, len(VERB_TAGS))

    def forward(self, embedded: Tensor, left: Tensor, texts: Tensor, gaps: Tensor) -> Tensor:
        """(gaps, GAP_WIDTH) states for the true cells of (windows, length) `gaps`.

        `left` is (length, windows, LEFT_WIDTH), and `texts` numbers the text of each word.
        """
        length, reach = gaps.shape[1], max(NEIGHBOURS)
        right = self.right(embedded.transpose(0, 1).flip(0))[0]
        rows, places = gaps.nonzero(as_tuple=True)
        near = cells(
            functional.pad(embedded, (0, 0, reach, reach)),
            rows[:, None],
            places[:, None] + reach + torch.tensor(NEIGHBOURS),
        )
        sides = [
            cells(side, (read - 1).clamp(min=0), rows) * (read > 0)[:, None] * LSTM_GAIN
            for side, read in ((left, places), (right, length - 1 - places))
        ]
        state = self.first(self.join(torch.cat([*sides, near.flatten(1)], 1)))
        return normalised(self.second(state + self._attend(state, embedded, texts, gaps)))

    def _attend(self, state: Tensor, embedded: Tensor, texts: Tensor, gaps: Tensor) -> Tensor:
        """Keys and values are the first half of each word's embedding."""
        rows, places = gaps.nonzero(as_tuple=True)
        slots = (gaps.cumsum(1) - 1)[gaps]
        (count, length), most = gaps.shape, int(slots.max()) + 1
        keys = embedded[:, :, : WIDTH // 2].contiguous()

        def by_window(values: Tensor) -> Tensor:
            padded = values.new_zeros(count * most, *values.shape[1:])
            return padded.index_copy(0, rows * most + slots, values).view(count, most * HEADS, -1)

        def by_gap(values: Tensor) -> Tensor:
            return cells(values.view(count, most, -1), rows, slots).view(len(rows), HEADS, -1)

        scores = by_gap(by_window(self.query(normalised(state))) @ keys.mT)
        by_place = self.distance.unfold(1, length, 1).transpose(0, 1)
        scores = scores / keys.shape[2] ** 0.5 + by_place.index_select(0, WINDOW - places)
        hidden = (torch.arange(length) == places[:, None]) | (texts[rows] != texts[gaps][:, None])
        attention = (scores - 1e4 * hidden[:, None]).softmax(-1).to(keys.dtype)
        return self.heard(by_gap(by_window(attention) @ keys).flatten(1))


class ReaderNetwork(nn.Module):
    """The embeddings, the LSTM that reads from the left, and the head for gaps."""

    def __init__(self, words: np.ndarray, verbs: np.ndarray, log_priors: np.ndarray) -> None:
        super().__init__()
        self.words: nn.Module = ProjectedTable(words)
        self.verbs: nn.Module = ProjectedTable(verbs)
        self._features = torch.tensor(words), torch.tensor(verbs)
        self.left = nn.LSTM(WIDTH, LEFT_WIDTH)
        self.gaps = GapHead(log_priors)
        self.noun = nn.Linear(GAP_WIDTH, WIDTH)
        self.noun_bias = nn.Parameter(-torch.arange(min(NOUNS, len(words))).add(200).log())

    @torch.no_grad()
    def start_from(self, shared: Arrays, gaps: Arrays) -> None:
        """Take the `arrays` of a reader whose lists begin this one's, and fix the embeddings."""
        words, verbs = self._features
        self.words = FixedTable(torch.tensor(shared["words"]), words)
        self.verbs = FixedTable(torch.tensor(shared["verbs"]) / _ANSWER_SIZE, verbs)
        for name, weights in self.left.named_parameters(prefix="left"):
            weights[:] = torch.tensor(shared[name])
        for name, weights in self.gaps.named_parameters():
            weights[: len(gaps[name])] = torch.tensor(gaps[name])

    def forward(self, questions: Questions) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of the gaps' verbs, of their tags, and of the nouns."""
        words, nouns = questions.words, len(self.noun_bias)
        listed = np.union1d(np.arange(nouns), words)
        table, verbs = self.words(integers(listed)), self.verbs() * _ANSWER_SIZE
        embedded = table.index_select(0, integers(np.searchsorted(listed, words.ravel())))
        kept = functional.dropout(table.new_ones(len(words), 1, WIDTH), DROPOUT, self.training)
        embedded = embedded.view(*words.shape, WIDTH) * kept
        left = self.left(embedded.transpose(0, 1))[0]
        texts = integers((words == EDGE_ID).cumsum(1))
        is_gap = questions.is_verb | questions.is_noun
        states = self.gaps(embedded, left, texts, torch.from_numpy(is_gap))
        of_verbs, of_nouns = (
            states.index_select(0, integers(np.flatnonzero(mask[is_gap])))
            for mask in (questions.is_verb, questions.is_noun)
        )
        return (
            functional.linear(self.gaps.answer(of_verbs), verbs, self.gaps.bias),
            self.gaps.tag(of_verbs),
            functional.linear(self.noun(of_nouns) * _ANSWER_SIZE, table[:nouns], self.noun_bias),
        )

    def loss(self, questions: Questions) -> Tensor:
        answers = map(integers, (questions.verbs, questions.tags, questions.nouns))
        verbs, tags, nouns = map(functional.cross_entropy, self(questions), answers)
        return verbs + TAG_WEIGHT * tags + (NOUN_WEIGHT * nouns if len(questions.nouns) else 0)

    @torch.no_grad()
    def arrays(self) -> dict[str, Arrays]:
        """The weights that prediction needs, in the groups that it opens one by one."""
        shared = {"words": self.words(), "verbs": self.verbs() * _ANSWER_SIZE}
        groups = {
            "shared": shared | self.left.state_dict(prefix="left."),
            "gaps": self.gaps.state_dict(),
        }
        return {
            group: {name: array.numpy() for name, array in weights.items()}
            for group, weights in groups.items()
        }


def normalised(rows: Tensor) -> Tensor:
    return functional.layer_norm(rows, rows.shape[-1:])


def cells(table: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    """`table[rows, columns]`, with a faster backward pass."""
    cells = rows * table.shape[1] + columns
    return table.flatten(0, 1).index_select(0, cells.flatten()).view(*cells.shape, table.shape[2])


def integers(array: np.ndarray) -> Tensor:
    return torch.from_numpy(array.astype(np.int64))
