"""A cast file for the user to correct, from the characters that the resolver has found."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc

from narrative_spacy.coref.cast.cast_sections import place_ranges, range_name
from narrative_spacy.coref.cast.cast_table import CastRow, spelling
from narrative_spacy.coref.cast.narrators import headings_of
from narrative_spacy.coref.outline import Outline
from narrative_spacy.coref.rules import Draft
from narrative_spacy.corpus import stored
from narrative_spacy.english.pronouns import I_FORMS
from narrative_spacy.extraction.characters import Character, Uses, describe, uses_of
from narrative_spacy.extraction.participants import Participant, Participants
from narrative_spacy.parsing.repairs import tree_of
from narrative_spacy.parsing.tree import Tree

_LEAST_USES, _LEAST_SHARE = 3, 0.8
"""A description is a character's alias if it has this many uses for them, and this share of all."""
_WORDS_PER_MENTION, _MOST_MENTIONS_NEEDED = 1000, 10
"""A character's descriptions are listed if it has a mention for so many words, or 10 in all."""
_CONTEXT = 8
"""The tokens that are shown on each side of an alias."""


class DraftRow(NamedTuple):
    """A row of a drafted cast file. The last three fields are about the alias's first use."""

    alias: str
    character: str
    gender: str
    section: str
    uses: int
    line: int
    context: str
    heading: str


HEADER = (
    *("alias", "character", "gender", "section"),
    *("count", "first_line", "first_context", "first_heading"),
)


class _Alias(NamedTuple):
    text: str
    section: str
    heads: list[int]
    """The head word of each use."""


def draft_cast(doc: Doc) -> list[DraftRow]:
    """The people of a processed `Doc`, most mentioned first. Each alias is given to one only."""
    tree = tree_of(doc)
    outline = stored.read_outline(doc)
    section_starts = [start for start, *_ in outline["sections"]]
    line_ends = [place for place, character in enumerate(doc.text) if character == "\n"]
    rows = []
    for name, gender, alias in _named_aliases(doc, tree, outline):
        first = tree.index[min(alias.heads)]
        context = " ".join(doc[max(0, first - _CONTEXT) : first + _CONTEXT].text.split())
        line = 1 + bisect_right(line_ends, doc[first].idx)
        heading = outline["sections"][bisect_right(section_starts, first) - 1][2] or ""
        uses = len(alias.heads)
        rows.append(DraftRow(alias.text, name, gender, alias.section, uses, line, context, heading))
    # Leave out any phrase that the resolver would not match as an alias.
    cast = [CastRow(row.alias, row.character, row.gender, row.section) for row in rows]
    found = Draft(tree, headings_of(doc, tree), cast).aliases_found
    return [row for row, cast_row in zip(rows, cast, strict=True) if cast_row in found]


def _named_aliases(doc: Doc, tree: Tree, outline: Outline) -> Iterator[tuple[str, str, _Alias]]:
    """Each alias of each person, after that person's name and gender. No two share a name."""
    entities = Participants(tree, stored.read_clusters(doc))
    ranked = sorted((e for e in entities.clustered if e.heads), key=lambda e: -len(e.heads))
    uses = {entity: uses_of(tree, entity) for entity in ranked}
    all_uses: Counter[str] = Counter()
    for own in uses.values():
        all_uses.update({spelling(phrase): len(heads) for phrase, heads in own.nouns.items()})
    least_mentions = min(_MOST_MENTIONS_NEEDED, len(tree) // _WORDS_PER_MENTION)
    narrator_aliases = _narrator_aliases(entities, outline, len(doc))
    taken: set[tuple[str, str]] = set()
    names: Counter[str] = Counter()
    for entity in ranked:
        character = describe(tree, entity)
        aliases = [_Alias(name, "", heads) for name, heads in uses[entity].names.items()]
        if len(entity.heads) >= least_mentions:
            aliases += _descriptions(tree, character, uses[entity], all_uses)
        aliases += narrator_aliases.get(entity, [])
        aliases = [each for each in aliases if (spelling(each.text), each.section) not in taken]
        if aliases and character.person and character.gender != "they":
            taken.update((spelling(each.text), each.section) for each in aliases)
            name = _unique_name(character, names)
            yield from ((name, character.gender or "", each) for each in aliases)


def _unique_name(character: Character, names: Counter[str]) -> str:
    """The character's name, numbered if it is in `names` already, as in "Jo (2)". It is added."""
    name = "narrator" if character.name == "I" else character.name
    names[name.casefold()] += 1
    count = names[name.casefold()]
    return f"{name} ({count})" if count > 1 else name


def _descriptions(
    tree: Tree, character: Character, uses: Uses, all_uses: Counter[str]
) -> Iterator[_Alias]:
    """The descriptions, such as "the Professor", that nearly always mean this character."""
    for phrase, heads in uses.nouns.items():
        is_own = len(heads) >= max(_LEAST_USES, _LEAST_SHARE * all_uses[spelling(phrase)])
        if is_own and phrase in character.aliases and not tree.dependents(heads[0], ("poss",)):
            has_article = any(tree.lower[word] == "the" for word in tree.children[heads[0]])
            yield _Alias(f"the {phrase}" if has_article else phrase, "", heads)


def _narrator_aliases(
    entities: Participants, outline: Outline, tokens: int
) -> dict[Participant, list[_Alias]]:
    """Each narrator's "I": one alias for each run of sections if the text has several narrators."""
    narrated = _first_persons_by_section(entities, outline, tokens)
    narrators = {narrator for narrator, _ in narrated.values()}
    if len(narrators) == 1:
        words = [word for _, own in narrated.values() for word in own]
        return {narrators.pop(): [_Alias("I", "", words)]}
    aliases: dict[Participant, list[_Alias]] = {}
    for narrator in narrators:
        for run in place_ranges(place for place in narrated if narrated[place][0] is narrator):
            words = [word for place in run for word in narrated[place][1]]
            aliases.setdefault(narrator, []).append(_Alias("I", range_name(run), words))
    return aliases


def _first_persons_by_section(
    entities: Participants, outline: Outline, tokens: int
) -> dict[int, tuple[Participant, list[int]]]:
    """For the place of each section that has a narrator, the narrator and the words "I"."""
    tree, sections = entities.tree, outline["sections"]
    quoted = bytearray(tokens)
    for start, end, *_ in outline["quotes"]:
        quoted[start:end] = b"\1" * (end - start)
    starts = [start for start, *_ in sections]
    found: dict[int, tuple[Participant, list[int]]] = {}
    for word, token in enumerate(tree.index):
        if tree.lower[word] in I_FORMS and not quoted[token] and (person := entities.known(word)):
            place = bisect_right(starts, token) - 1
            *_, narrator = sections[place]
            if narrator is not None:
                found.setdefault(place, (person, []))[1].append(word)
    return found
