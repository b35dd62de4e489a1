"""The features of the network that chooses a turn's speaker and its hearer.

Stored weights go by their names, order and values. A "part" is 1 for a turn's speaker, 2 for its
hearer and 0 for neither. A "gap" is `Turn.gap`. A "fit" is 0 for no evidence, 1 if a word cannot
mean the person and 2 if it can.
"""

from typing import Annotated, NamedTuple

from narrative_spacy.coref.dialogue.turns import GAPS
from narrative_spacy.coref.network import FEW, MANY, Few, Packed

PART_IN_PREVIOUS = Packed(8, part=3, gap=GAPS)
"""The values below 8 are for the option "nobody", which has 1 + its gap here."""
PART_AND_REPLY = Packed(1, part=3, follows_question=2, is_reply=2, follows_short_speech=2)
PART_IN_NEXT = Packed(1, part=3, gap=GAPS)
PART_TWO_TURNS_AGO = Packed(1, part=3, no_narration_since=2, previous_is_tagged=2)
TURNS_SPOKEN = Packed(1, turns=3, is_narrated=2)
PLURAL_OR_THING = Packed(1, is_plural=2, is_thing=2)
CALLED = Packed(1, match=3, vocative_is_name=2)
"""`match` is 0 if the vocative cannot mean the person, 1 if it can and 2 if it is known to."""
NEARNESS = Packed(1, rank=4, no_narration_since=2)
ROLE = Packed(1, role=4, is_next_to_turn=2)
"""`role` is 0 for a subordinate subject, 1 for a main one, 3 for a possessor and 2 for the rest."""
BEAT = Packed(role=4, speaks=2, distance=3)
"""See `Narration.beats`."""
BEAT_BY_GENDER = Packed(BEAT.size, role=4, distance=2)
TURNS_UNTIL_TAGGED = Packed(turns=8, as_hearer=2, no_narration_between=2)
TAG_FIT = Packed(fit=3, no_narration_before=2)
NO_SUCH_TURN = TAG_FIT.size
ADDRESS_FITS = Packed(following=3, previous=3)
IN_NEIGHBOURS = Packed(previous=2, following=2)
SPEAKER_HABIT = Packed(1, own_uses=5, is_common=2)
STANDING = Packed(1, is_person=2, is_named=2, tagged_turns=5)
LAYOUT = Packed(1, opens_paragraph=2, ends_paragraph=2, no_paragraphs=2, is_nested=2, is_tagged=2)
"""`is_tagged` is 0 in a text without paragraphs, so the highest value is 28."""
MANNER = Packed(1, is_question=2, says_you=2, says_i=2, opens_with_conjunction=2)

_FewOrNone = Annotated[int, FEW.top + 2]
"""1 + a bucket up to `FEW.top`, or 0 where there is nothing to count."""
_ManyOrNone = Annotated[int, MANY.top + 2]


class PartFeatures(NamedTuple):
    """One person as the speaker, or the hearer, of a turn."""

    part_in_previous_turn: Annotated[int, PART_IN_PREVIOUS]
    part_and_reply: Annotated[int, PART_AND_REPLY]
    part_in_next_turn: Annotated[int, PART_IN_NEXT]
    recent_speaker: Annotated[int, 5]  # 1 for the latest speaker, up to 4
    alternation: Annotated[int, 4]  # see `Neighbours.alternation`
    size: _FewOrNone  # the person's mentions
    turns_spoken: Annotated[int, TURNS_SPOKEN]
    plural_or_thing: Annotated[int, PLURAL_OR_THING]
    spoken_of: Annotated[int, 4]  # in this turn: 1 as "he" or "she", 2 by name, 3 otherwise
    called: Annotated[int, CALLED]  # by this turn's vocative
    nearness: Annotated[int, NEARNESS]  # among the people in the narration before
    role_before: Annotated[int, ROLE]
    role_after: Annotated[int, ROLE]
    narrator: Annotated[int, 2]
    beat_before: Annotated[int, BEAT]
    beat_after: Annotated[int, BEAT_BY_GENDER]
    part_two_turns_ago: Annotated[int, PART_TWO_TURNS_AGO]
    turns_since_speaking: _ManyOrNone
    turns_until_tagged: Annotated[int, TURNS_UNTIL_TAGGED]
    called_nearby: Annotated[int, IN_NEIGHBOURS]  # by the vocative of the turn before or after
    next_tag_fits: Annotated[int, NO_SUCH_TURN + 1]  # a "said she" in the next turn
    tag_after_next_fits: Annotated[int, NO_SUCH_TURN + 1]
    neighbours_address_fits: Annotated[int, ADDRESS_FITS]  # a "sir" in the turn before or after
    narrated_before: Few  # the person's mentions in the narration before
    narrated_after: Few
    words_since_narrated: _ManyOrNone
    habit: Annotated[int, SPEAKER_HABIT]  # of using this turn's vocative, or of being called by it
    familiarity: _FewOrNone  # the turns so far with the other party
    named_nearby: Annotated[int, IN_NEIGHBOURS]  # spoken of in the turn before or after
    standing: Annotated[int, STANDING]


class TurnFeatures(NamedTuple):
    """The turn itself, which is the same for every person."""

    length: _ManyOrNone
    last_length: _ManyOrNone
    layout: Annotated[int, 29]
    manner: Annotated[int, MANNER]
