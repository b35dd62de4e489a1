"""The names inside a quotation that show its hearer and its writer: vocatives and signatures."""

from narrative_spacy.coref.dialogue.quotes import Quotation
from narrative_spacy.coref.lexicon import PLACE, TIME
from narrative_spacy.coref.mentions import NAME, NOUN, Mention
from narrative_spacy.english.nouns import CLOSINGS
from narrative_spacy.english.quotation import BREAKS
from narrative_spacy.english.speech import BEFORE_VOCATIVE, ENDEARMENTS, EXCLAIMED_NAMES
from narrative_spacy.parsing.tree import Tree, phrase_start

_BEFORE_VOCATIVE = BREAKS | BEFORE_VOCATIVE
_CLOSING_WORDS = 5
"""A letter's closing formula is looked for in this many words before the name."""


def vocative(tree: Tree, quote: Quotation, inside: list[Mention]) -> Mention | None:
    """The mention by which `quote` calls its hearer: "Come here, Tom". A name is preferred."""
    found = [mention for mention in inside if is_vocative(tree, mention, quote.start)]
    return min(found, key=lambda mention: mention.kind != NAME, default=None)


def is_vocative(tree: Tree, mention: Mention, opening: int) -> bool:
    """Whether a mention of a person is set off by punctuation, after the mark at `opening`."""
    end = mention.proper.end if mention.proper else mention.head + 1
    if mention.kind < NAME or end >= len(tree) or tree.text[end] not in BREAKS:
        return False
    if not _can_be_called(tree, mention) or _phrase_goes_on(tree, mention, end):
        return False
    start = min(phrase_start(tree, mention.head), mention.proper.start if mention.proper else end)
    while start > opening + 1 and tree.lower[start - 1] in ENDEARMENTS:
        start -= 1
    return start <= opening + 1 or tree.lower[start - 1] in _BEFORE_VOCATIVE


def _can_be_called(tree: Tree, mention: Mention) -> bool:
    """True for "Tom", "sir" and "my dear", but not for "London" or "the king"."""
    if mention.determiner and tree.lower[mention.possessor] not in ("my", "your"):
        return False
    if mention.kind == NAME:
        return mention.category not in (PLACE, TIME) and mention.key not in EXCLAIMED_NAMES
    return mention.kind == NOUN and mention.animate


def _phrase_goes_on(tree: Tree, mention: Mention, end: int) -> bool:
    """True for "Tom, who ..." and "Tom, Ann and I", but not for "Tom, and be quick"."""
    following = tree.lower[end + 1] if end + 1 < len(tree) and tree.text[end] == "," else ""
    if following in ("who", "whose", "whom"):
        return True
    if not tree.dependents(mention.head, ("conj", "cc")):
        return False
    return following != "and" or tree.dep[min(end + 2, len(tree) - 1)] == "conj"


def signature(tree: Tree, quote: Quotation, inside: list[Mention]) -> Mention | None:
    """The name that ends a letter, on a line of its own or after "Yours truly"."""
    name = next((mention for mention in reversed(inside[-2:]) if mention.proper), None)
    if not name or not name.proper or quote.end - name.proper.end > 1:
        return None
    before = name.proper.start - 1
    if before <= quote.start:
        is_signature = quote.continues
    elif tree.paragraph[before] != tree.paragraph[name.head]:
        is_signature = True
    else:
        is_signature = _follows_closing(tree, quote, name, before)
    return name if is_signature else None


def _follows_closing(tree: Tree, quote: Quotation, name: Mention, before: int) -> bool:
    """True for "Yours truly, Ann" and "Your friend, ANN". `before` is the word before the name."""
    words = tree.lower[max(before + 1 - _CLOSING_WORDS, quote.start) : before + 1]
    closing = {word.rstrip(".") for word in words}
    if CLOSINGS.isdisjoint(closing) or tree.text[before].isalpha():
        return False
    return tree.text[name.head].isupper() or "yours" in closing
