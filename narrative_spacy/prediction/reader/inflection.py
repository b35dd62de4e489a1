"""A verb's written forms."""

import re
from collections import Counter

TAGS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ")
"""The Penn Treebank's tags of pay, paid, paying, (has) paid, (they) pay and pays."""
PRESENT_PARTICIPLE, PAST_PARTICIPLE = TAGS.index("VBG"), TAGS.index("VBN")
_PAST = ("VBD", "VBN")
_ENDS_IN_CONSONANT_Y = re.compile("(?<=[^aeiou])y$")
_SHORT_SYLLABLE = re.compile("(qu|[^aeiou])*[aeiou][^aeiouwxy]")
_SILENT_E = re.compile("(?<=[^eoy])e$")


def regular_forms(verb: str) -> list[str]:
    """The forms of a regular verb, in the order of `TAGS`."""
    stem = verb + verb[-1] if _SHORT_SYLLABLE.fullmatch(verb) else verb
    past = _ENDS_IN_CONSONANT_Y.sub("i", stem).removesuffix("e") + "ed"
    progressive = _SILENT_E.sub("", re.sub("ie$", "y", stem)) + "ing"
    third = re.sub("(?<=[sxz])$|(?<=[cs]h)$", "e", _ENDS_IN_CONSONANT_Y.sub("ie", verb)) + "s"
    return [verb, past, progressive, past, verb, third]


def attested_forms(verb: str, counts: Counter[tuple[str, str]]) -> list[str]:
    """The commonest form under each tag, from `counts` of (form, tag), or else the regular one.

    The tagger errs, so a form must have the ending that its tag demands, and the bare verb is a
    past form only if most past uses are bare, as with "put".
    """

    def commonest(tags: tuple[str, ...], ending: str = "", besides: str | None = None) -> str:
        found: Counter[str] = Counter()
        for (form, tag), count in counts.items():
            if tag in tags and form.endswith(ending) and form != besides:
                found[form] += count
        return max(found, key=found.__getitem__, default="")

    usual_past = commonest(_PAST)
    besides = None if usual_past == verb else verb
    found = {tag: commonest((tag,), besides=besides) or usual_past for tag in _PAST}
    found |= {"VBG": commonest(("VBG",), "ing", verb), "VBZ": commonest(("VBZ",), "s", verb)}
    return [found.get(tag) or form for tag, form in zip(TAGS, regular_forms(verb), strict=True)]
