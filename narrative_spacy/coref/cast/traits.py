"""Whether a name is a man's, a woman's or a place's, by how the whole text uses it."""

from collections import Counter, defaultdict

from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entity
from narrative_spacy.coref.mentions import NAME, SHE, Mention
from narrative_spacy.english.nouns import ANY_GENDER, NEUTER
from narrative_spacy.english.pronouns import REFLEXIVES

_PLACING = frozenset({"in", "at", "into", "near", "through", "within"})
_LEAST_VOTES, _LEAST_USES = 5, 4


class Traits:
    """The evidence, gathered once, for each mention of a name."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.tree, self.entities = dialogue.tree, dialogue.entities
        self.talking = {turn.tag.speaker for turn in dialogue.turns if turn.tag and turn.tag.speaks}
        self.pronouns: dict[Mention, list[int]] = defaultdict(list)
        tree, subject = self.tree, None
        for mention in self.entities.mentions:
            word = mention.head
            if subject and (
                tree.sentence[word] > tree.sentence[subject.head] + 1
                or dialogue.quote_of[word] is not dialogue.quote_of[subject.head]
            ):
                subject = None
            if mention.kind <= SHE and subject:
                # "Holt raised his hat" is surer than "Holt saw that she had gone".
                near = tree.sentence[word] == tree.sentence[subject.head]
                if tree.dep[word] == "nsubj":
                    self.pronouns[subject].append(mention.gender)
                elif near and (tree.dep[word] == "poss" or tree.lower[word] in REFLEXIVES):
                    self.pronouns[subject] += [mention.gender] * 2
                subject = subject if near and tree.dep[word] == "poss" else None
            elif mention.kind == NAME or (mention.animate and mention.kind > NAME):
                leads = tree.dep[word] == "nsubj" or mention in self.talking
                subject = mention if leads and not mention.plural else None

    def settle(self, entity: Entity, *, final: bool) -> None:
        """Set what is likely of `entity`, and if it is `final` what is certain.

        Otherwise one early slip would fix the wrong gender for a whole book.
        """
        tree, mentions = self.tree, entity.mentions
        votes = Counter(gender for m in mentions for gender in self.pronouns.get(m, ()))
        speeches = sum(mention in self.talking for mention in mentions)
        placed = sum(
            tree.dep[m.head] == "pobj" and tree.lower[tree.head[m.head]] in _PLACING
            for m in mentions
        )
        acting = sum(tree.dep[m.head] in ("nsubj", "poss") for m in mentions)
        if placed >= _LEAST_USES // 2 and 5 * placed > len(mentions) and placed > 1.5 * acting:
            if final and not entity.titles and not speeches and len(mentions) >= _LEAST_USES:
                entity.gender, entity.animate, entity.likely_gender = NEUTER, False, 0
            return
        if speeches > (0 if entity.animate else 1):
            entity.animate = entity.is_person = True
        if not votes:
            return
        gender, count = votes.most_common(1)[0]
        share = 0.5 if gender == entity.likely_gender else 0.85 if entity.likely_gender else 0.7
        if count >= _LEAST_VOTES and count >= share * votes.total() and entity.gender & gender:
            entity.likely_gender, entity.animate, entity.is_person = gender, True, True
            if final:
                entity.gender = gender
        elif final and entity.gender == ANY_GENDER and not entity.likely_gender:
            entity.likely_gender = gender if count >= 3 and count == votes.total() else 0
