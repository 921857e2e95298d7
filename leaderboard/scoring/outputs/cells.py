"""One cell of a predictions file. Each is read alone, so none changes how another is read."""

import re
import unicodedata
from contextlib import suppress
from fractions import Fraction

from leaderboard.entry import Prediction
from leaderboard.scoring.outputs.final import read_output
from solver.errors import ExpressionError
from solver.expression import Operation, evaluate, is_right, parse, to_infix

_MAX_NUMBER_LENGTH = 100
_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?|[-+]?\d+/[1-9]\d*) ?(%?)", re.I | re.A)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)? ?%?")
_DECIMAL_COMMA = re.compile(r"[-+]?(?:\d+|[1-9]\d{0,2}(?:[. ]\d{3})+),\d+(?:e[-+]?\d{1,2})? ?%?", re.I)
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[,.]\d{3} ?%?")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NO_VALUE = re.compile(  # what a spreadsheet makes of 1/2 and of a bad formula
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:19|20)\d\d)(?:[ T].*)?"
    rf"|\d\d?-{_MONTH}(?:-\d+)?|{_MONTH}-\d+|(?:\d+年)?\d+月\d+日|#[A-Z/0]+[!?]"
    r"|\([\d.,]+\)",  # in accounts, (5) is negative
    re.I,
)
_ARITHMETIC = re.compile(r"(?:[\d\s.,+\-−*/×÷^%()\[\]⌊⌋⌈⌉]|gcd|lcm|mod|floor|ceil)+")
_WRAPPED_DIGITS = re.compile(r"\((\d+)\)(?=/\()|(?<=\)/)\((\d+)\)(?=\))")  # Math23K's 5((7)/(10))
_UNKNOWN = re.compile(r"\s*[a-zA-Z]\s*=")


def has_two_readings(cell: str) -> bool:
    return bool(_EITHER.fullmatch(cell))


def read_number(cell: str, decimal_comma: bool = False) -> Fraction | None:
    """A plain number, in a time that has a bound. `decimal_comma` decides only a cell such as 2,783."""
    if len(cell) > _MAX_NUMBER_LENGTH or re.search("[²³¹⁰-⁹¼-¾⅐-⅞]", cell):
        return None
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-").strip().removeprefix("'")
    if _GROUPED.fullmatch(cell) and not (decimal_comma and has_two_readings(cell)):
        cell = cell.replace(",", "")
    elif _DECIMAL_COMMA.fullmatch(cell):
        cell = re.sub("[. ]", "", cell).replace(",", ".")
    match = _NUMBER.fullmatch(cell)
    return Fraction(match[1]) / (100 if match[2] else 1) if match else None


def read_cell(cell: str) -> Prediction:
    """A number, an expression or a model's output."""
    if (value := read_number(cell)) is not None:
        return Prediction(str(value))
    if _NO_VALUE.fullmatch(cell):
        return Prediction()
    return _worked_out(cell) if _ARITHMETIC.fullmatch(cell) and _parses(cell) else read_output(cell)


def read_row(answer: str, expression: str) -> Prediction:
    """Where a row has both, the answer counts, and the expression is kept if it gives that answer."""
    unknown = _UNKNOWN.match(expression)
    working = _worked_out(expression[unknown.end() if unknown else 0 :].partition("=")[0])
    if not answer:
        return working
    found = read_cell(answer)
    if found.answer and working.answer and is_right(Fraction(working.answer), Fraction(found.answer)):
        return found._replace(expression=working.expression or found.expression)
    return found


def _unwrapped(text: str) -> str:
    return _WRAPPED_DIGITS.sub(r"\1\2", text)


def _parses(text: str) -> bool:
    with suppress(ExpressionError):
        return bool(parse(_unwrapped(text)))
    return False


def _worked_out(text: str) -> Prediction:
    with suppress(ExpressionError):
        tree = parse(_unwrapped(text))
        return Prediction(str(evaluate(tree)), to_infix(tree) if isinstance(tree, Operation) else "")
    return Prediction()
