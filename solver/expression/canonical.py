"""One form for trees that differ only in the order of the terms of a sum or the factors of a product."""

from collections.abc import Iterator

from solver.expression.operators import OPERATORS
from solver.expression.tree import Number, Operation, Tree


def canonical(tree: Tree) -> str:
    if isinstance(tree, Number):
        return str(tree.value)
    if OPERATORS[tree.operator].commutes:
        operands = sorted(map(canonical, chain(tree, tree.operator)))
    else:
        operands = [canonical(tree.left), canonical(tree.right)]
    return f"({tree.operator} {' '.join(operands)})"


def chain(tree: Tree, operator: str) -> Iterator[Tree]:
    """The operands of a run of one operator, however it is bracketed."""
    if isinstance(tree, Operation) and tree.operator == operator:
        yield from chain(tree.left, operator)
        yield from chain(tree.right, operator)
    else:
        yield tree
