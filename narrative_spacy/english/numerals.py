"""Numbers as headings write them, and the words that a Roman numeral can follow."""

import re
from itertools import pairwise

from narrative_spacy.english import word_set
from narrative_spacy.english.book_parts import DIVISIONS

BOOK_OR_PLAY_DIVISIONS = DIVISIONS | word_set("act scene")
PASSAGE_NOUNS = BOOK_OR_PLAY_DIVISIONS | word_set("""
    ch episode heading page paragraph passage range scope sec from to until start end only where
""")
DOCUMENT_NOUNS = word_set("doc document file novel story tale text work")
"""As the name of a column, these and `PASSAGE_NOUNS` say where its row applies."""
NUMBERED_NOUNS = BOOK_OR_PLAY_DIVISIONS | word_set("""
    annex appendix article category class division figure grade group level phase plate schedule
    series stage table tier title type war
""")
"""Nouns after which "I" can be a numeral: "Phase I", "World War I"."""
REGNAL_NAMES = word_set("""
    albert alexander alfonso catherine charles christian constantine darius david edward elizabeth
    ferdinand francis frederick george gregory henry isabella james john joseph leo leopold louis
    mary maximilian napoleon nicholas otto paul peter philip richard robert wilhelm william xerxes
""")
"""Names that rulers often bear with a numeral."""
RULERS = word_set("king queen emperor empress pope tsar czar kaiser sultan pharaoh")

_CARDINALS = """
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
"""
_ORDINALS = """
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth
    fiftieth sixtieth seventieth eightieth ninetieth
"""
NUMBER_WORDS = {
    word: value
    for words in (_CARDINALS, _ORDINALS)
    for word, value in zip(words.split(), [*range(1, 20), *range(20, 100, 10)], strict=True)
}

_ROMAN = re.compile(r"(?=.)c{0,3}(?:x[cl]|l?x{0,4})(?:i[xv]|v?i{0,4})")
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}
_DECIMAL = re.compile(r"\d{1,6}")


def numeral_value(word: str) -> int | None:
    """The value of "12" or of lower-case "xii", and None for any other word."""
    if _DECIMAL.fullmatch(word):
        return int(word)
    if not _ROMAN.fullmatch(word):
        return None
    digits = [_ROMAN_DIGITS[letter] for letter in word]
    return sum(-own if own < following else own for own, following in pairwise([*digits, 0]))
