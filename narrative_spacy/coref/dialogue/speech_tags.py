"""What the words in and beside a quotation say of who speaks it, and to whom."""

from dataclasses import dataclass

from narrative_spacy.coref.dialogue.quotes import Quotation
from narrative_spacy.coref.lexicon import PLACE, TIME
from narrative_spacy.coref.mentions import NAME, NOUN, Mention
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.nouns import CLOSINGS, SHORT_TITLES
from narrative_spacy.english.quotation import PAUSES, STOPS
from narrative_spacy.english.verbs import SPEECH_VERBS
from narrative_spacy.parsing.tree import Tree, phrase_start

_INSIDE_PHRASE = frozenset({"poss", "nmod", "compound"})
_TAKES_HEARER = frozenset("ask tell answer beg warn assure order urge address interrupt".split())
_BEFORE_VOCATIVE = PAUSES | STOPS | {"o", "oh", "dear", "hello", "hi", "hey"}
_ENDEARMENTS = frozenset("my dear dearest poor good little old darling".split())
_AFTER_VOCATIVE = PAUSES | STOPS
_SOUNDS = frozenset({"voice", "answer", "reply", "response", "retort", "cry", "word", "statement"})
_ABBREVIATED = frozenset({"mr", "mrs", "dr", *SHORT_TITLES}) - {"madam", "mister", "doctor"}
_REACH = 9


@dataclass(slots=True)
class Tag:
    """ "said the king to her"."""

    speaker: Mention
    hearer: Mention | None
    speaks: bool
    """Its verb is one of speaking."""


def tag_after(tree: Tree, at: dict[int, Mention], quote: Quotation, limit: int) -> Tag | None:
    """The tag that follows `quote` and ends before the word `limit`.

    Parsers often misread an inverted tag, so this goes by the order of the words.
    """
    first = quote.end + 1
    if first >= limit or tree.paragraph[first] != tree.paragraph[quote.end]:
        return None
    runs_on = tree.text[quote.end - quote.marked] == "," or not tree.text[first][0].isupper()
    named = tree.pos[first] == "PROPN" or tree.text[first] == "I"
    if not runs_on and (tree.text[quote.end - 1] == "." or not named):
        return None
    subject = None
    for word in range(first, min(first + _REACH, limit)):
        if _ends(tree, word) or tree.lower[word] in ("and", "but", "when", "then", "so"):
            break
        if tree.lemma[word] in SPEECH_VERBS or (runs_on and tree.tag[word] == "VBD"):
            if word in at and not subject and tree.pos[word] == "PROPN":
                subject = at[word]
                continue
            speaker = subject or _next_phrase(tree, at, word + 1, limit)
            return _tag(tree, at, word, speaker, limit) if speaker else None
        if not subject and word in at and not _is_owner(tree, at[word]):
            subject = at[word]
    return None


def tag_before(tree: Tree, at: dict[int, Mention], quote: Quotation, limit: int) -> Tag | None:
    """The tag that leads into `quote` and starts no earlier than the word `limit`."""
    last = quote.start - 1
    if last < limit or tree.text[last] in STOPS:
        return None
    verbs = []
    for word in range(last, max(limit, last - 4 * _REACH) - 1, -1):
        if tree.text[word] in STOPS:
            break
        if tree.pos[word] == "VERB":
            verbs.append(word)
    verbs.sort(key=lambda verb: tree.lemma[verb] not in SPEECH_VERBS)
    for verb in verbs:
        speaker = at.get(_subject_of(tree, verb, limit, quote.start))
        if not speaker and tree.lemma[verb] in SPEECH_VERBS:
            speaker = _next_phrase(tree, at, verb + 1, quote.start)
        if speaker and (speaker.animate or tree.lemma[verb] in SPEECH_VERBS):
            return _tag(tree, at, verb, speaker, quote.start)
    return None


def _is_owner(tree: Tree, mention: Mention) -> bool:
    """The "her" or "Tom" of "her aunt" and "Tom's aunt"."""
    if mention.proper:
        return tree.tag[mention.proper.end : mention.proper.end + 1] == ["POS"]
    return tree.dep[mention.head] in _INSIDE_PHRASE


def _ends(tree: Tree, word: int) -> bool:
    """Whether `word` ends a sentence, as the stop in "Mlle. Blanche" does not."""
    return tree.text[word] in STOPS and tree.lower[word - 1] not in _ABBREVIATED


def _subject_of(tree: Tree, verb: int, start: int, end: int) -> int:
    """The subject of `verb`, or of the nearest verb above it, between two words; else -1."""
    while True:
        for child in reversed(tree.children[verb]):
            if tree.dep[child] in SUBJECTS and start <= child < end:
                return tree.head[verb] if tree.lower[child] == "who" else child
        if tree.head[verb] == verb or not start <= tree.head[verb] < end:
            return -1
        verb = tree.head[verb]


def vocative(tree: Tree, quote: Quotation, inside: list[Mention]) -> Mention | None:
    """The mention by which `quote` calls its hearer: "Come here, Tom", "Mother, look"."""
    found = [mention for mention in inside if is_vocative(tree, mention, quote.start)]
    return min(found, key=lambda mention: mention.kind != NAME, default=None)


def is_vocative(tree: Tree, mention: Mention, opening: int) -> bool:
    """Whether a name or a noun for a person stands apart, after the mark at `opening`."""
    end = mention.proper.end if mention.proper else mention.head + 1
    if mention.kind < NAME or end >= len(tree) or tree.text[end] not in _AFTER_VOCATIVE:
        return False
    if mention.kind == NAME:
        if mention.category in (PLACE, TIME) or mention.key in ("god", "lord", "heaven"):
            return False
    elif mention.kind != NOUN or not mention.animate:
        return False
    if mention.determiner and tree.lower[mention.possessor] not in ("my", "your"):
        return False
    following = tree.lower[end + 1] if end + 1 < len(tree) and tree.text[end] == "," else ""
    goes_on = following in ("who", "whose", "whom") or tree.dependents(mention.head, ("conj", "cc"))
    if goes_on and (following != "and" or tree.dep[min(end + 2, len(tree) - 1)] == "conj"):
        return False  # "Tom, who ...", "Tom, Ann and I"
    before = min(phrase_start(tree, mention.head), mention.proper.start if mention.proper else end)
    while before > opening + 1 and tree.lower[before - 1] in _ENDEARMENTS:
        before -= 1
    return before <= opening + 1 or tree.lower[before - 1] in _BEFORE_VOCATIVE


def signature(tree: Tree, quote: Quotation, inside: list[Mention]) -> Mention | None:
    """The name that ends a letter, on a line of its own or after "Yours truly"."""
    name = next((mention for mention in inside[:-3:-1] if mention.proper), None)
    if not name or not name.proper or quote.end - name.proper.end > 1:
        return None
    before = name.proper.start - 1
    if before <= quote.start or tree.paragraph[before] != tree.paragraph[name.head]:
        return name if quote.continues or before > quote.start else None
    closing = [word.rstrip(".") for word in tree.lower[max(before - 4, quote.start) : before + 1]]
    formal = not CLOSINGS.isdisjoint(closing) and not tree.text[before].isalpha()
    return name if formal and (tree.text[name.head].isupper() or "yours" in closing) else None


def _tag(tree: Tree, at: dict[int, Mention], verb: int, subject: Mention, limit: int) -> Tag | None:
    hearer = _hearer(tree, at, verb, subject, limit)
    # "came his mother's voice", but "was the answer" names nobody.
    speaker = at.get(subject.possessor) if subject.key in _SOUNDS else subject
    return Tag(speaker, hearer, tree.lemma[verb] in SPEECH_VERBS) if speaker else None


def _next_phrase(tree: Tree, at: dict[int, Mention], start: int, limit: int) -> Mention | None:
    for word in range(start, min(start + _REACH, limit)):
        if _ends(tree, word) or tree.text[word] == "," or tree.pos[word] == "ADP":
            break
        if word in at and not _is_owner(tree, at[word]):
            return at[word]
    return None


def _hearer(
    tree: Tree, at: dict[int, Mention], verb: int, speaker: Mention, limit: int
) -> Mention | None:
    start = max(verb, speaker.head) + 1
    if tree.lemma[verb] in _TAKES_HEARER and start == verb + 1:
        hearer = _next_phrase(tree, at, start, limit)
        if hearer and hearer.animate:
            return hearer
    for word in range(start, min(start + 5, limit)):
        if tree.text[word] in STOPS:
            break
        if tree.lower[word] in ("to", "at") and tree.pos[word] == "ADP":
            hearer = _next_phrase(tree, at, word + 1, limit)
            return hearer if hearer and (hearer.animate or hearer.kind == NAME) else None
    return None
