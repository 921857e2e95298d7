"""Whether a written answer is the solver's."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from typing import Literal

from solver.expression import Operation, evaluate
from solver.solution import Solution
from solver.tables.records import RefusedFile, quoted
from solver.text import find_quantities
from solver.text.characters import fold
from solver.text.units import convertible_pair, units_named
from solver.worksheet.written_answers import REMAINDER, SCALES, Amount, Measure, measure_at, read_amounts

Verdict = Literal["agrees", "rounded", "differs", "could not check"]
_BEST_FIRST: tuple[Verdict, ...] = ("agrees", "rounded", "could not check", "differs")
_ASKS_IN_A_SCALE = re.compile(r"(?:多少|几|[)）_]) ?[万亿]|how many [mb]illion", re.I)
_FLOAT_NOISE = Fraction(1, 10**14)  # what a program's own arithmetic leaves, as in 0.30000000000000004


def check(solution: Solution, written: str, decimal_mark: str | None = ".") -> Verdict:
    """An answer differs only from a solution that is sure. Raises FileError if it cannot be read."""
    given = [quantity.value for quantity in find_quantities(solution.text)]
    amounts = read_amounts(written, decimal_mark, len(solution.parts), given)
    verdict = _with_remainder(solution, amounts, written) or _of_parts(solution.parts, amounts, written)
    return "could not check" if verdict == "differs" and not solution.sure else verdict


def _with_remainder(solution: Solution, amounts: Sequence[Amount], written: str) -> Verdict | None:
    """47 ÷ 5 may be answered 9……2 as well as 9.4, and a remainder of 0 may be left out."""
    first, *others = solution.parts
    tree, values = first.tree, tuple(amount.value for amount in amounts)
    if not isinstance(tree, Operation):
        return None
    if not others and tree.operator == "/" and len(values) == 2 and REMAINDER.search(written):
        return "agrees" if values == divmod(evaluate(tree.left), evaluate(tree.right)) else "differs"
    if tree.operator == "floor" and [part.answer for part in others] == [0] and len(values) == 1:
        return _compared(first, amounts[0])
    return None


def _of_parts(parts: Sequence[Solution], amounts: Sequence[Amount], written: str) -> Verdict:
    if len(parts) != len(amounts):
        shown, found, asked = quoted(written), len(amounts), len(parts)
        raise RefusedFile(
            "answer-count",
            f"The answer {shown} has {found} number{'s' * (found > 1)}, and the solver gives {asked}.",
            f"答案 {shown} 有 {found} 个数，而求解器给出 {asked} 个。",
        )

    def in_order(order: Sequence[Amount]) -> Verdict:
        return max(map(_compared, parts, order), key=_BEST_FIRST.index)

    verdict = in_order(amounts)
    # In 乙24个，甲8个 the names say which is which, and the check does not read them.
    if verdict == "differs" and 1 < len(parts) < 4 and re.match(r"[^\W\d]+[ :：]*\d", written):
        return "could not check" if "agrees" in map(in_order, permutations(amounts)) else verdict
    return verdict


def _compared(part: Solution, amount: Amount) -> Verdict:
    unit = fold(part.unit or "")[0]
    word = next((word for word in SCALES if unit.startswith(word)), "")
    own = measure_at(unit, len(word))
    factor = _factor(own, amount.measure)
    if factor is None:
        kinds = [{unit.dimension for unit in measure.units} for measure in (own, amount.measure)]
        return "could not check" if kinds[0] & kinds[1] else "differs"  # months are no fixed number of days
    verdicts = [_matched(value * factor, amount) for value in _values(part, amount, SCALES.get(word, 1))]
    shown = re.fullmatch(r"≈ (-?[\d.]+)", part.display)
    if shown and amount.value == Fraction(shown[1]) * factor:  # rounded as the question asks
        verdicts.append("rounded")
    if not part.unit and "agrees" in (
        _matched(part.answer * other, amount) for other in _unclear(part, amount)
    ):
        verdicts.append("could not check")
    return min(verdicts, key=_BEST_FIRST.index)


def _factor(own: Measure, written: Measure) -> Fraction | None:
    """From the solver's unit to the written one. Things that are counted have none to convert."""
    factor = Fraction(1)
    for power, sources, targets in (1, own.units, written.units), (-1, own.per, written.per):
        if sources and targets and sources != targets:
            if not (pair := convertible_pair(sources, targets)):
                return None
            factor *= (pair[0].size / pair[1].size) ** power
    return factor


def _values(part: Solution, amount: Amount, scale: int) -> Iterator[Fraction]:
    """Each number that would be right, as the amount is written: 85% is also 0.85, or a bare 85."""
    shown = part.show(part)
    yield shown.meaning * scale
    if amount.is_bare and scale > 1:
        yield shown.meaning
    if shown.form == "percent" and not amount.is_share:
        yield shown.meaning * 100
        if shown.text[-1] in "折成" or "成" in shown.text:
            yield shown.meaning * 10
    if amount.scale > 1 and scale == 1 and _ASKS_IN_A_SCALE.search(part.text):
        yield shown.meaning * amount.scale


def _unclear(part: Solution, amount: Amount) -> Iterator[Fraction]:
    """Where the solver names no unit, its answer may be in any of the problem's."""
    for quantity in find_quantities(part.text):
        units = units_named(quantity.unit) or measure_at(fold(part.text[quantity.end :][:30])[0], 0).units
        if pair := convertible_pair(units, amount.measure.units):
            yield pair[0].size / pair[1].size


def _matched(exact: Fraction, amount: Amount) -> Verdict:
    gap = abs(exact) - abs(amount.value)
    if exact == amount.value:
        return "agrees"
    if not amount.precision or exact * amount.value <= 0:
        return "differs"
    if abs(gap) <= _FLOAT_NOISE * abs(exact) and amount.value.denominator > 1:
        return "agrees"
    return "rounded" if -amount.precision / 2 <= gap < amount.precision / 2 else "differs"
