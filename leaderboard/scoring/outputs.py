"""Reading a language model's output as an expression or a final number."""

import re
import unicodedata
from contextlib import suppress

from leaderboard.entry import Prediction
from solver.errors import ExpressionError
from solver.expression import Operation, evaluate, parse, to_infix

_MARKER = re.compile(r"####|\\boxed\{|answer\s*(?:is|:)|答案?\s*[:是为]", re.IGNORECASE)
_LATEX_FRACTION = re.compile(r"\\d?frac\{(\d+)\}\{(\d+)\}")
_LATEX_SIGNS = {r"\times": "*", r"\cdot": "*", r"\div": "/", r"\%": "%", "{,}": ",", "$": ""}
_ASIDE = re.compile(r"(?<=[\d%)\]]) *[(\[].*")  # as in "18 (9 × 2)"
_SIGN = r"(?:(?<![A-Za-z\d)])[-−])?"  # a hyphen after a word is no minus
_ARITHMETIC = re.compile(_SIGN + r"[(\[]*\.?\d(?:[\d +\-−*/×÷^%()\[\]]|\.(?=\d)|,(?=\d{3}(?!\d)))*")
_NUMBER = re.compile(_SIGN + r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?%?")
_TIMES = re.compile(r"(?<=[\d)]) ?x ?(?=[\d(])")
_EQUALS_AHEAD = re.compile(r" *= *")


def read_expression(text: str) -> Prediction:
    """Raises ExpressionError."""
    tree = parse(text)
    return Prediction(str(evaluate(tree)), to_infix(tree) if isinstance(tree, Operation) else "")


def read_output(output: str) -> Prediction:
    """The arithmetic after the last "the answer is" or the like; without such words, the last arithmetic."""
    text = unicodedata.normalize("NFKC", output)
    for latex, sign in _LATEX_SIGNS.items():
        text = text.replace(latex, sign)
    text = _TIMES.sub(" * ", _LATEX_FRACTION.sub(r"(\1/\2)", text))
    spans = list(_ARITHMETIC.finditer(text))
    if not spans:
        return Prediction()
    marked = max((marker.end() for marker in _MARKER.finditer(text, 0, spans[-1].start())), default=len(text))
    index = next((i for i, span in enumerate(spans) if span.start() >= marked), len(spans) - 1)
    while index + 1 < len(spans) and _EQUALS_AHEAD.fullmatch(
        text, spans[index].end(), spans[index + 1].start()
    ):
        index += 1  # in "3 + 4 = 8" the model's answer is 8
    return _read_span(spans[index][0].rstrip(" +-−*/×÷^(["))


def _read_span(span: str) -> Prediction:
    readings = span, _ASIDE.sub("", span), *_NUMBER.findall(span)[-1:]
    with suppress(ExpressionError):
        return read_expression(next(filter(_parses, readings), ""))
    return Prediction()


def _parses(text: str) -> bool:
    with suppress(ExpressionError):
        parse(text)
        return True
    return False
