"""Undoes the line breaks that a narrow page put inside a sentence, a word or a number."""

import re

from solver.text.characters import before
from solver.text.cleaning.cleaned import Cleaned
from solver.text.patterns import lazy_pattern

_HAN = "\u3400-\u9fff"
_BREAK = lazy_pattern(r"\n")
_LABEL = lazy_pattern(r"\(?(?:\d{1,2}|[a-hA-H]|i{1,3}|iv)\)|(?:\d{1,2}|[a-h])[.、](?!\d)|[①-⑳⑴-⒇]")
_NUMBERED = lazy_pattern(r"(\d{1,2})\.")
# Patterns over Han characters compile slowly, so these wait for a text that has a line break.
_CHINESE = f"[{_HAN}，、]"
_PUNCTUATED = f"[{_HAN}][，。,][^\n]"
# What stands before and after a break that cuts a number or a word in two.
_CUTS = (
    (rf"[{_HAN}$£€¥]\d[\d.,]*", rf"\d[\d.]{{0,12}} ?[{_HAN}%a-z,，。]"),
    (r"\b(?!is |are |was |were |of |page )[a-z]+ \d[\d.,]*", r"\d[\d.]{0,12}(?: [a-z]|%)"),
    (r"\d,", r"\d{3}(?!\d)"),
    (rf"(?:[{_HAN}$£€¥]\d+|\b0)\.", r"\d"),
    (r"\d\.", r"\d{1,3}(?: ?%| (?:[kcm]?[mgl]|met(?:er|re)s|lit(?:er|re)s|kilo\w+|miles|hours)\b)"),
    (r"\d", r"[.,/]\d|%"),
    (r"\d/", r"\d"),
    (r"(?:ty|\d)-", r"[a-z]"),
)
_HYPHENATED = lazy_pattern(r"(?<=[a-z]{2})(?<!ty)-\n(?=(?!third|fourth|fifth|quarter|half|and\b)[a-z]{2})")


def with_lines_joined(cleaned: Cleaned) -> Cleaned:
    if "\n" not in cleaned.text:
        return cleaned
    # Where a Chinese text has no commas, its line breaks stand for them.
    punctuated = bool(re.search(_PUNCTUATED, cleaned.text))

    def joint(match: re.Match[str]) -> str:
        text, left = match.string, before(match.string, match.start())
        if _LABEL.match(text, match.end()) and not _ends_the_sentence(text, match.end()):
            return "\n"
        if any(
            re.compile(right).match(text, match.end()) and re.search(end + r"\Z", left)
            for end, right in _CUTS
        ):
            return ""
        if left[-1] in ".?!:;。=" or not any(map(str.isalpha, left.rpartition("\n")[2])):
            return "\n"
        return "" if punctuated and re.search(_CHINESE, left[-1] + text[match.end()]) else " "

    return cleaned.replaced(_HYPHENATED).replaced(_BREAK, joint)


def _ends_the_sentence(text: str, start: int) -> bool:
    """Whether the "4." that opens this line finishes "Tom eats", and is not one of a numbered list."""
    if not (number := _NUMBERED.match(text, start)) or not text[start - 2].isalpha():
        return False
    return not any(f"\n{int(number[1]) + step}." in f"\n{text}" for step in (-1, 1))
