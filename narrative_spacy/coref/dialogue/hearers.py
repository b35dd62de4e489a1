"""Who "you" is in a transcript: another speaker, or the audience and people in general.

The weights are in log odds. They were fitted to model-labelled transcripts and rounded.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from math import log

from narrative_spacy.coref.dialogue.turns import Dialogue, Turn
from narrative_spacy.coref.dialogue.vocatives import is_vocative
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import FIRST, YOU, Mention
from narrative_spacy.english.speech import GENERIC_CUES
from narrative_spacy.parsing.tree import Tree

_TURNS_SEARCHED, _DECAY = 8, 0.7
"""The turns that are read on each side. Each counts this much less than the one that is nearer."""
_SPEAKS_BEFORE, _SPEAKS_AFTER, _SAYS_I, _ANSWERS = 2.0, 1.3, 1.4, 1.0
_BACKCHANNEL = 4
"""A turn of no more words, such as "Mhm.", counts half."""

_GENERIC_LENGTH = 60
"""In a turn of so many words, a "you" is as likely to be generic as not."""
_IN_QUESTION, _WITH_I, _WITH_VOCATIVE, _IN_ANSWER, _AFTER_CUE = -0.8, -0.8, -2.0, 0.5, 0.6


def likeliest_hearer(dialogue: Dialogue, turn: Turn) -> Entity | None:
    """The speaker whom a labelled turn calls by name, or else who is most active around it."""
    of, speaker = dialogue.entities.of, turn.speaker.current
    if turn.vocative and (called := of[turn.vocative]).label and called is not speaker:
        return called
    scores: Counter[Entity] = Counter()
    for other, weight in _neighbours(dialogue.tree, turn):
        if other.tag and other.is_labelled and of[other.tag.speaker] is not speaker:
            scores[of[other.tag.speaker]] += weight  # type: ignore[assignment]
    return max(scores, key=scores.__getitem__, default=None)


def _neighbours(tree: Tree, turn: Turn) -> Iterator[tuple[Turn, float]]:
    """The turns around `turn`, each with the evidence that its speaker is the hearer."""
    before, after = turn.previous, turn.following
    if after and tree.text[turn.end] == "?":
        yield after, _ANSWERS
    for distance in range(1, _TURNS_SEARCHED + 1):
        for other, weight in ((before, _SPEAKS_BEFORE), (after, _SPEAKS_AFTER)):
            if other:
                share = 0.5 if other.end - other.start <= _BACKCHANNEL else 1
                says_i = any(mention.kind == FIRST for mention in other.mentions)
                yield other, (share * weight + says_i * _SAYS_I) * _DECAY**distance
        before, after = before and before.previous, after and after.following


def each_you(dialogue: Dialogue, turn: Turn) -> Iterator[tuple[Mention, Entity]]:
    """Each "you" of a labelled turn, with its entity. A vocative holds until the next one."""
    tree, of, hearer = dialogue.tree, dialogue.entities.of, turn.hearer
    for _, words in groupby(turn.mentions, lambda mention: tree.sentence[mention.head]):
        mentions = list(words)
        called = [of[each] for each in mentions if is_vocative(tree, each, turn.start)]
        speakers = [each for each in called if each.label and each is not turn.speaker.current]
        hearer = speakers[0] if speakers else hearer
        if yous := [each for each in mentions if each.kind == YOU]:
            odds = _odds_of_generic(tree, turn, mentions) + bool(speakers) * _WITH_VOCATIVE
            is_plural = any(tree.tag[each.head] == "NNS" for each in yous)  # "you guys"
            entity = dialogue.audience if odds > 0 or is_plural else hearer
            yield from ((you, entity) for you in yous)


def _odds_of_generic(tree: Tree, turn: Turn, mentions: list[Mention]) -> float:
    """The log odds that the "you" among one sentence's `mentions` is none of the speakers."""
    end = mentions[-1].head
    while end < turn.end and tree.sentence[end + 1] == tree.sentence[end]:
        end += 1
    verbs = [tree.head[each.head] for each in mentions if each.kind == YOU]
    has_cue = any(tree.lower[word] in GENERIC_CUES for v in verbs for word in tree.children[v])
    is_answer = turn.previous is not None and tree.text[turn.previous.end] == "?"
    thanks = any(tree.lemma[verb] == "thank" for verb in verbs)
    return (
        log((turn.end - turn.start) / _GENERIC_LENGTH)
        + (tree.text[end] == "?") * _IN_QUESTION
        + (thanks or any(each.kind == FIRST for each in mentions)) * _WITH_I
        + is_answer * _IN_ANSWER
        + has_cue * _AFTER_CUE
    )
