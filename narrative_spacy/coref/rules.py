"""The rules that run before and after a resolver links the mentions in reading order."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from spacy.tokens import Doc

from narrative_spacy.coref.cast.aliases import link_aliases, link_epithets, link_frequent_epithets
from narrative_spacy.coref.cast.cast_corrections import Corrections
from narrative_spacy.coref.cast.cast_file import apply_cast
from narrative_spacy.coref.cast.cast_table import Cast
from narrative_spacy.coref.cast.census import Census
from narrative_spacy.coref.cast.fragments import FragmentChooser, join_fragments
from narrative_spacy.coref.cast.name_links import NameLinker
from narrative_spacy.coref.cast.names import Names
from narrative_spacy.coref.cast.narrators import find_sections, link_narrators
from narrative_spacy.coref.cast.nouns import (
    descriptions,
    link_relatives,
    link_repeated_noun,
    repeated_nouns,
)
from narrative_spacy.coref.cast.singular_they import link_singular_they
from narrative_spacy.coref.choices import Choices
from narrative_spacy.coref.dialogue.speakers import PartChooser, in_reading_order
from narrative_spacy.coref.dialogue.turns import Dialogue, Turn
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import FIRST, GROUP, IT, THEY, YOU, Mention, find_mentions
from narrative_spacy.coref.weights import bundled_weights
from narrative_spacy.english.nouns import NEUTER
from narrative_spacy.english.pronouns import REFLEXIVES
from narrative_spacy.parsing.tree import Tree

_REACH = 40
"""Mentions searched for the antecedent of a pronoun that has none."""


class Draft:
    """A text's entities, quotations and sections, with its cast and narrators already joined.

    `headings` are ranges of words with their titles. `cast` is the user's, and overrules all else.
    Its rows for one passage need the `doc` of `tree`.
    """

    def __init__(
        self,
        tree: Tree,
        headings: Sequence[tuple[range, str]] = (),
        cast: Cast | None = None,
        doc: Doc | None = None,
    ) -> None:
        self.tree, self.entities = tree, Entities(find_mentions(tree))
        self.choices = Choices()
        self.corrected: set[Mention | Turn] = set()
        """The mentions, and the turns' speakers, that the user has given. Their confidence is 1."""
        heading_words = [words for words, _ in headings]
        self.dialogue = Dialogue(tree, self.entities, heading_words)
        self.census = Census(tree, self.entities.mentions)
        self.sections = find_sections(tree, headings)
        self.corrections = Corrections(self.dialogue, self.sections)
        self.aliases_found = (
            apply_cast(cast, self.dialogue, self.sections, self.corrections, doc) if cast else set()
        )
        self.stretches = self.corrections.stretches()
        """The sections, cut wherever the cast file changes the narrator."""
        self.names = Names(self.dialogue)
        NameLinker(self.names).link()
        link_singular_they(tree, self.entities)
        link_frequent_epithets(tree, self.names)
        link_narrators(self.dialogue, self.stretches, heading_words)
        link_aliases(self.dialogue, self.names)
        self.corrected |= self.corrections.link(self.stretches)
        of = self.entities.of
        for described, description in descriptions(tree, self.entities):
            if not of[described].differs_in_sex(of[description]):
                self.entities.link(described, description)

    def mentions(self, choose: PartChooser) -> Iterator[Mention]:
        """Each mention once, for a resolver to link, with its turn's speaker and hearer known.

        While it runs, only the current section's narrator has `narrator` set, because in one
        character's diary the other diarists are "he" or "she".
        """
        narrators = [
            s.narrator for s in self.stretches if s.narrator and s.narrator.current.narrator
        ]
        coming = self.stretches[::-1] if narrators else []
        marked = narrators
        for mention in in_reading_order(self.dialogue, choose):
            while coming and mention.head >= coming[-1].start:
                narrator = coming.pop().narrator
                _mark_narrators(marked, False)
                marked = [narrator] if narrator else []
                _mark_narrators(marked, True)
            yield mention
        _mark_narrators(marked, False)
        _mark_narrators(narrators, True)

    def close(self, choose: FragmentChooser) -> None:
        """Make the links that need the pronouns and nouns to be resolved first."""
        link_epithets(self.tree, self.entities)
        link_relatives(self.entities)
        link_aliases(self.dialogue, self.names)
        join_fragments(self.dialogue, self.census, choose)


def _mark_narrators(entities: list[Entity], value: bool) -> None:
    for entity in entities:
        entity.current.narrator = value


def complete(draft: Draft, links: Iterable[tuple[int, int]]) -> None:
    """Link all that `draft` leaves open by another resolver's (pronoun, antecedent) head words.

    A link that would give an entity two genders, numbers or names is dropped. For a "they" whose
    antecedent is "Hans and Greta", give either member.
    """
    tree, entities, weights = draft.tree, draft.entities, bundled_weights()
    antecedents = dict(links)
    repeats = dict(repeated_nouns(entities))
    groups = {mention.head: mention for mention in entities.mentions if mention.kind == GROUP}
    places = {mention: place for place, mention in enumerate(entities.mentions)}
    for mention in draft.mentions(partial(draft.choices.part, weights.speakers)):
        if mention in draft.corrected:
            pass
        elif mention in repeats:
            link_repeated_noun(entities, mention, repeats[mention])
        elif mention.kind <= THEY:
            antecedent = entities.at.get(antecedents.get(mention.head, -1))
            if antecedent and mention.kind == THEY:
                antecedent = _group_of(tree, groups, antecedent)
            is_linked = antecedent and entities.link(mention, antecedent)
            if not is_linked and mention.kind != IT:
                place = places[mention]
                earlier = entities.mentions[max(0, place - _REACH) : place]
                _link_nearest(tree, entities, mention, earlier)
        entities.of[mention].met = True
    draft.close(partial(draft.choices.host, weights.fragments))


def _group_of(tree: Tree, groups: dict[int, Mention], member: Mention) -> Mention:
    """The coordination in which a mention is the first or the second member, or else itself."""
    word = member.head
    return groups.get(tree.head[word] if tree.dep[word] == "conj" else word, member)


def _link_nearest(tree: Tree, entities: Entities, pronoun: Mention, earlier: list[Mention]) -> None:
    """Link a pronoun to the latest person that fits, a sentence's subject before its others."""
    own, is_reflexive = entities.of[pronoun], tree.lower[pronoun.head] in REFLEXIVES
    earlier.sort(key=lambda m: (tree.sentence[m.head], tree.dep[m.head] == "nsubj", m.head))
    for mention in reversed(earlier):
        entity = entities.of[mention]
        if FIRST <= mention.kind <= YOU or not (entity.animate or mention.kind == pronoun.kind):
            continue
        if tree.head[mention.head] == tree.head[pronoun.head] and not is_reflexive:
            continue
        if own.gender & (entity.likely_gender or ~NEUTER) and entities.merge(own, entity):
            return
