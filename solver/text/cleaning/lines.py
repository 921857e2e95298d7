"""Undoes the line breaks that a narrow page put inside a sentence, a word or a number."""

import re

from solver.text.characters import before
from solver.text.cleaning.cleaned import Cleaned

_HAN = "\u3400-\u9fff"
_BREAK = re.compile(r"\n")
_LABEL = re.compile(r"\(?(?:\d{1,2}|[a-hA-H]|i{1,3}|iv)\)|(?:\d{1,2}|[a-h])[.、](?!\d)|[①-⑳⑴-⒇]")
_CHINESE = re.compile(f"[{_HAN}，、]")
_PUNCTUATED = re.compile(f"[{_HAN}][，。,][^\n]")
# What stands before and after a break that cuts a number or a word in two.
_CUTS = [
    (re.compile(left + r"\Z"), re.compile(right))
    for left, right in (
        (rf"[{_HAN}$£€¥]\d[\d.,]*", rf"\d[\d.]{{0,12}} ?[{_HAN}%a-z,，。]"),
        (r"\b(?!is |are |was |were |of |page )[a-z]+ \d[\d.,]*", r"\d[\d.]{0,12}(?: [a-z]|%)"),
        (r"\d,", r"\d{3}(?!\d)"),
        (rf"(?:[{_HAN}$£€¥]\d+|\b0)\.", r"\d"),
        (r"\d\.", r"\d{1,3}(?: ?%| (?:[kcm]?[mgl]|met(?:er|re)s|lit(?:er|re)s|kilo\w+|miles|hours)\b)"),
        (r"\d", r"[.,/]\d|%"),
        (r"\d/", r"\d"),
        (r"(?:ty|\d)-", r"[a-z]"),
    )
]
_HYPHENATED = re.compile(r"(?<=[a-z]{2})(?<!ty)-\n(?=(?!third|fourth|fifth|quarter|half|and\b)[a-z]{2})")


def with_lines_joined(cleaned: Cleaned) -> Cleaned:
    if "\n" not in cleaned.text:
        return cleaned
    # Where a Chinese text has no commas, its line breaks stand for them.
    punctuated = bool(_PUNCTUATED.search(cleaned.text))

    def joint(match: re.Match[str]) -> str:
        text, left = match.string, before(match.string, match.start())
        if _LABEL.match(text, match.end()):
            return "\n"
        if any(right.match(text, match.end()) and end.search(left) for end, right in _CUTS):
            return ""
        if left[-1] in ".?!:;。=" or not any(map(str.isalpha, left.rpartition("\n")[2])):
            return "\n"
        return "" if punctuated and _CHINESE.search(left[-1] + text[match.end()]) else " "

    return cleaned.replaced(_HYPHENATED).replaced(_BREAK, joint)
