"""Whether two solutions say the same."""

from collections.abc import Iterator

from solver.answer_form import show_answer
from solver.expression import Number, Operation, Tree
from solver.solution import Solution


def answers_agree(first: Solution, second: Solution) -> bool:
    """Exactly equal, or the same percentage: one tree may give 0.85 and the other 85."""
    meanings = {show_answer(solution.tree, solution.reading).meaning for solution in (first, second)}
    return first.answer == second.answer or len(meanings) == 1


def trees_agree(first: Tree, second: Tree) -> bool:
    """Equal up to the order of the terms in a sum and of the factors in a product."""
    return _canonical(first) == _canonical(second)


def _canonical(tree: Tree) -> str:
    if isinstance(tree, Number):
        return str(tree.value)
    if tree.operator in "+*":
        operands = sorted(map(_canonical, _chain(tree, tree.operator)))
    else:
        operands = [_canonical(tree.left), _canonical(tree.right)]
    return f"({tree.operator} {' '.join(operands)})"


def _chain(tree: Tree, operator: str) -> Iterator[Tree]:
    if isinstance(tree, Operation) and tree.operator == operator:
        yield from _chain(tree.left, operator)
        yield from _chain(tree.right, operator)
    else:
        yield tree
