"""Where the proper names are, by their capitals and by how the whole text uses each word.

Taggers miss names that open a sentence, and take other words there for names. So a word that the
text capitalises in mid-sentence is a name everywhere, and one that it never does is in doubt.
"""

from collections import Counter
from typing import NamedTuple

from narrative_spacy.coref.lexicon import is_animate, lexicon, name_gender
from narrative_spacy.english.nouns import NAME_FILLERS, NAME_PARTICLES, SHORT_TITLES, TITLES
from narrative_spacy.english.pronouns import PRONOUNS
from narrative_spacy.parsing.tree import Tree

_CONTENT = frozenset({"PROPN", "NOUN", "ADJ", "VERB", "ADV", "INTJ", "X", "AUX"})
_ENDS_PHRASE = frozenset({"pobj", "dobj", "dative", "npadvmod", "advmod", "intj"})
_LONG_TEXT = 5000
"""Words in which a name would stand in mid-sentence at least once, as "Pouf!" does not."""
_BRACKETS = {'"': '"', "“": "”", "(": ")", "'": "'", "‘": "’"}


class Name(NamedTuple):
    """The words from `start` up to `end`, of which `head` has its governor outside."""

    start: int
    end: int
    head: int
    title: str
    parts: tuple[str, ...]
    """In lower case, without the title, particles and full stops."""
    nickname: str
    """The "Bill" of 'William "Bill" Harker'."""


def find_names(tree: Tree) -> list[Name]:
    """Runs of name words, in text order. A title alone, such as "the King", is no name."""
    words = _name_words(tree)
    names, end = [], 0
    for start in sorted(words):
        if start >= end:
            run, nickname = _run(tree, words, start)
            end = run[-1] + 1
            if name := _read(tree, run, nickname):
                names.append(name)
    return names


def _title(tree: Tree, word: int) -> str:
    bare = tree.lower[word].rstrip(".")
    if bare == "m" and (tree.lower[word] == "m" or tree.pos[word - 1] == "PROPN"):
        return ""  # an initial, not Monsieur
    return SHORT_TITLES.get(bare, bare if bare in TITLES else "")


def _name_words(tree: Tree) -> set[int]:
    text, lower, pos = tree.text, tree.lower, tree.pos
    capitals = [
        word
        for word, form in enumerate(text)
        if (form[0].isupper() or form[0] == "_")
        and lower[word] not in PRONOUNS
        and lower[word] not in NAME_FILLERS
    ]
    inner = {
        word
        for word in capitals
        if word
        and not text[word].isupper()
        and (text[word - 1][-1].isalpha() or text[word - 1] in (",", ";") or _title(tree, word - 1))
        and tree.paragraph[word] == tree.paragraph[word - 1]
    }
    spellings, uses = Counter(text), Counter(lower[word] for word in capitals)
    midway = Counter(lower[word] for word in inner)
    proper = Counter(lower[word] for word in capitals if pos[word] == "PROPN")
    known = lexicon().rows
    found: set[int] = set()
    for word in capitals:
        key = lower[word]
        established = midway[key] > spellings[key] and 3 * proper[key] >= uses[key]
        if lower[word - 1] == "chapter" or key == "chapter":
            is_name = False
        elif key[0] == "_":
            is_name = pos[word] == "PROPN" and word not in tree.gaps  # "Mrs. ____"
        elif pos[word] == "PROPN":
            exclaimed = text[word + 1 : word + 2] == ["!"] and len(text) > _LONG_TEXT
            doubtful = word not in inner and not midway[key] and (spellings[key] > 1 or exclaimed)
            is_name = not doubtful or bool(name_gender(key) or _title(tree, word))
        elif established or _title(tree, word):
            is_name = True
        elif pos[word] not in _CONTENT:
            is_name = False
        elif word - 1 in found and (_title(tree, word - 1) or name_gender(lower[word - 1])):
            is_name = word in inner or text[word - 1].isupper()  # "Mr. Marvel", "JOHN HALE"
        else:
            unusual = key not in known or tree.tag[word] == "NN"
            is_name = (proper[key] > 0 and not is_animate(key) and not spellings[key]) or (
                unusual and bool(name_gender(key))
            )
        if is_name and (key[-1].isalpha() or key[-1] == "_" or len(key) <= 6) and key != "i.":
            found.add(word)
    return found


def _run(tree: Tree, words: set[int], start: int) -> tuple[list[int], str]:
    """The name words that belong with the one at `start`, and a nickname among them."""
    lower, run, nickname = tree.lower, [start], ""
    while (following := run[-1] + 1) < len(tree):
        last = run[-1]
        if following in words:
            if _are_apart(tree, last, following):
                break
        elif lower[following] == "." and (_title(tree, last) or len(lower[last]) == 1):
            following += len(lower[last]) <= 4
        elif lower[following] == "-" and not tree.spaced[last] and not tree.spaced[following]:
            linked = following + 1 not in words and lower[following + 2 : following + 3] == ["-"]
            following += 3 if linked else 1
        elif lower[following + 2 : following + 3] == [_BRACKETS.get(lower[following])]:
            if following + 1 in words and following + 3 in words and name_gender(lower[last]):
                nickname, following = lower[following + 1], following + 3
        else:
            while following < len(tree) - 1 and lower[following] in NAME_PARTICLES:
                following += 1
        if following not in words or tree.paragraph[following] != tree.paragraph[start]:
            break
        run.append(following)
    return run, nickname


def _are_apart(tree: Tree, word: int, following: int) -> bool:
    """ "In London Lydia danced", "On Tuesday Ann left"."""
    if _title(tree, word) or tree.text[word].isupper():
        return False
    if tree.sentence[word] != tree.sentence[following] and tree.pos[word] != "PROPN":
        return True
    if name_gender(tree.lower[word]):
        return tree.dep[word] in _ENDS_PHRASE and tree.dep[following] == "nsubj"
    return tree.head[following] != word and tree.dep[word] in _ENDS_PHRASE


def _read(tree: Tree, run: list[int], nickname: str) -> Name | None:
    parts = [tree.lower[word].rstrip(".") for word in run]
    title, first = "", 0
    for at, word in enumerate(run[:-1]):
        # An office before a full name is a title too: "Administrator Charles Bolden".
        office = is_animate(parts[at]) and not name_gender(parts[at]) and name_gender(parts[at + 1])
        if found := _title(tree, word) or (office and parts[at]):
            title, first = found, at + 1
    if (len(run) == 1 and _title(tree, run[0])) or "".join(parts) in ("ps", "pps", "p.s", "n.b"):
        return None
    start, end = run[0], run[-1] + 1
    outward = [
        word for word in run if not start <= tree.head[word] < end or tree.head[word] == word
    ]
    own = tuple(part for part in parts[first:-1] if part not in NAME_PARTICLES)
    return Name(start, end, (outward or run)[-1], title, (*own, parts[-1]), nickname)
