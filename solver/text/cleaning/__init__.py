"""From a text as it is pasted to the problem that it holds."""

import re
from functools import lru_cache

from solver.text.characters import INVISIBLE, plain_characters
from solver.text.cleaning.cleaned import Cleaned
from solver.text.cleaning.latex import without_latex
from solver.text.cleaning.lines import with_lines_joined
from solver.text.cleaning.markup import without_html, without_markdown
from solver.text.cleaning.surroundings import without_surroundings
from solver.text.numbers.chinese_words import UNIT
from solver.text.patterns import lazy_pattern

__all__ = ["Cleaned", "clean"]

_CARRIAGE_RETURN = lazy_pattern(r"\r(?=\n)")
_LOOSE_SPACE = lazy_pattern(r"\A\s+|\s{2,}|\s\Z")
# A Chinese keyboard types 。 for the decimal point. After a ratio, a fraction or a decimal it is a full stop.
_IDEOGRAPHIC_POINT = lazy_pattern(
    r"。(?<=\d。)"
    + "".join(rf"(?<![:/.]\d{{{digits}}}。)" for digits in range(1, 8))
    + rf"(?:(?=\d{{1,3}} ?(?:{UNIT}|[%万亿折]))|(?<=\D0。)(?=\d))"
)


@lru_cache(maxsize=64)  # several steps of solving ask for the same text
def clean(text: str) -> Cleaned:
    """The problem alone, in plain characters and its own case, with each character's place in `text`.

    Labels of sub-questions stay, and so does a line break that ends a sentence or stands before a label.
    """
    cleaned = without_html(Cleaned.of(text).replaced(_CARRIAGE_RETURN)).replaced(INVISIBLE)
    cleaned = Cleaned(plain_characters(cleaned.text), cleaned.places, cleaned.ends)
    cleaned = _single_spaced(without_markdown(without_latex(cleaned)))
    cleaned = _single_spaced(without_surroundings(cleaned, text))
    return with_lines_joined(cleaned).replaced(_IDEOGRAPHIC_POINT, ".")


def _single_spaced(cleaned: Cleaned) -> Cleaned:
    def space(match: re.Match[str]) -> str:
        if match.start() == 0 or match.end() == len(match.string):
            return ""
        return "\n" if "\n" in match[0] else " "

    return cleaned.replaced(_LOOSE_SPACE, space)
