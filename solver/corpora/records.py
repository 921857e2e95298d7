"""The records that every data set is read into."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from solver.errors import ExpressionError
from solver.expression import Tree, evaluate, is_right, parse

NO_ANSWER = "no single numeric answer"
UNREADABLE = "unreadable equation"
WRONG_EQUATION = "equation misses the answer"


@dataclass(frozen=True)
class Problem:
    id: str
    text: str
    language: str
    answer: Fraction
    expression: Tree | None  # its leaves are plain values; None where the data gives no usable equation
    source: str
    kind: str = ""
    pair: str = ""  # the same for a problem's Chinese and English versions


@dataclass(frozen=True)
class Split:
    problems: list[Problem]
    dropped: dict[str, int]  # reason: rows
    files: dict[str, str]  # path in the data folder: git blob hash of the copy that was read


@dataclass(frozen=True)
class TestSet:
    __test__ = False  # or pytest tries to collect it

    name: str
    language: str
    problems: list[Problem]
    hash: str  # of the ids, texts and answers


@dataclass(frozen=True)
class Row:
    """One published row, as a reader hands it on."""

    key: str  # unique and stable within its data set
    text: str
    answer: Fraction | None = None  # a row without one is of no use in any split
    expression: Tree | None = None
    flaw: str = ""  # why it cannot be trained on
    kind: str = ""
    translation: str = ""
    story: str = ""  # rows that share one stay together
    attempt: Tree | None = None  # its equation, where that misses the answer

    def problem(self, source: str, language: str, pairs: str = "") -> Problem:
        """`pairs` names the data set, where it comes in both languages."""
        assert self.answer is not None
        pair = f"{pairs}/{self.key}" if pairs else ""
        name = f"{source}/{self.key}"
        return Problem(name, self.text, language, self.answer, self.expression, source, self.kind, pair)

    def flawed(self, reason: str) -> Row:
        """The first flaw found is the one that is counted."""
        return replace(self, flaw=self.flaw or reason)

    def translated(self) -> Row:
        return replace(self, text=self.translation, translation=self.text)


def read_tree(text: str, names: dict[str, Tree] | None = None) -> Tree | None:
    try:
        return parse(text, names)
    except ExpressionError:
        return None


def value_of(tree: Tree | None) -> Fraction | None:
    try:
        return None if tree is None else evaluate(tree)
    except ExpressionError:
        return None


@lru_cache(maxsize=10_000)  # answers repeat a lot
def read_value(text: str) -> Fraction | None:
    return value_of(read_tree(text))


def checked_row(
    key: str, text: str, answer: Fraction | None, tree: Tree | None, flaw: str = UNREADABLE
) -> Row:
    """Keeps the tree only if it gives the answer. `flaw` says why there is no tree."""
    if answer is None:
        return Row(key, text, flaw=NO_ANSWER)
    if tree is None:
        return Row(key, text, answer, flaw=flaw)
    value = value_of(tree)
    if value is None or not is_right(value, answer):
        return Row(key, text, answer, flaw=WRONG_EQUATION, attempt=tree)
    return Row(key, text, answer, tree)
