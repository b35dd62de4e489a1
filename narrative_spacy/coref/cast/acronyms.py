"""The names of bodies: their words after "of", and their acronyms."""

from collections import defaultdict
from collections.abc import Iterator

from narrative_spacy.coref.cast.name_forms import Form
from narrative_spacy.coref.lexicon import PERSON, lexicon
from narrative_spacy.coref.mentions import Mention
from narrative_spacy.english.nouns import FIRMS, NAME_CONNECTORS, NOT_ACRONYMS
from narrative_spacy.parsing.tree import Tree

_LONGEST_NAME = 12
"""In words."""
_ACRONYM_LENGTHS = range(2, 8)
_INSIDE_NAME = NAME_CONNECTORS | {"-", "'s", "’s"}


def suffix_of(tree: Tree, mention: Mention) -> str:
    """A name's own suffix, or the "of england" of "the Bank of England", or ""."""
    name = mention.proper
    if not name or name.suffix:
        return name.suffix if name else ""
    if mention.category == PERSON or tree.lower[name.end : name.end + 1] not in (["of"], ["for"]):
        return ""
    word = name.end + 1 + (tree.lower[name.end + 1 : name.end + 2] == ["the"])
    is_named = word < len(tree) and tree.text[word][0].isupper()
    return f"of {tree.lower[word]}" if is_named and mention.key in lexicon().rows else ""


def expansions(tree: Tree, forms: list[Form]) -> Iterator[tuple[Form, Form]]:
    """Each acronym, with the commonest name that has those initials."""
    acronyms = {form: letters for form in forms if (letters := _letters(tree, form))}
    if not acronyms:
        return
    bearers: dict[str, list[Form]] = defaultdict(list)
    for form in forms:
        for initials in _initials(tree, form.mentions[0]):
            bearers[initials].append(form)
    for form, letters in acronyms.items():
        if names := bearers.get(letters):
            yield form, max(names, key=lambda name: len(name.mentions))


def _letters(tree: Tree, form: Form) -> str:
    """The "un" of "UN" and "U.N.", or "" for a form that is not always one word in capitals."""
    if len(form.parts) > 1 or form.title:
        return ""
    letters = form.parts[0].replace(".", "")
    if len(letters) not in _ACRONYM_LENGTHS or letters in NOT_ACRONYMS:
        return ""
    in_capitals = all(tree.text[mention.head].isupper() for mention in form.mentions)
    return letters if in_capitals else ""


def _initials(tree: Tree, mention: Mention) -> Iterator[str]:
    """The acronyms that a name can have: "doj" and "dj" for "the Department of Justice"."""
    name = mention.proper
    if not name or name.title or tree.text[name.head].isupper():
        return
    capitals = with_connectors = ""
    for word in range(name.start, min(name.start + _LONGEST_NAME, len(tree))):
        form = tree.lower[word]
        if tree.text[word][0].isupper():
            if word >= name.end - 1 and form.rstrip(".") in FIRMS:
                yield capitals
            capitals, with_connectors = capitals + form[0], with_connectors + form[0]
            if word >= name.end - 1:
                yield from {capitals, with_connectors}
        elif form not in _INSIDE_NAME or (word == name.end and form in ("and", "in", "the")):
            return
        elif form in NAME_CONNECTORS and form != "the":
            with_connectors += form[0]
