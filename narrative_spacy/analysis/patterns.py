"""The patterns of `search`, such as "(forbid|warn)/dobj >1 X > real X"."""

import re
from dataclasses import dataclass

from narrative_spacy.errors import NarrativeError

ANY_VERB, VARIABLE = "*", "x"
MOST_EVENTS = 20
_MOST_DIGITS = 12  # of a distance: any more are beyond every chain, and may be too many for `int`

# ">" or ">3", and a "|" that is not within brackets.
_ARROW = re.compile(r">\s*(\d*)")
_BAR = re.compile(r"\|(?![^(]*\))")
_WORD = r"[^\s/:|()]+"
_WORDS = rf"{_WORD}|\(\s*{_WORD}(?:\s*\|\s*{_WORD})*\s*\)"
_ALTERNATIVE = re.compile(
    rf"(?P<marks>(?:(?:not|real|quoted)\s+)*)(?P<verbs>{_WORDS})(?:\s+(?P<particles>{_WORDS}))?"
    rf"(?:\s*/\s*(?P<deps>{_WORDS}))?(?:\s*:\s*(?P<nouns>{_WORDS}))?"
)


@dataclass(frozen=True, slots=True)
class Alternative:
    """One kind of event. `marks` are "not", "real" and "quoted". An empty set allows anything."""

    marks: frozenset[str]
    verbs: frozenset[str]
    particles: frozenset[str]
    deps: frozenset[str]
    nouns: frozenset[str]


@dataclass(frozen=True, slots=True)
class Term:
    """An event of a pattern, at most `within` of the character's verbs after the one before."""

    alternatives: tuple[Alternative, ...]
    within: int | None

    @property
    def is_variable(self) -> bool:
        """Whether its verb is X."""
        return VARIABLE in self.alternatives[0].verbs

    @property
    def binds_noun(self) -> bool:
        """Whether its noun is X too, as in "X:X"."""
        return VARIABLE in self.alternatives[0].nouns


def parse_pattern(pattern: str, within: int | None = None) -> list[Term]:
    """The pattern's terms. `within` is the limit for each ">" that has none of its own."""
    parts = _ARROW.split(pattern.lower().replace("->", "/"))
    limits = [within, *(int(digits[:_MOST_DIGITS]) if digits else within for digits in parts[1::2])]
    if any(limit is not None and limit < 1 for limit in limits):
        raise NarrativeError(f"{pattern!r}: a distance must be at least 1, which is the next verb")
    if len(limits) > MOST_EVENTS:
        raise NarrativeError(f"a pattern has at most {MOST_EVENTS} events, not {len(limits)}")
    terms = [_term(text, limit, pattern) for text, limit in zip(parts[::2], limits, strict=True)]
    _check_variable_nouns([option for term in terms for option in term.alternatives], pattern)
    return terms


def _term(text: str, within: int | None, pattern: str) -> Term:
    alternatives = tuple(_alternative(part.strip(), pattern) for part in _BAR.split(text))
    verbs = {verb for alternative in alternatives for verb in alternative.verbs}
    if VARIABLE in verbs and len(verbs) > 1:
        raise NarrativeError(f"{pattern!r}: X cannot have another verb as an alternative")
    return Term(alternatives, within)


def _check_variable_nouns(alternatives: list[Alternative], pattern: str) -> None:
    """Refuse a pattern that has ":X" unless every verb X has it, and no other verb does."""
    if not any(VARIABLE in alternative.nouns for alternative in alternatives):
        return
    for alternative in alternatives:
        nouns, is_variable = alternative.nouns, VARIABLE in alternative.verbs
        if (nouns != {VARIABLE}) if is_variable else (VARIABLE in nouns):
            raise NarrativeError(f"{pattern!r}: write :X after every X, and after nothing else")


def _alternative(text: str, pattern: str) -> Alternative:
    match = _ALTERNATIVE.fullmatch(text)
    if match is None:
        fault = f"cannot read {text!r}" if text else "an event is missing"
        raise NarrativeError(
            f"{pattern!r}: {fault}; write a pattern as in 'steal > (catch|arrest)/dobj'"
        )
    return Alternative(*(frozenset(re.findall(_WORD, words or "")) for words in match.groups()))
