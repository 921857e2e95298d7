"""The expression tree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from solver.errors import ExpressionError

Origin = Literal["text", "prompt", "constant"]


@dataclass(frozen=True)
class Number:
    """A leaf. Leaves of the same value are equal, wherever they came from."""

    value: Fraction
    label: str = field(default="", compare=False)  # how to print it, such as "20%"; empty for the plain form
    origin: Origin = field(default="constant", compare=False)
    index: int | None = field(default=None, compare=False)  # into the reading's quantities, or its prompts


@dataclass(frozen=True)
class Operation:
    operator: str
    left: Tree
    right: Tree


Tree = Number | Operation


def walk(tree: Tree) -> Iterator[Tree]:
    """Every node, in prefix order."""
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Operation):
            pending += [node.right, node.left]


def leaves(tree: Tree) -> list[Number]:
    return [node for node in walk(tree) if isinstance(node, Number)]


def from_prefix(tokens: Iterable[str | Number]) -> Tree:
    stack: list[Tree] = []
    for token in reversed(list(tokens)):
        if isinstance(token, Number):
            stack.append(token)
        elif len(stack) < 2:
            raise ExpressionError(f"The operator {token} lacks an operand.")
        else:
            stack.append(Operation(token, stack.pop(), stack.pop()))
    if len(stack) != 1:
        raise ExpressionError("The tokens do not form one tree.")
    return stack[0]
