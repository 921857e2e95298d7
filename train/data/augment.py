"""Real rows as people type them, and one spelling for equivalent expressions."""

import dataclasses
import re
from collections.abc import Sequence

from solver.expression import OPERATORS, Number, Operation, Tree, leaves
from solver.text import Quantity, Reading

_PAUSE = re.compile(r"(?<!\d)[,.，。．；;？?！!]|[,.，。．；;？?！!](?!\d)")


def unpunctuated(text: str) -> str:
    return _PAUSE.sub(" ", text)


def spelled_out(reading: Reading) -> Reading:
    """Every quantity marked as written in words, which is all that the model sees of 十二 or twelve."""
    quantities = tuple(dataclasses.replace(quantity, spelled=True) for quantity in reading.quantities)
    return dataclasses.replace(reading, quantities=quantities)


def in_text_order(tree: Tree, quantities: Sequence[Quantity]) -> Tree:
    """Puts the operands of + and × in the order of the text, so that a + b and b + a are one target."""
    if isinstance(tree, Number):
        return tree
    left, right = in_text_order(tree.left, quantities), in_text_order(tree.right, quantities)
    first_left, first_right = _first_place(left, quantities), _first_place(right, quantities)
    if (
        OPERATORS[tree.operator].commutes
        and first_left is not None
        and first_right is not None
        and first_right < first_left
    ):
        left, right = right, left
    return Operation(tree.operator, left, right)


def _first_place(tree: Tree, quantities: Sequence[Quantity]) -> int | None:
    values = {leaf.value for leaf in leaves(tree)}
    return next((n for n, quantity in enumerate(quantities) if quantity.value in values), None)
