"""`GapReader`: the reader's word lists, and its guesses for typed gaps and next events."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import count
from pathlib import Path

import numpy as np

from narrative_spacy import defaults
from narrative_spacy.english.inflection import VERB_TAGS, regular_forms
from narrative_spacy.model.statistics import Arrays
from narrative_spacy.prediction.reader.layers import OUTSIDE, GapLayers
from narrative_spacy.prediction.reader.objects import Objects
from narrative_spacy.prediction.reader.scene_layers import SceneLayers
from narrative_spacy.prediction.reader.weights import read_weights
from narrative_spacy.prediction.reader.words import EDGE_ID, word_id

BEFORE, AFTER = 64, 24  # the words read on each side of a typed gap
_SPELLINGS_KEPT = 1 << 15


class GapReader:
    """Guesses verbs from the words of a text. Each network's weights are loaded on first use.

    verbs: the lemmas that it can guess.
    priors: (verbs,) each one's relative frequency in the training text.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        lexicon = read_weights(path, "lexicon")
        self._words = lexicon["words"]
        ids = dict(zip(self._words, count()))
        self._word_id = lru_cache(_SPELLINGS_KEPT)(partial(word_id, ids=ids))
        self._forms = lexicon["forms"]  # of each verb, one for each tag
        self.verbs = self._forms[:: len(VERB_TAGS)]
        self.verb_ids = {verb: number for number, verb in enumerate(self.verbs)}
        counts = lexicon["tag_counts"].astype(np.float32) + 1
        self.priors = counts.sum(axis=1) / counts.sum()
        self._tag_lifts = counts / self.priors[:, None] / counts.sum(axis=0)

    @cached_property
    def _shared(self) -> Arrays:
        return read_weights(self._path, "shared")

    @cached_property
    def gap_layers(self) -> GapLayers:
        return GapLayers(self._shared | read_weights(self._path, "gaps"))

    @cached_property
    def scene_layers(self) -> SceneLayers:
        return SceneLayers(self._shared | read_weights(self._path, "scenes"))

    @cached_property
    def objects(self) -> Objects:
        return Objects(read_weights(self._path, "objects"), self._words, self.verb_ids)

    @cached_property
    def lemmas(self) -> dict[str, str]:
        """The lemma of each written form. A form of two verbs gets the commoner one."""
        forms = reversed(list(enumerate(self._forms)))
        found = {form: self.verbs[number // len(VERB_TAGS)] for number, form in forms}
        return found | {verb: verb for verb in self.verbs}

    def priors_of(self, verbs: Iterable[str]) -> np.ndarray:
        """Each verb's prior. A verb that the reader lacks gets that of its rarest verb."""
        rarest = self.priors.argmin()
        return self.priors[[self.verb_ids.get(verb, rarest) for verb in verbs]]

    def encode(self, words: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self._word_id, words), np.int32)

    def read_gaps(self, gaps: Sequence[tuple[np.ndarray, int]]) -> tuple[np.ndarray, np.ndarray]:
        """(gaps, verbs) and (gaps, tags) probabilities. A gap is word ids and a place in them."""
        windows = np.array([_window(text, at - BEFORE, at + 1 + AFTER) for text, at in gaps])
        return self.gap_layers(windows, BEFORE)

    def tags_of_verbs(self, tags: np.ndarray) -> np.ndarray:
        """(verbs, tags) P(tag | words, verb) from P(tag | words), by naive Bayes."""
        odds = tags * self._tag_lifts
        return odds / odds.sum(axis=-1, keepdims=True)

    def form(self, verb: str, tags: np.ndarray) -> str:
        """`verb` as it is most likely written in a gap with these probabilities of the tags."""
        if (number := self.verb_ids.get(verb)) is None:
            forms = regular_forms(verb)
        else:
            forms = self._forms[number * len(VERB_TAGS) : (number + 1) * len(VERB_TAGS)]
            tags = tags * self._tag_lifts[number]
        odds = dict.fromkeys(forms, 0.0)
        for form, share in zip(forms, tags.tolist(), strict=True):
            odds[form] += share
        return max(odds, key=odds.__getitem__)


@cache
def bundled_reader() -> GapReader:
    """The bundled reader, loaded once and shared by all pipelines of a process."""
    return GapReader(defaults.BUNDLED / "reader.npz")


def _window(text: np.ndarray, start: int, end: int) -> np.ndarray:
    """`text[start:end]`, padded with OUTSIDE, and with EDGE_ID just before the text's start.

    The text's end gets no EDGE_ID, since what users type is seldom the end of a story.
    """
    window = np.full(end - start, OUTSIDE, np.int32)
    inside = text[max(start, 0) : end]
    window[max(-start, 0) :][: len(inside)] = inside
    if start < 0:
        window[-1 - start] = EDGE_ID
    return window
