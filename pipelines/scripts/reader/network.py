"""The reader's network in PyTorch. `reader.layers` is its twin for prediction."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from narrative_spacy.english.inflection import VERB_TAGS
from narrative_spacy.model.statistics import Arrays
from narrative_spacy.prediction.reader.layers import LSTM_GAIN, NEIGHBOURS, TOPIC_DECAY
from narrative_spacy.prediction.reader.words import EDGE_ID

from .questions import NOUNS, Questions

WINDOW = 72
WIDTH, LEFT_WIDTH, RIGHT_WIDTH, GAP_WIDTH, NEXT_WIDTH = 256, 192, 320, 384, 256
HEADS = 4
DROPOUT = 0.06
TAG_WEIGHT, NOUN_WEIGHT, NEXT_WEIGHT = 0.2, 0.25, 0.6
_OWN_GAIN = 2  # how fast a word's own part moves, against the layers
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


class NextHead(nn.Module):
    """P(verb | the text so far, the verb's subject). All subjects share one reading of the text."""

    def __init__(self, log_priors: np.ndarray) -> None:
        super().__init__()
        self.join = nn.Linear(LEFT_WIDTH + 2 * WIDTH, NEXT_WIDTH)
        self.later = nn.Parameter(torch.randn(NEXT_WIDTH) / 4)
        self.first = Block(NEXT_WIDTH)
        self.answer = nn.Linear(NEXT_WIDTH, WIDTH)
        self.bias = nn.Parameter(torch.tensor(log_priors))

    def forward(
        self, embedded: Tensor, left: Tensor, texts: Tensor, subjects: Tensor, *asked: Tensor
    ) -> Tensor:
        """(questions, WIDTH) answers. The topic is a sum of the text's words, the latest most."""
        rows, places, later = asked
        ages = torch.arange(texts.shape[1])[:, None] - torch.arange(texts.shape[1])
        weights = (TOPIC_DECAY**ages).tril() * (texts[:, :, None] == texts[:, None])
        topics = normalised(cells(weights @ embedded, rows, places)) / 2
        state = self.join(torch.cat([LSTM_GAIN * cells(left, places, rows), topics, subjects], 1))
        return self.answer(normalised(self.first(state + later[:, None] * self.later)))


class ReaderNetwork(nn.Module):
    """Both heads share the embeddings and the LSTM that reads from the left."""

    def __init__(self, words: np.ndarray, verbs: np.ndarray, log_priors: np.ndarray) -> None:
        super().__init__()
        self.words, self.verbs = ProjectedTable(words), ProjectedTable(verbs)
        self.left = nn.LSTM(WIDTH, LEFT_WIDTH)
        self.gaps, self.next = GapHead(log_priors), NextHead(log_priors)
        self.noun = nn.Linear(GAP_WIDTH, WIDTH)
        self.noun_bias = nn.Parameter(-torch.arange(min(NOUNS, len(words))).add(200).log())

    def forward(self, questions: Questions) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The logits of the gaps' verbs, their tags, the nouns, and the next verbs."""
        words, gaps, asked = questions
        nouns = len(self.noun_bias)
        listed = np.union1d(np.arange(nouns), np.append(words, asked.subjects))
        table, verbs = self.words(integers(listed)), self.verbs() * _ANSWER_SIZE
        embedded, subjects = (
            table.index_select(0, integers(np.searchsorted(listed, ids.ravel())))
            for ids in (words, asked.subjects)
        )
        kept = functional.dropout(table.new_ones(len(words), 1, WIDTH), DROPOUT, self.training)
        embedded = embedded.view(*words.shape, WIDTH) * kept
        left = self.left(embedded.transpose(0, 1))[0]
        texts = integers((words == EDGE_ID).cumsum(1))
        is_gap = gaps.is_verb | gaps.is_noun
        states = self.gaps(embedded, left, texts, torch.from_numpy(is_gap))
        of_verbs, of_nouns = (
            states.index_select(0, integers(np.flatnonzero(mask[is_gap])))
            for mask in (gaps.is_verb, gaps.is_noun)
        )
        where = map(integers, (asked.rows, asked.places, asked.later))
        answers = self.next(embedded, left, texts, subjects, *where)
        return (
            functional.linear(self.gaps.answer(of_verbs), verbs, self.gaps.bias),
            self.gaps.tag(of_verbs),
            functional.linear(self.noun(of_nouns) * _ANSWER_SIZE, table[:nouns], self.noun_bias),
            functional.linear(answers, verbs, self.next.bias),
        )

    def loss(self, questions: Questions) -> Tensor:
        _, gaps, asked = questions
        answers = map(integers, (gaps.verbs, gaps.tags, gaps.nouns, asked.verbs))
        verbs, tags, nouns, following = map(functional.cross_entropy, self(questions), answers)
        return verbs + TAG_WEIGHT * tags + NOUN_WEIGHT * nouns + NEXT_WEIGHT * following

    @torch.no_grad()
    def arrays(self) -> dict[str, Arrays]:
        """The weights that prediction needs, in the groups that it opens one by one."""
        shared = {"words": self.words(), "verbs": self.verbs() * _ANSWER_SIZE}
        groups = {
            "shared": shared | self.left.state_dict(prefix="left."),
            "gaps": self.gaps.state_dict(),
            "next": self.next.state_dict(),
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
