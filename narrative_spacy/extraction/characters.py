"""What a text calls an entity, and its gender, and whether it is a person."""

from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from narrative_spacy.coref.lexicon import ANIMAL, PERSON, category_of, name_gender
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.function_words import ARTICLES_AND_DEMONSTRATIVES
from narrative_spacy.english.nouns import NAME_FILLERS, TITLES
from narrative_spacy.english.pronouns import DETERMINERS, PRONOUNS
from narrative_spacy.english.verbs import SPEECH_VERBS
from narrative_spacy.extraction.participants import Participant
from narrative_spacy.parsing.tree import Tree

_BEFORE_NAME = (NAME_FILLERS | DETERMINERS.keys() | PRONOUNS.keys()) - {"the"}
_PAUSES = frozenset({",", "--", "—", "!", "?", ";", ":"})
_THIRD_PERSONS, _HUMAN = ("he", "she", "it", "they"), ("he", "she", "i", "we", "you")
_LONGEST_NAME, _MOST_ALIASES = 6, 20
_MENTIONS_PER_NOUN = 50
"""An entity is named by a pronoun if under one mention in this many is a noun."""
_NAME_PREFERENCE = 8
"""A proper name is preferred to descriptions unless they are this many times as common."""


class Character(NamedTuple):
    name: str
    """As shown to people: "Ida Brandt", "old miller", "I"."""
    aliases: list[str]
    gender: str | None
    person: bool
    head_word: str
    """The lemma that stands for it as another event's `subject`, `object` or `oblique`."""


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
    uses = uses_of(tree, entity)
    # A noun that is only used in address, such as "sir" or "my dear", does not identify anyone.
    descriptions = {
        phrase: heads for phrase, heads in uses.nouns.items() if not _are_vocatives(tree, heads)
    }
    name, head_word = _name(tree, uses, descriptions, len(entity.heads))
    phrases = uses.names | {
        phrase: uses.names.get(phrase, []) + heads for phrase, heads in descriptions.items()
    }
    aliases = sorted(phrases, key=lambda alias: -len(phrases[alias]))[:_MOST_ALIASES]
    gender, has_human_pronouns = _read_pronouns(uses.pronouns)
    person = has_human_pronouns or any(_is_person(tree, heads) for heads in phrases.values())
    return Character(name, aliases, gender, person, head_word)


def _name(
    tree: Tree, uses: Uses, descriptions: dict[str, list[int]], mentions: int
) -> tuple[str, str]:
    """An entity's `name` and `head_word`: its commonest proper name, description or pronoun."""
    named, described = (sum(map(len, each.values())) for each in (uses.names, descriptions))
    if uses.names and _NAME_PREFERENCE * named >= described:
        phrases = uses.names
    elif uses.pronouns and _MENTIONS_PER_NOUN * described < mentions:
        pronoun = uses.pronouns.most_common(1)[0][0]
        return "I" if pronoun == "i" else pronoun, pronoun
    else:
        phrases = descriptions or uses.nouns
    name, heads = next(iter(phrases.items()))
    return name, tree.lemma[heads[0]]


def _read_pronouns(pronouns: Counter[str]) -> tuple[str | None, bool]:
    """The commonest third-person pronoun, and whether those for people outnumber "it"."""
    if not pronouns:
        return None, False
    gender = max(_THIRD_PERSONS, key=pronouns.__getitem__)
    is_human = sum(map(pronouns.__getitem__, _HUMAN)) > pronouns["it"]
    return gender if gender in pronouns else None, is_human


def _phrase(tree: Tree, head: int, first_token: int, end_token: int) -> tuple[str, bool]:
    """A mention without its article, and whether it is a proper name."""
    text = tree.text
    start, end = bisect_left(tree.index, first_token), bisect_left(tree.index, end_token)
    if not text[end - 1][0].isupper() or "," in text[head:end] or end - head > _LONGEST_NAME:
        end = head + 1  # words after the head are kept only in a name: "Joan of Arc"
    start, last = max(start, end - _LONGEST_NAME), end - 1
    if _is_label(tree, head):
        return _written(tree, start, last), True
    is_name = _is_proper_name(tree, head, start, last)
    if is_name:  # "Nonsense, Ida"
        start = max([start, *(w + 1 for w in range(start, last) if tree.lower[w] in _PAUSES)])
    while start < min(head, last) and _precedes_phrase(tree, start, is_name=is_name):
        start += 1
    has_number = head + 1 in tree.dependents(head, ("nummod",)) and text[head][0].isupper()
    return _written(tree, start, max(last, head + has_number)), is_name  # "Flight 210"


def _written(tree: Tree, first: int, last: int) -> str:
    words = "".join(tree.text[word] + " " * tree.spaced[word] for word in range(first, last))
    return words + tree.text[last]


def _is_label(tree: Tree, head: int) -> bool:
    """Whether `head` is that of a speaker's label."""
    place = bisect_left(tree.turns, head, key=lambda turn: turn.name[-1])
    return place < len(tree.turns) and tree.turns[place].name[-1] == head


def _is_proper_name(tree: Tree, head: int, first: int, last: int) -> bool:
    """Whether the words from `first` to `last` are a name, rather than a title or a description."""
    lower = tree.lower
    word = lower[last].rstrip(".")
    is_capitalised = tree.text[last][0].isupper() and (tree.pos[last] == "PROPN" or last > head)
    is_blanked = lower[last][0] == "_"
    if not (is_capitalised or is_blanked) or word in TITLES:
        return False
    if len(word) < 2 and first < last and lower[first].rstrip(".") not in TITLES:  # "P. S."
        return False
    if category_of(word) in (PERSON, ANIMAL) and not name_gender(word):
        # "Mr. Fox" and "Fox" are names, and "the Fox" is not.
        return lower[first] != "the" if first < last else not tree.dependents(head, ("det",))
    return True


def _precedes_phrase(tree: Tree, word: int, *, is_name: bool) -> bool:
    """Whether a mention's first `word` is left out: an article, or the "poor" of "poor Ida"."""
    if tree.lower[word] in ARTICLES_AND_DEMONSTRATIVES or tree.pos[word] == "PUNCT":
        return True
    return is_name and (tree.lower[word] in _BEFORE_NAME or tree.text[word].islower())


def _commonest_first(uses: dict[str, list[int]]) -> dict[str, list[int]]:
    """`uses` by frequency. Spellings that differ only in case are joined under the commonest."""
    if len(uses) < 2:
        return uses
    spellings: dict[str, str] = {}
    joined: dict[str, list[int]] = {}
    for phrase in sorted(uses, key=lambda phrase: (phrase.isupper(), -len(uses[phrase]))):
        joined.setdefault(spellings.setdefault(phrase.lower(), phrase), []).extend(uses[phrase])
    return dict(sorted(joined.items(), key=lambda item: -len(item[1])))


def _are_vocatives(tree: Tree, heads: list[int]) -> bool:
    return all(
        tree.dep[head] in ("npadvmod", "intj", "dep", "appos", "ROOT")
        and not tree.dependents(head, ("det",))
        for head in heads
    )


def _is_person(tree: Tree, heads: list[int]) -> bool:
    """Whether an alias is a noun for a person, a first name, has a title, or is said to speak."""
    head = heads[0]
    if _is_label(tree, head):
        return True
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
