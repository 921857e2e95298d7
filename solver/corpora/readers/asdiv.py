"""ASDiv (Miao, Liang and Su 2020)."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from xml.etree import ElementTree

from solver.corpora.files import read_text
from solver.corpora.records import UNREADABLE, Row, checked_row, read_tree, read_value
from solver.corpora.targets.equations import NEEDS_ALGEBRA, isolate_unknown
from solver.corpora.targets.rounding import divided
from solver.corpora.targets.steps import compose
from solver.expression import Operation, Tree

FILE = "asdiv/ASDiv.xml"
NOT_ARITHMETIC = {
    "Comparison": "asks for a comparison",
    "Sequential-Operation": "continues a sequence",
}
DIVISIONS = {"Floor-Division": "floor", "Ceil-Division": "ceil", "Surplus": "mod"}
_UNIT = re.compile(r"\([A-Za-z][^()]*\)")


def read() -> Iterator[Row]:
    for element in ElementTree.fromstring(read_text(FILE)).iter("Problem"):
        body, question, kind, written, formula = (
            element.findtext(tag, "").strip()
            for tag in ("Body", "Question", "Solution-Type", "Answer", "Formula")
        )
        text, answer = f"{body} {question}", read_value(_UNIT.sub("", written))
        if kind in NOT_ARITHMETIC:
            tree, flaw = None, NOT_ARITHMETIC[kind]
        elif kind.startswith("Algebra"):
            tree, flaw = _solved(formula), NEEDS_ALGEBRA
        elif kind == "Ratio" and ":" in formula:
            tree, flaw = _missing_term(formula, answer), UNREADABLE
        else:
            tree, flaw = compose(_steps(formula, kind), text)
        yield replace(checked_row(element.attrib["ID"], text, answer, tree, flaw), kind=kind)


def _steps(formula: str, kind: str) -> list[Tree | None]:
    """The type says what is taken from '47/6=7 r5'."""
    steps = []
    for written in _UNIT.sub("", formula).lower().split(";"):
        calculation, _, result = written.partition("=")
        step = read_tree(calculation)
        if isinstance(step, Operation) and step.operator == "/" and kind in DIVISIONS and "r" in result:
            step = divided(DIVISIONS[kind], step.left, step.right)
        steps.append(step)
    return steps


def _solved(formula: str) -> Tree | None:
    """The formula reads 'x:The number; 5x+7=22'."""
    equations = [part for part in formula.split(";") if "=" in part]
    if len(equations) != 1:
        return None
    return isolate_unknown(re.sub(r"(?<=\d)(?=[a-z(])", "*", equations[0]))


def _missing_term(proportion: str, answer: Fraction | None) -> Tree | None:
    """In '3:1=24:8' the answer is one of the last two terms."""
    match [read_tree(term) for term in re.split("[:=]", proportion)]:
        case [a, b, c, d] if a and b and c and d:
            if answer == read_value(proportion.rpartition(":")[2]):
                return Operation("*", Operation("/", c, a), b)
            return Operation("*", Operation("/", d, b), a)
    return None
