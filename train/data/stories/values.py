"""Draws other values for a story's numbers, such that the story still makes sense.

The numbers keep the order of the examples. Every step of every question keeps its sign, its side of 1,
and stays whole, or a short decimal, where the example's is.
"""

import functools
import operator
from bisect import bisect_right
from collections.abc import Callable
from fractions import Fraction
from random import Random

from solver.expression import OPERATORS, Number, Operation, Tree, decimal_places, evaluate, walk
from train.data.stories.slots import Amount
from train.data.stories.story import Story, expression_slots

ATTEMPTS = 40
TRIES_PER_SLOT = 48
EPSILON = 1e-7

Sizes = dict[str, float]
Condition = Callable[[Sizes], bool]

_IN_FLOATS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}
_ROUNDING = ("floor", "ceil", "mod")


class ValueDrawer:
    def __init__(self, story: Story) -> None:
        # Smallest first: a dividend is then chosen after its divisor, among the values that it divides.
        self._slots = dict(sorted(story.numbers.items(), key=lambda item: item[1].example.value))
        self._conditions: dict[str, list[Condition]] = {letter: [] for letter in self._slots}
        literals = set()
        for question in story.questions:
            # Reversed, a divisor is known not to be zero before anything is divided by it.
            for node in reversed(list(walk(question.expression))):
                if not (letters := expression_slots(node)):
                    literals.add(evaluate(node))
                elif isinstance(node, Operation):
                    has_fraction = any("/" in self._slots[letter].example.text for letter in letters)
                    last = max(letters, key=list(self._slots).index)
                    self._conditions[last].append(_like_example(node, has_fraction))
                    if node.operator not in _IN_FLOATS:
                        self._conditions[last].append(_leaves_something(node))
        # A number equal to a literal would make it ambiguous which of the two a leaf stands for.
        taken = set(map(float, literals))
        self._choices = {
            letter: [amount for amount in slot.choices if amount.size not in taken or amount == slot.example]
            for letter, slot in self._slots.items()
        }

    def draw(self, rng: Random) -> dict[str, Amount]:
        """Later attempts keep more and more of the example values, and the last resort is all of them."""
        for attempt in range(ATTEMPTS):
            if drawn := self._attempt(rng, keep=max(0.0, 1.5 * attempt / ATTEMPTS - 0.5)):
                return drawn
        return {letter: slot.example for letter, slot in self._slots.items()}

    def _attempt(self, rng: Random, keep: float) -> dict[str, Amount] | None:
        drawn: dict[str, Amount] = {}
        sizes: Sizes = {}
        previous = -1.0
        for letter, slot in self._slots.items():
            choices = [slot.example] if rng.random() < keep else self._choices[letter]
            amount = self._pick(letter, choices[bisect_right(choices, previous, key=_size) :], sizes, rng)
            if amount is None:
                return None
            drawn[letter], previous = amount, amount.size
        return drawn

    def _pick(self, letter: str, choices: list[Amount], sizes: Sizes, rng: Random) -> Amount | None:
        start = int(rng.random() * len(choices))
        for amount in (choices[start:] + choices[:start])[:TRIES_PER_SLOT]:
            sizes[letter] = amount.size
            for holds in self._conditions[letter]:
                if not holds(sizes):
                    break
            else:
                return amount
        return None


def _size(amount: Amount) -> float:
    return amount.size


def _like_example(step: Operation, has_fraction: bool) -> Condition:
    example, compute = evaluate(step), _compiled(step)
    if example <= 0:
        low, high = (-EPSILON, EPSILON) if example == 0 else (float("-inf"), -EPSILON)
    else:
        low, high = (EPSILON, 1 - EPSILON) if example < 1 else (1 - EPSILON, float("inf"))
    places = decimal_places(example)
    if places is None or (places and has_fraction):
        return lambda sizes: low < compute(sizes) < high
    scale = 10 ** max(places, 2) if places else 1

    def holds(sizes: Sizes) -> bool:
        value = compute(sizes)
        return low < value < high and (value * scale + EPSILON) % 1 < 2 * EPSILON

    return holds


def _compiled(tree: Tree) -> Callable[[Sizes], float]:
    if isinstance(tree, Number):
        size = float(tree.value)
        return operator.itemgetter(tree.label) if tree.label.isalpha() else lambda _: size
    apply = _IN_FLOATS.get(tree.operator) or functools.partial(_in_fractions, tree.operator)
    left, right = _compiled(tree.left), _compiled(tree.right)
    return lambda sizes: apply(left(sizes), right(sizes))


def _in_fractions(name: str, *operands: float) -> float:
    left, right = (Fraction(operand).limit_denominator(10_000) for operand in operands)
    return float(OPERATORS[name].apply(left, right).value)


def _leaves_something(step: Operation) -> Condition:
    """A division keeps its remainder, or its lack of one. Two numbers keep a common factor, or none."""
    left, right = _compiled(step.left), _compiled(step.right)

    def nature(first: float, second: float) -> tuple[bool, ...]:
        if step.operator in _ROUNDING:
            return (_in_fractions("mod", first, second) > 0,)
        common = _in_fractions("gcd", first, second)
        return common > 1, common < min(first, second)

    example = nature(float(evaluate(step.left)), float(evaluate(step.right)))
    return lambda sizes: nature(left(sizes), right(sizes)) == example
