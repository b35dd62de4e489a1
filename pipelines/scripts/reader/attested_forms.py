"""A verb's written forms, as a corpus shows them."""

from collections import Counter

from narrative_spacy.english.inflection import VERB_TAGS, regular_forms

_PAST = ("VBD", "VBN")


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
    return [
        found.get(tag) or form for tag, form in zip(VERB_TAGS, regular_forms(verb), strict=True)
    ]
