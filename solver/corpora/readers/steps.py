"""Composes the steps of a worked solution into one tree."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from solver.corpora.records import UNREADABLE, value_of
from solver.corpora.twins.numerals import mentioned_numbers
from solver.expression import Number, Operation, Tree, leaves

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
    if len({_unordered(tree) for tree in composed}) > 1:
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


def _unordered(tree: Tree) -> str:
    """The same for trees that differ only in the order of a sum or a product."""
    if isinstance(tree, Number):
        return str(tree.value)
    if tree.operator in "+*":
        return f"({tree.operator.join(sorted(map(_unordered, _chain(tree, tree.operator))))})"
    return f"({_unordered(tree.left)}{tree.operator}{_unordered(tree.right)})"


def _chain(tree: Tree, operator: str) -> list[Tree]:
    if isinstance(tree, Operation) and tree.operator == operator:
        return _chain(tree.left, operator) + _chain(tree.right, operator)
    return [tree]
