"""Build the lexicon from WordNet 3.0, coreferee's lists of first names and a pipeline's vectors."""

import sys
from collections import Counter, defaultdict
from importlib.resources import files
from pathlib import Path

import numpy as np
import spacy
from numpy.typing import NDArray
from spacy.vocab import Vocab

from narrative_spacy.coref.lexicon import ANIMAL, FORMAT, LEXICON_FILE, PERSON, UNIT
from narrative_spacy.english.nouns import FEMALE, MALE, NOUN_GENDERS

_COMPONENTS = 29
"""Principal components kept. Three fitted directions follow: person, animal and female."""
_COMMON_LEMMAS, _COMMON_NAMES = 60_000, 50_000
_PEOPLE = "person someone somebody human mortal individual people folk giant monster parent youth"
_ANIMALS = "animal beast creature chicken crow swallow seal hen mare lioness tigress vixen ewe doe"
"""Nouns whose first sense in WordNet is not the usual one in stories."""
_MALE_NAMES = {"Al", "Bill", "Bob", "Chuck", "Ed", "Hansel", "Ned", "Rob", "Will"}
_FEMALE_NAMES = {"Betty", "Gretel", "Jess", "Kay", "Meg", "Mindy", "Pam"}
"""Names that the lists lack, or that the vectors take for common words."""


def noun_categories(wordnet: Path) -> dict[str, int]:
    """Each noun's likeliest lexicographer file, by its senses' order and counts in SemCor."""

    def entries(name: str) -> list[list[str]]:
        lines = (wordnet / name).read_text("utf-8").splitlines()
        return [line.split() for line in lines if not line.startswith(" ")]

    synsets = {
        entry[0]: (int(entry[1]), entry[4 : 4 + 2 * int(entry[3], 16) : 2])
        for entry in entries("data.noun")
    }
    counts = {
        (key.split("%")[0], int(sense)): int(count)
        for key, sense, count in entries("cntlist.rev")
        if "%1" in key
    }
    votes: dict[str, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for lemma, _, senses, *rest in entries("index.noun"):
        for rank, offset in enumerate(rest[-int(senses) :], 1):
            category, spellings = synsets[offset]
            for word in spellings:
                if word.lower() == lemma and word.isalpha():
                    votes[word][category] += counts.get((lemma, rank), 0) + 3 / rank**2
    return {word: Counter(vote).most_common(1)[0][0] for word, vote in votes.items()}


def _first_names(gender: str) -> set[str]:
    listing = files("coreferee") / "lang" / "common" / "data" / f"{gender}_names.dat"
    return set(listing.read_text("utf-8").split())


def _direction(vectors: NDArray, labels: NDArray) -> NDArray:
    """Every row's score under a ridge regression on the rows labelled 1 or -1."""
    rows = np.column_stack([vectors, np.ones(len(vectors))])
    known = rows[labels != 0]
    ridge = known.T @ known + np.eye(rows.shape[1])
    return rows @ np.linalg.solve(ridge, known.T @ labels[labels != 0])


def build_lexicon(wordnet: Path, vocab: Vocab, target: Path) -> None:
    categories = noun_categories(wordnet) | dict.fromkeys([*NOUN_GENDERS, *_PEOPLE.split()], PERSON)
    categories |= dict.fromkeys(_ANIMALS.split(), ANIMAL)
    male, female = _first_names("male") | _MALE_NAMES, _first_names("female") | _FEMALE_NAMES
    verbs = {line.split()[0] for line in (wordnet / "index.verb").read_text("utf-8").splitlines()}
    rank = {vocab.strings[key]: place for place, key in enumerate(vocab.vectors.key2row)}
    words = [
        "",
        *sorted(
            {w for w in verbs | set(categories) if rank.get(w, _COMMON_LEMMAS) < _COMMON_LEMMAS}
            | {w for w, at in rank.items() if at < _COMMON_NAMES and w.isalpha() and w.istitle()}
            | {w for w, kind in categories.items() if kind in (PERSON, ANIMAL) and w.islower()}
            | male
            | female
        ),
    ]
    has_vector = np.array([word in rank for word in words])
    vectors = np.array([vocab.get_vector(word) for word in words])
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    vectors[has_vector] -= vectors[has_vector].mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -_COMPONENTS:]

    category = np.array([categories.get(word, 0) for word in words])
    listed = np.array([(word in female) - (word in male) for word in words])
    is_name = np.array([word in female or word in male for word in words])
    person = np.where(category > 0, np.where(category == PERSON, 1, -1), is_name)
    animal = np.where(category > 0, np.where(category == ANIMAL, 1, -1), 0)
    fitted = [_direction(vectors, labels * has_vector) for labels in (person, animal, listed)]
    table = np.column_stack([vectors @ axes, *fitted])
    table = (table - table[has_vector].mean(axis=0)) / table[has_vector].std(axis=0)

    # The lists give many names both genders, and a few the rarer one: the vectors settle it.
    is_name |= np.char.istitle(words) & (category == 0) & (fitted[0] > 0.6) & (abs(fitted[2]) > 0.8)
    lean = np.where(has_vector, fitted[2] + 0.4 * listed, listed) * is_name
    lean += 9 * np.isin(words, list(_FEMALE_NAMES)) - 9 * np.isin(words, list(_MALE_NAMES))
    scaled = np.rint(table * UNIT * has_vector[:, None])
    values = {
        "words": words,
        "category": category.astype(np.uint8),
        "gender": np.select([lean > 0.45, lean < -0.45], [FEMALE, MALE]).astype(np.uint8),
        "vectors": np.clip(scaled, -127, 127).astype(np.int8),
    }
    target.write_bytes(FORMAT.to_bytes(values))


if __name__ == "__main__":
    build_lexicon(Path(sys.argv[1]), spacy.load("en_core_web_lg").vocab, LEXICON_FILE)
