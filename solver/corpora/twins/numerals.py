"""A crude view of a text's numbers.

It is not the solver's number reader on purpose: a change to that must not move a row between splits.
"""

import re
from fractions import Fraction
from functools import cache

from solver.text.numbers.english_words import MULTIPLES, PARTS, SCALES, SMALL

DIGITS = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?")
# Only words that will not change: one more would move rows too.
NUMBER_WORDS = (
    {word: value for word, value in SMALL.items() if word != "fourty"}
    | {word: SCALES[word] for word in ("dozen", "hundred", "thousand")}
    | {word: MULTIPLES[word] for word in ("twice", "double", "triple", "thrice")}
    | {"half": PARTS["half"]}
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
