"""Names and epithets with no word in common: "Lucy" and "Miss Holt", "I" and "Watson"."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from narrative_spacy.coref.cast.names import Names
from narrative_spacy.coref.dialogue.turns import Dialogue
from narrative_spacy.coref.entities import Entities, Entity
from narrative_spacy.coref.mentions import NAME, NOUN, Mention
from narrative_spacy.english.nouns import SHORT_TITLES
from narrative_spacy.parsing.tree import Tree

_ADJACENT = 60
"""The most words between a turn and one that counts as its answer."""
_LEAST_ANSWERS, _LEAST_ANSWERS_OF_NARRATOR = 3, 2
_LEAD_OVER_OTHERS, _LEAD_OVER_BEARER = 1.5, 3
"""How many times more often someone must answer to a name than anyone else, and than its bearer."""
_ANSWERS_PER_RIVALRY = 8
"""So many answers outweigh the co-occurrences that would otherwise show two people."""
_SHARE_OF_ANSWERS = 1 / 3
"""The least share of all answers to a name, including those by people who cannot bear it."""
_NARRATED_SHARE = 1 / 8
"""A name with a smaller share of its uses outside quotations is only used in speech."""
_USES_IN_TEXT, _USES_IN_EACH_ENTITY = 20, 8
"""The least uses of an epithet for `link_frequent_epithets`, and for `link_epithets`."""


def link_aliases(dialogue: Dialogue, names: Names) -> None:
    """Join a name to the person who answers to it.

    If speeches call "Miss Holt", and it is mostly Lucy who has just spoken or who replies, the two
    are one.
    """
    names.regroup()
    for called, counts in sorted(_answers(dialogue).items(), key=lambda item: -item[1].total()):
        if speaker := _usual_answerer(names, called.current, counts):
            names.join(called.current, speaker)


def _answers(dialogue: Dialogue) -> dict[Entity, Counter[Entity]]:
    """How often each speaker answers to each name."""
    of = dialogue.entities.of
    answers: dict[Entity, Counter[Entity]] = defaultdict(Counter)
    for vocative, speaker in calls_and_answers(dialogue):
        answers[of[vocative]][of[speaker]] += 1
    return answers


def calls_and_answers(dialogue: Dialogue) -> Iterator[tuple[Mention, Mention]]:
    """Each name that is used as a vocative, with the tagged speaker of each turn beside it."""
    of = dialogue.entities.of
    for turn in dialogue.turns:
        if not turn.vocative or turn.vocative.kind != NAME:
            continue
        caller = turn.tag and of[turn.tag.speaker]
        for other in filter(None, (turn.previous, turn.following)):
            is_adjacent = max(other.start - turn.end, turn.start - other.end) < _ADJACENT
            if is_adjacent and other.tag and of[other.tag.speaker] is not caller:
                yield turn.vocative, other.tag.speaker


def _usual_answerer(names: Names, called: Entity, answers: Counter[Entity]) -> Entity | None:
    """Of those who could bear a name, the one who answers to it clearly most often, or None."""
    counts: Counter[Entity] = Counter()
    for entity, count in answers.items():
        if len(entity.current.mentions) > 1:
            counts[entity.current] += count
    by_bearer = counts.pop(called, 0)
    if counts.total() < _LEAST_ANSWERS_OF_NARRATOR:
        return None
    others = [e for e, count in counts.most_common() if _can_bear(names, e, called, count)]
    if not others:
        return None
    speaker, runner_up = others[0], counts[others[1]] if others[1:] else 0
    least = _LEAST_ANSWERS_OF_NARRATOR if speaker.narrator else _LEAST_ANSWERS
    # A narrator may speak as a plain "I" at first, and under a name once a heading has given it.
    if speaker.narrator and not speaker.name:
        by_bearer = 0
    needed = max(least, _LEAD_OVER_OTHERS * runner_up, _LEAD_OVER_BEARER * by_bearer)
    return speaker if counts[speaker] >= max(needed, _SHARE_OF_ANSWERS * counts.total()) else None


def _can_bear(names: Names, speaker: Entity, called: Entity, answers: int) -> bool:
    """Whether nothing in the text shows `speaker` to be someone other than `called`."""
    only_spoken = names.narrated_share(called) < _NARRATED_SHARE
    if (speaker.narrator and not only_spoken) or not speaker.agrees(called, by_name=True):
        return False
    are_compatible = names.are_compatible(called, speaker, nickname=only_spoken)
    return are_compatible and names.rivalry(called, speaker) < max(
        1, answers / _ANSWERS_PER_RIVALRY
    )


def _epithet(tree: Tree, mention: Mention) -> tuple[str, ...] | None:
    """The words of a capitalised description, such as "the Tin Woodman", or None."""
    if mention.kind != NOUN or mention.determiner != "the" or not tree.text[mention.head].istitle():
        return None
    return (*mention.modifiers, tree.lower[mention.head])


def link_frequent_epithets(tree: Tree, names: Names) -> None:
    """Before pronouns are resolved, join all uses of an epithet that the text uses often.

    An epithet that is a title, such as "the Professor", also joins the only bearer of that title.
    """
    entities, uses = names.entities, defaultdict(list)
    for mention in entities.mentions:
        if epithet := _epithet(tree, mention):
            uses[epithet].append(mention)
    for epithet, (first, *others) in uses.items():
        if len(others) + 1 >= _USES_IN_TEXT:
            entities.of[first].is_person = first.animate
            for other in others:
                entities.link(first, other)
            title = SHORT_TITLES.get(epithet[0], epithet[0]) if len(epithet) == 1 else None
            bearers = {names.entity(form) for form in names.forms if form.title == title}
            if len(bearers) == 1:
                entities.merge(bearers.pop(), entities.of[first])


def link_epithets(tree: Tree, entities: Entities) -> None:
    """After pronouns are resolved, join entities that each have many uses of the same epithet.

    Mentions are resolved one at a time, so one wrong choice can split a character in two clusters.
    """
    uses = Counter(
        (entities.of[m], epithet) for m in entities.mentions if (epithet := _epithet(tree, m))
    )
    bearers: dict[tuple[str, ...], Entity] = {}
    for (entity, epithet), count in uses.items():
        if count >= _USES_IN_EACH_ENTITY:
            entities.merge(bearers.setdefault(epithet, entity).current, entity.current)
