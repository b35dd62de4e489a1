"""Pair opening and closing quotation marks at the lowest total cost, by dynamic programming.

A pair is allowed only within the reach of both its marks, and a quotation without a closing mark
ends with its paragraph. A misread mark therefore affects only the text near it.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from narrative_spacy.coref.dialogue.quote_marks import (
    SPACING_WEIGHT,
    STRAY_COST,
    UNCLOSED_COST,
    Mark,
    is_mark,
)
from narrative_spacy.parsing.tree import Tree

_CROSSING_COST = 1.0
"""The cost of passing a paragraph's end with no new opening mark, as quoted verse does."""
_INNER_MARK_COST = 1.25
"""The cost of each mark of a pair inside a pair of the same family: “He said “no” to me.”"""
_MOST_IGNORED = 2 * STRAY_COST
"""The search for a closing mark ends once the marks that it has passed over cost this much."""


class Pair(NamedTuple):
    opening: int
    closing: int | None


class _Reading(NamedTuple):
    """One way to read a mark, and the marks inside the quotation that it opens."""

    cost: float
    next_mark: int
    """The number of the first mark that is still to be read."""
    pair: Pair | None


def pair_marks(tree: Tree, marks: list[Mark]) -> list[Pair]:
    """The words that open and close each quotation, in text order. `marks` are of one family."""
    inside_costs = _inside_costs(tree, marks)
    cost_from = [0.0] * (len(marks) + 1)
    best: dict[int, _Reading] = {}
    for number in reversed(range(len(marks))):
        best[number] = min(
            _readings(tree, marks, number, inside_costs),
            key=lambda reading: reading.cost + cost_from[reading.next_mark],
        )
        cost_from[number] = best[number].cost + cost_from[best[number].next_mark]
    pairs, number = [], 0
    while number < len(marks):
        _, number, pair = best[number]
        if pair:
            pairs.append(pair)
    return pairs


def _inside_costs(tree: Tree, marks: list[Mark]) -> list[float]:
    """The cost of each mark if it lies inside a quotation of its own family.

    It is lower for two marks whose spacing shows them to be a pair.
    """
    costs = [mark.ignoring_cost for mark in marks]
    for number, (one, other) in enumerate(pairwise(marks)):
        is_pair = min(one.closing_cost, other.opening_cost) >= SPACING_WEIGHT
        if is_pair and tree.paragraph[one.word] == tree.paragraph[other.word]:
            for inner in (number, number + 1):
                costs[inner] = min(costs[inner], _INNER_MARK_COST)
    return costs


def _readings(
    tree: Tree, marks: list[Mark], number: int, inside_costs: list[float]
) -> Iterator[_Reading]:
    """Each way to read a mark that stands outside any quotation. The first wins a tie."""
    mark, paragraph = marks[number], tree.paragraph
    yield _Reading(mark.ignoring_cost, number + 1, None)
    if mark.opening_cost > STRAY_COST + mark.ignoring_cost:
        return  # it is cheaper to ignore both this mark and any closing one
    unclosed = Pair(mark.word, None)
    ignored = 0.0
    for later in range(number + 1, len(marks)):
        other = marks[later]
        cost, length = mark.opening_cost + ignored, other.word - mark.word
        if ignored >= _MOST_IGNORED or length > mark.reach:
            break
        if paragraph[other.word] == paragraph[mark.word]:
            if length <= other.reach:
                yield _Reading(cost + other.closing_cost, later + 1, Pair(mark.word, other.word))
        elif _reopens(tree, mark, other):
            yield _Reading(cost, later, unclosed)
            break
        elif length > mark.reach_across_paragraphs:
            break
        elif length <= other.reach_across_paragraphs:
            cost += other.closing_cost + _CROSSING_COST
            yield _Reading(cost, later + 1, Pair(mark.word, other.word))
        ignored += other.ignoring_cost if later == number + 1 else inside_costs[later]
    yield _Reading(mark.opening_cost + UNCLOSED_COST, number + 1, unclosed)


def _reopens(tree: Tree, mark: Mark, other: Mark) -> bool:
    """Whether `other` opens the paragraph after that of `mark`, alone or after an outer mark."""
    own = tree.paragraph[mark.word]
    before = other.word - 1
    if tree.paragraph[before] != own and is_mark(tree.text[before]):
        before -= 1
    return tree.paragraph[before] == own and not other.opening_cost
