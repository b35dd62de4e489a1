"""Whether a name is a man's, a woman's or a place's, by how the whole text uses it."""

from collections import Counter, defaultdict

from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import NAME, SHE, Mention
from narrative_spacy.english.mention_contexts import PLACE_PREPOSITIONS
from narrative_spacy.english.nouns import ANY_GENDER, NEUTER
from narrative_spacy.english.pronouns import REFLEXIVES
from narrative_spacy.parsing.tree import Tree

_LEAST_VOTES, _LEAST_UNANIMOUS_VOTES = 5, 3
_SHARE_TO_CONFIRM, _SHARE_TO_DECIDE, _SHARE_TO_OVERRULE = 0.5, 0.7, 0.85
"""The share of the votes that a gender needs if a first name suggests it, none, or the other."""
_CLEAR_LEAD, _SHARE_WITH_CLEAR_LEAD = 10, 0.6
"""A gender that leads by so many votes needs only this share, whatever the first name suggests."""
_LEAST_AS_PLACE, _LEAST_MENTIONS_OF_PLACE = 2, 4
_SHARE_AS_PLACE, _PLACE_TO_ACTOR_RATIO = 0.2, 1.5
"""A place follows "in" or "at" in over this share of its uses, and this many times as often as it
is a subject or a possessor.
"""


class Traits:
    """The evidence about each mention of a name: its speech tag and the pronouns after it."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.tree = dialogue.tree
        self.speakers = {
            turn.tag.speaker for turn in dialogue.turns if turn.tag and turn.tag.speaks
        }
        self.votes = self._gender_votes(dialogue)

    def _gender_votes(self, dialogue: Dialogue) -> dict[Mention, list[int]]:
        """For each subject, the genders of the pronouns that follow it before any other person."""
        votes: dict[Mention, list[int]] = defaultdict(list)
        sentence, dep, quote_of = self.tree.sentence, self.tree.dep, dialogue.quote_of
        subject = None
        for mention in dialogue.entities.mentions:
            word = mention.head
            if mention.kind == NAME or (mention.kind > NAME and mention.animate):
                is_subject = dep[word] == "nsubj" or mention in self.speakers
                subject = mention if is_subject and not mention.plural else None
            elif subject:
                sentences = sentence[word] - sentence[subject.head]
                if sentences > 1 or quote_of[word] is not quote_of[subject.head]:
                    subject = None
                elif mention.kind <= SHE:
                    votes[subject] += [mention.gender] * _vote_weight(self.tree, word, sentences)
                    subject = None if sentences or dep[word] != "poss" else subject
        return votes

    def settle(self, entity: Entity, *, final: bool, votes: Counter[int] | None = None) -> None:
        """Set the likely gender and the animacy of `entity`, and if `final` its certain gender.

        A certain gender cannot be changed by a pronoun that the resolver later links wrongly.
        `votes` are those of its first name throughout the text, which count in place of its own.
        """
        speeches = sum(mention in self.speakers for mention in entity.mentions)
        if self.is_used_as_place(entity):
            is_frequent = len(entity.mentions) >= _LEAST_MENTIONS_OF_PLACE
            if final and is_frequent and not entity.titles and not speeches:
                entity.gender, entity.animate, entity.likely_gender = NEUTER, False, 0
            return
        if speeches > (0 if entity.animate else 1):
            entity.animate = entity.is_person = True
        if votes := votes or self.votes_of(entity.mentions):
            _set_gender(entity, votes, final)

    def votes_of(self, mentions: list[Mention]) -> Counter[int]:
        """The weight of the pronouns after `mentions`, by gender."""
        return Counter(gender for mention in mentions for gender in self.votes.get(mention, ()))

    def is_used_as_place(self, entity: Entity) -> bool:
        """Whether a name often follows "in" or "at", and more often than it acts or owns."""
        tree, heads = self.tree, [mention.head for mention in entity.mentions]
        as_place = sum(
            tree.dep[word] == "pobj" and tree.lower[tree.head[word]] in PLACE_PREPOSITIONS
            for word in heads
        )
        as_actor = sum(tree.dep[word] in ("nsubj", "poss") for word in heads)
        least = max(_SHARE_AS_PLACE * len(heads), _PLACE_TO_ACTOR_RATIO * as_actor)
        return as_place >= _LEAST_AS_PLACE and as_place > least


def _vote_weight(tree: Tree, pronoun: int, sentences_after_subject: int) -> int:
    """2 in "Holt raised his hat", 1 in the less sure "Holt saw that she had gone", else 0."""
    if tree.dep[pronoun] == "nsubj":
        return 1
    is_bound = tree.dep[pronoun] == "poss" or tree.lower[pronoun] in REFLEXIVES
    return 2 if is_bound and not sentences_after_subject else 0


def _set_gender(entity: Entity, votes: Counter[int], final: bool) -> None:
    [(gender, count)] = votes.most_common(1)
    share = {0: _SHARE_TO_DECIDE, gender: _SHARE_TO_CONFIRM}.get(
        entity.likely_gender, _SHARE_TO_OVERRULE
    )
    if 2 * count - votes.total() >= _CLEAR_LEAD:
        share = min(share, _SHARE_WITH_CLEAR_LEAD)
    if count >= max(_LEAST_VOTES, share * votes.total()) and entity.gender & gender:
        entity.likely_gender, entity.animate, entity.is_person = gender, True, True
        if final:
            entity.gender = gender
    elif entity.gender == ANY_GENDER and count == votes.total() >= _LEAST_UNANIMOUS_VOTES:
        entity.likely_gender = entity.likely_gender or gender
