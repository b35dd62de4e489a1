"""A cast file for the user to correct, from the characters that the resolver has found."""

from bisect import bisect_right
from collections import Counter
from typing import NamedTuple

from spacy.tokens import Doc

from narrative_spacy.components import stored
from narrative_spacy.coref.cast.cast_table import CastRow, spelling
from narrative_spacy.coref.cast.narrators import headings_of
from narrative_spacy.coref.rules import Draft
from narrative_spacy.english.pronouns import I_FORMS
from narrative_spacy.extraction.characters import describe, uses_of
from narrative_spacy.extraction.participants import Participant, Participants
from narrative_spacy.parsing.repairs import tree_of

_LEAST_USES, _SOLE_SHARE = 3, 0.8
"""A description is an alias if it is used this often, and this share of its uses is for one."""
_LEAST_FOR_NAMELESS = 10
"""Mentions of a character with no alias but descriptions, in a text with a hundred times that."""
_CONTEXT = 8


class DraftRow(NamedTuple):
    alias: str
    character: str
    gender: str
    section: str
    uses: int
    line: int
    """Where the alias first stands, with its `context`."""
    context: str


HEADER = ("alias", "character", "gender", "section", "count", "first_line", "first_context")


def draft_cast(doc: Doc) -> list[DraftRow]:
    """The people of a processed `Doc`, most mentioned first, each alias for one of them only."""
    tree = tree_of(doc)
    entities = Participants(tree, stored.read_clusters(doc))
    ranked = sorted((e for e in entities.clustered if e.heads), key=lambda e: -len(e.heads))
    uses = {entity: uses_of(tree, entity) for entity in ranked}
    everywhere: Counter[str] = Counter()
    for own in uses.values():
        everywhere.update({spelling(phrase): len(heads) for phrase, heads in own.nouns.items()})
    breaks = [place for place, character in enumerate(doc.text) if character == "\n"]
    least = min(_LEAST_FOR_NAMELESS, len(tree) // 1000)
    rows: list[DraftRow] = []
    taken: set[tuple[str, str]] = set()
    names: Counter[str] = Counter()
    narrations = _narrations(doc, entities)
    for entity in ranked:
        character = describe(tree, entity)
        aliases = [(name, "", heads) for name, heads in uses[entity].names.items()]
        for phrase, heads in uses[entity].nouns.items() if len(entity.heads) >= least else ():
            sole = len(heads) >= max(_LEAST_USES, _SOLE_SHARE * everywhere[spelling(phrase)])
            if sole and not tree.dependents(heads[0], ("poss",)) and phrase in character.aliases:
                article = "the " * any(tree.lower[w] == "the" for w in tree.children[heads[0]])
                aliases.append((article + phrase, "", heads))
        aliases += [("I", section, heads) for section, heads in narrations.get(entity, {}).items()]
        aliases = [each for each in aliases if (spelling(each[0]), each[1]) not in taken]
        if not aliases or not character.person or character.gender == "they":
            continue
        name = "narrator" if character.name == "I" else character.name
        names[name.casefold()] += 1
        name += f" ({count})" if (count := names[name.casefold()]) > 1 else ""
        for alias, section, heads in aliases:
            taken.add((spelling(alias), section))
            first = tree.index[min(heads)]
            context = " ".join(doc[max(0, first - _CONTEXT) : first + _CONTEXT].text.split())
            line = 1 + bisect_right(breaks, doc[first].idx)
            gender = character.gender or ""
            rows.append(DraftRow(alias, name, gender, section, len(heads), line, context))
    # A phrase that the resolver would not take for an alias is no use in the file.
    cast = [CastRow(*row[:4]) for row in rows]
    found = Draft(tree, headings_of(doc, tree), cast).aliases_found
    return [row for row, alias in zip(rows, cast, strict=True) if alias in found]


def _narrations(doc: Doc, entities: Participants) -> dict[Participant, dict[str, list[int]]]:
    """Each narrator's "I" outside quotations, by section where the text has several narrators."""
    tree, outline = entities.tree, stored.read_outline(doc)
    quoted = bytearray(len(doc))
    for start, end, *_ in outline["quotes"]:
        quoted[start:end] = b"\1" * (end - start)
    starts = [start for start, *_ in outline["sections"]]
    told: dict[int, tuple[Participant, list[int]]] = {}
    for word, token in enumerate(tree.index):
        if tree.lower[word] in I_FORMS and not quoted[token] and (teller := entities.known(word)):
            told.setdefault(bisect_right(starts, token) - 1, (teller, []))[1].append(word)
    several = len({teller for teller, _ in told.values()}) > 1
    found: dict[Participant, dict[str, list[int]]] = {}
    for number, (teller, words) in told.items():
        found.setdefault(teller, {}).setdefault(str(number) if several else "", []).extend(words)
    return found
