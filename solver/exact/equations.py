"""Solve a linear equation as a pupil does, so that the tree of the answer is the working."""

from solver.errors import ExpressionError, RefusedProblem
from solver.exact import refusals
from solver.exact.terms import ONE, ZERO, Unknown, substitute, unknowns
from solver.expression import Number, Operation, Tree, evaluate, walk

_INVERSE = {"+": "-", "-": "+", "*": "/", "/": "*"}
_Terms = list[tuple[int, Tree]]  # each with its sign


def isolate(left: Tree, right: Tree) -> Tree:
    """The expression that the one unknown equals."""
    found = unknowns(left, right)
    if len({unknown.name for unknown in found}) > 1:
        raise RefusedProblem(refusals.SEVERAL_UNKNOWNS)
    for node in (*walk(left), *walk(right)):
        if isinstance(node, Operation) and node.operator == "/" and not unknowns(node.right):
            evaluate(Operation("/", ONE, node.right))  # x ÷ 0 is refused for what it is
    if not unknowns(left):
        left, right = right, left
    answer = _undo(left, right) if len(found) == 1 else None
    answer = answer or _collect(*_cross_multiply(left, right))
    value = Number(evaluate(answer))
    try:
        for side in (left, right):
            evaluate(substitute(side, found[0].name, value))
    except ExpressionError:  # the only candidate makes a divisor 0
        raise RefusedProblem(refusals.NO_SOLUTION) from None
    return answer


def _undo(side: Tree, other: Tree) -> Tree | None:
    """Undo the operations around the unknown, outermost first. None where a 0 makes that impossible."""
    while isinstance(side, Operation):
        if side.operator not in _INVERSE:
            raise RefusedProblem(refusals.NOT_LINEAR)
        on_left = bool(unknowns(side.left))
        inner, known = (side.left, side.right) if on_left else (side.right, side.left)
        if side.operator == "/" and isinstance(other, Operation) and other.operator == "/":  # a proportion
            across, beside = (other.left, other.right) if on_left else (other.right, other.left)
            undone = Operation("/", Operation("*", known, across), beside)
        elif on_left or side.operator in "+*":
            undone = Operation(_INVERSE[side.operator], other, known)
        else:
            undone = Operation(side.operator, known, other)
        if undone.operator == "/" and evaluate(undone.right) == 0:
            return None
        side, other = inner, undone
    return other


def _cross_multiply(left: Tree, right: Tree) -> tuple[Tree, Tree]:
    for _ in range(2):
        if isinstance(left, Operation) and left.operator == "/" and unknowns(left.right):
            if isinstance(right, Operation) and right.operator == "/":
                return Operation("*", left.left, right.right), Operation("*", right.left, left.right)
            right = Operation("*", right, left.right)
            left = left.left
        left, right = right, left
    return left, right


def _collect(left: Tree, right: Tree) -> Tree:
    """Gather the unknown on the side that has more of it, and the numbers on the other."""
    factors, numbers = _expand(Operation("-", left, right))
    slope = evaluate(_total(factors))
    if slope == 0:
        raise RefusedProblem(refusals.NO_SOLUTION if evaluate(_total(numbers)) else refusals.EVERY_SOLUTION)
    if slope < 0:
        return Operation("/", _total(numbers), _total(_negated(factors)))
    return Operation("/", _total(_negated(numbers)), _total(factors))


def _expand(tree: Tree) -> tuple[_Terms, _Terms]:
    """The terms that multiply the unknown, and those that do not."""
    if isinstance(tree, Unknown):
        return [(1, ONE)], []
    if isinstance(tree, Number) or not unknowns(tree):
        return [], [(1, tree)]
    if tree.operator in ("+", "-"):
        (a, b), (c, d) = _expand(tree.left), _expand(tree.right)
        return (a + c, b + d) if tree.operator == "+" else (a + _negated(c), b + _negated(d))
    swap = tree.operator == "*" and not unknowns(tree.left)
    inner, known = (tree.right, tree.left) if swap else (tree.left, tree.right)
    if tree.operator not in ("*", "/") or unknowns(known):
        raise RefusedProblem(refusals.NOT_LINEAR)

    def scaled(terms: _Terms) -> _Terms:
        return [
            (sign, known if term == ONE and tree.operator == "*" else Operation(tree.operator, term, known))
            for sign, term in terms
        ]

    factors, numbers = _expand(inner)
    return scaled(factors), scaled(numbers)


def _negated(terms: _Terms) -> _Terms:
    return [(-sign, term) for sign, term in terms]


def _total(terms: _Terms) -> Tree:
    terms = sorted((term for term in terms if term[1] != ZERO), key=lambda term: -term[0])
    total = terms.pop(0)[1] if terms and terms[0][0] > 0 else ZERO
    for sign, term in terms:
        total = Operation("+" if sign > 0 else "-", total, term)
    return total
