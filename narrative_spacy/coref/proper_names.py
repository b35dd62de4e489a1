"""Find proper names, by their capitals and by how the whole text uses each word.

Taggers miss names that open a sentence, and take other words there for names. So a word that the
text capitalises in mid-sentence is a name everywhere, and one that it never does is in doubt.
"""

import re
from collections import Counter
from typing import NamedTuple

from narrative_spacy.coref.lexicon import TIME, category_of, is_animate, lexicon, name_gender
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.nouns import (
    ELIDED_PARTICLES,
    GENERATIONS,
    NAME_FILLERS,
    NAME_PARTICLES,
    NOT_NAMES,
    SHORT_MONTHS,
    SHORT_TITLES,
    TITLES,
)
from narrative_spacy.english.pronouns import PRONOUNS
from narrative_spacy.english.transcripts import ROLES
from narrative_spacy.parsing.tree import Tree

_CONTENT = frozenset({"PROPN", "NOUN", "ADJ", "VERB", "ADV", "INTJ", "X", "AUX"})
_ENDS_PHRASE = frozenset({"pobj", "dobj", "dative", "npadvmod", "advmod", "intj"})
_LONG_TEXT = 5000
"""In a text with more words, a real name is in mid-sentence at least once. "Pouf!" never is."""
_LONGEST_ABBREVIATION = 6
"""The most characters of a name word that ends in a full stop, a digit or another mark."""
_LONGEST_SHORT_TITLE = 4
_NUMBER = re.compile(r"(?!(?:19|20)\d\d)\d{1,4}")
"""The number of a flight or a witness, which is not a year."""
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
    suffix: str = ""
    """The "jr" of "Amos Reed, Jr.", or the "210" of "Flight 210"."""


def find_names(tree: Tree) -> list[Name]:
    """Runs of name words, in text order. A title alone, such as "the King", is no name."""
    words = _name_words(tree)
    names, end = [], 0
    if tree.turns:
        names = [name for turn in tree.turns if (name := _name_in_label(tree, turn.name))]
        words |= _speakers_named_elsewhere(tree, names)
        words -= {word for turn in tree.turns for word in turn.name}
    for start in sorted(words):
        if start >= end:
            run, nickname = _run(tree, words, start)
            suffix, end = _suffix(tree, run)
            if name := _read(tree, run, nickname, suffix, end):
                names.append(name)
    return sorted(names)


def _name_in_label(tree: Tree, label: range) -> Name | None:
    """The name in a speaker's label. "Doctor", "THE COURT" and "Speaker 2" have none."""
    run = [word for word in label if any(map(str.isalnum, tree.text[word]))]
    words = [tree.lower[word].rstrip(".") for word in run]
    if not run or words[0] in ("the", "speaker") or not words[-1][0].isalpha():
        return None
    is_role = words[-1] in ROLES or (is_animate(words[-1]) and not name_gender(words[-1]))
    if is_role and not (_title(tree, run[0]) or name_gender(words[0])):
        return None
    name = _read(tree, run, "", "", label.stop)
    return name and name._replace(start=label.start, head=label[-1])


def _speakers_named_elsewhere(tree: Tree, speakers: list[Name]) -> set[int]:
    """The words that repeat a part of a speaker's name, unless they can be a common word."""
    parts = {part for name in speakers for part in name.parts if len(part) > 2}
    return {
        word
        for word, form in enumerate(tree.lower)
        if form in parts
        and (form not in lexicon().rows or (tree.text[word].istitle() and tree.pos[word] == "NOUN"))
    }


def _title(tree: Tree, word: int) -> str:
    """The standard spelling of a title such as "Capt.", or "" for any other word."""
    bare = tree.lower[word].rstrip(".")
    if bare == "m" and (tree.lower[word] == "m" or tree.pos[word - 1] == "PROPN"):
        return ""  # an initial, not Monsieur
    return SHORT_TITLES.get(bare, bare if bare in TITLES else "")


def _name_words(tree: Tree) -> set[int]:
    """The words that are part of a name or its title."""
    usage, lower = _Capitalisation(tree), tree.lower
    found: set[int] = set()
    for word in usage.capitalised:
        may_be_name = _has_name_shape(lower[word]) and "chapter" not in (
            lower[word - 1],
            lower[word],
        )
        if may_be_name and usage.is_name(word, follows_name=word - 1 in found):
            found.add(word)
    if len(tree) and (tree.text[0].islower() or usage.spellings["i"] > usage.spellings["I"]):
        found |= _lower_case_name_words(tree)
    return found


def _lower_case_name_words(tree: Tree) -> set[int]:
    """The name words in the sentences that are typed without capitals."""
    with_capitals = {tree.sentence[w] for w, form in enumerate(tree.text) if form.istitle()}
    words = [w for w, form in enumerate(tree.text) if form.islower()]
    words = [word for word in words if tree.sentence[word] not in with_capitals]
    found: set[int] = set()
    for word in words:
        form = tree.lower[word]
        is_known = name_gender(form) or (word - 1 in found and not category_of(form))
        if tree.pos[word] == "PROPN" and (is_known or _title(tree, word)):
            found.add(word)
    parts = {tree.lower[word] for word in found if not _title(tree, word)}
    parts = {part for part in parts if part not in lexicon().rows}
    return found | {word for word in words if tree.lower[word] in parts}


def _has_elided_particle(form: str) -> bool:
    """True for "d'Urberville" and "al-Rashid"."""
    return form.startswith(ELIDED_PARTICLES) and not form.islower()


def _has_name_shape(form: str) -> bool:
    if form in NOT_NAMES:
        return False
    return form[-1].isalpha() or form[-1] == "_" or len(form) <= _LONGEST_ABBREVIATION


class _Capitalisation:
    """Counts of how a text writes and tags each word that it capitalises anywhere."""

    def __init__(self, tree: Tree) -> None:
        self.tree, lower = tree, tree.lower
        self.capitalised = [
            word
            for word, form in enumerate(tree.text)
            if (form[0].isupper() or form[0] == "_" or _has_elided_particle(form))
            and lower[word] not in PRONOUNS
            and lower[word] not in NAME_FILLERS
        ]
        self.mid_sentence = {word for word in self.capitalised if _is_mid_sentence(tree, word)}
        self.uses = Counter(lower[word] for word in self.capitalised)
        self.uses_in_mid_sentence = Counter(lower[word] for word in self.mid_sentence)
        self.uses_as_propn = Counter(lower[w] for w in self.capitalised if tree.pos[w] == "PROPN")
        self.spellings = Counter(tree.text)

    def is_name(self, word: int, follows_name: bool) -> bool:
        tree, form = self.tree, self.tree.lower[word]
        if form[0] == "_":  # "Mrs. ____"
            return tree.pos[word] == "PROPN" and word not in tree.gaps
        if _title(tree, word) or form.startswith(ELIDED_PARTICLES) or _is_numbered(tree, word):
            return True
        if tree.pos[word] == "PROPN":
            return not self._is_doubtful(word) or bool(name_gender(form))
        if self._is_usually_a_name(form):
            return True
        if tree.pos[word] not in _CONTENT:
            return False
        if follows_name and (_title(tree, word - 1) or name_gender(tree.lower[word - 1])):
            # "Mr. Marvel", "JOHN HALE"
            return word in self.mid_sentence or tree.text[word - 1].isupper()
        return self._is_mistagged_name(word)

    def _is_doubtful(self, word: int) -> bool:
        """Whether a word that is tagged as a name may have its capital only from its position."""
        text, form = self.tree.text, self.tree.lower[word]
        if self.uses_in_mid_sentence[form]:
            return False
        is_exclaimed = text[word + 1 : word + 2] == ["!"] and len(text) > _LONG_TEXT
        return self.spellings[form] > 1 or is_exclaimed

    def _is_usually_a_name(self, form: str) -> bool:
        """Whether it mostly has a capital in mid-sentence, and a third of its tags are PROPN."""
        is_mostly_capitalised = self.uses_in_mid_sentence[form] > self.spellings[form]
        return is_mostly_capitalised and 3 * self.uses_as_propn[form] >= self.uses[form]

    def _is_mistagged_name(self, word: int) -> bool:
        """Whether it is tagged as a name elsewhere and never in lower case, or is a first name."""
        form = self.tree.lower[word]
        if self.uses_as_propn[form] and not self.spellings[form] and not is_animate(form):
            return True
        may_be_name = form not in lexicon().rows or self.tree.tag[word] == "NN"
        return may_be_name and bool(name_gender(form))


def _is_mid_sentence(tree: Tree, word: int) -> bool:
    """Whether neither a word's position nor being all in capitals explains its first capital."""
    if not word or tree.text[word].isupper() or tree.paragraph[word] != tree.paragraph[word - 1]:
        return False
    before = tree.text[word - 1]
    return before[-1].isalpha() or before in (",", ";") or bool(_title(tree, word - 1))


def _run(tree: Tree, words: set[int], start: int) -> tuple[list[int], str]:
    """The name words that form one name with the one at `start`, and a nickname among them."""
    run, nickname = [start], ""
    while (following := run[-1] + 1) < len(tree):
        if following in words:
            if _are_apart(tree, run[-1], following) or _generation(tree, following):
                break
        elif _opens_nickname(tree, words, following):
            nickname, following = tree.lower[following + 1], following + 3
        else:
            following = _past_connector(tree, words, following)
        if following not in words or tree.paragraph[following] != tree.paragraph[start]:
            break
        run.append(following)
    return run, nickname


def _opens_nickname(tree: Tree, words: set[int], mark: int) -> bool:
    """Whether `mark` is the first quotation mark or bracket of 'William "Bill" Harker'."""
    is_paired = tree.lower[mark + 2 : mark + 3] == [_BRACKETS.get(tree.lower[mark])]
    return is_paired and {mark + 1, mark + 3} <= words and bool(name_gender(tree.lower[mark - 1]))


def _past_connector(tree: Tree, words: set[int], word: int) -> int:
    """The word after what joins two parts of a name: a full stop, a hyphen, "-upon-" or "van der".

    If no such thing starts at `word`, it returns `word`.
    """
    lower, last = tree.lower, word - 1
    if lower[word] == ".":
        is_short_title = _title(tree, last) and len(lower[last]) <= _LONGEST_SHORT_TITLE
        return word + 1 if is_short_title or len(lower[last]) == 1 else word
    if lower[word] == "-" and not tree.spaced[last] and not tree.spaced[word]:
        has_link_word = word + 1 not in words and lower[word + 2 : word + 3] == ["-"]
        return word + 3 if has_link_word else word + 1
    while word < len(tree) - 1 and lower[word] in NAME_PARTICLES:
        word += 1
    return word


def _are_apart(tree: Tree, word: int, following: int) -> bool:
    """Whether two adjacent name words are two names, as in "In London Lydia danced"."""
    if _title(tree, word) or tree.text[word].isupper():
        return False
    if tree.sentence[word] != tree.sentence[following] and tree.pos[word] != "PROPN":
        return True
    if tree.dep[word] not in _ENDS_PHRASE:
        return False
    if name_gender(tree.lower[word]):
        return tree.dep[following] == "nsubj"
    return tree.head[following] != word


def _generation(tree: Tree, word: int) -> str:
    """The suffix "jr" or "sr" if `word` is one, and otherwise "". "Senior Judge" has none."""
    if word >= len(tree) or (found := GENERATIONS.get(tree.lower[word].rstrip("."))) is None:
        return ""
    is_modifier = tree.lower[word] in ("junior", "senior") and tree.head[word] > word
    return found if tree.text[word][0].isupper() and not is_modifier else ""


def _is_numbered(tree: Tree, noun: int) -> bool:
    """True for the "Witness" of "Witness 2 lied". False in "May 2" and "gave Ann 2 pears"."""
    number = noun + 1
    if number == len(tree) or tree.head[number] != noun or tree.dep[number] != "nummod":
        return False
    form = tree.lower[noun].rstrip(".")
    is_noun = tree.tag[noun].startswith("NN") or tree.dep[noun] in SUBJECTS
    is_date = form in SHORT_MONTHS or TIME in (category_of(form), category_of(form.capitalize()))
    return bool(_NUMBER.fullmatch(tree.text[number])) and is_noun and not is_date


def _suffix(tree: Tree, run: list[int]) -> tuple[str, int]:
    """The `Name.suffix` after a run of name words, and the word after the whole name."""
    end = run[-1] + 1
    if _is_numbered(tree, run[-1]):
        return tree.text[end], end + 1
    word = end + (tree.text[end : end + 1] == [","])
    if not (generation := _generation(tree, word)):
        return "", end
    has_own_stop = tree.text[word + 1 : word + 2] == ["."] and tree.pos[word + 1] != "PUNCT"
    return generation, word + 1 + has_own_stop


def _read(tree: Tree, run: list[int], nickname: str, suffix: str, end: int) -> Name | None:
    """Split a run of name words into its title and its parts. A title alone gives None."""
    if len(run) == 1 and _title(tree, run[0]) and not suffix:
        return None
    parts = [tree.lower[word].rstrip(".") for word in run]
    title, first = "", 0
    for at, word in enumerate(run[:-1]):
        found = _title(tree, word) or _office(parts[at], parts[at + 1])
        if found == "saint":  # "St. John" is not "John"
            parts[at : at + 2] = "", f"st {parts[at + 1]}"
        if found and (found != "saint" or not at):
            title, first = found, at + 1
    start = run[0]
    words = [*run, *range(run[-1] + 1, end)] if suffix else run
    heads = [w for w in words if not start <= tree.head[w] < end or tree.head[w] == w]
    own = tuple(part for part in parts[first:-1] if part and part not in NAME_PARTICLES)
    return Name(start, end, (heads or run)[-1], title, (*own, parts[-1]), nickname, suffix)


def _office(word: str, following: str) -> str:
    """`word` if it is a noun for a person before a first name: "Administrator Charles Bolden"."""
    return word if is_animate(word) and not name_gender(word) and name_gender(following) else ""
