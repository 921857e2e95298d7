"""The one grammar, for signs, English and Chinese alike. `chart` explains the notation, and `words` the kinds.

A question word is an unknown like any other: "15 is what percent of 60" is the equation 15 = ? × 60.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from solver.exact import tasks
from solver.exact.chart import Rules
from solver.exact.tasks import fold
from solver.exact.terms import ONE, ZERO, Measure, Unknown, constant, measures
from solver.expression import Number, Operation, Tree, label, leaves
from solver.text.units import Unit

_TWO, _HUNDRED = constant(2), constant(100)
_MOST_PLACES = 12


def _binary(operator: str) -> Callable[[Tree, Tree], Tree]:
    return lambda left, right: Operation(operator, left, right)


def _reversed(operator: str) -> Callable[[Tree, Tree], Tree]:
    return lambda left, right: Operation(operator, right, left)


def _named(operator: str) -> Callable[[Tree, Tree, str], Tree | None]:
    """12 加 8 的和: the name of the result closes a bracket, if it is this operator's."""
    return lambda left, right, result: Operation(operator, left, right) if result == operator else None


def _is_plain(tree: Tree) -> bool:
    return type(tree) is Number


def _negative(tree: Tree) -> Tree:
    if isinstance(tree, Number) and _is_plain(tree) and tree.value > 0:
        return Number(-tree.value, f"-{label(tree)}", "text")
    return Operation("-", ZERO, tree)


def _percent(tree: Tree) -> Tree:
    if isinstance(tree, Unknown):
        return (
            Operation("/", tree, _HUNDRED)
            if len(tree.name) == 1 and tree.name.isalpha()
            else replace(tree, form="percent")
        )
    if isinstance(tree, Number) and _is_plain(tree):
        return Number(tree.value / 100, f"{label(tree)}%", "text")
    return Operation("/", tree, _HUNDRED)


def _power(base: Tree, exponent: Fraction) -> Tree:
    if exponent == -1:
        return Operation("/", ONE, base)
    return Operation("^", base, Number(exponent, str(exponent)))


def _changed(base: Tree, operator: str, change: Tree) -> Tree:
    """20% more than 50 is 60. A fraction is a share too, unless it meets another fraction."""
    if isinstance(change, Unknown):
        share = change.form is not None
    elif isinstance(change, Number) and _is_plain(change):
        whole = bool(measures(base)) or all(leaf.value.denominator == 1 for leaf in leaves(base))
        share = change.label.endswith("%") or ("/" in change.label and change.value < 1 and whole)
    else:
        share = False
    if share and operator != "*":
        return Operation("*", base, Operation(operator, ONE, change))
    return Operation(operator, base, change)


def _compared(base: Tree, operator: str, change: Tree) -> Tree:
    """In English only a percentage is a share: 1/2 more than 3 is 3 1/2."""
    is_fraction = isinstance(change, Number) and "/" in change.label
    return Operation(operator, base, change) if is_fraction else _changed(base, operator, change)


def _combined(operator: str, items: Sequence[Tree], unordered: bool = False) -> Tree | None:
    if len(items) > 2 and operator in "-/":
        return None
    if unordered and operator == "-" and all(map(_is_plain, items)):  # the difference between 3 and 8 is 5
        items = sorted(items, key=lambda item: -leaves(item)[0].value)
    return fold(operator, items)


def _average(items: Sequence[Tree]) -> Tree:
    return Operation("/", fold("+", items), constant(len(items)))


def _measure(amount: Tree, units: tuple[Unit, ...]) -> Tree | None:
    return None if measures(amount) else Measure(Fraction(0), amount=amount, units=units)


def _their(first: Tree, operator: str, result: str) -> Tree | None:
    """12 与 8 的和除以它们的差."""
    if not isinstance(first, Operation):
        return None
    return Operation(operator, first, Operation(result, first.left, first.right))


def _places(count: Tree) -> Fraction | None:
    fits = isinstance(count, Number) and count.value in range(_MOST_PLACES + 1)
    return Fraction(1, 10 ** int(leaves(count)[0].value)) if fits else None


def _word(*_: Any) -> bool:
    return True


def _listed(*items: Any) -> list[Any]:
    return list(items)


def _appended(items: list[Any], item: Any) -> list[Any]:
    return [*items, item]


# fmt: off
RULES: Rules = {
    # Numbers and expressions, from the tightest binding to the loosest.
    "unknown": {"LETTER": None, "SHAPE": None, "BLANK": None, "WHAT": None, "SOME": None},
    "group": {"OPEN side CLOSE": None},
    "amount": {
        "NUMBER": None,
        "unknown": None,
        "group": None,
        "NUMBER OPEN NUMBER CLOSE": lambda whole, part: (  # 1(5/6), as some books print a mixed number
            Operation("+", whole, part)
            if _is_plain(whole) and _is_plain(part) and whole.label.isdecimal() and "/" in part.label and part.value < 1
            else None
        ),
    },
    "measure": {
        "A UNIT": lambda units: _measure(ONE, units),
        "amount UNIT": _measure,
        "CURRENCY amount": lambda units, amount: _measure(amount, units),
        "HALF A? UNIT": lambda units: _measure(Number(Fraction(1, 2), "1/2", "text"), units),
        "measure AND? amount UNIT": lambda large, amount, units: (
            (small := _measure(amount, units)) and Operation("+", large, small)
        ),
    },
    "power": {
        "measure": None,
        "amount": None,
        "POWER_OF amount": lambda exponent, base: _power(base, exponent),
        "COMMON OPEN list CLOSE": fold,
        "power PERCENT": _percent,
        "power EXPONENT": _power,
        "power RAISED exponent": _binary("^"),
        "power AS ORDINAL POWER?": _binary("^"),
    },
    "exponent": {
        "amount": None,
        "amount RAISED exponent": _binary("^"),
        "NEGATIVE exponent": _negative,
    },
    "lettered": {"LETTER": None, "LETTER EXPONENT": _power, "LETTER RAISED exponent": _binary("^")},
    "factor": {
        "power": None,
        "amount lettered": lambda a, b: None if isinstance(a, Unknown) else Operation("*", a, b),
        "NEGATIVE factor": _negative,
        "MULTIPLE operand": lambda times, tree: Operation("*", constant(times), tree),
        "HALF OF? operand": lambda tree: Operation("/", tree, _TWO),
        "power OF operand": _binary("*"),
        "power OFF OF? operand": lambda share, base: _changed(base, "-", share),
        "POWER_OF operand": lambda exponent, base: _power(base, exponent),
        "RESULT OF list": lambda operator, items: _combined(operator, items, unordered=True),
        "AVERAGE OF? list": _average,
        "AVERAGE OF? RATIO list": _average,
    },
    "operand": {
        "factor": None,
        "operand DE? EXPONENT": _power,
        "operand DE amount POWER": _binary("^"),
        "operand DE HALF": lambda tree: Operation("/", tree, _TWO),
        "operand DE power FOLD?": _binary("*"),
        "operand DISCOUNT NUMBER": _binary("*"),
        "operand EACH amount": _binary("*"),
        "operand others DE RESULT": lambda first, rest, operator: _combined(operator, [first, *rest]),
        "operand others DE AVERAGE": lambda first, rest: _average([first, *rest]),
        "operand SIGN operand AND operand DE RESULT": lambda a, sign, b, c, result: (
            Operation(result, Operation(sign, a, b), c)
        ),
        "operand PLUS operand DE RESULT": _named("+"),
        "operand MINUS operand DE RESULT": _named("-"),
        "operand TIMES operand DE RESULT": _named("*"),
        "operand OVER operand DE RESULT": _named("/"),
        "operand INTO operand DE RESULT": lambda a, b, result: _named("/")(b, a, result),
        "THAN product MORE power DE NUMBER_WORD": _changed,
    },
    "others": {
        "COMMA? AND operand": _listed,
        "COMMA operand": _listed,
        "others COMMA? AND operand": _appended,
        "others COMMA operand": _appended,
    },
    "list": {"operand others": lambda first, rest: [first, *rest]},
    "bracketed": {"group": None, "group EXPONENT": _power, "group RAISED exponent": _binary("^")},
    "product": {
        "operand": None,
        "product TIMES operand": _binary("*"),
        "product OVER operand": _binary("/"),
        "product INTO operand": _reversed("/"),
        "product MOD operand": _binary("mod"),
        "product bracketed": _binary("*"),
        "product OVER THEIR DE RESULT": lambda first, result: _their(first, "/", result),
        "product TIMES THEIR DE RESULT": lambda first, result: _their(first, "*", result),
    },
    "sum": {
        "product": None,
        "sum PLUS product": _binary("+"),
        "sum MINUS product": _binary("-"),
        "sum CHANGED product FOLD?": _changed,
    },
    "pause": {"COMMA THEN?": _word, "THEN": _word, "COMMA DE? OUTCOME THEN?": _word},
    "phrase": {
        "sum": None,
        "product MORE THAN phrase": lambda change, operator, base: _compared(base, operator, change),
        "product TAKEN_FROM sum": _reversed("-"),
        "THAN sum MORE product": _changed,
        "VERB list": _combined,
        "VERB operand BY operand": lambda operator, a, b: Operation(operator, a, b),
        "VERB operand AS operand": lambda operator, a, b: Operation(operator, b, a),
        "SUBTRACT sum FROM sum": _reversed("-"),
        "FROM sum IN MINUS product": _binary("-"),
        "DIVIDE sum BY product": _binary("/"),
        "CHANGE sum BY product": lambda operator, base, change: _compared(base, operator, change),
        "phrase pause PLUS product": lambda a, _, b: Operation("+", a, b),
        "phrase pause MINUS product": lambda a, _, b: Operation("-", a, b),
        "phrase pause TIMES operand": lambda a, _, b: Operation("*", a, b),
        "phrase pause OVER operand": lambda a, _, b: Operation("/", a, b),
        "phrase pause INTO operand": lambda a, _, b: Operation("/", b, a),
    },
    "ratio": {"product RATIO product": _binary("/")},
    "side": {"phrase": None, "ratio": None},
    # Equations, as the list of their sides.
    "equals": {"EQUALS": _word, "COMMA EQUALS": _word, "COMMA? DE? OUTCOME EQUALS": _word},
    "sides": {
        "side equals side": lambda left, _, right: [left, right],
        "sum THAN sum MORE product": lambda a, base, operator, change: [a, _changed(base, operator, change)],
        "WHAT MORE EQUALS sum THAN sum": lambda change, operator, a, base: [a, _changed(base, operator, change)],
        "sum IN? HAS WHAT EACH? operand": lambda whole, count, size: [whole, Operation("*", count, size)],
        "sum IN? HAS measure": _listed,
        "WHAT operand EACH? IN sum": lambda count, size, whole: [whole, Operation("*", count, size)],
        "WHAT TIMES operand GOES_INTO sum": lambda count, size, whole: [whole, Operation("*", count, size)],
        "sides EQUALS side": _appended,
    },
    "given": {"sides": _listed, "given COMMA? AND? sides": _appended},
    # What is asked.
    "targets": {"UNIT": _listed, "targets AND? UNIT": _appended},
    "commons": {"COMMON": _listed, "COMMON OPEN COMMON CLOSE": lambda a, _: [a], "commons AND commons": lambda a, b: a + b},
    "asks": {"EQUALS? WHAT": _word, "EQUALS? BLANK": _word, "EQUALS": _word},
    "place": {
        "AS? NEAREST? PLACE": None,
        "AS? NEAREST? NUMBER": lambda step: step.value if _is_plain(step) and step.value > 0 else None,
        "AS? NUMBER DECIMAL_PLACES": _places,
    },
    "rounding": {
        "ROUND ROUND? place": None,
        "AS NEAREST place": None,
        "AS NUMBER DECIMAL_PLACES": _places,
    },
    "style": {"AS A? FORM": None},
    "aside": {"BETWEEN": _word, "OPEN": _word, "OUTCOME": _word, "aside aside": _word},
    "task": {
        "side EQUALS amount COMMA? REMAINDER EQUALS? amount": tasks.with_remainder,
        "side COMMA? DE? QUOTIENT EQUALS? amount COMMA? REMAINDER EQUALS? amount": tasks.with_remainder,
        "side COMMA? FIND? DE? QUOTIENT AND REMAINDER": tasks.divided,
        "QUOTIENT AND REMAINDER aside? side": lambda *found: tasks.divided(found[-1]),
        "QUOTIENT AND REMAINDER WHEN sum EQUALS OVER operand": lambda a, b: tasks.divided(Operation("/", a, b)),
        "REMAINDER WHEN sum EQUALS OVER operand": lambda a, b: tasks.divided(Operation("/", a, b), ["mod"]),
        "REMAINDER aside side": lambda _, tree: tasks.divided(tree, ["mod"]),
        "side DE REMAINDER": lambda tree: tasks.divided(tree, ["mod"]),
        "side COMMA? REMAINDER asks": lambda tree, _: tasks.divided(tree, ["mod"]),
        "side OPEN? REMAINDER CLOSE?": tasks.divided,
        "commons OF? RATIO? list": tasks.common,
        "commons OPEN list CLOSE": tasks.common,
        "list DE commons": lambda numbers, operators: tasks.common(operators, numbers),
        "phrase AS targets": tasks.converted,
        "WHAT targets IN phrase": lambda _, targets, tree: tasks.converted(tree, targets),
        "WHAT targets EQUALS phrase": lambda _, targets, tree: tasks.converted(tree, targets),
        "WHAT targets AS phrase": lambda _, targets, tree: tasks.converted(tree, targets),
        "sides": tasks.equation,
        "phrase": tasks.calculation,
        "side DANGLING": tasks.calculation,
        "SIMPLIFY aside? FORM? side": lambda *found: tasks.in_form(tasks.value_of(found[-1]), "fraction") if found[-1:] and isinstance(found[-1], Operation) and found[-1].operator == "/" else None,
        "ratio COMMA? DE? SIMPLIFY": tasks.calculation,
        "sum style OF sum": lambda part, form, whole: tasks.in_form(tasks.value_of(Operation("/", part, whole)), form),
        "side style": lambda tree, form: tasks.in_form(tasks.value_of(tree), form),
        "side COMMA? rounding": lambda tree, place: tasks.rounded(tasks.value_of(tree), place),
        "side ABOUT BLANK? OPEN? rounding CLOSE?": lambda tree, *rest: tasks.rounded(tasks.value_of(tree), rest[-1]),
        "phrase COMMA? WHEN given": tasks.with_values,
        "given AT_THAT? COMMA? FIND? phrase": lambda given, tree: tasks.with_values(tree, given),
        "task aside? rounding CLOSE?": lambda task, *rest: tasks.rounded(task, rest[-1]),
        "task aside? style CLOSE?": lambda task, *rest: tasks.in_form(task, rest[-1]),
        "task DANGLING": None,
    },
    # What may stand before, between and after tasks.
    "filler": {
        "BETWEEN": _word,
        "OUTCOME": _word,
        "GAP": _word,
        "FIND OF? unknown": _word,
        "unknown asks": _word,
        "unknown DANGLING": _word,
        "unknown DE asks?": _word,
        "SHAPE IN": _word,
        "EQUALS BLANK": _word,
        "OPEN filler? CLOSE": _word,
    },
}
# fmt: on
