"""Names with no word in common: "Lucy" and "Miss Holt", "Fagin" and "the Jew", "I" and "Watson".

People answer to their names. So if a speech calls "Miss Holt", and again and again it is Lucy who
has just spoken or who replies, the two are one.
"""

from collections import Counter, defaultdict

from narrative_spacy.coref.cast.names import Names
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import NAME, NOUN, Mention
from narrative_spacy.english.nouns import SHORT_TITLES
from narrative_spacy.parsing.tree import Tree

_LEAST_ANSWERS = 3
_STANDING, _ESTABLISHED = 20, 8
"""The uses that make an epithet one character: in the whole text, and in each of two entities."""


def link_aliases(dialogue: Dialogue, names: Names) -> None:
    of = dialogue.entities.of
    names.regroup()
    answers: dict[Entity, Counter[Entity]] = defaultdict(Counter)
    for turn in dialogue.turns:
        if turn.vocative and turn.vocative.kind == NAME:
            own = turn.tag and of[turn.tag.speaker]
            for other in (turn.previous, turn.following):
                close = other and max(other.start - turn.end, turn.start - other.end) < 60
                if other and close and other.tag and of[other.tag.speaker] is not own:
                    answers[of[turn.vocative]][of[other.tag.speaker]] += 1
    for called, counts in sorted(answers.items(), key=lambda item: -item[1].total()):
        known = [(e, n) for e, n in counts.most_common() if len(e.mentions) > 1 and e is not called]
        known.append((called, 0))
        (speaker, count), rival = known[0], max(n for _, n in known[1:] or known)
        least = _LEAST_ANSWERS - speaker.narrator
        # A heading may name a narrator who began as a plain "I".
        own_answers = 0 if speaker.narrator and not speaker.name else counts[called]
        if speaker is not called and count >= max(least, 1.5 * rival, 3 * own_answers):
            _join(names, called.current, speaker.current)


def _join(names: Names, called: Entity, speaker: Entity) -> None:
    forms = names.forms_of(called)
    only_spoken = 8 * sum(f.narrated for f in forms) < sum(len(f.mentions) for f in forms)
    if speaker.narrator and not only_spoken:
        return
    compatible = names.are_compatible(called, speaker, nickname=only_spoken)
    if called is not speaker and compatible and names.rivalry(called, speaker) < 1:
        names.join(called, speaker)


def _epithet(tree: Tree, mention: Mention) -> tuple[str, ...] | None:
    """The words of a capitalised description: "the Lion", "the Tin Woodman"."""
    if mention.kind != NOUN or mention.determiner != "the" or not tree.text[mention.head].istitle():
        return None
    return (*mention.modifiers, tree.lower[mention.head])


def link_standing_epithets(tree: Tree, names: Names) -> None:
    """Before the reading: an epithet that a text keeps using is as good as a name.

    One that is a title, such as "the Professor", goes to whoever alone bears that title.
    """
    entities, uses = names.entities, defaultdict(list)
    for mention in entities.mentions:
        if epithet := _epithet(tree, mention):
            uses[epithet].append(mention)
    for epithet, (first, *others) in uses.items():
        if len(others) + 1 >= _STANDING:
            entities.of[first].is_person = first.animate
            for other in others:
                entities.link(first, other)
            title = SHORT_TITLES.get(epithet[0], epithet[0]) if len(epithet) == 1 else None
            bearers = {names.entity(form) for form in names.forms if form.title == title}
            if len(bearers) == 1:
                entities.merge(bearers.pop(), entities.of[first])


def link_epithets(tree: Tree, entities: Entities) -> None:
    """After the reading: join entities that are known by the same capitalised description.

    A description is resolved one mention at a time, so in a novel a single slip would otherwise
    hand the rest of the book to a double.
    """
    uses = Counter(
        (entities.of[m], epithet) for m in entities.mentions if (epithet := _epithet(tree, m))
    )
    bearers: dict[tuple[str, ...], Entity] = {}
    for (entity, epithet), count in uses.items():
        if count >= _ESTABLISHED:
            entities.merge(bearers.setdefault(epithet, entity).current, entity.current)
