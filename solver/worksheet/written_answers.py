"""The amounts in an answer as a pupil or a key writes it: 255厘米, 3小时20分, 7……2, (a) 8 (b) 24."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from solver.tables.answers import final_result, not_a_number, read_answer, with_decimal_point
from solver.text import Quantity, find_quantities
from solver.text.characters import fold
from solver.text.units import CURRENCY_SIGNS, Unit, unit_at, units_named

_PART_LABEL = re.compile(
    r"(?:^|(?<=\s))(?:[(（](?:\d|[a-h]|i+)[)）]|[a-h]\))(?= ?\S)|[(（]\d[)）](?=[\d\u3400-\u9fff])|[①-⑳]"
)
_BETWEEN_ANSWERS = re.compile(r"[;；、\n]|，(?!\d{3}(?!\d))|, |\s{2,}")
_WORKING_IN_BRACKETS = re.compile(r"(?<=[^\s=＝+×÷*-]) ?[(（][^()（）]*\d ?[-+−×÷*x] ?\d[^()（）]*[)）]\.?$")
REMAINDER = re.compile(
    r"(?<=\d)[^\d…⋯.]{0,4}?(?:[…⋯]+|[.·]{3,}|\b ?r(?:em(?:ainder)?)?\.?|r|余数?)(?= ?\d)", re.I
)
_NO_AMOUNT = re.compile(r"[π√]|\bpi\b|^#|\d ?[-+×÷*:：~～] ?\d|\d/0+(?![\d.])")
_ABOUT = re.compile(r"[≈约]|\b(?:about|approx|roughly|around)", re.I)
_PER = re.compile(r" ?(?:/|per |an? |每)")
_NOT_A_UNIT = re.compile(r"in (?:all|total|the|an?|each)\b|second [a-z]")
_SPEEDS = {"mph": "miles/h", "kph": "km/h", "kmph": "km/h", "kmh": "km/h"}
SCALES = {"万": 10**4, "亿": 10**8, "thousand": 10**3, "million": 10**6, "billion": 10**9}


@dataclass(frozen=True)
class Measure:
    """The units that a spelling may name, and those that it is counted per."""

    units: tuple[Unit, ...] = ()
    per: tuple[Unit, ...] = ()


@dataclass(frozen=True)
class Amount:
    value: Fraction
    precision: Fraction | None = None  # the worth of its last digit, if it may have been rounded
    measure: Measure = Measure()
    scale: int = 1  # as 万 gives; `value` includes it
    is_share: bool = False  # written as a percentage or a discount
    is_bare: bool = True  # nothing follows the number


def measure_at(folded: str, place: int) -> Measure:
    rest = folded[place:].lstrip(" (")
    rest = _SPEEDS.get(rest.rstrip(" .)"), rest)
    mention = unit_at(rest, 0)
    if not mention or _NOT_A_UNIT.match(rest):
        return Measure()
    per = _PER.match(rest, mention.end)
    below = unit_at(rest, per.end()) if per else None
    return Measure(mention.units, below.units if below else ())


def read_amounts(text: str, decimal_mark: str | None, wanted: int, given: Sequence[Fraction]) -> list[Amount]:
    """`wanted` is how many answers the problem has, and `given` its own numbers. Raises FileError."""
    final_result(text)  # refuses a date, or a whole essay
    written = _WORKING_IN_BRACKETS.sub("", re.split("答[:：]", text)[-1])
    if 1 < wanted == len(written.split(",")) and not REMAINDER.search(written):
        written = written.replace(",", ";")
    amounts: list[Amount] = []
    for part in _PART_LABEL.split(written):
        pieces = [piece for piece in _BETWEEN_ANSWERS.split(part) if piece.strip()]
        is_working = all(re.search("[=＝]", piece) for piece in pieces) and (wanted == 1 or part != written)
        for piece in pieces[-1:] if is_working else pieces:
            amounts += _amounts(piece, decimal_mark)
    # A whole sentence may repeat the problem's numbers: 5盒一共有40支.
    if len(amounts) > wanted and re.search(r"[^\W\d]{3}", written) and not REMAINDER.search(written):
        repeats = [amount for amount in amounts if amount.value in (1, *given)]
        for repeated in repeats[: len(amounts) - wanted]:
            amounts.remove(repeated)
    if not amounts:
        raise not_a_number(text)
    return amounts


def _amounts(piece: str, decimal_mark: str | None) -> list[Amount]:
    result = with_decimal_point(final_result(piece), decimal_mark)
    result = re.sub(r"(?<=\d)时(?=\d+分)", "小时", REMAINDER.sub("; ", result))
    result = re.sub(rf"^-([{CURRENCY_SIGNS}])", r"\1-", result)
    is_about = bool(_ABOUT.search(piece))
    if re.fullmatch(r"[-+]?[\d.]+e[-+]?\d+|\([\d./()]+\)", result, re.I):
        return [Amount(read_answer(result))]
    if _NO_AMOUNT.search(result):
        raise not_a_number(piece)
    return [_amount(quantity, result, is_about) for quantity in find_quantities(result)]


def _amount(quantity: Quantity, text: str, is_about: bool) -> Amount:
    after = fold(text[quantity.end :])[0]
    measure = measure_at(after, 0)
    if quantity.parts:
        measure = Measure(units_named(quantity.unit) or (quantity.parts[0][1],))
    elif (sign := fold(text[: quantity.start])[0].rstrip()[-1:]) and sign in CURRENCY_SIGNS:
        measure = Measure(units_named(sign))
    is_share = quantity.form in ("percent", "discount")
    scale = next(
        (size for word, size in SCALES.items() if quantity.text.endswith(word) and not quantity.spelled), 1
    )
    digits = re.fullmatch(r"\D*[\d,]*(?:\.(\d+))?\D*", quantity.text)
    precision = None
    if digits and not quantity.parts and quantity.form != "fraction" and (digits[1] or is_about or is_share):
        precision = Fraction(scale, 10 ** (len(digits[1] or "") + 2 * is_share))
    return Amount(
        quantity.value, precision, measure, scale, is_share, not re.search(r"\w", after) and scale == 1
    )
