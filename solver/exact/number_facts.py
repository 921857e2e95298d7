"""Tasks about numbers themselves: place value, rows of numbers, and the largest that fits a blank."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

from solver.errors import SolverError
from solver.exact.equations import isolate
from solver.exact.phrases import average, is_plain
from solver.exact.tasks import ANSWER, given
from solver.exact.terms import ONE, Task, Unknown, constant, measures, substitute, unknowns
from solver.expression import Operation, Tree, evaluate


def decomposed(number: Tree, counted: Sequence[tuple[Tree, Tree]]) -> Task | None:
    """45 = ( ) tens ( ) ones: each place takes its whole number, and the last takes the rest."""
    counts, places = zip(*counted, strict=True)
    sizes = [place.value for place in places if is_plain(place) and place.value > 0]
    if len(sizes) < len(places):
        return None
    if not all(isinstance(count, Unknown) for count in counts) or sizes != sorted(set(sizes), reverse=True):
        return None
    trees = []
    for place in places[:-1]:
        trees.append(Operation("floor", number, place))
        number = Operation("mod", number, place)
    return given(*trees, Operation("/", number, places[-1]))


def neighbours(number: Tree) -> Task | None:
    return given(Operation("-", number, ONE), Operation("+", number, ONE))


def continued(terms: Sequence[Tree]) -> Task | None:
    """The blanks of 3, 6, 9, ( ), 15: a row that goes by one step, one factor or evenly growing steps."""
    start = list(takewhile(is_plain, terms))
    if not 3 <= len(start) < len(terms):
        return None
    a, b, c = map(evaluate, start[:3])
    rules: list[Callable[[int], tuple[str, Fraction]]] = [lambda _: ("+", b - a)]
    if a and b:
        rules.append(lambda _: ("*", b / a) if abs(b) > abs(a) else ("/", a / b))
    if len(start) > 3:  # any three terms fit this rule
        rules.append(lambda n: ("+", b - a + n * (c - 2 * b + a)))
    for rule in rules:
        row: list[Tree] = [start[0]]
        for n, term in enumerate(terms[1:]):
            operator, step = rule(n)
            operator, step = ("-", -step) if operator == "+" and step < 0 else (operator, step)
            following = Operation(operator, row[-1], constant(step))
            if is_plain(term) and evaluate(following) != term.value:
                break
            row.append(term if is_plain(term) else following)
        else:
            return given(*(tree for tree in row if isinstance(tree, Operation)))
    return None


def statistic(name: str, items: Sequence[Tree]) -> Task | None:
    """The median, the range, or the mode if there is just one."""
    if not all(map(is_plain, items)):
        return None
    ordered = sorted(items, key=evaluate)
    if name == "range":
        return given(Operation("-", ordered[-1], ordered[0]))
    if name == "mode":
        (mode, count), *others = Counter(ordered).most_common(2)
        return given(mode) if not others or others[0][1] < count else None
    middle = len(items) // 2
    return given(ordered[middle] if len(items) % 2 else average(ordered[middle - 1 : middle + 1]))


def at_most(small: Tree, large: Tree) -> Task | None:
    """The largest whole number for the blank of 8 × ( ) < 50."""
    found = unknowns(small)
    if len(found) != 1 or unknowns(large) or measures(small, large):
        return None
    try:
        return _largest_fit(small, large, found[0].name)
    except SolverError:  # other readings of the text are still to be tried
        return None


def _largest_fit(small: Tree, large: Tree, blank: str) -> Task | None:
    bound = isolate(small, large)
    answer: Tree
    if isinstance(bound, Operation) and bound.operator == "/" and evaluate(bound).denominator != 1:
        answer = replace(bound, operator="floor")
    else:
        answer = Operation("-", bound, ONE)
    value = evaluate(answer)
    fits = [evaluate(substitute(small, blank, constant(n))) < evaluate(large) for n in (value, value + 1)]
    return given(answer) if value.denominator == 1 and fits == [True, False] else None


def next_term(terms: Sequence[Tree]) -> Task | None:
    return continued(terms if unknowns(*terms) else [*terms, ANSWER])


def place_value(digit: Tree, number: Tree) -> Task | None:
    """The 7 in 4,732 is worth 700."""
    if not (is_plain(digit) and is_plain(number) and len(digit.label) == 1):
        return None
    whole, _, decimals = number.label.partition(".")
    digits = whole + decimals
    if not digits.isdecimal() or digits.count(digit.label) != 1:
        return None
    place = Fraction(10) ** (len(whole) - 1 - digits.index(digit.label))
    return given(Operation("*", digit, constant(place)))
