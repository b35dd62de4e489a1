"""The patterns of `search`, such as "(forbid|warn)/dobj >1 X > real X"."""

import re
from dataclasses import dataclass

from narrative_spacy.errors import NarrativeError

ANY_VERB, VARIABLE = "*", "x"
MOST_EVENTS = 20

_ARROW = re.compile(r">\s*(\d*)")
_BAR = re.compile(r"\|(?![^(]*\))")
_WORD = r"[^\s/:|()]+"
_WORDS = rf"{_WORD}|\(\s*{_WORD}(?:\s*\|\s*{_WORD})*\s*\)"
_OPTION = re.compile(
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
        return VARIABLE in self.alternatives[0].verbs

    @property
    def binds_noun(self) -> bool:
        return VARIABLE in self.alternatives[0].nouns


def parse_pattern(pattern: str, within: int | None = None) -> list[Term]:
    """`within` is the limit for each ">" that has none of its own."""
    parts = _ARROW.split(pattern.lower().replace("->", "/"))
    limits = [within, *(int(digits[:12]) if digits else within for digits in parts[1::2])]
    if any(limit is not None and limit < 1 for limit in limits):
        raise NarrativeError(f"{pattern!r}: a distance must be at least 1, which is the next verb")
    if len(limits) > MOST_EVENTS:
        raise NarrativeError(f"a pattern has at most {MOST_EVENTS} events, not {len(limits)}")
    terms = []
    for part, limit in zip(parts[::2], limits, strict=True):
        options = tuple(_alternative(text.strip(), pattern) for text in _BAR.split(part))
        verbs = {verb for option in options for verb in option.verbs}
        if VARIABLE in verbs and len(verbs) > 1:
            raise NarrativeError(f"{pattern!r}: X cannot have another verb as an alternative")
        terms.append(Term(options, limit))
    options = tuple(option for term in terms for option in term.alternatives)
    if any(VARIABLE in option.nouns for option in options) and not all(
        option.nouns == {VARIABLE} if VARIABLE in option.verbs else VARIABLE not in option.nouns
        for option in options
    ):
        raise NarrativeError(f"{pattern!r}: write :X after every X, and after nothing else")
    return terms


def _alternative(text: str, pattern: str) -> Alternative:
    match = _OPTION.fullmatch(text)
    if match is None:
        fault = f"cannot read {text!r}" if text else "an event is missing"
        raise NarrativeError(
            f"{pattern!r}: {fault}; write a pattern as in 'steal > (catch|arrest)/dobj'"
        )
    return Alternative(*(frozenset(re.findall(_WORD, words or "")) for words in match.groups()))
