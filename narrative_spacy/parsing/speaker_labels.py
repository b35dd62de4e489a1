"""Find the labels that say who speaks in a transcript, a chat, a play or a screenplay.

A field such as "Note:" looks the same as a label, so the labels of a passage count only together:
if its speakers take turns, and say "I" or "you" or ask questions.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from narrative_spacy.english.nouns import SHORT_TITLES
from narrative_spacy.english.orthography import ABBREVIATED_TITLES
from narrative_spacy.english.pronouns import I_FORMS, WE_FORMS
from narrative_spacy.english.transcripts import FIELDS, LOWER_CASE_IN_LABELS, NEVER_END_LABEL

_SPACE = r"[^\S\n]"
_CLOCK = rf"\d{{1,2}}(?::\d\d){{1,2}}(?:[.,]\d{{1,3}})?(?:{_SPACE}?[APap]\.?[Mm]\b\.?)?"
_DATE = r"(?:\d{1,4}[/.-]\d\d?[/.-]\d{1,4}|(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Today|Yesterday)[a-z]*)"
_TIME = rf"[\[(]?(?:{_DATE}(?:,? | at |T))?{_CLOCK}(?: ?(?:-->|[-–]) ?{_CLOCK})?[\])]?"
_WORD = r"(?:[^\W\d_](?:[\w'’.]|-(?!-)){0,24})"
_NAME = rf"(?P<name>{_WORD}(?: (?:{_WORD}|#?\d{{1,3}}(?!\d|:\d)|&)){{0,4}}?)"
_CAPITALS = r"(?P<name>[A-ZÀ-Þ][A-ZÀ-Þc'’.-]{1,24}?(?: [A-ZÀ-Þ#\d][A-ZÀ-Þc\d'’.-]{0,24}?){0,3}?)"
_ASIDE = rf"(?:{_SPACE}?[(\[][^()\[\]\n]{{1,60}}[)\]])"
_LABEL = re.compile(
    rf"^(?:{_SPACE}|[\ufeff\u200e]){{0,60}}(?:{_TIME}(?: [-–|])?\s{{1,4}})?(?:>> ?|- )?(?:"
    + "|".join(
        f"(?P<{style}>{pattern.replace('<name>', f'<{style}_name>')})"
        for style, pattern in {
            # "Ann:", "[18:02] ann:", "ANN (by phone):", "**Ann:**"
            "colon": rf"[*_]{{0,2}}{_NAME}(?: {_TIME})?{_ASIDE}?[*_]{{0,2}} ?:[*_]{{0,2}}(?=\s)",
            # "18:02 - +44 7700 900123:", where any name can follow the time
            "message": r"(?:(?<=[\dmM] - )|(?<=[\dmM]\] ))(?P<name>[^\s:][^\n:]{0,39}):(?=\s)",
            # "<ann>"
            "nickname": rf"<[@+]?{_NAME}>(?= )",
            # "Ann Holt  0:42" on a line of its own
            "timed": rf"{_NAME}(?: [-–—])?{_SPACE}{{1,4}}{_TIME}{_SPACE}*$",
            # "ANN (V.O.)" on a line of its own
            "cue": rf"{_CAPITALS}(?<!\.){_ASIDE}{{0,2}}{_SPACE}*$",
            # "ANN." in a play, and "Q." in a deposition
            "stop": rf"(?:{_CAPITALS}|(?P<letter>[QA])){_ASIDE}?"
            + "".join(rf"(?<!\b{title.upper()})" for title in ABBREVIATED_TITLES)
            + r"\.(?=\s)",
        }.items()
    )
    + r")\s*",
    re.MULTILINE,
)
_WEAK_STYLES = ("cue", "stop")
"""Headings and signatures look like these."""
_DIRECTION = re.compile(r"(?:\([^()]{1,80}\)|\[[^\[\]]{1,80}\])[.:]?\s*")
_SCENE_HEADING = re.compile(rf"^{_SPACE}*(?:\d+\.? +)?(?:INT|EXT)[./ ].*", re.MULTILINE)
_NUMERAL = re.compile(r"[IVXLC]+")
_FIRST_PERSON_OR_QUESTION = re.compile(rf"\?|\b(?:{'|'.join(sorted(I_FORMS | WE_FORMS))})\b", re.I)
_YOU = re.compile(r"\b(?:your?|thou|thee|thy)\b", re.IGNORECASE)
_BLANK_LINE = re.compile(rf"\n{_SPACE}*\n")
_SENTENCE_AT_LINE_END = re.compile(rf"[.!?…—-][\"”’']?{_SPACE}*\n")
_QUOTED_PARAGRAPH = re.compile(rf"\n{_SPACE}*\n{_SPACE}*[\"“‘]")

# Lengths in characters.
_LONGEST_TURN, _LONGEST_WEAK_TURN = 12_000, 2500
"""Labels that are further apart are judged apart."""
_OPENING = 300
"""The start of a turn, in which pronouns and questions are looked for."""
_LONGEST_TITLE = 100

_PERSONAL_SHARE = 0.2
"""Of the turns, so many must say "I" or "we" or ask. A list of tips only says "you"."""
_MOST_QUOTED_PARAGRAPHS = 2
_LEAST_WEAK_TURNS, _LEAST_TURNS_OF_ONE = 4, 3


class Label(NamedTuple):
    """A label and its turn, as offsets in this order. What lies around the name is no word."""

    start: int
    name_start: int
    name_end: int
    speech_start: int
    speech_end: int


class _PossibleLabel(NamedTuple):
    label: Label
    """Without the end of its speech."""
    name: str
    style: str


def find_labels(text: str) -> list[Label]:
    """The speakers' labels of `text`, in order."""
    if "\r" in text:
        text = text.replace("\r\n", " \n").replace("\r", "\n")
    if "\n" not in text:
        return []
    candidates = list(_candidates(text))
    if not candidates:
        return []
    is_screenplay = bool(_SCENE_HEADING.search(text))
    found = [each for each in candidates if each.style == "cue" and is_screenplay]
    for styles in (
        ("colon", "message", "nickname", "timed"),
        ("cue",) * (not is_screenplay),
        ("stop",),
    ):
        for passage in _passages([each for each in candidates if each.style in styles]):
            found += _speakers(text, passage)
    found.sort()
    return [_with_whole_turn(text, *pair) for pair in zip_longest(found, found[1:])]


def scene_headings(text: str) -> Iterator[re.Match[str]]:
    """The lines of a screenplay such as "EXT. BURNING HOUSE - DAY"."""
    return _SCENE_HEADING.finditer(text)


def _candidates(text: str) -> Iterator[_PossibleLabel]:
    """The lines that start as a label does."""
    position = 0
    while match := _LABEL.search(text, position):
        style = match.lastgroup or ""
        group = "letter" if match["letter"] else f"{style}_name"
        name, position = match[group], match.end(style)
        direction = _DIRECTION.match(text, match.end())
        speech = direction.end() if direction else match.end()
        if _is_name(name, style):
            label = Label(match.start(), *match.span(group), speech, speech)
            yield _PossibleLabel(label, name.lower(), style)


def _is_name(name: str, style: str) -> bool:
    """Whether the words of a label can be a name or a role."""
    words = [word.rstrip(".") for word in name.split()]
    lower = [word.lower() for word in words]
    if lower[lower[0] == "the" and len(words) > 1] in FIELDS or lower[-1] in NEVER_END_LABEL:
        return False
    if style in _WEAK_STYLES and _NUMERAL.fullmatch(name):
        return False
    if name.islower():
        return len(words) == 1 or (len(words) == 2 and lower[0] not in LOWER_CASE_IN_LABELS)
    has_sentence_end = any(
        len(word) > 5 and word[-1] == "." and word[:-1].lower() not in SHORT_TITLES
        for word in name.split()
    )
    is_capitalised = all(not word.islower() or word in LOWER_CASE_IN_LABELS for word in words)
    return is_capitalised and not has_sentence_end


def _passages(candidates: list[_PossibleLabel]) -> Iterator[list[_PossibleLabel]]:
    """The runs of candidates that are near enough to each other to be one conversation."""
    passage: list[_PossibleLabel] = []
    for each in candidates:
        longest = _LONGEST_WEAK_TURN if each.style in _WEAK_STYLES else _LONGEST_TURN
        if passage and each.label.start - passage[-1].label.start > longest:
            yield passage
            passage = []
        passage.append(each)
    if passage:
        yield passage


def _speakers(text: str, passage: list[_PossibleLabel]) -> list[_PossibleLabel]:
    """The candidates of a passage that are speakers' labels."""
    is_weak = passage[0].style in _WEAK_STYLES
    passage = _outside_sentences(text, passage)
    limits = [*(each.label.start for each in passage), len(text)][1:]
    turns = [text[each.label.speech_start : end] for each, end in zip(passage, limits, strict=True)]
    openings = [turn[:_OPENING].partition("\n\n")[0] for turn in turns]
    personal = [bool(_FIRST_PERSON_OR_QUESTION.search(opening)) for opening in openings]
    talking = sum(
        own or bool(_YOU.search(each)) for own, each in zip(personal, openings, strict=True)
    )
    if talking < 2 or sum(personal) < _PERSONAL_SHARE * len(turns):
        return []
    changes = [two.name for one, two in pairwise(passage) if one.name != two.name]
    returns = len(changes) + 1 - len({passage[0].name, *changes})
    if is_weak:
        alternates = 3 * returns >= len(changes) > 0
        return passage if alternates and len(passage) >= _LEAST_WEAK_TURNS else []
    if returns or len(passage) - len(changes) >= _LEAST_TURNS_OF_ONE:
        return passage
    # Speakers who speak once each look like a list, unless they make up the text.
    is_unbroken = not any(_BLANK_LINE.search(turn.rstrip()) for turn in turns[:-1])
    opens_text = passage[0].label.start < _LONGEST_TITLE
    return passage if is_unbroken and opens_text and 2 * sum(personal) >= len(turns) else []


def _outside_sentences(text: str, passage: list[_PossibleLabel]) -> list[_PossibleLabel]:
    """The candidates, less those that may go on with a sentence from the line above."""
    uses = Counter(each.name for each in passage)
    kept: list[_PossibleLabel] = []
    names = set()
    for each in passage:
        start, name_start = each.label[:2]
        above = _line_above(text, start)[-1:]
        follows_turn = bool(kept) and text.rfind("\n", 0, start - 1) < kept[-1].label.speech_start
        is_wrapped = (above.islower() or above in (",", ";")) and not follows_turn
        is_known = each.name in names or (uses[each.name] > 1 and text[name_start].isupper())
        if is_known or not is_wrapped or text[start:name_start].strip():  # a time
            kept.append(each)
            names.add(each.name)
    return kept


def _line_above(text: str, start: int) -> str:
    return text[max(start - _OPENING, 0) : start].removesuffix("\n").rpartition("\n")[2].strip()


def _with_whole_turn(
    text: str, candidate: _PossibleLabel, following: _PossibleLabel | None
) -> Label:
    """The label with the end of its speech.

    A cue's speech ends with its paragraph. Any other goes on to the `following` label, unless that
    is the same speaker's, or a long passage or a quoted dialogue lies between.
    """
    label, limit = candidate.label, following.label.start if following else len(text)
    speaks_again = following is not None and following.name == candidate.name
    start = min(label.speech_start, limit)
    blank_line = _BLANK_LINE.search(text, start, limit)
    end = blank_line.start() if blank_line else limit
    if candidate.style == "cue":
        is_compact = bool(_line_above(text, label.start))
        if is_compact and (line := _SENTENCE_AT_LINE_END.search(text, start, end)):
            end = line.end()
    elif not speaks_again and limit - start <= _LONGEST_TURN:
        is_story = len(_QUOTED_PARAGRAPH.findall(text, start, limit)) > _MOST_QUOTED_PARAGRAPHS
        end = end if is_story else limit
    return label._replace(speech_start=start, speech_end=end)
