"""Searches for short expressions that give an answer, for problems that come without a solution.

The search works back from the answer: with one operand chosen, + − × ÷ tell what the other must be.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from solver.errors import ExpressionError
from solver.expression import OPERATORS, Number, Operation, Tree

MAX_NUMBERS = 12  # later ones are not tried
MAX_LEAVES = 5
MAX_CONSTANTS = 2  # in one expression
MAX_STEPS = 30_000  # bounds the work by count, so that the result is the same on every machine
MAX_EXPONENT = 3

_PRIME = 2**61 - 1
_INVERTIBLE = ("+", "-", "*", "/")


class _Found(NamedTuple):
    value: Fraction
    tree: Tree
    used: int  # one bit for each of the text's numbers
    constants: int
    shape: int  # its value with arbitrary numbers put in: equal for a + b − c and a − c + b


def expressions_for(
    answer: Fraction,
    numbers: Sequence[Fraction],
    constants: Collection[Fraction] = (),
    operators: Collection[str] = _INVERTIBLE,
    limit: int = 10,
) -> list[Tree]:
    """Up to `limit` trees whose value is exactly `answer`: the shortest first, then by fewest constants.

    Each of `numbers` is used at most once, and no step is negative or zero unless it is the last. No two
    trees are rearrangements of each other, so a single result means that the answer has one explanation.
    Operators other than + − × ÷ are tried on two numbers, or as the last step on three. The work is bounded:
    with many numbers and constants, an expression of four or five leaves may be missed.
    """
    search = _Search(numbers[:MAX_NUMBERS], constants, operators)
    trees: dict[int, Tree] = {}
    longest = min(MAX_LEAVES, len(numbers) + (MAX_CONSTANTS if constants else 0))
    for size in range(1, longest + 1):
        if len(trees) >= limit:
            break
        candidates = [*search.giving(answer, size, 0, 0), *(search.rounding_to(answer) if size == 3 else ())]
        for found in sorted(candidates, key=lambda found: found.constants):
            if found.used:
                trees.setdefault(found.shape, found.tree)
    return list(trees.values())[:limit]


class _Search:
    def __init__(
        self, numbers: Sequence[Fraction], constants: Collection[Fraction], operators: Collection[str]
    ) -> None:
        self.operators = [name for name in OPERATORS if name in operators]
        self.steps = 0
        singles = [
            _Found(n, Number(n), 1 << k, 0, pow(3, hash(n) + 1000, _PRIME)) for k, n in enumerate(numbers)
        ]
        singles += [_Found(c, Number(c), 0, 1, hash(c)) for c in sorted(constants)]
        singles = [single for single in singles if single.value > 0]
        joined = (_joined(name, a, b) for a, b, name in product(singles, singles, self.operators))
        pairs = {(pair.shape, pair.used): pair for pair in reversed([p for p in joined if p])}
        self.operands = {1: singles, 2: [pair for pair in reversed(pairs.values()) if pair.value > 0]}
        self.by_value: defaultdict[tuple[int, Fraction], list[_Found]] = defaultdict(list)
        for size, operands in ((1, singles), (2, list(pairs.values()))):
            for operand in operands:
                self.by_value[size, operand.value].append(operand)

    def giving(self, target: Fraction, size: int, used: int, constants: int) -> Iterator[_Found]:
        """Expressions of `size` leaves, given what the rest of the tree has taken."""
        if size <= 2:
            yield from (f for f in self.by_value.get((size, target), ()) if _is_free(f, used, constants))
            return
        for known_size in range(1, size // 2 + 1):
            for known in self.operands[known_size]:
                if self.steps > MAX_STEPS:
                    return
                if not _is_free(known, used, constants):
                    continue
                taken = used | known.used, constants + known.constants
                for name, needed, known_first in self._inverses(target, known.value):
                    self.steps += 1
                    for other in self.giving(needed, size - known_size, *taken):
                        self.steps += 1
                        if found := _joined(name, *((known, other) if known_first else (other, known))):
                            yield found

    def rounding_to(self, target: Fraction) -> Iterator[_Found]:
        """Three of the text's numbers under an operator that cannot be worked backwards."""
        names = [name for name in self.operators if name not in _INVERTIBLE]
        singles, pairs = ([f for f in self.operands[size] if not f.constants] for size in (1, 2))
        for step, (pair, single, name) in enumerate(product(pairs, singles, names)):
            if step > MAX_STEPS // 4:
                return
            for found in (_joined(name, pair, single), _joined(name, single, pair)):
                if found and found.value == target:
                    yield found

    def _inverses(self, target: Fraction, known: Fraction) -> Iterator[tuple[str, Fraction, bool]]:
        options = [("+", target - known, False), ("-", target + known, False), ("-", known - target, True)]
        if target:
            options += [("*", target / known, False), ("/", target * known, False)]
            options += [("/", known / target, True)]
        return (option for option in options if option[1].numerator > 0 and option[0] in self.operators)


def _is_free(found: _Found, used: int, constants: int) -> bool:
    return not found.used & used and found.constants + constants <= MAX_CONSTANTS


def _joined(name: str, left: _Found, right: _Found) -> _Found | None:
    if left.used & right.used or not left.used | right.used:
        return None
    if name in ("floor", "ceil") and (left.value < right.value or not left.value % right.value):
        return None
    if (name == "mod" and left.value < right.value) or (name == "^" and right.value > MAX_EXPONENT):
        return None
    try:
        value, approximate = OPERATORS[name].apply(left.value, right.value)
    except ExpressionError:
        return None
    if approximate:
        return None
    tree, shape = Operation(name, left.tree, right.tree), _shape(name, left.shape, right.shape)
    return _Found(value, tree, left.used | right.used, left.constants + right.constants, shape)


def _shape(name: str, left: int, right: int) -> int:
    if name == "/":
        return left * pow(right or 1, -1, _PRIME) % _PRIME
    if name in _INVERTIBLE:
        return {"+": left + right, "-": left - right, "*": left * right}[name] % _PRIME
    mark = 5 + list(OPERATORS).index(name)
    if OPERATORS[name].commutes:  # and associates, as this does
        return ((left + mark) * (right + mark) - mark) % _PRIME
    return hash((mark, left, right)) % _PRIME
