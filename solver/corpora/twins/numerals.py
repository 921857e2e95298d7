"""A crude view of a text's numbers.

It is not the solver's number reader on purpose: a change to that must not move a row between splits.
"""

import re
from fractions import Fraction
from functools import cache

DIGITS = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?")
_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_TENS = "thirty forty fifty sixty seventy eighty ninety hundred"
NUMBER_WORDS = (
    {word: value for value, word in enumerate(_COUNTING.split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), start=3)}
    | {"twice": 2, "double": 2, "half": 2, "triple": 3, "thrice": 3, "dozen": 12, "thousand": 1000}
)


@cache
def digits_value(digits: str) -> Fraction:
    return Fraction(digits.replace(",", ""))


def digit_numbers(text: str) -> set[Fraction]:
    return {digits_value(digits) for digits in DIGITS.findall(text)}


def mentioned_numbers(text: str) -> set[Fraction]:
    """In digits or as one English word."""
    words = NUMBER_WORDS.keys() & re.findall("[a-z]+", text.lower())
    return digit_numbers(text) | {Fraction(NUMBER_WORDS[word]) for word in words}
