"""Find each "I" that is a numeral. Taggers take it for the pronoun."""

from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.numerals import NUMBERED_NOUNS, REGNAL_NAMES, RULERS
from narrative_spacy.parsing.tree import Tree

_DETERMINER_TAGS = frozenset({"DT", "PRP$", "POS", "WDT"})


def numeral_ones(tree: Tree) -> list[int]:
    """The "I" of "CHAPTER I", "World War I" and "Charles I", and one that is a heading."""
    found, doubtful = [], []
    for word in [word for word, form in enumerate(tree.text) if form == "I"]:
        if not _has_word_before(tree, word):
            if _is_heading(tree, word):
                found.append(word)
        elif _numbers_noun(tree, word) or _numbers_ruler(tree, word):
            found.append(word)
        elif tree.lower[word - 1] in REGNAL_NAMES:
            doubtful.append(word)
    # "The reign of Charles I ended" is settled by another "Charles I" in the same text.
    rulers = {tree.text[word - 1] for word in found if _has_word_before(tree, word)}
    return sorted(found + [word for word in doubtful if tree.text[word - 1] in rulers])


def _has_word_before(tree: Tree, word: int) -> bool:
    """Whether `word` is not the first of its paragraph."""
    return word > 0 and tree.paragraph[word - 1] == tree.paragraph[word]


def _is_heading(tree: Tree, word: int) -> bool:
    """Whether the "I" that opens a paragraph is all of it, or has a full stop after it."""
    following = word + 1
    if following == len(tree):
        return False
    return not _has_word_before(tree, following) or tree.text[following] == "."


def _has_verb(tree: Tree, word: int) -> bool:
    """Whether the words after "I" would suit the pronoun."""
    following = word + 1
    if following == len(tree) or not _has_word_before(tree, following):
        return False
    if tree.pos[following] in ("VERB", "AUX", "ADV", "PRON"):
        return True
    verb = tree.head[word]
    return tree.dep[word] in SUBJECTS and verb > word and tree.pos[verb] in ("VERB", "AUX")


def _numbers_noun(tree: Tree, word: int) -> bool:
    """True for "Part I opens" and "type I diabetes", but not for "the Book I read"."""
    noun = word - 1
    if tree.lower[noun] not in NUMBERED_NOUNS:
        return False
    if tree.lower[noun] == "war":
        return tree.lower[noun - 1] == "world"
    if tree.text[noun].islower():
        return not _has_verb(tree, word) and tree.pos[word + 1 : word + 2] != ["PUNCT"]
    has_determiner = _has_word_before(tree, noun) and tree.tag[noun - 1] in _DETERMINER_TAGS
    return not (has_determiner and _has_verb(tree, word))


def _numbers_ruler(tree: Tree, word: int) -> bool:
    """True for "King James I" and "Charles I ruled", but not for "With Charles I went"."""
    if tree.lower[word - 1] not in REGNAL_NAMES:
        has_title = tree.text[word - 1].istitle() and tree.lower[word - 2] in RULERS
        return has_title and not _has_verb(tree, word)
    before = word - 2
    while before >= 0 and tree.lower[before] in REGNAL_NAMES:
        before -= 1
    opens_sentence = not _has_word_before(tree, before + 1) or tree.text[before] in ".!?"
    return opens_sentence or tree.lower[before] in RULERS or not _has_verb(tree, word)
