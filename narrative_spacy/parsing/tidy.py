"""Find the words among a text's tokens, so that layout and typesetting do not affect the parse.

With the modules beside it, this makes the copy of a text that the parser sees:

- Line breaks are folded, and the end of a paragraph always ends a sentence. A blank line or a
  heading ends a paragraph. Text counts as wrapped when a third of its line ends fall inside
  sentences, and other text has a paragraph a line. Wrapped text without blank lines shows its
  paragraphs by an indent or a short last line.
- Each item of a list is a paragraph, and its number, such as "(a)", is left out.
- A headline in capitals is parsed in ordinary case, apart from the body.
- Footnote marks, tickers such as <LLOY.L>, [Illustration: ...], simple HTML tags, terminal colour
  codes, soft hyphens and zero-width spaces are left out, and ligatures are spelt out.
- A word broken at a line's end is joined if the text uses it elsewhere or the lemmatizer knows it,
  and so is a hyphenated verb. Its first token gets the annotations, and the others `goeswith`.
- Three or more underscores become a placeholder verb, except in a blanked name such as "Mrs. ____".
  The underscores of _italics_ are dropped.
- The quotation marks „…“, »…« and 「…」 become straight ones.
- A short sentence in which the parser finds no verb, such as "Whisk the eggs.", is parsed again
  with a common verb in the likeliest place.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, IDX, IS_SPACE, ORTH, SPACY
from spacy.strings import get_string_id
from spacy.tokens import Doc

from narrative_spacy.english.gaps import BEFORE_TITLE_AS_NOUN, TITLES_USED_ALONE
from narrative_spacy.english.nouns import TITLES
from narrative_spacy.english.orthography import CLITICS
from narrative_spacy.english.typography import UNUSUAL, plain
from narrative_spacy.parsing.broken_words import broken_words, hyphenated_verbs
from narrative_spacy.parsing.capitals import recased
from narrative_spacy.parsing.dictionary import Dictionary
from narrative_spacy.parsing.paragraphs import paragraph_starts
from narrative_spacy.parsing.speaker_labels import find_labels, scene_headings
from narrative_spacy.parsing.typography import notes

GAP = "___"
GOES_WITH = "goeswith"
"""The dependency label, from Universal Dependencies, of a broken word's later tokens."""

_GOES_WITH = np.uint64(get_string_id(GOES_WITH))
_UNDERSCORE = np.uint64(get_string_id("_"))
_COLON = np.uint64(get_string_id(":"))
_HYPHEN, _DOUBLE_HYPHEN, _DASH = (np.uint64(get_string_id(mark)) for mark in ("-", "--", "—"))
_UNDERSCORES = re.compile(f"{GAP}+")
_LINE_BREAK = re.compile(r"-?\s+")
# Some tokenizers cut "king’s" into three tokens, with a space after the apostrophe.
_SPLIT_CLITIC = re.compile(
    rf"['’](?:(?<=\w.)|(?<=\w .)) (?:{'|'.join(clitic[1:] for clitic in CLITICS)})(?![\w'’.-])"
)
_TITLE_CONTEXT = 4
"""The tokens that hold a title and the word before it, with a line break after each."""


class LabelledTurn(NamedTuple):
    """The words of a speaker's label, and those that it gives to the speaker."""

    name: range
    speech: range


@dataclass(frozen=True)
class Tidy:
    """The words of a `Doc`: its tokens without whitespace, notes and the underscores of _italics_.

    A run of three or more underscores is one word, and so is a word broken at a line's end. Every
    array has one entry for each word, and the keys of the dictionaries are word numbers.
    """

    index: NDArray[np.intp]
    """The word's first token in the `Doc`."""
    end: NDArray[np.intp]
    """The token after its last."""
    spaced: NDArray[np.bool_]
    """Whether a space would follow it if the text were not wrapped."""
    opens_paragraph: NDArray[np.bool_]
    is_gap: NDArray[np.bool_]
    is_blanked_name: NDArray[np.bool_]
    """As in "Mrs. ____" and "Lord B____"."""
    respelt: dict[int, str]
    """The text of each word that is not spelt as its first token is."""
    prefixes: dict[int, str]
    """The "co-" of each word such as "co-founded". The parser sees the rest of the word."""
    recased: dict[int, str]
    """The words of headlines in ordinary case. Only the parser sees these."""
    turns: list[LabelledTurn]
    """Each label is a paragraph of its own, with only its name and its colon."""


def tidy(doc: Doc, dictionary: Dictionary | None = None) -> Tidy:
    """The words of `doc`.

    Before parsing, pass a `dictionary` to find broken words and recase headlines. Without one,
    broken words are read from the `goeswith` labels of the parse.
    """
    tidier = _Tidier(doc)
    tidier.respell_unusual_characters()
    tidier.join_broken_words(dictionary)
    if dictionary is not None:
        tidier.join_hyphenated_verbs(dictionary)
    tidier.read_underscores()
    tidier.drop_joined_tokens_and_notes()
    tidier.drop_layout_of_transcript()
    return tidier.words(dictionary)


def runs(flags: NDArray[np.bool_]) -> list[list[int]]:
    """The start and the end of each run of true `flags`."""
    if not flags.any():
        return []
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()


class _Tidier:
    """The steps of `tidy` and what they have found so far. Everything is indexed by token."""

    def __init__(self, doc: Doc) -> None:
        table: Any = doc.to_array([ORTH, IDX, DEP, IS_SPACE, SPACY]).reshape(-1, 5)
        self._doc, self._text = doc, doc.text
        self._orth, self._offset, self._dep = table[:, 0], table[:, 1].astype(np.intp), table[:, 2]
        self._is_whitespace, self._spaced = table[:, 3].astype(bool), table[:, 4].astype(bool)
        self._dropped = self._is_whitespace.copy()
        self._is_gap, self._is_name = np.zeros((2, len(doc)), bool)
        self._spelling: dict[int, str] = {}
        self._prefixes: dict[int, str] = {}
        self._joined: dict[int, int] = {}
        """For the first token of a word with several, the token after its last."""
        self._labels = find_labels(self._text)

    def respell_unusual_characters(self) -> None:
        """Spell out ligatures, and drop invisible characters and the tokens made only of them."""
        if self._text.isascii():
            return
        for token in {self._token_at(match.start()) for match in UNUSUAL.finditer(self._text)}:
            self._spelling[token] = plain(self._doc[token].text)
            self._dropped[token] |= not self._spelling[token]

    def join_broken_words(self, dictionary: Dictionary | None) -> None:
        if dictionary is None:
            continued = runs(self._dep == _GOES_WITH)
            self._joined = {start - 1: end for start, end in continued if start}
        else:
            clitics = (match.span() for match in _SPLIT_CLITIC.finditer(self._text))
            for start, stop in (*broken_words(self._text, dictionary), *clitics):
                self._joined[self._token_at(start)] = self._token_at(stop - 1) + 1
        for first, after in self._joined.items():
            written = self._doc[first:after].text.replace("\u2010", "-")
            keeps_hyphen = dictionary is None and "-" in self._doc[first].lemma_
            self._spelling[first] = plain(_LINE_BREAK.sub("-" * keeps_hyphen, written))

    def join_hyphenated_verbs(self, dictionary: Dictionary) -> None:
        continued = {at for first, after in self._joined.items() for at in range(first, after)}
        for start, stop in hyphenated_verbs(self._text, dictionary):
            first, last = self._token_at(start), self._token_at(stop - 1)
            is_whole = self._doc[first : last + 1].text == self._text[start:stop]
            if first < last and is_whole and continued.isdisjoint((first, last)):
                self._joined[first] = last + 1
                self._spelling[first] = plain("".join(self._text[start:stop].split()))
                self._prefixes[first] = self._spelling[first].partition("-")[0].lower() + "-"

    def read_underscores(self) -> None:
        """Mark each run of underscores as a gap or a blanked name, and drop single ones."""
        if "_" not in self._text:
            return
        self._dropped |= self._orth == _UNDERSCORE
        for match in _UNDERSCORES.finditer(self._text):
            if tokens := self._tokens_within(*match.span()):
                self._mark_blank(tokens.start, tokens.stop)

    def _mark_blank(self, first: int, after: int) -> None:
        has_initial = self._follows_initial(first)
        first -= has_initial
        self._dropped[first:after] = True
        self._dropped[first] = False
        if has_initial or _follows_title(self._doc, first):
            self._is_name[first], self._joined[first] = True, after
            self._spelling[first] = self._doc[first:after].text
        else:
            self._is_gap[first] = True

    def _follows_initial(self, token: int) -> bool:
        """Whether a capital letter touches `token` on its left, as in "B____"."""
        if token == 0 or self._spaced[token - 1]:
            return False
        before = self._doc[token - 1].text
        return len(before) == 1 and before.isupper() and before != "I"

    def drop_joined_tokens_and_notes(self) -> None:
        for first, after in self._joined.items():
            self._dropped[first + 1 : after] = True
            self._spaced[first : after - 1] = self._is_whitespace[first:after] = False
        for note in notes(self._text):
            tokens = self._tokens_within(*note)
            self._dropped[tokens.start : tokens.stop] = True

    def drop_layout_of_transcript(self) -> None:
        """Drop scene headings, and all of each speaker's label but its name and its colon."""
        for heading in scene_headings(self._text) if self._labels else ():
            tokens = self._tokens_within(*heading.span())
            self._dropped[tokens.start : tokens.stop] = True
        for label in self._labels:
            start, name, after_name, speech = np.searchsorted(self._offset, label[:4]).tolist()
            self._dropped[start:name] = True
            self._dropped[after_name:speech] = True
            colons = np.flatnonzero(self._orth[after_name:speech] == _COLON)
            self._dropped[after_name + colons[-1:]] = False

    def words(self, dictionary: Dictionary | None) -> Tidy:
        index = np.flatnonzero(~self._dropped)
        end = index + 1
        for word, after in self._by_word(self._joined, index).items():
            end[word] = after
        edges = (at for each in self._labels for at in (each.start, *each[3:]))
        paragraphs = sorted({*paragraph_starts(self._text), *edges})
        opens_paragraph = np.zeros(len(index) + 1, bool)
        opens_paragraph[0] = True
        if self._is_whitespace.any():
            opens_paragraph[np.searchsorted(self._offset[index], paragraphs)] = True
            self._spaced |= self._stands_for_space()
        spaced = np.logical_or.reduceat(self._spaced, index) if len(index) else self._spaced[:0]
        spaced[opens_paragraph[1:]] = True
        spaced[-1:] = False
        headlines = {} if dictionary is None else self._recased(paragraphs, dictionary)
        return Tidy(
            index=index,
            end=end,
            spaced=spaced,
            opens_paragraph=opens_paragraph[:-1],
            is_gap=self._is_gap[index],
            is_blanked_name=self._is_name[index],
            respelt=self._by_word(self._spelling, index),
            prefixes=self._by_word(self._prefixes, index),
            recased=self._by_word(headlines, index),
            turns=self._turns(index),
        )

    def _turns(self, index: NDArray[np.intp]) -> list[LabelledTurn]:
        if not self._labels:
            return []
        rows = np.searchsorted(self._offset[index], self._labels).tolist()
        turns = (LabelledTurn(range(*row[1:3]), range(*row[3:])) for row in rows)
        return [turn for turn in turns if turn.name]

    def _recased(self, paragraphs: Sequence[int], dictionary: Dictionary) -> dict[int, str]:
        found = recased(self._text, paragraphs, dictionary)
        spellings = ((self._token_at(start), word) for start, word in found)
        return {token: word for token, word in spellings if self._doc[token].text == word.upper()}

    def _stands_for_space(self) -> NDArray[np.bool_]:
        """The whitespace tokens, except a line break next to the hyphen of "well-known"."""
        orth, is_whitespace = self._orth, self._is_whitespace
        touches_next = ~self._spaced & ~is_whitespace & ~np.append(is_whitespace[1:], True)
        hyphen = (orth == _HYPHEN) | (orth == _DOUBLE_HYPHEN) | (orth == _DASH)
        after_hyphen = np.roll(hyphen & np.roll(touches_next, 1), 1)
        before_hyphen = np.roll(hyphen & touches_next, -1)
        return is_whitespace & ~after_hyphen & ~before_hyphen

    def _by_word(self, by_token: dict[int, Any], index: NDArray[np.intp]) -> dict[int, Any]:
        """The same values by word number, without those of dropped tokens."""
        return {
            int(np.searchsorted(index, token)): value
            for token, value in by_token.items()
            if not self._dropped[token]
        }

    def _token_at(self, character: int) -> int:
        return int(np.searchsorted(self._offset, character, "right")) - 1

    def _tokens_within(self, start: int, end: int) -> range:
        """The tokens that start between two offsets, or none if the last of them ends outside."""
        first, after = np.searchsorted(self._offset, (start, end)).tolist()
        if first < after and self._offset[after - 1] + len(self._doc[after - 1]) <= end:
            return range(first, after)
        return range(0)


def _follows_title(doc: Doc, token: int) -> bool:
    """True for the underscores of "Colonel ____", and false for those of "the Colonel ____ him"."""
    before = doc[max(token - _TITLE_CONTEXT, 0) : token]
    determiner, title = ["", "", *(word.text for word in before if not word.is_space)][-2:]
    bare = title.lower().removesuffix(".")
    if not title.istitle() or bare not in TITLES or bare in TITLES_USED_ALONE:
        return False
    return title.endswith(".") or determiner.lower() not in BEFORE_TITLE_AS_NOUN
