"""Composes the steps of a worked solution into one tree."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod

from solver.corpora.records import UNREADABLE, value_of
from solver.corpora.targets.rounding import DIVISIONS, asks_for, is_inexact
from solver.corpora.twins.numerals import mentioned_numbers
from solver.expression import Operation, Tree, canonical, leaves

AMBIGUOUS = "steps compose in several ways"
LOOSE_STEP = "a step does not feed the result"
MAX_READINGS = 512


def compose(steps: Sequence[Tree | None], text: str) -> tuple[Tree | None, str]:
    """The tree, or None and why.

    A number equal to an earlier result is that result. If the text has it too, it may be either:
    the one reading wins in which every step feeds the last, with the fewest results used.
    """
    trees = [step for step in steps if step is not None]
    results = [value_of(tree) for tree in trees]
    if not trees or len(trees) < len(steps) or None in results:
        return None, UNREADABLE
    in_text = mentioned_numbers(text)
    choices: list[list[int | None]] = []
    for position, tree in enumerate(trees):
        for leaf in leaves(tree):
            earlier: list[int | None] = [k for k in range(position) if results[k] == leaf.value]
            choices.append([*earlier, None] if leaf.value in in_text or not earlier else earlier)
    if prod(map(len, choices)) > MAX_READINGS:
        return None, AMBIGUOUS
    # Steps only look back, so all feed the last one exactly when each of the others is used.
    readings = [links for links in product(*choices) if len(set(links) - {None}) == len(trees) - 1]
    if not readings:
        return None, LOOSE_STEP
    most_plain = max(links.count(None) for links in readings)
    composed = {_composed(trees, iter(links)) for links in readings if links.count(None) == most_plain}
    if len({canonical(tree) for tree in composed}) > 1:
        return None, AMBIGUOUS
    return min(composed, key=repr), ""


def _composed(steps: list[Tree], links: Iterator[int | None]) -> Tree:
    done: list[Tree] = []

    def linked(tree: Tree) -> Tree:
        if isinstance(tree, Operation):
            return Operation(tree.operator, linked(tree.left), linked(tree.right))
        link = next(links)
        return tree if link is None else done[link]

    for step in steps:
        done.append(linked(step))
    return done[-1]


def with_rounding(steps: Sequence[Tree], answer: Fraction | None, text: str) -> list[Tree]:
    """Rounds each division whose result the later steps, or the answer, only take up rounded."""
    result = list(steps)
    for position, step in enumerate(steps):
        if isinstance(step, Operation) and is_inexact(step):
            later = {leaf.value for other in steps[position + 1 :] for leaf in leaves(other)}
            taken = {answer, *(later - mentioned_numbers(text))}
            ways = [replace(step, operator=name) for name in DIVISIONS if asks_for(name, text)]
            ways = [way for way in ways if value_of(way) in taken]
            if len(ways) == 1 and value_of(step) not in {answer, *later}:
                result[position] = ways[0]
    return result
