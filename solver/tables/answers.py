"""The value of an answer cell as people fill it in."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction

from solver.errors import ExpressionError
from solver.expression import evaluate, parse
from solver.tables.records import RefusedFile, quoted
from solver.text import find_quantities

_LONGEST_ANSWER = 400
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d{{1,2}}\1\d{{1,4}}(?:[ T].*)?"
    rf"|\d{{1,2}}-{_MONTH}(?:-\d+)?|{_MONTH}-\d+|(?:\d+年)?\d+月\d+日",
    re.I,
)
_SCIENTIFIC = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?", re.I | re.A)
_WRITTEN_NUMBER = re.compile(r"[-+]?[\d.()/% ¼-¾⅐-⅞]+")
_CURRENCY = re.compile(r"[$¥￥£€] ?")
_UNIT_POWER = re.compile(r"(?<=[a-z米])(?:[²³]|\^?[23]\b)", re.I)
_GROUP_GAP = re.compile(r"(?<=\d)[ '’\u00a0\u2009\u202f](?=\d{3}(?![\d/]))")
_GROUP_POINT = re.compile(r"(?<=\d)(?<!\b0)\.(?=\d{3}(?!\d))")
_EITHER_MARK = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3}|\.\d\d0)(?![\d.,])")  # 1,200 or 1.200
_DECIMAL_COMMA = re.compile(r"^\D{0,2}(?:[\d. ]*\d,(?:\d{1,2}|\d{4,})|0,\d+|\d+\.\d{3},\d+)(?![\d,.])\D*$")
_DECIMAL_POINT = re.compile(r"\d\.(?:\d{1,2}|\d{4,})(?!\d)|(?<![\d.])0\.\d|\d,\d{3}[,.]\d")


def find_decimal_mark(answers: Iterable[str], delimiter: str) -> str | None:
    """The mark that a column uses; None if "1,200" could be read either way."""
    comma = point = False
    for answer in answers:
        comma = comma or bool(_DECIMAL_COMMA.match(answer[:_LONGEST_ANSWER]))
        point = point or bool(_DECIMAL_POINT.search(answer[:_LONGEST_ANSWER]))
    if comma != point:
        return "," if comma else "."
    # Spreadsheets put semicolons between cells where the comma is the decimal mark.
    return None if delimiter == ";" else "."


def read_answer(text: str, decimal_mark: str | None = ".") -> Fraction:
    """Read 3.5, 7/2, 85%, 1 1/2, 1,200, $4, 12个, 三分之一 or "3 + 4 = 7". Raises FileError."""
    cell = _UNIT_POWER.sub("", _CURRENCY.sub("", final_result(text)))
    if (value := _value(with_decimal_point(cell, decimal_mark))) is None:
        raise not_a_number(text)
    return value


def final_result(text: str) -> str:
    """What follows the last equals sign. Raises FileError for a date."""
    cell = text.strip()
    if len(cell) > _LONGEST_ANSWER:
        raise not_a_number(text)
    if _DATE.fullmatch(cell):
        shown = quoted(text)
        raise RefusedFile(
            "answer-is-date",
            f"The answer {shown} is a date, which is what a spreadsheet makes of a fraction such as 1/2. "
            "Format the column as text and type it again.",
            f"答案 {shown} 是日期，可能是表格软件把 1/2 这样的分数转成了日期。请把该列设为文本后重新输入。",
        )
    return re.split("[=＝≈]", cell[1:-1] if re.fullmatch(r"\[.*\]", cell) else cell)[-1]


def with_decimal_point(text: str, decimal_mark: str | None) -> str:
    """Raises FileError where a comma or a point could mean two things."""
    cell = _GROUP_GAP.sub("", text).replace("−", "-").strip()
    if decimal_mark == ",":
        return re.sub(r"(?<=\d),(?=\d)", ".", _GROUP_POINT.sub("", cell))
    if _DECIMAL_COMMA.match(cell) or (decimal_mark is None and _EITHER_MARK.search(cell)):
        shown = quoted(text)
        raise RefusedFile(
            "answer-ambiguous-mark",
            f"The answer {shown} can be read in two ways. Write it like 1200 or 3.5.",
            f"答案 {shown} 有两种读法，请写成 1200 或 3.5 这样的形式。",
            "decimal_mark",
        )
    return cell


def not_a_number(text: str) -> RefusedFile:
    shown = quoted(text)
    return RefusedFile(
        "answer-not-number", f"The answer {shown} is not one number.", f"答案 {shown} 不是一个数。"
    )


def _value(cell: str) -> Fraction | None:
    narrow = unicodedata.normalize("NFKC", cell)
    if _SCIENTIFIC.fullmatch(narrow):
        return Fraction(narrow)
    if _WRITTEN_NUMBER.fullmatch(cell):
        try:
            return evaluate(parse(cell))
        except ExpressionError:
            return None
    if cell.startswith("#") or re.search(r"[π√]|\bpi\b|\d/0+(?![\d.])", narrow):  # #DIV/0! has a digit too
        return None
    quantities = find_quantities(cell)
    digits = [quantity for quantity in quantities if not quantity.spelled]
    if len(quantities) > 1 and len(digits) == 1 and all(q.value == 1 for q in quantities if q.spelled):
        quantities = digits  # 一个盒子装12个
    return quantities[0].value if len(quantities) == 1 and not quantities[0].parts else None
