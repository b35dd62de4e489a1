"""Find each "I" that is a numeral. Taggers take it for the pronoun."""

from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.numerals import NUMBERED_NOUNS, REGNAL_NAMES, RULERS
from narrative_spacy.parsing.tree import Tree

_DETERMINER_TAGS = frozenset({"DT", "PRP$", "POS", "WDT"})


def numeral_ones(tree: Tree) -> list[int]:
    """The "I" of "CHAPTER I", "World War I" and "Charles I", and one that is a heading."""
    found, doubtful, has_pronoun = [], [], False
    for word in [word for word, form in enumerate(tree.text) if form == "I"]:
        if _is_numeral(tree, word):
            found.append(word)
        elif _has_word_before(tree, word) and tree.lower[word - 1] in REGNAL_NAMES:
            doubtful.append(word)
        else:
            has_pronoun = True
    rulers = {tree.text[word - 1] for word in found if _has_word_before(tree, word)}
    for word in doubtful:
        start = _name_start(tree, word)
        if _opens_sentence(tree, start):
            # "Charles I ruled", but in a text that has the pronoun, "Mary I loved".
            found += [word] * (tree.text[word - 1] in rulers or not has_pronoun)
        elif tree.text[word - 1] in rulers and tree.pos[start - 1] != "VERB":
            # "The reign of Charles I ended", but not "told Charles I would come".
            found.append(word)
    return sorted(found)


def _is_numeral(tree: Tree, word: int) -> bool:
    """Whether the words beside "I" show it to be a numeral, whatever the rest of the text says."""
    if not _has_word_before(tree, word):
        return _is_heading(tree, word)
    return _numbers_noun(tree, word) or _numbers_ruler(tree, word)


def _opens_sentence(tree: Tree, word: int) -> bool:
    return not _has_word_before(tree, word) or tree.text[word - 1] in ".!?"


def _name_start(tree: Tree, word: int) -> int:
    """The first of the regnal names that stand just before `word`."""
    while word > 0 and tree.lower[word - 1] in REGNAL_NAMES:
        word -= 1
    return word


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
    if tree.pos[noun - 1] == "ADP" and _opens_sentence(tree, noun - 1):
        return tree.pos[word + 1 : word + 2] not in (["VERB"], ["AUX"])  # not "In Class I slept"
    has_determiner = _has_word_before(tree, noun) and tree.tag[noun - 1] in _DETERMINER_TAGS
    return not (has_determiner and _has_verb(tree, word))


def _numbers_ruler(tree: Tree, word: int) -> bool:
    """True for "King James I" and "under Charles I.", but not for "With Charles I went"."""
    if tree.lower[word - 1] not in REGNAL_NAMES:
        has_title = tree.text[word - 1].istitle() and tree.lower[word - 2] in RULERS
        return has_title and not _has_verb(tree, word)
    return tree.lower[_name_start(tree, word) - 1] in RULERS or not _has_verb(tree, word)
