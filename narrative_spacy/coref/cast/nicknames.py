"""The first names that may be one person's: "Lizzy" and "Elizabeth", "Tessy" and "Tess"."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from nicknames import NickNamer

from narrative_spacy.coref.cast.name_forms import Form
from narrative_spacy.coref.lexicon import PLACE, TIME, category_of
from narrative_spacy.english.nouns import DIMINUTIVE_ENDINGS

_SHORTEST_STEM, _SHORTEST_PREFIX = 3, 4
"""The letters that a diminutive must share with a name of the same stem, and with a longer one."""
_FORMS_PER_NAME = 20


@cache
def _table() -> NickNamer:
    return NickNamer()


def related_forms(forms: list[Form]) -> Iterator[tuple[Form, list[Form]]]:
    """Each form that has any, with the forms whose first name is its nickname or its full name."""
    by_name: dict[str, list[Form]] = defaultdict(list)
    by_stem: dict[str, list[Form]] = defaultdict(list)
    for form in forms:
        if form.given:
            by_name[form.given].append(form)
            by_stem[_stem(form.given)[:_SHORTEST_STEM]].append(form)
    for form in sorted(forms, key=lambda form: len(form.mentions)):
        is_lone_word = not (
            form.surname or form.title or form.mentions[0].category in (PLACE, TIME)
        )
        if form.given or is_lone_word:
            name = form.given or form.parts[0]
            listed = [o for each in _listed(name) for o in by_name.get(each, [])[:_FORMS_PER_NAME]]
            alike = by_stem.get(_stem(name)[:_SHORTEST_STEM], [])[:_FORMS_PER_NAME]
            others = listed + [other for other in alike if _is_diminutive(name, other.given)]
            if others := [other for other in others if other.given != name]:
                yield form, others


def _listed(name: str) -> list[str]:
    """The names that the table pairs with `name` in any spelling: "Nelly" is also "Nellie"."""
    root = _without_ending(name)
    spellings = [name] if root == name else [root + ending for ending in DIMINUTIVE_ENDINGS]
    full_names = (full for each in spellings for full in _table().canonicals_of(each))
    return sorted({*full_names, *_table().nicknames_of(name)})


def _without_ending(name: str) -> str:
    return next((name.removesuffix(end) for end in DIMINUTIVE_ENDINGS if name.endswith(end)), name)


def _stem(name: str) -> str:
    """The "kit" of "Kitty", and the "nanc" of both "Nancy" and "Nance"."""
    root = _without_ending(name).removesuffix("e")
    return root[:-1] if root[-1:] == root[-2:-1] else root


def _is_diminutive(name: str, other: str) -> bool:
    """True for "Tessy" and "Tess" in either order, and for "Dunsey" and "Dunstan"."""
    stem, root = _stem(name), _without_ending(name)
    if len(stem) >= _SHORTEST_STEM and stem == _stem(other):
        return name.endswith(DIMINUTIVE_ENDINGS) or other.endswith(DIMINUTIVE_ENDINGS)
    is_prefix = root != name and len(root) >= _SHORTEST_PREFIX and other.startswith(root)
    return is_prefix and not category_of(name)  # "Liberty" is no short form of "Libertarian"
