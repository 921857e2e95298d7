"""Between trees and the decoder's choices."""

import re
from collections.abc import Sequence
from fractions import Fraction

from solver.expression import Number, Tree, format_number, from_prefix, walk
from solver.inputs.encoding import Encoded
from solver.text import Quantity, Reading


def to_choices(tree: Tree, encoded: Encoded, operators: Sequence[str]) -> list[int]:
    return [
        encoded.choice_of[node.value] if isinstance(node, Number) else operators.index(node.operator)
        for node in walk(tree)
    ]


def to_tree(choices: Sequence[int], encoded: Encoded, reading: Reading, operators: Sequence[str]) -> Tree:
    values = {choice: value for value, choice in encoded.choice_of.items()}
    used: set[int] = set()
    return from_prefix(
        operators[choice] if choice < len(operators) else _leaf(values[choice], reading, used)
        for choice in choices
    )


def _leaf(value: Fraction, reading: Reading, used: set[int]) -> Number:
    """A picked value's source is an unused quantity, else a prompt, a used quantity or a constant."""
    equal = [n for n, quantity in enumerate(reading.quantities) if quantity.value == value]
    equal.sort(key=lambda n: (n in used, reading.quantities[n].spelled))
    if not equal or equal[0] in used:
        for n, prompt in enumerate(reading.prompts):
            for quantity in prompt.quantities:
                if quantity.value == value:
                    return Number(value, _label(quantity), "prompt", n)
        if not equal or value == 1:
            return Number(value)
    used.add(equal[0])
    return Number(value, _label(reading.quantities[equal[0]]), "text", equal[0])


def _label(quantity: Quantity) -> str:
    if quantity.form in ("percent", "discount"):
        percent = format_number(quantity.value * 100)
        return "" if "/" in percent else f"{percent}%"
    if quantity.form == "fraction":
        as_typed = re.fullmatch(r"\(? ?([0-9]+) ?/ ?([0-9]+) ?\)?", quantity.text)
        return "/".join(as_typed.groups()) if as_typed else str(quantity.value)
    return ""
