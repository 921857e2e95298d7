"""What the model is told about each word beside its pieces. Every feature is a small integer; 0 is "none".

Checkpoints depend on these numberings.
"""

import bisect
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from solver.text import FORMS, Quantity

_LANDMARKS = {Fraction(n): place for place, n in enumerate((0, 0.5, 1, 2, 3, 4, 7, 10, 12, 60, 100, 1000))}
_MAGNITUDES = [0, 1, 10, 30, 100, 1000, 10_000]
_RANKS = 8
_SCALE_WORD = re.compile(r"[万亿]$|\d ?(?:thousand|[mb]illion)", re.IGNORECASE)

IN_PROMPT, IN_QUESTION, IN_QUESTION_AND_STORY, ECHOES_QUESTION = 1, 2, 3, 4
DIGITS, SPELLED, SCALED = 1, 2, 3


class Features(NamedTuple):
    place: int = 0
    form: int = 0
    style: int = 0
    size: int = 0
    rank_from_top: int = 0
    rank_from_bottom: int = 0


SIZES = Features(5, len(FORMS) + 1, 4, len(_LANDMARKS) + len(_MAGNITUDES) + 2, _RANKS + 1, _RANKS + 1)
OF_WORDS = [Features(place) for place in range(SIZES.place)]  # by place; only a quantity has more


def quantity_features(quantity: Quantity, place: int, ascending: Sequence[Fraction]) -> Features:
    """`ascending` holds the distinct values of the problem's own quantities."""
    value = quantity.value
    style = SCALED if _SCALE_WORD.search(quantity.text) else SPELLED if quantity.spelled else DIGITS
    if value in _LANDMARKS:
        size = 1 + _LANDMARKS[value]
    else:
        size = 1 + len(_LANDMARKS) + bisect.bisect(_MAGNITUDES, value)
    features = Features(place, 1 + FORMS.index(quantity.form), style, size)
    if place == IN_PROMPT:
        return features
    below = ascending.index(value)
    return features._replace(
        rank_from_top=min(len(ascending) - below, _RANKS), rank_from_bottom=min(below + 1, _RANKS)
    )


def place_of(word: str, in_question: bool, question: str, story: str) -> int:
    """Marks the words that the question and the story share, which tell a needed number from a stray one."""
    stem = word.strip().removesuffix("s")
    shared = stem.isalpha() and stem in (story if in_question else question)
    if in_question:
        return IN_QUESTION_AND_STORY if shared else IN_QUESTION
    return ECHOES_QUESTION if shared else 0
