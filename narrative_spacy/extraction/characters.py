"""What a text calls an entity, and what sort of being it is."""

from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from narrative_spacy.coref.lexicon import ANIMAL, PERSON, category_of, name_gender
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.nouns import NAME_FILLERS, TITLES
from narrative_spacy.english.pronouns import DETERMINERS, PRONOUNS
from narrative_spacy.english.verbs import SPEECH_VERBS
from narrative_spacy.extraction.participants import Participant
from narrative_spacy.parsing.tree import Tree

_ARTICLES = frozenset({"a", "an", "the", "this", "that", "these", "those"})
_BEFORE_NAME = (NAME_FILLERS | DETERMINERS.keys() | PRONOUNS.keys()) - {"the"}
_APART = frozenset({",", "--", "—", "!", "?", ";", ":"})
_THIRD_PERSONS, _HUMAN = ("he", "she", "it", "they"), ("he", "she", "i", "we", "you")
_LONGEST_NAME, _MOST_ALIASES = 6, 20
_STRAY = 50
"""A noun that is rarer than one mention in this many is no name for its entity."""
_NAMED = 8
"""A proper name is preferred to descriptions unless they are this many times as common."""


class Character(NamedTuple):
    name: str
    """For readers: "Ida Brandt", "old miller", "I"."""
    aliases: list[str]
    gender: str | None
    person: bool
    head_word: str
    """For models."""


class Uses(NamedTuple):
    """The head words of an entity's mentions under each phrase, commonest first."""

    names: dict[str, list[int]]
    nouns: dict[str, list[int]]
    pronouns: Counter[str]


def uses_of(tree: Tree, entity: Participant) -> Uses:
    pronouns: Counter[str] = Counter()
    names: dict[str, list[int]] = {}
    nouns: dict[str, list[int]] = {}
    for head, (start, end) in zip(entity.heads, entity.mentions, strict=True):
        if tree.pos[head] == "PRON" or tree.lower[head] in PRONOUNS:
            pronouns[PRONOUNS.get(tree.lower[head], tree.lower[head])] += 1
        else:
            phrase, is_name = _phrase(tree, head, start, end)
            (names if is_name else nouns).setdefault(phrase, []).append(head)
    return Uses(_commonest_first(names), _commonest_first(nouns), pronouns)


def describe(tree: Tree, entity: Participant) -> Character:
    names, nouns, pronouns = uses_of(tree, entity)
    # "sir" and "my dear" are said to anyone.
    telling = {phrase: heads for phrase, heads in nouns.items() if not _only_calls(tree, heads)}
    named, described = (sum(map(len, uses.values())) for uses in (names, telling))
    if names and _NAMED * named >= described:
        name, (head, *_) = next(iter(names.items()))
        head_word = tree.lemma[head]
    elif pronouns and _STRAY * described < len(entity.heads):
        head_word = pronouns.most_common(1)[0][0]
        name = "I" if head_word == "i" else head_word
    else:
        name, (head, *_) = next(iter((telling or nouns).items()))
        head_word = tree.lemma[head]
    uses = names | {phrase: names.get(phrase, []) + heads for phrase, heads in telling.items()}
    aliases = sorted(uses, key=lambda alias: -len(uses[alias]))[:_MOST_ALIASES]
    gender = max(_THIRD_PERSONS, key=pronouns.__getitem__) if pronouns else None
    human = sum(map(pronouns.__getitem__, _HUMAN)) if pronouns else 0
    person = human > pronouns["it"] or any(_is_person(tree, heads) for heads in uses.values())
    return Character(name, aliases, gender if gender in pronouns else None, person, head_word)


def _phrase(tree: Tree, head: int, first_token: int, end_token: int) -> tuple[str, bool]:
    """A mention without its article, and whether it is a proper name."""
    text, lower = tree.text, tree.lower
    start, end = bisect_left(tree.index, first_token), bisect_left(tree.index, end_token)
    if not text[end - 1][0].isupper() or "," in text[head:end] or end - head > _LONGEST_NAME:
        end = head + 1
    start, last = max(start, end - _LONGEST_NAME), end - 1
    bare = lower[last].rstrip(".")
    capital = text[last][0].isupper() and (tree.pos[last] == "PROPN" or end > head + 1)
    is_name = (capital or lower[last][0] == "_") and bare not in TITLES
    is_name &= len(bare) > 1 or start == last or lower[start].rstrip(".") in TITLES  # not "P. S."
    if is_name and category_of(bare) in (PERSON, ANIMAL) and not name_gender(bare):
        is_name = start < last and lower[start] != "the"  # "Mr. Fox", but not "the Fox"
        is_name |= start == last and not tree.dependents(head, ("det",))
    if is_name:  # "Nonsense, Ida"
        start = max([start, *(w + 1 for w in range(start, last) if lower[w] in _APART)])
    while start < min(head, last) and (
        lower[start] in _ARTICLES
        or tree.pos[start] == "PUNCT"
        or (is_name and (lower[start] in _BEFORE_NAME or text[start].islower()))
    ):
        start += 1
    words = "".join(text[word] + " " * tree.spaced[word] for word in range(start, last))
    return words + text[last], is_name


def _commonest_first(uses: dict[str, list[int]]) -> dict[str, list[int]]:
    """Spellings that differ only in case count as the commonest of them."""
    if len(uses) < 2:
        return uses
    spellings: dict[str, str] = {}
    joined: dict[str, list[int]] = {}
    for phrase in sorted(uses, key=lambda phrase: (phrase.isupper(), -len(uses[phrase]))):
        joined.setdefault(spellings.setdefault(phrase.lower(), phrase), []).extend(uses[phrase])
    return dict(sorted(joined.items(), key=lambda item: -len(item[1])))


def _only_calls(tree: Tree, heads: list[int]) -> bool:
    return all(
        tree.dep[head] in ("npadvmod", "intj", "dep", "appos", "ROOT")
        and not tree.dependents(head, ("det",))
        for head in heads
    )


def _is_person(tree: Tree, heads: list[int]) -> bool:
    """By one alias: it is a word for a person or a first name, or it has a title, or it speaks."""
    head = heads[0]
    if tree.pos[head] != "PROPN" and category_of(tree.lemma[head]) == PERSON:
        return True
    if tree.text[head][0].isupper():
        words = [word.rstrip(".") for word in tree.lower[max(head - 1, 0) : head + 1]]
        if not TITLES.isdisjoint(words) or (
            tree.pos[head] == "PROPN" and any(map(name_gender, words))
        ):
            return any(tree.dep[each] != "pobj" for each in heads)
    return category_of(tree.lemma[head]) in (PERSON, ANIMAL) and any(
        tree.dep[each] in SUBJECTS and tree.lemma[tree.head[each]] in SPEECH_VERBS for each in heads
    )
