"""Finds the rounded quotient, remainder, common factor or common multiple that a data set does not write.

Small whole numbers often agree by chance, so the text's wording must ask for the operator as well.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from solver.corpora.records import Row, value_of
from solver.corpora.twins.numerals import digit_numbers
from solver.expression import Number, Operation, Tree, leaves, walk

DIVISIONS = ("floor", "ceil", "mod")
FACTORS = ("gcd", "lcm")

_EVENLY = (
    r"equal|same|identical|left|even|every|together|divi[sd]|factor|multiple|exact|[gl] ?\.? ?c|h ?\.? ?c"
    "|平均|正好|恰好|刚好|整|同样|相同|相等|公[因约倍]|每|剩|余|同时|正方"
)
_WORDING = {  # every pattern of an operator must be found
    "floor": [
        r"\b(?:full|complete(?:ly)?|whole|at most|maximum|greatest|largest|afford|round(?:ed|ing)? down)\b"
        r"|how many [^.?]{0,60}\b(?:can|could|able to|fill)\b"
        "|最多|至多|装满|去尾|(?:可以?|能|够)[^，。,]{0,12}(?:多少|几)"
    ],
    "ceil": [
        r"\b(?:at least|minimum|fewest|least|round(?:ed|ing)? up)\b"
        r"|how many (?!hours|minutes|seconds)[^.?]{0,80}\b(?:need|require|must|take|have to|should)"
        "|至少|最少|才能|进一|[需要][^，。,]{0,8}(?:多少|几)"
    ],
    "mod": [r"\b(?:left|leftovers?|remain(?:s|ing|der)?|extra|last)\b|剩|余"],
    "gcd": [
        r"greatest|largest|maximum|longest|biggest|highest|\bmost\b"
        r"|g ?\.? ?c ?\.? ?[df]\b|h ?\.? ?c ?\.? ?f\b|最[大多长]",
        _EVENLY,
    ],
    "lcm": [
        r"least|smallest|minimum|fewest|lowest|shortest|\bnext\b|again|l ?\.? ?c ?\.? ?m\b"
        "|最[小少短]|至少|再次|下一?次|又",
        _EVENLY,
    ],
}


def asks_for(operator: str, text: str) -> bool:
    return all(re.search(pattern, text, re.IGNORECASE) for pattern in _WORDING.get(operator, ()))


def is_supported(tree: Tree, text: str) -> bool:
    return all(asks_for(node.operator, text) for node in walk(tree) if isinstance(node, Operation))


def divided(operator: str, left: Tree, right: Tree) -> Operation:
    """Where nothing is rounded off, the plain division is the target."""
    plain = Operation("/", left, right)
    return plain if operator != "mod" and not is_inexact(plain) else Operation(operator, left, right)


def plain_where_exact(tree: Tree) -> Tree:
    if isinstance(tree, Number):
        return tree
    build = divided if tree.operator in DIVISIONS else Operation
    return build(tree.operator, plain_where_exact(tree.left), plain_where_exact(tree.right))


def rounded(operator: str, tree: Tree) -> Tree | None:
    """floor(tree) or ceil(tree); None where a fraction is rounded that is no quotient."""
    if isinstance(tree, Operation) and tree.operator == "/":
        return divided(operator, tree.left, tree.right)
    value = value_of(tree)
    return tree if value is not None and value.denominator == 1 else None


def is_inexact(tree: Tree) -> bool:
    """Whether it is a division that leaves a remainder."""
    value = value_of(tree) if isinstance(tree, Operation) and tree.operator == "/" else None
    return value is not None and value.denominator != 1


def relabelled(row: Row) -> Row:
    """The row with a new expression, if it lacks one over its text's numbers and exactly one fits."""
    if row.answer is None or row.answer <= 0:
        return row
    if isinstance(row.expression, Operation):
        tree = _with_common_factors(row.expression, row.text)
        return row if tree is row.expression else replace(row, expression=tree)
    candidates: Iterable[Tree] = _roundings(row.attempt) if row.attempt else ()
    # Only for a bare answer: where a longer working failed to read, one operation fits mostly by chance.
    if row.expression and row.answer not in digit_numbers(row.text):
        candidates = _single_operations(digit_numbers(row.text))
    found = [tree for tree in candidates if value_of(tree) == row.answer and is_supported(tree, row.text)]
    return replace(row, expression=found[0], flaw="") if len(found) == 1 else row


def _roundings(tree: Tree) -> Iterator[Tree]:
    """The tree with one of its divisions rounded, in every way."""
    if isinstance(tree, Operation):
        if is_inexact(tree):
            yield from (replace(tree, operator=operator) for operator in DIVISIONS)
        yield from (replace(tree, left=left) for left in _roundings(tree.left))
        yield from (replace(tree, right=right) for right in _roundings(tree.right))


def _single_operations(numbers: set[Fraction]) -> Iterator[Tree]:
    if len(numbers) == 2:
        quotient = Operation("/", Number(max(numbers)), Number(min(numbers)))
        yield from _roundings(quotient)
    yield from _common_factors(numbers)


def _common_factors(numbers: set[Fraction]) -> Iterator[Tree]:
    operands: list[Tree] = [Number(number) for number in sorted(numbers) if number > 1]
    if 2 <= len(operands) <= 4:
        trees = (reduce(partial(Operation, operator), operands) for operator in FACTORS)
        yield from (tree for tree in trees if value_of(tree) not in (None, 1))


def _with_common_factors(tree: Operation, text: str) -> Tree:
    """Chinese sets write the least common multiple of 4 and 6 as 2 × 2 × 3, perhaps with 1 added."""
    if tree.operator not in ("*", "+", "-") or not any(asks_for(operator, text) for operator in FACTORS):
        return tree
    numbers = digit_numbers(text)
    product = tree if tree.operator == "*" else tree.left
    if isinstance(product, Number) or {leaf.value for leaf in leaves(product)} <= numbers:
        return tree
    if any(isinstance(node, Operation) and node.operator != "*" for node in walk(product)):
        return tree
    added = set() if product is tree else {leaf.value for leaf in leaves(tree.right)}
    for common in (*_common_factors(numbers - added), *_common_factors(numbers)):
        if value_of(common) == value_of(product) and is_supported(common, text):
            return common if product is tree else replace(tree, left=common)
    return tree
