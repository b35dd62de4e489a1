"""Speech tags: the words beside a quotation that say who speaks it, and to whom.

Each function's `at` gives the mention, if any, whose head is a word.
"""

from dataclasses import dataclass

from narrative_spacy.coref.dialogue.quotes import Quotation
from narrative_spacy.coref.mentions import NAME, Mention
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.quotation import STOPS
from narrative_spacy.english.speech import ENDS_TAG, TAKES_HEARER, TITLES_IN_TAGS, UTTERANCES
from narrative_spacy.english.verbs import SPEECH_VERBS
from narrative_spacy.parsing.tree import Tree

_INSIDE_PHRASE = frozenset({"poss", "nmod", "compound"})
_WORDS_AFTER, _WORDS_BEFORE, _WORDS_TO_HEARER = 9, 36, 5
"""How far the search goes after a quotation or a verb, before a quotation, and for "to her"."""


@dataclass(slots=True)
class Tag:
    """The people in a tag such as "said the king to her"."""

    speaker: Mention
    hearer: Mention | None
    speaks: bool
    """The tag's verb is one of speaking."""


def tag_after(tree: Tree, at: dict[int, Mention], quote: Quotation, limit: int) -> Tag | None:
    """The tag that follows `quote` and ends before the word `limit`.

    Parsers often misread an inverted tag, so this goes by the order of the words.
    """
    first = quote.end + 1
    if first >= limit or tree.paragraph[first] != tree.paragraph[quote.end]:
        return None
    same_sentence = tree.text[quote.end - quote.marked] == "," or not tree.text[first][0].isupper()
    if not same_sentence and not _capital_may_open_tag(tree, quote):
        return None
    verb, subject = _verb_and_subject(tree, at, first, limit, same_sentence)
    if verb is None:
        return None
    speaker = subject or _next_phrase(tree, at, verb + 1, limit)
    return _tag(tree, at, verb, speaker, limit) if speaker else None


def _capital_may_open_tag(tree: Tree, quote: Quotation) -> bool:
    """True for "Go!" Ann said, where the capital does not show that a new sentence starts."""
    first = quote.end + 1
    is_name = tree.pos[first] == "PROPN" or tree.text[first] == "I"
    return is_name and tree.text[quote.end - 1] != "."


def _verb_and_subject(
    tree: Tree, at: dict[int, Mention], start: int, limit: int, any_past_verb: bool
) -> tuple[int | None, Mention | None]:
    """The first verb of speaking in the clause at `start`, and the first mention before it."""
    subject = None
    for word in range(start, min(start + _WORDS_AFTER, limit)):
        if _ends_sentence(tree, word) or tree.lower[word] in ENDS_TAG:
            break
        mention = None if subject else at.get(word)
        if tree.lemma[word] in SPEECH_VERBS or (any_past_verb and tree.tag[word] == "VBD"):
            if not mention or tree.pos[word] != "PROPN":
                return word, subject
            subject = mention  # a name that is spelt like a verb
        elif mention and not _is_possessor(tree, mention):
            subject = mention
    return None, None


def tag_before(tree: Tree, at: dict[int, Mention], quote: Quotation, limit: int) -> Tag | None:
    """The tag that leads into `quote` and starts no earlier than the word `limit`."""
    verbs = _verbs_before(tree, quote.start, limit)
    for verb in sorted(verbs, key=lambda verb: tree.lemma[verb] not in SPEECH_VERBS):
        speaks = tree.lemma[verb] in SPEECH_VERBS
        speaker = at.get(_subject_of(tree, verb, limit, quote.start))
        if not speaker and speaks:
            speaker = _next_phrase(tree, at, verb + 1, quote.start)
        if speaker and (speaker.animate or speaks):
            return _tag(tree, at, verb, speaker, quote.start)
    return None


def _verbs_before(tree: Tree, end: int, limit: int) -> list[int]:
    """The verbs of the sentence before the word `end`, nearest first, and none before `limit`."""
    verbs = []
    for word in reversed(range(max(limit, end - 1 - _WORDS_BEFORE), end)):
        if tree.text[word] in STOPS:
            break
        if tree.pos[word] == "VERB":
            verbs.append(word)
    return verbs


def _is_possessor(tree: Tree, mention: Mention) -> bool:
    """Whether `mention` is the "her" of "her aunt" or the "Tom" of "Tom's aunt"."""
    if mention.proper:
        return tree.tag[mention.proper.end : mention.proper.end + 1] == ["POS"]
    return tree.dep[mention.head] in _INSIDE_PHRASE


def _ends_sentence(tree: Tree, word: int) -> bool:
    """Whether `word` ends a sentence, as the stop in "Mlle. Blanche" does not."""
    return tree.text[word] in STOPS and tree.lower[word - 1] not in TITLES_IN_TAGS


def _subject_of(tree: Tree, verb: int, start: int, end: int) -> int:
    """The subject of `verb`, or of the nearest verb above it, between two words; else -1."""
    while True:
        for child in reversed(tree.children[verb]):
            if tree.dep[child] in SUBJECTS and start <= child < end:
                return tree.head[verb] if tree.lower[child] == "who" else child
        if tree.head[verb] == verb or not start <= tree.head[verb] < end:
            return -1
        verb = tree.head[verb]


def _tag(tree: Tree, at: dict[int, Mention], verb: int, subject: Mention, limit: int) -> Tag | None:
    """The tag of a verb and its subject. "came her voice" has one, and "was the reply" has none."""
    speaker = at.get(subject.possessor) if subject.key in UTTERANCES else subject
    if not speaker:
        return None
    return Tag(speaker, _hearer(tree, at, verb, subject, limit), tree.lemma[verb] in SPEECH_VERBS)


def _next_phrase(tree: Tree, at: dict[int, Mention], start: int, limit: int) -> Mention | None:
    """The first mention from `start` on, if it comes before any comma or preposition."""
    for word in range(start, min(start + _WORDS_AFTER, limit)):
        if _ends_sentence(tree, word) or tree.text[word] == "," or tree.pos[word] == "ADP":
            break
        if word in at and not _is_possessor(tree, at[word]):
            return at[word]
    return None


def _hearer(
    tree: Tree, at: dict[int, Mention], verb: int, speaker: Mention, limit: int
) -> Mention | None:
    """The "her" of "he asked her" or of "said he to her"."""
    start = max(verb, speaker.head) + 1
    if tree.lemma[verb] in TAKES_HEARER and start == verb + 1:
        hearer = _next_phrase(tree, at, start, limit)
        if hearer and hearer.animate:
            return hearer
    for word in range(start, min(start + _WORDS_TO_HEARER, limit)):
        if tree.text[word] in STOPS:
            break
        if tree.lower[word] in ("to", "at") and tree.pos[word] == "ADP":
            hearer = _next_phrase(tree, at, word + 1, limit)
            return hearer if hearer and (hearer.animate or hearer.kind == NAME) else None
    return None
