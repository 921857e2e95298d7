"""A number found in a text."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from solver.text.units import Unit

FORMS = ("integer", "decimal", "fraction", "percent", "discount", "multiple")


@dataclass(frozen=True)
class Quantity:
    """An exact value and its place: `text` is `problem[start:end]`, as the user wrote it."""

    value: Fraction
    start: int
    end: int
    text: str
    form: str
    spelled: bool  # written in words or Chinese numerals, with no digit
    # A compound measure, such as 1米35厘米, covers its units too. These are empty for any other quantity.
    unit: str = ""  # the unit of `value`
    parts: tuple[tuple[Fraction, Unit], ...] = ()  # each number as written, with its unit


class Found(NamedTuple):
    """What a scanner reports. Its place is in the folded text, and it may overlap another's."""

    value: Fraction
    start: int
    end: int
    form: str


def plain_form(value: Fraction) -> str:
    return "integer" if value.denominator == 1 else "decimal"
