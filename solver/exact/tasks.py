"""The questions that can be asked of a tree. Each gives a task, or None if its reading is no question."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import gcd

from solver.errors import RefusedProblem
from solver.exact import refusals
from solver.exact.conversions import conversion
from solver.exact.equations import isolate
from solver.exact.phrases import as_division, fold
from solver.exact.terms import (
    PERCENTAGES,
    ZERO,
    Exact,
    ExactPart,
    Measure,
    Method,
    Task,
    Unknown,
    constant,
    measures,
    substitute,
    unknowns,
)
from solver.expression import Number, Operation, Tree, decimal_places, evaluate, label
from solver.text.units import Unit

ANSWER = Unknown(Fraction(0), name="answer", worded=True)


def given(*trees: Tree) -> Task | None:
    if unknowns(*trees) or measures(*trees):
        return None
    return lambda _: Exact("calculation", tuple(map(ExactPart, trees)))


def _changed(task: Task, change: Callable[[ExactPart], ExactPart]) -> Task:
    def work(language: str) -> Exact:
        exact = task(language)
        return replace(exact, parts=tuple(map(change, exact.parts)))

    return work


def _joined(tasks: Sequence[Task | None]) -> Task | None:
    def work(language: str) -> Exact:
        done = [task(language) for task in tasks if task]
        return Exact(done[0].method, tuple(part for exact in done for part in exact.parts))

    return work if all(tasks) else None


def value_of(tree: Tree) -> Task | None:
    """Unlike `calculation`, this takes a lone number, which may then be rounded or written anew."""
    if measures(tree) and not unknowns(tree):
        return conversion(tree, ANSWER)
    return given(tree)


def calculation(tree: Tree) -> Task | None:
    worked = tree if isinstance(tree, Operation) else as_division(tree)
    return value_of(worked) if worked else None


def simplified(tree: Tree) -> Task | None:
    return written_as(tree, "fraction") if as_division(tree) else None


def as_ratio(tree: Tree, form: str) -> Task | None:
    """The simplest form of 12:18 is 2:3, where that of 12/18 is 2/3."""
    return written_as(tree, "ratio" if form == "simplest" else form)


def written_as(tree: Tree, form: str) -> Task | None:
    return in_form(value_of(tree), form)


def in_scale(tree: Tree, scale: Fraction, roughly: bool = False) -> Task | None:
    """384500 = ( )万."""
    task = given(Operation("/", tree, constant(scale)))
    task = rounded(task, Fraction(1)) if roughly else task
    return task and _changed(task, lambda part: replace(part, unit="万" if scale == 10**4 else "亿"))


def equation(sides: Sequence[Tree]) -> Task | None:
    if len(sides) > 2:  # 3/4 = ( )/8 = ( )%
        if isinstance(sides[0], Unknown) and sides[0].worded:  # "How much is 3 + 4 = ?" asks once
            return None
        known = next((side for side in sides if not unknowns(side)), None)
        asked = [side for side in sides if unknowns(side)]
        return _joined([equation([known, side]) for side in asked]) if known and asked else None
    left, right = sides
    found = unknowns(left, right)
    if not found:
        return None
    if measures(left, right):
        return conversion(left, right)
    worded = any(unknown.worded for unknown in found)
    several = len({unknown.name for unknown in found}) > 1
    if several and worded:
        return None
    for blank, known in ((left, right), (right, left)):
        if isinstance(blank, Unknown) and not unknowns(known):
            return written_as(known, blank.form) if blank.form else calculation(known)
    method: Method = "calculation" if worded and found[0].name != "number" else "equation"
    return lambda _: Exact(method, (ExactPart(isolate(left, right), form=found[0].form),))


def converted(tree: Tree, targets: Sequence[tuple[Unit, ...]]) -> Task | None:
    if unknowns(tree) or not measures(tree):
        return None
    blanks: list[Tree] = [
        Measure(Fraction(0), amount=replace(ANSWER, name=str(n)), units=units)
        for n, units in enumerate(targets)
    ]
    return conversion(tree, fold("+", blanks))


def with_values(tree: Tree, equations: Sequence[Sequence[Tree]]) -> Task | None:
    """3a + b, when a = 4 and b = 5."""
    names = [{unknown.name for unknown in unknowns(*sides)} for sides in equations]
    if any(len(sides) != 2 or measures(tree, *sides) for sides in equations) or isinstance(tree, Number):
        return None
    if sorted(map(sorted, names)) != sorted([name] for name in {u.name for u in unknowns(tree)}):
        return None

    def work(_: str) -> Exact:
        filled: Tree = tree
        for (name,), sides in zip(names, equations, strict=True):
            filled = substitute(filled, name, isolate(*sides))
        return Exact("calculation", (ExactPart(filled),))

    return work


def common(operators: Sequence[str], numbers: Sequence[Tree]) -> Task | None:
    return given(*(fold(operator, numbers) for operator in operators))


def divided(tree: Tree, operators: Sequence[str] = ("floor", "mod")) -> Task | None:
    """The quotient of a division, its remainder, or both."""
    division = as_division(tree)
    return given(*(replace(division, operator=operator) for operator in operators)) if division else None


def remainder(tree: Tree) -> Task | None:
    return divided(tree, ["mod"])


def with_remainder(tree: Tree, quotient: Tree, remainder: Tree) -> Task | None:
    """A line such as 47 ÷ 5 = 9 …… 2, with blanks in it."""
    if not (division := as_division(tree)) or measures(tree, quotient, remainder):
        return None
    dividend, divisor = division.left, division.right
    line = (dividend, divisor, quotient, remainder)
    missing = [place for place, item in enumerate(line) if unknowns(item)]
    if missing == [2, 3]:
        return divided(division)
    if missing == [3] and isinstance(quotient, Number) and quotient.value.denominator != 1:
        return given(Operation("-", dividend, Operation("*", quotient, divisor)))  # 0.46 ÷ 0.3 = 1.5 …… ( )
    if not missing:
        return None

    def work(_: str) -> Exact:
        if len(missing) > 1:
            raise RefusedProblem(refusals.SEVERAL_UNKNOWNS)
        answer = isolate(Operation("+", Operation("*", quotient, divisor), remainder), dividend)
        values = [evaluate(substitute(item, unknowns(*line)[0].name, answer)) for item in line]
        if values[2].denominator != 1 or not 0 <= values[3] < values[1]:
            raise RefusedProblem(refusals.BAD_REMAINDER)
        return Exact("equation", (ExactPart(answer),))

    return work


def rounded(task: Task | None, place: Fraction) -> Task | None:
    """To a multiple of `place`, with a half going away from zero as schools have it."""

    def change(part: ExactPart) -> ExactPart:
        step = place / 100 if part.form in PERCENTAGES else place
        negative = evaluate(part.tree) < 0
        size = Operation("-", ZERO, part.tree) if negative else part.tree
        count = Operation("floor", Operation("+", size, constant(step / 2)), constant(step))
        tree = count if step == 1 else Operation("*", count, constant(step))
        tree = Operation("-", ZERO, tree) if negative else tree
        form = part.form if part.form in PERCENTAGES else "decimal"
        return replace(part, tree=tree, form=form, places=decimal_places(place))

    return task and _changed(task, change)


def in_form(task: Task | None, form: str | None) -> Task | None:
    form = "fraction" if form == "simplest" else form
    return task and _changed(task, lambda part: replace(part, tree=_rewritten(part.tree, form), form=form))


def _rewritten(tree: Tree, form: str | None) -> Tree:
    """The working for a lone number: 3/4 is 3 ÷ 4, 0.75 is 75 ÷ 100, and 12/18 is (12 ÷ 6) ÷ (18 ÷ 6)."""
    if isinstance(tree, Operation):
        return tree
    if division := as_division(tree):
        factor = gcd(int(evaluate(division.left)), int(evaluate(division.right)))
        if form != "fraction":
            return division
        if factor == 1:
            return tree
        return Operation(
            "/", *(Operation("/", side, constant(factor)) for side in (division.left, division.right))
        )
    if " " in tree.label and tree.value > 0:  # a mixed number
        whole = constant(int(tree.value))
        return Operation("+", whole, Number(tree.value % 1, tree.label.split()[1], "text"))
    if label(tree).endswith("%") and form not in PERCENTAGES:
        return Operation("/", Number(tree.value * 100, origin="text"), constant(100))
    if form == "fraction" and "/" not in tree.label and (places := decimal_places(tree.value)):
        return Operation("/", constant(tree.value * 10**places), constant(10**places))
    return tree
