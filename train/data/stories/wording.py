"""Writes a number as it would stand at its place in a sentence."""

import re

from solver.text.numbers.chinese_words import NUMERALS
from solver.text.numbers.english_words import SMALL
from train.data.stories.slots import Amount

MAX_SPELLED = 99

_WORDS = {value: word for word, value in reversed(SMALL.items())}  # the usual spelling comes first
# Words are used only before these, since 三千克, 两年级 or "five km" would be odd or read as something else.
_MEASURE_WORD = re.compile(
    "[个只本张条块支枝辆人名位天次盒箱袋包瓶杯棵朵件台把排行组队份页道颗根头匹双套间层盆筐篮桶盘碗串束片节场元米岁周]"
    "|小时|分钟|年(?!级)"
)
_NOT_BEFORE_NUMERAL = re.compile(r"[\d第零一二两三四五六七八九十百千万:：~-]$")
_ENGLISH_WORD = re.compile(
    r" (?!(?:[a-z]|[ckm][gml]|mph|min|oz|lbs?|ft|[ap]m|hundred|thousand|million)\b)[a-z{]"
)


def write_number(amount: Amount, language: str, before: str, after: str, spelled: bool) -> str:
    """`spelled` asks for words, or for thousands separators, and is granted where they read naturally."""
    text = amount.text
    if before.endswith("$") and re.fullmatch(r"\d+\.\d", text):
        return text + "0"
    if not spelled or not text.isdigit():
        return text
    number = int(text)
    small = 2 <= number <= MAX_SPELLED
    if language == "zh":
        fits = _MEASURE_WORD.match(after) and not _NOT_BEFORE_NUMERAL.search(before[-1:])
        return _chinese(number) if small and fits else text
    if small and before[-1:] in ("", " ") and _ENGLISH_WORD.match(after):
        return _english(number)
    return text if 1900 <= number <= 2100 else f"{number:,}"  # a year takes no separator


def _english(number: int) -> str:
    ones = number % 10
    return _WORDS.get(number) or f"{_WORDS[number - ones]}-{_WORDS[ones]}"


def _chinese(number: int) -> str:
    if number < 10:
        return "两" if number == 2 else NUMERALS[number]
    tens, ones = divmod(number, 10)
    return f"{NUMERALS[tens] if tens > 1 else ''}十{NUMERALS[ones] if ones else ''}"
