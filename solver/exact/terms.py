"""What the grammar builds: trees with two more kinds of leaf, and the answers that come of them."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from solver.expression import Number, Operation, Tree, leaves
from solver.text.units import Unit

Method = Literal["calculation", "equation", "conversion"]
PERCENTAGES = ("percent", "discount", "tenths")  # the forms 85%, 八五折 and 八成五
ZERO, ONE = Number(Fraction(0)), Number(Fraction(1))


@dataclass(frozen=True)
class ExactPart:
    tree: Tree  # its value is the answer, and its steps are the working
    unit: str | None = None
    form: str | None = None  # as in `solver.answer_form.Request`, when the text asks for one
    places: int | None = None  # the decimal places that it was rounded to
    question: str = ""


@dataclass(frozen=True)
class Exact:
    method: Method
    parts: tuple[ExactPart, ...]


# Given a language, works out one question. It runs, and may refuse, only once the whole text has parsed.
Task = Callable[[str], Exact]


@dataclass(frozen=True)
class Unknown(Number):
    """A letter, a blank or a question word. Those of one name stand for one number."""

    name: str = ""
    worded: bool = False  # "what" or 多少, rather than x or □
    form: str | None = None

    @property
    def is_letter(self) -> bool:
        return len(self.name) == 1 and self.name.isascii()


@dataclass(frozen=True)
class Measure(Number):
    """An amount with the units that its spelling may name."""

    amount: Tree = ONE
    units: tuple[Unit, ...] = ()


def constant(value: Fraction | int) -> Number:
    return Number(Fraction(value))


def measures(*trees: Tree) -> list[Measure]:
    return [leaf for tree in trees for leaf in leaves(tree) if isinstance(leaf, Measure)]


def unknowns(*trees: Tree) -> list[Unknown]:
    """Every occurrence, those inside measures included."""
    found = []
    for leaf in (leaf for tree in trees for leaf in leaves(tree)):
        if isinstance(leaf, Measure):
            found += unknowns(leaf.amount)
        elif isinstance(leaf, Unknown):
            found.append(leaf)
    return found


def rewrite(tree: Tree, change: Callable[[Number], Tree]) -> Tree:
    if isinstance(tree, Number):
        return change(tree)
    return Operation(tree.operator, rewrite(tree.left, change), rewrite(tree.right, change))


def substitute(tree: Tree, name: str, value: Tree) -> Tree:
    return rewrite(tree, lambda leaf: value if isinstance(leaf, Unknown) and leaf.name == name else leaf)
