"""Find every quantity in a text: three scanners propose, the longest match wins, then signs and percents."""

import re
from dataclasses import replace

from solver.text.characters import before, blank_out, encodable, lowered
from solver.text.cleaning import clean
from solver.text.labels import find_labels
from solver.text.measures import find_compounds
from solver.text.numbers import chinese, digits, english
from solver.text.patterns import lazy_pattern
from solver.text.quantity import Found, Quantity

_PERCENT = lazy_pattern(r" ?(?:(‰|per mille\b)|%|个百分点|percentage points?\b|-? ?per ?cent(?![a-z]))")
_BELOW_ZERO = lazy_pattern(r" ?(?:degrees?|°|℃|℉) ?(?:celsius|fahrenheit|[cf])? below (?:zero|0(?![\d.]\d))")
_DEGREES = lazy_pattern(r" ?(?:degree|°|℃|℉|摄氏度)")
_SIGN = lazy_pattern(r"(?:(?P<word>零下 ?|\bnegative )|(?P<fu>负)|(?P<minus>\bminus )|-[$¥£€]?(?P<gap> ?))\Z")
_OPENS_A_VALUE = lazy_pattern(
    r"(?:[(\[=,，、:×÷*/<>~+]|[是为到至和与或比于在从有了作成达约得温高低加减乘以去上拔额]"
    r"|(?<!-)\b(?:is|was|are|were|be|of|to|from|between|and|at|equals|by|than|reached|about)) ?\Z"
)
_ENDS_AN_OPERAND = lazy_pattern(r"(?:[\d)%°℃]|(?<![a-z'])[b-z]|\d ?[a-z]{1,7}|\d[^\x00-\x7f]{1,2}) ?\Z")
_ENGLISH_WORD = lazy_pattern("[a-z]{3}")
_GAMES = ("场", "局", "盘", "平", "次")
_CHINESE_TITLE = lazy_pattern("《[^《》]{1,40}》")
_ENGLISH_TITLE = lazy_pattern(
    r'"(?=[^"]{0,80}[A-Z])(?:(?:[A-Z\d][\w\',:-]*+|an?|the|and|of|in|on|to|for|at|with|under) ?){2,12}+[,.]?"'
)
_ABOUT_A_WORK = lazy_pattern(
    r"\b(?:books?|cop(?:y|ies)|read\w*|novel|pages|film|movie|song|story|called|titled)\b"
)
_DIGIT = lazy_pattern(r"[0-9¼-¾⅐-⅞⁰¹²³⁴-⁹]")


def find_quantities(text: str) -> list[Quantity]:
    """The numbers of a Chinese or English text, in order, with exact values and their places in `text`."""
    cleaned = clean(text)
    folded = chinese.with_everyday_numerals(lowered(_without_titles(cleaned.text)))
    numbers = _numbers(folded, find_labels(cleaned.text))

    def quantity(found: Found) -> Quantity:
        start, end = cleaned.original_span(found.start, found.end)
        spelled = not _DIGIT.search(folded, found.start, found.end)
        return Quantity(found.value, start, end, encodable(text[start:end]), found.form, spelled)

    quantities = {found.start: quantity(found) for found in numbers}
    for found, unit, parts in find_compounds(folded, numbers):
        for place in range(found.start, found.end):
            quantities.pop(place, None)
        quantities[found.start] = replace(quantity(found), unit=unit, parts=parts)
    return [quantities[start] for start in sorted(quantities)]


def _without_titles(text: str) -> str:
    text = blank_out(_CHINESE_TITLE, text)
    return blank_out(_ENGLISH_TITLE, text) if '"' in text and _ABOUT_A_WORK.search(text) else text


def _numbers(text: str, labels: list[tuple[int, int]]) -> list[Found]:
    in_labels = {place for start, end in labels for place in range(start, end)}
    in_digits = {found.start: found for found in digits.scan(text) if found.start not in in_labels}
    proposals = list(in_digits.values())
    if _ENGLISH_WORD.search(text):
        proposals += english.scan(text, in_digits)
    if not text.isascii():
        proposals += chinese.scan(text)

    numbers, done = [], 0
    for found in sorted(proposals, key=lambda found: (found.start, -found.end)):
        if found.start >= done:
            numbers.append(_with_sign(text, _with_percent(text, found), done))
            done = numbers[-1].end
    return numbers


def _with_percent(text: str, found: Found) -> Found:
    if not (match := _PERCENT.match(text, found.end)):
        return found
    return Found(found.value / (1000 if match[1] else 100), found.start, match.end(), "percent")


def _with_sign(text: str, found: Found, previous_end: int) -> Found:
    if below_zero := _BELOW_ZERO.match(text, found.end):
        return found._replace(value=-found.value, end=below_zero.end())
    sign = _SIGN.search(text, max(previous_end, found.start - 9), found.start)
    if not sign or not _negates(sign, found, previous_end):
        return found
    return found._replace(value=-found.value, start=sign.start())


def _negates(sign: re.Match[str], found: Found, previous_end: int) -> bool:
    """A dash is also a subtraction, a range, a hyphen or a bullet; 负 is also a lost game."""
    text, left = sign.string, before(sign.string, sign.start())
    if sign["word"]:
        return True
    if previous_end and not text[previous_end : sign.start()].strip():
        return False
    if sign["fu"]:
        return not (left.endswith(tuple("胜欺肩担背正抱")) or text.startswith(_GAMES, found.end))
    if _OPENS_A_VALUE.search(left):
        pauses = (":", ",") if sign["gap"] else (",",) if sign["minus"] else ()
        return not left.rstrip().endswith(pauses) or bool(_DEGREES.match(text, found.end))
    if _ENDS_AN_OPERAND.search(left):
        return False
    if _DEGREES.match(text, found.end):
        return True
    return not sign["gap"] and (not left or (not sign["minus"] and left[-1] == " "))
