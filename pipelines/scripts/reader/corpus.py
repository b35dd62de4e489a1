"""Texts as the arrays that the reader trains on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from narrative_spacy.english.inflection import VERB_TAGS
from narrative_spacy.parsing.repairs import tree_of
from narrative_spacy.prediction.reader.words import CLASSES, EDGE, folded, word_id

WORDS, VERBS = 16_000, 3_000
MORE_WORDS, MORE_VERBS = 2_500, 300  # that a later stage adds to the lists of an earlier one
NAME_DISCOUNT = 0.1  # a name must be ten times as common as another word to be listed
NONE = -1
TOKEN = np.dtype([("word", np.int16), ("verb", np.int16), ("tag", "S4")])

Form = tuple[str, str]  # a word and its tag


@dataclass(frozen=True)
class SplitText:
    """Corpora as one row of tokens, with an edge before every text.

    spellings: the distinct tokens, as written.
    tokens: (tokens,) indices into `spellings`.
    passes: (tokens,) how often training reads each one.
    words: the reader's vocabulary: that of an earlier stage, then the others, commonest first.
    """

    spellings: list[str]
    tokens: np.ndarray
    passes: np.ndarray
    words: list[str]

    @classmethod
    def of(
        cls,
        corpora: Sequence[Iterable[str]],
        passes: Sequence[int],
        nlp: Language,
        earlier_words: Sequence[str] = (),
    ) -> "SplitText":
        """Whitespace and the underscores of _italics_ are dropped."""
        ids = {EDGE: 0}

        @cache
        def split(chunk: str) -> list[int]:
            return [ids.setdefault(token.text, len(ids)) for token in nlp.tokenizer(chunk)]

        def encode(text: str) -> Iterable[int]:
            chunks = text.replace("_", "").replace("--", " -- ").replace("—", " -- ").split()
            return chain([ids[EDGE]], chain.from_iterable(map(split, chunks)))

        rows = [np.fromiter(chain.from_iterable(map(encode, c)), np.int32) for c in corpora]
        tokens = np.concatenate(rows)
        repeats = np.repeat(np.array(passes, np.int8), list(map(len, rows)))
        counts: dict[str, float] = defaultdict(float)
        for spelling, count in zip(ids, np.bincount(tokens, repeats).tolist(), strict=True):
            counts[folded(spelling)] += count * (NAME_DISCOUNT if spelling[0].isupper() else 1)
        words = _extended(earlier_words or CLASSES, counts)
        size = len(earlier_words) + MORE_WORDS if earlier_words else WORDS
        return cls(list(ids), tokens, repeats, words[:size])

    def word_ids(self) -> np.ndarray:
        """(spellings,) each one's index in `words`."""
        ids = {word: number for number, word in enumerate(self.words)}
        return np.array([word_id(spelling, ids) for spelling in self.spellings], np.int16)


@dataclass(frozen=True)
class TrainingText:
    """The same row as `TOKEN`s. One that is no listed verb has `NONE` for its verb.

    verbs: the lemmas that the reader can guess, in the same order.
    forms: for each verb, how often training meets each (form, tag).
    """

    words: list[str]
    verbs: list[str]
    forms: list[Counter[Form]]
    tokens: np.ndarray
    passes: np.ndarray

    @classmethod
    def of(
        cls, text: SplitText, tags: np.ndarray, nlp: Language, earlier_verbs: Sequence[str] = ()
    ) -> "TrainingText":
        """`tags` holds each token's Penn Treebank tag."""
        verb_tags = np.array(VERB_TAGS, tags.dtype)
        places = np.flatnonzero(np.isin(tags, verb_tags))
        keys = text.tokens[places] * len(VERB_TAGS) + np.searchsorted(verb_tags, tags[places])
        keys, kinds = np.unique(keys, return_inverse=True)
        found = [
            (folded(text.spellings[k // len(VERB_TAGS)]), VERB_TAGS[k % len(VERB_TAGS)])
            for k in keys
        ]
        lemmas = _lemmas(set(found), nlp)
        forms: dict[str, Counter[Form]] = defaultdict(Counter)
        for form, count in zip(found, np.bincount(kinds, text.passes[places]), strict=True):
            if form in lemmas:
                forms[lemmas[form]][form] += int(count)
        verbs = _extended(earlier_verbs, {verb: own.total() for verb, own in forms.items()})
        del verbs[len(earlier_verbs) + MORE_VERBS if earlier_verbs else VERBS :]
        ids = {verb: number for number, verb in enumerate(verbs)}
        tokens = np.empty(len(tags), TOKEN)
        tokens["word"], tokens["verb"], tokens["tag"] = text.word_ids()[text.tokens], NONE, tags
        tokens["verb"][places] = np.array([ids.get(lemmas.get(f, ""), NONE) for f in found])[kinds]
        return cls(text.words, verbs, [forms[verb] for verb in verbs], tokens, text.passes)

    def window_starts(self, length: int, random: np.random.Generator) -> np.ndarray:
        """In random order, windows that cover each token once for each of its passes."""
        starts = []
        for done in range(self.passes.max()):
            every = np.arange(random.integers(length), len(self.tokens) - length, length)
            starts.append(every[self.passes[every] > done])
        return random.permutation(np.concatenate(starts))

    @property
    def log_priors(self) -> np.ndarray:
        """(verbs,) the log of each verb's share of all verbs."""
        counts = np.array([forms.total() or 1 for forms in self.forms], np.float32)
        return np.log(counts / counts.sum())


def _extended(first: Sequence[str], counts: Mapping[str, float]) -> list[str]:
    """`first`, and then the other keys of `counts`, commonest first."""
    return list(dict.fromkeys([*first, *sorted(counts, key=lambda word: -counts[word])]))


def _lemmas(forms: Iterable[Form], nlp: Language) -> dict[Form, str]:
    """The lemma that an event would have, for every verb but "be", which is never an event."""
    listed = sorted(form for form in forms if form[0].isalpha())
    words, tags = map(list, zip(*listed, strict=True))
    size = len(words)
    doc = Doc(
        nlp.vocab,
        words,
        tags=tags,
        pos=["VERB"] * size,
        heads=list(range(size)),
        deps=["ROOT"] * size,
    )
    tree = tree_of(nlp.get_pipe("lemmatizer")(nlp.get_pipe("attribute_ruler")(doc)))
    return {form: lemma for form, lemma in zip(listed, tree.lemma, strict=True) if lemma != "be"}
