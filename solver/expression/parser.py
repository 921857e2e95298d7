"""Infix text to a tree, as data sets, people and `to_infix` write it."""

import functools
import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction

from solver.errors import ExpressionError
from solver.expression.operators import OPERATORS, POWER, PRODUCT, SUM, Operator
from solver.expression.tree import Number, Operation, Tree

MAX_TOKENS = 400  # keeps every recursion over a parsed tree within Python's limit
MAX_LENGTH = 2000
MAX_NESTING = 50

_BETWEEN = {sign: operator for operator in OPERATORS.values() for sign in operator.signs}
_CALLS = {operator.call: operator for operator in OPERATORS.values() if operator.call}
_SPELLINGS = str.maketrans("×·÷−–⁄[]{}⌋⌉", "**/--/()()))") | {ord("⌊"): " floor(", ord("⌈"): " ceil("}
_TOKEN = re.compile(
    r"(?P<whole>\d+)(?:\((?P<part>\d+/\d+)\)| +(?P<spaced>\d+/\d+))"  # 1(5/6) and 1 5/6 are mixed numbers
    r"|(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.?\d*|\.\d+)(?P<percent> *%(?! *(?!mod)[\w(]))?"
    r"|(?P<name>[^\W\d]\w*)"
    r"|(?P<symbol>//|\S)"
)
_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_VULGAR = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")


def parse(text: str, names: Mapping[str, Tree] | None = None) -> Tree:
    """`names` gives the meaning of variables such as n0. Raises ExpressionError."""
    if len(text) > MAX_LENGTH:
        raise ExpressionError(f"The expression is longer than {MAX_LENGTH} characters.")
    parser = _Parser(_tokens(text, names or {}))
    tree = parser.sum()
    if parser.pending:
        raise ExpressionError(f"Cannot read the expression {text!r}: an operator or bracket is missing.")
    return tree


def _tokens(text: str, names: Mapping[str, Tree]) -> list[str | Tree]:
    text = _VULGAR.sub(" ", _SUPERSCRIPT.sub(r"^\g<0>", text))
    text = unicodedata.normalize("NFKC", text).translate(_SPELLINGS).replace("**", "^")
    if any(call in text for call in _CALLS) and ", " not in text:
        text = text.replace(",", ", ")  # gcd(12,180) has two numbers
    tokens: list[str | Tree] = []
    for match in _TOKEN.finditer(text):
        if match["whole"]:
            top, bottom = map(int, (match["part"] or match["spaced"]).split("/"))
            if bottom == 0:
                raise ExpressionError("Division by zero.")
            tokens.append(Number(int(match["whole"]) + Fraction(top, bottom)))
        elif match["digits"]:
            digits = match["digits"].replace(",", "")
            percent = Number(Fraction(digits) / 100, f"{digits}%")
            tokens.append(percent if match["percent"] else Number(Fraction(digits)))
        elif name := match["name"]:
            if name not in names and name not in _CALLS and name not in _BETWEEN:
                raise ExpressionError(f"Unknown name {name!r} in the expression.")
            tokens.append(names.get(name, name))
        else:
            tokens.append(match["symbol"])
    if len(tokens) > MAX_TOKENS:
        raise ExpressionError(f"The expression has more than {MAX_TOKENS} numbers and signs.")
    return tokens


class _Parser:
    def __init__(self, tokens: list[str | Tree]) -> None:
        self.pending = tokens[::-1]
        self.nesting = 0

    def take(self, *symbols: str) -> str | None:
        if self.pending and isinstance(symbol := self.pending[-1], str) and symbol in symbols:
            self.pending.pop()
            return symbol
        return None

    def operator(self, precedence: int) -> str | None:
        sign = self.take(*(sign for sign, found in _BETWEEN.items() if found.precedence == precedence))
        return _BETWEEN[sign].name if sign else None

    def sum(self) -> Tree:
        tree = self.product()
        while operator := self.operator(SUM):
            tree = Operation(operator, tree, self.product())
        return tree

    def product(self) -> Tree:
        tree = self.signed()
        while operator := self.operator(PRODUCT):
            tree = Operation(operator, tree, self.signed())
        return tree

    def signed(self) -> Tree:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise ExpressionError(f"The expression is nested more than {MAX_NESTING} deep.")
        if sign := self.take("-", "+"):
            tree = self.signed() if sign == "+" else _negated(self.signed())
        else:
            tree = self.atom()
            if operator := self.operator(POWER):
                tree = Operation(operator, tree, self.signed())
        self.nesting -= 1
        return tree

    def atom(self) -> Tree:
        if call := self.take(*_CALLS):
            if not self.take("("):
                raise ExpressionError(f"{call} needs its numbers in brackets.")
            operands = [self.sum()]
            while self.take(","):
                operands.append(self.sum())
            return self.closed(_called(_CALLS[call], operands))
        if self.take("("):
            return self.closed(self.sum())
        if not self.pending:
            raise ExpressionError("The expression ends where a number should be.")
        token = self.pending.pop()
        if isinstance(token, str):
            raise ExpressionError(f"The expression has {token!r} where a number should be.")
        return token

    def closed(self, tree: Tree) -> Tree:
        if not self.take(")"):
            raise ExpressionError("A bracket in the expression is not closed.")
        return tree


def _called(operator: Operator, operands: list[Tree]) -> Tree:
    first, *others = operands
    if operator.commutes:
        if not others:
            raise ExpressionError(f"{operator.call} takes two or more numbers.")
        return functools.reduce(functools.partial(Operation, operator.name), operands)
    if others:
        raise ExpressionError(f"{operator.call} takes one division, as in {operator.call}(30 / 4).")
    if isinstance(first, Operation) and first.operator == "/":
        return Operation(operator.name, first.left, first.right)
    return Operation(operator.name, first, Number(Fraction(1)))


def _negated(tree: Tree) -> Tree:
    if isinstance(tree, Number):
        return Number(-tree.value)
    return Operation("-", Number(Fraction(0)), tree)
