"""The "they" of one person, where the text says that it is one."""

from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import NAME, NOUN, THEY, Mention
from narrative_spacy.english.dependencies import SUBJECTS
from narrative_spacy.parsing.tree import Tree


def link_singular_they(tree: Tree, entities: Entities) -> None:
    """Give each "they" to a person who is "themself" or "they/them" somewhere in the text.

    It is theirs from each mention of them until the next subject that is a plural noun.
    """
    people = _people(tree, entities) if "themself" in tree.lower or "/" in tree.lower else set()
    person = None
    for mention in entities.mentions if people else ():
        entity = entities.of[mention]
        if any(entity is each.current for each in people):
            person = entity
        elif mention.kind == THEY and person:
            entity.plural = None
            entities.merge(person.current, entity)
        elif mention.plural and tree.dep[mention.head] in SUBJECTS:
            person = None


def _people(tree: Tree, entities: Entities) -> set[Entity]:
    """The last single person who is a subject before each "themself" and "they/them"."""
    people, subject = set(), None
    for mention in entities.mentions:
        words = tree.lower[mention.head : mention.head + 3]
        if subject and (words[0] == "themself" or words == ["they", "/", "them"]):
            people.add(entities.of[subject])
        elif tree.dep[mention.head] in SUBJECTS and _is_one_person(mention):
            subject = mention
    return people


def _is_one_person(mention: Mention) -> bool:
    return not mention.plural and (
        mention.kind == NAME or (mention.kind == NOUN and mention.animate)
    )
