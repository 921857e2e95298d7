"""Infix text to a tree, as data sets, people and `to_infix` write it."""

import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction

from solver.errors import ExpressionError
from solver.expression.tree import Number, Operation, Tree

MAX_TOKENS = 400  # keeps every recursion over a parsed tree within Python's limit
MAX_LENGTH = 2000
MAX_NESTING = 50

_SPELLINGS = str.maketrans("×·÷−–⁄[]{}", "**/--/()()")
_TOKEN = re.compile(
    r"(?P<whole>\d+)(?:\((?P<part>\d+/\d+)\)| +(?P<spaced>\d+/\d+))"  # 1(5/6) and 1 5/6 are mixed numbers
    r"|(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.?\d*|\.\d+)(?P<percent> *%)?"
    r"|(?P<name>[^\W\d]\w*)"
    r"|(?P<symbol>\S)"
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
        elif match["name"]:
            if match["name"] not in names:
                raise ExpressionError(f"Unknown name {match['name']!r} in the expression.")
            tokens.append(names[match["name"]])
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

    def sum(self) -> Tree:
        tree = self.product()
        while operator := self.take("+", "-"):
            tree = Operation(operator, tree, self.product())
        return tree

    def product(self) -> Tree:
        tree = self.signed()
        while operator := self.take("*", "/"):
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
            if self.take("^"):
                tree = Operation("^", tree, self.signed())
        self.nesting -= 1
        return tree

    def atom(self) -> Tree:
        if self.take("("):
            tree = self.sum()
            if not self.take(")"):
                raise ExpressionError("A bracket in the expression is not closed.")
            return tree
        if not self.pending:
            raise ExpressionError("The expression ends where a number should be.")
        token = self.pending.pop()
        if isinstance(token, str):
            raise ExpressionError(f"The expression has {token!r} where a number should be.")
        return token


def _negated(tree: Tree) -> Tree:
    if isinstance(tree, Number):
        return Number(-tree.value)
    return Operation("-", Number(Fraction(0)), tree)
