"""A story's number slots: the example value, and the other values that may stand in for it."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple

# A value never crosses one of these, so days of a week, clock times, minutes and marks stay plausible.
CEILINGS = (1, 7, 12, 24, 60, 100)
LOWEST, HIGHEST = Fraction(1, 2), Fraction(8, 5)  # times the example
MAX_CHOICES = 400
DENOMINATORS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 12)

_EXAMPLE = re.compile(r"(?P<text>\d+(?:\.\d+)?%?|\d+/[1-9]\d*)(?P<fixed>!?)", re.ASCII)


class Amount(NamedTuple):
    size: float  # for the search, where exact fractions are too slow
    value: Fraction
    text: str


@dataclass(frozen=True)
class Slot:
    example: Amount
    choices: tuple[Amount, ...]  # ascending


@cache
def read_slot(written: str) -> Slot:
    """From "24", "2.5", "25%" or "3/4"; a trailing "!" fixes the value. Raises ValueError."""
    match = _EXAMPLE.fullmatch(written)
    if not match:
        raise ValueError(f'{written!r} is not a number such as "24", "2.5", "25%", "3/4" or "7!"')
    example = _amount(match["text"])
    if match["fixed"] or example.value == 0:
        return Slot(example, (example,))
    texts = _fractions_near(example.value) if "/" in example.text else _decimals_near(example.text)
    return Slot(example, tuple(sorted({example, *map(_amount, texts)})))


@cache
def _amount(text: str) -> Amount:
    value = Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)
    return Amount(float(value), value, text)


def _fractions_near(example: Fraction) -> list[str]:
    return [
        f"{top}/{bottom}"
        for bottom in DENOMINATORS
        for top in range(math.ceil(example * bottom / 2), math.floor(example * bottom * 2) + 1)
        if math.gcd(top, bottom) == 1 and (top < bottom) == (example < 1)
    ]


def _decimals_near(text: str) -> list[str]:
    digits = text.removesuffix("%")
    suffix = text[len(digits) :]
    places = len(digits.partition(".")[2])
    scale = 10**places
    units = int(digits.replace(".", ""))
    low = max(math.ceil(units * LOWEST), 1 if places else 2)
    high = max(math.floor(units * HIGHEST), units + 3)
    if suffix:
        low, high = (low, min(high, 99 * scale)) if units < 100 * scale else (max(low, 101 * scale), high)
    else:
        high = min([high, *(ceiling * scale for ceiling in CEILINGS if units <= ceiling * scale)])
    step = 5 if suffix and units % 5 == 0 and units > 5 else _roundness(units)
    step *= 1 + (max(high, low) - low) // step // MAX_CHOICES
    nearby = range(units - (units - low) // step * step, high + 1, step)
    return [f"{n / scale:.{places}f}{suffix}" for n in nearby if not places or n % scale]


def _roundness(units: int) -> int:
    """A round example gives round values."""
    steps = (factor * 10**power for power in range(len(str(units))) for factor in (1, 5))
    return max(step for step in steps if step == 1 or (units % step == 0 and units >= 8 * step))
