"""The one grammar, for signs, English and Chinese. `chart` explains the notation, and `words` the kinds.

A question word is an unknown like any other: "15 is what percent of 60" is the equation 15 = ? × 60.
"""

from dataclasses import replace
from functools import partial
from typing import Any

from solver.exact import number_facts as facts
from solver.exact import phrases, tasks
from solver.exact.chart import Rules
from solver.exact.phrases import backwards, binary, changed, closed, combined, compared, named, power
from solver.exact.terms import ONE, Unknown, constant, measures, unknowns
from solver.expression import Operation

_LONGEST_ROW = 12


def _word(*_: Any) -> bool:
    return True


def _listed(*items: Any) -> list[Any]:
    return list(items)


def _appended(items: list[Any], item: Any) -> list[Any]:
    return [*items, item]


def _short_row(items: list[Any], item: Any) -> list[Any] | None:
    """Every stretch of a row is tried, so a long one would be slow."""
    return [*items, item] if len(items) < _LONGEST_ROW else None


def _last(*items: Any) -> Any:
    return items[-1]


def _holds(whole: Any, count: Any, size: Any) -> list[Any]:
    return [whole, Operation("*", count, size)]


# fmt: off
_EXPRESSIONS: Rules = {  # from the tightest binding to the loosest
    "unknown": {"LETTER": None, "SHAPE": None, "BLANK": None, "WHAT": None, "SOME": None},
    "gap": {"BLANK": None, "OPEN BLANK CLOSE": None},
    "group": {"OPEN side CLOSE": None, "OPEN PLUS NUMBER CLOSE": None},
    "amount": {
        "NUMBER": None,
        "unknown": None,
        "group": None,
        "gap SLASH gap": lambda top, _: replace(top, form="fraction"),
        "gap OPEN FORM CLOSE": lambda blank, form: replace(blank, form=form),
        "NUMBER OPEN NUMBER CLOSE": phrases.mixed,
    },
    "measure": {
        "A UNIT": lambda units: phrases.measure(ONE, units),
        "amount UNIT": phrases.measure,
        "NUMBER UNIT HALF": lambda whole, units: phrases.measure(Operation("+", whole, phrases.HALF), units),
        "NUMBER OF? A UNIT": phrases.measure,
        "CURRENCY amount": lambda units, amount: phrases.measure(amount, units),
        "HALF OF? A? UNIT": lambda units: phrases.measure(phrases.HALF, units),
        "measure COMMA? AND? amount UNIT": phrases.compound,
        "NUMBER UNIT NUMBER": phrases.spoken,
    },
    "power": {
        "measure": None,
        "amount": None,
        "POWER_OF amount": lambda exponent, base: power(base, exponent),
        "COMMON OPEN list CLOSE": phrases.fold,
        "power PERCENT": phrases.percent,
        "unknown TENTHS": lambda blank, form: replace(blank, form=form),
        "power EXPONENT": power,
        "power RAISED exponent": binary("^"),
        "power AS ORDINAL POWER?": binary("^"),
    },
    "exponent": {
        "amount": None,
        "amount RAISED exponent": binary("^"),
        "NEGATIVE exponent": phrases.negative,
    },
    "lettered": {"LETTER": None, "LETTER EXPONENT": power, "LETTER RAISED exponent": binary("^")},
    "factor": {
        "power": None,
        "amount lettered": lambda a, b: None if isinstance(a, Unknown) else Operation("*", a, b),
        "NEGATIVE factor": phrases.negative,
        "MULTIPLE OF? operand": lambda times, tree: Operation("*", constant(times), tree),
        "HALF OF? operand": lambda tree: Operation("/", tree, phrases.TWO),
        "power OF operand": binary("*"),
        "power OFF OF? operand": lambda share, base: changed(base, "-", share),
        "POWER_OF operand": lambda exponent, base: power(base, exponent),
        "RESULT OF list": combined,
        "AVERAGE OF? RATIO? list": phrases.average,
        "EXTREME DE? NUMBER DIGIT NUMBER_WORD?": phrases.extreme,
    },
    "count": {  # 3 tens, as a count and its place
        "amount EACH? PLACE": lambda count, place: (count, constant(place)),
        "amount EACH NUMBER": lambda count, place: (count, place),
    },
    "counted": {"count": _listed, "counted COMMA? AND? count": _short_row},
    "operand": {
        "factor": None,
        "counted JOINED?": phrases.composed,
        "operand DE? EXPONENT": power,
        "operand DE amount POWER": binary("^"),
        "operand DE HALF": lambda tree: Operation("/", tree, phrases.TWO),
        "operand DE power FOLD?": binary("*"),
        "operand DISCOUNT NUMBER": binary("*"),
        "operand EACH amount": binary("*"),
        "operand EACH amount JOINED": phrases.repeated,
        "operand EACH amount JOINED? DE RESULT": lambda a, b, *rest: phrases.repeated(a, b, rest[-1]),
        "operand others DE RESULT": lambda first, rest, operator: combined(operator, [first, *rest]),
        "operand others JOINED": lambda first, rest, operator: combined(operator, [first, *rest]),
        "operand others DE? AVERAGE": lambda first, rest: phrases.average([first, *rest]),
        "operand PLUS operand DE RESULT": closed("+"),
        "operand MINUS operand DE RESULT": closed("-"),
        "operand TIMES operand DE RESULT": closed("*"),
        "operand OVER operand DE RESULT": closed("/"),
        "operand INTO operand DE RESULT": lambda a, b, result: closed("/")(b, a, result),
        "operand AND operand DE RATIO": binary("/"),
        "operand DE RESULT": named,
        "THAN product MORE power DE NUMBER_WORD?": changed,
    },
    "others": {
        "COMMA? AND operand": _listed,
        "COMMA operand": _listed,
        "others COMMA? AND operand": _appended,
        "others COMMA operand": _appended,
    },
    "spaced": {"NUMBER NUMBER": _listed, "spaced NUMBER": _appended},
    "list": {"operand others": lambda first, rest: [first, *rest], "spaced": None},
    "bracketed": {"group": None, "group EXPONENT": power, "group RAISED exponent": binary("^")},
    "product": {
        "operand": None,
        "product TIMES operand": binary("*"),
        "product OVER operand": binary("/"),
        "product INTO operand": backwards("/"),
        "product MOD operand": binary("mod"),
        "product bracketed": binary("*"),
        "product COMMA? TIMES THEIR DE RESULT": phrases.with_their("*"),
        "product COMMA? OVER THEIR DE RESULT": phrases.with_their("/"),
        "product COMMA? INTO THEIR DE RESULT": phrases.with_their("/", reverse=True),
    },
    "sum": {
        "product": None,
        "sum PLUS IT DE power FOLD?": lambda base, share: phrases.of_itself(base, "+", share),
        "sum MINUS IT DE power FOLD?": lambda base, share: phrases.of_itself(base, "-", share),
        "sum CHANGED IT DE power FOLD?": phrases.of_itself,
        "sum PLUS product": binary("+"),
        "sum MINUS product": binary("-"),
        "sum CHANGED product": changed,
        "sum CHANGED amount FOLD": phrases.by_share,
        "sum SCALED amount FOLD": lambda base, operator, times: Operation(operator, base, times),
        "sum GROWN_TO amount FOLD?": binary("*"),
        "sum SHRUNK_TO amount": binary("*"),
    },
    "step": {  # what a further clause does to the result so far
        "PLUS product": lambda tree: partial(backwards("+"), tree),
        "MINUS product": lambda tree: partial(backwards("-"), tree),
        "TIMES operand": lambda tree: partial(backwards("*"), tree),
        "OVER operand": lambda tree: partial(backwards("/"), tree),
        "INTO operand": lambda tree: partial(binary("/"), tree),
        "SCALED amount FOLD": lambda operator, tree: partial(backwards(operator), tree),
    },
    "phrase": {
        "sum": None,
        "sum PLUS? DOTS PLUS? sum": phrases.series,
        "product MORE THAN phrase": lambda change, operator, base: compared(base, operator, change),
        "product TAKEN_FROM sum": backwards("-"),
        "THAN sum MORE product": changed,
        "sum MORE product": changed,
        "DIVIDEND EQUALS amount COMMA DIVISOR EQUALS amount": binary("/"),
        "VERB list": combined,
        "VERB operand BY operand": lambda operator, a, b: Operation(operator, a, b),
        "VERB operand AS operand": lambda operator, a, b: Operation(operator, b, a),
        "SUBTRACT sum FROM sum": backwards("-"),
        "FROM sum IN MINUS product": binary("-"),
        "FROM sum MINUS product": lambda a, b: None if measures(a) else Operation("-", a, b),
        "DIVIDE sum BY product": binary("/"),
        "sum SHARED amount SHARES": binary("/"),
        "CHANGE sum BY product": lambda operator, base, change: compared(base, operator, change),
        "phrase COMMA? THEN step": lambda tree, step: step(tree),
        "phrase COMMA DE? OUTCOME? THEN? step": lambda tree, step: step(tree),
        "phrase COMMA DE? RESULT THEN? step": lambda tree, result, step: named(tree, result) and step(tree),
    },
    "ratio": {
        "product RATIO product": binary("/"),
        "SIMPLIFY OF product AS product": lambda _, a, b: Operation("/", a, b),
    },
    "side": {"phrase": None, "ratio": None},
}

_EQUATIONS: Rules = {  # each is the list of its sides
    "sides": {
        "side COMMA? DE? OUTCOME? EQUALS side": _listed,
        "side COMMA? DE? RESULT EQUALS side": lambda a, result, b: named(a, result) and [a, b],
        "sum AND sum ALIKE": _listed,
        "sum THAN sum MORE product": lambda a, base, operator, change: [a, changed(base, operator, change)],
        "WHAT MORE EQUALS sum THAN sum": lambda change, sign, a, base: [a, changed(base, sign, change)],
        "WHAT TIMES MORE EQUALS sum THAN sum": lambda count, sign, a, b: (
            _holds(a, count, b) if sign == "+" else _holds(b, count, a)
        ),
        "PERCENT CHANGE FROM sum AS sum": lambda sign, old, new: [
            new, phrases.by_share(old, sign, replace(tasks.ANSWER, form="percent"))
        ],
        "sum IN? HAS WHAT EACH? operand": _holds,
        "sum IN? HAS measure": _listed,
        "WHAT operand EACH? IN sum": lambda count, size, whole: _holds(whole, count, size),
        "WHAT TIMES operand GOES_INTO sum": lambda count, size, whole: _holds(whole, count, size),
        "sides EQUALS side": lambda sides, side: (  # 3x=6 x+1=6 is no chain
            None if any(unknown.is_letter for unknown in unknowns(*sides, side)) else [*sides, side]
        ),
    },
    "given": {"sides": _listed, "given COMMA? AND? sides": _appended},
}

_QUESTIONS: Rules = {
    "targets": {
        "UNIT": _listed,
        "UNIT OPEN UNIT CLOSE": lambda units, _: [units],
        "targets AND? UNIT": _appended,
    },
    "asks": {"EQUALS? WHAT": _word, "EQUALS? BLANK": _word, "EQUALS": _word},
    "commons": {
        "COMMON": _listed,
        "COMMON OPEN COMMON CLOSE": lambda name, _: [name],
        "commons AND commons": lambda first, second: first + second,
        "commons asks? BETWEEN? COMMON": lambda *found: [*found[0], found[-1]],
    },
    "place": {
        "AS? NEAREST? PLACE": None,
        "AS? NUMBER DECIMAL_PLACES": phrases.places,
        "AS? NEAREST? NUMBER": lambda step: step.value if phrases.is_plain(step) and step.value > 0 else None,
    },
    "rounding": {
        "ROUND ROUND? place": None,
        "AS NEAREST place": None,
        "AS NUMBER DECIMAL_PLACES": phrases.places,
    },
    "style": {"AS AS? A? FORM": None, "DE FORM": None, "OPEN FORM CLOSE": None},
    "pause": dict.fromkeys(("BETWEEN", "OPEN", "OUTCOME", "ABOUT", "GAP", "EQUALS"), _word),
    "aside": {"pause": None, "aside pause": _word},
    "subject": {"FORM? side": _last},
    "term": {"NUMBER": None, "unknown": None},
    "terms": {"term COMMA term": _listed, "terms COMMA term": _short_row},
    "inequality": {"sum BELOW sum": _listed, "sum ABOVE sum": lambda large, small: [small, large]},
    "proportion": {"FORM? ratio": _last},
    "task": {
        "side AS AS? SCALE": tasks.in_scale,
        "side EQUALS unknown SCALE": lambda tree, _, scale: tasks.in_scale(tree, scale),
        "side rounding? ABOUT unknown SCALE": lambda *found: tasks.in_scale(found[0], found[-1], True),
        "NUMBER IN? HAS counted JOINED?": lambda number, counted, *_: facts.decomposed(number, counted),
        "SOME? NEIGHBOUR NUMBER": lambda *found: tasks.calculation(Operation(found[-2], found[-1], ONE)),
        "NUMBER NEIGHBOUR": lambda number, operator: tasks.calculation(Operation(operator, number, ONE)),
        "AND? NUMBER NEIGHBOURS asks? AND? gap?": lambda number, *_: facts.neighbours(number),
        "inequality aside? gap? IN? AT_MOST": lambda sides, *_: facts.at_most(*sides),
        "gap? IN? AT_MOST aside? inequality": lambda *found: facts.at_most(*found[-1]),
        "terms": facts.continued,
        "NEXT aside? terms DOTS?": lambda *found: facts.next_term(found[-1]),
        "terms COMMA? DOTS? aside? NEXT": lambda terms, *_: facts.next_term(terms),
        "NUMBER EQUALS counted": facts.decomposed,
        "counted EACH? IN NUMBER": lambda counted, number: facts.decomposed(number, counted),
        "OF DIGIT? NUMBER IN SOME? NUMBER": lambda digit, *rest: facts.place_value(digit, rest[-1]),
        "SIMPLIFY aside? proportion": lambda form, *rest: tasks.as_ratio(rest[-1], form),
        "proportion COMMA? DE? SIMPLIFY": tasks.as_ratio,
        "proportion aside? style CLOSE?": lambda tree, *rest: tasks.as_ratio(tree, rest[-1]),
        "side EQUALS amount COMMA? REMAINDER EQUALS? amount": tasks.with_remainder,
        "side COMMA? DE? QUOTIENT EQUALS? amount STOP? REMAINDER EQUALS? amount": tasks.with_remainder,
        "side aside? QUOTIENT AND REMAINDER": lambda tree, *_: tasks.divided(tree),
        "QUOTIENT AND REMAINDER aside? side": lambda *found: tasks.divided(found[-1]),
        "THE_REMAINDER aside side": lambda _, tree: tasks.remainder(tree),
        "REMAINDER aside side": lambda _, tree: tasks.divided(tree),
        "side DE REMAINDER": tasks.remainder,
        "side aside? REMAINDER WHAT": lambda tree, *_: tasks.remainder(tree),
        "side aside? THE_REMAINDER": lambda tree, *_: tasks.remainder(tree),
        "side aside? REMAINDER CLOSE?": lambda tree, *_: tasks.divided(tree),
        "STATISTIC OF? RATIO? list": facts.statistic,
        "list DE? STATISTIC": lambda numbers, name: facts.statistic(name, numbers),
        "commons OF? RATIO? list": tasks.common,
        "commons OPEN list CLOSE": tasks.common,
        "list DE? commons": lambda numbers, operators: tasks.common(operators, numbers),
        "phrase aside? AS AS? targets": lambda tree, *rest: tasks.converted(tree, rest[-1]),
        "WHAT targets IN phrase": lambda _, targets, tree: tasks.converted(tree, targets),
        "WHAT targets EQUALS phrase": lambda _, targets, tree: tasks.converted(tree, targets),
        "WHAT targets AS phrase": lambda _, targets, tree: tasks.converted(tree, targets),
        "AS targets aside phrase": lambda targets, _, tree: tasks.converted(tree, targets),
        "WHAT targets phrase EQUALS": lambda _, targets, tree: tasks.converted(tree, targets),
        "sides": tasks.equation,
        "phrase": tasks.calculation,
        "side DANGLING": tasks.calculation,
        "side COMMA? DE? RESULT": lambda tree, result: named(tree, result) and tasks.calculation(tree),
        "SIMPLIFY aside? subject": lambda *found: tasks.simplified(found[-1]),
        "subject COMMA? DE? SIMPLIFY": lambda tree, _: tasks.simplified(tree),
        "sum style OF sum": lambda part, form, whole: tasks.written_as(Operation("/", part, whole), form),
        "subject style": tasks.written_as,
        "style aside? subject": lambda form, *rest: tasks.written_as(rest[-1], form),
        "subject aside? rounding CLOSE?": lambda tree, *rest: tasks.rounded(tasks.value_of(tree), rest[-1]),
        "rounding aside subject": lambda place, _, tree: tasks.rounded(tasks.value_of(tree), place),
        "subject aside? style CLOSE?": lambda tree, *rest: tasks.written_as(tree, rest[-1]),
        "phrase COMMA? WHEN given": tasks.with_values,
        "given AT_THAT? COMMA? FIND? phrase": lambda given, tree: tasks.with_values(tree, given),
        "task aside? rounding CLOSE?": lambda task, *rest: tasks.rounded(task, rest[-1]),
        "task aside? style CLOSE?": lambda task, *rest: tasks.in_form(task, rest[-1]),
        "task aside? QUOTIENT AND REMAINDER": None,
        "task DANGLING": None,
    },
    "filler": {  # what may stand before, between and after tasks
        "BETWEEN": _word,
        "OUTCOME": _word,
        "GAP": _word,
        "DANGLING": _word,
        "ABOUT unknown": _word,
        "FIND RESULT": _word,
        "FIND OF? unknown": _word,
        "unknown asks": _word,
        "unknown DE asks?": _word,
        "SHAPE IN? DE? NUMBER_WORD": _word,
        "SHAPE IN": _word,
        "EQUALS BLANK": _word,
        "OPEN filler? CLOSE": _word,
    },
}
# fmt: on
RULES: Rules = {**_EXPRESSIONS, **_EQUATIONS, **_QUESTIONS}
