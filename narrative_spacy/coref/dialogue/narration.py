"""The people in the narration on one side of a turn."""

from collections import Counter
from collections.abc import Container

from narrative_spacy.coref.dialogue.features import BEAT, BEAT_BY_GENDER, ROLE
from narrative_spacy.coref.dialogue.turns import ONLY_A_TAG, Dialogue, Turn
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import NOUN, SHE, Mention
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.english.verbs import SPEECH_VERBS

_MAIN_VERBS = ("ROOT", "conj")
_NO_SUBJECT, _FURTHER_SUBJECT, _NEAREST_SUBJECT = 1, 2, 3


class Narration:
    """The `mentions` before or after a turn, nearest first, as their entities now stand.

    `edge` is the turn's first or last word, and `neighbour` is the next turn on that side.
    """

    def __init__(
        self, dialogue: Dialogue, mentions: list[Mention], edge: int, neighbour: Turn | None
    ) -> None:
        self._tree, self._of = dialogue.tree, dialogue.entities.of
        self._mentions, self._edge, self._neighbour = mentions, edge, neighbour
        self.counts = Counter(map(self._of.__getitem__, mentions))

    def people(self, most: int, speakers: Container[Entity]) -> dict[Entity, Mention]:
        """The nearest people, each with their nearest mention or the subject of its sentence.

        A thing counts as a person if it is among the `speakers` so far.
        """
        sentence, dep = self._tree.sentence, self._tree.dep
        people: dict[Entity, Mention] = {}
        for mention in self._mentions:
            entity = self._of[mention]
            if nearer := people.get(entity):
                if dep[mention.head] == "nsubj" and sentence[mention.head] == sentence[nearer.head]:
                    people[entity] = mention
            elif len(people) < most and _is_known_person(entity, mention, speakers):
                people[entity] = mention
        return people

    def beats(self) -> dict[Entity | int, int]:
        """Each person's `BEAT`: their action between this turn and its neighbour ("Ann smiled.").

        `role` tells whether the person is the subject of the nearest sentence, of a further one, or
        of none. `distance` is 0 in the turn's paragraph, 1 in the next paragraph, and 2 if that is
        the neighbour's. A "he" or "she" that is not yet resolved is listed under its gender.
        """
        tree = self._tree
        beats: dict[Entity | int, int] = {}
        best_role: dict[Entity, int] = {}
        for mention in self._mentions:
            word, entity = mention.head, self._of[mention]
            paragraphs_apart = abs(tree.paragraph[word] - tree.paragraph[self._edge])
            if paragraphs_apart > 1 or self._is_past_neighbour(word):
                break
            role = self._subject_role(word)
            if mention.kind <= SHE and not entity.met:
                beats.setdefault(mention.gender, BEAT_BY_GENDER[role, paragraphs_apart])
            elif role > best_role.get(entity, 0):
                best_role[entity] = role
                speaks = role != _NO_SUBJECT and self._speaks(tree.head[word])
                distance = paragraphs_apart and 1 + self._is_in_neighbours_paragraph(word)
                beats[entity] = BEAT[role, speaks, distance]
        return beats

    def role(self, mention: Mention | None, beside: int, gap: int) -> int:
        """The `ROLE` of a mention, or 0 for none. `beside` is the word next to the turn."""
        if not mention:
            return 0
        tree, word = self._tree, mention.head
        if tree.dep[word] == "nsubj":
            role = int(tree.dep[tree.head[word]] in _MAIN_VERBS)
        else:
            role = 3 if tree.dep[word] == "poss" else 2
        has_narration = not 0 < gap <= ONLY_A_TAG
        return ROLE[role, has_narration and tree.sentence[word] == tree.sentence[beside]]

    def _is_past_neighbour(self, word: int) -> bool:
        neighbour, edge = self._neighbour, self._edge
        return neighbour is not None and abs(word - edge) > abs(neighbour.start - edge)

    def _is_in_neighbours_paragraph(self, word: int) -> bool:
        neighbour, paragraph = self._neighbour, self._tree.paragraph
        return neighbour is not None and paragraph[word] == paragraph[neighbour.start]

    def _subject_role(self, word: int) -> int:
        tree = self._tree
        if tree.dep[word] not in SUBJECTS or tree.dep[tree.head[word]] not in _MAIN_VERBS:
            return _NO_SUBJECT
        is_nearest = tree.sentence[word] == tree.sentence[self._mentions[0].head]
        return _NEAREST_SUBJECT if is_nearest else _FURTHER_SUBJECT

    def _speaks(self, verb: int) -> bool:
        """Whether `verb`, or one that shares its subject, is a verb of speaking."""
        verbs = [verb, *self._tree.dependents(verb, ("conj", "xcomp"))]
        return any(self._tree.lemma[each] in SPEECH_VERBS for each in verbs)


def _is_known_person(entity: Entity, mention: Mention, speakers: Container[Entity]) -> bool:
    """Whether `entity` can speak, and is more than a pronoun that is not yet resolved."""
    if not entity.animate and entity not in speakers:
        return False
    return bool(entity.met or entity.name or len(entity.mentions) > 1 or mention.kind == NOUN)
